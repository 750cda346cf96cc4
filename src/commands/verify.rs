//! `report verify`.

use crate::{
    commands::{Written, block, resolve::solution_of, written::apply},
    context::Context,
    format::{record::Document, verdict::Outcome},
    git::Git,
    model::{Code, Handle, Origin, Result, Status, credentials::mask},
    workflow::{closing, readiness::Claims},
    workspace::capture::Offer,
};

pub fn verify(context: &Context, handle: &Handle, passes: bool, offer: &Offer) -> Result<Written> {
    let mut proof = offer.given();
    if offer.runs_commands() {
        let document = context.load_before_write(handle)?;
        closing::may_verify(document.report(), context.turn())?;
        require_work_here(context, &document)?;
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
                Claims::new(transaction.taken_issues()?.iter())
                    .overlapping(issue)
                    .is_some(),
                turn,
            )?,
        };
        let mut written = apply(context, transaction, &document, change)?;
        if let Some(solution) = solution_of(transaction, issue).filter(|_| !passes) {
            let withdrawn = transaction.change(
                &solution,
                closing::withdraw(solution.report(), "its issue failed verification"),
            )?;
            written.solution = Some(context.entry(withdrawn.record));
        }
        written.unblocked = block::lift(transaction, &written.report)?;
        let outcome = match written.report.status {
            Status::Blocked => Outcome::Blocked,
            _ if passes => Outcome::Pass,
            _ => Outcome::Fail,
        };
        let logs = proof
            .captured
            .iter()
            .map(|run| context.shown(&run.log))
            .collect();
        let runs = proof
            .captured
            .iter()
            .map(|run| format!("`{}`: {}", mask(&run.command), run.ending));
        let summary: Vec<String> = proof
            .written
            .iter()
            .map(ToString::to_string)
            .chain(runs)
            .collect();
        Ok(written.concluding(outcome, logs, &summary.join("; ")))
    })
}

/// Commands that run where the work is not would prove nothing about it.
fn require_work_here(context: &Context, document: &Document) -> Result<()> {
    let (issue, history, git) = (document.report(), document.steps_in_force(), context.git());
    let elsewhere = Origin::of_result(&history)
        .filter(|branch| context.origin().branch.as_deref() != Some(branch));
    let Some((branch, folder)) = elsewhere.and_then(|branch| {
        Some((
            branch,
            git.worktree_of(&format!("refs/heads/{branch}")).ok()??,
        ))
    }) else {
        return Ok(());
    };
    let folder = folder.join(context.location.prefix());
    let is_uncommitted = || {
        Git::at(&folder).state().is_ok_and(|state| {
            state
                .uncommitted
                .iter()
                .any(|path| issue.related_files.contains(path))
        })
    };
    if !folder.is_dir()
        || (git.is_ancestor(&format!("refs/heads/{branch}"), "HEAD") && !is_uncommitted())
    {
        return Ok(());
    }
    let message = format!(
        "{} was resolved on the branch {branch}, and this checkout does not have all of that work",
        issue.id
    );
    Code::Forbidden.fail(
        message,
        format!(
            "repeat the command in {}, or commit the work there and merge it first",
            folder.display()
        ),
    )
}
