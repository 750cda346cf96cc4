//! The text of `log`, `undo`, `restore` and `redact`.

use super::{Look, Present, reports::state, some_of, table};
use crate::{
    commands::{redact::Redacted, restore::Restored, undo::Undone},
    model::{Code, Role},
    query::log::{Log, LoggedStep},
    wording::{Suggestion, output as say},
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
            (_, true) => vec![say::earlier_steps()],
            (true, false) => vec![say::no_steps()],
            (false, false) => vec![],
        }
    }
}

impl Present for Undone {
    fn text(&self, look: &Look<'_>) -> String {
        let version = self.undone.version;
        let step = self.undone.gist(80);
        let mut lines = vec![say::undid(
            version,
            &step,
            self.report.handle(),
            state(&self.report, look),
        )];
        if !self.also.is_empty() {
            lines.push(say::also(some_of(&self.also, 5)));
        }
        lines.extend(self.next.iter().map(say::next));
        lines.join("\n")
    }
}

impl Present for Restored {
    fn text(&self, look: &Look<'_>) -> String {
        let done = match &self.report {
            _ if self.files.is_empty() && self.conflicts.is_empty() => say::nothing_to_restore(),
            _ if self.forgotten => say::forgot(some_of(&self.files, 10)),
            Some(report) => format!("restored {} ({})", report.handle(), state(report, look)),
            None if self.files.is_empty() => say::restored_nothing(),
            None => say::restored(some_of(&self.files, 10)),
        };
        let conflict = |id: &String| {
            let restore = Suggestion::to("restore").id(id);
            let forget = restore
                .clone()
                .flag("forget")
                .by_role(&Role::MAIN, &look.context.settings().roles);
            format!("\n{}", say::changed_on_both_sides(id, restore, forget))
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
        let files = say::ledger_files(self.redacted.len());
        let logs = say::logs(self.logs.len());
        let mut lines = vec![if look.context.dry_run {
            say::would_redact(files, logs)
        } else {
            say::redacted(files, logs)
        }];
        if !self.redacted.is_empty() {
            lines[0] = say::with_list(&lines[0], some_of(&self.redacted, 10));
        }
        if !self.left.is_empty() {
            lines.push(say::still_in(some_of(&self.left, 10)));
        }
        lines.push(match &self.in_git[..] {
            [] => say::not_in_git(),
            places => say::still_in_git(some_of(places, 10)),
        });
        lines.push(say::next(say::revoke_it()));
        lines.join("\n")
    }
}
