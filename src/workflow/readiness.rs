//! Whether an issue can be started, and if not, why.

use super::scope::{self, Scope, Scopes};
use crate::{
    model::{Kind, Report, ReportId, Role, Status},
    wording::workflow as say,
};
use std::{cell::OnceCell, fmt};

/// How far a dependency has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Verified,
    /// Verified, but its work is not where the dependent would start.
    Elsewhere,
    Unverified(Status),
    Dropped,
    Missing,
    Unreadable,
    /// Solutions and summaries are listed as references; nobody waits for them.
    NotAnIssue,
}

impl Standing {
    pub fn of(report: &Report) -> Self {
        if report.kind != Kind::Issue {
            Self::NotAnIssue
        } else if report.dropped.is_some() {
            Self::Dropped
        } else if report.is_verified() {
            Self::Verified
        } else {
            Self::Unverified(report.status)
        }
    }

    pub fn is_met(self) -> bool {
        matches!(self, Self::Verified | Self::NotAnIssue)
    }

    pub fn describe(self, id: &ReportId) -> String {
        match self {
            Self::Verified | Self::Elsewhere => say::is_verified(id),
            Self::Unverified(Status::Resolved) => say::waits_for_verification(id),
            Self::Unverified(status) => say::has_status(id, status),
            Self::Dropped => say::was_dropped(id),
            Self::Missing => say::does_not_exist(id),
            Self::Unreadable => say::cannot_be_read(id),
            Self::NotAnIssue => say::not_an_issue(id),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Dependency(ReportId, Standing),
    Overlap(ReportId),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Dependency(id, standing) => match standing {
                Standing::Unverified(Status::Resolved) => say::needs_unverified(id),
                Standing::Unverified(status) => say::needs_unfinished(id, status),
                Standing::Elsewhere => say::needs_work_of(id),
                Standing::Dropped => say::needs_dropped(id),
                Standing::Missing => say::needs_missing(id),
                Standing::Unreadable => say::needs_unreadable(id),
                Standing::Verified | Standing::NotAnIssue => say::needs(id),
            },
            Self::Overlap(id) => say::scope_overlaps(id),
        })
    }
}

/// The issue whose verification lifts this one's block. A question for a person still needs its
/// answer, so with one there is none.
pub fn waits_only_for(issue: &Report) -> Option<&ReportId> {
    if issue.status != Status::Blocked || issue.needs_human.is_some() {
        return None;
    }
    let blocker = issue.blocked_on.as_ref()?;
    issue.depends_on.contains(blocker).then_some(blocker)
}

/// Whether nobody has the issue and nothing was said to stop it.
pub fn is_free(issue: &Report) -> bool {
    issue.is_active_issue() && issue.status != Status::Blocked && !issue.is_claimed()
}

/// Whether `claim --next` may give the issue to this role.
pub fn is_for(issue: &Report, role: &Role) -> bool {
    match issue.status {
        Status::Open => issue
            .suggested_owner
            .as_ref()
            .is_none_or(|suggested| suggested == role),
        _ => issue.owner == *role,
    }
}

/// The scopes that claims hold.
pub struct Claims<'a> {
    issues: Vec<&'a Report>,
    scopes: OnceCell<Scopes>,
}

impl<'a> Claims<'a> {
    pub fn new(active: impl Iterator<Item = &'a Report>) -> Self {
        let mut issues: Vec<_> = active
            .filter(|issue| issue.is_claimed() && !scope::is_open(&issue.scope))
            .collect();
        issues.sort_by_key(|issue| &issue.id);
        Self {
            issues,
            scopes: OnceCell::new(),
        }
    }

    fn scopes(&self) -> &Scopes {
        self.scopes.get_or_init(|| {
            let mut scopes = Scopes::default();
            self.issues
                .iter()
                .for_each(|issue| scopes.push(Scope::new(&issue.scope)));
            scopes
        })
    }

    /// Another claimed issue whose scope overlaps this one's.
    pub fn overlapping(&self, issue: &Report) -> Option<&'a Report> {
        if scope::is_open(&issue.scope) {
            return None;
        }
        self.scopes()
            .overlapping(&Scope::new(&issue.scope))
            .map(|index| self.issues[index])
            .find(|other| other.id != issue.id)
    }

    /// The claimed issues whose scope covers this file.
    pub fn holding(&self, path: &str) -> Vec<&'a Report> {
        self.scopes()
            .covering(path)
            .map(|index| self.issues[index])
            .collect()
    }

    /// What keeps a free issue from being ready.
    pub fn obstacle(
        &self,
        issue: &Report,
        mut standing: impl FnMut(&ReportId) -> Standing,
    ) -> Option<Obstacle> {
        let unmet = issue
            .depends_on
            .iter()
            .map(|id| (id, standing(id)))
            .find(|(_, standing)| !standing.is_met());
        unmet
            .map(|(id, standing)| Obstacle::Dependency(id.clone(), standing))
            .or_else(|| Some(Obstacle::Overlap(self.overlapping(issue)?.id.clone())))
    }
}

#[cfg(test)]
mod tests;
