//! Carries a redaction over to another version of the same file, without knowing the secret.

use super::{MARK, Redaction};
use crate::{
    format::{history, prose::ITEM_INDENT, sections},
    model::credentials,
};
use similar::{Algorithm, DiffOp};
use std::{borrow::Cow, cmp::Reverse, collections::BTreeSet, ops::Range};

/// The most lines that one mark is taken to stand for.
const MOST_LINES: usize = 200;

/// `other`, with each line that `redacted` has masked as `redacted` has it.
///
/// Where several lines fit around a mark, the one is taken that holds a credential, or what a mark
/// stands for elsewhere in the file. If that does not settle it, all stay: any of them may be new.
pub fn spread(redacted: &str, other: &str) -> String {
    if !redacted.contains(MARK) {
        return other.to_owned();
    }
    let redacted_lines: Vec<&str> = redacted.lines().collect();
    let other_lines: Vec<&str> = other.lines().collect();
    let hunks = hunks(&redacted_lines, &other_lines);
    let pair_all = |secrets: &Secrets| -> Vec<Pair<'_>> {
        hunks
            .iter()
            .flat_map(|hunk| pair(hunk, &other_lines, secrets))
            .collect()
    };
    let secrets = Secrets::shown_by(&pair_all(&Secrets::default()));
    let mut pairs = pair_all(&secrets);
    pairs.sort_by_key(|pair| pair.lines.start);

    let with_ends: Vec<&str> = other.split_inclusive('\n').collect();
    let mut spread = String::new();
    let mut done = 0;
    for Pair { marked, lines, .. } in pairs {
        let last = lines.end - 1;
        let line_end = &with_ends[last][other_lines[last].len()..];
        spread.extend(with_ends[done..lines.start].iter().copied());
        spread.extend([marked, line_end]);
        done = lines.end;
    }
    spread + &with_ends[done..].concat()
}

/// What lies between two lines that both versions have.
struct Hunk<'a> {
    /// The redacted version's lines that hold a mark.
    marked: Vec<&'a str>,
    /// The other version's lines.
    lines: Range<usize>,
}

/// Blank lines are left out of the diff, so that one inside a secret does not split its hunk.
fn hunks<'a>(redacted: &[&'a str], other: &[&'a str]) -> Vec<Hunk<'a>> {
    let old: Vec<&str> = redacted
        .iter()
        .copied()
        .filter(|line| !is_blank(line))
        .collect();
    let numbers: Vec<usize> = (0..other.len())
        .filter(|number| !is_blank(other[*number]))
        .collect();
    let new: Vec<&str> = numbers.iter().map(|number| other[*number]).collect();
    let mut hunks = Vec::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let DiffOp::Replace {
            new_index, new_len, ..
        } = change
        {
            let marked = old[change.old_range()]
                .iter()
                .copied()
                .filter(|line| line.contains(MARK))
                .collect();
            hunks.push(Hunk {
                marked,
                lines: numbers[new_index]..numbers[new_index + new_len - 1] + 1,
            });
        }
    }
    hunks
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// A marked line, and the lines of the other version that it may replace.
struct Pair<'a> {
    marked: &'a str,
    lines: Range<usize>,
    /// What those lines have in place of each mark.
    hidden: Vec<String>,
}

fn pair<'a>(hunk: &Hunk<'a>, other: &[&str], secrets: &Secrets) -> Vec<Pair<'a>> {
    let other = &other[..hunk.lines.end];
    // The line with the most text around its marks fits the fewest others, so it chooses first.
    let mut distinct = hunk.marked.clone();
    distinct.sort_by_key(|marked| (Reverse(marked.replace(MARK, "").len()), *marked));
    distinct.dedup();
    let mut pairs: Vec<Pair<'a>> = Vec::new();
    for marked in distinct {
        let pattern = Pattern {
            marked,
            text: unquoted(marked),
        };
        let mut fitting: Vec<Pair<'a>> = hunk
            .lines
            .clone()
            .filter_map(|start| pattern.fit(other, start, secrets))
            .collect();
        fitting.retain(|found| !pairs.iter().any(|taken| overlap(taken, found)));
        if fitting.iter().any(|found| secrets.are_in(found)) {
            fitting.retain(|found| secrets.are_in(found));
        }
        let copies = hunk.marked.iter().filter(|line| **line == marked).count();
        if fitting.len() == copies && !fitting.windows(2).any(|two| overlap(&two[0], &two[1])) {
            pairs.extend(fitting);
        }
    }
    pairs
}

fn overlap(one: &Pair<'_>, another: &Pair<'_>) -> bool {
    one.lines.start < another.lines.end && another.lines.start < one.lines.end
}

/// The line with its YAML value as plain text, if that is in double quotes.
fn unquoted(line: &str) -> Cow<'_, str> {
    let plain = || {
        let (key, value) = line.split_at(line.find('"')?);
        let value: String = serde_json::from_str(value).ok()?;
        (key.ends_with(": ") || key.ends_with("- ")).then(|| format!("{key}{value}"))
    };
    plain().map_or(line.into(), Cow::Owned)
}

/// Headings and history lines are what a version usually gains, and no secret's later lines.
fn is_structure(line: &str) -> bool {
    sections::heading(line).is_some() || history::parse_line(line).is_some()
}

struct Pattern<'a> {
    marked: &'a str,
    /// The marked line, unquoted.
    text: Cow<'a, str>,
}

impl<'a> Pattern<'a> {
    /// The lines from `start` on that read as the marked line with something in place of each mark.
    fn fit(&self, other: &[&str], start: usize, secrets: &Secrets) -> Option<Pair<'a>> {
        let (before, _) = self.text.split_once(MARK)?;
        let (_, after) = self.text.rsplit_once(MARK)?;
        let first = other[start];
        if is_blank(first)
            || !unquoted(first).starts_with(before)
            || is_structure(first) != is_structure(self.marked)
        {
            return None;
        }
        let later = other[start + 1..]
            .iter()
            .take(MOST_LINES)
            .take_while(|line| !is_structure(line));
        let taking = |more: usize| {
            let lines = start..start + 1 + more;
            let text = other.get(lines.clone())?.join("\n");
            Some(Pair {
                marked: self.marked,
                lines,
                hidden: self.hidden_in(&unquoted(&text))?,
            })
        };
        let through = |is_last: &dyn Fn(&str) -> bool| {
            taking(later.clone().position(|line| is_last(line))? + 1)
        };

        let whole = secrets.later_lines.iter().filter_map(|more| taking(*more));
        let key = through(&|line| line.contains(credentials::KEY_END));
        if let Some(found) = whole.chain(key).find(|found| secrets.are_whole_in(found)) {
            return Some(found);
        }
        if after.is_empty() {
            let line = taking(0)?;
            let paragraph = later.clone().take_while(|line| !is_blank(line));
            return if secrets.start_in(&line) {
                taking(paragraph.count())
            } else if first.starts_with(['-', '*']) {
                taking(
                    later
                        .take_while(|line| line.starts_with(&ITEM_INDENT[1..]))
                        .count(),
                )
            } else {
                Some(line)
            };
        }
        match taking(0) {
            None if !before.is_empty()
                || secrets.starts.iter().any(|start| first.starts_with(start)) =>
            {
                through(&|line| line.ends_with(after))
            }
            line => line,
        }
    }

    /// What `text` has in place of each mark, if the rest agrees.
    fn hidden_in(&self, text: &str) -> Option<Vec<String>> {
        let pieces: Vec<&str> = self.text.split(MARK).collect();
        let [before, between @ .., after] = &pieces[..] else {
            return None;
        };
        let mut rest = text.strip_prefix(before)?.strip_suffix(after)?;
        let mut hidden = Vec::new();
        for piece in between {
            let least = rest.chars().next()?.len_utf8();
            let end = least + rest[least..].find(piece)?;
            hidden.push(rest[..end].to_owned());
            rest = &rest[end + piece.len()..];
        }
        hidden.push(rest.to_owned());
        // A mark with more beside it is an edit that came after the redaction.
        let is_edit = hidden
            .iter()
            .any(|text| text.is_empty() || (text != MARK && text.contains(MARK)));
        if is_edit || hidden.iter().all(|text| text == MARK) {
            None
        } else {
            Some(hidden)
        }
    }
}

/// What the marks of a file are known to stand for.
#[derive(Default)]
struct Secrets {
    whole: Vec<Redaction>,
    /// For each of those, how many lines follow its first.
    later_lines: BTreeSet<usize>,
    /// The starts of secrets that were cut off before an ellipsis.
    starts: BTreeSet<String>,
}

impl Secrets {
    fn shown_by(pairs: &[Pair<'_>]) -> Self {
        let mut secrets = Self::default();
        let mut whole = BTreeSet::new();
        for pair in pairs {
            for (hidden, after) in pair.hidden.iter().zip(pair.marked.split(MARK).skip(1)) {
                if after.starts_with('…') {
                    secrets.starts.insert(hidden.clone());
                } else {
                    whole.insert(hidden);
                }
            }
        }
        secrets.later_lines = whole
            .iter()
            .map(|text| text.matches('\n').count())
            .collect();
        secrets.whole = whole
            .iter()
            .filter_map(|text| Redaction::new(text).ok())
            .collect();
        secrets
    }

    fn are_whole_in(&self, pair: &Pair<'_>) -> bool {
        let is_shown = |text: &str| {
            self.whole
                .iter()
                .any(|secret| secret.apply(text).is_some_and(|left| left == MARK))
        };
        pair.hidden
            .iter()
            .all(|text| credentials::mask(text) == MARK || is_shown(text))
    }

    fn start_in(&self, pair: &Pair<'_>) -> bool {
        pair.hidden
            .last()
            .is_some_and(|text| self.starts.iter().any(|start| text.starts_with(start)))
    }

    fn are_in(&self, pair: &Pair<'_>) -> bool {
        self.are_whole_in(pair) || self.start_in(pair)
    }
}
