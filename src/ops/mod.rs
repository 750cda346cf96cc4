//! One file an operation: a request, an outcome and a function. Front ends call nothing else.

pub mod archive;
pub mod assign;
pub mod attention;
pub mod block;
pub mod brief;
pub mod capture;
pub mod claim;
mod context;
pub mod edit;
mod entry;
pub mod init;
mod inspect;
pub mod list;
pub mod locate;
pub mod merge;
pub mod migrate;
pub mod new;
pub mod note;
pub mod plan;
mod ready;
pub mod reopen;
pub mod resolve;
pub mod restore;
pub mod resume;
mod round;
pub mod scope;
pub mod seat;
pub mod show;
pub mod summary;
pub mod sync;
pub mod validate;
pub mod verify;
pub mod wait;

pub use context::{Context, Options};
pub use entry::{Entry, Written};
