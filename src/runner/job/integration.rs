//! Having resolved work judged, and offering it to the integration branch.

use super::{Job, OrSetback, Setback, review::Review};
use crate::{
    commands::{Request, runs::Runs, verify::Verify},
    model::{Report, Script, proof::Grade},
    store::results::Recall,
    wording::{self, runner as say},
    workflow::proof,
    workspace::{earlier::Finished, grading, landing::Checked, tidying},
};

impl Job<'_> {
    pub(super) fn integrate(&self, issue: &Report) -> OrSetback<String> {
        let waits = |why: &dyn Fn() -> String| {
            let folder = self.in_worktree(&self.task.judge).location.work;
            Ok(self
                .run
                .reader
                .speak(|| say::waits(why(), folder.display())))
        };
        let judge = self.acting(&self.task.judge);
        let needs_person = |grade| {
            issue.gate.is_some()
                || (self.task.reviewer.is_none()
                    && !proof::suffices(grade, &judge.settings().proof))
        };
        let is_unchanged = issue.version == self.task.issue.version;
        if !issue.is_verified() && is_unchanged && needs_person(issue.proof.or(Some(Grade::Proven)))
        {
            return waits(&say::as_before);
        }
        // The worker may have resolved it itself, so the report's grade is not taken on trust.
        let grade = match issue.proof {
            _ if issue.is_verified() => issue.proof,
            _ if issue.work.is_none() && proof::needs_change(issue) => {
                return Err(Setback::Failed(wording::proof::needs_a_change()));
            }
            _ if issue.checks.is_empty() => Some(Grade::Written),
            _ => grading::regrade(&judge, issue, Recall::ThisProcess),
        };
        let needs_person = needs_person(grade);
        let mut written = vec![];
        if !issue.is_verified()
            && let Some(reviewer) = &self.task.reviewer
        {
            match self.review(reviewer, issue, grade)? {
                Review::Passed(evidence) => written = evidence,
                Review::Undecided(why) => return waits(&|| why.clone()),
            }
        }
        self.tell(say::merging);
        let mut is_noted = false;
        let accept = |checked: Checked| {
            let document = self.read()?;
            let now = document.report();
            is_noted = now.awaits_verification() && !self.unseen_notes(&document).is_empty();
            if is_noted || now.work != issue.work || now.status.is_active() || now.dropped.is_some()
            {
                return Ok(false);
            }
            if !now.is_verified() && !needs_person {
                let runs = Runs {
                    captured: checked.runs,
                    grade,
                    is_unattended: true,
                    ..Runs::default()
                };
                Verify::new(self.handle.clone(), true, written, runs).run(&judge)?;
            }
            if now.is_verified() || !needs_person {
                self.run
                    .finished()
                    .insert(0, Finished::of(&judge, issue.clone()).close());
            }
            Ok(now.is_verified() || !needs_person)
        };
        let commands: Vec<&str> = self.task.commands.iter().map(Script::as_given).collect();
        let integration = &self.run.integration;
        let finished = || self.run.finished().clone();
        if !integration.offer(&judge, issue, &commands, finished, accept)? {
            return match issue.gate {
                _ if is_noted => Err(Setback::Noted),
                Some(_) => waits(&say::has_a_gate),
                None if needs_person => {
                    waits(&|| grade.map_or_else(say::has_no_grade, Grade::explained))
                }
                None => Ok(self.run.reader.speak(say::changed_while_checked)),
            };
        }
        self.run.tally().merged.push(issue.id.clone());
        crate::runner::locked(&self.run.on_branch).insert(issue.id.clone());
        tidying::remove_worktree(&judge, integration.repository(), &self.read()?)?;
        let proof = || {
            grade
                .map(|grade| format!("; {}", grade.explained()))
                .unwrap_or_default()
        };
        Ok(self.run.reader.speak(|| say::merged() + &proof()))
    }
}
