//! What an issue may change, and `scope`, which compares that with what has changed.

use super::changes::{self, Changes, Left};
use crate::{
    context::Context,
    model::{Code, Handle, Report, ReportId, Result},
    query::Entry,
    store::repository::Repository,
    wording::workspace as say,
    workflow::{readiness::Claims, scope::Scope},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

#[derive(Serialize, JsonSchema)]
pub struct Outside {
    pub path: String,
    /// The claimed issue whose scope covers the file.
    pub held_by: Option<ReportId>,
}

impl fmt::Display for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Left::Outside(self.held_by.clone()).describe(&self.path))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    pub report: Entry,
    pub inside: Vec<String>,
    /// If there are any, the exit status is 1.
    pub outside: Vec<Outside>,
}

/// An issue may change what its scope covers or, with no scope, whatever nobody else holds.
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

    /// `path` is from the top of the repository. No scope reaches above the project.
    pub fn refuses(&self, path: &str) -> Option<Left> {
        let inside = path.strip_prefix(self.prefix);
        if inside.is_some_and(|path| self.scope.covers(path)) {
            return None;
        }
        let holders = inside.map_or(vec![], |path| self.claims.holding(path));
        let holder = holders.into_iter().find(|other| other.id != self.issue.id);
        (holder.is_some() || !self.issue.scope.is_empty())
            .then(|| Left::Outside(holder.map(|other| other.id.clone())))
    }
}

pub fn scope(context: &Context, handle: &Handle) -> Result<Compared> {
    let document = context.read()?.find(handle)?;
    let not_in_git = || Code::Git.error(say::not_a_checkout(), say::init_or_name_changes());
    let repository = context.repository().ok_or_else(not_in_git)?;
    let checkout =
        changes::checkout_of(context, &repository, &document.report().id).ok_or_else(not_in_git)?;
    let changes = Changes::find(context, &repository, checkout, &document, None)?;
    let outside = |(path, left): (&String, &Left)| match left {
        Left::Outside(holder) => Some(Outside {
            path: repository.project_path(path),
            held_by: holder.clone(),
        }),
        _ => None,
    };
    Ok(Compared {
        inside: changes
            .taken()
            .map(|(path, _)| repository.project_path(path))
            .collect(),
        outside: changes.left().filter_map(outside).collect(),
        report: context.entry(document.record),
    })
}
