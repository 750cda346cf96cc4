//! Reads a snapshot of the ledger and puts it to the rule table.

use crate::{
    check::{self, File, Finding},
    format::{
        front, layout,
        record::{Generation, Record, Unreadable},
    },
    model::{Result, Seat, Span},
    query::snapshot::{ACTIVE, Snapshot},
    store::View,
    workflow::liveness::Liveness,
};

pub struct Inspection {
    pub records: Vec<Record>,
    pub unreadable: Vec<Unreadable>,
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
        view.reports_in(&ACTIVE)?
    };
    let (paths, mut strays): (Vec<String>, Vec<String>) =
        paths.into_iter().partition(|path| layout::is_report(path));
    strays.retain(|path| layout::looks_like_report(path));
    let mut findings = std::sync::Mutex::new(Vec::new());
    let check = |record: &Record, text: &str| {
        let found = check::check_file(&File {
            record,
            text,
            settings,
        });
        if !found.is_empty() {
            findings
                .lock()
                .expect("a panic ends the process")
                .extend(found);
        }
        true
    };
    let Snapshot {
        records,
        unreadable,
    } = Snapshot::select(view, &paths, |_| true, check);
    let mut findings = std::mem::take(findings.get_mut().expect("a panic ends the process"));
    let roster = view.roster();
    let queue = view.text(layout::QUEUE);
    let seats = roster.as_ref().map_or(vec![], |roster| roster.seats());
    let silence = |(index, record): (usize, &Record)| {
        if record.generation != Generation::Current {
            return None;
        }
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
    };
    let stale: Vec<_> = records.iter().enumerate().filter_map(silence).collect();
    let behind = view.behind();
    let conflicts = view.conflicts();
    let snapshot = check::Snapshot {
        behind: behind.as_ref(),
        conflicts: &conflicts,
        settings,
        records: &records,
        unreadable: &unreadable,
        strays: &strays,
        roster: &roster,
        queue: &queue,
        stale: &stale,
    };
    check::check_ledger(&snapshot, whole, &mut findings);
    Ok(Inspection {
        records,
        unreadable,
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
