//! Changes to the queue's table. What someone typed into it is never dropped: it stays in its cell,
//! or goes below the table as a quotation, where no reader takes it for a row.

use super::{COLUMNS, Row, UNKNOWN, cells, find, is_same_cell, rows};
use crate::{
    format::{
        layout, sections,
        splice::{self, Edit},
    },
    model::{Priority, ReportId, Roles, Status, Time, Word, words::alike},
};
use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
};

const STATUS: usize = 1;
const PRIORITY: usize = 2;
const OWNER: usize = 3;
const PATH: usize = 5;
const VERSION: usize = 6;
const UPDATED: usize = 7;

/// What a write does to one issue's row.
pub struct RowChange {
    pub id: ReportId,
    /// The rows that teamctl may have written for it before.
    pub earlier: Vec<Row>,
    /// `None` once it is no longer active.
    pub now: Option<Row>,
}

/// The most urgent first, then by id.
fn rank<'a>(priority: &str, id: &'a str) -> (Reverse<Option<Priority>>, &'a str) {
    (Reverse(Priority::read(priority)), id)
}

fn line<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    format!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

fn quotation(lines: &[&str]) -> String {
    let mut lines = lines.to_vec();
    lines.dedup();
    let quoted: String = lines.iter().map(|line| format!("\n> {line}")).collect();
    if quoted.is_empty() {
        quoted
    } else {
        format!("\n{quoted}")
    }
}

/// Whether teamctl could have written this cell for some report.
fn is_well_formed(column: usize, cell: &str, roles: &Roles) -> bool {
    match column {
        OWNER => roles.iter().any(|known| *known.role == *cell),
        STATUS => Status::ALL.iter().any(|status| status.as_str() == cell),
        PRIORITY => Priority::ALL
            .iter()
            .any(|priority| priority.as_str() == cell),
        PATH => layout::is_report(cell.trim_matches('`')),
        VERSION => cell.parse::<u64>().is_ok(),
        UPDATED => Time::read(cell).is_some(),
        _ => false,
    }
}

/// For each column of a table, which of [`COLUMNS`] it is, if any.
struct Header(Vec<Option<usize>>);

impl Header {
    fn of(table: &str) -> Self {
        let names = cells(table.lines().next().unwrap_or_default());
        Self(
            names
                .map(|name| COLUMNS.iter().position(|column| alike(column, name)))
                .collect(),
        )
    }

    fn column(&self, index: usize) -> Option<usize> {
        self.0.get(index).copied().flatten()
    }

    fn cell<'a>(&self, line: &'a str, column: usize) -> &'a str {
        let index = self.0.iter().position(|known| *known == Some(column));
        index
            .and_then(|index| cells(line).nth(index))
            .unwrap_or_default()
    }

    /// For each cell of `line`, the cell if someone typed it.
    fn typed<'a>(&self, line: &'a str, change: &RowChange, roles: &Roles) -> Vec<Option<&'a str>> {
        let version = self.cell(line, VERSION);
        // A row that missed a version is merely out of date.
        let is_outdated = is_well_formed(VERSION, version, roles)
            && change.earlier.iter().all(|row| row.0[VERSION] != version);
        let is_derived = |column: usize, cell: &str| {
            let was_written = change
                .earlier
                .iter()
                .chain(&change.now)
                .any(|row| is_same_cell(&row.0[column], cell));
            let may_be_old = is_outdated || matches!(column, PATH | VERSION | UPDATED);
            was_written || (may_be_old && is_well_formed(column, cell, roles))
        };
        let typed = |(index, cell): (usize, &'a str)| {
            let is_blank = cell.is_empty() || cell == UNKNOWN;
            let is_ours = index == 0
                || self
                    .column(index)
                    .is_some_and(|column| is_derived(column, cell));
            (!is_blank && !is_ours).then_some(cell)
        };
        cells(line).enumerate().map(typed).collect()
    }

    fn line(&self, row: &Row, typed: &[Option<&str>]) -> String {
        let cell = |index: usize| {
            let derived = self.column(index).map_or(UNKNOWN, |column| &row.0[column]);
            typed.get(index).copied().flatten().unwrap_or(derived)
        };
        line((0..self.0.len().max(typed.len())).map(cell))
    }
}

/// `text` with these rows changed and no other, or `None` if it has no table.
pub fn update(text: &str, changes: &[RowChange], roles: &Roles) -> Option<String> {
    let table = find(text)?;
    let header = Header::of(&text[table.clone()]);
    let changed: HashMap<&ReportId, &RowChange> =
        changes.iter().map(|change| (&change.id, change)).collect();
    let mut unplaced: HashMap<&ReportId, String> = changes
        .iter()
        .filter_map(|change| Some((&change.id, header.line(change.now.as_ref()?, &[]))))
        .collect();
    let mut edits = Vec::new();
    let mut quoted = Vec::new();
    // The rows that stay where they are, each with the end of the line before it.
    let mut staying = Vec::new();
    for (id, old) in rows(text) {
        let before = old.start
            - if text[..old.start].ends_with("\r\n") {
                2
            } else {
                1
            };
        let Some(change) = changed.get(&id) else {
            staying.push((before, old.text));
            continue;
        };
        let typed = header.typed(old.text, change, roles);
        let Some(row) = &change.now else {
            quoted.extend(typed.iter().any(Option::is_some).then_some(old.text));
            edits.push(Edit::replace(before..old.end(), ""));
            continue;
        };
        let new = header.line(row, &typed);
        if header.cell(&new, PRIORITY) == header.cell(old.text, PRIORITY) {
            unplaced.remove(&id);
            staying.push((before, old.text));
            edits.push(Edit::replace(old.start..old.end(), new));
        } else {
            if let Some(earlier) = unplaced.insert(&change.id, new) {
                quoted.extend((earlier != header.line(row, &[])).then_some(old.text));
            }
            edits.push(Edit::replace(before..old.end(), ""));
        }
    }
    let rank_of = |line| rank(header.cell(line, PRIORITY), header.cell(line, 0));
    let mut added: Vec<&str> = unplaced.values().map(String::as_str).collect();
    added.sort_by_cached_key(|line| rank_of(line));
    let mut following = staying.into_iter().peekable();
    for new in added {
        let wanted = rank_of(new);
        while following
            .next_if(|(_, line)| rank_of(line) < wanted)
            .is_some()
        {}
        let at = following.peek().map_or(table.end, |(before, _)| *before);
        edits.push(Edit::insert(at, format!("\n{new}")));
    }
    edits.push(Edit::insert(table.end, quotation(&quoted)));
    Some(splice::apply(text, edits))
}

/// `text` with the protocol's table, made of `active`. Rows of `unreadable` files stay. `title`
/// gives the title of a report that is no longer active.
pub fn rebuild(
    text: &str,
    mut active: Vec<Row>,
    unreadable: &[ReportId],
    title: &dyn Fn(&ReportId) -> Option<String>,
    roles: &Roles,
) -> String {
    active.sort_by(|a, b| rank(&a.0[PRIORITY], a.id()).cmp(&rank(&b.0[PRIORITY], b.id())));
    let mut lines: Vec<String> = active
        .iter()
        .map(|row| line(row.0.iter().map(String::as_str)))
        .collect();
    let mut quoted = Vec::new();
    let old_table = find(text).map_or("", |table| &text[table]);
    let header = Header::of(old_table);
    let summaries: HashMap<&str, &str> = active.iter().map(|row| (row.id(), &*row.0[4])).collect();
    for (id, old) in rows(text) {
        let summary = summaries
            .get(&*id)
            .map(|cell| cell.to_string())
            .or_else(|| Some(super::cell(&title(&id)?)));
        let is_derivable = |(index, cell): (usize, &str)| match header.column(index) {
            _ if cell.is_empty() || cell == UNKNOWN => true,
            Some(0) => true,
            Some(column) => {
                is_well_formed(column, cell, roles)
                    || summary.as_ref().is_some_and(|own| is_same_cell(own, cell))
            }
            None => false,
        };
        if unreadable.contains(&id) {
            lines.push(old.text.into());
        } else if summary.is_none() || !cells(old.text).enumerate().all(is_derivable) {
            quoted.push(old.text);
        }
    }
    if header.0.contains(&None) {
        quoted.splice(0..0, old_table.lines().take(2));
    }
    with_table(text, &(table(&lines) + &quotation(&quoted)))
}

/// `text` with an empty table, which leaves what a merge has to unite.
pub fn without_rows(text: &str) -> String {
    with_table(text, &table(&[]))
}

fn table(lines: &[String]) -> String {
    let rows: String = lines.iter().flat_map(|line| ["\n", line]).collect();
    format!("{}\n{}{rows}", line(COLUMNS), line(COLUMNS.map(|_| "---")))
}

/// One table with the rows of both sides, less those that either removed. It is then to be rebuilt.
pub fn unite_tables(base: &str, sides: [&str; 2]) -> String {
    let lines = |text| {
        rows(text)
            .map(|(_, line)| line.text)
            .collect::<BTreeSet<&str>>()
    };
    let base = lines(base);
    let ours = lines(sides[0]);
    let theirs = lines(sides[1]);
    let kept = ours
        .union(&theirs)
        .filter(|line| !base.contains(*line) || (ours.contains(*line) && theirs.contains(*line)));
    let headings = sides.map(|text| {
        find(text).map_or(String::new(), |table| {
            text[table].lines().take(2).collect::<Vec<_>>().join("\n")
        })
    });
    let widest = headings
        .into_iter()
        .chain([table(&[])])
        .max_by_key(|heading| (heading.matches('|').count(), heading.clone()));
    widest.unwrap_or_default() + &kept.flat_map(|line| ["\n", line]).collect::<String>()
}

pub fn with_table(text: &str, table: &str) -> String {
    let edit = match find(text) {
        Some(range) => Edit::replace(range, table),
        None if text.trim().is_empty() => splice::append(text, &format!("# Queue\n\n{table}")),
        None => sections::append_outside_code(text, table),
    };
    splice::apply(text, vec![edit])
}
