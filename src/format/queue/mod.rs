//! QUEUE.md: one table, with a row for each active issue. Text around the table is never touched.

mod edit;

pub use edit::{RowChange, rebuild, unite_tables, update, with_table, without_rows};

use super::{
    record::{Generation, Record},
    sections,
    splice::{self, SourceLine},
};
use crate::model::{ReportId, Word, credentials, text::is_line_break, words::alike};
use std::ops::Range;

pub const COLUMNS: [&str; 8] = [
    "report_id",
    "status",
    "priority",
    "owner",
    "summary",
    "report",
    "report_version",
    "updated_at",
];
/// Stands for what an older file does not record. The protocol's validator drops empty cells.
const UNKNOWN: &str = "-";

/// Where the table is, without its last line end.
pub fn find(text: &str) -> Option<Range<usize>> {
    let is_header = |line: &SourceLine<'_>| {
        cells(line.text)
            .next()
            .is_some_and(|first| alike(first, COLUMNS[0]))
    };
    let header = sections::prose_lines(text, 0..text.len())
        .find(|line| is_row(line.text) && is_header(line))?;
    // Both sides of a conflict inside the table are derived, so its markers go with it.
    let mut end = header.end();
    let mut in_conflict = false;
    for line in splice::lines(text, header.next..text.len()) {
        if splice::is_conflict_marker(line.text) {
            in_conflict = line.text.starts_with('<');
        } else if !(is_row(line.text) || in_conflict && line.text == "=======") {
            break;
        }
        if !in_conflict {
            end = line.end();
        }
    }
    Some(header.start..end)
}

pub fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

pub fn cells(line: &str) -> impl Iterator<Item = &str> {
    let inner = line.trim().strip_prefix('|').unwrap_or_default();
    inner
        .strip_suffix('|')
        .unwrap_or(inner)
        .split('|')
        .map(str::trim)
}

/// The table's rows below its header and rule, each with the id that it names.
pub fn rows(text: &str) -> impl Iterator<Item = (ReportId, SourceLine<'_>)> {
    let lines = splice::lines(text, find(text).unwrap_or(0..0))
        .skip(1)
        .filter(|line| is_row(line.text));
    lines.filter_map(|line| {
        let first = cells(line.text).next()?.trim_matches('`');
        (!first.chars().all(|c| matches!(c, '-' | ':')) || first.is_empty())
            .then(|| (ReportId::named_by(first), line))
    })
}

/// `text` as a cell that cannot end early or open a tag.
fn cell(text: &str) -> String {
    if text.is_empty() {
        return UNKNOWN.into();
    }
    let mut cell = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let starts_entity = c == '&'
            && text[at + 1..]
                .split_once(';')
                .is_some_and(|(name, _)| !name.contains(' '));
        if starts_entity || matches!(c, '|' | '<') || c.is_control() || is_line_break(c) {
            cell += &format!("&#{};", c as u32);
        } else {
            cell.push(c);
        }
    }
    cell
}

/// Whether two cells say the same. People put paths in backticks and leave `<` and `&` as they are.
pub fn is_same_cell(left: &str, right: &str) -> bool {
    let meant = |cell: &str| {
        cell.trim()
            .trim_matches('`')
            .replace("&#60;", "<")
            .replace("&#38;", "&")
    };
    left == right || meant(left) == meant(right)
}

/// The cells that an active issue has, in the order of [`COLUMNS`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row(pub [String; 8]);

impl Row {
    pub fn of(record: &Record) -> Option<Self> {
        let report = &record.report;
        if !report.is_active_issue() {
            return None;
        }
        let (version, updated) = match record.generation {
            Generation::Current if report.version > 0 => {
                (report.version.to_string(), report.updated_at.to_string())
            }
            _ => Default::default(),
        };
        let values: [&str; 8] = [
            &report.id,
            report.status.as_str(),
            report.priority.as_str(),
            &report.owner,
            &credentials::mask(&report.title),
            &record.path,
            &version,
            &updated,
        ];
        Some(Self(values.map(cell)))
    }

    pub fn id(&self) -> &str {
        &self.0[0]
    }
}
