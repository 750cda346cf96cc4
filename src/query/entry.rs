//! How outcomes name a report.

use crate::{
    context::Context,
    format::record::{Generation, Record},
    model::Report,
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

impl Context {
    pub fn entry(&self, record: impl Into<Box<Record>>) -> Entry {
        let record = record.into();
        Entry {
            path: self.shown(&record.path),
            record,
        }
    }
}
