//! One attempt at the work: `start`, the agent, and `resolve`.

use super::{Job, OrSetback, Setback, text};
use crate::{
    commands::{Request, resolve::Resolve, runs::Runs, start::Start},
    context::Context,
    format::{layout, verdict::Outcome},
    model::{Code, Result, Role},
    runner::is_ours,
    wording::runner as say,
    workspace::{tidying, worktree},
};

impl Job<'_> {
    /// The role's context, standing in the worktree if it has one.
    pub(super) fn in_worktree(&self, role: &Role) -> Context {
        let context = self.acting(role);
        match self.run.integration.repository().occupied(self.id()) {
            Some((_, checkout)) => context.in_checkout(checkout),
            None => context,
        }
    }

    fn start(&self) -> Result<()> {
        let start = Start {
            id: Some(self.handle.clone()),
            onto: Some(self.run.integration.tip()?),
            ..Start::default()
        };
        start.run(&self.acting(&self.task.role)).map(drop)
    }

    pub(super) fn attempt(&self) -> OrSetback<()> {
        let role = &self.task.role;
        let repository = self.run.integration.repository();
        match self.start() {
            // A set-up that fails only with the earlier attempt's work is the worker's to mend.
            Err(error) if error.code == Code::SetupFailed => {
                if let stopped @ Setback::Stopped(_) = self.blame(error) {
                    return Err(stopped);
                }
            }
            Err(_) if !is_ours(&self.run.name, self.read()?.report()) => {
                return Err(Setback::Overtaken);
            }
            started => started.map_err(|error| Setback::Stopped(error.message))?,
        }
        let worker = self.in_worktree(role);
        let _held = worker.location.checkout.as_ref().map(tidying::hold);
        let outcome = self.work(&worker);
        if outcome.is_err() {
            worktree::see_off(&worker, repository, &self.read()?)?;
        }
        outcome
    }

    fn work(&self, worker: &Context) -> OrSetback<()> {
        let repository = self.run.integration.repository();
        let logs = say::where_logs_are(layout::RUNS, self.run.context.root().display());
        let verdict = self.ask(&self.task.role, self.task.worker()?, &logs)?;
        if repository.occupied(self.id()).is_none() {
            return Err(Setback::Failed(say::worktree_is_gone()));
        }
        let document = self.read()?;
        // A worker may have resolved it itself. Verification checks that all the same.
        if !is_ours(&self.run.name, document.report()) {
            return Ok(());
        }
        worktree::set_strays_aside(worker, repository, &document)?;
        match verdict.status {
            Outcome::Blocked => {
                let question = verdict.need_human_decision;
                let question = question.unwrap_or_else(|| verdict.summary.clone());
                return Err(Setback::Blocked(verdict.summary, question));
            }
            Outcome::Fail => return Err(Setback::Failed(say::gave_up(&verdict.summary))),
            Outcome::Pass => {}
        }
        if !self.unseen_notes(&document).is_empty() {
            return Err(Setback::Noted);
        }
        self.tell(say::checking);
        let has_checks = !self.task.commands.is_empty();
        let resolve = Resolve {
            id: self.handle.clone(),
            result: text(&verdict.summary),
            evidence: vec![],
            runs: Runs {
                run: self.task.commands.clone(),
                is_unattended: true,
                ..Runs::default()
            },
            unverifiable: (!has_checks).then(|| text(&say::word_is_not_proof())),
            cause: None,
            changed: None,
            risk: None,
            worktree: None,
        };
        match (
            resolve.run(worker).map_err(Setback::from),
            verdict.failed_cases(),
        ) {
            (Err(_), _) if !is_ours(&self.run.name, self.read()?.report()) => {
                Err(Setback::Overtaken)
            }
            (Err(Setback::Failed(why)), Some(cases)) => {
                Err(Setback::Failed(format!("{why}\n{cases}")))
            }
            (outcome, _) => outcome.map(drop),
        }
    }
}
