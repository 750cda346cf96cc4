//! Removing the worktrees and refs that have done their job, and nothing that is the only copy.

use super::{
    bounds::Left,
    changes::Changes,
    folders::{self, forget_deleted, remove, save_branch},
    some_of, worktree,
};
use crate::{
    context::Context,
    format::record::Document,
    git::{Git, head::Checkout, trees::Blob},
    model::{Error, Report, Result},
    query::copies::Copies,
    store::{repository::Repository, workplace::Stamp},
    wording::{model::with_hint, workspace as say},
};
use std::{fs::File, path::Path};

/// Ignored folders that tools fill by themselves. Others say so with a `CACHEDIR.TAG`.
const CACHES: [&str; 3] = ["__pycache__", "node_modules", ".DS_Store"];

/// While this is held, the worktree is not removed.
pub fn hold(checkout: &Checkout) -> Option<File> {
    let record = File::open(checkout.git_dir.join("gitdir")).ok()?;
    record.lock_shared().ok().map(|()| record)
}

fn is_held(checkout: &Checkout) -> bool {
    File::open(checkout.git_dir.join("gitdir")).is_ok_and(|record| record.try_lock().is_err())
}

/// Tidies after each issue that has landed, needed no work, or was dropped.
pub fn tidy(context: &Context, repository: &Repository<'_>) {
    if context.dry_run || !repository.is_writable() {
        return;
    }
    for (id, _) in repository.workplaces() {
        let found = context.read().and_then(|view| view.get(&id));
        if let Ok(Some(document)) = found
            && let Err(error) = tidy_after(context, repository, &document)
        {
            context.remark(with_hint(&error, &error.hint));
        }
    }
}

fn tidy_after(context: &Context, repository: &Repository<'_>, document: &Document) -> Result<()> {
    let issue = document.report();
    let is_over = issue.dropped.is_some() || (issue.is_verified() && !issue.is_unlanded());
    if !is_over || !remove_worktree(context, repository, document)? {
        return Ok(());
    }
    let git = repository.git();
    if let (Some(work), Some(landed)) = (issue.recorded_work(), &issue.landed) {
        let is_copied = Copies::of(&git, &work, &[])
            .and_then(|copies| copies.first_whole(&[landed.to_string()]));
        if is_copied.is_ok_and(|found| found.is_some()) {
            git.text(&["update-ref", "-d", &repository.work_ref(&issue.id)])?;
        }
    }
    repository.forget_workplace(&issue.id);
    Ok(())
}

/// Removes the worktree that teamctl made for the issue, if its work is safe elsewhere and it holds
/// nothing else. Says whether it is gone.
pub fn remove_worktree(
    context: &Context,
    repository: &Repository<'_>,
    document: &Document,
) -> Result<bool> {
    let issue = document.report();
    let workplace = repository.workplace(&issue.id);
    let Some(workplace) = workplace.filter(|workplace| workplace.started.is_some()) else {
        return Ok(true);
    };
    let git = repository.git();
    let branch = repository.branch_for(&issue.id);
    let mut head = issue.work.clone();
    if let Some(checkout) = repository.main.worktree_at(&workplace.top) {
        if is_held(&checkout) || context.cwd.starts_with(&checkout.top) {
            return Ok(false);
        }
        repository.take_in_objects()?;
        let changes = Changes::find(context, repository, checkout, document, None)?;
        let unsaved = match issue.dropped {
            Some(_) => save_all(context, repository, issue, &changes)?,
            None => not_in_work(repository, issue, &changes)?,
        };
        if !unsaved.is_empty() {
            context.remark(say::worktree_is_kept(
                workplace.top.display(),
                some_of(unsaved),
            ));
            return Ok(false);
        }
        let _turn = folders::take_turn(repository)?;
        remove(&git, &workplace.top)?;
        head = changes.head;
    } else {
        let _turn = folders::take_turn(repository)?;
        forget_deleted(repository, &issue.id, &workplace.top)?;
    }
    let is_saved = match &head {
        Some(head) => save_branch(repository, &issue.id, head),
        None => save_branch(repository, &issue.id, &repository.git().head()?),
    };
    // Git refuses while someone has the branch checked out, and it then stays.
    let _ = is_saved.and_then(|()| git.text(&["branch", "--quiet", "-D", &branch]));
    Ok(true)
}

/// Saves what a commit can hold of a dropped issue's worktree, and names the rest.
fn save_all(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    changes: &Changes,
) -> Result<Vec<String>> {
    let unsaved = beside_the_work(changes, |left| {
        !matches!(left, Left::Outside(_) | Left::Own)
    })?;
    if !unsaved.is_empty() {
        return Ok(unsaved);
    }
    let message = format!("What was left of {}", issue.id);
    let saved = changes.commit(context, repository, &message, |file| {
        matches!(file.left, None | Some(Left::Outside(_) | Left::Own))
    })?;
    if let Some(saved) = saved {
        let name = repository.save(&issue.id, &saved.tip)?;
        context.remark(say::work_is_saved(&issue.id, name));
    }
    Ok(vec![])
}

fn not_in_work(
    repository: &Repository<'_>,
    issue: &Report,
    changes: &Changes,
) -> Result<Vec<String>> {
    let work = issue.recorded_work();
    let recorded = work.map(|work| repository.git().differences(&work.base, &work.tip));
    let recorded = recorded.and_then(Result::ok).unwrap_or_default();
    let is_recorded = |path: &str, now: &Option<Blob>| {
        let found = recorded.binary_search_by(|file| file.path.as_str().cmp(path));
        found.is_ok_and(|at| recorded[at].new == *now)
    };
    let unsaved = changes.files.iter().filter(|(path, file)| {
        matches!(file.left, None | Some(Left::Outside(_))) && !is_recorded(path, &file.now)
    });
    let mut paths: Vec<String> = unsaved.map(|(path, _)| path.clone()).collect();
    paths.extend(beside_the_work(changes, |left| {
        !matches!(left, Left::Outside(_))
    })?);
    Ok(paths)
}

/// What someone made in the worktree that is no part of the work.
fn beside_the_work(changes: &Changes, counts: fn(&Left) -> bool) -> Result<Vec<String>> {
    let top = &changes.checkout.top;
    let made = changes.workplace.started.as_ref().map(|it| &it.made);
    let was_made = |path: &str| match made.and_then(|made| made.get(path)) {
        Some(stamp) => path.ends_with('/') || *stamp == Stamp::of(&top.join(path)),
        None => false,
    };
    let is_cache = |path: &str| {
        let mut folders = Path::new(path)
            .ancestors()
            .filter(|it| it.file_name().is_some());
        path.split('/').any(|name| CACHES.contains(&name))
            || folders.any(|folder| top.join(folder).join("CACHEDIR.TAG").exists())
    };
    let left = changes
        .left()
        .filter(|(path, left)| counts(left) && !was_made(path));
    let mut paths: Vec<String> = left.map(|(path, left)| left.describe(path)).collect();
    let mut ignored = changes.ignored.clone();
    while let Some(path) = ignored.pop() {
        if was_made(&path) || is_cache(&path) {
            continue;
        }
        let Some(entries) = path
            .ends_with('/')
            .then(|| top.join(&path).read_dir().ok())
            .flatten()
        else {
            paths.push(Left::Ignored.describe(&path));
            continue;
        };
        for entry in entries.flatten() {
            let slash = if entry.file_type().is_ok_and(|it| it.is_dir()) {
                "/"
            } else {
                ""
            };
            ignored.push(format!("{path}{}{slash}", entry.file_name().display()));
        }
    }
    paths.extend(changes.repositories.iter().cloned());
    if changes.checkout.git_dir.join("modules").exists() {
        let own =
            "git rev-list -1 --all --not --remotes $sha1; git ls-files -oi --exclude-standard";
        let each = format!("test -z \"$({own})\" || echo \"$displaypath\"");
        let found =
            Git::at(top).text(&["submodule", "--quiet", "foreach", "--recursive", &each])?;
        paths.extend(found.lines().map(|path| Left::Submodule.describe(path)));
    }
    Ok(paths)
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
