//! Drives the binary as users do. Tests marked `ignore` need more than Rust and git; `.ci/run` runs them.

mod support;

mod closing;
mod crashes;
mod docs;
mod field;
mod files;
mod merge;
mod migrate;
mod model;
mod ownership;
mod plans;
mod proof;
mod races;
mod resume;
mod rules;
mod setup_ledger;
mod sync;
mod validate;
mod worktrees;
