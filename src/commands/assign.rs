//! `report assign`: a first assignment, a handoff or a reassignment.

use crate::{
    commands::{Written, written::apply},
    context::Context,
    model::{Code, Expected, Handle, Result, Status, Text},
    store::lookup::require_version,
    workflow::ownership,
};

pub fn assign(
    context: &Context,
    handle: &Handle,
    to: &str,
    reason: Option<&Text>,
) -> Result<Written> {
    let to = context.role(to)?;
    context.write(|transaction| {
        let document = transaction.load(handle)?;
        let (issue, turn) = (document.report(), transaction.turn);
        let is_taken = matches!(issue.status, Status::Assigned | Status::Blocked);
        let change = match reason {
            Some(reason) if is_taken => {
                require_version(handle, issue)?;
                ownership::reassign(issue, &document.steps_in_force(), &to, reason, turn)?
            }
            None if is_taken && handle.expected != Expected::Unstated => {
                let message = format!(
                    "{} belongs to {}, so moving it needs a reason",
                    issue.id,
                    issue.worker()
                );
                return Code::Usage.fail(message, "add --reason TEXT");
            }
            reason => ownership::assign(issue, &to, reason.map(|reason| &**reason), turn)?,
        };
        apply(context, transaction, &document, change)
    })
}
