//! Drives the binary as users do. Tests marked `ignore` need more than Rust and git; `.ci/run` runs them.

mod support;

mod basics;
mod board;
mod branch;
mod closing;
mod codex;
mod crashes;
mod docs;
mod field;
mod files;
mod hooks;
mod journal;
mod limits;
mod mcp;
mod merge;
mod migrate;
mod model;
mod ownership;
mod plans;
mod power_cuts;
mod proof;
mod queue;
mod races;
mod redact;
mod resume;
mod rules;
mod run;
mod secrets;
mod setup;
mod stats;
mod sync;
mod undo;
mod upgrade;
mod validate;
mod worktrees;
