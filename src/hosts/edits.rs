//! The file edits in a host's tool call.

use crate::hosts::guard::FileEdit;
use serde_json::Value;

pub fn of(tool: &str, input: &Value) -> Vec<FileEdit> {
    let text = |value: &Value, key: &str| value[key].as_str().map(String::from);
    match tool {
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
            let pieces = |key: &str| {
                input["edits"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain([input])
                    .filter_map(|edit| text(edit, key))
                    .collect()
            };
            let edit = |path| FileEdit {
                path,
                whole: text(input, "content"),
                removed: pieces("old_string"),
                added: pieces("new_string"),
            };
            text(input, "file_path")
                .or(text(input, "notebook_path"))
                .map(edit)
                .into_iter()
                .collect()
        }
        "apply_patch" => patch(input["command"].as_str().unwrap_or_default()),
        // Codex also takes a patch as a shell command.
        "Bash" => input["command"]
            .as_str()
            .filter(|command| command.contains("apply_patch"))
            .map_or(vec![], patch),
        _ => vec![],
    }
}

/// Reads Codex's patch format.
fn patch(text: &str) -> Vec<FileEdit> {
    let mut edits: Vec<FileEdit> = Vec::new();
    for line in text.lines() {
        match (
            line.strip_prefix("*** ")
                .and_then(|header| header.split_once(": ")),
            edits.last_mut(),
        ) {
            (Some((verb @ ("Add File" | "Delete File" | "Update File" | "Move to"), path)), _) => {
                edits.push(FileEdit {
                    path: path.trim().into(),
                    whole: (verb != "Update File").then(String::new),
                    ..FileEdit::default()
                });
            }
            (None, Some(edit)) => {
                edit.removed.extend(line.strip_prefix('-').map(Into::into));
                edit.added.extend(line.strip_prefix('+').map(Into::into));
            }
            _ => {}
        }
    }
    edits
}
