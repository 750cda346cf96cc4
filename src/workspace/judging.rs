//! Where a verifier's commands run, so that they run on the work and on nothing else.

use super::{
    changes::Changes,
    recording::Recording,
    scratch::Scratch,
    some_of, tidying,
    traces::{self, files_now, was_taken_back},
};
use crate::{
    context::Context,
    format::record::Document,
    git::head::Checkout,
    model::{Error, Report, Result},
    query::{copies::Copies, presence},
    store::repository::Repository,
    wording::workspace as say,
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
    if presence::was_recorded_in(repository, issue, checkout) {
        return Ok(!was_taken_back(context, repository, checkout, &copies)?);
    }
    let now = files_now(context, repository, checkout, &copies)?;
    Ok(copies.files.iter().all(|file| {
        let text = || std::fs::read(checkout.top.join(&file.path));
        now[&file.path] == file.new || text().is_ok_and(|it| copies.text_has_change(file, &it))
    }))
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
    scratch.put(&work.tip, &work.tip)?;
    scratch.prepare(&issue.id)?;
    judge(&scratch.context).map_err(|error| match error.finding {
        Some(_) => Error {
            hint: format!("{}; {}", say::see_workspace_settings(), error.hint),
            ..tidying::with_what_stayed(context, &repository, issue, error)
        },
        None => error,
    })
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
    let recorded = repository.git().differences(&work.base, &work.tip)?;
    let is_recorded = |path: &String, now: &Option<_>| {
        let mut files = recorded.iter();
        files.any(|file| file.path == *path && file.new == *now)
    };
    changes.require_whole(&repository, issue)?;
    let touched = changes
        .taken()
        .filter(|(path, file)| !is_recorded(path, &file.now));
    let touched: Vec<_> = touched
        .map(|(path, _)| repository.project_path(path))
        .collect();
    if touched.is_empty() {
        return Ok(None);
    }
    context.remark(say::touched_up(some_of(touched)));
    changes.record(context, &repository, issue).map(Some)
}
