//! `assign`: a first assignment, a handoff or a reassignment.

use super::{Request, Written, written::apply};
use crate::{
    context::Context,
    model::{Code, Expected, Handle, Result, Status, Text},
    query::ready,
    store::lookup::require_version,
    wording::commands as say,
    workflow::ownership,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assign {
    #[arg(help = super::ID)]
    pub id: Handle,
    /// The new owner
    #[arg(long, value_name = "ROLE")]
    pub to: String,
    /// Why it moves
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<Text>,
}

impl Request for Assign {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let to = context.role(&self.to)?;
        context.write(|transaction| {
            let document = transaction.load(&self.id)?;
            let issue = document.report();
            let turn = transaction.turn;
            let is_taken = matches!(issue.status, Status::Assigned | Status::Blocked);
            let change = match self.reason.as_deref() {
                Some(reason) if is_taken => {
                    require_version(&self.id, issue)?;
                    ownership::reassign(issue, &document.steps_in_force(), &to, reason, turn)
                }
                None if is_taken && self.id.expected != Expected::Unstated => {
                    return Code::Usage.fail(
                        say::move_needs_reason(&issue.id, issue.worker()),
                        say::add_reason(),
                    );
                }
                reason => ownership::assign(issue, &to, reason, turn),
            };
            let change = change.map_err(|refusal| ready::explain(transaction, refusal))?;
            apply(context, transaction, &document, change)
        })
    }
}
