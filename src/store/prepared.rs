//! A transaction's finished changes, on their way to the journal.

use super::{
    Ledger, View, claims,
    journal::{Journal, Step},
};
use crate::model::{ReportId, Result};
use std::collections::BTreeMap;

pub struct Prepared {
    pub(super) steps: Vec<Step>,
    pub(super) overlay: BTreeMap<String, Option<String>>,
    pub(super) claims: BTreeMap<ReportId, Option<String>>,
}

impl Prepared {
    /// Each path that changes, with its text, or `None` if it goes.
    pub fn files(&self) -> impl Iterator<Item = (&String, &Option<String>)> {
        self.overlay.iter()
    }

    /// Takes the lock again. If any of the files has changed since, nothing is written.
    pub fn commit(self, ledger: &Ledger) -> Result<()> {
        self.write(&View::exclusive(ledger)?)
    }

    pub(super) fn write(self, locked: &View<'_>) -> Result<()> {
        let (root, text) = (&locked.ledger.root, |path: &str| self.overlay.get(path).and_then(Option::as_deref));
        if !self.steps.is_empty() {
            Journal::write(root, self.steps, |path| text(path).unwrap_or_default())?.finish()?;
        }
        self.claims.iter().for_each(|(id, path)| claims::remember(root, id, path.as_deref().and_then(text)));
        Ok(())
    }
}
