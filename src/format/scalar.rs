//! Writes values so that YAML and the protocol's line reader both read back what was meant.

use crate::model::{Time, text::is_line_break, words::YAML_WORDS};
use serde_json::Value;

/// Whether a YAML reader would take this plain text for anything else.
pub fn yaml_would_misread(text: &str) -> bool {
    let bytes = text.as_bytes();
    let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else {
        return true;
    };
    let starts_syntax = match first {
        b'-' | b'?' | b':' => bytes.get(1).is_none_or(|next| *next == b' '),
        _ => b" ,[]{}#&*!|>'\"%@`".contains(&first),
    };
    starts_syntax
        || matches!(last, b' ' | b':')
        || memchr::memchr2_iter(b':', b'#', bytes).any(|at| {
            if bytes[at] == b':' {
                bytes[at + 1] == b' '
            } else {
                bytes[at - 1] == b' '
            }
        })
        || (text.len() <= 5
            && YAML_WORDS
                .iter()
                .any(|word| word.eq_ignore_ascii_case(text)))
        || (matches!(first, b'0'..=b'9' | b'-' | b'+' | b'.') && looks_numeric(text))
        || (bytes
            .iter()
            .fold(false, |odd, byte| odd | !matches!(byte, b' '..=b'~'))
            && has_unprintable(text))
}

fn has_unprintable(text: &str) -> bool {
    text.contains(needs_escape)
        || text.starts_with(char::is_whitespace)
        || text.ends_with(char::is_whitespace)
}

/// Numbers in any base, sexagesimals and dates, as YAML 1.1 and 1.2 know them.
fn looks_numeric(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']).to_ascii_lowercase();
    let in_base = |prefix: &str| {
        digits.strip_prefix(prefix).is_some_and(|rest| {
            rest.bytes()
                .all(|b| b.is_ascii_hexdigit() || b"_+-".contains(&b))
        })
    };
    let is_date = text
        .get(..10)
        .is_some_and(|day| day.parse::<jiff::civil::Date>().is_ok())
        && text[10..]
            .bytes()
            .all(|b| b.is_ascii_digit() || b" TtZ:.+-".contains(&b));
    is_date
        || matches!(digits.as_str(), ".inf" | ".nan")
        || ["0x", "0o", "0b"].into_iter().any(in_base)
        || (digits.contains(|c: char| c.is_ascii_digit())
            && digits.replace(['_', ':'], "").parse::<f64>().is_ok())
}

fn needs_escape(c: char) -> bool {
    c.is_control() || is_line_break(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as one line of YAML, quoted only when it must be.
pub fn quote(text: &str) -> String {
    if yaml_would_misread(text) {
        quoted(text)
    } else {
        text.to_owned()
    }
}

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            c if needs_escape(c) => quoted.push_str(&format!("\\u{:04x}", c as u32)),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

/// What follows `key:` for this value, in a mapping whose keys stand at `indent`.
pub fn after_colon(key: &str, value: &Value, indent: usize) -> String {
    let one = |value: &Value| match value {
        Value::String(text) if is_time_key(key) && Time::read(text).is_some() => text.clone(),
        Value::String(text) => quote(text),
        other => other.to_string(),
    };
    match value {
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(|item| format!("\n{:indent$}  - {}", "", one(item)))
            .collect(),
        single => format!(" {}", one(single)),
    }
}

/// The line reader keeps quotes, so the protocol's times must stay bare.
fn is_time_key(key: &str) -> bool {
    matches!(
        key,
        "created_at" | "updated_at" | "claimed_at" | "last_seen"
    )
}
