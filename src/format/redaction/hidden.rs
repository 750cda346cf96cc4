//! Works out what was redacted, from a text as it was before and after.

use super::{MARK, Redaction};
use similar::{DiffOp, TextDiff};
use std::collections::BTreeSet;

/// What stands in `original` where `redacted` has its marks, if the rest of the line is the same.
fn under_marks<'a>(redacted: &str, original: &'a str) -> Option<Vec<&'a str>> {
    let mut pieces: Vec<&str> = redacted.split(MARK).collect();
    let last = pieces.pop()?;
    let mut rest = original.strip_prefix(pieces.first()?)?.strip_suffix(last)?;
    let mut texts = Vec::new();
    for piece in &pieces[1..] {
        let (text, after) = rest.split_once(piece)?;
        texts.push(text);
        rest = after;
    }
    texts.push(rest);
    Some(texts)
}

/// The texts that were on one line of `original`, and are marks in `redacted`, which grew from it.
pub fn hidden(redacted: &str, original: &str) -> Vec<Redaction> {
    let old: Vec<&str> = original.lines().collect();
    let new: Vec<&str> = redacted.lines().collect();
    let mut texts = BTreeSet::new();
    for operation in TextDiff::from_slices(&old, &new).ops() {
        if !matches!(operation, DiffOp::Replace { .. }) {
            continue;
        }
        let mut candidates = old[operation.old_range()].iter();
        for line in new[operation.new_range()]
            .iter()
            .filter(|line| line.contains(MARK))
        {
            // A value that starts with the mark has gained quotes.
            let forms = [line.to_string(), line.replace('"', "")];
            let mut ahead = candidates.clone();
            if let Some(found) =
                ahead.find_map(|old| forms.iter().find_map(|form| under_marks(form, old)))
            {
                texts.extend(found);
                candidates = ahead;
            }
        }
    }
    // What `redact` removes is gone from the whole file.
    texts
        .into_iter()
        .filter(|text| !text.contains(MARK))
        .filter_map(|text| Redaction::new(text).ok())
        .filter(|redaction| redaction.apply(redacted).is_none())
        .collect()
}
