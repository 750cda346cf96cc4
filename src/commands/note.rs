//! `note`: adds to a history.

use super::{Request, Written, written::apply};
use crate::{
    context::Context,
    model::{Action, Handle, Result, Text},
    workflow::Change,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    #[arg(help = super::ID)]
    pub id: Handle,
    /// What you learned
    pub text: Text,
}

impl Request for Note {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.write(|transaction| {
            let document = transaction.load(&self.id)?;
            let change = Change::new(document.report(), Action::Noted).because(&self.text);
            Ok(Written {
                next: None,
                ..apply(context, transaction, &document, change)?
            })
        })
    }
}
