//! `report edit`.

use crate::{
    commands::{Request, Written, new, written::apply},
    context::Context,
    model::words::words,
    model::{Code, Handle, Line, Priority, Report, ReportId, Result, Text, text::strings},
    store::Transaction,
    wording::{Suggestion, commands as say},
    workflow::{
        editing::{self, Amendment},
        readiness::Claims,
    },
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashMap;

words!(List, "list" { File = "file", Accept = "accept", DependsOn = "depends-on", Scope = "scope", Check = "check" });

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// The new title; the id stays
    #[arg(long, value_name = "TEXT")]
    pub title: Option<Line>,
    /// What happens, how to reproduce it and what it affects
    #[arg(long, value_name = "TEXT")]
    pub body: Option<Text>,
    /// How urgent it is
    #[arg(long)]
    pub priority: Option<Priority>,
    /// A file that it concerns
    #[arg(long = "file", value_name = "PATH")]
    pub files: Option<Vec<Line>>,
    /// An acceptance criterion
    #[arg(long, value_name = "TEXT")]
    pub accept: Option<Vec<Text>>,
    /// An issue that must be verified first
    #[arg(long, value_name = "ID")]
    pub depends_on: Option<Vec<Handle>>,
    /// Files that the holder may change; overlapping claims are refused
    #[arg(long, value_name = "GLOB")]
    pub scope: Option<Vec<Line>>,
    /// A command that must pass, or @name from [checks] in the settings
    #[arg(long = "check", value_name = "CMD")]
    #[serde(skip)]
    pub checks: Option<Vec<Text>>,
    /// The kind of work, such as implement or investigate
    #[arg(long, value_name = "TYPE")]
    #[serde(skip)]
    pub task_type: Option<Line>,
    /// The role that is to check the work; default: the one that filed it
    #[arg(long, value_name = "ROLE")]
    pub verifier: Option<String>,
    /// Empty this list
    #[arg(long, value_name = "LIST")]
    #[serde(skip)]
    pub clear: Vec<List>,
}

impl Edit {
    /// What a list is to hold, if it changes.
    fn replacing<'a, T>(&self, list: List, given: &'a Option<Vec<T>>) -> Result<Option<&'a [T]>> {
        match given {
            Some(_) if self.clear.contains(&list) => {
                Code::Usage.fail(say::replaces_already(list), say::leave_out_clear(list))
            }
            None if self.clear.contains(&list) => Ok(Some(&[])),
            given => Ok(given.as_deref()),
        }
    }
}

impl Request for Edit {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let files = self.replacing(List::File, &self.files)?;
        let criteria = self.replacing(List::Accept, &self.accept)?;
        let depends_on = self.replacing(List::DependsOn, &self.depends_on)?;
        let scope = self.replacing(List::Scope, &self.scope)?;
        let checks = self.replacing(List::Check, &self.checks)?;
        context.write(|transaction| {
            let document = transaction.load_versioned(&self.id)?;
            let amendment = Amendment {
                title: self.title.clone().map(Into::into),
                body: self.body.clone().map(Into::into),
                priority: self.priority,
                files: files.map(|paths| context.project_paths(paths)),
                criteria: criteria.map(|items| strings(items.to_vec())),
                depends_on: depends_on
                    .map(|names| new::links(transaction, names))
                    .transpose()?,
                scope: scope.map(|globs| context.project_globs(globs)),
                checks: checks.map(|commands| strings(commands.to_vec())),
                task_type: self.task_type.clone().map(Into::into),
                verifier: self
                    .verifier
                    .as_deref()
                    .map(|role| context.role(role))
                    .transpose()?,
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
                let wait = Suggestion::to("wait").id(&other.id);
                return Code::Held.fail(
                    say::scope_overlaps(&other.id, other.worker()),
                    say::narrow_or_wait(wait),
                );
            }
            if criteria.is_some_and(|items| !items.is_empty()) {
                context.remark(say::criteria_replaced());
            }
            apply(context, transaction, &document, change)
        })
    }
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
