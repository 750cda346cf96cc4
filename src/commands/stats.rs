//! `stats`: how the work went.

use super::Request;
use crate::{
    context::Context,
    model::Result,
    query::stats::{self, Period},
};

#[derive(clap::Args)]
pub struct Stats {
    /// The length of a period; default: week
    #[arg(long, value_name = "PERIOD")]
    pub by: Option<Period>,
}

impl Request for Stats {
    type Outcome = stats::Stats;

    fn run(&self, context: &Context) -> Result<stats::Stats> {
        stats::stats(context, self.by.unwrap_or(Period::Week))
    }
}
