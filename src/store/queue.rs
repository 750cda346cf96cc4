//! Keeps the queue's rows true to the reports that a write changes.

use super::{View, comparison::Verdict};
use crate::{
    format::{
        layout::{self, File},
        queue::{self, Row, RowChange},
        record::Record,
    },
    model::{ReportId, Result, Status},
};
use std::collections::BTreeMap;

impl View<'_> {
    fn row(&self, (path, text): &File) -> Option<Row> {
        Row::of(&Record::parse(path, text, &self.ledger.settings.roles).ok()?)
    }

    /// `text` with every row derived anew.
    pub(super) fn rebuilt_queue(&self, text: &str) -> Result<String> {
        let scan = self.scan(
            &self.reports_in(&[Status::Open, Status::Assigned])?,
            |record, _| Row::of(&record),
        );
        let unreadable: Vec<ReportId> = scan.unreadable.iter().map(|file| file.id()).collect();
        let title = |id: &ReportId| Some(self.follow(id).ok()??.record.report.title);
        Ok(queue::rebuild(
            text,
            scan.items,
            &unreadable,
            &title,
            &self.ledger.settings.roles,
        ))
    }

    /// `text` with the rows of the reports that are staged or behind. `replaced` has the rows that the
    /// staged ones had when they were read.
    pub(super) fn updated_queue(&self, text: &str, replaced: &[Row]) -> Result<String> {
        let mut earlier: BTreeMap<ReportId, Vec<Row>> = BTreeMap::new();
        let mut now: BTreeMap<ReportId, Row> = BTreeMap::new();
        for row in replaced {
            earlier
                .entry(ReportId::named_by(row.id()))
                .or_default()
                .push(row.clone());
        }
        for (path, text) in self
            .overlay
            .iter()
            .filter(|(path, _)| layout::is_report(path))
        {
            let is_active = layout::folder_status(path).is_some_and(Status::is_active);
            let record = match &text {
                Some(text) if is_active => {
                    Record::parse(path, text, &self.ledger.settings.roles).ok()
                }
                _ => None,
            };
            if let Some(row) = record.as_ref().and_then(Row::of) {
                earlier.entry(ReportId::named_by(path)).or_default();
                now.insert(ReportId::named_by(path), row);
            }
        }
        let verdicts = self.comparison.verdicts();
        let is_from_journal = verdicts
            .get(layout::QUEUE)
            .is_some_and(|verdict| verdict.lag().is_some());
        for (key, verdict) in verdicts
            .iter()
            .filter(|(key, _)| !matches!(&***key, layout::QUEUE | layout::ROSTER))
        {
            let id = ReportId::named_by(key);
            let is_staged = earlier.contains_key(&id);
            let found = match &**verdict {
                Verdict::Behind(lag) => lag.found.iter().filter_map(|copy| copy.file()).collect(),
                Verdict::Accepted { .. } => vec![],
                Verdict::Ahead(_) if is_staged || is_from_journal => vec![],
                Verdict::Ahead(_) | Verdict::InStep | Verdict::Unsound => continue,
            };
            let journal = &self.comparison.journal;
            let known = journal
                .past(key)
                .next()
                .into_iter()
                .chain(self.comparison.filed_entry(key));
            let states = known.filter_map(|entry| journal.file(&entry)).chain(found);
            earlier
                .entry(id.clone())
                .or_default()
                .extend(states.filter_map(|file| self.row(&file)));
            if let Ok(Some(document)) = self.get(&id) {
                now.extend(Row::of(&document.record).map(|row| (id, row)));
            }
        }
        let change = |(id, earlier): (ReportId, Vec<Row>)| RowChange {
            now: now.remove(&id),
            id,
            earlier,
        };
        let changes: Vec<RowChange> = earlier.into_iter().map(change).collect();
        queue::update(text, &changes, &self.ledger.settings.roles)
            .map_or_else(|| self.rebuilt_queue(text), Ok)
    }
}
