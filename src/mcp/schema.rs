//! A tool's input schema, and a suggested command as a call that fits it.

use super::tools::{Arguments, CALLER, TOOLS, Tool, required};
use crate::wording::{Argument, Suggestion};
use serde_json::{Value, json};

/// Drops what a model does not need from a property's schema, since it pays for each byte.
fn lean(schema: &Value) -> Value {
    let mut lean = schema
        .get("anyOf")
        .map_or(json!({}), |choices| self::lean(&choices[0]));
    for (key, value) in schema.as_object().into_iter().flatten() {
        lean[key] = match (key.as_str(), value) {
            ("type", Value::Array(choices)) => choices[0].clone(),
            ("type", _) => value.clone(),
            ("items", _) => self::lean(value),
            ("enum", Value::Array(choices)) => choices
                .iter()
                .filter(|choice| !choice.is_null())
                .cloned()
                .collect(),
            ("description", _) if value != "" => value.clone(),
            _ => continue,
        };
    }
    lean
}

pub fn input(tool: &Tool) -> Arguments {
    let mut properties = Arguments::new();
    let mut needed = vec![];
    for action in tool.actions {
        let schema = (action.schema)();
        for (field, property) in schema["properties"].as_object().into_iter().flatten() {
            if action.takes(field) {
                properties.entry(field).or_insert_with(|| lean(property));
            }
        }
        needed = required(&schema).map(String::from).collect();
    }
    if tool.actions.len() > 1 {
        // A field means what its action makes of it, and the tool's own text says which go together.
        properties
            .values_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|property| _ = property.remove("description"));
        let verbs: Vec<&str> = tool.actions.iter().map(|action| action.verb).collect();
        properties.insert("action".into(), json!({ "type": "string", "enum": verbs }));
        needed = vec!["id".into(), "action".into()];
    }
    properties.extend(CALLER.map(|key| (key.to_owned(), json!({ "type": "string" }))));
    let mut input = Arguments::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties.into()),
    ]);
    input.extend((!needed.is_empty()).then(|| ("required".into(), needed.into())));
    input
}

/// As in `claim {"id":"issue-x","role":"dev"}`. What no tool can do stays a command line.
pub fn as_call(suggestion: &Suggestion) -> String {
    call(suggestion).unwrap_or_else(|| suggestion.command_line())
}

fn call(suggestion: &Suggestion) -> Option<String> {
    let (tool, action) = TOOLS.iter().find_map(|tool| {
        Some((
            tool,
            tool.actions
                .iter()
                .find(|action| action.verb == suggestion.verb)?,
        ))
    })?;
    let schema = (action.schema)();
    let mut call = Arguments::new();
    call.extend((tool.actions.len() > 1).then(|| ("action".into(), action.verb.into())));
    for argument in &suggestion.arguments {
        let (name, value) = match argument {
            Argument::Flag("next") => continue,
            Argument::Flag("fail") => ("pass", json!(false)),
            Argument::Flag(name) => (*name, json!(true)),
            Argument::Option("as", role) => ("role", json!(role)),
            Argument::Option(name, value) | Argument::Positional(name, value) => {
                (*name, json!(value))
            }
        };
        let field = name.replace('-', "_");
        if !action.takes(&field) && !CALLER.contains(&name) {
            return None;
        }
        let value = match lean(&schema["properties"][&field])["type"].as_str() {
            Some("array") => json!([value]),
            Some("integer") => value.as_str()?.parse().unwrap_or(value),
            _ => value,
        };
        call.insert(field, value);
    }
    Some(format!("{} {}", tool.name, Value::Object(call)))
}
