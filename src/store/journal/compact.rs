//! Writing the journal anew: without what is no longer needed, or without a text that must go.

use super::{
    Journal,
    append::{Appender, save_index},
    record::{Commit, Entry, State},
};
use crate::{
    format::layout,
    model::Result,
    store::{
        disk::{self, At},
        state,
    },
};
use std::{collections::HashSet, fs};

/// The journal is compacted once it is this much longer than twice its compacted length.
const SLACK_BYTES: u64 = 8 << 20;
/// Commits in this much of its end stay whole, for `undo`.
const RECENT_BYTES: u64 = 2 << 20;

impl Journal {
    pub fn needs_compacting(&self) -> bool {
        self.progress().length > 2 * self.progress().compacted + SLACK_BYTES
    }

    /// Keeps of each file its newest state, the one in the checkout, the one on the ledger's branch,
    /// and the recent ones.
    pub fn compact(&self) -> Result<Self> {
        let commits = self.commits();
        let cutoff = self.progress().length.saturating_sub(RECENT_BYTES);
        let is_recent =
            |entries: &[Entry]| entries.first().is_some_and(|first| first.offset >= cutoff);
        let mut kept = HashSet::new();
        let mut seen = HashSet::new();
        let mut forgotten = HashSet::new();
        let mut removed = HashSet::new();
        for (entry, is_recent) in commits
            .iter()
            .flat_map(|(_, entries)| entries.iter().map(|entry| (entry, is_recent(entries))))
            .rev()
        {
            let key = layout::key(&entry.path);
            if entry.state == State::Forgotten || forgotten.contains(key) {
                forgotten.insert(key);
                continue;
            }
            let is_newest = seen.insert((key, Reason::Newest));
            let is_filed =
                entry.offset < self.progress().filed && seen.insert((key, Reason::Filed));
            let is_shared = entry.shared && seen.insert((key, Reason::Shared));
            // Only its earlier texts tell a removed file that git brings back from a new one.
            if is_newest && entry.state == State::Removed {
                removed.insert(key);
            }
            if is_newest || is_filed || is_shared || is_recent || removed.contains(key) {
                kept.insert(entry.offset);
            }
            if is_recent && entry.step.is_some() {
                kept.extend(entry.previous);
            }
        }
        let commits = commits.iter().map(|(commit, entries)| {
            let actor = if is_recent(entries) {
                commit.actor.clone()
            } else {
                None
            };
            let entries = entries
                .iter()
                .filter(|entry| kept.contains(&entry.offset))
                .cloned()
                .collect();
            (
                Commit {
                    actor,
                    filed: commit.filed.clone(),
                },
                entries,
            )
        });
        self.rewrite(commits.collect(), &|_| None)
    }

    /// Passes every text through `change`, which gives `None` for one that stays.
    pub fn redact(&self, change: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let old = state::path(&self.root, state::JOURNAL);
        let old_file = disk::options().write(true).open(&old).at(&old)?;
        let journal = self.rewrite(self.commits(), change)?;
        // The spare name in git's folder may still lead to the old file.
        old_file.set_len(0).at(&old)?;
        Ok(journal)
    }

    fn rewrite(
        &self,
        commits: Vec<(Commit, Vec<Entry>)>,
        change: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let new = state::path(&self.root, state::STAGED);
        let mut appender = Appender::create(&new)?;
        let last_filed = commits
            .iter()
            .rposition(|(commit, _)| commit.filed.is_some());
        let mut queue: Option<String> = None;
        for (index, (commit, entries)) in commits.into_iter().enumerate() {
            for entry in &entries {
                let text = match self.file(entry) {
                    Some((_, text)) => change(&text).unwrap_or(text),
                    None if entry.state == State::Present => continue,
                    None => String::new(),
                };
                if entry.path == layout::QUEUE {
                    appender.add(entry.clone(), &text, queue.as_deref())?;
                    queue = (entry.state == State::Present).then_some(text);
                } else {
                    appender.add(entry.clone(), &text, None)?;
                }
            }
            if !entries.is_empty() || Some(index) == last_filed {
                appender.end_commit(commit)?;
            }
        }
        appender.sync()?;
        let path = state::path(&self.root, state::JOURNAL);
        fs::rename(&new, &path).at(&path)?;
        disk::sync_folder(&self.root.join(layout::STATE))?;
        let mut journal = Self::open(&self.root)?;
        journal.index.progress.compacted = journal.progress().length;
        save_index(&self.root, &journal.index);
        Self::open(&self.root)
    }
}

/// Why an old entry is kept.
#[derive(PartialEq, Eq, Hash)]
enum Reason {
    Newest,
    Filed,
    Shared,
}
