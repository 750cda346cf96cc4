//! What git has stopped in, and the commits that it was merging.

use super::Git;
use crate::{
    model::{Code, Result},
    wording::git as say,
};
use std::path::PathBuf;

pub struct Stopped {
    /// What the user runs once the conflicts are settled.
    pub next: String,
    pub base: Option<String>,
    /// The incoming side. A stash keeps its untracked files in a second commit.
    pub theirs: Vec<String>,
    /// Whether one commit is being replayed, rather than a branch merged.
    pub is_replaying: bool,
}

impl Git {
    fn own_file(&self, name: &str) -> Option<PathBuf> {
        let path = self
            .text(&["rev-parse", "--path-format=absolute", "--git-path", name])
            .ok()?;
        Some(PathBuf::from(path)).filter(|path| path.exists())
    }

    fn merging(&self, theirs: String, next: &str) -> Stopped {
        let base = self.text(&["merge-base", "HEAD", &theirs]).ok();
        Stopped {
            next: next.into(),
            base,
            theirs: vec![theirs],
            is_replaying: false,
        }
    }

    pub fn stopped(&self) -> Result<Stopped> {
        self.text(&["rev-parse", "--git-dir"])?;
        if let Ok(theirs) = self.commit("MERGE_HEAD") {
            return Ok(self.merging(theirs, "git merge --continue"));
        }
        let is_rebasing = ["rebase-merge", "rebase-apply"]
            .iter()
            .any(|name| self.own_file(name).is_some());
        let (command, head) = if is_rebasing {
            ("rebase", "REBASE_HEAD")
        } else {
            ("cherry-pick", "CHERRY_PICK_HEAD")
        };
        if let Ok(theirs) = self.commit(head) {
            let base = self.commit(&format!("{theirs}^")).ok();
            return Ok(Stopped {
                next: format!("git {command} --continue"),
                base,
                theirs: vec![theirs],
                is_replaying: true,
            });
        }
        let unmerged = self.entries(&["ls-files", "--unmerged", "-z"])?;
        let is_cause = |candidate: &Stopped| self.explains(candidate, &unmerged);
        let squash = self
            .squashed()
            .filter(|squash| unmerged.is_empty() || is_cause(squash));
        squash
            .or_else(|| self.stashes().into_iter().find(is_cause))
            .ok_or_else(|| Code::NotFound.error(say::not_stopped(), say::start_a_merge()))
    }

    /// A squash names its commits only in the message that it prepares, the latest first.
    fn squashed(&self) -> Option<Stopped> {
        let message = std::fs::read(self.own_file("SQUASH_MSG")?).ok()?;
        let message = String::from_utf8_lossy(&message);
        let named = message
            .lines()
            .find_map(|line| line.strip_prefix("commit ")?.split(' ').next())?;
        Some(self.merging(self.commit(named).ok()?, "git commit"))
    }

    /// A pop that conflicts keeps its stash, but does not say which it was.
    fn stashes(&self) -> Vec<Stopped> {
        let popping = |line: &str| {
            let (commit, name) = line.split_once(' ')?;
            let untracked = self.commit(&format!("{commit}^3")).ok();
            Some(Stopped {
                next: say::drop_the_stash(name),
                base: self.commit(&format!("{commit}^")).ok(),
                theirs: [commit.to_owned()].into_iter().chain(untracked).collect(),
                is_replaying: false,
            })
        };
        self.text(&["stash", "list", "--format=%H %gd"])
            .unwrap_or_default()
            .lines()
            .filter_map(popping)
            .collect()
    }

    /// Whether merging the candidate gives these entries of the index: it changed what conflicts.
    fn explains(&self, candidate: &Stopped, unmerged: &[String]) -> bool {
        let stage = |number: &str| -> Vec<&str> {
            let facts = unmerged
                .iter()
                .filter_map(|entry| entry.split_once('\t')?.0.strip_suffix(number));
            facts.filter_map(|facts| facts.split(' ').nth(1)).collect()
        };
        let blobs = |commit: Option<&String>| -> Vec<String> {
            let tree = commit.and_then(|commit| self.tree(&["ls-tree", "-r", "-z", commit]).ok());
            tree.unwrap_or_default().into_values().collect()
        };
        let before = blobs(candidate.base.as_ref());
        let after = blobs(candidate.theirs.first());
        let has = |blobs: &[String], blob: &str| blobs.iter().any(|own| own == blob);
        let ancestors = stage("1");
        let incoming = stage("3");
        let brings_incoming = incoming
            .iter()
            .any(|blob| has(&after, blob) && !has(&before, blob));
        // Where a file was deleted, or renamed on both sides, only its ancestor is as a commit has it.
        let changes_ancestors = !ancestors.is_empty()
            && ancestors
                .iter()
                .all(|blob| has(&before, blob) && !has(&after, blob));
        brings_incoming || changes_ancestors
    }
}
