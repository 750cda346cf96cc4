//! `report block` and `report unblock`, and lifting the blocks that wait for an issue.

use crate::{
    commands::{Written, edit, written::apply},
    context::Context,
    format::verdict::Outcome,
    model::{Handle, Report, Result, Status, Text},
    store::Transaction,
    workflow::{pausing, readiness::Standing},
};

pub fn block(
    context: &Context,
    handle: &Handle,
    reason: &Text,
    on: Option<&Handle>,
    ask: Option<&Text>,
) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let other = on.map(|name| transaction.find(name)).transpose()?;
        let on = other
            .as_ref()
            .map(|other| (&other.report().id, Standing::of(other.report())));
        let change = pausing::block(
            document.report(),
            reason,
            on,
            ask.map(|question| &**question),
            transaction.turn,
        )?;
        edit::require_no_new_cycle(transaction, document.report(), &change.report)?;
        let mut written = apply(context, transaction, &document, change)?;
        if on.is_some() && ask.is_none() {
            written.next = Some(format!("teamctl wait {}", written.report.handle()));
        }
        Ok(written.concluding(Outcome::Blocked, vec![], reason))
    })
}

pub fn unblock(context: &Context, handle: &Handle, answer: &Text) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let change = pausing::unblock(document.report(), answer, transaction.turn)?;
        apply(context, transaction, &document, change)
    })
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
        if let Some(change) =
            pausing::lift(document.report(), &document.steps_in_force(), &issue.id)
        {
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
