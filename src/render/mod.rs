//! Outcomes as text and as JSON, the same for every front end.

pub mod findings;
pub mod mermaid;
mod planning;
mod recovering;
mod reports;
mod running;
mod sharing;
mod stats;
mod team;
mod work;

use crate::{
    context::Context,
    model::{Error, text::visible},
    wording::output as say,
};
use schemars::JsonSchema;
use serde::Serialize;

pub struct Look<'a> {
    pub context: &'a Context,
    /// A person is reading, so columns are lined up.
    pub terminal: bool,
}

pub trait Present: Serialize {
    fn text(&self, look: &Look<'_>) -> String;

    fn exit_code(&self) -> u8 {
        0
    }

    /// What goes beside the text, on standard error.
    fn remarks(&self) -> Vec<String> {
        vec![]
    }
}

/// What a front end prints.
#[derive(Debug, Default)]
pub struct Output {
    pub text: String,
    pub remarks: Vec<String>,
    pub exit_code: u8,
}

#[derive(Serialize, JsonSchema)]
pub struct Envelope<T> {
    #[serde(flatten)]
    outcome: T,
    /// Under `--dry-run`: what would change.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Failure {
    pub error: Error,
}

impl Output {
    pub fn plain(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn of(outcome: &impl Present, look: &Look<'_>, json: bool) -> Self {
        let diff = look.context.take_diff();
        let mut remarks = look.context.ledger.take_remarks();
        let text = if json {
            to_json(&Envelope {
                outcome,
                diff: look.context.dry_run.then_some(diff),
                remarks: remarks.clone(),
            })
        } else {
            remarks.extend(outcome.remarks());
            remarks.extend((!diff.is_empty()).then(say::dry_run));
            let text = if diff.is_empty() {
                outcome.text(look)
            } else {
                diff.replace("\r\n", "\n") + &outcome.text(look)
            };
            if let std::borrow::Cow::Owned(spelled_out) = visible(&text) {
                spelled_out
            } else {
                text
            }
        };
        Self {
            text,
            remarks,
            exit_code: outcome.exit_code(),
        }
    }
}

/// JSON that a terminal can be shown: serde_json leaves the C1 controls as they are.
pub fn to_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("outcomes are plain data");
    if !crate::model::text::has_display_control(&json) {
        return json;
    }
    json.chars()
        .map(|c| {
            if crate::model::text::is_display_control(c) {
                format!("\\u{:04x}", c as u32)
            } else {
                c.into()
            }
        })
        .collect()
}

pub fn error_text(error: &Error) -> String {
    visible(&say::error(error.code.name(), &error.message, &error.hint)).into_owned()
}

/// One line for each row. On a terminal, every column but the last is padded.
fn table(rows: impl Iterator<Item = Vec<String>>, look: &Look<'_>) -> String {
    use unicode_width::UnicodeWidthStr;
    if !look.terminal {
        return rows
            .map(|row| row.join("  "))
            .collect::<Vec<_>>()
            .join("\n");
    }
    let rows: Vec<Vec<String>> = rows.collect();
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()))
            .collect::<String>()
    };
    rows.iter()
        .map(|row| line(row).trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first few of `items`, and how many more there are.
fn some_of<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown = items
        .iter()
        .take(most)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    if items.len() > most {
        say::and_more(&shown, items.len() - most)
    } else {
        shown
    }
}
