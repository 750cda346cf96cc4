//! `reopen`: makes a closed issue open again, and withdraws its solution.

use super::{Request, Written, resolve::solution_of, written::apply};
use crate::{
    context::Context,
    model::{Handle, Report, Result, Text},
    store::Transaction,
    workflow::closing,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reopen {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// Why it is not done after all
    #[arg(long, value_name = "TEXT")]
    pub reason: Text,
}

impl Request for Reopen {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.write(|transaction| {
            let document = transaction.load_versioned(&self.id)?;
            let change = closing::reopen(document.report(), &self.reason, transaction.turn)?;
            let written = apply(context, transaction, &document, change)?;
            withdraw_solution(transaction, document.report())?;
            Ok(written)
        })
    }
}

pub(super) fn withdraw_solution(transaction: &mut Transaction<'_>, issue: &Report) -> Result<()> {
    if let Some(solution) = solution_of(transaction, issue) {
        let change = closing::withdraw(solution.report(), "its issue was reopened");
        transaction.change(&solution, change)?;
    }
    Ok(())
}
