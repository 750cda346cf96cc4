//! How outcomes name a report.

use super::Context;
use crate::{
    format::{
        record::{Document, Generation, Record},
        verdict::Verdict,
    },
    model::{Action, Report},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

/// A report's front matter with its `title`, `path` and `handle`.
#[derive(Clone, Debug)]
pub struct Entry {
    pub record: Box<Record>,
    pub path: String,
}

impl std::ops::Deref for Entry {
    type Target = Report;
    fn deref(&self) -> &Report {
        &self.record.report
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Named<'a, T> {
            #[serde(flatten)]
            values: T,
            title: &'a str,
            path: &'a str,
            handle: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            older_format: Option<Generation>,
        }
        let (title, path, handle) = (&*self.title, &*self.path, self.handle());
        let older_format =
            Some(self.record.generation).filter(|generation| *generation != Generation::Current);
        if self.record.as_typed.is_empty() {
            return Named {
                values: &self.record.report,
                title,
                path,
                handle,
                older_format,
            }
            .serialize(output);
        }
        let mut values = self.record.values();
        values.retain(|key, _| !["title", "path", "handle", "older_format"].contains(&&**key));
        Named {
            values,
            title,
            path,
            handle,
            older_format,
        }
        .serialize(output)
    }
}

impl JsonSchema for Entry {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Entry".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "The keys of report.json and any that were added by hand. A value that is not understood is given as typed; one that an older file lacks is null.",
            "type": "object",
            "properties": {
                "title": { "type": "string" },
                "path": { "type": "string" },
                "handle": { "type": "string" },
                "older_format": { "enum": ["early front matter", "plain Markdown"] },
            },
            "required": ["report_id", "report_type", "status", "title", "path", "handle"],
        })
    }
}

/// The outcome of a step on one report.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Written {
    pub report: Entry,
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Entry>,
    /// The handles of issues whose block this step lifted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unblocked: Vec<String>,
    /// The command that usually comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Verdict>,
}

impl Written {
    pub(super) fn new(context: &Context, action: Action, document: Document) -> Self {
        let next = crate::workflow::advice::next_step(document.report(), &context.settings().roles);
        Self {
            report: context.entry(document.record),
            action,
            solution: None,
            unblocked: vec![],
            next,
            result: None,
        }
    }

    /// Adds the result block.
    pub(super) fn concluding(
        self,
        status: crate::format::verdict::Outcome,
        artifacts: Vec<String>,
        summary: &str,
    ) -> Self {
        let (report, need_human_decision) =
            (self.report.path.clone(), self.report.needs_human.clone());
        Self {
            result: Some(Verdict {
                status,
                report,
                artifacts,
                summary: summary.into(),
                need_human_decision,
                findings: vec![],
            }),
            ..self
        }
    }
}

/// Stages a change of `document`, and reports it.
pub(super) fn apply(
    context: &Context,
    transaction: &mut crate::store::Transaction<'_>,
    document: &Document,
    change: crate::workflow::Change,
) -> crate::model::Result<Written> {
    let action = change.action;
    Ok(Written::new(
        context,
        action,
        transaction.change(document, change)?,
    ))
}
