//! Having resolved work judged, and offering it to the integration branch.

use super::{Job, OrSetback, Setback, text};
use crate::{
    commands::{Request, verify::Verify},
    format::verdict::{Outcome, Verdict},
    model::{Report, Script, text::gist},
    wording::runner as say,
    workspace::{landing::Checked, tidying},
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
        let needs_person = issue.gate.is_some() || !self.task.can_verify();
        if !issue.is_verified() && needs_person && issue.version == self.task.issue.version {
            return waits(&say::as_before);
        }
        let mut written = vec![];
        if !issue.is_verified()
            && let Some(reviewer) = &self.task.reviewer
        {
            let work = issue.recorded_work();
            let how = work.map(|work| say::see_the_work(work.base, work.tip));
            match self.ask(&self.task.judge, reviewer, &how.unwrap_or_default()) {
                Ok(Verdict {
                    status: Outcome::Pass,
                    summary,
                    ..
                }) => written.push(text(&say::review(&summary))),
                Ok(Verdict {
                    status: Outcome::Fail,
                    summary,
                    ..
                }) => return Err(Setback::Failed(summary)),
                // A reviewer's own trouble is no fault of the worker's.
                Ok(Verdict { summary: why, .. })
                | Err(Setback::Failed(why) | Setback::Blocked(why, _)) => {
                    return waits(&|| gist(&why, 200));
                }
                Err(stopped) => return Err(stopped),
            }
        }
        self.tell(say::merging);
        let judge = self.acting(&self.task.judge);
        let accept = |checked: Checked| {
            let now = self.read()?.record.report;
            if now.work != issue.work || now.status.is_active() || now.dropped.is_some() {
                return Ok(false);
            }
            if !now.is_verified() && !needs_person {
                Verify::new(self.handle.clone(), true, written, checked.runs).run(&judge)?;
            }
            Ok(now.is_verified() || !needs_person)
        };
        let commands: Vec<&str> = self.task.commands.iter().map(Script::as_given).collect();
        let integration = &self.run.integration;
        if !integration.offer(&judge, issue, &commands, accept)? {
            return match issue.gate {
                Some(_) => waits(&say::has_a_gate),
                None if needs_person => waits(&say::cannot_be_verified),
                None => Ok(self.run.reader.speak(say::changed_while_checked)),
            };
        }
        self.run.tally().merged.push(issue.id.clone());
        tidying::remove_worktree(&judge, integration.repository(), &self.read()?)?;
        Ok(self.run.reader.speak(say::merged))
    }
}
