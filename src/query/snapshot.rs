//! The one way in which readers load reports. A file that does not parse, or that holds a conflict
//! marker, is unreadable: it is set aside by name, and never taken for absent.

use crate::{
    format::{
        mapping::Fault,
        record::{Record, Unreadable},
        sections,
    },
    model::{Kind, Report, ReportId, Result, Status},
    store::View,
};

pub const ACTIVE: [Status; 3] = [Status::Open, Status::Assigned, Status::Blocked];

pub struct Snapshot {
    /// In no particular order.
    pub records: Vec<Record>,
    pub unreadable: Vec<Unreadable>,
}

impl Snapshot {
    /// Everything in the active folders.
    pub fn active(view: &View<'_>) -> Result<Self> {
        let paths = view.reports_in(&ACTIVE)?;
        Ok(Self::select(view, &paths, |_| true, |_, _| true))
    }

    /// The issues among `paths` that await verification, the most urgent first.
    pub fn awaiting(view: &View<'_>, paths: &[String]) -> Self {
        Self::issues(view, paths, Report::awaits_verification)
    }

    /// The issues among `paths` that are wanted, the most urgent first.
    pub fn issues(view: &View<'_>, paths: &[String], is_wanted: fn(&Report) -> bool) -> Self {
        let mut paths = paths.to_vec();
        paths.retain(|path| may_be_issue(path));
        let mut found = Self::select(
            view,
            &paths,
            |_| true,
            |record, _| is_wanted(&record.report),
        );
        found
            .records
            .sort_unstable_by(|a, b| a.report.urgency().cmp(&b.report.urgency()));
        found
    }

    /// Parses each file whose text `is_candidate`, and keeps the reports that `keep` accepts.
    pub fn select(
        view: &View<'_>,
        paths: &[String],
        is_candidate: impl Fn(&str) -> bool + Sync,
        keep: impl Fn(&Record, &str) -> bool + Sync,
    ) -> Self {
        let scan = view.scan_texts(paths, |path, text| {
            if !is_candidate(text) {
                return Ok(None);
            }
            if let Some(at) = sections::conflict_marker(text) {
                return Err(Unreadable::from_fault(path, text, Fault::conflict(at)));
            }
            let record = Record::parse(path, text, &view.ledger.settings.roles)?;
            Ok(keep(&record, text).then_some(record))
        });
        Self {
            records: scan.items,
            unreadable: scan.unreadable,
        }
    }

    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.records.iter().map(|record| &record.report)
    }
}

/// False if the file is named as a solution or a summary.
pub fn may_be_issue(path: &str) -> bool {
    ReportId::named_by(path)
        .kind()
        .is_none_or(|kind| kind == Kind::Issue)
}
