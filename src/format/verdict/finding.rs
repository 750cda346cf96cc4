//! A problem that an agent reports, with its severity and its place.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Minor,
    Major,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: Option<Severity>,
    /// Such as `src/a.rs:3`.
    pub place: Option<String>,
    pub title: String,
}

fn is_markup(c: char) -> bool {
    c.is_whitespace() || "*`[]()（）【】,，:：;|—–".contains(c)
}

/// The first word without its markup, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(|c| is_markup(c) || c == '-');
    let is_line_number = |at: usize| {
        let rest = text[at..].strip_prefix(':');
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut marks = text.match_indices(is_markup).map(|(at, _)| at);
    text.split_at(marks.find(|at| !is_line_number(*at)).unwrap_or(text.len()))
}

fn take_place(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = first_word(text);
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension.starts_with(|c: char| c.is_ascii_lowercase()));
    (has_extension || word.contains([':', '/'])).then_some((word, rest))
}

fn take_severity(text: &str) -> Option<(Severity, &str)> {
    let (word, rest) = first_word(text);
    // "High memory use" is a title.
    let stands_apart =
        !rest.starts_with(' ') || rest.starts_with(" - ") || take_place(rest).is_some();
    let severity = match &*word.to_lowercase() {
        "minor" | "nit" | "次要" | "轻微" => Severity::Minor,
        "major" | "blocker" | "严重" | "主要" => Severity::Major,
        "low" | "trivial" if stands_apart => Severity::Minor,
        "high" | "critical" | "blocking" if stands_apart => Severity::Major,
        _ => return None,
    };
    Some((severity, rest))
}

impl Finding {
    /// Reads `minor src/a.rs:3 title`, or the same with the place first. Text with no severity is
    /// all title.
    pub fn parse(text: &str) -> Self {
        let severity_first = take_severity(text).map(|(severity, rest)| match take_place(rest) {
            Some((place, rest)) => (severity, Some(place), rest),
            None => (severity, None, rest),
        });
        let place_first = || {
            let (place, rest) = take_place(text)?;
            take_severity(rest).map(|(severity, rest)| (severity, Some(place), rest))
        };
        let Some((severity, place, rest)) = severity_first.or_else(place_first) else {
            return Self {
                severity: None,
                place: None,
                title: text.into(),
            };
        };
        let title = rest
            .trim_start_matches('`')
            .trim_start_matches(|c: char| c.is_whitespace() || "*])）】,，:：;|—–".contains(c))
            .trim_start_matches("- ");
        Self {
            severity: Some(severity),
            place: place.map(Into::into),
            title: if title.is_empty() { text } else { title }.into(),
        }
    }

    /// The place without its line.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref()?.split([':', '#']).next()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = self.severity.map(|severity| match severity {
            Severity::Minor => "minor",
            Severity::Major => "major",
        });
        let words = [severity, self.place.as_deref(), Some(&self.title)];
        f.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
