//! Adds one entry to a JSON file, or takes it away again, leaving every other byte alone.

use super::splice::{self, Edit};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Value, json, value::RawValue};
use std::ops::Range;

/// An object or an array, by position in its file.
pub struct Container {
    pub span: Range<usize>,
    pub is_array: bool,
    /// Each child's key, which is empty in an array, and where its value is.
    pub children: Vec<(String, Range<usize>)>,
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(
        self,
        mut items: A,
    ) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .map(|item| Ok((String::new(), item?)))
            .collect()
    }
}

impl Container {
    fn at(text: &str, span: Range<usize>) -> serde_json::Result<Self> {
        let place = |(key, raw): (String, &RawValue)| {
            let start = raw.get().as_ptr() as usize - text.as_ptr() as usize;
            (key, start..start + raw.get().len())
        };
        let members =
            serde_json::Deserializer::from_str(&text[span.clone()]).deserialize_any(Members)?;
        Ok(Self {
            is_array: text[span.clone()].starts_with('['),
            children: members.into_iter().map(place).collect(),
            span,
        })
    }

    /// The file's top value, then each container along `keys` for as long as they exist.
    pub fn along(text: &str, keys: &[&str]) -> serde_json::Result<Vec<Self>> {
        let content = text.trim_start_matches(splice::BOM);
        serde_json::from_str::<&RawValue>(content)?;
        let mut chain = vec![Self::at(
            text,
            text.len() - content.trim_start().len()..text.trim_end().len(),
        )?];
        for key in keys {
            let Some(index) = chain[chain.len() - 1].position(key) else {
                break;
            };
            chain.push(Self::at(
                text,
                chain[chain.len() - 1].children[index].1.clone(),
            )?);
        }
        Ok(chain)
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        self.children.iter().rposition(|(known, _)| known == key)
    }

    pub fn value(&self, text: &str, index: usize) -> Value {
        serde_json::from_str(&text[self.children[index].1.clone()]).unwrap_or_default()
    }

    /// Adds a last child, indented like the rest of the file. An array's takes no key.
    pub fn push(&self, text: &str, key: &str, value: &Value) -> Edit {
        let margin = |line: &str| line[..super::mapping::indent_of(line)].to_owned();
        let line_at = |at: usize| &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..];
        let (outer, unit) = (
            margin(line_at(self.span.start)),
            text.lines()
                .map(margin)
                .find(|unit| !unit.is_empty())
                .unwrap_or("  ".into()),
        );
        let label = if self.is_array {
            String::new()
        } else {
            format!("{}: ", json!(key))
        };
        let indented = |line: &str| {
            format!(
                "\n{outer}{}{}",
                unit.repeat(1 + super::mapping::indent_of(line) / 2),
                line.trim_start()
            )
        };
        let lines: String = format!("{label}{value:#}").lines().map(indented).collect();
        match self.children.last() {
            None => Edit::replace(
                self.span.start + 1..self.span.end - 1,
                format!("{lines}\n{outer}"),
            ),
            Some((_, last)) if text[self.span.clone()].contains('\n') => {
                Edit::insert(last.end, format!(",{lines}"))
            }
            Some((_, last)) => Edit::insert(last.end, format!(", {label}{value}")),
        }
    }

    /// Removes one of several children, with the comma that it brought.
    pub fn remove(&self, text: &str, index: usize) -> Edit {
        let end = self.children[index].1.end;
        match index.checked_sub(1) {
            Some(previous) => Edit::replace(self.children[previous].1.end..end, ""),
            None => Edit::replace(
                self.span.start + 1..text[end..].find(',').map_or(end, |comma| end + comma + 1),
                "",
            ),
        }
    }
}
