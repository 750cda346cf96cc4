//! Readiness against a ledger: active dependencies are at hand, and closed ones are read once each.

use super::presence;
use crate::{
    model::{CommitId, Error, Report, ReportId},
    store::{View, repository::Repository},
    wording::{Suggestion, workflow as say},
    workflow::{
        Recourse, Refusal, advice,
        readiness::{self, Claims, Obstacle, Standing},
    },
};
use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

/// Where a dependency's work must be.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// The caller's checkout. Work that has landed is taken to be there, so that git is not asked.
    Likely,
    /// The caller's checkout, for certain.
    Checkout,
    /// A new worktree on this commit, which can be given work that has not landed.
    Worktree(&'a CommitId),
    Anywhere,
}

impl Place<'_> {
    fn has(self, view: &View<'_>, issue: &Report) -> bool {
        let Some(repository) = Repository::of(view.ledger) else {
            return true;
        };
        let caller = view.ledger.caller.as_ref().unwrap_or(repository.main);
        match self {
            Self::Anywhere => true,
            Self::Likely if issue.landed.is_some() => true,
            Self::Likely | Self::Checkout => presence::is_in_checkout(&repository, issue, caller),
            Self::Worktree(commit) => {
                (issue.landed.is_none() && presence::known_work(&repository, issue).is_some())
                    || presence::is_in_commit(&repository, issue, commit)
            }
        }
    }

    fn standing(self, view: &View<'_>, id: &ReportId) -> Standing {
        let issue = match view.follow(id) {
            Ok(Some(found)) => found.record.report,
            Ok(None) => return Standing::Missing,
            Err(_) => return Standing::Unreadable,
        };
        match Standing::of(&issue) {
            Standing::Verified if issue.work.is_some() && !self.has(view, &issue) => {
                Standing::Elsewhere
            }
            standing => standing,
        }
    }
}

/// How far a report has come, wherever its work is.
pub fn standing(view: &View<'_>, id: &ReportId) -> Standing {
    Place::Anywhere.standing(view, id)
}

pub struct Readiness<'a> {
    view: &'a View<'a>,
    place: Place<'a>,
    issues: Vec<&'a Report>,
    claims: Claims<'a>,
    active: OnceCell<HashMap<&'a ReportId, Standing>>,
    closed: RefCell<HashMap<ReportId, Standing>>,
}

impl<'a> Readiness<'a> {
    /// `active` must have each claimed issue whose scope matters. Other dependencies are looked up.
    pub fn new(view: &'a View<'a>, active: impl Iterator<Item = &'a Report>) -> Self {
        let issues: Vec<&Report> = active.collect();
        let claims = Claims::new(issues.iter().copied());
        Self {
            view,
            place: Place::Likely,
            issues,
            claims,
            active: OnceCell::new(),
            closed: RefCell::default(),
        }
    }

    pub fn at(self, place: Place<'a>) -> Self {
        Self { place, ..self }
    }

    pub fn obstacle(&self, issue: &Report) -> Option<Obstacle> {
        let standing = |id: &ReportId| {
            let active = self.active.get_or_init(|| {
                self.issues
                    .iter()
                    .map(|issue| (&issue.id, Standing::of(issue)))
                    .collect()
            });
            let closed = || {
                *self
                    .closed
                    .borrow_mut()
                    .entry(id.clone())
                    .or_insert_with(|| self.place.standing(self.view, id))
            };
            active.get(id).copied().unwrap_or_else(closed)
        };
        self.claims.obstacle(issue, standing)
    }

    pub fn is_ready(&self, issue: &Report) -> bool {
        issue.version > 0 && readiness::is_free(issue) && self.obstacle(issue).is_none()
    }
}

/// What would refuse a claim of this issue, if it is free.
pub fn obstacle(view: &View<'_>, issue: &Report) -> Option<Obstacle> {
    if issue.version == 0 || !readiness::is_free(issue) {
        return None;
    }
    let taken = if crate::workflow::scope::is_open(&issue.scope) {
        vec![]
    } else {
        view.taken_issues().unwrap_or_default()
    };
    Claims::new(taken.iter()).obstacle(issue, |id| Place::Likely.standing(view, id))
}

/// The next step where `advice` alone would offer a claim or an archiving that is refused.
pub fn detour(view: &View<'_>, issue: &Report) -> Option<String> {
    if presence::needs_landing(view.ledger, issue) {
        return Some(Suggestion::to("land").id(&issue.id).to_string());
    }
    let roles = &view.ledger.settings.roles;
    Some(advice::around(issue, &obstacle(view, issue)?, roles).to_string())
}

/// The error for a refusal. Where its hint is to claim an issue that is not ready, it says so instead.
pub fn explain(view: &View<'_>, refusal: Refusal) -> Error {
    let mut error = Error::from(refusal.clone());
    if let Refusal::WrongStatus { issue, .. }
    | Refusal::AlreadyAssigned {
        issue,
        recourse: Recourse::Claim(_),
    }
    | Refusal::AlreadyWaits {
        issue,
        recourse: Recourse::Claim(_),
    } = refusal
        && let Some(obstacle) = obstacle(view, &issue)
    {
        let next = advice::around(&issue, &obstacle, &view.ledger.settings.roles);
        error.hint = say::not_ready_to_claim(obstacle, next);
    }
    error
}

/// The command that moves the issue on, or around what keeps it from being ready.
pub fn next_step(view: &View<'_>, issue: &Report) -> Option<String> {
    detour(view, issue).or_else(|| advice::next_step(issue, &view.ledger.settings.roles))
}
