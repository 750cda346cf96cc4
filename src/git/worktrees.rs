//! A repository's worktrees, as its own records have them. A worker can edit its worktree's `.git`
//! file, so that is not asked.

use super::{Git, head::Checkout};
use crate::model::Result;
use std::{
    fs,
    path::{Path, PathBuf},
};

impl Checkout {
    /// The linked worktrees, including any whose folder has been deleted.
    pub fn linked(&self) -> Vec<Self> {
        let records = fs::read_dir(self.common_dir.join("worktrees"));
        let linked = |record: fs::DirEntry| {
            let dot_git = fs::read_to_string(record.path().join("gitdir")).ok()?;
            let top = record.path().join(dot_git.trim_end()).parent()?.to_owned();
            Some(Self {
                top: top.canonicalize().unwrap_or(top),
                git_dir: record.path(),
                common_dir: self.common_dir.clone(),
            })
        };
        let records = records.into_iter().flatten().flatten();
        records.filter_map(linked).collect()
    }

    /// This checkout or one of its worktrees, by its top, if it is there and git has filled it.
    pub fn worktree_at(&self, top: &Path) -> Option<Self> {
        if self.top == top {
            return Some(self.clone());
        }
        let found = self.linked().into_iter().find(|other| other.top == top)?;
        (top.is_dir() && found.git_dir.join("index").exists()).then_some(found)
    }
}

impl Git {
    /// The top of each worktree.
    pub fn worktrees(&self) -> Result<Vec<PathBuf>> {
        let entries = self.entries(&["worktree", "list", "--porcelain", "-z"])?;
        Ok(entries
            .iter()
            .filter_map(|entry| entry.strip_prefix("worktree "))
            .map(Into::into)
            .collect())
    }

    /// The top of the worktree that has this ref checked out.
    pub fn worktree_of(&self, name: &str) -> Result<Option<PathBuf>> {
        let entries = self.entries(&["worktree", "list", "--porcelain", "-z"])?;
        let wanted = format!("branch {name}");
        let found = entries
            .split(String::is_empty)
            .find(|facts| facts.contains(&wanted));
        Ok(found
            .and_then(|facts| facts[0].strip_prefix("worktree "))
            .map(Into::into))
    }

    /// Makes a worktree at `commit`, on `branch` or detached.
    pub fn add_worktree(&self, top: &Path, branch: Option<&str>, commit: &str) -> Result<()> {
        let mut command = self.command(&["worktree", "add", "--quiet", "--force", "--force"]);
        match branch {
            Some(branch) => command.args(["--no-track", "-B", branch]),
            None => command.arg("--detach"),
        };
        command.arg(top).arg(commit);
        Self::succeed(command, &[]).map(drop)
    }
}
