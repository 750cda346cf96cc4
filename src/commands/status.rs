//! `status`: what the run's agents are doing, and what waits for whom.

use super::{
    Request,
    resume::{self, Briefing, Resume},
};
use crate::{
    context::Context,
    model::Result,
    store::live::{self, Live},
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Status {}

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    /// Null if none is under way.
    pub run: Option<Live>,
    #[serde(flatten)]
    pub briefing: Briefing,
}

impl Request for Status {
    type Outcome = Overview;

    fn arrive(&self, _: &Context) {}

    fn run(&self, context: &Context) -> Result<Overview> {
        let peek = Resume {
            peek: true,
            ..Resume::default()
        };
        Ok(Overview {
            run: live::read(context.root()),
            briefing: resume::resume(context, &peek)?,
        })
    }
}
