//! One attempt at the work: the agent, the scope, the commit, the checks, and resolving.

use super::{Job, OrSetback, Setback, text};
use crate::{
    commands::{Request, resolve::Resolve, runs::Runs},
    format::{layout, verdict::Outcome},
    model::{Line, text::gist},
    runner::is_ours,
    store::disk::At,
    wording::runner as say,
    workflow::evidence::Run as Check,
    workspace::{capture, scope},
};
use std::{collections::HashMap, io::Write};

impl Job<'_> {
    pub(super) fn check(&self) -> OrSetback<Vec<Check>> {
        let commands: Vec<&str> = self.task.commands.iter().map(String::as_str).collect();
        let runs = capture::run_all(
            &self.acting(&self.task.role),
            &self.task.issue,
            &commands,
            self.run.context.settings().check_timeout,
            true,
        );
        if !commands.is_empty() {
            self.worktree.discard_changes()?;
        }
        let runs = runs?;
        match runs.iter().find(|run| !run.succeeded) {
            // A log can hold secrets, so the tracked finding names it and does not quote it.
            Some(run) => Err(Setback::Failed(say::check_failed(
                &run.command,
                &run.ending,
                &run.log,
            ))),
            None => Ok(runs),
        }
    }

    /// The files that differ from `base`. If any is not the issue's to change, it is put back.
    pub(super) fn keep_to_scope(&self, base: &str) -> OrSetback<Vec<String>> {
        let issue = &self.task.issue;
        let worker = self.acting(&self.task.role);
        let prefix = worker.location.prefix();
        let changed = self.worktree.changed(base)?;
        let in_project = changed.iter().filter_map(|path| path.strip_prefix(&prefix));
        let (_, refused) = scope::divide(&worker, issue, in_project.map(Into::into).collect())?;
        let refused: HashMap<&str, _> = refused.iter().map(|file| (&*file.path, file)).collect();
        let is_allowed = |path: &String| match path.strip_prefix(&prefix) {
            Some(path) => !layout::is_own(path) && !refused.contains_key(path),
            // No scope reaches above the project, so nobody holds such a file.
            None => issue.scope.is_empty(),
        };
        let (inside, outside): (Vec<String>, Vec<String>) =
            changed.into_iter().partition(is_allowed);
        if outside.is_empty() {
            return Ok(inside);
        }
        let patch = self.worktree.restore(base, &outside)?;
        let (name, mut file) = capture::new_log(&worker, &issue.id, "undone.patch")?;
        file.write_all(&patch).at(name.as_ref())?;
        let with_holder = |path: &String| {
            let file = path
                .strip_prefix(&prefix)
                .and_then(|path| refused.get(path));
            file.map_or_else(|| path.clone(), |file| format!("{prefix}{file}"))
        };
        let files: Vec<String> = outside.iter().map(with_holder).collect();
        Err(Setback::Failed(say::outside_the_scope(
            gist(&files.join(", "), 1_000),
            name,
        )))
    }

    pub(super) fn attempt(&self) -> OrSetback<()> {
        let issue = &self.task.issue;
        let worker = self.acting(&self.task.role);
        let base = self.worktree.catch_up(&self.run.worktrees.tip()?)?;
        let prefix = worker.location.prefix();
        let logs = say::where_logs_are(layout::RUNS, worker.root().display());
        let verdict = self.ask(&self.task.role, &self.task.worker, &logs)?;
        let inside = self.keep_to_scope(&base)?;
        match verdict.status {
            Outcome::Blocked => {
                return Err(Setback::Blocked(
                    verdict.summary.clone(),
                    verdict.need_human_decision.unwrap_or(verdict.summary),
                ));
            }
            Outcome::Fail => {
                return Err(Setback::Failed(say::gave_up(&verdict.summary)));
            }
            Outcome::Pass => {}
        }
        if let conflicted @ [_, ..] = &self.worktree.conflicted(&inside)[..] {
            return Err(Setback::Failed(say::markers_remain(conflicted.join(", "))));
        }
        self.worktree.commit(&format!(
            "{}\n\nIssue: {}\n",
            gist(&issue.title, 72),
            issue.id
        ))?;
        let captured = self.check()?;
        let unverifiable = captured.is_empty().then(|| text(&say::word_is_not_proof()));
        let changed = Some(
            inside
                .iter()
                .filter_map(|path| Line::new(path.strip_prefix(&prefix).unwrap_or(path)).ok())
                .collect(),
        );

        // A worker may have resolved it itself. Verification checks that all the same.
        if is_ours(&self.run.name, self.read()?.report()) {
            let resolve = Resolve {
                id: self.handle.clone(),
                result: text(&verdict.summary),
                evidence: vec![],
                runs: Runs::made(captured),
                unverifiable,
                cause: None,
                changed,
                risk: None,
            };
            resolve.run(&worker)?;
        }
        Ok(())
    }
}
