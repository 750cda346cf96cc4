//! One file a command: a request and its outcome. The command line and MCP's schemas are both made
//! from the request, and front ends only translate.

pub mod archive;
pub mod assign;
pub mod attempt;
pub mod audit;
pub mod block;
pub mod brief;
pub mod claim;
pub mod diff;
pub mod drop;
pub mod edit;
pub mod init;
pub mod land;
pub mod list;
pub mod locate;
pub mod log;
pub mod new;
pub mod note;
pub mod redact;
pub mod release;
pub mod reopen;
pub mod resolve;
pub mod restore;
pub mod resume;
pub mod runs;
pub mod scope;
pub mod seat;
pub mod setup;
pub mod show;
pub mod start;
pub mod stats;
pub mod status;
pub mod stop;
pub mod summary;
pub mod unblock;
pub mod undo;
pub mod validate;
pub mod verify;
pub mod wait;
pub mod written;

pub use written::Written;

use crate::{context::Context, model::Result};

pub const ID: &str = "The report: its id, with or without `issue-`, its title or its path";
const VERSIONED: &str = "The report at the version that you read; @latest waives the check";

pub trait Request {
    type Outcome;

    /// Counts the call as a sign of life, before it runs.
    fn arrive(&self, context: &Context) {
        context.arrive(false);
    }

    fn run(&self, context: &Context) -> Result<Self::Outcome>;
}
