//! QUEUE.md as people kept it: what it says about reports, and what replaces it.

use super::names::{Meaning, Names};
use crate::{
    format::{layout, queue, record::Unreadable},
    model::{Priority, ReportId, words::alike},
};
use foldhash::HashMap;

const HEADING: &str = "# Queue";

pub struct OldQueue<'a>(pub &'a str);

impl OldQueue<'_> {
    fn header(&self) -> Vec<&str> {
        let line = queue::find(self.0).and_then(|table| self.0[table].lines().next());
        line.map_or(vec![], |line| queue::cells(line).collect())
    }

    /// The lines outside the table that are not blank.
    fn prose(&self) -> impl Iterator<Item = &str> {
        let table = queue::find(self.0).unwrap_or_default();
        let lines = self.0[..table.start]
            .lines()
            .chain(self.0[table.end..].lines());
        lines.map(str::trim).filter(|line| !line.is_empty())
    }

    /// Whether it holds no more than the queue of a new ledger.
    pub fn is_empty(&self) -> bool {
        let table = &self.0[queue::find(self.0).unwrap_or_default()];
        let is_rule = |line: &str| line.chars().all(|c| "|-: ".contains(c));
        table.lines().skip(1).all(is_rule) && self.prose().all(|line| line == HEADING)
    }

    /// Whether it is text with no table, which needs migrating even if no report does.
    pub fn is_only_prose(&self) -> bool {
        queue::find(self.0).is_none() && self.prose().count() > 1
    }

    /// The priority in each report's first row that has one, by the report's id after the migration.
    pub fn priorities(&self, names: &Names) -> HashMap<ReportId, Priority> {
        let header = self.header();
        let column = |name: &str| header.iter().position(|cell| alike(cell, name));
        let priority_column = column("priority");
        let path_column = column("report");
        let mut priorities = HashMap::default();
        for (_, line) in queue::rows(self.0) {
            let cells: Vec<&str> = queue::cells(line.text).collect();
            let cell = |column: Option<usize>| cells.get(column?).copied();
            let Some(priority) = cell(priority_column).and_then(Priority::read_informal) else {
                continue;
            };
            let links: Vec<&str> = [path_column, Some(0)]
                .into_iter()
                .filter_map(cell)
                .map(link_in)
                .collect();
            if let Some(id) = subject(&links, names) {
                priorities.entry(id.clone()).or_insert(priority);
            }
        }
        priorities
    }

    /// The text that the new queue is derived from. It has only the rows of unreadable files, which
    /// nothing can derive.
    pub fn afresh(&self, unreadable: &[Unreadable]) -> String {
        let header = queue::COLUMNS.join(" | ");
        let rule = " --- |".repeat(queue::COLUMNS.len());
        let mut text = format!("{HEADING}\n\n| {header} |\n|{rule}\n");
        if self.header() == queue::COLUMNS {
            for (id, line) in queue::rows(self.0) {
                if unreadable.iter().any(|file| file.id() == id) {
                    text.extend([line.text, "\n"]);
                }
            }
        }
        text
    }
}

/// A cell's name or path, which may be written as code or as a Markdown link.
fn link_in(cell: &str) -> &str {
    let destination = cell
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once("]("));
    destination.map_or(cell, |(_, path)| path).trim_matches('`')
}

/// The report that a row with these links is about. Among namesakes it is the only active one.
fn subject<'a>(links: &[&str], names: &'a Names) -> Option<&'a ReportId> {
    links
        .iter()
        .find_map(|link| match names.meaning(link, layout::QUEUE) {
            Meaning::Nothing => None,
            Meaning::One(target) => Some(&target.id),
            Meaning::Several(mut targets) => {
                targets.retain(|target| target.is_active);
                if let [only] = targets[..] {
                    Some(&only.id)
                } else {
                    None
                }
            }
        })
}
