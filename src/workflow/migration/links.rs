//! Makes a report's links follow the renames. A link that can mean several files gets a judgement.

use super::{
    Upgrade,
    names::{Meaning, Names},
};
use crate::{
    format::{
        front,
        mapping::Entry,
        record::{Document, Generation, Record},
    },
    model::ReportId,
    wording::workflow as say,
};
use serde_json::Value;

/// Keys of real ledgers that hold links, although the protocol does not define them.
const LOOSE_LINKS: [&str; 3] = ["related_issue", "related_reports", "related_report"];

pub fn follow(document: &Document, names: &Names, upgrade: &mut Upgrade) {
    let record = &document.record;
    let report = &record.report;
    let entries = front::find(&document.text)
        .ok()
        .flatten()
        .map_or(vec![], |front| front.entries);
    let mut follower = Follower {
        record,
        entries: &entries,
        names,
        upgrade,
    };
    let depends_on = follower.links("depends_on", &report.depends_on);
    let found_in = follower.links("found_in", report.found_in.as_slice()).pop();
    let superseded_by = follower
        .links("superseded_by", report.superseded_by.as_slice())
        .pop();
    let solution_report = follower
        .links("solution_report", report.solution_report.as_slice())
        .pop();
    for (key, old) in record
        .as_typed
        .iter()
        .filter(|(key, _)| LOOSE_LINKS.contains(&&**key))
    {
        let new = follower.loose_link(key, old);
        if new != *old {
            follower.upgrade.replaced.push(format!("{key} was {old}"));
            follower.upgrade.loose_links.insert(key.clone(), new);
        }
    }
    let report = &mut upgrade.change.report;
    report.depends_on = depends_on;
    report.found_in = found_in;
    report.superseded_by = superseded_by;
    report.solution_report = solution_report;
}

struct Follower<'a> {
    record: &'a Record,
    entries: &'a [Entry<'a>],
    names: &'a Names,
    upgrade: &'a mut Upgrade,
}

impl Follower<'_> {
    /// What `ids`, the links under `key`, become. An older file loses those that lead nowhere.
    fn links(&mut self, key: &str, ids: &[ReportId]) -> Vec<ReportId> {
        let mut followed = vec![];
        for (old, link) in ids.iter().zip(self.as_written(key, ids)) {
            if let Some(new) = self.target(key, &link) {
                if new != *old {
                    self.upgrade.replaced.push(format!("a link was {link}"));
                }
                followed.push(new);
            } else if self.record.generation == Generation::Current {
                followed.push(old.clone());
            } else if key == "depends_on" && self.upgrade.change.report.status.is_active() {
                let message = say::link_is_gone(old);
                self.upgrade.judgements.push(message);
            }
        }
        followed
    }

    /// The text of each link. A report holds only the names, and a path can tell namesakes apart.
    fn as_written(&self, key: &str, ids: &[ReportId]) -> Vec<String> {
        for entry in self.entries.iter().filter(|entry| entry.key == key) {
            let items = entry.list(true).map_or(vec![], |list| list.items);
            if items
                .iter()
                .map(|item| ReportId::named_by(&item.text))
                .eq(ids.iter().cloned())
            {
                return items
                    .into_iter()
                    .map(|item| item.text.into_owned())
                    .collect();
            }
        }
        ids.iter().map(ReportId::to_string).collect()
    }

    fn loose_link(&mut self, key: &str, value: &Value) -> Value {
        match value {
            Value::Array(items) => items
                .iter()
                .map(|item| self.loose_link(key, item))
                .collect(),
            Value::String(link) => match self.target(key, link) {
                Some(new) if new != ReportId::named_by(link) => new.to_string().into(),
                _ => value.clone(),
            },
            other => other.clone(),
        }
    }

    fn target(&mut self, key: &str, link: &str) -> Option<ReportId> {
        match self.names.meaning(link, &self.record.path) {
            Meaning::Nothing => None,
            Meaning::One(target) => Some(target.id.clone()),
            Meaning::Several(targets) => {
                let chosen = &targets[0].id;
                let choices: Vec<String> = targets
                    .iter()
                    .map(|target| format!("{} ({})", target.id, target.path))
                    .collect();
                let choices = choices.join(&say::or());
                let message = say::ambiguous_link(link, key, choices, chosen);
                self.upgrade.judgements.push(message);
                Some(chosen.clone())
            }
        }
    }
}
