//! Moving the user's own branch, and committing the ledger on it.

use super::some_of;
use crate::{
    format::layout,
    git::{
        Git,
        status::{Hashing, Status},
        trees::{Blob, Contents, Difference, pathspecs},
    },
    model::{Code, CommitId, Report, Result, Time},
    query::presence,
    store::repository::Repository,
    wording::workspace as say,
};

/// The commit of the main checkout's branch, if git is not in the middle of something there.
pub fn require_branch(repository: &Repository<'_>) -> Result<(String, CommitId)> {
    let main = repository.main;
    match (main.branch(), main.head()) {
        (Some(branch), _) if repository.is_own_branch(&branch) => {
            Code::Git.fail(say::branch_is_checked_out(branch), say::switch_branch())
        }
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
    now: Time,
) -> Result<()> {
    let git = Git::at(&repository.main.top);
    let flags = [
        "--ff-only",
        "--no-overwrite-ignore",
        "--no-autostash",
        "--no-squash",
    ];
    let merge = || git.text(&[&["merge", "--quiet"], &flags[..], &[commit]].concat());
    let Err(refusal) = merge() else {
        return Ok(());
    };
    let differences = git.differences(onto, commit)?;
    let status = git.status(&pathspecs(differences.iter().map(|file| &file.path)))?;
    let dirty = status
        .dirty
        .iter()
        .map(|(path, file)| (path, file.mode.as_deref()));
    let files = git.hash_files(dirty, Hashing::OnlyIds)?;
    let was_made_here = presence::was_recorded_in(repository, issue, repository.main);
    let (in_place, others): (Vec<&Difference>, Vec<&Difference>) = differences
        .iter()
        .filter(|file| is_dirty(&status, &file.path))
        .partition(|file| was_made_here || files.get(&file.path) == Some(&file.new));
    let refused = |cause: String| {
        Code::MergeConflict.error(
            say::would_overwrite(&issue.id, cause),
            say::move_yours_away(),
        )
    };
    if !others.is_empty() {
        return Err(refused(say::you_have_changed(some_of(
            others.iter().map(|file| &file.path),
        ))));
    }
    if in_place.is_empty() {
        return Err(refused(refusal.message));
    }
    let staged = |file: &Difference| {
        status
            .dirty
            .get(&file.path)
            .and_then(|it| it.staged.clone())
    };
    let is_only_staged = |file: &&&Difference| {
        let staged = staged(file);
        staged.is_some()
            && staged != file.old
            && staged != file.new
            && files.get(&file.path) != Some(&staged)
    };
    let only_staged = in_place.iter().filter(is_only_staged);
    let only_staged: Contents = only_staged
        .map(|file| (file.path.clone(), staged(file)))
        .collect();
    if !only_staged.is_empty() {
        let saved = git.commit_contents(onto, &only_staged, "What was staged", now)?;
        let name = repository.save(&issue.id, &saved)?;
        repository
            .ledger
            .remark(say::staged_is_saved(some_of(only_staged.keys()), name));
    }
    // Git keeps a file whose index entry is already the new one, which is how work in place lands.
    stage(
        &git,
        commit,
        in_place.iter().map(|it| (&it.path, it.new.clone())),
    )?;
    // With no file to write there is no merge, which would stumble where a folder became a file.
    let moved = if in_place.len() == differences.len() {
        let reason = format!("land {}", issue.id);
        git.text(&["update-ref", "-m", &reason, "HEAD", commit, onto])
    } else {
        merge()
    };
    moved.map(drop).or_else(|refusal| {
        stage(
            &git,
            commit,
            in_place.iter().map(|it| (&it.path, staged(it))),
        )?;
        Err(refused(refusal.message))
    })
}

/// Git names a repository inside the checkout, and not its files.
fn is_dirty(status: &Status, path: &str) -> bool {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
    status.dirty.contains_key(path) || folders.any(|folder| status.dirty.contains_key(folder))
}

/// Sets index entries. `like` is any id of the repository.
fn stage<'a>(
    git: &Git,
    like: &str,
    entries: impl Iterator<Item = (&'a String, Option<Blob>)>,
) -> Result<()> {
    let line = |(path, blob): (&String, Option<Blob>)| match blob {
        Some(Blob { mode, id }) => format!("{mode} {id}\t{path}\0"),
        None => format!("0 {}\t{path}\0", "0".repeat(like.len())),
    };
    let input: String = entries.map(line).collect();
    let command = git.command(&["update-index", "-z", "--index-info"]);
    Git::succeed(command, input.as_bytes()).map(drop)
}

/// Commits the ledger's files alone, if they are tracked and have changed.
pub fn commit_ledger(repository: &Repository<'_>, message: &str) -> Result<Option<CommitId>> {
    let git = Git::at(&repository.main.top);
    let ledger =
        [layout::REPORTS, layout::ROSTER].map(|path| format!("{}{path}", repository.prefix));
    if git.text(&["ls-tree", "HEAD", "--", &ledger[0]])?.is_empty() {
        return Ok(None);
    }
    let is_ledgers = |path: &&String| {
        let path = repository.project_path(path);
        path == layout::QUEUE || layout::is_shared(&path)
    };
    let dirty = git.status(&pathspecs(ledger.iter()))?.dirty;
    let paths: Vec<&String> = dirty.keys().filter(is_ledgers).collect();
    let input: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
    let add = git.command(&["update-index", "--add", "--remove", "-z", "--stdin"]);
    Git::succeed(add, input.as_bytes())?;
    // A path that is neither committed nor there any more is unknown to `git commit`.
    let is_known = |path: &&String| {
        dirty[*path].committed.is_some() || repository.main.top.join(path).exists()
    };
    let input: String = paths
        .into_iter()
        .filter(is_known)
        .flat_map(|path| [":(literal)", path, "\0"])
        .collect();
    if input.is_empty() {
        return Ok(None);
    }
    let only = ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"];
    let commit = git.command(&[&["commit", "--quiet", "-m", message], &only[..]].concat());
    Git::succeed(commit, input.as_bytes())?;
    git.head().map(Some)
}
