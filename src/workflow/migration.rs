//! Brings one report to schema 1 without inventing anything: what is unknown claims the least, and
//! every value that is replaced stays on record in the file.

mod links;
mod names;
mod old_queue;
mod settling;

pub use names::Names;
pub use old_queue::OldQueue;

use super::Change;
use crate::{
    format::{
        front::{self, Values},
        record::{Document, Generation, Record},
        rewrite::{self, Revision},
        sections::Section,
        splice,
    },
    model::{Action, Kind, Priority, Result, Role, Settings, Status, Time},
    wording::workflow as say,
};
use serde_json::Value;

/// The key under which a migrated file keeps its old front matter lines.
const RECORD_KEY: &str = "migrated_values";

pub struct Upgrade {
    pub change: Change,
    /// Calls that a person should look over.
    pub judgements: Vec<String>,
    /// What each replaced value was. A schema 1 file keeps these in its history.
    replaced: Vec<String>,
    /// The new values of the links under keys that the protocol does not define.
    pub loose_links: Values,
    /// Whether an older file said nothing about verification.
    pub is_unverified: bool,
    /// False for a schema 1 file that stays as it is.
    pub is_needed: bool,
}

impl Upgrade {
    fn of(record: &Record) -> Self {
        Self {
            change: Change::new(&record.report, Action::Migrated),
            judgements: vec![],
            replaced: vec![],
            loose_links: Values::new(),
            is_unverified: false,
            is_needed: true,
        }
    }
}

/// What a schema 1 report needs: links that follow renames, a priority that the protocol knows, and
/// an honest verification. `queued` is the priority in its row of the old queue.
pub fn mend(document: &Document, names: &Names, queued: Option<Priority>) -> Upgrade {
    let record = &document.record;
    let mut upgrade = Upgrade::of(record);
    let reason = settling::verification(record, &mut upgrade);
    upgrade.judgements.extend(reason);
    settling::priority(record, queued, &mut upgrade);
    links::follow(document, names, &mut upgrade);
    upgrade.change.text = upgrade.replaced.join("; ");
    upgrade.is_needed = !upgrade.replaced.is_empty();
    upgrade
}

pub fn write_mended(
    document: &Document,
    revision: &Revision<'_>,
    loose_links: &Values,
    settings: &Settings,
) -> Result<Document> {
    let Document { record, text } = document;
    let entries = front::find(text)
        .ok()
        .flatten()
        .map_or(vec![], |front| front.entries);
    let edits = entries
        .iter()
        .filter_map(|entry| Some(entry.set(loose_links.get(&*entry.key)?, true)))
        .collect();
    rewrite::update(
        &Document::parse(&record.path, splice::apply(text, edits), &settings.roles)?,
        revision,
        settings,
    )
}

/// An older report at schema 1. `times` are when it was created and last updated.
pub fn upgrade(
    document: &Document,
    names: &Names,
    queued: Option<Priority>,
    times: [Time; 2],
    settings: &Settings,
) -> Upgrade {
    let record = &document.record;
    let mut upgrade = Upgrade::of(record);
    upgrade.change.text = format!("from {}", record.generation);
    let report = &mut upgrade.change.report;
    let judgements = &mut upgrade.judgements;
    report.id = names.id_of(record).clone();
    report.version = 0;
    report.migrated_from = Some(record.path.clone());
    [report.created_at, report.updated_at] = times;
    if names.is_shared(record) {
        judgements.push(say::shared_name(&record.path));
    }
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
        judgements.push(say::status_replaced(was, report.status));
    }
    let is_known = |role: &Role| settings.roles.definition(role).is_some();
    if report.status.is_active() && !is_known(&report.owner) {
        judgements.push(say::owner_replaced(&report.owner));
        report.clear_holder();
    }
    for role in [&mut report.owner, &mut report.created_by]
        .into_iter()
        .filter(|role| !is_known(role))
    {
        *role = Role::MAIN;
    }
    for role in [
        &mut report.suggested_owner,
        &mut report.verifier,
        &mut report.verified_by,
    ] {
        role.take_if(|role| !is_known(role));
    }
    if report.status == Status::Open {
        let owner = std::mem::replace(&mut report.owner, Role::MAIN);
        report.suggested_owner = Some(owner)
            .filter(|owner| !owner.is_main())
            .or(report.suggested_owner.take());
        report.clear_holder();
    }
    links::follow(document, names, &mut upgrade);
    settling::priority(record, queued, &mut upgrade);
    let reason = settling::verification(record, &mut upgrade);
    upgrade.is_unverified = settling::stated_verification(record).is_none();
    if !upgrade.is_unverified {
        upgrade.judgements.extend(reason);
    }
    upgrade
}

/// New front matter, the old body byte for byte, and a history after it.
pub fn write_upgraded(
    document: &Document,
    revision: &Revision<'_>,
    loose_links: &Values,
    settings: &Settings,
) -> Result<Document> {
    let Document { record, text } = document;
    let mut values = front::values(revision.report);
    let is_flat = |value: &Value| {
        value.as_array().map_or(!value.is_object(), |items| {
            items.iter().all(Value::is_string)
        })
    };
    let is_key = |key: &str| {
        key.bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
            && key != RECORD_KEY
    };
    for (key, value) in record
        .as_typed
        .iter()
        .filter(|(key, value)| record.flaw(key).is_none() && is_key(key) && is_flat(value))
    {
        values
            .entry(key)
            .or_insert_with(|| loose_links.get(key).unwrap_or(value).clone());
    }
    let written = format!("\n{}", front::render(&values, 0));
    if let Some(old) = front::find(text)
        .ok()
        .flatten()
        .filter(|_| record.generation == Generation::Early)
    {
        let entries = old
            .entries
            .iter()
            .map(|entry| splice::plain(text, entry.span.clone()));
        let comments = splice::lines(text, old.inside.clone())
            .filter(|line| line.text.trim_start().starts_with('#'))
            .map(|line| line.text.to_owned());
        let replaced: Vec<String> = entries
            .chain(comments)
            .filter(|lines| !written.contains(&format!("\n{lines}\n")))
            .collect();
        values.extend((!replaced.is_empty()).then(|| (RECORD_KEY.into(), replaced.into())));
    }
    let front =
        format!("---\n{}---\n", front::render(&values, 0)).replace('\n', splice::line_end(text));
    let mut whole = front.clone() + text[record.body_start..].trim_start_matches(splice::BOM);
    if document.body().part(Section::History).is_some() {
        // The old section of that name is part of the body, so ours goes after it.
        whole = splice::apply(
            &whole,
            vec![splice::append(
                &whole,
                &format!("## {}", Section::History.heading(settings.language)),
            )],
        );
    }
    rewrite::finish(whole, front.len(), revision, settings)
}
