//! `release`: gives up a claim.

use super::{Request, Written, written::apply};
use crate::{
    context::Context,
    model::{Handle, Result},
    query::ready,
    workflow::ownership,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Release {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
}

impl Request for Release {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.write(|transaction| {
            let document = transaction.load_versioned(&self.id)?;
            let change = ownership::release(document.report(), transaction.turn)
                .map_err(|refusal| ready::explain(transaction, refusal))?;
            apply(context, transaction, &document, change)
        })
    }
}
