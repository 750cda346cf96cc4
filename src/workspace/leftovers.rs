//! What someone has made in an issue's worktree that is no part of its work.

use super::{bounds::Left, changes::Changes, some_of, worktree};
use crate::{
    context::Context,
    git::{Git, litter, status::Status, trees::Blob},
    model::{Error, Report, Result},
    store::{repository::Repository, workplace::Started},
    wording::workspace as say,
};
use std::path::Path;

/// Ignored folders that tools fill by themselves, by their names and by a file that they hold.
const CACHES: [&str; 3] = ["__pycache__", "node_modules", ".DS_Store"];
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// The worker's files that differ from the recorded work.
pub fn unrecorded(repository: &Repository<'_>, issue: &Report, changes: &Changes) -> Vec<String> {
    let work = issue.recorded_work();
    let recorded = work.map(|work| repository.git().differences(&work.base, &work.tip));
    let recorded = recorded.and_then(Result::ok).unwrap_or_default();
    let is_recorded = |path: &str, now: &Option<Blob>| {
        let found = recorded.binary_search_by(|file| file.path.as_str().cmp(path));
        found.is_ok_and(|at| recorded[at].new == *now)
    };
    let differing = changes.files.iter().filter(|(path, file)| {
        matches!(file.left, None | Some(Left::Outside(_) | Left::Excluded))
            && !is_recorded(path, &file.now)
    });
    differing.map(|(path, _)| path.clone()).collect()
}

/// The files that were left for a reason that `counts`, and all that git does not show as changed.
pub fn beside_the_work(changes: &Changes, counts: fn(&Left) -> bool) -> Result<Vec<String>> {
    let top = &changes.checkout.top;
    let started = changes.workplace.started.clone().unwrap_or_default();
    let left = changes
        .left()
        .filter(|(path, left)| counts(left) && !started.has_made(top, path));
    let mut paths: Vec<String> = left.map(|(path, left)| left.describe(path)).collect();
    for path in &changes.ignored {
        add_ignored(top, path, &started, &mut paths);
    }
    paths.extend(changes.repositories.iter().cloned());
    let of_host = litter::worktrees(top).into_iter();
    paths.extend(of_host.filter(|path| !is_spare_worktree(changes, path)));
    let hidden = changes.inspector.git.hidden_edits()?;
    paths.extend(hidden.iter().map(say::hidden_edit));
    if changes.checkout.git_dir.join("modules").exists() {
        let unpushed = "git rev-list -1 --all --not --remotes $sha1";
        let ignored = "git ls-files --others --ignored --exclude-standard";
        let each = format!("test -z \"$({unpushed}; {ignored})\" || echo \"$displaypath\"");
        let found =
            Git::at(top).text(&["submodule", "--quiet", "foreach", "--recursive", &each])?;
        paths.extend(found.lines().map(|path| Left::Submodule.describe(path)));
    }
    Ok(paths)
}

/// Whether `path` is a worktree that has the only copy of nothing: no edit, ignored file or commit.
fn is_spare_worktree(changes: &Changes, path: &str) -> bool {
    let top = changes.checkout.top.join(path);
    let nested = changes.inspector.of_nested(&format!("{path}/"));
    let is_clean = |status: Status| {
        let mut ignored = vec![];
        for path in &status.ignored {
            add_ignored(&top, path, &Started::default(), &mut ignored);
        }
        status.dirty.is_empty() && ignored.is_empty()
    };
    let unkept = ["rev-list", "-1", "HEAD", "--not", "--branches", "--remotes"];
    top.join(".git").is_file()
        && nested
            .status(&["--ignored=matching".into()])
            .is_ok_and(is_clean)
        && nested
            .git
            .text(&unkept)
            .is_ok_and(|commit| commit.is_empty())
}

/// `path` is a file, or a folder with a final `/`.
fn add_ignored(top: &Path, path: &str, started: &Started, paths: &mut Vec<String>) {
    let has_mark = |folder: &Path| {
        CACHE_MARKS
            .iter()
            .any(|mark| top.join(folder).join(mark).exists())
    };
    let mut folders = Path::new(path)
        .ancestors()
        .filter(|it| it.file_name().is_some());
    let is_cache = path.split('/').any(|name| CACHES.contains(&name));
    if is_cache || litter::is_litter(top, path) || folders.any(has_mark) {
        return;
    }
    if !path.ends_with('/') {
        paths.extend((!started.has_made(top, path)).then(|| Left::Ignored.describe(path)));
        return;
    }
    for entry in top.join(path).read_dir().into_iter().flatten().flatten() {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let inner = format!(
            "{path}{}{}",
            entry.file_name().display(),
            if is_folder { "/" } else { "" }
        );
        add_ignored(top, &inner, started, paths);
    }
}

/// Makes a finding of an error about work that is empty, with what the worktree has all the same.
pub fn with_what_was_left(changes: &Changes, mut error: Error) -> Error {
    let files = beside_the_work(changes, |left| *left != Left::NotTheWorkers).unwrap_or_default();
    if !files.is_empty() {
        error.message += &format!("; {}", say::stayed_behind(some_of(files)));
    }
    error.blaming_the_work()
}

/// Adds to a failure in the scratch worktree what the worker's own has beside the work.
pub(super) fn with_what_stayed(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    mut error: Error,
) -> Error {
    let stayed = || {
        let document = context.read().ok()?.get(&issue.id).ok()??;
        let changes = worktree::changes(context, repository, &document).ok()??;
        let files = beside_the_work(&changes, |left| *left != Left::NotTheWorkers).ok()?;
        (!files.is_empty()).then(|| say::stayed_behind(some_of(files)))
    };
    let more = stayed().map(|it| format!("; {it}")).unwrap_or_default();
    error.finding = error.finding.map(|it| say::once_merged(it) + &more);
    error.message = match error.message.split_once('\n') {
        Some((first, output)) => format!("{first}{more}\n{output}"),
        None => error.message + &more,
    };
    error
}
