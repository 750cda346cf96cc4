//! Where things are in a project. Paths are relative to its root and use `/`.

use crate::model::{Report, ReportId, Status, Word};

pub const REPORTS: &str = "agent-reports";
pub const QUEUE: &str = "agent-reports/QUEUE.md";
pub const ROSTER: &str = "ROSTER.md";
pub const AGENTS: &str = "AGENTS.md";
pub const TEMPLATES: &str = ".teamctl/templates";
/// Where `migrate` puts Markdown that was among the reports but is not one.
pub const LEGACY: &str = ".teamctl/legacy";
/// The summary in which `migrate` keeps the old queue. It closes no round.
pub const MIGRATION_SUMMARY: &str = "integration-summary-before-migration";
/// Git-ignored: the journal, and what else only this clone knows.
pub const STATE: &str = ".teamctl/state";
/// Git-ignored, since logs can hold secrets.
pub const RUNS: &str = ".agent-runs";

pub const FOLDERS: [Status; 4] = [
    Status::Open,
    Status::Assigned,
    Status::Resolved,
    Status::Archived,
];

pub fn folder(status: Status) -> String {
    format!("{REPORTS}/{}", status.folder())
}

pub fn path(status: Status, id: &ReportId) -> String {
    format!("{REPORTS}/{}/{id}.md", status.folder())
}

pub fn path_of(report: &Report) -> String {
    path(report.status, &report.id)
}

/// Every path at which a report with this id is looked for. Older files sit in no folder.
pub fn places(id: &ReportId) -> impl Iterator<Item = String> {
    FOLDERS
        .iter()
        .map(move |status| path(*status, id))
        .chain([format!("{REPORTS}/{id}.md")])
        .filter(|path| is_report(path))
}

/// What a file is known by, wherever it moves: a report by its id, and any other file by its path.
pub fn key(path: &str) -> &str {
    let name = &path[path.rfind('/').map_or(0, |slash| slash + 1)..];
    match name.strip_suffix(".md") {
        Some(id) if is_report(path) => id,
        _ => path,
    }
}

/// Whether this key is a report's id.
pub fn is_id(key: &str) -> bool {
    !key.contains('/') && key != ROSTER
}

/// Every path at which the file with this key is looked for.
pub fn places_of(key: &str) -> Vec<String> {
    if is_id(key) {
        places(&ReportId::named_by(key)).collect()
    } else {
        vec![key.into()]
    }
}

/// A path and its text.
pub type File = (String, String);

fn within_reports(path: &str) -> Option<&str> {
    path.strip_prefix(REPORTS)?.strip_prefix('/')
}

/// The status that a file's folder suggests.
pub fn folder_status(path: &str) -> Option<Status> {
    let (folder, _) = within_reports(path)?.split_once('/')?;
    Status::ALL
        .iter()
        .copied()
        .find(|status| status.folder() == folder)
}

/// Whether the protocol's own validator takes this file for a report.
pub fn looks_like_report(path: &str) -> bool {
    within_reports(path).is_some() && path.ends_with(".md") && path != QUEUE
}

/// The same, less read-me files, templates and editors' hidden files.
pub fn is_report(path: &str) -> bool {
    let bytes = path.as_bytes();
    let is_aside = |slash: usize| {
        matches!(bytes.get(slash + 1), Some(b'_' | b'.'))
            || bytes[slash + 1..].eq_ignore_ascii_case(b"README.md")
    };
    looks_like_report(path) && !memchr::memchr_iter(b'/', bytes).any(is_aside)
}

/// Whether `path` stays below the folder that it is relative to, on every platform.
pub fn is_contained(path: &str) -> bool {
    let is_name =
        |part: &str| !matches!(part, "" | "." | "..") && !part.eq_ignore_ascii_case(".git");
    path.split('/').all(is_name)
        && !path.contains(['\\', '\0'])
        && !(cfg!(windows) && path.contains(':'))
}

/// Whether a transaction may write this path.
pub fn is_ledger_file(path: &str) -> bool {
    let under = |folder: &str| {
        path.strip_prefix(folder)
            .is_some_and(|rest| rest.starts_with('/'))
    };
    is_contained(path)
        && path.ends_with(".md")
        && (path == ROSTER || under(REPORTS) || under(LEGACY))
}

/// Whether clones exchange this file: the roster, and the reports in their folders.
pub fn is_shared(path: &str) -> bool {
    let id = ReportId::named_by(path);
    let is_placed = FOLDERS
        .iter()
        .any(|status| self::path(*status, &id) == path);
    path == ROSTER || (is_placed && id.kind().is_some_and(|kind| id.is_well_formed(kind)))
}

/// Whether the path is teamctl's own, and so no part of anyone's work.
pub fn is_own(path: &str) -> bool {
    matches!(
        path.split('/').next(),
        Some(REPORTS | ROSTER | RUNS | ".teamctl")
    )
}
