//! `drop`: archives an issue that is not wanted, with its solution.

use super::{Request, Written, new, resolve::solution_of, written::apply};
use crate::{
    context::Context,
    model::{Handle, Result, Status, Text},
    wording::commands as say,
    workflow::closing,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drop {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// Why it is not wanted
    #[arg(long, value_name = "TEXT")]
    pub reason: Text,
    /// The issue that replaces it
    #[arg(long, value_name = "ID")]
    pub superseded_by: Option<Handle>,
}

impl Request for Drop {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.write(|transaction| {
            let document = transaction.load_versioned(&self.id)?;
            let issue = document.report();
            let successor = new::links(transaction, self.superseded_by.as_slice())?.pop();
            let change = closing::drop(issue, &self.reason, successor.as_ref(), transaction.turn)?;
            let written = apply(context, transaction, &document, change)?;
            if let Some(solution) = solution_of(transaction, issue) {
                let mut change = closing::withdraw(solution.report(), "its issue was dropped");
                change.report.status = Status::Archived;
                transaction.change(&solution, change)?;
            }
            let active = transaction.active_issues()?;
            if let Some(waiting) = active
                .iter()
                .find(|other| other.depends_on.contains(&issue.id))
            {
                context.remark(say::dependent_waits(&waiting.id));
            }
            Ok(written)
        })
    }
}
