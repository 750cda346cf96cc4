//! Rules that compare the files with the journal.

use super::{Hit, Repair, Snapshot};
use crate::wording::{check as say, model::files};

pub fn behind(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let Some(behind) = snapshot.behind else {
        return vec![];
    };
    let message = say::journal_is_ahead(files(behind.paths.len()));
    let repair = if behind.is_held {
        None
    } else {
        Some(Repair::CatchUp)
    };
    behind
        .paths
        .iter()
        .min()
        .map(|path| Hit::at(path, 1, message).repair(repair))
        .into_iter()
        .collect()
}

pub fn conflicts(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    snapshot
        .conflicts
        .iter()
        .map(|(path, why)| Hit::at(path, 1, why))
        .collect()
}
