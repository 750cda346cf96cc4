//! `brief`: what a sub-agent needs for one issue.

use super::Request;
use crate::{
    context::Context,
    model::{Handle, Result},
    query::brief::{self, Briefed, Mode},
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Brief {
    #[arg(help = super::ID)]
    pub id: Handle,
    /// The most that it may take; default: 8000, or what cannot be cut
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
}

impl Request for Brief {
    type Outcome = Briefed;

    fn run(&self, context: &Context) -> Result<Briefed> {
        brief::brief(context, &self.id, self.budget, Mode::Direct)
    }
}
