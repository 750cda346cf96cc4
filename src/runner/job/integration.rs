//! Having resolved work judged, and offering it to the integration branch.

use super::{Job, OrSetback, Setback, review::Review};
use crate::{
    commands::{self, Request, runs::Runs, verify::Verify},
    model::{Report, Result, Script, Text, proof::Grade},
    runner::locked,
    store::results::Recall,
    wording::{self, runner as say},
    workflow::proof,
    workspace::{earlier::Finished, grading, landing::Checked, tidying},
};

/// What becomes of work whose checks pass once it is merged.
enum Decision {
    Merge(Option<Grade>),
    Wait(Option<Grade>),
    /// A note came that its worker has not seen.
    SendBack,
    /// Someone has changed its status or its work meanwhile.
    Leave,
}

impl Job<'_> {
    pub(super) fn integrate(&self, issue: &Report) -> OrSetback<String> {
        let is_unchanged = issue.version == self.task.issue.version;
        // Work that has no grade yet may get one that is enough.
        let has_verdict = issue.proof.is_some() || issue.gate.is_some();
        if is_unchanged && has_verdict && self.needs_person(issue, issue.proof) {
            return Ok(self.waits(say::as_before));
        }
        let grade = self.grade(issue)?;
        let mut evidence = vec![];
        if let Some(reviewer) = self.task.reviewer.as_ref().filter(|_| !issue.is_verified()) {
            match self.review(reviewer, issue, grade)? {
                Review::Passed(verdicts) => evidence = verdicts,
                Review::Undecided(why) => return Ok(self.waits(|| why)),
            }
        }
        self.wait_for_the_branch()?;
        self.tell(say::merging);
        let judge = self.acting(&self.task.judge);
        let commands: Vec<&str> = self.task.commands.iter().map(Script::as_given).collect();
        let finished = || self.run.finished().clone();
        let mut decision = Decision::Leave;
        let integration = &self.run.integration;
        integration.offer(&judge, issue, &commands, finished, |checked| {
            decision = self.decide(issue, grade, evidence, checked)?;
            Ok(matches!(decision, Decision::Merge(_)))
        })?;
        match decision {
            Decision::SendBack => Err(Setback::Noted),
            Decision::Leave => Ok(self.run.reader.speak(say::changed_while_checked)),
            Decision::Wait(_) if issue.gate.is_some() => Ok(self.waits(say::has_a_gate)),
            Decision::Wait(grade) => {
                Ok(self.waits(|| grade.map_or_else(say::has_no_grade, Grade::explained)))
            }
            Decision::Merge(grade) => {
                self.run.tally().merged.push(issue.id.clone());
                locked(&self.run.on_branch).insert(issue.id.clone());
                tidying::remove_worktree(&judge, integration.repository(), &self.read()?)?;
                let graded =
                    |grade: Grade| wording::model::with_hint(say::merged(), grade.explained());
                Ok(self
                    .run
                    .reader
                    .speak(|| grade.map_or_else(say::merged, graded)))
            }
        }
    }

    /// The branch is never moved under someone. A watching run waits until they have left it.
    fn wait_for_the_branch(&self) -> OrSetback<()> {
        let integration = &self.run.integration;
        if self.run.is_watching && integration.is_checked_out() {
            self.tell(|| say::waiting_for_branch(&integration.branch));
            self.wait_until(|| !integration.is_checked_out())?;
        }
        Ok(())
    }

    fn needs_person(&self, issue: &Report, grade: Option<Grade>) -> bool {
        let is_enough = self.task.reviewer.is_some()
            || proof::suffices(grade, &self.run.context.settings().proof);
        !issue.is_verified() && (issue.gate.is_some() || !is_enough)
    }

    fn waits(&self, why: impl FnOnce() -> String) -> String {
        let folder = self.in_worktree(&self.task.judge).location.work;
        self.run
            .reader
            .speak(|| say::waits(why(), folder.display()))
    }

    /// The worker may have resolved the issue itself, so the report's grade is not taken on trust.
    fn grade(&self, issue: &Report) -> OrSetback<Option<Grade>> {
        if issue.is_verified() {
            return Ok(issue.proof);
        }
        if issue.work.is_none() && proof::needs_change(issue) {
            return Err(Setback::Failed(wording::proof::needs_a_change()));
        }
        if issue.checks.is_empty() {
            return Ok(Some(Grade::Written));
        }
        Ok(grading::regrade(
            &self.acting(&self.task.judge),
            issue,
            Recall::ThisProcess,
        ))
    }

    /// Verifies the work if nothing speaks against that. It is the issue's turn to merge meanwhile.
    fn decide(
        &self,
        offered: &Report,
        mut grade: Option<Grade>,
        evidence: Vec<Text>,
        checked: Checked,
    ) -> Result<Decision> {
        let judge = self.acting(&self.task.judge);
        let document = self.read()?;
        let issue = document.report();
        if issue.work != offered.work || issue.status.is_active() || issue.dropped.is_some() {
            return Ok(Decision::Leave);
        }
        if !issue.is_verified() && !self.unseen_notes(&document).is_empty() {
            return Ok(Decision::SendBack);
        }
        if checked.changes_earlier_tests {
            grade = Some(Grade::TestsChanged);
            if issue.proof != grade {
                commands::attempt::regrade(&judge, &self.handle, Grade::TestsChanged)?;
            }
        }
        if self.needs_person(issue, grade) {
            return Ok(Decision::Wait(grade));
        }
        if !issue.is_verified() {
            let runs = Runs {
                captured: checked.runs,
                grade,
                is_unattended: true,
                ..Runs::default()
            };
            Verify::new(self.handle.clone(), true, evidence, runs).run(&judge)?;
        }
        let mut agreed = issue.clone();
        agreed.checks.clone_from(&offered.checks);
        self.run
            .finished()
            .insert(0, Finished::of(&judge, agreed).in_same_run());
        Ok(Decision::Merge(grade))
    }
}
