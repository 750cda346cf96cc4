//! Reads a report file of any generation into a [`Record`].

use super::{
    fields::{AsTyped, Fields, Flaw, FlawKind},
    front::{self, Values},
    layout,
    mapping::{Cause, Fault},
    sections, splice,
};
use crate::{
    model::{
        Code, Error, Kind, Priority, Report, ReportId, Result, Role, Roles, Status, Time,
        report::SCHEMA_VERSION, words::words,
    },
    model::{CommitId, Word, proof::Grade},
    wording::{Suggestion, format as say},
};

words!(Generation, "generation" { Current = "schema 1", Early = "early front matter", Plain = "plain Markdown" });

/// What a file says, without its text.
#[derive(Clone, Debug)]
pub struct Record {
    pub path: String,
    pub generation: Generation,
    pub report: Report,
    pub flaws: Vec<Flaw>,
    pub as_typed: AsTyped,
    pub body_start: usize,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub record: Record,
    pub text: String,
}

/// A file that exists but cannot be read. Its id stays taken and it is never overwritten.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub path: String,
    pub line: usize,
    pub cause: Cause,
    pub message: String,
}

impl Unreadable {
    pub fn new(path: &str, message: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            line: 1,
            cause: Cause::Syntax,
            message: message.into(),
        }
    }

    pub fn from_fault(path: &str, text: &str, fault: Fault) -> Self {
        Self {
            path: path.into(),
            line: splice::line_number(text, fault.at),
            cause: fault.cause,
            message: fault.message,
        }
    }

    pub fn id(&self) -> ReportId {
        ReportId::named_by(&self.path)
    }
}

impl From<Unreadable> for Error {
    fn from(file: Unreadable) -> Self {
        let hint = match file.cause {
            Cause::Syntax => say::correct_by_hand(Suggestion::to("validate")),
            Cause::ConflictMarker => say::merge_or_settle(Suggestion::to("merge")),
        };
        Code::InvalidFile.error(
            format!("{}:{}: {}", file.path, file.line, file.message),
            hint,
        )
    }
}

/// Keys that a write builds on, so it cannot go ahead while one of them is not understood.
const ESSENTIAL: [&str; 6] = [
    "schema_version",
    "report_id",
    "report_type",
    "status",
    "owner",
    "version",
];

impl Record {
    pub fn parse(path: &str, text: &str, roles: &Roles) -> std::result::Result<Self, Unreadable> {
        Self::read(path, text, roles).map_err(|fault| Unreadable::from_fault(path, text, fault))
    }

    fn read(path: &str, text: &str, roles: &Roles) -> std::result::Result<Self, Fault> {
        let front = front::find(text)?;
        let (entries, body_start) = front
            .as_ref()
            .map_or((&[][..], 0), |front| (&front.entries, front.body_start));
        if splice::is_blank(text) {
            return Err(Fault::syntax(0, say::file_is_empty()));
        }
        let has = |key: &str| entries.iter().any(|entry| entry.key == key);
        let generation = match &front {
            None => Generation::Plain,
            Some(_) if has("schema_version") || (has("report_id") && has("version")) => {
                Generation::Current
            }
            Some(_) => Generation::Early,
        };
        let id = ReportId::named_by(path);
        let mut fields = Fields::new(text, entries);
        if let Some(newer) = fields
            .number("schema_version", 1)
            .filter(|version| *version != SCHEMA_VERSION)
        {
            let at = entries
                .iter()
                .find(|entry| entry.key == "schema_version")
                .map_or(0, |entry| entry.span.start);
            return Err(Fault::syntax(at, say::newer_schema(newer, SCHEMA_VERSION)));
        }
        if let Some(stated) = fields.id("report_id").filter(|stated| *stated != *id) {
            let at = entries
                .iter()
                .find(|entry| entry.key == "report_id")
                .map_or(0, |entry| entry.span.start);
            fields.flaw(
                FlawKind::BadValue,
                "report_id",
                at,
                say::id_differs_from_name(&stated, &id),
            );
        }
        let kind = fields
            .word("report_type")
            .unwrap_or_else(|| kind_from_name(&id, path));
        let title = sections::title(text, body_start)
            .map_or_else(String::new, |range| text[range].to_owned());
        let mut report = Report::new(id, kind, title, Role::MAIN);
        read_keys(
            &mut report,
            &mut fields,
            roles,
            layout::folder_status(path).unwrap_or(Status::Archived),
        );
        let (flaws, as_typed) = fields.finish()?;
        let mut record = Self {
            path: path.into(),
            generation,
            report,
            flaws,
            as_typed,
            body_start,
        };
        if generation != Generation::Current {
            if record.report.title.is_empty() {
                let stated = record
                    .as_typed
                    .iter()
                    .find(|(key, _)| key == "title")
                    .and_then(|(_, title)| title.as_str());
                record.report.title = crate::model::text::gist(
                    stated.unwrap_or_default(),
                    crate::model::limits::LINE_BYTES,
                );
            }
            if let Some(priority) = record.unread("priority").and_then(Priority::read_informal) {
                record.report.priority = priority;
            }
            // Only for ordering: these times have no zone, and are shown as typed.
            let zone = jiff::tz::TimeZone::UTC;
            let [created, updated] = ["created_at", "updated_at"]
                .map(|key| Time::read_local(&record.local_time(key)?, &zone));
            record.report.created_at = created.unwrap_or(record.report.created_at);
            record.report.updated_at = updated.unwrap_or(record.report.updated_at);
        }
        Ok(record)
    }

    /// The text of a value that was not understood, unless it is blank.
    pub fn unread(&self, key: &str) -> Option<&str> {
        let (_, value) = self.as_typed.iter().find(|(name, _)| name == key)?;
        value.as_str().filter(|text| !text.trim().is_empty())
    }

    /// An older file's time without a zone: as typed, or else from a name like `20260710-1905-…`.
    pub fn local_time(&self, key: &str) -> Option<String> {
        let typed = self
            .as_typed
            .iter()
            .find(|(name, _)| name == key)?
            .1
            .as_str();
        let from_name =
            || jiff::civil::DateTime::strptime("%Y%m%d-%H%M", self.report.id.get(..13)?).ok();
        typed
            .and_then(|text| text.replace('/', "-").parse().ok())
            .or_else(from_name)
            .map(|time| time.to_string())
    }

    pub fn flaw(&self, key: &str) -> Option<&Flaw> {
        self.flaws.iter().find(|flaw| {
            flaw.key == key && !matches!(flaw.kind, FlawKind::Spelling | FlawKind::YamlAmbiguous)
        })
    }

    /// The front matter as a reader should see it: what was not understood is as typed.
    pub fn values(&self) -> Values {
        let mut values = front::values(&self.report);
        let is_derived = |key: &str, value: &serde_json::Value| {
            value.is_null() && ["report_id", "report_type", "status"].contains(&key)
        };
        for (key, value) in self
            .as_typed
            .iter()
            .filter(|(key, value)| !is_derived(key, value))
        {
            if !(value.is_null() && values.get(key).is_some_and(|known| known.is_array())) {
                values.insert(key.clone(), value.clone());
            }
        }
        values
    }

    pub fn require_writable(&self) -> Result<()> {
        if self.generation != Generation::Current {
            let message = say::older_format(&self.path, self.generation);
            return Code::OlderFormat.fail(message, say::run(Suggestion::to("migrate")));
        }
        let is_essential = |flaw: &&Flaw| match flaw.kind {
            FlawKind::Contradiction => true,
            FlawKind::MissingKey | FlawKind::BadValue => ESSENTIAL.contains(&&*flaw.key),
            FlawKind::UnknownRole | FlawKind::Spelling | FlawKind::YamlAmbiguous => false,
        };
        match self.flaws.iter().find(is_essential) {
            Some(flaw) => Err(Unreadable {
                line: flaw.line,
                ..Unreadable::new(&self.path, &flaw.message)
            }
            .into()),
            None => Ok(()),
        }
    }
}

fn read_keys(report: &mut Report, fields: &mut Fields<'_, '_>, roles: &Roles, folder: Status) {
    report.status = fields.word("status").unwrap_or(folder);
    report.owner = fields.role("owner", roles).unwrap_or(Role::MAIN);
    report.created_by = fields.role("created_by", roles).unwrap_or(Role::MAIN);
    report.priority = fields.word("priority").unwrap_or(Priority::Medium);
    report.version = fields.number("version", 1).unwrap_or(0);
    report.agent_id = fields.text("agent_id");
    report.thread_id = fields.text("thread_id");
    report.created_at = fields.time("created_at").unwrap_or_default();
    report.updated_at = fields.time("updated_at").unwrap_or(report.created_at);
    report.depends_on = fields.links("depends_on");
    report.related_files = fields.list("related_files");
    report.verification = fields
        .word("verification_status")
        .unwrap_or(report.status.verifications()[0]);
    report.evidence = fields.list("verification_evidence");
    fields.required = false;
    report.suggested_owner = fields.role("suggested_owner", roles);
    report.claimed_at = fields.time("claimed_at");
    report.found_in = fields.link("found_in");
    report.scope = fields.list("scope");
    report.checks = fields.list("checks");
    report.check_digests = fields.list("check_digests");
    report.verifier = fields.role("verifier", roles);
    report.verified_by = fields.role("verified_by", roles);
    report.base = fields.if_ours("base", CommitId::read);
    report.work = fields.if_ours("work", CommitId::read);
    report.landed = fields.if_ours("landed", CommitId::read);
    report.proof = fields.if_ours("proof", Grade::read);
    report.attempts = fields.number("attempts", 0).unwrap_or(0);
    report.blocked_on = fields.link("blocked_on");
    report.needs_human = fields.text("needs_human");
    report.gate = fields.word("gate");
    report.dropped = fields.text("dropped");
    report.superseded_by = fields.link("superseded_by");
    report.solution_report = fields.link("solution_report");
    report.task_id = fields.text("task_id");
    report.task_type = fields.text("task_type");
    report.migrated_from = fields.text("migrated_from");
}

/// Older files carry their type somewhere in the name; the first one named counts. In an active
/// folder such a word is more likely the subject, as in `summary-page-blank`.
fn kind_from_name(id: &ReportId, path: &str) -> Kind {
    if layout::folder_status(path).is_some_and(Status::is_active) {
        return Kind::Issue;
    }
    let named = id.split('-').find_map(|word| match word {
        "issue" => Some(Kind::Issue),
        "solution" => Some(Kind::Solution),
        "summary" => Some(Kind::Summary),
        _ => None,
    });
    named.unwrap_or(Kind::Issue)
}

impl Document {
    pub fn parse(path: &str, text: String, roles: &Roles) -> std::result::Result<Self, Unreadable> {
        Ok(Self {
            record: Record::parse(path, &text, roles)?,
            text,
        })
    }

    pub fn report(&self) -> &Report {
        &self.record.report
    }

    pub fn body(&self) -> sections::Body<'_> {
        sections::Body::new(&self.text, self.record.body_start)
    }

    pub fn history(&self) -> Vec<crate::model::Event> {
        super::history::read(&self.body())
    }

    /// The events of this document that `other` does not have.
    pub fn history_missing_from(&self, other: &Self) -> Vec<crate::model::Event> {
        let mut known: std::collections::HashMap<u64, Vec<crate::model::Event>> =
            std::collections::HashMap::new();
        for event in other.history() {
            known.entry(event.version).or_default().push(event);
        }
        let is_known = |event: &crate::model::Event| {
            known
                .get(&event.version)
                .into_iter()
                .flatten()
                .any(|other| other.is_same_step(event) && other.says_the_same(event))
        };
        self.history()
            .into_iter()
            .filter(|event| !is_known(event))
            .collect()
    }

    /// The events that still count.
    pub fn steps_in_force(&self) -> Vec<crate::model::Event> {
        crate::model::history::in_force(self.history())
    }
}
