//! `report verify`.

use super::{Context, Written, block, capture::Offer, entry::apply, resolve::solution_of};
use crate::{
    format::verdict::Outcome,
    model::{Handle, Result, Status},
    workflow::{closing, readiness::Claims},
};

pub fn verify(context: &Context, handle: &Handle, passes: bool, offer: &Offer) -> Result<Written> {
    let mut proof = offer.given();
    if offer.runs_commands() {
        let document = context.read()?.load_versioned(handle)?;
        closing::may_verify(document.report(), context.turn())?;
        proof = offer.prove(context, document.report(), passes)?;
    }
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let (issue, turn) = (document.report(), transaction.turn);
        let change = match passes {
            true => closing::pass(issue, &proof, turn)?,
            false => closing::fail(
                issue,
                &proof,
                Claims::new(transaction.issues(|row| row.claim.is_some()).iter()).overlapping(issue).is_some(),
                turn,
            )?,
        };
        let mut written = apply(context, transaction, &document, change)?;
        if let Some(solution) = solution_of(transaction, issue).filter(|_| !passes) {
            let withdrawn =
                transaction.change(&solution, closing::withdraw(solution.report(), "its issue failed verification"))?;
            written.solution = Some(context.entry(withdrawn.record));
        }
        written.unblocked = block::lift(transaction, &written.report);
        let outcome = match written.report.status {
            Status::Blocked => Outcome::Blocked,
            _ if passes => Outcome::Pass,
            _ => Outcome::Fail,
        };
        let logs = proof.captured.iter().map(|run| context.shown(&run.log)).collect();
        Ok(written.concluding(outcome, logs, &proof.lines()?.join("; ")))
    })
}
