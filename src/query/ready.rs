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
