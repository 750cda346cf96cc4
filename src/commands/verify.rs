//! `report verify`.

use crate::{
    commands::{Request, Written, resolve::solution_of, runs::Runs, unblock, written::apply},
    context::Context,
    format::{record::Document, verdict::Outcome},
    git::Git,
    model::{Code, Handle, Origin, Result, Status, Text, credentials::mask},
    wording::commands as say,
    workflow::{closing, readiness::Claims},
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(group = clap::ArgGroup::new("verdict").args(["pass", "fail"]).required(true))]
pub struct Verify {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// The work is right
    #[arg(long)]
    pub pass: bool,
    /// Return it; give each finding as --evidence
    #[arg(long)]
    #[serde(skip)]
    pub fail: bool,
    /// What you checked and saw
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub evidence: Vec<Text>,
    #[command(flatten)]
    #[serde(skip)]
    pub runs: Runs,
}

impl Verify {
    pub fn new(
        id: Handle,
        pass: bool,
        evidence: Vec<Text>,
        made: Vec<crate::workflow::evidence::Run>,
    ) -> Self {
        Self {
            id,
            pass,
            fail: !pass,
            evidence,
            runs: Runs::made(made),
        }
    }
}

impl Request for Verify {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let handle = &self.id;
        let passes = self.pass;
        let offer = self.runs.with(&self.evidence);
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
            written.unblocked = unblock::lift(transaction, &written.report)?;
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
    Code::Forbidden.fail(
        say::work_elsewhere(&issue.id, branch),
        say::repeat_there(folder.display()),
    )
}
