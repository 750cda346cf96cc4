//! Finds where git keeps a version of the ledger's files that holds something.

use super::Git;
use crate::{format::layout, model::Result, wording::git as say};
use std::collections::{BTreeMap, BTreeSet};

/// Blobs are read this many at a time.
const BATCH: usize = 1_000;
/// Refs are looked up for only this many of the oldest commits.
const COMMITS_TRACED: usize = 50;

impl Git {
    /// The commits that brought in a file for which `holds` is true, then the refs that lead to
    /// them, and `the index`. Stashes and reflogs count. The ledger is in the folder `prefix`.
    pub fn places_holding(
        &self,
        prefix: &str,
        holds: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Vec<String>> {
        let folders = [layout::REPORTS, layout::ROSTER, layout::LEGACY]
            .map(|path| format!(":(top,literal){prefix}{path}"));
        let folders = folders.each_ref().map(String::as_str);
        let log = [
            "log",
            "--all",
            "--reflog",
            "--reverse",
            "--full-history",
            "--root",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--no-show-signature",
            "--diff-merges=first-parent",
            "--diff-filter=AM",
            "--format=/%h",
            "--",
        ];
        let mut commits_by_blob: BTreeMap<String, Vec<(usize, String)>> = BTreeMap::new();
        let mut commit = (0, String::new());
        for line in self.text(&[&log[..], &folders].concat())?.lines() {
            if let Some(id) = line.strip_prefix('/') {
                commit = (commit.0 + 1, id.into());
            } else if let Some(blob) = line.split(' ').nth(3) {
                commits_by_blob
                    .entry(blob.into())
                    .or_default()
                    .push(commit.clone());
            }
        }
        let staged = self.index_tree(&folders)?;
        let blobs: Vec<&String> = commits_by_blob
            .keys()
            .chain(staged.values())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut holding = BTreeSet::new();
        for batch in blobs.chunks(BATCH) {
            let contents = self.blobs(batch.iter().copied())?;
            holding.extend(
                batch
                    .iter()
                    .zip(contents)
                    .filter(|(_, bytes)| holds(bytes))
                    .map(|(blob, _)| *blob),
            );
        }
        let commits: BTreeSet<&(usize, String)> = holding
            .iter()
            .filter_map(|blob| commits_by_blob.get(*blob))
            .flatten()
            .collect();
        let mut places = Vec::new();
        if staged.values().any(|blob| holding.contains(blob)) {
            places.push(say::the_index());
        }
        if !commits.is_empty() {
            let contains = commits
                .iter()
                .take(COMMITS_TRACED)
                .map(|(_, id)| format!("--contains={id}"));
            let args: Vec<String> = ["for-each-ref".into(), "--format=%(refname)".into()]
                .into_iter()
                .chain(contains)
                .collect();
            places.extend(self.text(&args)?.lines().map(String::from));
        }
        places.extend(commits.into_iter().map(|(_, id)| say::commit(id)));
        Ok(places)
    }
}
