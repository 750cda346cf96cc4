//! teamctl: the codex-agent-team protocol as a tool. Each module uses only those listed above it.

pub mod wording;

pub mod model;

pub mod format;

pub mod workflow;

pub mod check;

pub mod exec;

pub mod git;

pub mod store;

pub mod context;

pub mod query;

pub mod workspace;

pub mod sharing;

pub mod import;

pub mod hosts;

pub mod commands;

pub mod render;

pub mod hook;

pub mod runner;

pub mod board;

pub mod mcp;

pub mod cli;
