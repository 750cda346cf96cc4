//! A checkout's folders, branch and commit, read from files: starting git would cost more than most
//! commands do.

use std::{
    fs,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug)]
pub struct Checkout {
    pub top: PathBuf,
    pub git_dir: PathBuf,
    /// What all worktrees of the repository share.
    pub common_dir: PathBuf,
}

fn line(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok().map(|text| text.trim_end().to_owned())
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
        let common_dir = common.map_or_else(|| git_dir.clone(), |common| common.canonicalize().unwrap_or(common));
        Some(Self { top: top.into(), git_dir, common_dir })
    }

    pub fn containing(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    pub fn branch(&self) -> Option<String> {
        let head = line(&self.git_dir.join("HEAD"))?;
        head.strip_prefix("ref: refs/heads/").filter(|branch| *branch != ".invalid").map(Into::into)
    }

    /// `None` before the first commit, and where refs are not kept as files.
    pub fn commit(&self) -> Option<String> {
        let head = line(&self.git_dir.join("HEAD"))?;
        let commit = match head.strip_prefix("ref: ") {
            None => head,
            Some(name) => line(&self.common_dir.join(name)).or_else(|| {
                let packed = line(&self.common_dir.join("packed-refs"))?;
                packed.lines().find_map(|entry| Some(entry.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
            })?,
        };
        (commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(commit)
    }
}
