//! `report edit`.

use crate::{
    commands::{Written, new, written::apply},
    context::Context,
    model::{Code, Handle, Line, Priority, Report, ReportId, Result, Text, text::strings},
    store::Transaction,
    workflow::{
        editing::{self, Amendment},
        readiness::Claims,
    },
};
use std::collections::HashMap;

/// Each field that is `Some` replaces what the report has.
#[derive(Debug, Default)]
pub struct Edit {
    pub title: Option<Line>,
    pub body: Option<Text>,
    pub priority: Option<Priority>,
    pub files: Option<Vec<Line>>,
    pub accept: Option<Vec<Text>>,
    pub depends_on: Option<Vec<Handle>>,
    pub scope: Option<Vec<Line>>,
    pub checks: Option<Vec<Text>>,
}

pub fn edit(context: &Context, handle: &Handle, edit: &Edit) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let amendment = Amendment {
            title: edit.title.clone().map(Into::into),
            body: edit.body.clone().map(Into::into),
            priority: edit.priority,
            files: edit
                .files
                .as_deref()
                .map(|paths| context.project_paths(paths)),
            criteria: edit.accept.clone().map(strings),
            depends_on: edit
                .depends_on
                .as_deref()
                .map(|names| new::links(transaction, names))
                .transpose()?,
            scope: edit
                .scope
                .as_deref()
                .map(|globs| context.project_paths(globs)),
            checks: edit.checks.clone().map(strings),
        };
        let (scope, checks) = (amendment.scope.as_deref(), amendment.checks.as_deref());
        editing::require_usable(
            scope.unwrap_or_default(),
            checks.unwrap_or_default(),
            context.settings(),
        )?;
        let change = editing::edit(&document, amendment, transaction.turn)?;
        let (before, after) = (document.report(), &change.report);
        require_no_new_cycle(transaction, before, after)?;
        let taken = if after.is_claimed() && after.scope != before.scope {
            transaction.taken_issues()?
        } else {
            vec![]
        };
        if let Some(other) = Claims::new(taken.iter()).overlapping(after) {
            let message = format!(
                "that scope overlaps {}, which {} holds",
                other.id,
                other.worker()
            );
            return Code::Held.fail(
                message,
                format!("narrow it, or wait: teamctl wait {}", other.id),
            );
        }
        apply(context, transaction, &document, change)
    })
}

pub(crate) fn require_no_new_cycle(
    transaction: &Transaction<'_>,
    before: &Report,
    after: &Report,
) -> Result<()> {
    let added: Vec<ReportId> = after
        .depends_on
        .iter()
        .filter(|id| !before.depends_on.contains(id))
        .cloned()
        .collect();
    if added.is_empty() {
        return Ok(());
    }
    let issues = transaction.active_issues()?;
    let active: HashMap<&ReportId, &[ReportId]> = issues
        .iter()
        .map(|issue| (&issue.id, &issue.depends_on[..]))
        .collect();
    editing::require_acyclic(&after.id, &added, |id| {
        active.get(id).copied().unwrap_or_default()
    })
}
