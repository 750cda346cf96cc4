//! A marked block that teamctl owns inside a file that the user owns.

use super::{
    sections,
    splice::{self, Edit},
};
use crate::{
    model::{Code, Result},
    wording::format as say,
};
use std::ops::Range;

pub struct Markers {
    pub begin: &'static str,
    pub end: &'static str,
}

pub const MARKDOWN: Markers = Markers {
    begin: "<!-- teamctl:begin -->",
    end: "<!-- teamctl:end -->",
};
pub const HASH: Markers = Markers {
    begin: "# teamctl:begin",
    end: "# teamctl:end",
};

impl Markers {
    /// From the first marker to the end of the second, without its line end.
    pub fn find(&self, text: &str) -> Result<Option<Range<usize>>> {
        let marks: Vec<_> = sections::prose_lines(text, 0..text.len())
            .filter(|line| [self.begin, self.end].contains(&line.text.trim()))
            .collect();
        match marks[..] {
            [] => Ok(None),
            [begin, end] if begin.text.trim() == self.begin && end.text.trim() == self.end => {
                Ok(Some(begin.start..end.end()))
            }
            _ => Code::BadInput.fail(
                say::bad_markers(self.begin, self.end),
                say::correct_the_markers(),
            ),
        }
    }

    fn wrap(&self, content: &str) -> String {
        format!("{}\n{}\n{}", self.begin, content.trim_end(), self.end)
    }

    /// Updates the block, or adds it at the end in a way that [`Self::take`] undoes exactly.
    pub fn put_last(&self, text: &str, content: &str) -> Result<String> {
        let block = self.wrap(content);
        let edit = match self.find(text)? {
            Some(range) => Edit::replace(range, &block),
            None if text.ends_with('\n') => Edit::insert(text.len(), format!("\n{block}\n")),
            None => splice::append(text, &block),
        };
        Ok(splice::apply(text, vec![edit]))
    }

    /// The text without the block, if that holds `content` and nothing else.
    pub fn take(&self, text: &str, content: &str) -> Result<String> {
        let Some(range) = self
            .find(text)?
            .filter(|range| splice::plain(text, range.clone()) == self.wrap(content))
        else {
            return Ok(text.into());
        };
        let (line_end, before, after) = (
            splice::line_end(text),
            &text[..range.start],
            &text[range.end..],
        );
        let without_blank = before
            .strip_suffix(line_end)
            .filter(|rest| rest.ends_with('\n'))
            .unwrap_or(before);
        Ok(match after.strip_prefix(line_end) {
            Some(after) => [without_blank, after].concat(),
            None => without_blank
                .strip_suffix(line_end)
                .unwrap_or(without_blank)
                .into(),
        })
    }

    /// Updates the block, or adds it after any front matter and opening title. Hosts cut long
    /// instruction files at the tail.
    pub fn put_first(&self, text: &str, content: &str) -> Result<String> {
        let body_start = super::front::find(text)
            .ok()
            .flatten()
            .map_or(0, |front| front.body_start);
        let mut lines = splice::lines(text, body_start..text.len())
            .filter(|line| !line.text.trim().is_empty())
            .peekable();
        lines.next_if(|line| matches!(sections::heading(line.text), Some((1, _))));
        match lines.next() {
            Some(line) if self.find(text)?.is_none() => Ok(splice::apply(
                text,
                vec![Edit::insert(line.start, self.wrap(content) + "\n\n")],
            )),
            _ => self.put_last(text, content),
        }
    }
}
