//! Why a changed file may be no part of an issue's work.

use crate::{
    model::{Report, ReportId},
    store::repository::Repository,
    wording::workspace as say,
    workflow::{
        readiness::Claims,
        scope::{self, Scope},
    },
};

/// Why a changed file is no part of the work.
#[derive(Clone, Debug, PartialEq)]
pub enum Left {
    /// With the claimed issue whose scope covers it.
    Outside(Option<ReportId>),
    /// The scope excludes it.
    Excluded,
    /// The ledger's copy, or the settings.
    Own,
    /// It was so before the work began, or a visitor put it there.
    NotTheWorkers,
    Ignored,
    /// `copy` or `setup` made it, and the worker has changed it.
    Prepared,
    /// Its name is not UTF-8.
    BadName,
    LinkThatLeaves,
    /// A submodule's edits, or a commit of it that only this checkout has.
    Submodule,
}

impl Left {
    pub fn describe(&self, path: &str) -> String {
        match self {
            Self::Outside(Some(holder)) => say::held_file(path, holder),
            Self::Outside(None) | Self::Excluded | Self::Own | Self::NotTheWorkers => path.into(),
            Self::Ignored => say::ignored_file(path),
            Self::Prepared => say::prepared_file(path),
            Self::BadName => say::bad_name(path),
            Self::LinkThatLeaves => say::link_that_leaves(path),
            Self::Submodule => say::edited_submodule(path),
        }
    }
}

/// An issue may change what its scope covers or, with no scope, whatever nobody else holds.
/// It never changes what its scope excludes.
pub(super) struct Bounds<'a> {
    prefix: &'a str,
    issue: &'a Report,
    scope: Scope,
    claims: Claims<'a>,
}

impl<'a> Bounds<'a> {
    pub fn new(repository: &'a Repository<'_>, issue: &'a Report, active: &'a [Report]) -> Self {
        Self {
            prefix: &repository.prefix,
            issue,
            scope: Scope::new(&issue.scope),
            claims: Claims::new(active.iter()),
        }
    }

    /// `path` is from the top of the repository.
    pub fn excludes(&self, path: &str) -> bool {
        let inside = path.strip_prefix(self.prefix);
        inside.is_some_and(|path| self.scope.excludes(path))
    }

    /// `path` is from the top of the repository. No scope reaches above the project.
    pub fn refuses(&self, path: &str) -> Option<Left> {
        let inside = path.strip_prefix(self.prefix);
        if inside.is_some_and(|path| self.scope.covers(path)) {
            return None;
        }
        let holders = inside.map_or(vec![], |path| self.claims.holding(path));
        let holder = holders.into_iter().find(|other| other.id != self.issue.id);
        if holder.is_none() && self.excludes(path) {
            return Some(Left::Excluded);
        }
        (holder.is_some() || !scope::is_open(&self.issue.scope))
            .then(|| Left::Outside(holder.map(|other| other.id.clone())))
    }
}
