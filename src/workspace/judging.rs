//! Where a verifier's commands run, so that they run on the work and on nothing else.

use super::{
    bounds::Left,
    changes::Changes,
    leftovers,
    recording::Recording,
    scratch::Scratch,
    some_of,
    traces::{self, files_now, taken_back},
};
use crate::{
    context::Context,
    format::record::Document,
    git::{head::Checkout, trees::Difference},
    model::{Error, Handle, Report, Result},
    query::{copies::Copies, presence},
    store::{repository::Repository, results::Recall},
    wording::workspace as say,
    workflow::evidence::Run,
};

fn has_work(
    context: &Context,
    repository: &Repository<'_>,
    checkout: &Checkout,
    issue: &Report,
) -> Result<bool> {
    let git = repository.git();
    let Some(work) = presence::known_work(repository, issue) else {
        let head = checkout.head();
        return Ok(head.is_some_and(|head| presence::is_in_commit(repository, issue, &head)));
    };
    let copies = Copies::of(&git, &work, &[])?;
    let now = files_now(context, repository, checkout, &copies)?;
    let has_change = |file: &Difference| {
        let now = &now[&file.path];
        let [old_mode, new_mode, mode] =
            [&file.old, &file.new, now].map(|it| it.as_ref().map(|blob| &blob.mode));
        let is_same = now.as_ref().map(|it| &it.id) == file.new.as_ref().map(|it| &it.id);
        let text = || std::fs::read(checkout.top.join(&file.path));
        (old_mode == new_mode || mode == new_mode)
            && (is_same || text().is_ok_and(|text| copies.text_has_change(file, &text)))
    };
    Ok(copies.files.iter().all(has_change) && !has_visitors(context, repository, checkout, issue)?)
}

/// Whether this is the issue's worktree, with new files that could make a check pass and will not land.
fn has_visitors(
    context: &Context,
    repository: &Repository<'_>,
    checkout: &Checkout,
    issue: &Report,
) -> Result<bool> {
    if checkout.top == repository.main.top
        || !presence::was_recorded_in(repository, issue, checkout)
    {
        return Ok(false);
    }
    let document = context.read()?.find(&Handle::latest(&issue.id))?;
    let changes = Changes::find(context, repository, checkout.clone(), &document, None)?;
    let is_visitors = |(path, left): &(&String, &Left)| {
        **left == Left::NotTheWorkers && !changes.workplace.baseline.contains_key(*path)
    };
    let added: Vec<_> = changes
        .left()
        .filter(is_visitors)
        .map(|(path, _)| path)
        .collect();
    if !added.is_empty() {
        context.remark(say::never_taken(some_of(&added)));
    }
    Ok(!added.is_empty())
}

/// Runs `judge` in the caller's checkout if the work is there, and else in the scratch worktree.
pub fn on_the_work<T>(
    context: &Context,
    issue: &Report,
    judge: impl FnOnce(&Context) -> Result<T>,
) -> Result<T> {
    let repository = context.repository().filter(|_| issue.work.is_some());
    let (Some(repository), Some(checkout)) = (repository, &context.location.checkout) else {
        return judge(context);
    };
    if has_work(context, &repository, checkout, issue)? {
        return judge(context);
    }
    let work = traces::require_work(&repository, issue)?;
    if context.dry_run {
        return judge(context);
    }
    let scratch = Scratch::open(context, &repository).map_err(|error| Error {
        hint: match repository.occupied(&issue.id) {
            Some((workplace, _)) => say::verify_there(workplace.top.display()),
            None => error.hint.clone(),
        },
        ..error
    })?;
    (context.progress)(&say::checking_in(scratch.context.cwd.display()));
    scratch.go_to(&work.tip, &issue.id)?;
    judge(&scratch.context).map_err(|error| match error.finding {
        Some(_) => Error {
            hint: format!("{}; {}", say::see_workspace_settings(), error.hint),
            ..leftovers::with_what_stayed(context, &repository, issue, error)
        },
        None => error,
    })
}

/// The passing runs of `commands` on a fresh checkout of what was recorded, which need not be made again.
pub fn afresh(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    recording: &Recording,
    commands: &[&str],
) -> Result<Vec<Run>> {
    let work = recording.work.as_ref().map(|work| &work.tip);
    let Some(commit) = work.or(recording.changes.fork.as_ref()) else {
        return Ok(vec![]);
    };
    let scratch = Scratch::open(context, repository)?;
    let runs = scratch.require(commit, issue, commands, Recall::Nothing);
    runs.map_err(|error| leftovers::with_what_stayed(context, repository, issue, error))
}

/// New work, if the verifier stands in the issue's own worktree and has changed files there.
pub fn touch_up(context: &Context, document: &Document) -> Result<Option<Recording>> {
    let issue = document.report();
    let (Some(repository), Some(caller)) = (context.repository(), &context.location.checkout)
    else {
        return Ok(None);
    };
    let Some((workplace, checkout)) = repository.occupied(&issue.id) else {
        return Ok(None);
    };
    let is_alone = || {
        let all = repository.workplaces();
        all.iter().filter(|(_, it)| it.top == checkout.top).count() == 1
    };
    let is_its_own = checkout.top == caller.top
        && checkout.top != repository.main.top
        && presence::was_recorded_in(&repository, issue, &checkout)
        && (workplace.started.is_some() || is_alone());
    let Some(work) = issue.recorded_work().filter(|_| is_its_own) else {
        return Ok(None);
    };
    let changes = Changes::find(context, &repository, checkout, document, None)?;
    changes.require_whole(&repository, issue)?;
    let git = repository.git();
    let copies = Copies::of(&git, &work, &[])?;
    let mut touched = leftovers::unrecorded(&repository, issue, &changes);
    touched.extend(taken_back(
        context,
        &repository,
        &changes.checkout,
        &copies,
    )?);
    if touched.is_empty() {
        return Ok(None);
    }
    context.remark(say::touched_up(some_of(touched)));
    changes.record(context, &repository, issue).map(Some)
}
