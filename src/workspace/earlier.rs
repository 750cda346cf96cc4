//! Earlier work stays done: the checks of finished issues that new work could break.

use super::{capture, grading, scratch::Scratch, some_of};
use crate::{
    context::Context,
    model::{Code, CommitId, Report, ReportId, Result, Status, Work, credentials::mask},
    query::{parts::Parts, snapshot::Snapshot},
    store::repository::Repository,
    wording::{Suggestion, proof as say},
    workflow::scope::{self, Scope},
};
use std::{collections::HashSet, path::Path};

/// One finished issue's checks.
#[derive(Clone)]
pub struct Finished {
    pub issue: Report,
    pub commands: Vec<String>,
    /// Whether it is of the same run, and so is checked whatever files the new work touches.
    pub is_of_same_run: bool,
}

impl Finished {
    /// A check that the settings no longer name is left out.
    pub fn of(context: &Context, issue: Report) -> Self {
        let commands = issue
            .checks
            .iter()
            .flat_map(|it| context.settings().command(it));
        Self {
            commands: commands.map(Into::into).collect(),
            issue,
            is_of_same_run: false,
        }
    }

    pub fn in_same_run(self) -> Self {
        Self {
            is_of_same_run: true,
            ..self
        }
    }

    /// Every verified issue that has checks, the latest first.
    pub fn all(context: &Context) -> Result<Vec<Self>> {
        let view = context.read()?;
        let closed = view.reports_in(&[Status::Resolved, Status::Archived])?;
        let has_checks = |issue: &Report| issue.is_verified() && !issue.checks.is_empty();
        let mut records = Snapshot::issues(&view, &closed, has_checks).records;
        records.sort_by_key(|record| std::cmp::Reverse(record.report.updated_at));
        Ok(records
            .into_iter()
            .map(|it| Self::of(context, it.report))
            .collect())
    }

    /// `paths` are from the project's root.
    fn could_be_broken_by(&self, paths: &[String]) -> bool {
        let scope = Scope::new(&self.issue.scope);
        let is_its = |path: &String| {
            let mut files = self.issue.related_files.iter();
            files.any(|file| Path::new(path).starts_with(file)) || scope.covers(path)
        };
        self.is_of_same_run || paths.iter().any(is_its)
    }

    /// The same, before it is known which files of its scope an issue will change.
    pub fn could_be_broken_within(&self, globs: &[String]) -> bool {
        let scope = Scope::new(globs);
        let overlaps = |its: &[String]| scope.overlaps(&Scope::new(its));
        scope::is_open(globs) || overlaps(&self.issue.related_files) || overlaps(&self.issue.scope)
    }
}

/// New work, committed on top of `before`.
pub struct Newer<'a> {
    pub issue: &'a Report,
    pub before: &'a CommitId,
    pub after: &'a CommitId,
    /// The files that it changes, from the project's root.
    pub paths: Vec<String>,
    /// Its own checks, which have passed.
    pub passed: &'a [&'a str],
}

/// The commands of the finished issues that these changes could break, each once, with the first issue
/// that has it.
pub fn commands_at_risk<'a>(
    finished: &'a [Finished],
    paths: &[String],
    passed: &[&str],
) -> Vec<(&'a ReportId, &'a str)> {
    let mut seen: HashSet<&str> = HashSet::new();
    let at_risk = finished.iter().filter(|it| it.could_be_broken_by(paths));
    let commands =
        at_risk.flat_map(|other| other.commands.iter().map(|it| (&other.issue.id, &**it)));
    commands
        .filter(|(_, command)| !passed.contains(command) && seen.insert(command))
        .collect()
}

/// Whether the work has kept finished issues' checks passing only by changing their tests.
pub fn has_changed_their_tests(
    scratch: &Scratch<'_>,
    repository: &Repository<'_>,
    finished: &[Finished],
    newer: &Newer<'_>,
) -> Result<bool> {
    let at_risk = commands_at_risk(finished, &newer.paths, newer.passed);
    if at_risk.is_empty() {
        return Ok(false);
    }
    let work = Work {
        base: newer.before.clone(),
        tip: newer.after.clone(),
    };
    let commands: Vec<&str> = at_risk.iter().map(|(_, command)| *command).collect();
    let parts = Parts::of(repository, &work, &commands)?;
    if parts.changed.is_empty() && parts.manifests.is_empty() {
        return Ok(false);
    }
    let cell = grading::with_old_tests(&scratch.context, repository, &work, &parts)?;
    let id = &newer.issue.id;
    for (other, command) in at_risk {
        if !scratch.try_one(&cell, id, command)?.succeeded
            && !scratch.try_again(&cell, id, command)?.succeeded
            && scratch.try_one(newer.before, id, command)?.succeeded
        {
            let files = some_of(
                parts
                    .suspects()
                    .map(|file| repository.project_path(&file.path)),
            );
            scratch
                .context
                .remark(say::passes_only_with_theirs(other, id, files));
            return Ok(true);
        }
    }
    Ok(false)
}

/// Runs each command once. A failure counts only if the command passed before the work.
pub fn require_unbroken(
    scratch: &Scratch<'_>,
    finished: &[Finished],
    newer: &Newer<'_>,
) -> Result<()> {
    let mut failures = vec![];
    for (id, command) in commands_at_risk(finished, &newer.paths, newer.passed) {
        capture::announce(&scratch.context, &[command]);
        let run = scratch.try_one(newer.after, &newer.issue.id, command)?;
        failures.extend((!run.succeeded).then_some((id, run)));
    }
    for (id, run) in failures {
        if !scratch
            .try_one(newer.before, &newer.issue.id, &run.command)?
            .succeeded
        {
            scratch
                .context
                .remark(say::failed_before(mask(&run.command), id));
            continue;
        }
        let mut error = capture::failure(&scratch.context, Code::CheckFailed, &run);
        let retire = Suggestion::to("edit").id(format!("{id}@latest"));
        error.hint = say::mend_or_retire(retire.option("clear", "check").option("as", "main"));
        error.message = say::breaks(id, &error.message);
        error.finding = error.finding.map(|finding| say::breaks(id, finding));
        return Err(error);
    }
    Ok(())
}
