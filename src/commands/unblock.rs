//! `unblock`, and lifting the blocks that wait for an issue.

use super::{Request, Written, written::apply};
use crate::{
    context::Context,
    model::{Handle, Report, Result, Status, Text},
    store::Transaction,
    workflow::{pausing, readiness},
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unblock {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// The answer, or what changed
    #[arg(long, value_name = "TEXT")]
    #[serde(alias = "reason")]
    pub answer: Text,
}

impl Request for Unblock {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.write(|transaction| {
            let document = transaction.load_versioned(&self.id)?;
            let change = pausing::unblock(document.report(), &self.answer, transaction.turn)?;
            apply(context, transaction, &document, change)
        })
    }
}

/// Lifts the blocks on issues whose verification came by git alone, in a merge with no conflict.
pub(crate) fn lift_overdue(context: &Context) {
    let attempt = || -> Result<()> {
        let view = context.read()?;
        let verified: Vec<Report> = view
            .taken_issues()?
            .iter()
            .filter(|issue| issue.status == Status::Blocked)
            .filter_map(|issue| {
                let issue = pausing::with_blocker(&view.get(&issue.id).ok()??);
                view.get(readiness::waits_only_for(&issue)?).ok()?
            })
            .map(|blocker| blocker.record.report)
            .filter(Report::is_verified)
            .collect();
        drop(view);
        for Report { id, .. } in verified {
            context.write(|transaction| {
                let blocker = transaction.find(&Handle::latest(&id))?;
                lift(transaction, blocker.report())
            })?;
        }
        Ok(())
    };
    if let Err(error) = attempt() {
        context.remark(error.to_string());
    }
}

/// Unblocks what waited for `issue`, if that is now verified, and gives the new handles.
pub(crate) fn lift(transaction: &mut Transaction<'_>, issue: &Report) -> Result<Vec<String>> {
    if !issue.is_verified() {
        return Ok(vec![]);
    }
    let blocked = transaction
        .taken_issues()?
        .into_iter()
        .filter(|other| other.status == Status::Blocked);
    let mut lifted = Vec::new();
    for Report { id, .. } in blocked.filter(|other| other.depends_on.contains(&issue.id)) {
        // A waiter that cannot be written must not keep this issue from being verified.
        let Ok(document) = transaction.load(&Handle::latest(&id)) else {
            continue;
        };
        if let Some(change) = pausing::lift(&pausing::with_blocker(&document), &issue.id) {
            lifted.extend(
                transaction
                    .change(&document, change)
                    .ok()
                    .map(|after| after.report().handle()),
            );
        }
    }
    Ok(lifted)
}
