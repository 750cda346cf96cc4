//! A checkout's folders, branch and commit, read from files: starting git would cost more than most
//! commands do.

use super::Git;
use crate::model::{CommitId, Result};
use serde::{Deserialize, Serialize};
use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

#[derive(Clone, Debug)]
pub struct Checkout {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// What all worktrees of the repository share.
    pub common_dir: PathBuf,
}

/// Where a checkout stands, as far as that tells whether git can go back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// The latest stash.
    pub stash: Option<String>,
    /// The length of HEAD's reflog, where that is a file.
    #[serde(default)]
    pub reflog: Option<u64>,
}

/// What git keeps in its folder while a command runs, or has stopped part of the way.
const UNFINISHED: [&str; 7] = [
    "index.lock",
    "BISECT_LOG",
    "rebase-merge",
    "rebase-apply",
    "MERGE_HEAD",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
];

const REFLOG: &str = "logs/HEAD";

fn line(path: &Path) -> Option<String> {
    fs::read_to_string(path)
        .ok()
        .map(|text| text.trim_end().to_owned())
}

fn is_commit_id(text: &str) -> bool {
    text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Checkout {
    /// Sandboxes put empty `.git` placeholders in writable folders, so existence proves nothing.
    fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = match dot_git.join("HEAD").is_file() {
            true => dot_git,
            false => top.join(line(&dot_git)?.strip_prefix("gitdir:")?.trim()),
        };
        let common = line(&git_dir.join("commondir")).map(|common| git_dir.join(common));
        let common_dir = common.map_or_else(
            || git_dir.clone(),
            |common| common.canonicalize().unwrap_or(common),
        );
        Some(Self {
            top: top.into(),
            git_dir,
            common_dir,
        })
    }

    pub fn containing(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    pub fn branch(&self) -> Option<String> {
        if self.has_reftable() {
            let args = ["symbolic-ref", "--quiet", "--short", "HEAD"];
            return Git::in_checkout(self).text(&args).ok();
        }
        let head = line(&self.git_dir.join("HEAD"))?;
        head.strip_prefix("ref: refs/heads/").map(Into::into)
    }

    pub fn position(&self) -> Position {
        if self.has_reftable() {
            let git = Git::at(&self.top);
            return Position {
                branch: self.branch(),
                commit: git.commit("HEAD").ok(),
                stash: git.commit("refs/stash").ok(),
                reflog: None,
            };
        }
        let stashes = fs::read(self.common_dir.join("logs/refs/stash")).unwrap_or_default();
        let stash = String::from_utf8_lossy(&stashes)
            .lines()
            .last()
            .and_then(|line| line.split(' ').nth(1))
            .map(Into::into);
        Position {
            branch: self.branch(),
            commit: self.commit(),
            stash,
            reflog: fs::metadata(self.git_dir.join(REFLOG))
                .ok()
                .map(|file| file.len()),
        }
    }

    /// Whether a switch or a stash has led from `earlier` to `now`, and can still be taken back.
    pub fn can_return(&self, now: &Position, earlier: &Position) -> bool {
        let has_stashed = now.stash.is_some() && now.stash != earlier.stash;
        let has_switched =
            now.branch != earlier.branch || (now.branch.is_none() && now.commit != earlier.commit);
        let exists = |branch: &String| {
            self.has_reftable() || self.resolve(&format!("refs/heads/{branch}")).is_some()
        };
        has_stashed || (has_switched && earlier.branch.as_ref().is_none_or(exists))
    }

    /// The commit that `git switch -` leads to, if there has been a switch since `earlier`.
    pub fn left_since(&self, earlier: &Position) -> Option<String> {
        let log = fs::read(self.git_dir.join(REFLOG)).ok()?;
        let since = String::from_utf8_lossy(log.get(usize::try_from(earlier.reflog?).ok()?..)?);
        let (_, names) = since.rsplit_once("\tcheckout: moving from ")?;
        let name = names.split(' ').next()?;
        self.resolve(&format!("refs/heads/{name}"))
            .or_else(|| is_commit_id(name).then(|| name.into()))
    }

    fn has_reftable(&self) -> bool {
        self.common_dir.join("reftable").exists()
    }

    /// What a ref that is kept as a file, or packed, holds.
    fn resolve(&self, name: &str) -> Option<String> {
        line(&self.common_dir.join(name)).or_else(|| {
            let packed = line(&self.common_dir.join("packed-refs"))?;
            packed
                .lines()
                .find_map(|entry| Some(entry.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
        })
    }

    /// The commit of a ref, given by its full name.
    pub fn commit_of(&self, name: &str) -> Result<CommitId> {
        let read = self.resolve(name).filter(|text| is_commit_id(text));
        match read.and_then(|text| CommitId::read(&text)) {
            Some(commit) => Ok(commit),
            None => Git::in_checkout(self).id(&["rev-parse", "--verify", name]),
        }
    }

    pub fn is_in_progress(&self) -> bool {
        UNFINISHED
            .iter()
            .any(|name| self.git_dir.join(name).exists())
    }

    /// When git last wrote its index, as it does whenever it replaces a file.
    pub fn index_time(&self) -> Option<SystemTime> {
        fs::metadata(self.git_dir.join("index"))
            .ok()?
            .modified()
            .ok()
    }

    /// Whether this checkout is sparse, or once was.
    pub fn has_been_sparse(&self) -> bool {
        self.git_dir.join("info/sparse-checkout").exists()
    }

    /// The way from the top to `folder`, with a final `/` unless it is empty.
    pub fn prefix(&self, folder: &Path) -> String {
        let below = folder.strip_prefix(&self.top).into_iter().flatten();
        below
            .map(|name| format!("{}/", name.to_string_lossy()))
            .collect()
    }

    /// Has git ignore `pattern` on every branch and in every worktree.
    pub fn exclude(&self, pattern: &str) -> std::io::Result<()> {
        let path = self.common_dir.join("info/exclude");
        let known = fs::read(&path).unwrap_or_default();
        if String::from_utf8_lossy(&known)
            .lines()
            .any(|line| line == pattern)
        {
            return Ok(());
        }
        fs::create_dir_all(self.common_dir.join("info"))?;
        let mut file = fs::File::options().append(true).create(true).open(path)?;
        let gap = if known.is_empty() || known.ends_with(b"\n") {
            ""
        } else {
            "\n"
        };
        std::io::Write::write_all(&mut file, format!("{gap}{pattern}\n").as_bytes())
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<CommitId> {
        if self.has_reftable() {
            return Git::in_checkout(self).head().ok();
        }
        CommitId::read(&self.commit()?)
    }

    /// `None` before the first commit, and where refs are not kept as files.
    pub fn commit(&self) -> Option<String> {
        let head = line(&self.git_dir.join("HEAD"))?;
        let commit = match head.strip_prefix("ref: ") {
            None => head,
            Some(name) => self.resolve(name)?,
        };
        is_commit_id(&commit).then_some(commit)
    }
}
