//! `report verify`.

use crate::{
    commands::{Request, Written, resolve::solution_of, runs::Runs, unblock, written::apply},
    context::Context,
    format::verdict::{Answer, Outcome},
    model::{Code, Handle, Report, Result, Status, Text, credentials::mask},
    wording::proof as say,
    workflow::{closing, readiness::Claims},
    workspace::{
        attachments, grading, judging, recording::Recording, released, tampering, worktree,
    },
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
    pub fn new(id: Handle, pass: bool, evidence: Vec<Text>, runs: Runs) -> Self {
        Self {
            id,
            pass,
            fail: !pass,
            evidence,
            runs,
        }
    }
}

impl Request for Verify {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let handle = &released::take_over_in_place(context, &self.id)?;
        let passes = self.pass;
        let lines = self.evidence.iter().flat_map(|text| text.lines());
        if let Some(unmet) = lines
            .filter_map(Answer::in_evidence)
            .find(|it| passes && !it.is_met)
        {
            return Code::Usage.fail(say::pass_with_failure(unmet.number), say::fail_it_instead());
        }
        let mut offer = self.runs.with(&self.evidence);
        let mut proof = offer.given();
        proof.grade = self.runs.grade;
        let repository = context.repository();
        let mut touch_up = None;
        if offer.runs_commands() || !self.runs.attach.is_empty() || repository.is_some() {
            let document = context.load_before_write(handle)?;
            closing::may_verify(document.report(), context.turn())?;
            if passes && !self.runs.is_unattended {
                tampering::require_same_checks(context, &document, None)?;
            }
            offer.attached = attachments::keep(context, &document.report().id, &self.runs.attach)?;
            proof.attached = offer.attached.clone();
            if passes {
                let is_in_git = repository
                    .as_ref()
                    .is_some_and(|it| it.main.head().is_some());
                if is_in_git && document.report().work.is_none() && !self.runs.is_unattended {
                    context.remark(say::changed_nothing(&document.report().id));
                }
                touch_up = judging::touch_up(context, &document)?;
            }
            if offer.runs_commands() {
                let mut issue = document.record.report;
                take_touch_up(&mut issue, touch_up.as_ref());
                let prove = |there: &Context| offer.prove(there, &issue, passes);
                proof = if offer.run.is_empty() && issue.checks.is_empty() {
                    prove(context)?
                } else {
                    judging::on_the_work(context, &issue, prove)?
                };
                if passes {
                    let earlier = issue.proof.filter(|_| touch_up.is_none());
                    proof.grade = grading::regrade(context, &issue, self.runs.recall()).or(earlier);
                }
            }
        }
        let written = context.write(|transaction| {
            let document = transaction.load_versioned(handle)?;
            let (issue, turn) = (document.report(), transaction.turn);
            let mut change = match passes {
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
            take_touch_up(&mut change.report, touch_up.as_ref());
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
                .map(|run| &run.log)
                .chain(proof.attached.iter().map(|file| &file.copy))
                .map(|path| context.shown(path))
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
                .chain(proof.attached.iter().map(|file| file.name.clone()))
                .collect();
            if let (Some(repository), Some(touch_up)) = (&repository, &touch_up) {
                touch_up.anchor(context, repository, issue)?;
            }
            Ok(written.concluding(outcome, logs, &summary.join("; ")))
        })?;
        match (&repository, touch_up) {
            (Some(repository), Some(touch_up)) => {
                touch_up.keep(context, repository, &written.report)?
            }
            (Some(repository), None) if !passes => {
                let document = context.read()?.find(&Handle::latest(&written.report.id))?;
                worktree::welcome_back(context, repository, &document)?;
            }
            _ => {}
        }
        Ok(written)
    }
}

fn take_touch_up(issue: &mut Report, touch_up: Option<&Recording>) {
    if let Some(recording) = touch_up {
        issue.set_work(recording.work.as_ref());
        issue.landed = None;
    }
}
