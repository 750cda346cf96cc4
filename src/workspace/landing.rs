//! Making one checked commit of an issue's work on top of another commit, and moving the user's
//! branch to it.

use super::{
    capture,
    earlier::{self, Finished, Newer},
    leftovers,
    scratch::{Committer, Scratch},
    some_of,
    traces::{require_work, rest_of},
};
use crate::{
    context::Context,
    git::trees::Picked,
    model::{Code, CommitId, Error, Report, Result},
    query::presence,
    store::{repository::Repository, results::Recall},
    wording::{Suggestion, workspace as say},
    workflow::{evidence::Run, landing},
};

/// The tree that `onto` would have with the issue's work.
pub fn pick(repository: &Repository<'_>, issue: &Report, onto: &CommitId) -> Result<String> {
    let work = rest_of(repository, require_work(repository, issue)?, onto)?;
    let Picked { tree, conflicts } = repository.git().pick(&work, onto)?;
    if conflicts.is_empty() {
        return Ok(tree);
    }
    let files = some_of(conflicts);
    let error = Code::MergeConflict.error(say::conflicts(&issue.id, &files), send_back(issue));
    Err(error.with_finding(say::settle_conflicts(files)))
}

fn send_back(issue: &Report) -> String {
    let reopen = Suggestion::to("reopen").id(issue.handle());
    let start = Suggestion::to("start").id(&issue.id).option("as", "ROLE");
    say::send_back(reopen.option("reason", "TEXT"), start)
}

/// The issue's verified dependencies, and theirs, whose work `onto` lacks, in the order in which they land.
pub fn missing_dependencies(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    onto: &CommitId,
) -> Result<Vec<Report>> {
    let mut seen = std::collections::HashSet::new();
    let mut waiting = issue.depends_on.clone();
    let mut missing = vec![];
    while let Some(id) = waiting.pop() {
        let found = context.read()?.follow(&id).ok().flatten();
        let Some(other) = found.map(|document| document.record.report) else {
            continue;
        };
        if !other.is_verified() || other.landed.is_some() || !seen.insert(id) {
            continue;
        }
        let is_missing = !presence::is_in_commit(repository, &other, onto);
        if is_missing || other.work.is_none() {
            waiting.extend(other.depends_on.clone());
        }
        missing.extend(is_missing.then_some(other));
    }
    Ok(landing::in_order(missing))
}

/// One issue's work, committed and checked on top of another commit.
pub struct Checked {
    /// That other commit itself, if the work changes nothing in it.
    pub commit: CommitId,
    pub runs: Vec<Run>,
    /// Whether finished issues' checks still pass only with its changes to their tests.
    pub changes_earlier_tests: bool,
}

pub struct Trial<'a> {
    pub context: &'a Context,
    pub repository: &'a Repository<'a>,
    pub scratch: &'a Scratch<'a>,
    pub committer: Committer,
    /// The finished issues whose checks may run.
    pub finished: &'a [Finished],
}

impl Trial<'_> {
    pub fn commit_and_check(
        &self,
        issue: &Report,
        onto: &CommitId,
        commands: &[&str],
    ) -> Result<Checked> {
        let Self {
            context,
            repository,
            ..
        } = self;
        if let Some(first) = missing_dependencies(context, repository, issue, onto)?.first() {
            let land = Suggestion::to("land").id(&first.id);
            return Code::NotReady.fail(say::lands_after(&issue.id, &first.id), say::first(land));
        }
        let tree = match issue.work {
            Some(_) => pick(repository, issue, onto)?,
            None => format!("{onto}^{{tree}}"),
        };
        let differences = repository.git().differences(onto, &tree)?;
        let new = differences.iter().filter(|file| file.old.is_none());
        let ignored = repository.git().ignored_among(new.map(|file| &file.path))?;
        if !ignored.is_empty() {
            let error = Code::Forbidden.error(say::now_ignored(some_of(ignored)), send_back(issue));
            return Err(error.blaming_the_work());
        }
        self.scratch.put(&tree, onto)?;
        let checked = || {
            if self.scratch.has_commit_hook() {
                self.scratch.prepare(&issue.id)?;
            }
            let mut commit = onto.clone();
            if let Some(work) = issue.work.as_ref().filter(|_| !differences.is_empty()) {
                let message = repository.commit_message(issue, work);
                commit = self.scratch.commit(&issue.id, &message, self.committer)?;
            }
            let recall = match self.committer {
                Committer::Run => Recall::ThisProcess,
                Committer::User => Recall::Nothing,
            };
            capture::announce(context, commands);
            let runs = self.scratch.require(&commit, issue, commands, recall)?;
            Ok(Checked {
                commit,
                runs,
                changes_earlier_tests: false,
            })
        };
        let mut checked = checked().map_err(|error: Error| match error.finding {
            Some(_) => Error {
                hint: format!("{}; {}", say::see_workspace_settings(), send_back(issue)),
                ..leftovers::with_what_stayed(context, repository, issue, error)
            },
            None => error,
        })?;
        let newer = Newer {
            issue,
            before: onto,
            after: &checked.commit,
            paths: differences
                .iter()
                .map(|file| repository.project_path(&file.path))
                .collect(),
            passed: commands,
        };
        if !differences.is_empty() {
            earlier::require_unbroken(self.scratch, self.finished, &newer)?;
            checked.changes_earlier_tests =
                earlier::has_changed_their_tests(self.scratch, repository, self.finished, &newer)?;
        }
        Ok(checked)
    }
}
