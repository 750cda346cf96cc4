//! Prose from a user, checked once where it enters.

use super::{Code, Error, Result, credentials, limits};
use crate::wording::model as say;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Deref;

pub use crate::wording::shell_word;

/// Refuses text that holds a credential, naming its kind and nothing of the text.
pub fn require_no_credential(text: &str) -> Result<()> {
    let Some((kind, _)) = credentials::first(text) else {
        return Ok(());
    };
    Code::BadInput.fail(
        say::holds_credential(kind),
        say::replace_credential(credentials::MARK),
    )
}

/// Prose of any number of lines. Never blank or a placeholder, and never holds a credential.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, description = "")]
pub struct Text(String);

/// One short line, trimmed. Never blank.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, description = "")]
pub struct Line(String);

/// A shell command to run now. It may hold a credential, so it is masked wherever it is recorded.
#[derive(Clone, Debug)]
pub struct Script(String);

impl Text {
    pub fn new(text: impl Into<String>) -> Result<Self> {
        let Script(text) = Script::new(text)?;
        require_no_credential(&text)?;
        Ok(Self(text))
    }
}

/// What hints and the block in AGENTS.md leave for their reader to fill in.
const PLACEHOLDERS: [&str; 17] = [
    "TEXT",
    "TITLE",
    "WHY",
    "REASON",
    "QUESTION",
    "CMD",
    "PLACE, SEVERITY, SUGGESTION",
    "...",
    "…",
    "how you know",
    "what you checked",
    "what changed",
    "what you learned",
    "证据",
    "验证方式",
    "处理结果",
    "进展",
];

/// Whether `text` is one of [`PLACEHOLDERS`], or in angle brackets says what to write. `<dialog>` is text.
fn is_placeholder(text: &str) -> bool {
    const FIELDS: [&str; 5] = ["evidence", "answer", "result", "note", "your "];
    let bracketed = text
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'));
    let says_what_to_write = |inner: &str| {
        PLACEHOLDERS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(inner))
            || (inner.len() <= 30
                && FIELDS
                    .iter()
                    .any(|field| inner.to_lowercase().starts_with(field)))
    };
    PLACEHOLDERS.contains(&text) || bracketed.is_some_and(says_what_to_write)
}

impl Script {
    pub fn new(text: impl Into<String>) -> Result<Self> {
        let text = text.into();
        if text.trim().is_empty() {
            return Code::BadInput.fail(say::text_is_empty(), say::give_some_text());
        }
        if text.len() > limits::REPORT_BYTES {
            return Code::TooLarge.fail(say::text_too_large(), say::keep_in_a_file());
        }
        if text.contains('\0') {
            return Code::BadInput.fail(say::text_holds_nul(), say::give_utf8());
        }
        if is_placeholder(text.trim()) {
            return Code::BadInput.fail(say::placeholder(text.trim()), say::fill_in_placeholder());
        }
        Ok(Self(text))
    }

    pub fn as_given(&self) -> &str {
        &self.0
    }
}

impl std::str::FromStr for Script {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

impl Line {
    pub fn new(text: impl Into<String>) -> Result<Self> {
        let text = Text::new(text)?;
        let line = text.trim();
        if line.contains(is_line_break) {
            return Code::BadInput.fail(say::not_one_line(), say::keep_to_one_line());
        }
        if line.len() > limits::LINE_BYTES {
            let message = say::line_too_long(line.len(), limits::LINE_BYTES);
            return Code::TooLarge.fail(message, say::shorten_the_line());
        }
        Ok(Self(line.to_owned()))
    }
}

/// Every character that some reader of these files takes for the end of a line.
pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The first line of `text`, cut to at most `bytes` with an ellipsis where anything was left out.
/// Credentials are masked first, since the start of one could no longer be recognised.
pub fn gist(text: &str, bytes: usize) -> String {
    let text = text.trim();
    let line = text
        .split(is_line_break)
        .next()
        .unwrap_or_default()
        .trim_end();
    let is_only_line = line.len() == text.len();
    let line = credentials::mask(line);
    if is_only_line && line.len() <= bytes {
        return line.into_owned();
    }
    format!(
        "{}…",
        &line[..line.floor_char_boundary(bytes.saturating_sub('…'.len_utf8()))]
    )
}

/// Whether a character could steer a terminal or reorder a line.
pub fn is_display_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn has_display_control(text: &str) -> bool {
    // Looking at first bytes is several times faster than decoding, and nearly always settles it.
    let is_suspect = |byte: &u8| matches!(byte, 0..=8 | 11..=31 | 0x7f | 0xc2 | 0xe2);
    text.as_bytes()
        .iter()
        .fold(false, |found, byte| found | is_suspect(byte))
        && text.contains(is_display_control)
}

/// `text` with each [display control](is_display_control) spelled out.
pub fn visible(text: &str) -> std::borrow::Cow<'_, str> {
    if !has_display_control(text) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if is_display_control(c) {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect::<String>()
        .into()
}

pub fn strings<T: Into<String>>(items: Vec<T>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}

macro_rules! string_conversions {
    ($($name:ident),+) => {$(
        impl TryFrom<String> for $name {
            type Error = Error;
            fn try_from(text: String) -> Result<Self> {
                Self::new(text)
            }
        }
        impl std::str::FromStr for $name {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self> {
                Self::new(text)
            }
        }
        impl From<$name> for String {
            fn from(text: $name) -> Self {
                text.0
            }
        }
        impl Deref for $name {
            type Target = str;
            fn deref(&self) -> &str {
                &self.0
            }
        }
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }
    )+};
}
string_conversions!(Text, Line);
