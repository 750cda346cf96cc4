//! All that teamctl says, in English and Chinese: one file for each part of the program.
//!
//! A front end chooses the language and the form of suggested commands once, as it starts. Codes,
//! keys, history actions and the result block are not wording, and never change with either.

#[macro_use]
mod catalog;
mod language;
mod suggestion;

pub mod briefing;
pub mod check;
pub mod cli;
pub mod commands;
pub mod format;
pub mod git;
pub mod help;
pub mod hosts;
pub mod import;
pub mod model;
pub mod output;
pub mod proof;
pub mod review;
pub mod runner;
pub mod sharing;
pub mod store;
pub mod workflow;
pub mod workspace;

pub use language::Language;
pub use suggestion::{Argument, Suggestion, shell_word};
