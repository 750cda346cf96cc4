//! One ledger in several places: branches and clones.

pub mod merge;
pub mod sync;
