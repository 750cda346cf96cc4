//! Finds a report's front matter, and turns a change of values into edits of it.

use super::{
    fields,
    mapping::{self, Entry, Fault},
    scalar,
    splice::{self, Edit},
};
use crate::{model::limits, wording::format as say};
use serde_json::{Map, Value};
use std::ops::Range;

pub type Values = Map<String, Value>;

#[derive(Debug)]
pub struct Front<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The lines between the two `---`.
    pub inside: Range<usize>,
    pub body_start: usize,
}

/// `None` when the file does not open with `---`.
pub fn find(text: &str) -> Result<Option<Front<'_>>, Fault> {
    let mut lines =
        splice::lines(text, 0..text.len()).skip_while(|line| line.text.trim().is_empty());
    let Some(open) = lines.next() else {
        return Ok(None);
    };
    if splice::is_conflict_marker(open.text) {
        return Err(Fault::conflict(open.start));
    }
    if open.text.trim_end() != "---" {
        return match open.text.starts_with("---\r") {
            true => Err(Fault::syntax(open.start, say::cr_alone())),
            false => Ok(None),
        };
    }
    for line in lines {
        if line.start - open.next > limits::FRONT_MATTER_BYTES {
            return Err(Fault::syntax(open.start, say::front_matter_too_large()));
        }
        if line.text.starts_with("---") && line.text.trim_end().len() == 3 {
            let inside = open.next..line.start;
            return Ok(Some(Front {
                entries: mapping::scan(text, inside.clone(), 0)?,
                inside,
                body_start: line.next,
            }));
        }
    }
    Err(Fault::syntax(open.start, say::front_matter_unclosed()))
}

/// The line of a front matter key.
pub fn line_of(text: &str, key: &str) -> Option<usize> {
    let front = find(text).ok()??;
    Some(splice::line_number(
        text,
        front
            .entries
            .iter()
            .find(|entry| entry.key == key)?
            .span
            .start,
    ))
}

/// A value's keys in the order that files hold them.
pub fn values(of: &impl serde::Serialize) -> Values {
    match serde_json::to_value(of) {
        Ok(Value::Object(values)) => values,
        _ => Values::new(),
    }
}

/// One line or list for each key, each ending in a newline.
pub fn render<'a>(
    values: impl IntoIterator<Item = (&'a String, &'a Value)>,
    indent: usize,
) -> String {
    let line = |(key, value): (&String, &Value)| {
        format!(
            "{:indent$}{key}:{}\n",
            "",
            scalar::after_colon(key, value, indent)
        )
    };
    values.into_iter().map(line).collect()
}

/// The edits that turn a mapping which reads as `before` into one which reads as `after`. Keys in
/// `respell` are written even where their value is the same. New keys go in at `end`, a line start.
pub fn edits(
    entries: &[Entry<'_>],
    (before, after): (&Values, &Values),
    respell: &[String],
    end: usize,
    indent: usize,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut added = Vec::new();
    let named = |key: &str| {
        entries
            .iter()
            .filter(|entry| entry.key == key)
            .collect::<Vec<_>>()
    };
    for (key, value) in after {
        let forced = respell.contains(key);
        if !forced && before.get(key) == Some(value) {
            continue;
        }
        let found = named(key);
        let Some((entry, repeats)) = found.split_first() else {
            added.push((key, value));
            continue;
        };
        let appended = match (before.get(key), value) {
            (Some(Value::Array(old)), Value::Array(new)) if !forced && new.starts_with(old) => {
                entry.extend(&new[old.len()..])
            }
            _ => None,
        };
        edits.push(appended.unwrap_or_else(|| entry.set(value, fields::is_typed(key))));
        edits.extend(repeats.iter().map(|entry| entry.remove()));
    }
    let gone = before
        .keys()
        .chain(respell.iter().filter(|key| !before.contains_key(*key)))
        .filter(|key| !after.contains_key(*key));
    edits.extend(gone.flat_map(|key| named(key)).map(Entry::remove));
    if !added.is_empty() {
        edits.push(Edit::insert(end, render(added, indent)));
    }
    edits
}
