//! Takes a secret out of text that teamctl wrote, in whichever form it was stored.

mod hidden;

pub use crate::model::credentials::MARK;
pub use hidden::hidden;

use super::{prose::ITEM_INDENT, scalar};
use crate::{
    model::{Code, Kind, Result, text::is_line_break},
    wording::format as say,
};
use std::{collections::HashMap, ops::Range};

const FEWEST_CHARACTERS: usize = 4;
/// A shorter start of the text, before an ellipsis, is too likely to be something else.
const FEWEST_CUT_BYTES: usize = 8;

/// A text to remove. Each of its characters is matched in any of its spellings, so forms that were
/// applied on top of each other are found too.
pub struct Redaction {
    text: String,
    spellings: HashMap<char, Vec<String>>,
}

fn without_quotes(quoted: &str) -> String {
    quoted[1..quoted.len() - 1].to_owned()
}

fn json_escaped(text: &str) -> String {
    without_quotes(&serde_json::Value::from(text).to_string())
}

/// Every way in which a file may hold `c`.
fn spellings(c: char) -> Vec<String> {
    let mut plain = vec![c.to_string()];
    if c == '\n' {
        // A merge records a value's lines with ⏎ between them.
        plain.extend(["\r\n", "\r", "  ", " ⏎ ", ITEM_INDENT].map(String::from));
        plain.push(format!("\r{ITEM_INDENT}"));
    }
    if c.is_control() || is_line_break(c) {
        plain.push(" ".into());
    }
    let mut all = plain.clone();
    for form in &plain {
        let yaml = without_quotes(&scalar::quoted(form));
        // A log is JSON, and may quote a report's front matter.
        all.extend([json_escaped(form), json_escaped(&yaml), yaml]);
    }
    if !c.is_ascii_alphanumeric() {
        all.push(format!("&#{};", c as u32));
        all.push(
            c.encode_utf16(&mut [0; 2])
                .iter()
                .map(|unit| format!("\\u{unit:04x}"))
                .collect(),
        );
        all.push(
            c.to_string()
                .bytes()
                .map(|byte| format!("%{byte:02X}"))
                .collect(),
        );
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Links and file names depend on an id, so one that was made from the text stays.
fn is_within_id(bytes: &[u8], found: Range<usize>) -> bool {
    let is_id_byte =
        |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'-';
    let start = bytes[..found.start]
        .iter()
        .rposition(|byte| !is_id_byte(byte))
        .map_or(0, |other| other + 1);
    let before = String::from_utf8_lossy(&bytes[start..found.start]);
    bytes[found].iter().all(is_id_byte) && Kind::leading(&before).is_some()
}

impl Redaction {
    pub fn new(text: &str) -> Result<Self> {
        let text = text.trim().replace("\r\n", "\n");
        if text.chars().count() < FEWEST_CHARACTERS {
            return Code::BadInput.fail(
                say::secret_too_short(FEWEST_CHARACTERS),
                say::give_whole_secret(),
            );
        }
        if MARK.contains(&text) {
            return Code::BadInput.fail(say::secret_is_the_mark(MARK), say::give_the_secret());
        }
        let mut known = HashMap::new();
        for c in text.chars() {
            known.entry(c).or_insert_with(|| spellings(c));
        }
        Ok(Self {
            text,
            spellings: known,
        })
    }

    /// `text` with [`MARK`] in place of the secret, or `None` if it is not there. A plain YAML value
    /// that now starts with the mark is left for the caller to quote.
    pub fn apply(&self, text: &str) -> Option<String> {
        let bytes = self.apply_bytes(text.as_bytes())?;
        Some(String::from_utf8(bytes).expect("only whole characters are replaced"))
    }

    /// The same for a log, which need not be UTF-8.
    pub fn apply_bytes(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut redacted = self.replace(bytes)?;
        // A mark and its neighbours can spell the text anew.
        while let Some(again) = self.replace(&redacted) {
            redacted = again;
        }
        Some(redacted)
    }

    /// One pass. A match that overlaps a mark becomes one mark with it.
    fn replace(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut ranges = self.matches(bytes);
        if ranges.is_empty() {
            return None;
        }
        ranges.extend(memchr::memmem::find_iter(bytes, MARK).map(|at| at..at + MARK.len()));
        ranges.sort_by_key(|range| range.start);
        let mut replaced = Vec::with_capacity(bytes.len());
        let mut done = 0;
        for range in ranges {
            if range.start >= done {
                replaced.extend_from_slice(&bytes[done..range.start]);
                replaced.extend_from_slice(MARK.as_bytes());
            }
            done = done.max(range.end);
        }
        replaced.extend_from_slice(&bytes[done..]);
        if replaced == bytes {
            None
        } else {
            Some(replaced)
        }
    }

    fn matches(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let first = self.text.chars().next().expect("the text is not empty");
        let openings = &self.spellings[&first];
        let mut ranges = Vec::new();
        let mut at = 0;
        while at < bytes.len() {
            let may_start = openings
                .iter()
                .any(|opening| opening.as_bytes()[0] == bytes[at]);
            if may_start
                && let Some(end) = self.end_of_match(bytes, at)
                && !is_within_id(bytes, at..end)
            {
                ranges.push(at..end);
                at = end;
            } else {
                at += 1;
            }
        }
        ranges
    }

    /// Where the text ends if it starts at `start`: whole, or else cut off before an ellipsis.
    fn end_of_match(&self, bytes: &[u8], start: usize) -> Option<usize> {
        // One spelling can be the start of another, so the text so far may end in several places.
        let mut ends = vec![start];
        let mut cut = None;
        for (index, c) in self.text.char_indices() {
            if index >= FEWEST_CUT_BYTES {
                cut = ends
                    .iter()
                    .copied()
                    .rfind(|end| bytes[*end..].starts_with("…".as_bytes()))
                    .or(cut);
            }
            let mut next = Vec::new();
            for end in &ends {
                let found = self.spellings[&c]
                    .iter()
                    .filter(|form| bytes[*end..].starts_with(form.as_bytes()));
                next.extend(found.map(|form| end + form.len()));
            }
            // The object of a history line loses each colon that a space follows.
            if index > 0 && self.text[index..].starts_with(": ") {
                next.extend(ends);
            }
            if next.is_empty() {
                return cut;
            }
            next.sort_unstable();
            next.dedup();
            ends = next;
        }
        ends.pop()
    }
}

#[cfg(test)]
mod tests;
