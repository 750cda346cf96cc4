//! `report note`.

use crate::{
    commands::{Written, written::apply},
    context::Context,
    model::{Action, Handle, Result, Text},
    workflow::Change,
};

pub fn note(context: &Context, handle: &Handle, text: &Text) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        let change = Change::new(document.report(), Action::Noted).because(text);
        Ok(Written {
            next: None,
            ..apply(context, transaction, &document, change)?
        })
    })
}
