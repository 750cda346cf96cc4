//! One file a command: a request, an outcome and a function. Front ends only translate.

pub mod archive;
pub mod assign;
pub mod attempt;
pub mod block;
pub mod claim;
pub mod edit;
pub mod init;
pub mod locate;
pub mod new;
pub mod note;
pub mod redact;
pub mod reopen;
pub mod resolve;
pub mod restore;
pub mod resume;
pub mod seat;
pub mod show;
pub mod summary;
pub mod undo;
pub mod validate;
pub mod verify;
pub mod wait;
pub mod written;

pub use written::Written;
