//! Keeps a user's text from posing as part of the file around it. Text that could is stored
//! unchanged inside a code fence, so it still reads back exactly.

use super::{
    history_line,
    sections::{self, Body, END_OF_DESCRIPTION, Fences, Section},
    splice::{self, Edit},
};
use pulldown_cmark::{Event, Parser, Tag};

const FENCE_INFO: &str = "text verbatim";
pub(super) const ITEM_INDENT: &str = "\n    ";

/// Whether `text` could open a heading that `is_reserved`, pass for a history line or a conflict, or
/// swallow what follows it.
fn could_forge(text: &str, is_reserved: impl Fn(usize, &str) -> bool) -> bool {
    let mut fences = Fences::default();
    let by_lines = text
        .split('\n')
        .filter(|line| !fences.hides(line))
        .any(|line| {
            sections::heading(line).is_some_and(|(level, heading)| is_reserved(level, heading))
                || line == END_OF_DESCRIPTION
                || splice::is_conflict_marker(line)
                || history_line::parse_line(line).is_some()
        });
    by_lines
        || fences.unclosed().is_some()
        || text.contains(['\r', splice::BOM])
        || unguard(text) != text
        || misleads_markdown(text, is_reserved)
}

/// The same question for a full Markdown reader, which also knows underlined headings and HTML.
fn misleads_markdown(text: &str, is_reserved: impl Fn(usize, &str) -> bool) -> bool {
    let probe = format!("{text}\n\n## next");
    let mut reaches_next = false;
    for (event, range) in Parser::new(&probe).into_offset_iter() {
        if let Event::Start(Tag::Heading { level, .. }) = event {
            let heading = probe[range.clone()]
                .lines()
                .next()
                .unwrap_or_default()
                .trim_matches(['#', ' ']);
            reaches_next = range.start > text.len();
            if !reaches_next && is_reserved(level as usize, heading) {
                return true;
            }
        }
    }
    !reaches_next
}

pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{FENCE_INFO}\n{text}\n{fence}")
}

/// `text` as the content of a section.
pub fn guard(text: &str) -> String {
    let padded = [text.split('\n').next(), text.rsplit('\n').next()]
        .into_iter()
        .flatten()
        .any(|line| line.trim().is_empty());
    if padded || could_forge(text, |_, _| true) {
        fenced(text)
    } else {
        text.to_owned()
    }
}

/// `text` as a report's description, which may have headings of its own.
pub fn description(text: &str) -> String {
    let is_reserved = |heading: &str| {
        Section::CLOSING
            .iter()
            .chain([&Section::History])
            .any(|section| section.is_named(heading))
    };
    if could_forge(text, |level, heading| level <= 2 && is_reserved(heading)) {
        fenced(text)
    } else if sections::prose_lines(text, 0..text.len())
        .any(|line| sections::heading(line.text).is_some())
    {
        format!("{text}\n\n{END_OF_DESCRIPTION}")
    } else {
        text.to_owned()
    }
}

impl Body<'_> {
    pub fn description(&self) -> String {
        let stored = self.plain(self.description.clone());
        unguard(
            stored
                .strip_suffix(END_OF_DESCRIPTION)
                .and_then(|rest| rest.strip_suffix('\n'))
                .map_or(&stored, |rest| rest.strip_suffix('\n').unwrap_or(rest)),
        )
        .to_owned()
    }

    pub fn set_description(&self, text: &str) -> Edit {
        self.fill(self.description.clone(), &description(text))
    }
}

/// The text that [`guard`] or [`description`] was given.
pub fn unguard(stored: &str) -> &str {
    let inner = || {
        let (first, rest) = stored.split_once('\n')?;
        let fence = first
            .strip_suffix(FENCE_INFO)
            .filter(|fence| fence.len() >= 3 && fence.bytes().all(|byte| byte == b'`'))?;
        rest.strip_suffix(fence)?
            .strip_suffix('\n')
            .filter(|inner| !inner.contains(fence))
    };
    inner().unwrap_or(stored)
}

/// A bullet list. Later lines of an item are indented past where a heading or a fence could start.
pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    let bullet = |item: &T| {
        let line = format!(
            "- {}",
            item.as_ref()
                .replace("\r\n", "\n")
                .replace(['\n', '\r'], ITEM_INDENT)
        );
        // Another bullet keeps an item that reads like a history line from being one.
        if history_line::parse_line(&line).is_some() {
            line.replacen('-', "*", 1)
        } else {
            line
        }
    };
    items.iter().map(bullet).collect::<Vec<_>>().join("\n")
}

/// The items of a bullet list. Any other line that starts at the margin is an item too.
pub fn items(markdown: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for line in markdown.lines().filter(|line| !line.is_empty()) {
        match items.last_mut() {
            Some(item) if line.starts_with(' ') => {
                item.extend(["\n", line.strip_prefix(&ITEM_INDENT[1..]).unwrap_or(line)])
            }
            _ => items.push(
                line.strip_prefix("- ")
                    .or(line.strip_prefix("* "))
                    .unwrap_or(line)
                    .to_owned(),
            ),
        }
    }
    items
}
