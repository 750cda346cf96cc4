//! `status`: what the run's agents are doing, and what waits for whom.

use super::{
    Request,
    resume::{self, Briefing, Resume},
};
use crate::{
    context::Context,
    model::{ReportId, Result},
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
    /// The issues that a killed run was working on, and that still wait.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub abandoned: Vec<String>,
    #[serde(flatten)]
    pub briefing: Briefing,
}

fn still_waits(context: &Context, id: &str) -> bool {
    let issue = || context.read().ok()?.get(&ReportId::named_by(id)).ok()?;
    issue().is_some_and(|it| it.report().is_claimed() || it.report().awaits_verification())
}

impl Request for Status {
    type Outcome = Overview;

    fn arrive(&self, _: &Context) {}

    fn run(&self, context: &Context) -> Result<Overview> {
        let peek = Resume {
            peek: true,
            ..Resume::default()
        };
        let mut abandoned = live::abandoned(context.root());
        abandoned.retain(|id| still_waits(context, id));
        Ok(Overview {
            abandoned,
            run: live::read(context.root()),
            briefing: resume::resume(context, &peek)?,
        })
    }
}
