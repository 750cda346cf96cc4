//! What `teamctl run` records that no command does: a call's cost, and an attempt that failed before
//! it could be resolved.

use crate::{
    commands::{Written, written::apply},
    context::Context,
    model::{Action, Handle, Object, Result, Text, agent::Cost, proof::Grade},
    workflow::{Change, closing, readiness::Claims},
};

pub fn record_call(context: &Context, handle: &Handle, cost: &Cost) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        apply(
            context,
            transaction,
            &document,
            Change {
                object: Object::Cost(cost.clone()),
                ..Change::new(document.report(), Action::Ran)
            },
        )
    })
}

/// Gives resolved work back to its worker, through no fault of the worker's.
pub fn send_back(context: &Context, handle: &Handle, why: &str) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        let issue = document.report();
        let is_taken = Claims::new(transaction.taken_issues()?.iter())
            .overlapping(issue)
            .is_some();
        let mut change = closing::send_back(issue, why, transaction.turn)?;
        if is_taken {
            change.report.clear_holder();
        }
        if let Some(solution) = super::resolve::solution_of(transaction, issue) {
            transaction.change(&solution, closing::withdraw(solution.report(), why))?;
        }
        apply(context, transaction, &document, change)
    })
}

/// Records a grade that came to light only when the work was merged.
pub fn regrade(context: &Context, handle: &Handle, grade: Grade) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        let mut change =
            Change::new(document.report(), Action::Revised).because(&grade.explained());
        change.report.proof = Some(grade);
        apply(context, transaction, &document, change)
    })
}

pub fn fail_attempt(context: &Context, handle: &Handle, finding: &Text) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        let change = closing::fail_attempt(document.report(), finding, transaction.turn)?;
        apply(context, transaction, &document, change)
    })
}
