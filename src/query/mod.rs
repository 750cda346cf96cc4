//! Reading the ledger, for every command and front end that does.

pub mod attention;
pub mod brief;
pub mod briefing;
pub mod copies;
pub mod entry;
pub mod following;
pub mod inspect;
pub mod list;
pub mod log;
pub mod logs;
pub mod overview;
pub mod parts;
pub mod presence;
pub mod progress;
pub mod ready;
pub mod review;
pub mod round;
pub mod seats;
pub mod snapshot;
pub mod stats;

pub use entry::Entry;
