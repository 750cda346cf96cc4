//! `report reopen` and `report drop`. Both withdraw the issue's solution.

use crate::{
    commands::{Written, new, resolve::solution_of, written::apply},
    context::Context,
    model::{Handle, Result, Status, Text},
    workflow::closing,
};

pub fn reopen(context: &Context, handle: &Handle, reason: &Text) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let change = closing::reopen(document.report(), reason, transaction.turn)?;
        let written = apply(context, transaction, &document, change)?;
        if let Some(solution) = solution_of(transaction, document.report()) {
            transaction.change(
                &solution,
                closing::withdraw(solution.report(), "its issue was reopened"),
            )?;
        }
        Ok(written)
    })
}

pub fn drop(
    context: &Context,
    handle: &Handle,
    reason: &Text,
    superseded_by: Option<&Handle>,
) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let issue = document.report();
        let successor = new::links(transaction, superseded_by.cloned().as_slice())?.pop();
        let change = closing::drop(issue, reason, successor.as_ref(), transaction.turn)?;
        let written = apply(context, transaction, &document, change)?;
        if let Some(solution) = solution_of(transaction, issue) {
            let mut change = closing::withdraw(solution.report(), "its issue was dropped");
            change.report.status = Status::Archived;
            transaction.change(&solution, change)?;
        }
        if let Some(waiting) = transaction
            .active_issues()?
            .iter()
            .find(|other| other.depends_on.contains(&issue.id))
            .map(|other| &other.id)
        {
            context.remark(format!(
                "{waiting} depends on it, and is not ready until `teamctl report edit` removes that"
            ));
        }
        Ok(written)
    })
}
