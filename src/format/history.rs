//! History lines: `- v3 2027-01-02T09:00:00Z Development Agent (w1): blocked on issue-x: reason`.
//!
//! Text that does not fit on the line is stored whole in the notes section, under a heading that
//! repeats the line's version, time and actor.

pub use super::history_line::parse_line;
use super::{
    history_line::stamp,
    prose,
    sections::{self, Body, Section},
    splice,
};
use crate::model::{
    Event, Language,
    text::{gist, is_line_break},
};
use std::collections::HashMap;

const INLINE_BYTES: usize = 2_000;
const CONTINUED: &str = " (more in the notes)";

fn fits_inline(text: &str) -> bool {
    text.len() <= INLINE_BYTES
        && text.trim() == text
        && !text.ends_with(CONTINUED)
        && !text.contains(|c: char| c.is_control() || is_line_break(c))
}

/// The event's line, and its entry for the notes if it needs one.
pub fn render(event: &Event) -> (String, Option<String>) {
    let what = event.what().replace(is_line_break, " ").replace(": ", " ");
    let line = format!("- {}: {what}", stamp(event));
    if event.text.is_empty() {
        (line, None)
    } else if fits_inline(&event.text) {
        (format!("{line}: {}", event.text), None)
    } else {
        let start = gist(&event.text, 120).replace(char::is_control, " ");
        (
            format!("{line}: {start}{CONTINUED}"),
            Some(format!(
                "### {}\n\n{}",
                stamp(event),
                prose::guard(&event.text)
            )),
        )
    }
}

/// Every event, oldest first, each with its whole text.
pub fn read(body: &Body<'_>) -> Vec<Event> {
    let Some(part) = body.part(Section::History) else {
        return vec![];
    };
    let mut events: Vec<Event> = sections::prose_lines(body.text, part.content.clone())
        .filter_map(|line| parse_line(line.text))
        .collect();
    if events.iter().any(|event| event.text.ends_with(CONTINUED)) {
        let mut notes = notes(body);
        for event in events
            .iter_mut()
            .filter(|event| event.text.ends_with(CONTINUED))
        {
            if let Some(text) = notes.get_mut(stamp(event).as_str()).and_then(Vec::pop) {
                event.text = text;
            }
        }
    }
    events
}

/// The entries of the notes section by their heading, latest first.
fn notes<'a>(body: &Body<'a>) -> HashMap<&'a str, Vec<String>> {
    let mut notes: HashMap<&str, Vec<String>> = HashMap::new();
    for part in body
        .parts
        .iter()
        .rev()
        .filter(|part| Section::Notes.is_named(part.heading))
    {
        let lines = sections::prose_lines(body.text, part.content.clone());
        let headings: Vec<_> = lines
            .filter_map(|line| Some((line, sections::heading(line.text)?.1)))
            .collect();
        let mut end = part.content.end;
        for (line, heading) in headings.into_iter().rev() {
            let stored = splice::plain(body.text, body.trimmed(line.end()..end));
            notes
                .entry(heading)
                .or_default()
                .push(prose::unguard(&stored).to_owned());
            end = line.start;
        }
    }
    notes
}

/// `text` with these events added to its history.
pub fn append(mut text: String, body_start: usize, events: &[Event], language: Language) -> String {
    let (lines, notes): (Vec<_>, Vec<_>) = events.iter().map(render).unzip();
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    for (section, gap, entries) in [
        (Section::History, "\n", lines),
        (Section::Notes, "\n\n", notes),
    ] {
        if !entries.is_empty() {
            let edit =
                Body::new(&text, body_start).append(section, gap, &entries.join(gap), language);
            text = splice::apply(&text, vec![edit]);
        }
    }
    text
}
