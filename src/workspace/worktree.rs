//! The worktree in which an issue is worked on.

use super::{
    Inspector, baseline,
    bounds::Left,
    capture,
    changes::{Changes, File},
    folders::{forget_deleted, require_vacant, save_branch, take_turn, top_of, with_hooks},
    preparing, some_of,
};
use crate::{
    context::Context,
    format::record::Document,
    git::{Git, head::Checkout},
    model::{Code, CommitId, Report, ReportId, Result, Work},
    query::presence,
    store::{
        repository::Repository,
        workplace::{Stamp, Started, Workplace},
    },
    wording::workspace as say,
};
use std::fs;

/// Of the other branches that a worker might switch to, only the latest are known.
const MOST_BRANCHES: &str = "--count=200";

/// The issue's worktree, ready for work on `base`. Earlier work is carried over.
pub fn open(
    context: &Context,
    repository: &Repository<'_>,
    document: &Document,
    base: &CommitId,
) -> Result<Checkout> {
    let issue = document.report();
    let is_in_use = |workplace: &Workplace| {
        let started = workplace.started.as_ref();
        started.is_some_and(|started| started.is_handed_over)
    };
    let (mut workplace, checkout) = match repository.occupied(&issue.id) {
        Some((workplace, checkout)) if is_in_use(&workplace) || is_whole(&workplace, &checkout) => {
            (
                welcome_back(context, repository, document)?.unwrap_or(workplace),
                checkout,
            )
        }
        _ => make(context, repository, issue, base)?,
    };
    if is_in_use(&workplace) || workplace.bases.first() != Some(base) {
        let changes = Changes::find(context, repository, checkout.clone(), document, None)?;
        workplace = catch_up(context, repository, issue, changes, base)?;
    }
    let mut started = workplace.started.clone().unwrap_or_default();
    if !started.is_prepared {
        // Whoever must mend the set-up may do it there.
        started.is_handed_over = true;
        workplace.started = Some(started.clone());
        repository.keep_workplace(&issue.id, &workplace)?;
        let prepared = prepare(
            context,
            repository,
            &checkout,
            &issue.id,
            &mut workplace,
            &mut started,
        );
        started.is_prepared = prepared.is_ok();
        started.prepared_at = started.prepared_at.or(Some(std::time::SystemTime::now()));
        workplace.started = Some(started);
        repository.keep_workplace(&issue.id, &workplace)?;
        prepared?;
    }
    Ok(checkout)
}

/// Whether git finished making the worktree. People may work there even if `start` got no further.
fn is_whole(workplace: &Workplace, checkout: &Checkout) -> bool {
    workplace.started.is_some() && checkout.git_dir.join("index").exists()
}

fn make(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    base: &CommitId,
) -> Result<(Workplace, Checkout)> {
    let git = repository.git();
    let top = top_of(repository, &issue.id)?;
    let branch = repository.branch_for(&issue.id);
    let _turn = take_turn(repository)?;
    let earlier = repository.workplace(&issue.id).unwrap_or_default();
    if earlier.top == top && earlier.started.is_some_and(|it| !it.is_handed_over) {
        // What a crash left of a half-made worktree holds no work.
        let _ = fs::remove_dir_all(&top);
    }
    require_vacant(&top)?;
    let format = "--format=%(objectname) %(refname:short)";
    let list = [
        "for-each-ref",
        format,
        "--sort=-committerdate",
        MOST_BRANCHES,
    ];
    let tips = git.text(&[&list[..], &["refs/heads", "refs/remotes"]].concat())?;
    let others = tips.lines().filter(|line| !line.ends_with(&branch));
    let others = others.filter_map(|line| CommitId::read(line.split(' ').next()?));
    let carried = earlier_work(context, repository, issue, &earlier.bases, base)?;
    let start = carried.as_ref().map_or(base, |work| &work.tip);
    let mut bases = vec![carried.as_ref().map_or(base, |work| &work.base).clone()];
    bases.extend(others.filter(|tip| tip != start));
    let workplace = Workplace {
        top: top.clone(),
        since: baseline::seconds_now(),
        bases,
        started: Some(Started::default()),
        ..Workplace::default()
    };
    repository.keep_workplace(&issue.id, &workplace)?;
    forget_deleted(context, repository, &issue.id, &top)?;
    with_hooks(repository, repository.main)?.add_worktree(&top, Some(&branch), start)?;
    let missing = || Code::Git.error(say::folder_is_taken(top.display()), say::move_the_folder());
    let checkout = repository.main.worktree_at(&top).ok_or_else(missing)?;
    Ok((workplace, checkout))
}

/// What is left of an attempt whose worktree is gone: its recorded work, or its branch if that is newer.
fn earlier_work(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    bases: &[CommitId],
    base: &CommitId,
) -> Result<Option<Work>> {
    let git = repository.git();
    let recorded = presence::known_work(repository, issue).filter(|_| issue.landed.is_none());
    let branch = format!("refs/heads/{}", repository.branch_for(&issue.id));
    let Ok(tip) = git.id(&["rev-parse", "--verify", "--quiet", &branch]) else {
        return Ok(recorded);
    };
    let mut forks = vec!["merge-base", &tip, base];
    forks.extend(
        bases
            .first()
            .filter(|it| git.has_commit(it))
            .map(|it| &**it),
    );
    let Some(fork) = git.id(&forks).ok().filter(|fork| *fork != tip) else {
        return Ok(recorded);
    };
    repository.save(&issue.id, &tip)?;
    if let Some(work) = recorded {
        let by_age = git.commits(&["--no-walk", &work.tip, &tip], &[])?;
        if git.is_ancestor(&tip, &work.tip) || by_age.first().is_some_and(|it| *it == *work.tip) {
            return Ok(Some(work));
        }
        // It may have files that the branch lacks, and the next `resolve` moves its ref.
        let name = repository.save(&issue.id, &work.tip)?;
        context.remark(say::work_is_saved(&issue.id, name));
    }
    Ok(Some(Work { base: fork, tip }))
}

/// Moves the work onto `base`, as one commit on the issue's branch. Conflicts get their markers.
fn catch_up(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    changes: Changes,
    base: &CommitId,
) -> Result<Workplace> {
    let git = repository.git_in(&changes.checkout);
    let mut workplace = changes.workplace.clone();
    let (Some(head), Some(fork)) = (&changes.head, &changes.fork) else {
        return Ok(workplace);
    };
    let is_stuck = changes.left().any(|(_, left)| *left == Left::Submodule);
    if is_stuck || git.differences(fork, base)?.is_empty() {
        return Ok(workplace);
    }
    let message = format!("The work of {} so far", issue.id);
    // Git would not move past an edit outside the scope. It comes along, for `resolve` to refuse.
    let comes_along = |file: &File| match file.left {
        Some(Left::Outside(_) | Left::Excluded) => file.before.is_some(),
        _ => file.left.is_none(),
    };
    let work = changes.commit(context, repository, &message, comes_along)?;
    let mut started = workplace.started.take().unwrap_or_default();
    let mut moved = base.clone();
    if let Some(work) = &work {
        let picked = git.pick(work, base)?;
        moved = git.commit_tree(&picked.tree, &[base], &message)?;
        started.conflicts.extend(picked.conflicts);
    }
    started.is_prepared = false;
    workplace.started = Some(started);
    workplace.bases.insert(0, base.clone());
    repository.keep_workplace(&issue.id, &workplace)?;

    // Only the last step changes files, and git refuses it whole rather than overwrite anything.
    let branch = repository.branch_for(&issue.id);
    save_branch(repository, &issue.id, head)?;
    let here = work.as_ref().map_or(fork, |work| &work.tip);
    git.text(&["update-ref", "--no-deref", "HEAD", here])?;
    git.text(&["reset", "--quiet"])?;
    git.text(&[
        "checkout",
        "--quiet",
        "--no-overwrite-ignore",
        "-B",
        &branch,
        &moved,
    ])?;
    Ok(workplace)
}

fn prepare(
    context: &Context,
    repository: &Repository<'_>,
    checkout: &Checkout,
    id: &ReportId,
    workplace: &mut Workplace,
    started: &mut Started,
) -> Result<()> {
    preparing::update_submodules(checkout)?;
    let files = preparing::files_to_copy(repository)?;
    if files.is_empty() && context.settings().workspace.setup.is_none() {
        return Ok(());
    }
    let inspector = Inspector::new(context, repository, checkout);
    let look = || inspector.status(&["--ignored=matching".into()]);
    let mut made = preparing::copy(repository, checkout, files)?;
    let mut before = look()?;
    before.dirty.retain(|path, _| !made.contains(path));
    let outcome = preparing::set_up(&context.clone().in_checkout(checkout.clone()), id);
    let mut after = look()?;
    let is_new =
        |path: &String| !before.dirty.contains_key(path) || started.made.contains_key(path);
    after.dirty.retain(|path, _| is_new(path));
    after.ignored.retain(|path| !before.ignored.contains(path));
    made.extend(after.ignored.into_iter().chain(after.dirty.keys().cloned()));
    for path in made {
        let stamp = Stamp::of(&checkout.top.join(&path));
        started.made.insert(path, stamp);
    }
    let dirty = baseline::fingerprints(repository, &inspector, checkout, after.dirty)?;
    workplace.baseline.extend(dirty);
    outcome
}

/// The changes in the issue's own worktree, if it has one.
pub fn changes(
    context: &Context,
    repository: &Repository<'_>,
    document: &Document,
) -> Result<Option<Changes>> {
    match repository.occupied(&document.report().id) {
        Some((_, checkout)) if checkout.top != repository.main.top => {
            Changes::find(context, repository, checkout, document, None).map(Some)
        }
        _ => Ok(None),
    }
}

/// Notes that the worker has stopped, so that a file which appears from now on is not taken for work.
pub fn see_off(context: &Context, repository: &Repository<'_>, document: &Document) -> Result<()> {
    let Some(changes) = changes(context, repository, document)? else {
        return Ok(());
    };
    let workers = changes
        .files
        .iter()
        .filter(|(_, file)| file.left != Some(Left::NotTheWorkers));
    let mut workplace = changes.workplace.clone();
    workplace.left_by_worker = Some(workers.map(|(path, _)| path.clone()).collect());
    repository.keep_workplace(&document.report().id, &workplace)
}

/// For a worker that goes on without having been sent back: all that is there may be its own.
pub fn forget_visit(context: &Context, repository: &Repository<'_>, id: &ReportId) -> Result<()> {
    match repository.workplace(id) {
        Some(mut workplace) if workplace.left_by_worker.is_some() && !context.dry_run => {
            workplace.left_by_worker = None;
            repository.keep_workplace(id, &workplace)
        }
        _ => Ok(()),
    }
}

/// Lets the worker add files again. Those that visitors have added stay theirs until it changes them.
pub fn welcome_back(
    context: &Context,
    repository: &Repository<'_>,
    document: &Document,
) -> Result<Option<Workplace>> {
    let id = &document.report().id;
    let is_away = |workplace: Workplace| workplace.left_by_worker.is_some();
    if context.dry_run || !repository.workplace(id).is_some_and(is_away) {
        return Ok(None);
    }
    let Some(changes) = changes(context, repository, document)? else {
        return Ok(None);
    };
    let visitors = changes.files.iter().filter_map(|(path, file)| {
        let is_visitors = file.left == Some(Left::NotTheWorkers) && file.before.is_none();
        is_visitors.then(|| (path.clone(), file.dirty.clone().unwrap_or_default()))
    });
    let inspector = &changes.inspector;
    let theirs =
        baseline::fingerprints(repository, inspector, &changes.checkout, visitors.collect())?;
    let mut workplace = changes.workplace;
    workplace.baseline.extend(theirs);
    workplace.left_by_worker = None;
    repository.keep_workplace(id, &workplace)?;
    Ok(Some(workplace))
}

/// Undoes what a worker that cannot be asked changed outside its scope, once that is kept as a patch.
/// The error is the finding.
pub fn set_strays_aside(
    context: &Context,
    repository: &Repository<'_>,
    document: &Document,
) -> Result<()> {
    let is_stray = |file: &File| {
        matches!(
            file.left,
            Some(Left::Outside(_) | Left::Excluded | Left::Own)
        )
    };
    let Some(changes) = changes(context, repository, document)? else {
        return Ok(());
    };
    let Some(stray) = changes.commit(context, repository, "Outside the scope", is_stray)? else {
        return Ok(());
    };
    let git = repository.git_in(&changes.checkout);
    let diff = [
        "diff-tree",
        "-p",
        "--binary",
        "--full-index",
        &stray.base,
        &stray.tip,
    ];
    let patch = Git::succeed(git.command(&diff), &[])?;
    let name = capture::keep_patch(context, &document.report().id, "undone.patch", &patch)?;
    let apply = ["apply", "--reverse", "--whitespace=nowarn"];
    Git::succeed(git.command(&apply), &patch)?;
    let strays = changes.files.iter().filter(|(_, file)| is_stray(file));
    let named = strays.filter_map(|(path, file)| Some(file.left.as_ref()?.describe(path)));
    let finding = say::strays_were_undone(some_of(named), name);
    Err(Code::OutOfScope.error(finding, "").blaming_the_work())
}
