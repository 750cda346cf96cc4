//! `report new`.

use crate::{
    commands::{Request, Written},
    context::Context,
    format::{rewrite::BodyEdit, sections::Section},
    model::{
        Action, Code, Handle, Kind, Line, Object, Priority, Report, ReportId, Result, Status, Text,
        text::strings,
    },
    store::View,
    wording::{Suggestion, commands as say},
    workflow::{Change, digests, editing::require_usable},
};
use schemars::JsonSchema;
use serde::Deserialize;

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

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct New {
    /// One line; enough by itself
    pub title: Line,
    /// What happens, how to reproduce it and what it affects
    #[arg(long, value_name = "TEXT")]
    pub body: Option<Text>,
    /// How urgent it is; default: medium
    #[arg(long)]
    pub priority: Option<Priority>,
    /// A file that it concerns
    #[arg(long = "file", value_name = "PATH")]
    #[serde(default)]
    pub files: Vec<Line>,
    /// An acceptance criterion
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub accept: Vec<Text>,
    /// An issue that must be verified first
    #[arg(long, value_name = "ID")]
    #[serde(default)]
    pub depends_on: Vec<Handle>,
    /// Files that the holder may change; overlapping claims are refused
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    pub scope: Vec<Line>,
    /// A command that must pass, or @name from [checks] in the settings
    #[arg(long = "check", value_name = "CMD")]
    #[serde(skip)]
    pub checks: Vec<Text>,
    /// The role that should take it
    #[arg(long, value_name = "ROLE")]
    pub suggest: Option<String>,
    /// The kind of work, such as implement or investigate
    #[arg(long, value_name = "TYPE")]
    #[serde(skip)]
    pub task_type: Option<Line>,
    /// The role that is to check the work; default: the one that filed it
    #[arg(long, value_name = "ROLE")]
    pub verifier: Option<String>,
    /// The id after `issue-`; default: from the title
    #[arg(long)]
    pub slug: Option<String>,
    /// The report that you were working on
    #[arg(long, value_name = "ID")]
    pub found_in: Option<Handle>,
}

impl New {
    pub fn titled(title: Line) -> Self {
        Self {
            title,
            body: None,
            priority: None,
            files: vec![],
            accept: vec![],
            depends_on: vec![],
            scope: vec![],
            checks: vec![],
            suggest: None,
            task_type: None,
            verifier: None,
            slug: None,
            found_in: None,
        }
    }
}

impl Request for New {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let wanted = match &self.slug {
            Some(slug) => ReportId::from_slug(Kind::Issue, slug)?,
            None => ReportId::from_title(Kind::Issue, &self.title),
        };
        let mut issue = Report::new(
            wanted,
            Kind::Issue,
            self.title.to_string(),
            context.actor.role().clone(),
        );
        issue.priority = self.priority.unwrap_or(issue.priority);
        issue.suggested_owner = self
            .suggest
            .as_deref()
            .map(|role| context.role(role))
            .transpose()?;
        issue.verifier = self
            .verifier
            .as_deref()
            .map(|role| context.role(role))
            .transpose()?;
        issue.related_files = context.project_paths(&self.files);
        issue.scope = context.project_globs(&self.scope);
        issue.task_type = self.task_type.clone().map(Into::into);
        digests::set_checks(&mut issue, strings(self.checks.clone()), context.settings());
        require_usable(&issue.scope, &issue.checks, context.settings())?;

        // The branch tells apart two issues that were filed alike in the same second.
        let origin = context.branch();
        context.write(|transaction| {
            let twin = if self.slug.is_none() {
                active_titled(transaction, &self.title)?
            } else {
                None
            };
            if let Some(twin) = twin {
                let note = Suggestion::to("note")
                    .id(&twin.id)
                    .positional("text", "TEXT");
                return Code::Duplicate
                    .fail(say::same_title(twin.handle()), say::note_or_slug(note));
            }
            let mut change = Change {
                object: Object::Origin(origin.clone()),
                ..Change::new(&issue, Action::Created)
            };
            change.report.id = transaction.free_id(&issue.id);
            change.report.depends_on = links(transaction, &self.depends_on)?;
            change.report.found_in =
                links(transaction, self.found_in.as_slice())?
                    .pop()
                    .or_else(|| {
                        Some(ReportId::named_by(context.managed.as_ref()?))
                            .filter(|id| transaction.is_taken(id))
                    });
            change.body.push(BodyEdit::List(
                Section::Criteria,
                strings(self.accept.clone()),
            ));
            let document = transaction.create(change, self.body.as_deref().unwrap_or_default())?;
            Ok(Written::new(context, Action::Created, document).minding_readiness(transaction))
        })
    }
}
