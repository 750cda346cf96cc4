//! Readiness against a ledger: active dependencies are at hand, and closed ones are read once each.

use crate::{
    model::{Report, ReportId},
    store::View,
    workflow::readiness::{self, Claims, Obstacle, Standing},
};
use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

pub struct Readiness<'a> {
    view: &'a View<'a>,
    issues: Vec<&'a Report>,
    /// The id of every active issue, and whether it is claimed.
    all: Vec<(&'a str, bool)>,
    claims: Claims<'a>,
    active: OnceCell<HashMap<&'a ReportId, Standing>>,
    closed: RefCell<HashMap<ReportId, Standing>>,
    /// Claims that a checkout took away still hold their issue and its scope.
    lost: OnceCell<Vec<Report>>,
}

impl<'a> Readiness<'a> {
    pub fn new(view: &'a View<'a>, active: impl Iterator<Item = &'a Report> + Clone) -> Self {
        Self::among(view, active.clone(), active.map(|issue| (&*issue.id, issue.is_claimed())).collect())
    }

    /// For a caller that has read only the `relevant` ones of `all` active issues.
    pub fn among(view: &'a View<'a>, relevant: impl Iterator<Item = &'a Report>, all: Vec<(&'a str, bool)>) -> Self {
        let issues: Vec<&Report> = relevant.collect();
        let claims = Claims::new(issues.iter().copied());
        Self { view, issues, all, claims, active: OnceCell::new(), closed: RefCell::default(), lost: OnceCell::new() }
    }

    fn lost(&self) -> &[Report] {
        self.lost.get_or_init(|| {
            self.view.lost_claims(self.all.iter().copied()).into_iter().map(|(issue, _)| issue).collect()
        })
    }

    pub fn obstacle(&self, issue: &Report) -> Option<Obstacle> {
        let standing = |id: &ReportId| {
            let active =
                self.active.get_or_init(|| self.issues.iter().map(|issue| (&issue.id, Standing::of(issue))).collect());
            let closed = || *self.closed.borrow_mut().entry(id.clone()).or_insert_with(|| self.view.standing(id));
            active.get(id).copied().unwrap_or_else(closed)
        };
        self.claims.obstacle(issue, standing).or_else(|| {
            let lost = Some(issue)
                .filter(|issue| !issue.scope.is_empty())
                .map(|_| self.lost())
                .filter(|lost| !lost.is_empty())?;
            Some(Obstacle::Overlap(Claims::new(lost.iter()).overlapping(issue)?.id.clone()))
        })
    }

    pub fn is_ready(&self, issue: &Report) -> bool {
        issue.version > 0
            && readiness::is_free(issue)
            && self.obstacle(issue).is_none()
            && self.lost().iter().all(|lost| lost.id != issue.id)
    }
}
