//! `audit`: asks for approval.

use super::{
    approval::{self, Approval},
    call::{Call, Perform},
};
use crate::{
    commands::audit::{self, Agenda},
    model::Result,
    render::Output,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Audit {
    #[command(flatten)]
    request: audit::Audit,
    #[command(flatten)]
    approval: Approval,
}

impl Perform for Audit {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.context()?;
        let agenda = Agenda::of(context)?;
        if let Some(programs) = agenda.describe() {
            if context.dry_run {
                return Ok(approval::would_run(call, &programs));
            }
            self.approval.require(context, programs)?;
        }
        call.show(self.request.run(&agenda))
    }
}
