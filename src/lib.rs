//! teamctl: the codex-agent-team protocol as a tool. Each module uses only those listed above it.

pub mod model;

pub mod format;

pub mod workflow;

pub mod check;

pub mod exec;
pub mod git;

pub mod store;

pub mod ops;

pub mod present;

pub mod board;
pub mod hosts;
pub mod mcp;
pub mod runner;

pub mod cli;
