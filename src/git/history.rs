//! The states that the ledger's files have had in the commits behind a revision.

use super::{Git, objects::blob_id};
use crate::format::{
    layout::{self, File},
    splice,
};

use std::collections::HashMap;

/// Only this many states of one file are read back.
const STATES_READ: usize = 64;

/// What one commit did to one file.
struct Change {
    /// Counts from the latest commit.
    commit: usize,
    is_revert: bool,
    path: String,
    /// `None` if the commit deleted it.
    blob: Option<String>,
}

pub struct History {
    git: Git,
    /// By key, the latest first.
    changes: HashMap<String, Vec<Change>>,
}

impl History {
    /// Empty if there is no such commit. The ledger is the one in the folder `prefix` of each tree.
    pub fn behind(git: &Git, commit: Option<&str>, prefix: &str) -> Self {
        let Some(revision) = commit else {
            return Self {
                git: git.clone(),
                changes: HashMap::new(),
            };
        };
        let folders =
            [layout::REPORTS, layout::ROSTER].map(|path| format!(":(top,literal){prefix}{path}"));
        let log = [
            "log",
            "--topo-order",
            "--root",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--no-relative",
            "--no-show-signature",
            "--diff-merges=first-parent",
            "--format=/%s",
            "-z",
            "--end-of-options",
            revision,
            "--",
            &folders[0],
            &folders[1],
        ];
        let mut changes: HashMap<String, Vec<Change>> = HashMap::new();
        let mut entries = git.entries(&log).unwrap_or_default().into_iter();
        let mut commit = 0;
        let mut is_revert = false;
        while let Some(entry) = entries.next() {
            if let Some(subject) = entry.trim_start().strip_prefix('/') {
                commit += 1;
                is_revert = subject.to_lowercase().starts_with("revert");
            } else if let Some(path) = entries
                .next()
                .as_deref()
                .and_then(|path| path.strip_prefix(prefix))
            {
                let blob = entry
                    .split(' ')
                    .nth(3)
                    .filter(|id| id.bytes().any(|digit| digit != b'0'));
                let change = Change {
                    commit,
                    is_revert,
                    path: path.into(),
                    blob: blob.map(Into::into),
                };
                changes
                    .entry(layout::key(path).into())
                    .or_default()
                    .push(change);
            }
        }
        Self {
            git: git.clone(),
            changes,
        }
    }

    fn of(&self, key: &str) -> &[Change] {
        self.changes.get(key).map_or(&[], Vec::as_slice)
    }

    /// The place of each change that gave the file this text, whatever its line ends, the latest first.
    fn places(&self, (path, text): &File) -> Vec<usize> {
        let changes = self.of(layout::key(path));
        let Some(like) = changes.iter().find_map(|change| change.blob.as_ref()) else {
            return vec![];
        };
        let ids = [text, &splice::whole(text)].map(|text| Some(blob_id(text, like)));
        (0..changes.len())
            .filter(|place| ids.contains(&changes[*place].blob))
            .collect()
    }

    fn place(&self, file: &File) -> Option<usize> {
        self.places(file).first().copied()
    }

    /// Whether a commit held this text.
    pub fn has(&self, file: &File) -> bool {
        self.place(file).is_some()
    }

    /// How many commits gave the file this text.
    pub fn times_held(&self, file: &File) -> usize {
        self.places(file).len()
    }

    /// Whether a commit held `later` after the last one that held `earlier`.
    pub fn has_after(&self, later: &File, earlier: &File) -> bool {
        let places = self.place(later).zip(self.place(earlier));
        places.is_some_and(|(later, earlier)| later < earlier)
    }

    /// Whether a commit held this text, and no later change to the file is a revert.
    pub fn builds_on(&self, file: &File) -> bool {
        let changes = self.of(layout::key(&file.0));
        self.place(file)
            .is_some_and(|place| changes[..place].iter().all(|change| !change.is_revert))
    }

    /// Whether the last commit that changed the file gave it this text.
    pub fn ends_with(&self, file: &File) -> bool {
        let changes = self.of(layout::key(&file.0));
        self.place(file)
            .is_some_and(|place| changes[place].commit == changes[0].commit)
    }

    /// The file before and after each revert that gave it a text it had never had, the latest first.
    pub fn new_by_revert(&self, key: &str) -> Vec<[File; 2]> {
        let changes = self.of(key);
        if !changes.iter().any(|change| change.is_revert) {
            return vec![];
        }
        let is_new =
            |file: &File| matches!(self.places(file)[..], [place] if changes[place].is_revert);
        let states = self.states(key);
        let pairs = states.windows(2).filter(|pair| is_new(&pair[0]));
        pairs
            .map(|pair| [pair[1].clone(), pair[0].clone()])
            .collect()
    }

    /// Whether someone deleted the file on top of this state. A revert only takes a commit back.
    pub fn has_deleted(&self, file: &File) -> bool {
        let changes = self.of(layout::key(&file.0));
        let last_kept = changes
            .iter()
            .find(|change| change.blob.is_some())
            .map_or(0, |change| change.commit);
        let since: Vec<&Change> = changes
            .iter()
            .take_while(|change| change.commit < last_kept)
            .collect();
        !since.is_empty() && since.iter().all(|change| !change.is_revert) && self.has(file)
    }

    /// The states of one file, the latest first.
    pub fn states(&self, key: &str) -> Vec<File> {
        let kept = self
            .of(key)
            .iter()
            .filter_map(|change| Some((&change.path, change.blob.as_ref()?)));
        let (paths, blobs): (Vec<&String>, Vec<&String>) = kept.take(STATES_READ).unzip();
        let texts = self.git.blobs(blobs.into_iter()).unwrap_or_default();
        let file = |(path, bytes): (&String, Vec<u8>)| {
            Some((path.clone(), String::from_utf8(bytes).ok()?))
        };
        paths.into_iter().zip(texts).filter_map(file).collect()
    }
}
