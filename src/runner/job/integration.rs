//! Verifying resolved work on the merged result, and moving the integration branch.

use super::{Job, OrSetback, Setback, text};
use crate::{
    commands::{Request, verify::Verify},
    format::verdict::{Outcome, Verdict},
    model::{Report, text::gist},
    wording::runner as say,
};
use std::sync::PoisonError;

impl Job<'_> {
    /// Merges the integration branch into the work, and gives the commit that it was at.
    fn merge(&self) -> OrSetback<String> {
        let tip = self.run.worktrees.tip()?;
        let conflicts = self.worktree.merge(&tip)?;
        if conflicts.is_empty() {
            return Ok(tip);
        }
        self.worktree.discard_changes()?;
        Err(Setback::Failed(say::conflicts(gist(
            &conflicts.join(", "),
            1_000,
        ))))
    }

    pub(super) fn integrate(&self, issue: &Report) -> OrSetback<String> {
        let waits = |why: &dyn Fn() -> String| {
            let folder = self.worktree.checkout.top.display();
            Ok(self.run.reader.speak(|| say::waits(why(), folder)))
        };
        let mut written = vec![];
        // A person may have touched up the work before passing it.
        if issue.is_verified() {
            self.worktree
                .commit("Keep changes made during verification")?;
        } else if self.task.issue.awaits_verification()
            && issue.version == self.task.issue.version
            && (issue.gate.is_some() || !self.task.can_verify())
        {
            return waits(&say::as_before);
        } else {
            self.worktree.discard_changes()?;
        }
        if !issue.is_verified()
            && let Some(reviewer) = &self.task.reviewer
        {
            let base = self.merge()?;
            let reviewed = self.worktree.head()?;
            let verdict = self.ask(&self.task.judge, reviewer, &say::see_the_work(&base));
            self.worktree.reset_to(&reviewed)?;
            match verdict {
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
        let turn = self
            .run
            .merging
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        self.tell(say::merging);
        let tip = self.merge()?;
        if !issue.is_verified() {
            self.keep_to_scope(&tip)?;
        }
        // What git ignores is not merged, so the checks must pass without it.
        self.worktree.discard_changes()?;
        if !self.task.commands.is_empty() {
            self.worktree.remove_ignored_files()?;
        }
        let captured = self.check().map_err(|setback| match setback {
            Setback::Failed(finding) => Setback::Failed(say::once_merged(&finding)),
            other => other,
        })?;
        match issue.is_verified() {
            true => {}
            false if issue.gate.is_some() => return waits(&say::has_a_gate),
            false if !self.task.can_verify() => return waits(&say::cannot_be_verified),
            false => {
                let verify = Verify::new(self.handle.clone(), true, written, captured);
                verify.run(&self.acting(&self.task.judge))?;
            }
        }
        self.run.worktrees.advance(&tip, &self.worktree)?;
        drop(turn);
        self.run.worktrees.remove(&issue.id, &self.worktree)?;
        Ok(self.run.reader.speak(say::merged))
    }
}
