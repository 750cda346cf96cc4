//! Rules about the reports as a set: which files there are, and how they refer to each other.

use super::{Finding, Hit, Snapshot};
use crate::{
    format::{
        mapping::Cause,
        record::{Generation, Record, Unreadable},
    },
    model::{Kind, ReportId, Status},
    wording::check as say,
    workflow::graph,
};
use foldhash::{HashMap, HashMapExt, HashSet};

fn files_with(snapshot: &Snapshot<'_>, cause: Cause) -> Vec<Hit> {
    let files = snapshot
        .unreadable
        .iter()
        .chain(snapshot.roster.as_ref().err())
        .chain(snapshot.queue.as_ref().err());
    let hit = |file: &Unreadable| Hit::at(&file.path, file.line, &file.message);
    files.filter(|file| file.cause == cause).map(hit).collect()
}

pub fn unreadable(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    files_with(snapshot, Cause::Syntax)
}

pub fn conflicted(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let mut hits = files_with(snapshot, Cause::ConflictMarker);
    hits.extend(super::queue::conflict(snapshot));
    hits
}

pub fn older_active(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let older = snapshot
        .records
        .iter()
        .filter(|record| record.generation != Generation::Current);
    let hit = |record: &Record| {
        Hit::at(
            &record.path,
            1,
            say::older_active(record.report.status, record.generation),
        )
    };
    older
        .filter(|record| record.report.is_active_issue())
        .map(hit)
        .collect()
}

pub fn older_closed(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let hit = |generation: Generation| {
        let is_counted =
            |record: &&Record| record.generation == generation && !record.report.is_active_issue();
        let paths: Vec<&String> = snapshot
            .records
            .iter()
            .filter(is_counted)
            .map(|record| &record.path)
            .collect();
        let message = say::older_closed(say::closed_reports(paths.len()), generation);
        Some(Hit::at(paths.iter().min()?, 1, message))
    };
    [Generation::Early, Generation::Plain]
        .into_iter()
        .filter_map(hit)
        .collect()
}

pub fn strays(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let message = say::strays(say::other_files(snapshot.strays.len()));
    snapshot
        .strays
        .iter()
        .min()
        .map(|path| Hit::at(path, 1, message))
        .into_iter()
        .collect()
}

fn file_name(path: &str) -> &str {
    &path[memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1)..]
}

/// Each id that several files have, with their paths in order.
fn duplicates<'a>(snapshot: &'a Snapshot<'_>) -> Vec<Vec<&'a str>> {
    let paths = snapshot
        .records
        .iter()
        .map(|record| &*record.path)
        .chain(snapshot.unreadable.iter().map(|file| &*file.path));
    let mut first = HashMap::with_capacity(snapshot.records.len());
    let mut repeated = HashMap::new();
    for path in paths {
        let name = file_name(path);
        if let Some(other) = first.insert(name, path) {
            repeated
                .entry(name)
                .or_insert_with(|| vec![other])
                .push(path);
        }
    }
    repeated
        .values_mut()
        .for_each(|paths| paths.sort_unstable());
    repeated.into_values().collect()
}

pub fn duplicate_ids(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let hit = |paths: Vec<&str>| {
        Hit::at(
            paths[0],
            1,
            say::also_in(ReportId::named_by(paths[0]), paths[1..].join(&say::and())),
        )
    };
    duplicates(snapshot).into_iter().map(hit).collect()
}

/// Until someone has picked a copy, nothing else is said about either, and neither is repaired.
pub fn spare_duplicates(snapshot: &Snapshot<'_>, findings: &mut Vec<Finding>) {
    if findings
        .iter()
        .any(|finding| finding.rule == "duplicate-id")
    {
        let copies: HashSet<&str> = duplicates(snapshot).into_iter().flatten().collect();
        findings
            .retain(|finding| finding.rule == "duplicate-id" || !copies.contains(&*finding.path));
    }
}

/// Every name by which a link can reach a report.
fn names<'a>(snapshot: &'a Snapshot<'_>) -> HashSet<&'a str> {
    let name = |path: &'a str| file_name(path).trim_end_matches(".md");
    let old = snapshot
        .records
        .iter()
        .filter_map(|record| record.report.migrated_from.as_deref());
    let files = old
        .chain(snapshot.unreadable.iter().map(|file| &*file.path))
        .map(name);
    snapshot
        .records
        .iter()
        .map(|record| &*record.report.id)
        .chain(files)
        .collect()
}

pub fn dangling(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let names = names(snapshot);
    let mut hits = Vec::new();
    for record in snapshot.current() {
        let missing = record
            .report
            .links()
            .filter(|(_, id)| !names.contains(&***id));
        for (key, id) in missing {
            let hit = Hit::key(record, key, say::dangling(key, id));
            hits.push(if names.contains(&*format!("issue-{id}")) {
                hit.hint(say::write_with_prefix(id))
            } else {
                hit
            });
        }
    }
    hits
}

pub fn cycles(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let mut issues: Vec<_> = snapshot
        .issues()
        .filter(|(_, issue)| !issue.depends_on.is_empty())
        .collect();
    issues.sort_by_key(|(_, issue)| &issue.id);
    let hit = |cycle: Vec<usize>| {
        let message = say::cycle(graph::describe(&cycle, |index| &issues[index].1.id));
        Hit::key(issues[cycle[0]].0, "depends_on", message)
    };
    graph::Graph::of(issues.iter().map(|(_, issue)| *issue))
        .cycles()
        .into_iter()
        .map(hit)
        .collect()
}

pub fn uncovered(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let reports = || snapshot.records.iter().map(|record| &record.report);
    let by_summary = reports()
        .filter(|report| report.kind == Kind::Summary)
        .flat_map(|summary| &summary.depends_on);
    let dropped = reports().filter(|report| report.dropped.is_some());
    let covered: HashSet<&ReportId> = by_summary
        .chain(dropped.flat_map(|issue| issue.solution_report.iter().chain([&issue.id])))
        .collect();
    let archived: Vec<&Record> = snapshot
        .current()
        .filter(|record| record.report.status == Status::Archived)
        .collect();
    let bare: Vec<&Record> = archived
        .into_iter()
        .filter(|record| {
            record.report.kind != Kind::Summary && !covered.contains(&record.report.id)
        })
        .collect();
    // A solution goes with its issue, whether that is covered or has a finding of its own.
    let issues: HashSet<&ReportId> = bare.iter().map(|record| &record.report.id).collect();
    let goes_with_issue = |record: &Record| {
        record.report.kind == Kind::Solution
            && record
                .report
                .depends_on
                .iter()
                .any(|id| covered.contains(id) || issues.contains(id))
    };
    let hit = |record: &&Record| {
        Hit::key(record, "status", say::uncovered()).following(&record.report.id)
    };
    bare.iter()
        .filter(|record| !goes_with_issue(record))
        .map(hit)
        .collect()
}
