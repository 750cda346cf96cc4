//! One attempt at the work: the agent, the scope, the commit, the checks, and resolving.

use super::{Job, Setback, Step, text};
use crate::{
    commands,
    format::{layout, verdict::Outcome},
    model::{Line, text::gist},
    runner::is_ours,
    store::disk::At,
    workflow::{evidence::Run as Check, scope::Scope},
    workspace::capture::{self, Offer},
};
use std::io::Write;

impl Job<'_> {
    pub(super) fn check(&self) -> Step<Vec<Check>> {
        let commands: Vec<&str> = self.task.commands.iter().map(String::as_str).collect();
        let runs = capture::run_all(
            &self.acting(&self.task.role),
            &self.task.issue,
            &commands,
            self.run.context.settings().check_timeout,
            true,
        );
        if !commands.is_empty() {
            self.bench.reset("HEAD", false)?;
        }
        let runs = runs?;
        match runs.iter().find(|run| !run.succeeded) {
            // A log can hold secrets, so the tracked finding names it and does not quote it.
            Some(run) => Err(Setback::Failed(format!(
                "`{}` failed ({}); its output is in {}",
                run.command, run.ending, run.log
            ))),
            None => Ok(runs),
        }
    }

    /// The files that differ from `base`. If any is not the issue's to change, it is put back.
    pub(super) fn keep_to_scope(&self, base: &str) -> Step<Vec<String>> {
        let (issue, worker) = (&self.task.issue, self.acting(&self.task.role));
        let (scope, prefix) = (Scope::new(&issue.scope), worker.location.prefix());
        let is_allowed = |path: &String| match path.strip_prefix(&prefix) {
            Some(path) => !layout::is_own(path) && (issue.scope.is_empty() || scope.covers(path)),
            None => issue.scope.is_empty(),
        };
        let (inside, outside): (Vec<String>, Vec<String>) =
            self.bench.changed(base)?.into_iter().partition(is_allowed);
        if outside.is_empty() {
            return Ok(inside);
        }
        let (patch, (name, mut file)) = (
            self.bench.restore(base, &outside)?,
            capture::new_log(&worker, &issue.id, "undone.patch")?,
        );
        file.write_all(&patch).at(name.as_ref())?;
        Err(Setback::Failed(format!(
            "changes outside the scope were undone: {}; they are kept in {name}",
            gist(&outside.join(", "), 1_000)
        )))
    }

    pub(super) fn attempt(&self) -> Step<()> {
        let (issue, worker) = (&self.task.issue, self.acting(&self.task.role));
        let (base, prefix) = (
            self.bench.catch_up(&self.run.workshop.tip()?)?,
            worker.location.prefix(),
        );
        let logs = format!(
            "\n\nPaths that start with {}/ are under {}.",
            layout::RUNS,
            worker.root().display()
        );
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
                return Err(Setback::Failed(format!(
                    "the worker gave up: {}",
                    verdict.summary
                )));
            }
            Outcome::Pass => {}
        }
        if let conflicted @ [_, ..] = &self.bench.conflicted(&inside)[..] {
            return Err(Setback::Failed(format!(
                "conflict markers remain in {}",
                conflicted.join(", ")
            )));
        }
        self.bench.commit(&format!(
            "{}\n\nIssue: {}\n",
            gist(&issue.title, 72),
            issue.id
        ))?;
        let captured = self.check()?;
        let unverifiable = captured
            .is_empty()
            .then(|| text("the issue has no checks, and an agent's word is not proof"));
        let changed = Some(
            inside
                .iter()
                .filter_map(|path| Line::new(path.strip_prefix(&prefix).unwrap_or(path)).ok())
                .collect(),
        );
        let offer = Offer {
            captured,
            ..Offer::default()
        };
        // A worker may have resolved it itself. Verification checks that all the same.
        if is_ours(&self.run.name, self.read()?.report()) {
            commands::resolve::resolve(
                &worker,
                &commands::resolve::Resolve {
                    handle: self.handle.clone(),
                    result: text(&verdict.summary),
                    offer,
                    unverifiable,
                    cause: None,
                    changed,
                    risk: None,
                },
            )?;
        }
        Ok(())
    }
}
