//! The scanner for `key: value` lines, shared by front matter and roster seats. It finds each key's
//! byte range and reads the protocol's flat form, where plain text means what was typed.

use super::{
    scalar,
    splice::{self, Edit, SourceLine},
    yaml,
};
use crate::wording::format as say;
use serde_json::Value;
use std::{borrow::Cow, ops::Range};

/// Why a file cannot be read, and the byte offset where that shows.
#[derive(Clone, Debug)]
pub struct Fault {
    pub at: usize,
    pub cause: Cause,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Syntax,
    ConflictMarker,
}

impl Fault {
    pub fn syntax(at: usize, message: impl Into<String>) -> Self {
        Self {
            at,
            cause: Cause::Syntax,
            message: message.into(),
        }
    }

    pub fn conflict(at: usize) -> Self {
        Self {
            at,
            cause: Cause::ConflictMarker,
            message: say::conflict_markers(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// In lower case, with underscores for spaces and hyphens.
    pub key: Cow<'a, str>,
    /// False when the key or its colon is spelled in a way that other readers miss.
    pub tidy: bool,
    /// From the key to the end of the value's last line, without the line end.
    pub span: Range<usize>,
    /// What follows the colon on the key's own line, trimmed.
    pub inline: &'a str,
    /// The lines under the key.
    below: Range<usize>,
    source: &'a str,
    indent: usize,
}

/// A value's text, and whether it was written bare.
#[derive(Clone, Debug)]
pub struct Scalar<'a> {
    pub text: Cow<'a, str>,
    pub plain: bool,
    pub at: usize,
}

#[derive(Debug)]
pub struct List<'a> {
    pub items: Vec<Scalar<'a>>,
    /// Whether it has the one shape that the protocol's line reader knows.
    pub flat: bool,
}

fn is_filler(line: &str) -> bool {
    !line.starts_with(|c: char| c.is_ascii_lowercase())
        && matches!(line.trim_start().bytes().next(), None | Some(b'#'))
}

/// The text after `- `, if this line is a list item.
pub fn list_item(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches([' ', '\t']).strip_prefix('-')?;
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.trim_matches([' ', '\t']))
}

pub fn indent_of(line: &str) -> usize {
    line.bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

/// Scans the mapping in `text[range]`. The range starts at the first key; later keys stand at `indent`.
pub fn scan(text: &str, range: Range<usize>, indent: usize) -> Result<Vec<Entry<'_>>, Fault> {
    let mut entries: Vec<Entry<'_>> = Vec::with_capacity(24);
    for line in splice::lines(text, range.clone()).filter(|line| !is_filler(line.text)) {
        let depth = indent_of(line.text);
        let content = &line.text[depth..];
        if depth == 0 && splice::is_conflict_marker(content) {
            return Err(Fault::conflict(line.start));
        }
        match entries.last_mut() {
            Some(entry)
                if depth > indent
                    || list_item(content).is_some()
                    || content.starts_with([']', '}']) =>
            {
                (entry.span.end, entry.below.end) = (line.end(), line.end());
            }
            _ => entries.push(Entry::start(text, line, depth, indent)?),
        }
    }
    Ok(entries)
}

impl<'a> Entry<'a> {
    fn start(
        source: &'a str,
        line: SourceLine<'a>,
        depth: usize,
        indent: usize,
    ) -> Result<Self, Fault> {
        let content = &line.text[depth..];
        let usual = content
            .bytes()
            .take_while(|byte| matches!(byte, b'a'..=b'z' | b'_'))
            .count();
        let (key, rest, mut tidy) = match content[usual..].strip_prefix(':') {
            Some(rest) if usual > 0 => (Cow::Borrowed(&content[..usual]), rest, true),
            _ => match content.split_once([':', '：']) {
                Some((key, rest)) if !key.trim().is_empty() => (
                    Cow::Owned(
                        key.trim()
                            .trim_matches(['"', '\''])
                            .to_lowercase()
                            .replace([' ', '-'], "_"),
                    ),
                    rest,
                    false,
                ),
                _ => return Err(Fault::syntax(line.start, say::not_key_and_value())),
            },
        };
        tidy &= rest.is_empty() || rest.starts_with(' ');
        let inline = rest.trim();
        if is_anchor_or_alias(inline) {
            return Err(Fault::syntax(line.start, say::no_aliases()));
        }
        Ok(Self {
            key,
            tidy,
            span: line.start + depth..line.end(),
            inline,
            below: line.next..line.next,
            source,
            indent,
        })
    }

    fn has_lines_below(&self) -> bool {
        self.below.end > self.below.start
    }

    pub fn below(&self) -> Range<usize> {
        self.below.clone()
    }

    fn is_bare_key(&self) -> bool {
        self.inline.is_empty() || self.inline.starts_with('#')
    }

    fn yaml(&self) -> Result<Value, Fault> {
        let mut text = format!("{:1$}key: {2}\n", "", self.indent, self.inline);
        for line in splice::lines(self.source, self.below()) {
            // People put a flow list's closing bracket at the margin, which strict YAML refuses.
            text.extend([" ", line.text, "\n"]);
        }
        let parsed = yaml::parse(&text)
            .map_err(|cause| Fault::syntax(self.span.start, say::invalid_yaml(&self.key, cause)))?;
        Ok(parsed.get("key").cloned().unwrap_or_default())
    }

    /// A single value, or `None` for null. In a `typed` field a trailing `# comment` is a comment.
    pub fn scalar(&self, typed: bool) -> Result<Option<Scalar<'a>>, Fault> {
        let at = self.span.start;
        if self.has_lines_below() {
            return match self.yaml()? {
                Value::Null => Ok(None),
                Value::String(text) => Ok(Some(Scalar {
                    text: text.into(),
                    plain: false,
                    at,
                })),
                _ => Err(Fault::syntax(at, say::takes_one_value(&self.key))),
            };
        }
        let bare = without_comment(self.inline);
        if yaml::is_null(bare) && (typed || !bare.is_empty() || self.inline.is_empty()) {
            return Ok(None);
        }
        let value = unquote(self.inline, at);
        Ok(Some(if value.plain && typed {
            Scalar {
                text: bare.into(),
                ..value
            }
        } else {
            value
        }))
    }

    pub fn list(&self, typed: bool) -> Result<List<'a>, Fault> {
        if let Some(list) = self.flat_items(typed) {
            return Ok(list);
        }
        let at = self.span.start;
        if !self.has_lines_below() && !self.inline.starts_with(['[', '{']) {
            return Ok(List {
                items: self.scalar(typed)?.into_iter().collect(),
                flat: false,
            });
        }
        if !self.has_lines_below() && without_comment(self.inline) == "[]" {
            return Ok(List {
                items: vec![],
                flat: true,
            });
        }
        let text = |item: Value| match item {
            Value::String(text) => Ok(Scalar {
                text: text.into(),
                plain: false,
                at,
            }),
            _ => Err(Fault::syntax(at, say::must_be_a_list(&self.key))),
        };
        let items = match self.yaml()? {
            Value::Array(items) => items,
            single => vec![single],
        };
        Ok(List {
            items: items.into_iter().map(text).collect::<Result<_, _>>()?,
            flat: false,
        })
    }

    /// Reads a block list that has one line for each item.
    fn flat_items(&self, typed: bool) -> Option<List<'a>> {
        if !self.is_bare_key() || !self.has_lines_below() {
            return None;
        }
        let mut list = List {
            items: vec![],
            flat: true,
        };
        let mut first_depth = None;
        for line in splice::lines(self.source, self.below()).filter(|line| !is_filler(line.text)) {
            let item = list_item(line.text)?;
            let depth = indent_of(line.text);
            let after_block_scalar = list
                .items
                .last()
                .is_some_and(|last| matches!(&*last.text, "|" | "|-" | ">" | ">-"));
            if *first_depth.get_or_insert(depth) < depth && after_block_scalar {
                return None;
            }
            list.flat &=
                depth == self.indent + 2 && !line.text.starts_with('\t') && !item.is_empty();
            let value = unquote(item, line.start);
            if !item.is_empty() {
                list.items.push(if value.plain && typed {
                    Scalar {
                        text: without_comment(item).into(),
                        ..value
                    }
                } else {
                    value
                });
            }
        }
        Some(list)
    }

    /// The value of a key that teamctl does not know.
    pub fn value(&self) -> Result<Value, Fault> {
        if let Some(list) = self.flat_items(false) {
            return Ok(list
                .items
                .into_iter()
                .map(|item| item.text.into_owned())
                .collect());
        }
        if self.has_lines_below() {
            return self.yaml();
        }
        if self.inline.starts_with(['[', '{']) {
            match self.yaml() {
                Err(fault) if !fault.message.ends_with(&say::no_aliases()) => {}
                parsed => return parsed,
            }
        }
        Ok(match self.scalar(false)? {
            Some(Scalar {
                text, plain: true, ..
            }) => text
                .parse()
                .ok()
                .filter(|value: &Value| value.is_u64() || value.is_boolean())
                .unwrap_or_else(|| text.into()),
            other => other.map(|scalar| scalar.text).into(),
        })
    }

    /// Rewrites this entry in the protocol's spelling. Comments on and inside it stay.
    pub fn set(&self, value: &Value, typed: bool) -> Edit {
        let written = scalar::after_colon(&self.key, value, self.indent);
        let is_list = written.starts_with('\n');
        let line = &self.source[self.span.start..self.span.end.min(self.below.start)];
        let inline_end = line.trim_end().len();
        let comment_length =
            if typed || self.has_lines_below() || yaml::is_null(without_comment(self.inline)) {
                self.inline.len() - without_comment(self.inline).len()
            } else {
                0
            };
        let comment = &line[inline_end - comment_length..inline_end];
        let comment = if comment.starts_with('#') {
            format!(" {comment}")
        } else {
            comment.to_owned()
        };
        let inner = splice::lines(self.source, self.below())
            .filter(|line| line.text.trim_start().starts_with('#') && self.is_bare_key());
        let inner: String = inner.map(|line| format!("\n{}", line.text)).collect();
        let key = &self.key;
        let text = match value {
            _ if is_list => format!("{key}:{comment}{inner}{written}"),
            // After plain free text a comment would read as part of it.
            Value::String(text) if !typed && !comment.is_empty() => {
                format!("{key}: {}{comment}{inner}", scalar::quoted(text))
            }
            _ => format!("{key}:{written}{comment}{inner}"),
        };
        Edit::replace(self.span.clone(), text)
    }

    /// Adds items after the last one, if this is a block list, in the indent it already has.
    pub fn extend(&self, items: &[Value]) -> Option<Edit> {
        self.flat_items(false)?;
        let last = splice::lines(self.source, self.below()).last()?;
        let margin = &last.text[..indent_of(last.text)];
        let lines = items.iter().map(|item| {
            format!(
                "\n{margin}- {}",
                scalar::quote(item.as_str().unwrap_or_default())
            )
        });
        Some(Edit::insert(self.span.end, lines.collect::<String>()))
    }

    /// Removes the entry with its line end.
    pub fn remove(&self) -> Edit {
        let rest = &self.source[self.span.end..];
        Edit::replace(
            self.span.start..self.span.end + rest.find('\n').map_or(rest.len(), |at| at + 1),
            "",
        )
    }
}

fn is_anchor_or_alias(inline: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    inline.strip_prefix('*').is_some_and(is_name)
        || inline
            .strip_prefix('&')
            .is_some_and(|rest| is_name(rest.split(' ').next().unwrap_or(rest)))
}

fn without_comment(text: &str) -> &str {
    let bytes = text.as_bytes();
    let comment = memchr::memchr_iter(b'#', bytes)
        .find(|at| *at == 0 || matches!(bytes[at - 1], b' ' | b'\t'));
    comment.map_or(text, |at| text[..at].trim_end())
}

/// Text that is wholly one quoted YAML scalar loses its quotes; anything else is as typed.
fn unquote(text: &str, at: usize) -> Scalar<'_> {
    let simple = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inner| !inner.contains(['"', '\\']));
    let quoted = simple.map(Cow::Borrowed).or_else(|| {
        match text.starts_with(['"', '\'']).then(|| yaml::parse(text)) {
            Some(Ok(Value::String(inner))) => Some(inner.into()),
            _ => None,
        }
    });
    Scalar {
        plain: quoted.is_none(),
        text: quoted.unwrap_or(text.into()),
        at,
    }
}
