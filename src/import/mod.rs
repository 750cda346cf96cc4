//! Bringing work and older files into the ledger.

pub mod migrate;
pub mod plan;
pub mod repair;
