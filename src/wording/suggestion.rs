//! A command that a hint offers, as a value. Each front end shows it in its own form.

use std::{fmt, sync::OnceLock};

/// The verbs that stand under `report`.
const REPORT_VERBS: [&str; 17] = [
    "new", "list", "show", "assign", "claim", "release", "note", "edit", "block", "unblock",
    "resolve", "verify", "reopen", "drop", "summary", "archive", "restore",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The field of the request that it fills, and its value.
    Positional(&'static str, String),
    Option(&'static str, String),
    Flag(&'static str),
}

/// A value in capitals, such as `TEXT`, is for the reader to fill in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub verb: &'static str,
    pub arguments: Vec<Argument>,
}

static FORM: OnceLock<fn(&Suggestion) -> String> = OnceLock::new();

impl Suggestion {
    /// `verb` is a command without `teamctl` or `report`, such as `claim` or `seat set`.
    pub fn to(verb: &'static str) -> Self {
        Self {
            verb,
            arguments: vec![],
        }
    }

    pub fn positional(mut self, field: &'static str, value: impl fmt::Display) -> Self {
        self.arguments
            .push(Argument::Positional(field, value.to_string()));
        self
    }

    pub fn id(self, handle: impl fmt::Display) -> Self {
        self.positional("id", handle)
    }

    pub fn option(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.arguments
            .push(Argument::Option(name, value.to_string()));
        self
    }

    pub fn flag(mut self, name: &'static str) -> Self {
        self.arguments.push(Argument::Flag(name));
        self
    }

    /// Has every suggestion of this process shown by `form`, and not as a command line.
    pub fn show_with(form: fn(&Self) -> String) {
        let _ = FORM.set(form);
    }

    pub fn command_line(&self) -> String {
        let has_id = matches!(self.arguments.first(), Some(Argument::Positional(..)));
        let is_report_verb =
            REPORT_VERBS.contains(&self.verb) && (self.verb != "restore" || has_id);
        let mut line = format!(
            "teamctl {}{}",
            if is_report_verb { "report " } else { "" },
            self.verb
        );
        for argument in &self.arguments {
            line += &match argument {
                Argument::Positional(_, value) => format!(" {}", shell_word(value)),
                Argument::Option(name, value) => format!(" --{name} {}", shell_word(value)),
                Argument::Flag(name) => format!(" --{name}"),
            };
        }
        line
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &FORM
                .get()
                .map_or_else(|| self.command_line(), |form| form(self)),
        )
    }
}

/// `text` as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_/.@:=+,".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
