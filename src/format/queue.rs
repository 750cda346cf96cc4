//! QUEUE.md: one table, derived from the active issues. Text around the table is never touched.

use super::{
    record::{Generation, Record},
    sections,
    splice::{self, Edit, SourceLine},
};
use crate::model::{Priority, ReportId, Status, Word, text::is_line_break, words::alike};
use std::{cmp::Reverse, ops::Range};

pub const COLUMNS: [&str; 8] =
    ["report_id", "status", "priority", "owner", "summary", "report", "report_version", "updated_at"];
/// Stands for what an older file does not record. The protocol's validator drops empty cells.
const UNKNOWN: &str = "-";

/// Where the table is, without its last line end.
pub fn find(text: &str) -> Option<Range<usize>> {
    let is_header = |line: &SourceLine<'_>| cells(line.text).next().is_some_and(|first| alike(first, COLUMNS[0]));
    let header = sections::prose_lines(text, 0..text.len()).find(|line| is_row(line.text) && is_header(line))?;
    // Both sides of a conflict inside the table are derived, so its markers go with it.
    let (mut end, mut in_conflict) = (header.end(), false);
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
    inner.strip_suffix('|').unwrap_or(inner).split('|').map(str::trim)
}

/// The table's rows below its header and rule, each with the id that it names.
pub fn rows(text: &str) -> impl Iterator<Item = (ReportId, SourceLine<'_>)> {
    let lines = splice::lines(text, find(text).unwrap_or(0..0)).skip(1).filter(|line| is_row(line.text));
    lines.filter_map(|line| {
        let first = cells(line.text).next()?.trim_matches('`');
        (!first.chars().all(|c| matches!(c, '-' | ':')) || first.is_empty()).then(|| (ReportId::named_by(first), line))
    })
}

fn write_cell(row: &mut String, text: &str) {
    row.push(' ');
    let is_special = |c: char| matches!(c, '|' | '<' | '&') || c.is_control() || is_line_break(c);
    // The first byte of each of those; looking at bytes spares nearly every cell the slow search.
    let is_suspect = text
        .bytes()
        .fold(false, |found, byte| found | matches!(byte, ..b' ' | b'|' | b'<' | b'&' | 0x7f | 0xc2 | 0xe2));
    let mut done = 0;
    for (at, special) in (if is_suspect { text } else { "" }).match_indices(is_special) {
        let starts_entity = || text[at + 1..].split_once(';').is_some_and(|(name, _)| !name.contains(' '));
        if special != "&" || starts_entity() {
            row.push_str(&text[done..at]);
            row.extend(special.chars().map(|c| format!("&#{};", c as u32)));
            done = at + special.len();
        }
    }
    row.push_str(if text.is_empty() { UNKNOWN } else { &text[done..] });
    row.push_str(" |");
}

/// The row that an active issue has.
pub fn row(record: &Record) -> String {
    let report = &record.report;
    let (version, updated) = match record.generation {
        Generation::Current if report.version > 0 => (report.version.to_string(), report.updated_at.to_string()),
        _ => Default::default(),
    };
    let mut row = String::with_capacity(256);
    row.push('|');
    for cell in [
        &report.id,
        report.status.as_str(),
        report.priority.as_str(),
        &report.owner,
        &report.title,
        &record.path,
        &version,
        &updated,
    ] {
        write_cell(&mut row, cell);
    }
    row
}

/// An active issue's line of the table, with what a write can tell from it alone.
#[derive(Clone, Debug)]
pub struct Row {
    pub path: String,
    pub status: Status,
    /// The scope that it holds, if it is claimed.
    pub claim: Option<Vec<String>>,
    priority: Priority,
    created_at: i64,
    line: String,
}

impl Row {
    pub fn of(record: &Record) -> Option<Self> {
        let report = Some(&record.report).filter(|report| report.is_active_issue())?;
        let created_at = report.created_at.instant().as_second();
        Some(Self {
            path: record.path.clone(),
            status: report.status,
            claim: report.is_claimed().then(|| report.scope.clone()),
            priority: report.priority,
            created_at,
            line: row(record),
        })
    }

    /// One line of text, for [`Self::unpack`].
    pub fn pack(&self) -> String {
        format!(
            "{}{}{}\t{}\t{}",
            self.status as u8,
            self.priority as u8,
            self.created_at,
            serde_json::json!(self.claim),
            self.line
        )
    }

    pub fn unpack(path: &str, packed: &str) -> Option<Self> {
        let digit = |at: usize| packed.as_bytes().get(at).map(|byte| usize::from(byte.wrapping_sub(b'0')));
        let (status, priority) = (*Status::ALL.get(digit(0)?)?, *Priority::ALL.get(digit(1)?)?);
        let (created_at, rest) = packed.get(2..)?.split_once('\t')?;
        let (claim, line) = rest.split_once('\t')?;
        Some(Self {
            path: path.into(),
            status,
            claim: serde_json::from_str(claim).ok()?,
            priority,
            created_at: created_at.parse().ok()?,
            line: line.into(),
        })
    }

    pub fn id(&self) -> &str {
        let name = &self.path[self.path.rfind('/').map_or(0, |slash| slash + 1)..];
        name.strip_suffix(".md").unwrap_or(name)
    }

    /// A test for rows with this title, in any letter case.
    pub fn titled(title: &str) -> impl Fn(&Self) -> bool + use<> {
        let mut wanted = String::new();
        write_cell(&mut wanted, title);
        move |row| row.line.split('|').nth(5).is_some_and(|cell| cell.eq_ignore_ascii_case(&wanted[..wanted.len() - 1]))
    }

    /// Whether a role has accepted it, so that it may be claimed.
    pub fn is_taken(&self) -> bool {
        self.status != Status::Open
    }

    /// As a report's urgency orders it.
    fn rank(&self) -> (Reverse<Priority>, i64, &str) {
        (Reverse(self.priority), self.created_at, &self.line)
    }
}

/// `text` with its table made of `issues`. Rows of files that cannot be read are kept.
pub fn derive<'a>(text: &str, issues: impl Iterator<Item = &'a Row>, unreadable: &[ReportId]) -> String {
    let mut issues: Vec<&Row> = issues.collect();
    issues.sort_unstable_by_key(|row| row.rank());
    let mut table = format!("| {} |\n|{}", COLUMNS.join(" | "), " --- |".repeat(COLUMNS.len()));
    table.reserve(text.len() + 1_000);
    issues.iter().for_each(|row| table.extend(["\n", &row.line]));
    if !unreadable.is_empty() {
        rows(text).filter(|(id, _)| unreadable.contains(id)).for_each(|(_, line)| table.extend(["\n", line.text]));
    }
    let edit = match find(text) {
        // Columns that someone added cannot be derived, so the old table stays as a quotation.
        Some(range)
            if text[range.clone()].lines().next().is_some_and(|header| cells(header).count() > COLUMNS.len()) =>
        {
            let quoted: String = text[range.clone()].lines().map(|line| format!("\n> {line}")).collect();
            Edit::replace(range, format!("{table}\n{quoted}"))
        }
        Some(range) => Edit::replace(range, table),
        None if text.trim().is_empty() => splice::append(text, &format!("# Queue\n\n{table}")),
        None => sections::append_outside_code(text, &table),
    };
    splice::apply(text, vec![edit])
}
