//! Prose from a user, checked once where it enters.

use super::{Code, Error, Result, credentials, limits};
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Deref;

pub use crate::wording::shell_word;

/// Prose of any number of lines. Never blank, and never holds a credential.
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
        credentials::require_none(&text)?;
        Ok(Self(text))
    }
}

impl Script {
    pub fn new(text: impl Into<String>) -> Result<Self> {
        let text = text.into();
        if text.trim().is_empty() {
            return Code::BadInput.fail(
                "the text is empty",
                "give some text, or leave the option out",
            );
        }
        if text.len() > limits::REPORT_BYTES {
            return Code::TooLarge.fail(
                "the text is over the 8 MiB limit of a report",
                "keep it in a file and name the path",
            );
        }
        if text.contains('\0') {
            return Code::BadInput.fail(
                "the text holds a NUL byte",
                "give UTF-8 text; name a binary file by its path",
            );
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
            return Code::BadInput.fail(
                "the text has a line break where one line is needed",
                "keep it to one line; put the rest in the body",
            );
        }
        if line.len() > limits::LINE_BYTES {
            let message = format!(
                "the line is {} bytes; the limit is {}",
                line.len(),
                limits::LINE_BYTES
            );
            return Code::TooLarge.fail(message, "shorten it; put the rest in the body");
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
pub fn steers(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn may_steer(text: &str) -> bool {
    // Looking at first bytes is several times faster than decoding, and nearly always settles it.
    let is_suspect = |byte: &u8| matches!(byte, 0..=8 | 11..=31 | 0x7f | 0xc2 | 0xe2);
    text.as_bytes()
        .iter()
        .fold(false, |found, byte| found | is_suspect(byte))
        && text.contains(steers)
}

/// `text` with each character that [`steers`] spelled out.
pub fn visible(text: &str) -> std::borrow::Cow<'_, str> {
    if !may_steer(text) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if steers(c) {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect::<String>()
        .into()
}

/// `1 issue`, `2 issues`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
