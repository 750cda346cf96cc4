//! Rules that compare QUEUE.md with the reports that it is derived from.

use super::{Hit, Repair, Snapshot};
use crate::{
    format::{
        layout::QUEUE,
        queue::{self, COLUMNS},
        record::{Generation, Record},
        sections, splice,
    },
    model::{ReportId, text::gist},
    wording::check as say,
};
use std::collections::HashMap;

fn derivable(line: usize, message: impl Into<String>) -> Hit {
    Hit::at(QUEUE, line, message).repair(Some(Repair::DeriveQueue))
}

pub fn conflict(snapshot: &Snapshot<'_>) -> Option<Hit> {
    let text = snapshot.queue.as_ref().ok()?.as_ref()?;
    let at = sections::conflict_marker(text)?;
    let hit = Hit::at(
        QUEUE,
        splice::line_number(text, at),
        say::conflict_markers(),
    );
    Some(
        hit.repair(
            queue::find(text)
                .filter(|table| table.contains(&at))
                .map(|_| Repair::DeriveQueue),
        ),
    )
}

/// Why the table cannot be judged row by row: the line, and the cause.
fn defect(text: &str) -> Option<(usize, String)> {
    let Some(table) = queue::find(text) else {
        return Some((1, say::no_table()));
    };
    let mut lines = splice::lines(text, table.clone());
    let has_header = lines
        .next()
        .is_some_and(|header| queue::cells(header.text).eq(COLUMNS));
    let has_rule = lines
        .next()
        .is_some_and(|rule| rule.text.chars().all(|c| "|-: ".contains(c)));
    (!has_header || !has_rule)
        .then(|| (splice::line_number(text, table.start), say::wrong_header()))
}

fn readable<'a>(snapshot: &'a Snapshot<'_>) -> Option<&'a str> {
    let text = snapshot.queue.as_ref().ok()?.as_deref()?;
    // Files that are behind cannot be expected to agree with the journal's reports.
    (snapshot.behind.is_none() && sections::conflict_marker(text).is_none()).then_some(text)
}

fn sound<'a>(snapshot: &'a Snapshot<'_>) -> Option<&'a str> {
    readable(snapshot).filter(|text| defect(text).is_none())
}

pub fn table(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    if matches!(snapshot.queue, Ok(None)) && snapshot.behind.is_none() {
        return vec![derivable(1, say::no_queue())];
    }
    let Some(text) = readable(snapshot) else {
        return vec![];
    };
    if let Some((line, cause)) = defect(text) {
        return vec![derivable(line, cause)];
    }
    let table = queue::find(text).unwrap_or_default();
    let mut outside =
        splice::lines(text, 0..table.start).chain(splice::lines(text, table.end..text.len()));
    let message = say::row_outside_table();
    outside
        .find(|line| line.text.starts_with('|'))
        .map(|line| Hit::at(QUEUE, splice::line_number(text, line.start), message))
        .into_iter()
        .collect()
}

fn active<'a>(snapshot: &'a Snapshot<'_>) -> HashMap<&'a ReportId, &'a Record> {
    snapshot
        .records
        .iter()
        .filter(|record| record.report.is_active_issue())
        .map(|record| (&record.report.id, record))
        .collect()
}

/// The table's rows, each with its line number.
fn numbered(text: &str) -> impl Iterator<Item = (ReportId, &str, usize)> {
    let mut offset = 0;
    let mut number = 1;
    queue::rows(text).map(move |(id, line)| {
        number += splice::line_number(&text[offset..], line.start - offset) - 1;
        offset = line.start;
        (id, line.text, number)
    })
}

pub fn rows(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let Some(text) = sound(snapshot) else {
        return vec![];
    };
    let active = active(snapshot);
    let mut hits = vec![];
    let mut rowless = active.clone();
    for (id, _, line) in numbered(text) {
        if rowless.remove(&id).is_none() {
            let message = if active.contains_key(&id) {
                say::second_row(&id)
            } else {
                say::row_of_inactive(&id)
            };
            hits.push(derivable(line, message).following(&id));
        }
    }
    let header = splice::line_number(text, queue::find(text).unwrap_or_default().start);
    hits.extend(
        rowless
            .into_keys()
            .map(|id| derivable(header, say::no_row(id)).following(id)),
    );
    hits
}

pub fn cells(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let Some(text) = sound(snapshot) else {
        return vec![];
    };
    let mut active = active(snapshot);
    let hit = |(id, found, line): (ReportId, &str, usize)| {
        let record = active
            .remove(&id)
            .filter(|record| record.generation == Generation::Current)?;
        let wanted = queue::Row::of(record)?;
        let differs = |(column, (found, wanted)): &(&str, (&str, &String))| match *column {
            "summary" | "report" => !queue::is_same_cell(found, wanted),
            _ => found != wanted,
        };
        let message = match queue::cells(found).count() {
            8 => {
                let (column, (found, wanted)) = COLUMNS
                    .into_iter()
                    .zip(queue::cells(found).zip(&wanted.0))
                    .find(differs)?;
                say::wrong_cell(column, &id, gist(found, 60), gist(wanted, 60))
            }
            count => say::wrong_cell_count(&id, count),
        };
        Some(derivable(line, message).following(&id))
    };
    numbered(text).filter_map(hit).collect()
}
