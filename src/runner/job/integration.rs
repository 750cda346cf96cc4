//! Verifying resolved work on the merged result, and moving the integration branch.

use super::{Job, Setback, Step, text};
use crate::{
    commands,
    format::verdict::{Outcome, Verdict},
    model::{Report, text::gist},
    workspace::capture::Offer,
};
use std::sync::PoisonError;

impl Job<'_> {
    /// Merges the integration branch into the work, and gives the commit that it was at.
    fn merge(&self) -> Step<String> {
        let tip = self.run.workshop.tip()?;
        let conflicts = self.bench.merge(&tip)?;
        if conflicts.is_empty() {
            return Ok(tip);
        }
        self.bench.reset("HEAD", false)?;
        Err(Setback::Failed(format!(
            "it conflicts with verified work in {}; settle the markers that you find there",
            gist(&conflicts.join(", "), 1_000)
        )))
    }

    pub(super) fn integrate(&self, issue: &Report) -> Step<String> {
        let waits = |why: &str| {
            Ok(format!(
                "waits for a person ({why}); the work is in {}",
                self.bench.checkout.top.display()
            ))
        };
        let mut written = vec![];
        // A person may have touched up the work before passing it.
        if issue.is_verified() {
            self.bench.commit("Keep changes made during verification")?;
        } else if self.task.issue.awaits_verification()
            && issue.version == self.task.issue.version
            && (issue.gate.is_some() || !self.task.can_verify())
        {
            return waits("as before");
        } else {
            self.bench.reset("HEAD", false)?;
        }
        if let Some(reviewer) = self.task.reviewer.as_ref().filter(|_| !issue.is_verified()) {
            let (base, reviewed) = (self.merge()?, self.bench.head()?);
            let verdict = self.ask(
                &self.task.judge,
                reviewer,
                &format!("\n\nSee the work with: git diff {base} HEAD"),
            );
            self.bench.reset(&reviewed, false)?;
            match verdict {
                Ok(Verdict {
                    status: Outcome::Pass,
                    summary,
                    ..
                }) => written.push(text(&format!("Review: {summary}"))),
                Ok(Verdict {
                    status: Outcome::Fail,
                    summary,
                    ..
                }) => return Err(Setback::Failed(summary)),
                // A reviewer's own trouble is no fault of the worker's.
                Ok(Verdict { summary: why, .. })
                | Err(Setback::Failed(why) | Setback::Blocked(why, _)) => {
                    return waits(&gist(&why, 200));
                }
                Err(stopped) => return Err(stopped),
            }
        }
        let turn = self
            .run
            .merging
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        self.tell("merging and checking");
        let tip = self.merge()?;
        if !issue.is_verified() {
            self.keep_to_scope(&tip)?;
        }
        // What git ignores is not merged, so the checks must pass without it.
        self.bench.reset("HEAD", !self.task.commands.is_empty())?;
        let captured = self.check().map_err(|setback| match setback {
            Setback::Failed(finding) => {
                Setback::Failed(format!("once merged, and without ignored files, {finding}"))
            }
            other => other,
        })?;
        match issue.is_verified() {
            true => {}
            false if issue.gate.is_some() => return waits("it has a human gate"),
            false if !self.task.can_verify() => return waits("it has no checks and no reviewer"),
            false => drop(commands::verify::verify(
                &self.acting(&self.task.judge),
                &self.handle,
                true,
                &Offer {
                    written,
                    captured,
                    ..Offer::default()
                },
            )?),
        }
        self.run.workshop.advance(&tip, &self.bench)?;
        drop(turn);
        self.run.workshop.clear(&issue.id, &self.bench)?;
        Ok("verified and merged".into())
    }
}
