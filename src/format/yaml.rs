//! The forms that the flat scanner leaves to a YAML parser: quoted, flow and block values.

use crate::wording::format as say;
use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 32;

/// Parses one YAML value. Every scalar is text, except a plain null.
pub fn parse(text: &str) -> Result<Value, String> {
    // Open collections, each with the key that waits for its value.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    let mut root = None;
    for event in Parser::new_from_str(text) {
        let value = match event.map_err(|error| error.info().to_string())?.0 {
            Event::Alias { .. } | Event::Anchor { .. } | Event::UnresolvedAlias { .. } => {
                return Err(say::no_aliases());
            }
            Event::Scalar {
                value,
                style: ScalarStyle::Plain { .. },
                ..
            } if is_null(&value) => Value::Null,
            Event::Scalar { value, .. } => Value::String(value.into_owned()),
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() == MAX_DEPTH => {
                return Err(say::nested_too_deeply());
            }
            Event::SequenceStart { .. } => {
                open.push((Value::Array(vec![]), None));
                continue;
            }
            Event::MappingStart { .. } => {
                open.push((Value::Object(Map::new()), None));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                open.pop().map_or(Value::Null, |(value, _)| value)
            }
            _ => continue,
        };
        match open.last_mut() {
            None if root.is_some() => return Err(say::several_documents()),
            None => root = Some(value),
            Some((Value::Array(items), _)) => items.push(value),
            Some((Value::Object(map), waiting)) => match waiting.take() {
                Some(key) => drop(map.insert(key, value)),
                None => {
                    *waiting = Some(
                        value
                            .as_str()
                            .map_or_else(|| value.to_string(), str::to_owned),
                    )
                }
            },
            Some(_) => {}
        }
    }
    Ok(root.unwrap_or_default())
}

pub fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "null" | "Null" | "NULL" | "~")
}
