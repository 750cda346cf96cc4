//! Finds the files that may have changed since the last write, without reading the others.
//!
//! A write looks at each active file's change time. Git replaces a file by unlinking it, so for closed
//! work it looks only at the folders' change times. This is a shortcut and no more: a command still
//! compares each file that it reads.

use super::{
    comparison::Comparison,
    disk::{self, Reader},
    journal::{self, Slot},
    surveyed::Surveyed,
};
use crate::{
    format::layout,
    git::Git,
    model::{Result, Status},
};
use foldhash::HashSet;
use std::{
    path::Path,
    time::{Duration, SystemTime},
};

/// Some file systems keep times only to two seconds.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

pub struct Survey {
    began: SystemTime,
    /// Active reports, the roster and the queue, where the journal does not know them.
    pub unknown: Vec<String>,
}

impl Survey {
    /// Has `comparison` reach a verdict on each known file that may have changed.
    pub fn take(comparison: &Comparison<'_>) -> Result<Self> {
        let root = &comparison.ledger.root;
        let began = SystemTime::now();
        let journal = &comparison.journal;
        let last =
            Surveyed::load(root).filter(|last| last.still_holds(root, journal.progress(), began));
        let since = last
            .as_ref()
            .map_or(SystemTime::UNIX_EPOCH, |last| last.began - CLOCK_SLACK);
        // Entries from here on have not been seen in the files.
        let unfiled = last.as_ref().map_or(0, |last| last.end.1);
        let is_whole =
            journal.exists() && last.is_none_or(|last| last.has_closed_work_changed(root));
        let is_active = |folder: Option<Status>| folder.is_some_and(Status::is_active);

        let mut paths = vec![layout::ROSTER.to_owned(), layout::QUEUE.into()];
        let folders = if is_whole {
            vec![layout::REPORTS.into()]
        } else {
            [Status::Open, Status::Assigned]
                .map(layout::folder)
                .to_vec()
        };
        for folder in &folders {
            paths.extend(
                disk::list(root, folder)?
                    .into_iter()
                    .filter(|path| layout::is_report(path)),
            );
        }
        let mut reader = Reader::new(root);
        let mut unknown = Vec::new();
        let mut in_place = HashSet::default();
        for path in paths {
            let key = layout::key(&path);
            let folder = layout::folder_status(&path);
            let changed_at = reader.changed_at(&path);
            let is_new = changed_at.is_none_or(|changed_at| changed_at >= since);
            let Some(slot) = journal.slot(key) else {
                if is_new && (is_active(folder) || !layout::is_report(&path)) {
                    unknown.push(path);
                }
                continue;
            };
            let is_unchanged =
                !is_new && slot.offset < unfiled && slot.is_present && slot.folder == folder;
            if is_unchanged
                || comparison.accepts(
                    &path,
                    reader
                        .bytes(&path, crate::model::limits::FILE_BYTES)
                        .unwrap_or_default(),
                )
            {
                in_place.insert(journal::hash(key));
            } else {
                comparison.verdict(key);
            }
        }
        let is_expected = |slot: &Slot| {
            slot.offset >= unfiled || (slot.is_present && (is_whole || is_active(slot.folder)))
        };
        for (_, slot) in journal
            .slots()
            .filter(|(key, slot)| is_expected(slot) && !in_place.contains(key))
        {
            if let Some(entry) = journal.entry(slot.offset) {
                comparison.verdict(layout::key(&entry.path));
            }
        }
        if !journal.exists() && comparison.ledger.checkout.is_some() {
            // Closed work that was never committed is what a stash or a clean would take.
            unknown.extend(Git::at(root).uncommitted_reports());
        }
        Ok(Self { began, unknown })
    }

    /// Records that the files are in step with a journal of this generation and length.
    pub fn finish(&self, root: &Path, end: (u64, u64)) {
        Surveyed::save(root, end, self.began);
    }
}
