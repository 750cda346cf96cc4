//! The text of `where`, `merge` and `sync`.

use super::{Look, Present};
use crate::{
    commands::locate::Whereabouts,
    model::{ReportId, text::counted},
    sharing::{merge::Settled, sync::Synced},
    store::root::Reason,
};

impl Present for Whereabouts {
    fn text(&self, _: &Look<'_>) -> String {
        let why = match self.reason {
            Reason::Named => "--root or TEAMCTL_ROOT names it",
            Reason::Nearest => "it is the nearest folder upward with agent-reports/",
            Reason::MainCheckout => {
                "this is a linked worktree, and all worktrees share the main checkout's ledger"
            }
            Reason::Separate => "this is a linked worktree, and the settings keep ledgers separate",
        };
        let mut lines = vec![
            format!(
                "ledger: {}{}",
                self.root,
                if self.writable { "" } else { " (not writable)" }
            ),
            format!("why: {why}"),
        ];
        lines.extend(
            (self.checkout != self.root).then(|| format!("checks run in: {}", self.checkout)),
        );
        lines.push(format!("sync: {}", self.sync.as_deref().unwrap_or("off")));
        let parts = |parts: &Vec<String>| {
            if parts.is_empty() {
                "not set up".into()
            } else {
                parts.join(", ")
            }
        };
        lines.extend(
            self.hosts
                .iter()
                .map(|(host, installed)| format!("{host}: {}", parts(installed))),
        );
        lines.join("\n")
    }
}

fn renames(renamed: &[[ReportId; 2]]) -> String {
    renamed
        .iter()
        .map(|[old, new]| format!("\ntwo reports were called {old}; one is now {new}"))
        .collect()
}

impl Present for Settled {
    fn text(&self, _: &Look<'_>) -> String {
        format!(
            "settled and staged {}{}\nnext: {}",
            counted(self.settled.len(), "ledger file"),
            renames(&self.renamed),
            self.next
        )
    }
}

impl Present for Synced {
    fn text(&self, _: &Look<'_>) -> String {
        format!(
            "pulled {}, pushed {}{}{}",
            counted(self.pulled, "change"),
            counted(self.pushed, "file"),
            renames(&self.renamed),
            self.next
                .as_ref()
                .map(|next| format!("\nnext: {next}"))
                .unwrap_or_default()
        )
    }
}
