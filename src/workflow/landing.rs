//! The rules of landing: what may land, in which order, and when a file has a change in it.

use super::{Change, Refusal, Result, Turn, advice, require_issue};
use crate::model::{Action, CommitId, Report, ReportId, Work};
use similar::{Algorithm, DiffTag};
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

pub fn may_land(issue: &Report, turn: Turn<'_>) -> Result<Work> {
    require_issue(issue)?;
    let id = issue.id.clone();
    if issue.awaits_verification() {
        return Err(Refusal::Unverified {
            id,
            verifier: advice::verifier(issue).clone(),
            next: advice::verify(issue, &turn.settings.roles),
        });
    }
    match issue.recorded_work() {
        Some(work) if issue.is_verified() => Ok(work),
        _ => Err(Refusal::NothingToLand { id }),
    }
}

pub fn landed(issue: &Report, commit: &CommitId) -> Change {
    let mut change = Change::new(issue, Action::Landed).because(commit.short());
    change.report.landed = Some(commit.clone());
    change
}

/// Each issue after those that it depends on, and otherwise as they were finished.
pub fn in_order(mut issues: Vec<Report>) -> Vec<Report> {
    issues.sort_by(|a, b| (a.updated_at, &a.id).cmp(&(b.updated_at, &b.id)));
    let mut waiting: HashSet<ReportId> = issues.iter().map(|issue| issue.id.clone()).collect();
    let made_by: HashMap<CommitId, ReportId> = issues
        .iter()
        .filter_map(|issue| Some((issue.work.clone()?, issue.id.clone())))
        .collect();
    let mut ordered = vec![];
    while !issues.is_empty() {
        let is_free = |issue: &Report| {
            let below = issue.base.as_ref().and_then(|base| made_by.get(base));
            let mut earlier = issue.depends_on.iter().chain(below);
            !earlier.any(|id| waiting.contains(id))
        };
        let next = issues.remove(issues.iter().position(is_free).unwrap_or(0));
        waiting.remove(&next.id);
        ordered.push(next);
    }
    ordered
}

/// Each range of `base` that `changed` replaces, with the lines that it puts there.
fn edits<'a>(base: &[&[u8]], changed: &'a [&'a [u8]]) -> Vec<(Range<usize>, &'a [&'a [u8]])> {
    similar::capture_diff_slices(Algorithm::Myers, base, changed)
        .iter()
        .filter(|edit| edit.tag() != DiffTag::Equal)
        .map(|edit| (edit.old_range(), &changed[edit.new_range()]))
        .collect()
}

/// Whether `other` has every edit that turned `base` into `work`, whatever else it has.
pub fn has_change(base: &[u8], work: &[u8], other: &[u8]) -> bool {
    let [base, work, other] = [base, work, other].map(|text| {
        let lines = text.split_inclusive(|byte| *byte == b'\n');
        lines.collect::<Vec<_>>()
    });
    let theirs = edits(&base, &other);
    edits(&base, &work).iter().all(|(replaced, lines)| {
        theirs.iter().any(|(wider, more)| {
            let is_within = wider.start <= replaced.start && replaced.end <= wider.end;
            match lines.len() {
                0 => is_within && more.is_empty(),
                count => is_within && more.windows(count).any(|run| run == *lines),
            }
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_change_is_found_among_others() {
        let cases = [
            ("a b c", "a B c", "a B c", true),
            ("a b c d", "a B c d", "x a B c D", true),
            ("a b c", "a B c", "a B C", true),
            ("a b c d", "a c d", "a c D", true),
            ("a b c", "a c", "a B c", false),
            ("", "new", "new more", true),
            ("a b c", "a B c", "a b c", false),
            ("a b c", "a B c", "a other c", false),
            ("a b c", "a B c", "a b c B", false),
            ("a b c d", "A b c D", "A b c d", false),
            ("a b c", "a c", "a b C", false),
        ];
        for (base, work, other, expected) in cases {
            let [base, work, other] = [base, work, other].map(|words| {
                let lines = words.split_whitespace().flat_map(|word| [word, "\n"]);
                lines.collect::<String>()
            });
            let found = super::has_change(base.as_bytes(), work.as_bytes(), other.as_bytes());
            assert_eq!(found, expected, "{base:?} {work:?} {other:?}");
        }
    }
}
