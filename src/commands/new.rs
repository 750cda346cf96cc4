//! `report new`.

use crate::{
    commands::Written,
    context::Context,
    format::{rewrite::BodyEdit, sections::Section},
    model::{
        Action, Code, Handle, Kind, Line, Priority, Report, ReportId, Result, Status, Text,
        text::strings,
    },
    store::View,
    workflow::Change,
    workflow::editing::require_usable,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Details {
    pub body: Option<Text>,
    pub priority: Option<Priority>,
    /// The role that should take it
    pub suggest: Option<String>,
    pub slug: Option<String>,
    pub found_in: Option<Handle>,
    pub files: Vec<Line>,
    /// Acceptance criteria
    pub accept: Vec<Text>,
    pub depends_on: Vec<Handle>,
    /// Globs that the holder may change
    pub scope: Vec<Line>,
    #[serde(skip)]
    pub checks: Vec<Text>,
}

/// The ids that these names stand for, each once.
pub(crate) fn links(view: &View<'_>, names: &[Handle]) -> Result<Vec<ReportId>> {
    let mut ids = Vec::new();
    for name in names {
        let id = view.find(name)?.record.report.id;
        ids.extend((!ids.contains(&id)).then_some(id));
    }
    Ok(ids)
}

/// An active issue with this title, in any letter case.
fn active_titled(view: &View<'_>, title: &str) -> Result<Option<Report>> {
    let title = title.to_lowercase();
    let paths = view.reports_in(&[Status::Open, Status::Assigned])?;
    let is_twin = |issue: &Report| issue.is_active_issue() && issue.title.to_lowercase() == title;
    let twins = view
        .scan(&paths, |record, _| Some(record.report).filter(is_twin))
        .items;
    Ok(twins.into_iter().min_by(|a, b| a.id.cmp(&b.id)))
}

pub fn new(context: &Context, title: &Line, details: &Details) -> Result<Written> {
    let wanted = match &details.slug {
        Some(slug) => ReportId::from_slug(Kind::Issue, slug)?,
        None => ReportId::from_title(Kind::Issue, title),
    };
    let mut issue = Report::new(
        wanted,
        Kind::Issue,
        title.to_string(),
        context.actor.role().clone(),
    );
    issue.priority = details.priority.unwrap_or(issue.priority);
    issue.suggested_owner = details
        .suggest
        .as_deref()
        .map(|role| context.role(role))
        .transpose()?;
    issue.related_files = context.project_paths(&details.files);
    (issue.scope, issue.checks) = (
        context.project_paths(&details.scope),
        strings(details.checks.clone()),
    );
    require_usable(&issue.scope, &issue.checks, context.settings())?;

    // The branch tells apart two issues that were filed alike in the same second.
    let origin = context.branch();
    context.write(|transaction| {
        let twin = if details.slug.is_none() {
            active_titled(transaction, title)?
        } else {
            None
        };
        if let Some(twin) = twin {
            let hint = format!(
                "add to it with `teamctl report note {} TEXT`, or file another with --slug NAME",
                twin.id
            );
            return Code::Duplicate.fail(
                format!("{} is active and has the same title", twin.handle()),
                hint,
            );
        }
        let mut change = Change {
            object: origin.to_string(),
            ..Change::new(&issue, Action::Created)
        };
        change.report.id = transaction.free_id(&issue.id);
        change.report.depends_on = links(transaction, &details.depends_on)?;
        change.report.found_in = links(transaction, details.found_in.as_slice())?
            .pop()
            .or_else(|| {
                Some(ReportId::named_by(context.managed.as_ref()?))
                    .filter(|id| transaction.is_taken(id))
            });
        change.body.push(BodyEdit::List(
            Section::Criteria,
            strings(details.accept.clone()),
        ));
        let document = transaction.create(change, details.body.as_deref().unwrap_or_default())?;
        Ok(Written::new(context, Action::Created, document))
    })
}
