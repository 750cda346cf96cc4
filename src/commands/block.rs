//! `block`: says that an issue cannot go on.

use super::{Request, Written, edit, written::apply};
use crate::{
    context::Context,
    format::verdict::Outcome,
    model::{Handle, Result, Text},
    query::ready,
    workflow::{pausing, readiness::Standing},
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Block {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// What stops it
    #[arg(long, value_name = "TEXT")]
    pub reason: Text,
    /// The issue that it waits for; the block lifts when that is verified
    #[arg(long, value_name = "ID")]
    pub on: Option<Handle>,
    /// A question that only a person may answer
    #[arg(long, value_name = "QUESTION")]
    pub ask: Option<Text>,
}

impl Request for Block {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.write(|transaction| {
            let document = transaction.load_versioned(&self.id)?;
            let other = self
                .on
                .as_ref()
                .map(|name| transaction.find(name))
                .transpose()?;
            let on = other
                .as_ref()
                .map(|other| (&other.report().id, Standing::of(other.report())));
            let change = pausing::block(
                document.report(),
                &self.reason,
                on,
                self.ask.as_deref(),
                transaction.turn,
            )
            .map_err(|refusal| ready::explain(transaction, refusal))?;
            edit::require_no_new_cycle(transaction, document.report(), &change.report)?;
            let written = apply(context, transaction, &document, change)?;
            Ok(written.concluding(Outcome::Blocked, vec![], &self.reason))
        })
    }
}
