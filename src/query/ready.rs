//! Readiness against a ledger: active dependencies are at hand, and closed ones are read once each.

use crate::{
    model::{Error, Report, ReportId},
    store::View,
    wording::workflow as say,
    workflow::{
        Recourse, Refusal, advice,
        readiness::{self, Claims, Obstacle, Standing},
    },
};
use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

pub struct Readiness<'a> {
    view: &'a View<'a>,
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
            issues,
            claims,
            active: OnceCell::new(),
            closed: RefCell::default(),
        }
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
                    .or_insert_with(|| self.view.standing(id))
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
    let taken = if issue.scope.is_empty() {
        vec![]
    } else {
        view.taken_issues().unwrap_or_default()
    };
    Claims::new(taken.iter()).obstacle(issue, |id| view.standing(id))
}

/// The next step of a free issue that is not ready, for which `advice` alone would offer a claim.
pub fn detour(view: &View<'_>, issue: &Report) -> Option<String> {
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
