//! What git has stopped in, and the commits that it was merging.

use super::Git;
use crate::model::{Code, Result};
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
        self.popped_stash()
            .or_else(|| self.squashed())
            .ok_or_else(|| {
                Code::NotFound.error(
                    "git has not stopped in a merge, squash, rebase, cherry-pick or stash pop",
                    "start one of those; markers left by anything else are settled by hand",
                )
            })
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

    /// A pop that conflicts keeps its stash, which is the one that has the incoming side of each conflict.
    fn popped_stash(&self) -> Option<Stopped> {
        let unmerged = self.entries(&["ls-files", "--unmerged", "-z"]).ok()?;
        let incoming = unmerged
            .iter()
            .filter_map(|entry| entry.split_once(" 3\t")?.0.rsplit(' ').next());
        let incoming: Vec<&str> = incoming.collect();
        if unmerged.is_empty() {
            return None;
        }
        let stashes = self.text(&["stash", "list", "--format=%H %gd"]).ok()?;
        let (commit, name) = stashes
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find(|(commit, _)| {
                // Where git merged a file that was renamed on both sides, the result stands in for the stash's.
                let files = self
                    .tree(&["ls-tree", "-r", "-z", commit])
                    .unwrap_or_default();
                incoming.is_empty()
                    || incoming
                        .iter()
                        .any(|blob| files.values().any(|own| own == blob))
            })?;
        Some(Stopped {
            next: format!("git stash drop '{name}'"),
            base: self.commit(&format!("{commit}^")).ok(),
            theirs: [commit.to_owned()]
                .into_iter()
                .chain(self.commit(&format!("{commit}^3")).ok())
                .collect(),
            is_replaying: false,
        })
    }
}
