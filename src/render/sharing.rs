//! The text of `where`, `merge` and `sync`.

use super::{Look, Present};
use crate::{
    commands::locate::Whereabouts,
    model::ReportId,
    sharing::{merge::Settled, sync::Synced},
    store::root::Reason,
    wording::{model::files, output as say},
};

impl Present for Whereabouts {
    fn text(&self, _: &Look<'_>) -> String {
        let why = match self.reason {
            Reason::Named => say::root_is_named(),
            Reason::Nearest => say::root_is_nearest(),
            Reason::MainCheckout => say::root_is_main_checkout(),
            Reason::Separate => say::root_is_separate(),
        };
        let mut lines = vec![
            if self.writable {
                say::ledger(&self.root)
            } else {
                say::unwritable_ledger(&self.root)
            },
            say::why(&why),
        ];
        lines.extend((self.checkout != self.root).then(|| say::checks_run_in(&self.checkout)));
        lines.push(
            self.sync
                .as_ref()
                .map_or_else(say::sync_is_off, say::syncs_with),
        );
        let parts = |parts: &Vec<String>| {
            if parts.is_empty() {
                say::not_set_up()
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

fn with_renames(done: String, renamed: &[[ReportId; 2]], next: Option<&String>) -> String {
    let mut lines = vec![done];
    lines.extend(renamed.iter().map(|[old, new]| say::renamed(old, new)));
    lines.extend(next.map(say::next));
    lines.join("\n")
}

impl Present for Settled {
    fn text(&self, _: &Look<'_>) -> String {
        let done = say::settled(say::ledger_files(self.settled.len()));
        with_renames(done, &self.renamed, Some(&self.next))
    }
}

impl Present for Synced {
    fn text(&self, _: &Look<'_>) -> String {
        let done = say::synced(say::changes(self.pulled), files(self.pushed));
        with_renames(done, &self.renamed, self.next.as_ref())
    }
}
