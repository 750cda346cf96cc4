//! The body of a report: its title, its description and the sections that teamctl maintains.
//! Only headings at the margin and outside fenced code count.

use super::splice::{self, Edit, SourceLine};
use crate::model::Language;
use std::ops::Range;

/// Closes a description that has headings of its own, so that they are not taken for sections.
pub const END_OF_DESCRIPTION: &str = "<!-- end of description -->";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Criteria,
    Constraints,
    Cause,
    Result,
    Changed,
    Verification,
    Risk,
    WayBack,
    Closed,
    Seats,
    StillOpen,
    Git,
    Notes,
    History,
}

impl Section {
    /// What resolving writes into an issue.
    pub const CLOSING: [Self; 4] = [Self::Result, Self::Changed, Self::Verification, Self::Risk];

    /// The English heading, the Chinese one, then others that hand-written ledgers use.
    fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Criteria => &["Acceptance criteria", "验收标准", "Closure Criteria"],
            Self::Constraints => &["Constraints", "约束"],
            Self::Cause => &["Root cause", "根本原因", "根因"],
            Self::Result => &["Result", "处理结果"],
            Self::Changed => &["Changed files", "修改文件"],
            Self::Verification => &["Verification", "验证方式"],
            Self::Risk => &[
                "Remaining risk",
                "后续风险",
                "Risks",
                "风险",
                "未解决风险",
                "未解决 / 后续风险",
                "未解决 / 风险",
                "风险与回滚",
                "未解决",
            ],
            Self::WayBack => &["Way back", "回滚方式"],
            Self::Closed => &["Closed this round", "本轮完成"],
            Self::Seats => &["Seat changes", "席位变化"],
            Self::StillOpen => &["Still open", "未完成"],
            Self::Git => &["Git state", "Git 状态"],
            Self::Notes => &["Notes", "备注"],
            Self::History => &["History", "历史记录"],
        }
    }

    pub fn heading(self, language: Language) -> &'static str {
        match language {
            Language::English => self.headings()[0],
            Language::Chinese => self.headings()[1],
        }
    }

    pub fn is_named(self, heading: &str) -> bool {
        self.headings()
            .iter()
            .any(|known| known.eq_ignore_ascii_case(heading))
    }
}

/// Follows fenced code blocks line by line.
#[derive(Clone, Default)]
pub struct Fences<'a>(Option<&'a str>);

impl<'a> Fences<'a> {
    /// Whether this line is part of a fenced block, the fences themselves included.
    pub fn hides(&mut self, line: &'a str) -> bool {
        let content = line.trim_start_matches(' ');
        let mark = content
            .chars()
            .next()
            .filter(|mark| matches!(mark, '`' | '~') && line.len() - content.len() < 4);
        let rest = mark.map_or(content, |mark| content.trim_start_matches(mark));
        let run = &content[..content.len() - rest.len()];
        match self.0 {
            Some(open) if run.starts_with(open) && rest.trim().is_empty() => self.0 = None,
            Some(_) => {}
            None if run.len() >= 3 && !(run.starts_with('`') && rest.contains('`')) => {
                self.0 = Some(run)
            }
            None => return false,
        }
        true
    }

    /// The fence that would close the block that is still open.
    pub fn unclosed(&self) -> Option<&'a str> {
        self.0
    }
}

/// The lines of `text[range]` that are outside fenced code.
pub fn prose_lines(text: &str, range: Range<usize>) -> impl Iterator<Item = SourceLine<'_>> {
    let mut fences = Fences::default();
    splice::lines(text, range).filter(move |line| !fences.hides(line.text))
}

/// An edit that adds `block` at the end of the file, outside any fence that was left open.
pub fn append_outside_code(text: &str, block: &str) -> Edit {
    let mut fences = Fences::default();
    splice::lines(text, 0..text.len()).for_each(|line| _ = fences.hides(line.text));
    splice::append(
        text,
        &fences
            .unclosed()
            .map_or(block.into(), |fence| format!("{fence}\n\n{block}")),
    )
}

/// The level and text of a `#` heading.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('#');
    let level = line.len() - rest.len();
    ((1..=6).contains(&level) && (rest.is_empty() || rest.starts_with(char::is_whitespace)))
        .then(|| (level, rest.trim()))
}

/// Where the text of the first level-one heading is.
pub fn title(text: &str, body_start: usize) -> Option<Range<usize>> {
    prose_lines(text, body_start..text.len()).find_map(|line| {
        let (_, title) =
            heading(line.text).filter(|(level, title)| *level == 1 && !title.is_empty())?;
        let end = line.start + line.text.trim_end().len();
        Some(end - title.len()..end)
    })
}

/// The first conflict marker outside fenced code.
pub fn conflict_marker(text: &str) -> Option<usize> {
    memchr::memmem::find(text.as_bytes(), b"<<<<<<<")?;
    prose_lines(text, 0..text.len())
        .find(|line| splice::is_conflict_marker(line.text))
        .map(|line| line.start)
}

#[derive(Clone, Debug)]
pub struct Part<'a> {
    pub heading: &'a str,
    pub start: usize,
    /// From the end of the heading's text to the next section.
    pub content: Range<usize>,
}

pub struct Body<'a> {
    pub text: &'a str,
    /// From the end of the title's line to the first section.
    pub(super) description: Range<usize>,
    pub parts: Vec<Part<'a>>,
    unclosed_fence: Option<&'a str>,
}

impl<'a> Body<'a> {
    pub fn new(text: &'a str, body_start: usize) -> Self {
        let line_end = |at: usize| {
            splice::lines(text, at..text.len())
                .next()
                .map_or(at, |line| line.end())
        };
        let start = title(text, body_start).map_or(body_start, |title| line_end(title.end));
        let (mut parts, mut fences, mut marked) =
            (Vec::<Part<'a>>::new(), Fences::default(), false);
        for line in splice::lines(text, start..text.len()).filter(|line| !fences.hides(line.text)) {
            if line.text == END_OF_DESCRIPTION && !marked {
                (parts, marked) = (vec![], true);
            } else if let Some((2, heading)) = heading(line.text) {
                if let Some(previous) = parts.last_mut() {
                    previous.content.end = line.start;
                }
                parts.push(Part {
                    heading,
                    start: line.start,
                    content: line.end()..text.len(),
                });
            }
        }
        let description = start..parts.first().map_or(text.len(), |part| part.start);
        Self {
            text,
            description,
            parts,
            unclosed_fence: fences.unclosed(),
        }
    }

    /// The last section with one of this section's headings.
    pub fn part(&self, section: Section) -> Option<&Part<'a>> {
        self.parts
            .iter()
            .rfind(|part| section.is_named(part.heading))
    }

    /// `range` without the blank lines at either end.
    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let mut filled =
            splice::lines(self.text, range.clone()).filter(|line| !line.text.trim().is_empty());
        let Some(first) = filled.next() else {
            return range.start..range.start;
        };
        first.start..filled.last().unwrap_or(first).end()
    }

    pub(super) fn plain(&self, range: Range<usize>) -> String {
        splice::plain(self.text, self.trimmed(range))
    }

    /// What a section says now, as Markdown: its text before any subheading.
    pub fn lead(&self, section: Section) -> Option<String> {
        let content = self.part(section)?.content.clone();
        let end = prose_lines(self.text, content.clone())
            .find(|line| heading(line.text).is_some())
            .map_or(content.end, |line| line.start);
        Some(self.plain(content.start..end)).filter(|lead| !lead.is_empty())
    }

    /// Everything that a section holds, as Markdown.
    pub fn content(&self, part: &Part<'_>) -> String {
        self.plain(part.content.clone())
    }

    /// Replaces the blank or filled lines that follow a heading.
    pub(super) fn fill(&self, range: Range<usize>, markdown: &str) -> Edit {
        match self.trimmed(range.clone()) {
            old if markdown.is_empty() => Edit::replace(range.start..old.end, ""),
            old if old.is_empty() => Edit::insert(range.start, format!("\n\n{markdown}")),
            old => Edit::replace(old, markdown),
        }
    }

    /// Replaces what a section holds, adding the section if there is none.
    pub fn set(&self, section: Section, markdown: &str, language: Language) -> Edit {
        match self.part(section) {
            Some(part) => self.fill(part.content.clone(), markdown),
            None if markdown.is_empty() => Edit::insert(0, ""),
            None => self.add(section, markdown, language),
        }
    }

    /// Adds to the end of a section, after `gap`.
    pub fn append(&self, section: Section, gap: &str, markdown: &str, language: Language) -> Edit {
        match self
            .part(section)
            .map(|part| (part, self.trimmed(part.content.clone())))
        {
            Some((part, old)) if !old.is_empty() => {
                let closing = self
                    .unclosed_fence
                    .filter(|_| part.content.end == self.text.len());
                Edit::insert(
                    old.end,
                    format!(
                        "{}{gap}{markdown}",
                        closing.map_or_else(String::new, |fence| format!("\n{fence}"))
                    ),
                )
            }
            _ => self.set(section, markdown, language),
        }
    }

    /// New sections go before the notes and the history, which stay last.
    fn add(&self, section: Section, markdown: &str, language: Language) -> Edit {
        let block = format!("## {}\n\n{markdown}", section.heading(language));
        let history = self
            .part(Section::History)
            .filter(|_| section != Section::History);
        let notes = self
            .part(Section::Notes)
            .filter(|notes| history.is_some_and(|history| notes.content.end == history.start));
        match (notes.or(history), self.unclosed_fence) {
            (Some(next), _) => Edit::insert(next.start, format!("{block}\n\n")),
            (None, Some(fence)) => splice::append(self.text, &format!("{fence}\n\n{block}")),
            (None, None) => splice::append(self.text, &block),
        }
    }
}
