//! Unites the text of two versions of a report: section by section, with notes and history joined.

use super::{Judge, Part, merge_text};
use crate::format::{
    front,
    sections::{self, Body, Section},
};
use std::collections::{HashMap, HashSet};

/// A section by its heading and by which of those it is. The text above the first has no heading.
type Key<'a> = (&'a str, usize);

fn pieces(text: &str, body_start: usize) -> Vec<(Key<'_>, String)> {
    let body = Body::new(text, body_start);
    let top = body_start..body.parts.first().map_or(text.len(), |part| part.start);
    let mut pieces = vec![(("", 0), format!("{}\n", text[top].trim_end_matches('\n')))];
    let mut seen: HashMap<&str, usize> = HashMap::new();
    for part in &body.parts {
        let number = seen
            .entry(part.heading)
            .and_modify(|number| *number += 1)
            .or_insert(1);
        pieces.push((
            (part.heading, *number),
            format!(
                "{}\n",
                text[part.start..part.content.end].trim_end_matches('\n')
            ),
        ));
    }
    pieces
}

/// Both sides' entries in the order of their versions. An entry runs up to the next that `opens` one.
/// Of an entry of `base` that one side reworded, only the new wording stays.
fn join(sides: [&str; 2], base: &str, skips_steps: bool, opens: &str, gap: &str) -> String {
    let entries = |text: &str| {
        let is_start = |line: &str| {
            line.strip_prefix(opens)
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let starts: Vec<usize> = sections::prose_lines(text, 0..text.len())
            .filter(|line| is_start(line.text))
            .map(|line| line.start)
            .collect();
        let bounds = [0]
            .into_iter()
            .chain(starts.iter().copied())
            .zip(starts.iter().copied().chain([text.len()]));
        bounds
            .map(|(start, end)| text[start..end].trim_end_matches('\n').to_owned())
            .collect::<Vec<_>>()
    };
    let [mut tops, mut all] = [vec![], vec![]];
    let base: HashSet<String> = entries(base).into_iter().collect();
    let stamp = |entry: &String| {
        entry
            .lines()
            .next()
            .and_then(|line| line.split(": ").next())
            .map(String::from)
    };
    let mut reworded = HashSet::new();
    for (side, text) in sides
        .into_iter()
        .enumerate()
        .filter(|(_, text)| !text.is_empty())
    {
        let mut entries = entries(text);
        tops.push(entries.remove(0));
        let own: HashSet<&String> = entries.iter().collect();
        let new_stamps: HashSet<_> = entries
            .iter()
            .filter(|entry| !base.contains(*entry))
            .map(stamp)
            .collect();
        reworded.extend(
            base.iter()
                .filter(|entry| !own.contains(entry) && new_stamps.contains(&stamp(entry))),
        );
        all.extend(
            entries
                .into_iter()
                .filter(|entry| side == 0 || !skips_steps || !base.contains(entry)),
        );
    }
    all.retain(|entry| !reworded.contains(entry));
    let version = |entry: &String| {
        entry[opens.len()..]
            .split(' ')
            .next()
            .and_then(|number| number.parse::<u64>().ok())
    };
    all.sort_by(|a, b| (version(a), a).cmp(&(version(b), b)));
    all.dedup();
    // Text that someone put between the heading and the entries stays, from both sides.
    tops.sort_by(|a, b| (b.len(), a).cmp(&(a.len(), b)));
    let extra = tops
        .get(1)
        .filter(|other| !tops[0].starts_with(*other))
        .and_then(|other| other.split_once('\n'));
    format!(
        "{}{}\n\n{}\n",
        tops[0],
        extra.map_or(String::new(), |(_, rest)| format!("\n{rest}")),
        all.join(gap)
    )
}

/// Whether the two differ in nothing but their notes and history.
pub fn is_same_prose(sides: [(&str, usize); 2]) -> bool {
    let is_prose = |((heading, _), _): &(Key<'_>, String)| {
        ![Section::Notes, Section::History]
            .iter()
            .any(|log| log.is_named(heading))
    };
    let [left, right] = sides.map(|(text, start)| pieces(text, start).into_iter().filter(is_prose));
    left.eq(right)
}

/// The united body. Each side is its text, with `\n` line ends, and where its body starts.
/// Sections keep the order of side `lead`.
pub fn unite(
    judge: &mut Judge<'_>,
    base: Option<(&str, usize)>,
    sides: [(&str, usize); 2],
    lead: usize,
    skips_steps: bool,
) -> String {
    let base = base.map(|(text, start)| pieces(text, start));
    let sides = sides.map(|(text, start)| pieces(text, start));
    let is_log = |key: &Key<'_>| {
        [Section::Notes, Section::History]
            .iter()
            .position(|section| section.is_named(key.0))
    };
    let mut keys: Vec<Key<'_>> = sides[lead].iter().map(|(key, _)| *key).collect();
    for (key, _) in sides[1 - lead]
        .iter()
        .filter(|(key, _)| sides[lead].iter().all(|(known, _)| known != key))
    {
        let before_logs = keys
            .iter()
            .position(|known| is_log(known) > is_log(key))
            .unwrap_or(keys.len());
        keys.insert(before_logs, *key);
    }
    fn find<'a>(pieces: &'a [(Key<'_>, String)], key: &Key<'_>) -> &'a str {
        pieces
            .iter()
            .find(|(known, _)| known == key)
            .map_or("", |(_, text)| text)
    }
    let mut united = Vec::new();
    for key in &keys {
        let texts = [find(&sides[0], key), find(&sides[1], key)];
        let before = base.as_ref().map_or("", |base| find(base, key));
        united.push(match is_log(key) {
            Some(_) if texts[0] == texts[1] => texts[0].to_owned(),
            Some(0) => join(texts, before, skips_steps, "### v", "\n\n"),
            Some(_) => join(texts, before, skips_steps, "- v", "\n"),
            None => {
                let part = if key.0.is_empty() {
                    Part::Description
                } else {
                    Part::Section(key.0.to_string())
                };
                let absent = texts.contains(&"").then_some("");
                merge_text(
                    judge,
                    part,
                    base.as_ref().map(|base| find(base, key)).or(absent),
                    texts,
                )
            }
        });
    }
    united.retain(|piece| !piece.is_empty());
    united.join("\n")
}

/// What people added to the front matter by hand: each key that `is_known` rejects, and each comment.
fn additions<'a>(text: &'a str, is_known: &dyn Fn(&str) -> bool) -> Vec<(String, &'a str)> {
    let Ok(Some(front)) = front::find(text) else {
        return vec![];
    };
    let keys = front
        .entries
        .iter()
        .filter(|entry| !is_known(&entry.key))
        .map(|entry| (entry.key.to_string(), &text[entry.span.clone()]));
    let comments = text[front.inside.clone()]
        .lines()
        .filter(|line| line.starts_with('#'))
        .map(|line| (line.to_owned(), line));
    keys.chain(comments).collect()
}

/// The front matter of side `lead`, with the hand-made additions of both.
pub fn unite_front(
    judge: &mut Judge<'_>,
    base: Option<&str>,
    sides: [(&str, usize); 2],
    lead: usize,
    is_known: &dyn Fn(&str) -> bool,
) -> String {
    let base = additions(base.unwrap_or_default(), is_known);
    let added = sides.map(|(text, _)| additions(text, is_known));
    let mut front = sides[lead].0[..sides[lead].1].to_owned();
    let mut done = vec![];
    for (key, _) in added[lead].iter().chain(&added[1 - lead]) {
        let find = |all: &[(String, &str)]| {
            all.iter()
                .find(|(known, _)| known == key)
                .map_or(String::new(), |(_, text)| format!("\n{text}"))
        };
        if done.contains(&key) {
            continue;
        }
        done.push(key);
        let own = find(&added[lead]);
        let wanted = judge.choose(
            Part::Key(key.to_string()),
            Some(&find(&base)),
            [find(&added[0]), find(&added[1])],
            String::clone,
        );
        if own.is_empty() {
            front.insert_str(front.trim_end().rfind('\n').unwrap_or(0), &wanted);
        } else {
            front = front.replacen(&format!("{own}\n"), &format!("{wanted}\n"), 1);
        }
    }
    front
}
