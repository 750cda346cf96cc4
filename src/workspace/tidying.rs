//! Removing the worktrees and refs that have done their job, and nothing that is the only copy.

use super::{
    bounds::Left,
    changes::Changes,
    folders::{self, forget_deleted, remove, save_branch},
    leftovers::{beside_the_work, unrecorded},
    some_of,
};
use crate::{
    context::Context,
    format::record::Document,
    git::head::Checkout,
    model::{Handle, Report, Result},
    query::copies::Copies,
    store::repository::Repository,
    wording::{model::with_hint, workspace as say},
};
use std::fs::File;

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

/// Removes what a run that was killed just after a merge has left of these issues.
pub fn tidy_merged(
    context: &Context,
    repository: &Repository<'_>,
    merged: &[Report],
) -> Result<()> {
    let list = [
        "for-each-ref",
        "--format=%(refname:lstrip=2)",
        "refs/heads/teamctl",
    ];
    let branches = repository.git().text(&list)?;
    // The branch is the last thing to go.
    let is_left = |issue: &&Report| {
        let branch = repository.branch_for(&issue.id);
        branches.lines().any(|line| line == branch)
    };
    for issue in merged.iter().filter(is_left) {
        let document = context.read()?.find(&Handle::latest(&issue.id))?;
        if document.report().is_verified()
            && let Err(error) = remove_worktree(context, repository, &document)
        {
            context.remark(with_hint(&error, &error.hint));
        }
    }
    Ok(())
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
            None => {
                let beside = beside_the_work(&changes, |left| {
                    !matches!(left, Left::Outside(_) | Left::Excluded)
                })?;
                [unrecorded(repository, issue, &changes), beside].concat()
            }
        };
        if !unsaved.is_empty() {
            context.remark(say::worktree_is_kept(
                workplace.top.display(),
                some_of(unsaved),
            ));
            return Ok(false);
        }
        let recorded_at = workplace.recorded.as_ref().map(|recorded| &recorded.head);
        if let Some(later) = changes
            .head
            .as_ref()
            .filter(|head| Some(*head) != recorded_at)
            && changes.head != changes.fork
        {
            repository.save(&issue.id, later)?;
        }
        let _turn = folders::take_turn(repository)?;
        remove(&git, &workplace.top)?;
        head = changes.head;
    } else {
        let _turn = folders::take_turn(repository)?;
        forget_deleted(context, repository, &issue.id, &workplace.top)?;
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
        !matches!(left, Left::Outside(_) | Left::Excluded | Left::Own)
    })?;
    if !unsaved.is_empty() {
        return Ok(unsaved);
    }
    let message = format!("What was left of {}", issue.id);
    let saved = changes.commit(context, repository, &message, |file| {
        matches!(
            file.left,
            None | Some(Left::Outside(_) | Left::Excluded | Left::Own)
        )
    })?;
    if let Some(saved) = saved {
        let name = repository.save(&issue.id, &saved.tip)?;
        context.remark(say::work_is_saved(&issue.id, name));
    }
    Ok(vec![])
}
