//! `scope`: what git shows as changed, against what an issue may change.

use crate::{
    context::Context,
    format::record::Document,
    model::{Code, Handle, Origin, ReportId, Result},
    query::Entry,
    store::root::Reason,
    workflow::{readiness::Claims, scope::Scope},
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Outside {
    pub path: String,
    /// The claimed issue whose scope covers the file.
    pub held_by: Option<ReportId>,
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

pub fn scope(context: &Context, handle: &Handle) -> Result<Compared> {
    let document = context.read()?.find(handle)?;
    if context.location.checkout.is_none() {
        return Code::Git.fail(
            "this project is not a git checkout, so its changes cannot be seen",
            "run `git init`, or name them to resolve with --changed",
        );
    }
    let changed = changed_files(context, &document)?;
    let (issue, active) = (document.report(), context.read()?.active()?);
    let (own, claims) = (
        Scope::new(&issue.scope),
        Claims::new(active.items.iter().map(|record| &record.report)),
    );
    let (mut inside, mut outside) = (vec![], vec![]);
    for path in changed {
        let held_by = claims
            .holding(&path)
            .into_iter()
            .find(|other| other.id != issue.id)
            .map(|other| other.id.clone());
        // An issue with no scope may change whatever nobody else holds.
        if own.covers(&path) || (issue.scope.is_empty() && held_by.is_none()) {
            inside.push(path)
        } else {
            outside.push(Outside { path, held_by })
        }
    }
    Ok(Compared {
        report: context.entry(document.record),
        inside,
        outside,
    })
}
