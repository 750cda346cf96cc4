//! Lines with their byte offsets, and edits that leave every other byte alone.

use std::ops::Range;

pub const BOM: char = '\u{feff}';

#[derive(Clone, Copy, Debug)]
pub struct SourceLine<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl SourceLine<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The lines of `text[range]`, with offsets into `text`. A byte order mark belongs to no line.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = SourceLine<'_>> + Clone {
    let mut start = if range.start == 0 && text.starts_with(BOM) {
        BOM.len_utf8()
    } else {
        range.start
    };
    std::iter::from_fn(move || {
        let rest = text.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest.as_bytes());
        let content = &rest[..length.unwrap_or(rest.len())];
        let next = length.map_or(range.end, |length| start + length + 1);
        let line = SourceLine {
            text: content.strip_suffix('\r').unwrap_or(content),
            start,
            next,
        };
        start = next;
        Some(line)
    })
}

pub fn line_number(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}

/// The line end that the file's first line uses.
pub fn line_end(text: &str) -> &'static str {
    if text
        .split('\n')
        .next()
        .is_some_and(|first| first.ends_with('\r'))
    {
        "\r\n"
    } else {
        "\n"
    }
}

/// `part` of `text` with the file's line ends turned into `\n`.
pub fn plain(text: &str, part: Range<usize>) -> String {
    text[part].replace(line_end(text), "\n")
}

/// All of `text`, likewise.
pub fn whole(text: &str) -> String {
    plain(text, 0..text.len())
}

/// Whether git left this line behind in a conflict. `=======` alone also underlines headings.
pub fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", ">>>>>>>"].iter().any(|mark| {
        line.strip_prefix(mark)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    })
}

pub fn is_blank(text: &str) -> bool {
    text.trim_start_matches(BOM).trim().is_empty()
}

pub fn has_conflict(text: &str) -> bool {
    text.lines().any(is_conflict_marker)
}

/// New text for a range, written with `\n`.
#[derive(Clone, Debug)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }
}

/// Applies edits that do not overlap, in the file's own line ends.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let line_end = line_end(text);
    let mut result =
        String::with_capacity(text.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
    let mut done = 0;
    for edit in edits {
        result.push_str(&text[done..edit.range.start]);
        result.push_str(&if line_end == "\n" {
            edit.text
        } else {
            edit.text.replace('\n', line_end)
        });
        done = edit.range.end;
    }
    result + &text[done..]
}

/// An edit that adds `block` at the end of the file after a blank line. A file that had no final
/// newline still has none.
pub fn append(text: &str, block: &str) -> Edit {
    let content = text.strip_prefix(BOM).unwrap_or(text);
    let addition = match content.strip_suffix(line_end(text)) {
        _ if content.is_empty() => format!("{block}\n"),
        Some(rest) if rest.ends_with('\n') => format!("{block}\n"),
        Some(_) => format!("\n{block}\n"),
        None => format!("\n\n{block}"),
    };
    Edit::insert(text.len(), addition)
}
