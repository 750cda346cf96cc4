//! What `teamctl run` records that no command does: a call's cost, and an attempt that failed before
//! it could be resolved.

use crate::{
    commands::{Written, written::apply},
    context::Context,
    model::{Action, Handle, Object, Result, Text, agent::Cost},
    workflow::{Change, closing},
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

pub fn fail_attempt(context: &Context, handle: &Handle, finding: &Text) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        let change = closing::fail_attempt(document.report(), finding, transaction.turn)?;
        apply(context, transaction, &document, change)
    })
}
