//! `report note`.

use super::{Context, Written, entry::apply};
use crate::{
    model::{Action, Handle, Result, Text},
    workflow::Change,
};

pub fn note(context: &Context, handle: &Handle, text: &Text) -> Result<Written> {
    context.write(|transaction| {
        // A note takes nothing from anyone, so it may go on a report whose claim has gone missing.
        let document = transaction.find(handle)?;
        document.record.require_writable()?;
        if let Err(lost) = transaction.require_no_lost_claim(&document.report().id, Some(&document)) {
            context.remark(format!("{lost}; {}", lost.hint));
        }
        let change = Change::new(document.report(), Action::Noted).because(text);
        Ok(Written { next: None, ..apply(context, transaction, &document, change)? })
    })
}
