//! `log`: the latest steps.

use super::Request;
use crate::{
    context::Context,
    model::{Handle, Result},
    query::log,
};

#[derive(clap::Args)]
pub struct Log {
    #[arg(help = super::ID)]
    pub id: Option<Handle>,
    /// How many; default: 20, or all of one report
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

impl Request for Log {
    type Outcome = log::Log;

    fn run(&self, context: &Context) -> Result<log::Log> {
        log::log(context, self.id.as_ref(), self.limit)
    }
}
