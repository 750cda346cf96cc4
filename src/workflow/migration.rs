//! Brings one report to schema 1 without inventing anything: what is unknown claims the least, and
//! every value that is replaced stays on record in the file.

use super::{Change, evidence};
use crate::{
    format::{
        front::{self, Values},
        record::{Document, Generation, Record},
        rewrite::{self, Revision},
        sections::Section,
        splice,
    },
    model::{Action, Kind, ReportId, Result, Role, Settings, Status, Time},
};
use foldhash::HashMap;
use serde_json::Value;

/// The key under which a migrated file keeps its old front matter lines.
const RECORD_KEY: &str = "migrated_values";
/// Keys of real ledgers that hold links, although the protocol does not define them.
const LOOSE_LINKS: [&str; 3] = ["related_issue", "related_reports", "related_report"];

/// Every report's id after the migration, by its id before.
pub type Names = HashMap<ReportId, ReportId>;

pub struct Upgrade {
    pub change: Change,
    /// Calls that a person should look over.
    pub judgements: Vec<String>,
    /// Whether the file said nothing about verification.
    pub is_unverified: bool,
}

/// Replaces a verification that the status does not allow, or that has no evidence, and says why.
fn settle_verification(record: &Record, change: &mut Change) -> Option<String> {
    let report = &mut change.report;
    let is_legal = report.status.verifications().contains(&report.verification) && !evidence::lacks_evidence(report);
    if is_legal && record.flaw("verification_status").is_none() {
        return None;
    }
    let was = match record.values().get("verification_status") {
        Some(Value::String(was)) if evidence::lacks_evidence(report) => format!("was `{was}` with no evidence"),
        Some(Value::String(was)) => format!("was `{was}`, which status {} does not allow", report.status),
        _ => "was not recorded".into(),
    };
    report.verification = report.status.verifications()[0];
    let reason = format!("verification {was}, so it is {}", report.verification);
    report.evidence.push(format!("Migration: {reason}"));
    change.respell.push("verification_status".into());
    Some(reason)
}

fn follow(value: &Value, names: &Names) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| follow(item, names)).collect(),
        Value::String(link) => {
            let old = ReportId::named_by(link);
            names.get(&old).filter(|new| **new != old).map_or_else(|| value.clone(), |new| new.to_string().into())
        }
        other => other.clone(),
    }
}

/// The loose links that a rename changes, with their new values.
fn moved_links(record: &Record, names: &Names) -> Values {
    let links = record.as_typed.iter().filter(|(key, _)| LOOSE_LINKS.contains(&&**key));
    links
        .map(|(key, old)| (key, old, follow(old, names)))
        .filter(|(_, old, new)| *old != new)
        .map(|(key, _, new)| (key.clone(), new))
        .collect()
}

/// What a schema 1 report needs, if anything: links that follow renames, and an honest verification.
pub fn mend(record: &Record, names: &Names) -> Option<Upgrade> {
    let mut change = Change::new(&record.report, Action::Migrated);
    let judgement = settle_verification(record, &mut change);
    let mut replaced: Vec<String> = judgement.iter().cloned().collect();
    for link in change.report.links_mut() {
        if let Some(new) = names.get(link).filter(|new| *new != link) {
            replaced.push(format!("a link was {}", std::mem::replace(link, new.clone())));
        }
    }
    replaced.extend(moved_links(record, names).keys().map(|key| format!("{key} was {}", record.values()[key])));
    change.text = replaced.join("; ");
    (!replaced.is_empty()).then_some(Upgrade {
        change,
        judgements: judgement.into_iter().collect(),
        is_unverified: false,
    })
}

pub fn write_mended(
    document: &Document,
    revision: &Revision<'_>,
    names: &Names,
    settings: &Settings,
) -> Result<Document> {
    let (Document { record, text }, links) = (document, moved_links(&document.record, names));
    let entries = front::find(text).ok().flatten().map_or(vec![], |front| front.entries);
    let edits = entries.iter().filter_map(|entry| Some(entry.set(links.get(&*entry.key)?, true))).collect();
    rewrite::update(&Document::parse(&record.path, splice::apply(text, edits), &settings.roles)?, revision, settings)
}

/// An older report at schema 1. `times` are when it was created and last updated.
pub fn upgrade(record: &Record, names: &Names, times: [Time; 2], settings: &Settings) -> Upgrade {
    let mut change = Change::new(&record.report, Action::Migrated).because(&format!("from {}", record.generation));
    let (report, mut judgements) = (&mut change.report, vec![]);
    (report.id, report.version, report.migrated_from) =
        (names[&record.report.id].clone(), 0, Some(record.path.clone()));
    [report.created_at, report.updated_at] = times;
    if report.title.is_empty() {
        report.title = record.report.id.to_string();
    }
    if report.kind != Kind::Issue && report.status.is_active() {
        report.status = Status::Resolved;
    }
    if let Some(Value::String(was)) = record
        .flaw("status")
        .and_then(|_| record.values().remove("status"))
        .filter(|was| *was != report.status.to_string())
    {
        judgements.push(format!("status was `{was}`, and is now {}", report.status));
    }
    let is_known = |role: &Role| settings.roles.definition(role).is_some();
    if report.status.is_active() && !is_known(&report.owner) {
        judgements.push(format!("owner was `{}`, which is no role, so it is Main Thread", report.owner));
        report.clear_holder();
    }
    for role in [&mut report.owner, &mut report.created_by].into_iter().filter(|role| !is_known(role)) {
        *role = Role::MAIN;
    }
    for role in [&mut report.suggested_owner, &mut report.verifier, &mut report.verified_by] {
        role.take_if(|role| !is_known(role));
    }
    if report.status == Status::Open {
        let owner = std::mem::replace(&mut report.owner, Role::MAIN);
        report.suggested_owner = Some(owner).filter(|owner| !owner.is_main()).or(report.suggested_owner.take());
        report.clear_holder();
    }
    if report.status.is_active() {
        let missing = report.depends_on.iter().filter(|id| !names.contains_key(id));
        judgements.extend(missing.map(|id| format!("it depended on {id}, which does not exist, so that link is gone")));
    }
    report.depends_on = report.depends_on.iter().filter_map(|id| names.get(id).cloned()).collect();
    for link in [&mut report.found_in, &mut report.superseded_by, &mut report.solution_report] {
        *link = link.take().and_then(|id| names.get(&id).cloned());
    }
    let is_unverified = !matches!(record.values().get("verification_status"), Some(Value::String(_)));
    judgements.extend(settle_verification(record, &mut change).filter(|_| !is_unverified));
    Upgrade { change, judgements, is_unverified }
}

/// New front matter, the old body byte for byte, and a history after it.
pub fn write_upgraded(
    document: &Document,
    revision: &Revision<'_>,
    names: &Names,
    settings: &Settings,
) -> Result<Document> {
    let Document { record, text } = document;
    let mut values = front::values(revision.report);
    let is_flat =
        |value: &Value| value.as_array().map_or(!value.is_object(), |items| items.iter().all(Value::is_string));
    let is_key = |key: &str| key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') && key != RECORD_KEY;
    for (key, value) in
        record.as_typed.iter().filter(|(key, value)| record.flaw(key).is_none() && is_key(key) && is_flat(value))
    {
        values
            .entry(key)
            .or_insert_with(|| if LOOSE_LINKS.contains(&&**key) { follow(value, names) } else { value.clone() });
    }
    let written = format!("\n{}", front::render(&values, 0));
    if let Some(old) = front::find(text).ok().flatten().filter(|_| record.generation == Generation::Early) {
        let entries = old.entries.iter().map(|entry| splice::plain(text, entry.span.clone()));
        let comments = splice::lines(text, old.inside.clone())
            .filter(|line| line.text.trim_start().starts_with('#'))
            .map(|line| line.text.to_owned());
        let replaced: Vec<String> =
            entries.chain(comments).filter(|lines| !written.contains(&format!("\n{lines}\n"))).collect();
        values.extend((!replaced.is_empty()).then(|| (RECORD_KEY.into(), replaced.into())));
    }
    let front = format!("---\n{}---\n", front::render(&values, 0)).replace('\n', splice::line_end(text));
    let mut whole = front.clone() + text[record.body_start..].trim_start_matches(splice::BOM);
    if document.body().part(Section::History).is_some() {
        // The old section of that name is part of the body, so ours goes after it.
        whole = splice::apply(
            &whole,
            vec![splice::append(&whole, &format!("## {}", Section::History.heading(settings.language)))],
        );
    }
    rewrite::finish(whole, front.len(), revision, settings)
}
