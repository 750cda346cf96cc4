//! Making one checked commit of an issue's work on top of another commit, and moving the user's
//! branch to it.

use super::{
    capture,
    scratch::{Committer, Scratch},
    some_of, tidying,
    traces::{require_work, rest_of},
};
use crate::{
    context::Context,
    format::layout,
    git::{
        Git,
        status::Hashing,
        trees::{Blob, Picked, pathspecs},
    },
    model::{Code, CommitId, Error, Report, Result, text::gist},
    query::presence,
    store::repository::Repository,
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
}

pub struct Trial<'a> {
    pub context: &'a Context,
    pub repository: &'a Repository<'a>,
    pub scratch: &'a Scratch<'a>,
    pub committer: Committer,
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
            if !commands.is_empty() || self.scratch.has_commit_hook() {
                self.scratch.prepare(&issue.id)?;
            }
            let mut commit = onto.clone();
            if let Some(work) = issue.work.as_ref().filter(|_| !differences.is_empty()) {
                let message = repository.commit_message(issue, work);
                commit = self.scratch.commit(&issue.id, &message, self.committer)?;
            }
            let there = &self.scratch.context;
            let runs = match self.committer {
                Committer::Run => capture::run_passing(there, issue, commands)?,
                Committer::User => {
                    capture::require_passing(there, issue, commands).map(|()| vec![])?
                }
            };
            Ok(Checked { commit, runs })
        };
        checked().map_err(|error: Error| match error.finding {
            Some(_) => Error {
                hint: format!("{}; {}", say::see_workspace_settings(), send_back(issue)),
                ..tidying::with_what_stayed(context, repository, issue, error)
            },
            None => error,
        })
    }
}

/// The commit of the main checkout's branch, if git is not in the middle of something there.
pub fn require_branch(repository: &Repository<'_>) -> Result<(String, CommitId)> {
    let main = repository.main;
    match (main.branch(), main.head()) {
        (Some(branch), Some(head)) if !main.is_in_progress() => Ok((branch, head)),
        _ => Code::Git.fail(say::not_on_a_branch(), say::finish_and_switch()),
    }
}

/// Moves the main checkout's branch from `onto` to `commit`, overwriting no file of the user's.
pub fn fast_forward(
    repository: &Repository<'_>,
    issue: &Report,
    onto: &CommitId,
    commit: &CommitId,
) -> Result<()> {
    let git = Git::at(&repository.main.top);
    let flags = [
        "--ff-only",
        "--no-overwrite-ignore",
        "--no-autostash",
        "--no-squash",
    ];
    let merge = || git.text(&[&["merge", "--quiet"], &flags[..], &[commit]].concat());
    let Err(mut refusal) = merge() else {
        return Ok(());
    };
    // Git keeps a file whose index entry is already the new one, which is how work in place lands.
    let differences = git.differences(onto, commit)?;
    let status = git.status(&pathspecs(differences.iter().map(|file| &file.path)))?;
    let is_in_place = presence::was_recorded_in(repository, issue, repository.main);
    let dirty = status.dirty.iter();
    let dirty = dirty.map(|(path, file)| (path, file.mode.as_deref()));
    let files = git.hash_files(dirty, Hashing::OnlyIds)?;
    let is_there = |path: &str, new: &Option<Blob>| {
        let is_nested = || is_in_place && repository.main.top.join(path).exists();
        files.get(path).map_or_else(
            || {
                status
                    .dirty
                    .keys()
                    .any(|folder| folder.ends_with('/') && path.starts_with(folder))
                    && is_nested()
            },
            |now| is_in_place || now == new,
        )
    };
    let in_place: Vec<_> = differences
        .iter()
        .filter(|file| is_there(&file.path, &file.new))
        .collect();
    if !in_place.is_empty() {
        let stage = |entries: Vec<(&String, &Option<Blob>)>| {
            let line = |(path, blob): (&String, &Option<Blob>)| match blob {
                Some(Blob { mode, id }) => format!("{mode} {id}\t{path}\0"),
                None => format!("0 {}\t{path}\0", "0".repeat(commit.len())),
            };
            let input: String = entries.into_iter().map(line).collect();
            let command = git.command(&["update-index", "-z", "--index-info"]);
            Git::succeed(command, input.as_bytes())
        };
        stage(in_place.iter().map(|it| (&it.path, &it.new)).collect())?;
        match merge() {
            Ok(_) => return Ok(()),
            Err(error) => refusal = error,
        }
        stage(in_place.iter().map(|it| (&it.path, &it.old)).collect())?;
    }
    let cause = gist(&refusal.message, 400);
    Code::MergeConflict.fail(
        say::would_overwrite(&issue.id, cause),
        say::move_yours_away(),
    )
}

/// Commits the ledger's files alone, if they are tracked and have changed.
pub fn commit_ledger(repository: &Repository<'_>, message: &str) -> Result<Option<CommitId>> {
    let git = Git::at(&repository.ledger.root);
    let paths = ["--", layout::REPORTS, layout::ROSTER];
    let with_paths = |args: &[&str]| git.text(&[args, &paths].concat());
    if with_paths(&["ls-tree", "HEAD"])?.is_empty() {
        return Ok(None);
    }
    with_paths(&["add", "--all"])?;
    if with_paths(&["diff", "--cached", "--quiet"]).is_ok() {
        return Ok(None);
    }
    with_paths(&["commit", "--quiet", "--only", "-m", message])?;
    git.head().map(Some)
}
