//! Whether an issue's work is in a commit or a checkout.

use super::copies::Copies;
use crate::{
    git::{head::Checkout, trees::Difference},
    model::{CommitId, Report, Result, Work, settings::Layout},
    store::repository::{Repository, WORK_TRAILER},
};

use std::{cell::OnceCell, collections::HashSet};

/// The change that stands for the issue's work in this clone: the work itself, or the commit that landed.
pub fn known_work(repository: &Repository<'_>, issue: &Report) -> Option<Work> {
    let git = repository.git();
    let work = issue.recorded_work()?;
    let trees = [&work.base, &work.tip].map(|commit| format!("{commit}^{{tree}}"));
    if git.text(&["rev-parse", &trees[0], &trees[1]]).is_ok() {
        return Some(work);
    }
    let tip = issue.landed.clone()?;
    let base = git
        .id(&["rev-parse", "--verify", &format!("{tip}^")])
        .ok()?;
    Some(Work { base, tip })
}

/// The commit, at or before `head`, that brought the work. `later` is as for [`Copies`].
pub fn find(
    repository: &Repository<'_>,
    issue: &Report,
    head: &CommitId,
    later: &[Difference],
) -> Result<Option<CommitId>> {
    let git = repository.git();
    if issue.base.as_ref() == Some(head) {
        return Ok(None);
    }
    let mut own = issue.landed.iter().chain(&issue.work);
    if let Some(ancestor) = own.find(|commit| git.is_ancestor(commit, head)) {
        return Ok(Some(ancestor.clone()));
    }
    if let Some(commit) = with_trailer(repository, issue, head)? {
        return Ok(Some(commit));
    }
    let Some(work) = known_work(repository, issue) else {
        return Ok(None);
    };
    let copies = Copies::of(&git, &work, later)?;
    copies.first_whole(&copies.candidates(&[head])?)
}

/// The latest commit since the base that names the issue, and no other attempt at it.
pub fn with_trailer(
    repository: &Repository<'_>,
    issue: &Report,
    head: &str,
) -> Result<Option<CommitId>> {
    let Some(work) = issue.recorded_work() else {
        return Ok(None);
    };
    let trailer = repository.issue_trailer(&issue.id);
    let commits = repository.git().entries(&[
        "rev-list",
        "--ignore-missing",
        "--no-commit-header",
        "--format=%H%n%B%x00",
        "--fixed-strings",
        &format!("--grep={trailer}"),
        head,
        &format!("^{}", work.base),
    ])?;
    let this_work = format!("{WORK_TRAILER}{}", work.tip.short());
    let naming = |commit: &String| {
        let lines: Vec<&str> = commit.trim().lines().map(str::trim).collect();
        let is_named = |(at, line): (usize, &&str)| {
            let next = lines.get(at + 1).copied().unwrap_or_default();
            *line == trailer && (next == this_work || !next.starts_with(WORK_TRAILER))
        };
        CommitId::read(lines.first()?).filter(|_| lines.iter().enumerate().any(is_named))
    };
    Ok(commits.iter().find_map(naming))
}

pub fn is_in_commit(repository: &Repository<'_>, issue: &Report, head: &CommitId) -> bool {
    issue.work.is_none()
        || find(repository, issue, head, &[]).is_ok_and(|found| found.is_some())
        || is_beyond_sight(repository, issue)
}

/// Whether the work landed in a commit that a shallow clone or rewritten history hides. A report that
/// came with the code's own history says that the code came too.
fn is_beyond_sight(repository: &Repository<'_>, issue: &Report) -> bool {
    let settings = &repository.ledger.settings;
    let came_with_code = settings.sync.is_none() && settings.ledger == Layout::Tracked;
    let is_shallow = repository.main.common_dir.join("shallow").exists();
    let is_put_away = issue.landed.is_some() || issue.status == crate::model::Status::Archived;
    is_put_away && (came_with_code || is_shallow) && known_work(repository, issue).is_none()
}

/// Work always counts as present where it was recorded, so that tidying it afterwards blocks nothing.
pub fn is_in_checkout(repository: &Repository<'_>, issue: &Report, checkout: &Checkout) -> bool {
    was_recorded_in(repository, issue, checkout)
        || checkout
            .head()
            .is_none_or(|head| is_in_commit(repository, issue, &head))
}

pub fn was_recorded_in(repository: &Repository<'_>, issue: &Report, checkout: &Checkout) -> bool {
    let workplace = || repository.workplace(&issue.id);
    let work = issue.work.as_ref();
    work.is_some_and(|work| workplace().is_some_and(|place| place.has_recorded(work, checkout)))
}

/// Answers for many issues at once whether the main checkout has their work.
pub struct MainCheckout<'a> {
    repository: Option<Repository<'a>>,
    commits: OnceCell<HashSet<String>>,
}

impl<'a> MainCheckout<'a> {
    pub fn of(ledger: &'a crate::store::Ledger) -> Self {
        Self {
            repository: Repository::of(ledger),
            commits: OnceCell::new(),
        }
    }

    pub fn has(&self, issue: &Report) -> bool {
        let Some(repository) = self.repository.as_ref().filter(|_| issue.work.is_some()) else {
            return true;
        };
        if issue.is_unlanded() && repository.is_visiting() {
            return false;
        }
        let history = || {
            repository
                .git()
                .commits(&["-100000", "HEAD"], &[])
                .into_iter()
                .flatten()
                .collect()
        };
        let has_landed = |commit: &CommitId| self.commits.get_or_init(history).contains(&**commit);
        issue.landed.as_ref().is_some_and(has_landed)
            || is_in_checkout(repository, issue, repository.main)
    }
}

/// Whether the issue has verified work that has not landed, and that the main checkout lacks.
pub fn needs_landing(ledger: &crate::store::Ledger, issue: &Report) -> bool {
    issue.is_unlanded()
        && Repository::of(ledger)
            .is_some_and(|repository| !is_in_checkout(&repository, issue, repository.main))
}
