//! What the journal remembers: the steps that were taken, and the states that clones have shared.

use super::{
    View,
    journal::{self, Entry},
};
use crate::{
    format::layout::{self, File},
    git::history::History,
    model::Identity,
    workflow::merging::{
        Side,
        versions::{self, Past},
    },
};
use std::cell::LazyCell;

/// What one write did to one report.
pub struct Step {
    pub version: u64,
    /// `None` if the write created it.
    pub before: Option<File>,
    pub after: File,
}

impl View<'_> {
    /// The writes that `is_wanted` actors made and that the journal still has whole, the latest first.
    pub fn writes(&self, is_wanted: impl Fn(&Identity) -> bool) -> impl Iterator<Item = Vec<Step>> {
        let journal = &self.comparison.journal;
        let step = |entry: &Entry| {
            let before = entry
                .previous
                .and_then(|offset| journal.file(&journal.entry(offset)?));
            Some(Step {
                version: entry.step?,
                before,
                after: journal.file(entry)?,
            })
        };
        let commits = journal
            .commits()
            .into_iter()
            .rev()
            .filter(move |(commit, _)| commit.actor.as_ref().is_some_and(&is_wanted));
        commits.map(move |(_, entries)| {
            entries
                .iter()
                .filter(|entry| entry.step.is_some())
                .filter_map(step)
                .collect()
        })
    }

    /// A number that grows with each write of this clone, for the latest one to a report.
    pub fn last_write(&self, id: &str) -> u64 {
        self.comparison
            .journal
            .slot(id)
            .map_or(0, |slot| slot.offset)
    }

    /// At most `most` files of a status's folder, without listing all of it: those that the journal
    /// has latest, or in a clone whose journal has none, the first that the folder gives.
    pub fn recent_files(&self, status: crate::model::Status, most: usize) -> Vec<String> {
        let journal = &self.comparison.journal;
        let mut offsets: Vec<u64> = journal
            .slots()
            .filter(|(_, slot)| slot.is_present && slot.folder == Some(status))
            .map(|(_, slot)| slot.offset)
            .collect();
        if offsets.is_empty() {
            let folder = crate::format::layout::folder(status);
            let entries = std::fs::read_dir(self.ledger.root.join(&folder));
            let names = entries.into_iter().flatten().flatten().take(most);
            return names
                .map(|entry| format!("{folder}/{}", entry.file_name().display()))
                .collect();
        }
        if offsets.len() > most {
            offsets.select_nth_unstable_by(most, |a, b| b.cmp(a));
            offsets.truncate(most);
        }
        let path = |offset| Some(journal.entry(offset)?.path);
        offsets.into_iter().filter_map(path).collect()
    }

    /// As [`Self::last_write`], for each version of a report, the latest first.
    pub fn versions_written(&self, id: &str) -> impl Iterator<Item = (u64, u64)> {
        self.comparison
            .journal
            .past(id)
            .filter_map(|entry| Some((entry.step?, entry.offset)))
    }

    /// The highest version that this report has had, if `restore --forget` took it back.
    pub(super) fn highest_version(&self, id: &str) -> u64 {
        self.comparison
            .journal
            .past(id)
            .next()
            .map_or(0, |entry| entry.used)
    }

    /// Whether this clone has ever exchanged a file with the ledger's branch.
    pub fn has_shared(&self) -> bool {
        self.comparison
            .journal
            .slots()
            .any(|(_, slot)| slot.is_shared)
    }

    /// Whether the journal knows that the ledger's branch has held this very file.
    pub fn is_shared(&self, path: &str, text: &str) -> bool {
        let slot = self.comparison.journal.slot(layout::key(path));
        slot.is_some_and(|slot| slot.is_shared)
            && self.comparison.accepts(path, Some(text.as_bytes()))
    }
}

/// The past of a file that this clone, as our side, and the ledger's branch both have.
pub struct SharedPast<'a, F> {
    pub view: &'a View<'a>,
    pub ours: &'a File,
    pub theirs: &'a File,
    /// The branch's history, which is read only where the journal cannot tell.
    pub branch: &'a LazyCell<History, F>,
}

impl<F: FnOnce() -> History> SharedPast<'_, F> {
    fn key(&self) -> &str {
        layout::key(&self.ours.0)
    }

    /// Whether a state that only the other side remembers is in the past of `side` too. Two clones can
    /// file the same title in the same second, so this looks at more than the steps' stamps.
    fn may_precede(&self, state: &File, side: &File) -> bool {
        let read = |file| versions::document(file, &self.view.ledger.settings);
        read(state).zip(read(side)).is_none_or(|(state, side)| {
            versions::is_same_report(&state, &side) && state.history_missing_from(&side).is_empty()
        })
    }

    /// A state that `redact` has changed in the journal is an ancestor only as the branch has it.
    fn as_it_was(&self, entry: &Entry, kept: File) -> File {
        let is_whole = |(path, text): &File| journal::digest(path, text.as_bytes()) == entry.digest;
        if is_whole(&kept) {
            return kept;
        }
        self.branch
            .states(self.key())
            .into_iter()
            .find(is_whole)
            .unwrap_or(kept)
    }

    fn shared(&self) -> impl Iterator<Item = File> {
        let journal = &self.view.comparison.journal;
        journal
            .past(self.key())
            .filter(|entry| entry.shared)
            .filter_map(|entry| Some(self.as_it_was(&entry, journal.file(&entry)?)))
    }
}

impl<F: FnOnce() -> History> Past for SharedPast<'_, F> {
    fn precedes(&self, file: &File, side: Side) -> bool {
        let comparison = &self.view.comparison;
        let settings = &self.view.ledger.settings;
        let last_shared = self.shared().next();
        let is_report = layout::is_id(self.key());
        match side {
            // A roster may well return to an earlier text, as a report with its history cannot.
            Side::Ours if is_report || versions::looks_earlier(file, self.ours, settings) => {
                comparison.journal.has_had(file)
                    || (last_shared.is_none() && comparison.history().has(file))
            }
            Side::Ours => false,
            Side::Theirs => last_shared.is_none() && self.branch.has(file),
        }
    }

    fn kept(&self) -> impl Iterator<Item = File> {
        self.shared()
            .map(|(path, text)| (path, crate::format::splice::whole(&text)))
    }

    fn committed(&self) -> Vec<File> {
        let comparison = &self.view.comparison;
        let journal = &comparison.journal;
        let mut theirs = self.branch.states(self.key());
        theirs.retain(|state| {
            journal.has_had(state)
                || comparison.history().has(state)
                || self.may_precede(state, self.ours)
        });
        let mut ours: Vec<File> = journal
            .past(self.key())
            .take(STATES_TRIED)
            .filter_map(|entry| journal.file(&entry))
            .collect();
        // Of two texts of one version, the later holds a hand edit that the other side has not seen.
        ours.reverse();
        ours.splice(0..0, comparison.history().states(self.key()));
        ours.retain(|state| self.may_precede(state, self.theirs));
        if !layout::is_id(self.key()) {
            // Nothing in the roster or the queue shows what it grew from.
            theirs.retain(|state| journal.has_had(state) || comparison.history().has(state));
        }
        [theirs, ours]
            .concat()
            .into_iter()
            .map(|(path, text)| (path, crate::format::splice::whole(&text)))
            .collect()
    }
}

const STATES_TRIED: usize = 16;
