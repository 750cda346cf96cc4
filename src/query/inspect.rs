//! Reads a snapshot of the ledger and puts it to the rule table.

use crate::{
    check::{self, File, Finding, Snapshot},
    format::{
        front, layout,
        mapping::Fault,
        record::{Generation, Record, Unreadable},
        sections,
    },
    model::{Result, Seat, Span, Status},
    store::View,
    workflow::liveness::Liveness,
};

pub struct Inspection {
    pub records: Vec<Record>,
    pub seats: Vec<Seat>,
    /// Claims whose holder has gone silent, by index into `records`.
    pub stale: Vec<(usize, Span)>,
    pub findings: Vec<Finding>,
}

/// Looks at every report, or without `whole` only at the active folders.
pub fn inspect(view: &View<'_>, liveness: &Liveness<'_>, whole: bool) -> Result<Inspection> {
    let settings = &view.ledger.settings;
    let paths = if whole {
        view.files(layout::REPORTS)?
    } else {
        view.reports_in(&[Status::Open, Status::Assigned])?
    };
    let (paths, mut strays): (Vec<String>, Vec<String>) =
        paths.into_iter().partition(|path| layout::is_report(path));
    strays.retain(|path| layout::looks_like_report(path));
    let mut findings = std::sync::Mutex::new(Vec::new());
    let scan = view.scan_texts(&paths, |path, text| {
        if let Some(at) = sections::conflict_marker(text) {
            return Err(Unreadable::from_fault(path, text, Fault::conflict(at)));
        }
        let mut record = Record::parse(path, text, &settings.roles)?;
        let found = check::check_file(&File {
            record: &record,
            text,
            settings,
        });
        if !found.is_empty() {
            findings
                .lock()
                .expect("a panic ends the process")
                .extend(found);
        }
        if !record.report.status.is_active() {
            record.shrink();
        }
        Ok(Some(record))
    });
    let mut findings = std::mem::take(findings.get_mut().expect("a panic ends the process"));
    let (roster, queue) = (view.roster(), view.text(layout::QUEUE));
    let seats = roster.as_ref().map_or(vec![], |roster| roster.seats());
    let silence = |(index, record): (usize, &Record)| {
        let history = || {
            view.document(&record.path)
                .ok()
                .flatten()
                .map_or(vec![], |document| document.history())
        };
        Some((
            index,
            liveness.stale_claim(&record.report, &seats, history)?,
        ))
        .filter(|_| record.generation == Generation::Current)
    };
    let stale: Vec<_> = scan.items.iter().enumerate().filter_map(silence).collect();
    let (behind, conflicts) = (view.behind(), view.conflicts());
    let snapshot = Snapshot {
        behind: behind.as_ref(),
        conflicts: &conflicts,
        settings,
        records: &scan.items,
        unreadable: &scan.unreadable,
        strays: &strays,
        roster: &roster,
        queue: &queue,
        stale: &stale,
    };
    check::check_ledger(&snapshot, whole, &mut findings);
    Ok(Inspection {
        records: scan.items,
        seats,
        stale,
        findings,
    })
}

/// Looks up the lines of findings that only know their key, and sorts them by place.
pub fn locate(view: &View<'_>, findings: &mut [Finding]) {
    for finding in findings.iter_mut() {
        let line = finding
            .key
            .take()
            .and_then(|key| front::line_of(&view.text(&finding.path).ok()??, key));
        finding.line = line.unwrap_or(finding.line);
    }
    findings.sort_by(|a, b| {
        (a.severity, &a.path, a.line, &a.message).cmp(&(b.severity, &b.path, b.line, &b.message))
    });
}
