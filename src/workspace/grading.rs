//! The grade of an issue's proof, from its checks on old and new tests crossed with old and new code.

use super::{capture, leftovers, scratch::Scratch, some_of};
use crate::{
    context::Context,
    git::{
        Git,
        trees::{Blob, Contents},
    },
    model::{CommitId, Error, Report, Result, Work, credentials::mask, proof::Grade},
    query::{parts::Parts, presence},
    store::{repository::Repository, results::Recall},
    wording::{model::with_hint, proof as say, workspace::see_workspace_settings},
    workflow::evidence::Run,
};

const CELL: &str = "Tests and code of different times";

/// The grade of `work`, on which the issue's checks have passed. `None` where it cannot be worked out,
/// which is remarked on, and where there are no checks.
pub fn grade(
    context: &Context,
    issue: &Report,
    work: Option<&Work>,
    recall: Recall,
) -> Option<Grade> {
    if issue.checks.is_empty() {
        return None;
    }
    let repository = context.repository().filter(|_| !context.dry_run)?;
    let Some(work) = work else {
        return repository.main.head().map(|_| Grade::Passing);
    };
    let graded = || {
        let table = Table {
            scratch: Scratch::open(context, &repository)?,
            commands: capture::checks_of(context, issue)?,
            repository: &repository,
            issue,
            work,
            recall,
        };
        table.grade()
    };
    let ungraded = |error: Error| {
        let why = match leftovers::with_what_stayed(context, &repository, issue, error) {
            Error {
                finding: Some(finding),
                ..
            } => with_hint(finding, see_workspace_settings()),
            error => error.message,
        };
        context.remark(say::no_grade(&issue.id, why));
    };
    graded().map_err(ungraded).ok()
}

/// The same for the work that the issue has recorded, if this clone has it.
pub fn regrade(context: &Context, issue: &Report, recall: Recall) -> Option<Grade> {
    let work = match issue.work {
        Some(_) => Some(presence::known_work(&context.repository()?, issue)?),
        None => None,
    };
    grade(context, issue, work.as_ref(), recall)
}

/// A commit of the work's code with the tests, and what steers them, as they were before it.
pub(super) fn with_old_tests(
    context: &Context,
    repository: &Repository<'_>,
    work: &Work,
    parts: &Parts,
) -> Result<CommitId> {
    let git = repository.git();
    let old = parts
        .suspects()
        .map(|file| (file.path.clone(), file.old.clone()));
    let mut contents: Contents = old.collect();
    for (file, mixed) in parts
        .manifests
        .iter()
        .filter(|(_, it)| it.has_other_changes)
    {
        let store = git.command(&["hash-object", "-w", "--stdin"]);
        let id = Git::succeed(store, mixed.with_old_settings.as_bytes())?;
        let blob = Blob {
            mode: "100644".into(),
            id: String::from_utf8_lossy(&id).trim().into(),
        };
        contents.insert(file.path.clone(), Some(blob));
    }
    git.commit_contents(&work.tip, &contents, CELL, context.now())
}

struct Table<'a> {
    scratch: Scratch<'a>,
    repository: &'a Repository<'a>,
    issue: &'a Report,
    work: &'a Work,
    commands: Vec<&'a str>,
    recall: Recall,
}

impl Table<'_> {
    /// Only the cells that differ from the work itself are run.
    fn grade(&self) -> Result<Grade> {
        let parts = Parts::of(self.repository, self.work, &self.commands)?;
        let context = &self.scratch.context;
        if parts.suspects().next().is_some()
            && self.fails(&with_old_tests(
                context,
                self.repository,
                self.work,
                &parts,
            )?)?
        {
            let suspects = parts
                .suspects()
                .map(|file| self.repository.project_path(&file.path));
            let remark = say::passes_only_with(&self.issue.id, some_of(suspects));
            self.scratch.context.remark(remark);
            return Ok(Grade::TestsChanged);
        }
        if parts.has_code && self.fails(&self.new_tests_on_old_code(&parts)?)? {
            return Ok(Grade::Proven);
        }
        Ok(Grade::Passing)
    }

    fn new_tests_on_old_code(&self, parts: &Parts) -> Result<CommitId> {
        let tests = parts.suspects().chain(&parts.needed);
        let contents = tests.map(|file| (file.path.clone(), file.new.clone()));
        let now = self.scratch.context.now();
        self.repository
            .git()
            .commit_contents(&self.work.base, &contents.collect(), CELL, now)
    }

    /// Whether a check fails on `cell` each time, in a worktree where the work itself passes.
    fn fails(&self, cell: &CommitId) -> Result<bool> {
        let Self {
            scratch,
            issue,
            commands,
            ..
        } = self;
        if let Some(runs) = scratch.recall(cell, commands, self.recall)? {
            return Ok(runs.iter().any(|run| !run.succeeded));
        }
        let mut runs = vec![];
        for command in commands {
            runs.push(self.confirmed(cell, command)?);
            if runs.iter().any(|run| !run.succeeded) {
                scratch.require(&self.work.tip, issue, commands, self.recall)?;
                return scratch.remember(cell, commands, &runs).map(|()| true);
            }
        }
        scratch.remember(cell, commands, &runs).map(|()| false)
    }

    /// A run that passed, or the second of two that failed.
    fn confirmed(&self, cell: &CommitId, command: &str) -> Result<Run> {
        let first = self.scratch.try_one(cell, &self.issue.id, command)?;
        if first.succeeded {
            return Ok(first);
        }
        let second = self.scratch.try_again(cell, &self.issue.id, command)?;
        if second.succeeded {
            self.scratch.context.remark(say::is_flaky(mask(command)));
        }
        Ok(second)
    }
}
