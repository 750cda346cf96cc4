//! The text of `log`, `undo`, `restore` and `redact`.

use super::{Look, Present, reports::state, some_of, table};
use crate::{
    commands::{redact::Redacted, restore::Restored, undo::Undone},
    model::{Code, text::counted},
    query::log::{Log, LoggedStep},
};

impl Present for Log {
    fn text(&self, look: &Look<'_>) -> String {
        let row = |LoggedStep { report_id, event }: &LoggedStep| {
            let role = look.context.settings().roles.short(&event.actor.role);
            let who = event
                .actor
                .agent_id
                .as_ref()
                .map_or(role.clone(), |agent| format!("{role} {agent}"));
            vec![
                event.at.to_string(),
                format!("{report_id}@{}", event.version),
                who,
                event.gist(200),
            ]
        };
        table(self.history.iter().map(row), look)
    }

    fn remarks(&self) -> Vec<String> {
        match (self.history.is_empty(), self.more) {
            (_, true) => vec!["there are earlier steps; --limit N shows more".into()],
            (true, false) => vec!["no step is recorded yet".into()],
            (false, false) => vec![],
        }
    }
}

impl Present for Undone {
    fn text(&self, look: &Look<'_>) -> String {
        let (version, step) = (self.undone.version, self.undone.gist(80));
        let mut lines = vec![format!(
            "undid v{version} ({step}); now {} ({})",
            self.report.handle(),
            state(&self.report, look)
        )];
        if !self.also.is_empty() {
            lines.push(format!("also: {}", some_of(&self.also, 5)));
        }
        lines.extend(self.next.iter().map(|next| format!("next: {next}")));
        lines.join("\n")
    }
}

impl Present for Restored {
    fn text(&self, look: &Look<'_>) -> String {
        let done = match &self.report {
            _ if self.files.is_empty() && self.conflicts.is_empty() => {
                "the files have all that the journal has".into()
            }
            _ if self.forgotten => format!(
                "forgot what the journal had of {}",
                some_of(&self.files, 10)
            ),
            Some(report) => format!("restored {} ({})", report.handle(), state(report, look)),
            None if self.files.is_empty() => "restored nothing".into(),
            None => format!("restored {}", some_of(&self.files, 10)),
        };
        let conflict = |id: &String| {
            format!(
                "\n{id} was changed on both sides; for the journal's: teamctl restore {id}; for the file's, add --forget --as main"
            )
        };
        done + &self.conflicts.iter().map(conflict).collect::<String>()
    }

    fn exit_code(&self) -> u8 {
        if self.conflicts.is_empty() {
            0
        } else {
            Code::MergeConflict.exit_code()
        }
    }
}

impl Present for Redacted {
    fn text(&self, look: &Look<'_>) -> String {
        let verb = if look.context.dry_run {
            "would redact"
        } else {
            "redacted"
        };
        let mut lines = vec![format!(
            "{verb} {}, {} and the journal",
            counted(self.redacted.len(), "ledger file"),
            counted(self.logs.len(), "log")
        )];
        if !self.redacted.is_empty() {
            lines[0] += &format!(": {}", some_of(&self.redacted, 10));
        }
        if !self.left.is_empty() {
            lines.push(format!(
                "still in these ids and files: {}",
                some_of(&self.left, 10)
            ));
        }
        lines.push(match &self.in_git[..] {
            [] => "git has no version of the ledger that holds it, in this clone".into(),
            places => format!(
                "git still holds it, as may any remote or clone that has these: {}",
                some_of(places, 10)
            ),
        });
        lines.push("next: if it is a credential, revoke it".into());
        lines.join("\n")
    }
}
