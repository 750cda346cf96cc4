//! What a file of the checkout grew from, as far as the journal and git can tell, and so what stands.

use super::{comparison::Comparison, journal::Entry, state};
use crate::{
    format::layout::{self, File},
    model::Result,
    workflow::merging::{
        Side,
        versions::{self, Incoming, Past, Versions},
    },
};
use std::collections::HashSet;

impl Comparison<'_> {
    pub(super) fn decide(
        &self,
        key: &str,
        known: &File,
        found: &File,
    ) -> (Versions, Result<Option<File>>) {
        let settings = &self.ledger.settings;
        let attempt = |origin: Origin| {
            let past = CheckoutPast {
                comparison: self,
                key,
                known,
                origin,
            };
            // The queue is never merged here: its rows are put right when it is next written.
            let is_mergeable = key != layout::QUEUE && versions::is_sound(found, settings);
            let base = if is_mergeable || past.precedes(found, Side::Ours) {
                versions::ancestor([known, found], &past, settings)
                    .map(|base| self.as_reverted(key, base, found))
            } else {
                Some(known.clone())
            };
            let versions = Versions {
                base,
                sides: [Some(known.clone()), Some(found.clone())],
            };
            // Seats own no work, so the file may have the last word on them.
            let pick = if layout::is_id(key) {
                None
            } else {
                Some(Side::Theirs)
            };
            (
                versions.clone(),
                versions::stands(key, versions, pick, Incoming::Everything, settings),
            )
        };
        if self.has_way_back() {
            let (versions, stands) = attempt(Origin::Git);
            if stands.is_ok() {
                return (versions, stands);
            }
        }
        let (versions, stands) = attempt(Origin::Teamctl);
        let base = versions.base.as_ref();
        if base.is_some_and(|base| self.has_git_dropped_edit(key, base, found)) {
            let (versions, stands) = attempt(Origin::Git);
            if stands.is_ok() {
                return (versions, stands);
            }
            // The journal's edit replaced the committed one.
            if self.filed_history().has(found) {
                let base = Some(found.clone());
                return (Versions { base, ..versions }, Ok(Some(known.clone())));
            }
        }
        (versions, stands)
    }

    fn version(&self, file: &File) -> Option<u64> {
        let document = versions::document(file, &self.ledger.settings)?;
        Some(document.report().version)
    }

    /// `base` as reverts have left it. Reverting an old hand edit takes its lines out of the latest
    /// version, which would otherwise pass for a new edit that removes them.
    fn as_reverted(&self, key: &str, base: File, found: &File) -> File {
        let kept: HashSet<&str> = found.1.lines().collect();
        if base.1.lines().all(|line| kept.contains(line)) {
            return base;
        }
        let version = self.version(found);
        if version.is_none() || self.version(&base) != version || !self.has_git_been_here() {
            return base;
        }
        let mut reverts = self.history().new_by_revert(key);
        reverts.retain(|pair| pair.iter().all(|file| self.version(file) == version));
        reverts.into_iter().rfold(base, |base, [before, after]| {
            let versions = Versions {
                base: Some(before),
                sides: [Some(base.clone()), Some(after)],
            };
            let settings = &self.ledger.settings;
            let reverted = versions::stands(key, versions, None, Incoming::Everything, settings);
            reverted.ok().flatten().unwrap_or(base)
        })
    }

    /// The texts that the journal has of one file, the latest first.
    fn states(&self, key: &str) -> impl Iterator<Item = File> {
        let past = self.journal.past(key);
        past.filter_map(|entry| self.journal.file(&entry))
    }

    /// Whether a commit holds `file` as an earlier state. A hand edit that was committed and that no
    /// write has met is not one, unless a later commit took it out for good.
    fn is_committed_past(&self, key: &str, file: &File) -> bool {
        let filed = self.filed_history();
        if !filed.has(file) {
            return false;
        }
        let Some(version) = self.version(file) else {
            return true;
        };
        let states: Vec<File> = self.states(key).collect();
        let met: HashSet<&str> = states.iter().flat_map(|state| state.1.lines()).collect();
        let is_unmet_edit = file.1.lines().any(|line| !met.contains(line))
            && states
                .iter()
                .any(|state| self.version(state) == Some(version));
        let was_taken_out = || {
            states.iter().any(|state| filed.has_after(state, file))
                && self.history().times_held(file) <= filed.times_held(file)
        };
        !is_unmet_edit || was_taken_out()
    }

    /// Whether `found` lacks a line that was typed into `base`, and git is likelier to have taken it out
    /// than a person.
    fn has_git_dropped_edit(&self, key: &str, base: &File, found: &File) -> bool {
        let Some(version) = self.version(base).filter(|_| self.has_git_been_here()) else {
            return false;
        };
        let is_alike = |state: &File| self.version(state) == Some(version);
        let Some(unedited) = self.states(key).filter(is_alike).last() else {
            return false;
        };
        let kept: HashSet<&str> = unedited.1.lines().chain(found.1.lines()).collect();
        let lacks_line = base.1.lines().any(|line| !kept.contains(line));
        let is_older = || {
            let left = self
                .filed_entry(key)
                .and_then(|entry| self.journal.file(&entry));
            self.version(found) < left.and_then(|left| self.version(&left))
        };
        lacks_line && (is_older() || !self.history().builds_on(base))
    }

    /// Whether git may have replaced files since teamctl last wrote them.
    fn has_git_been_here(&self) -> bool {
        let progress = self.journal.progress();
        let written_at = state::journal_time(&self.ledger.root);
        self.ledger.checkout.as_ref().is_some_and(|checkout| {
            progress.filed != progress.length || checkout.index_time() >= written_at
        })
    }
}

/// Who wrote the text on which a hand edit was made. Where one version has had several texts,
/// teamctl left the last of them, and git will have put back the first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Teamctl,
    Git,
}

struct CheckoutPast<'a> {
    comparison: &'a Comparison<'a>,
    key: &'a str,
    known: &'a File,
    origin: Origin,
}

impl Past for CheckoutPast<'_> {
    fn precedes(&self, file: &File, side: Side) -> bool {
        let comparison = self.comparison;
        let is_suspect = || {
            self.origin == Origin::Git
                || versions::looks_earlier(file, self.known, &comparison.ledger.settings)
        };
        side == Side::Ours
            && (versions::is_cut_short(file.1.as_bytes(), self.known)
                || comparison.journal.has_had(file)
                || (is_suspect() && comparison.is_committed_past(self.key, file)))
    }

    fn kept(&self) -> impl Iterator<Item = File> {
        let journal = &self.comparison.journal;
        let is_report = layout::is_id(self.key);
        let entries: Box<dyn Iterator<Item = Entry>> = match self.origin {
            Origin::Teamctl if is_report => Box::new(journal.past(self.key)),
            Origin::Teamctl => Box::new(
                journal
                    .past(self.key)
                    .skip_while(|entry| entry.offset >= journal.progress().filed),
            ),
            Origin::Git if is_report => {
                Box::new(journal.past(self.key).collect::<Vec<_>>().into_iter().rev())
            }
            Origin::Git => Box::new(std::iter::empty()),
        };
        entries.filter_map(|entry| journal.file(&entry))
    }

    fn committed(&self) -> Vec<File> {
        let states = self.comparison.filed_history().states(self.key);
        if states.is_empty() && !layout::is_id(self.key) {
            vec![self.known.clone()]
        } else {
            states
        }
    }
}
