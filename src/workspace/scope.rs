//! `scope`: what git shows as changed, against what an issue may change.

use crate::{
    context::Context,
    format::record::Document,
    model::{Code, Handle, Origin, Report, ReportId, Result},
    query::Entry,
    store::root::Reason,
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
        match &self.held_by {
            Some(holder) => f.write_str(&say::held_file(&self.path, holder)),
            None => f.write_str(&self.path),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    pub report: Entry,
    pub inside: Vec<String>,
    /// If there are any, the exit status is 1.
    pub outside: Vec<Outside>,
}

/// The caller's uncommitted files, and those that it has committed since the issue was claimed.
pub(crate) fn changed_files(context: &Context, issue: &Document) -> Result<Vec<String>> {
    let mut bases: Vec<String> = Origin::of(&issue.steps_in_force())
        .commit
        .into_iter()
        .collect();
    if context.location.reason == Reason::MainCheckout {
        // In a worktree, what the main checkout has is not this worker's, even after a rebase.
        let main =
            crate::git::head::Checkout::containing(context.root()).and_then(|main| main.commit());
        bases.extend(main);
    }
    let head = context
        .location
        .checkout
        .as_ref()
        .and_then(|checkout| checkout.commit());
    let is_at_base = head.is_some_and(|head| bases.iter().any(|base| head.starts_with(base)));
    context
        .git()
        .changed_since(if is_at_base { &[] } else { &bases })
}

/// Divides paths from the project root into those that `issue` may change and the rest. An issue with
/// no scope may change whatever nobody else holds.
pub(crate) fn divide(
    context: &Context,
    issue: &Report,
    paths: Vec<String>,
) -> Result<(Vec<String>, Vec<Outside>)> {
    let active = context.read()?.active()?;
    let claims = Claims::new(active.items.iter().map(|record| &record.report));
    let own = Scope::new(&issue.scope);
    let mut inside = vec![];
    let mut outside = vec![];
    for path in paths {
        let held_by = claims
            .holding(&path)
            .into_iter()
            .find(|other| other.id != issue.id)
            .map(|other| other.id.clone());
        if own.covers(&path) || (issue.scope.is_empty() && held_by.is_none()) {
            inside.push(path)
        } else {
            outside.push(Outside { path, held_by })
        }
    }
    Ok((inside, outside))
}

pub fn scope(context: &Context, handle: &Handle) -> Result<Compared> {
    let document = context.read()?.find(handle)?;
    if context.location.checkout.is_none() {
        return Code::Git.fail(say::not_a_checkout(), say::init_or_name_changes());
    }
    let changed = changed_files(context, &document)?;
    let (inside, outside) = divide(context, document.report(), changed)?;
    Ok(Compared {
        report: context.entry(document.record),
        inside,
        outside,
    })
}
