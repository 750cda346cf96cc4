//! The branches and worktrees in which `teamctl run` has work done. The user's own branch, index and
//! files are never touched, and none of the repository's hooks runs.

use super::{Git, head::Checkout};
use crate::{
    model::{Code, ReportId, Result},
    wording::runner as say,
};
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

const WORK: &str = "refs/heads/teamctl/";
const GUARDED: [&str; 14] = [
    "-c",
    "core.hooksPath=/dev/null",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "commit.gpgSign=false",
    "-c",
    "gc.auto=0",
    "-c",
    "maintenance.auto=false",
    "-c",
    "user.name=teamctl",
    "-c",
    "user.email=teamctl@localhost",
];

/// The integration branch, and a worktree for each issue.
pub struct Worktrees {
    git: Git,
    folder: PathBuf,
    branch: String,
    /// Git trips over a worktree that is only half added or removed.
    turn: Mutex<()>,
}

/// One issue's worktree.
pub struct Worktree {
    pub checkout: Checkout,
    branch: String,
    git: Git,
}

impl Worktrees {
    /// Worktrees go under `folder`, and verified work to `branch`.
    pub fn new(git: &Git, folder: PathBuf, branch: &str) -> Result<Self> {
        let worktrees = Self {
            git: git.with(GUARDED.map(Into::into).into()),
            folder,
            branch: format!("refs/heads/{branch}"),
            turn: Mutex::new(()),
        };
        worktrees
            .git
            .commit("HEAD")
            .map_err(|_| Code::Git.error(say::no_commit(), say::commit_first()))?;
        worktrees.require_unused().map(|()| worktrees)
    }

    fn require_unused(&self) -> Result<()> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.git.worktree_of(&self.branch)?.is_some() {
            return Code::Git.fail(
                say::branch_is_checked_out(&self.branch),
                say::switch_branch(),
            );
        }
        Ok(())
    }

    /// Brings the user's commits into the integration branch, making it if need be.
    pub fn open(&self) -> Result<()> {
        let commit = if self.tip().is_err() || self.git.is_ancestor(&self.branch, "HEAD") {
            "HEAD".into()
        } else if self.git.is_ancestor("HEAD", &self.branch) {
            return Ok(());
        } else {
            let tree = self
                .git
                .text(&["merge-tree", "--write-tree", &self.branch, "HEAD"])
                .map_err(|_| {
                    Code::MergeConflict
                        .error(say::commits_conflict(&self.branch), say::merge_it_first())
                })?;
            self.git.text(&[
                "commit-tree",
                &tree,
                "-p",
                &self.branch,
                "-p",
                "HEAD",
                "-m",
                "Merge the project's latest commits",
            ])?
        };
        self.git
            .text(&["update-ref", &self.branch, &commit])
            .map(drop)
    }

    pub fn tip(&self) -> Result<String> {
        self.git.text(&["rev-parse", "--verify", &self.branch])
    }

    /// The issues that have a branch, which is to say work that is not merged.
    pub fn unmerged(&self) -> Result<Vec<ReportId>> {
        Ok(self
            .git
            .text(&[
                "for-each-ref",
                "--format=%(refname)",
                &format!("{WORK}issue-*"),
            ])?
            .lines()
            .map(ReportId::named_by)
            .collect())
    }

    /// The issue's worktree, made if need be.
    pub fn for_issue(&self, id: &ReportId) -> Result<Worktree> {
        let top = self.folder.join(&**id);
        let branch = format!("teamctl/{id}");
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let found = || {
            Checkout::containing(&top)
                .filter(|checkout| checkout.top == top && checkout.git_dir.join("index").exists())
        };
        if found().is_none() {
            // What a crash left of a worktree that was never filled holds no work.
            let _ = std::fs::remove_dir_all(&top);
            let _ = self
                .git
                .text(&["update-ref", &format!("{WORK}{id}"), &self.branch, ""]);
            self.git.text(&[
                "worktree",
                "add",
                "--quiet",
                "--force",
                "--force",
                &top.to_string_lossy(),
                &branch,
            ])?;
        }
        let checkout = found().filter(Checkout::is_linked).ok_or_else(|| {
            Code::Git.error(say::not_a_worktree(top.display()), say::remove_the_folder())
        })?;
        // Only one run is under way, so a lock here is from one that was killed.
        let _ = std::fs::remove_file(checkout.git_dir.join("index.lock"));
        // Named outright, so that a worker cannot point git elsewhere by editing `.git`.
        let place = |flag: &str, path: &Path| format!("--{flag}={}", path.display());
        let options = GUARDED.map(String::from).into_iter().chain([
            place("git-dir", &checkout.git_dir),
            place("work-tree", &top),
        ]);
        let worktree = Worktree {
            git: Git::at(&top).with(options.collect()),
            checkout,
            branch: format!("{WORK}{id}"),
        };
        worktree.return_to_branch().map(|_| worktree)
    }

    /// Moves the integration branch from `tip` to the worktree's commit, which has merged it.
    pub fn advance(&self, tip: &str, worktree: &Worktree) -> Result<()> {
        self.require_unused()?;
        self.git
            .text(&["update-ref", &self.branch, &worktree.head()?, tip])
            .map(drop)
    }

    pub fn remove(&self, id: &ReportId, worktree: &Worktree) -> Result<()> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.git.text(&[
            "worktree",
            "remove",
            "--force",
            "--force",
            &worktree.checkout.top.to_string_lossy(),
        ])?;
        self.git
            .text(&["update-ref", "-d", &format!("{WORK}{id}")])
            .map(drop)
    }
}

impl Worktree {
    pub fn head(&self) -> Result<String> {
        self.git.text(&["rev-parse", "HEAD"])
    }

    /// Returns to the issue's own branch, as it was, if an agent has left it, and says whether one had.
    pub fn return_to_branch(&self) -> Result<bool> {
        if std::fs::read_to_string(self.checkout.git_dir.join("HEAD"))
            .is_ok_and(|head| head.trim_end().ends_with(&self.branch))
            || self
                .git
                .text(&["symbolic-ref", "HEAD"])
                .is_ok_and(|branch| branch == self.branch)
        {
            return Ok(false);
        }
        self.git.text(&["symbolic-ref", "HEAD", &self.branch])?;
        self.discard_changes().map(|()| true)
    }

    /// Commits whatever the worktree holds, which also concludes a merge.
    pub fn commit(&self, message: &str) -> Result<()> {
        self.git.text(&["add", "--all"])?;
        if self.is_merging() || self.git.text(&["diff", "--cached", "--quiet"]).is_err() {
            Git::succeed(
                self.git
                    .command(&["commit", "--quiet", "--no-verify", "--file=-"]),
                message.as_bytes(),
            )?;
        }
        Ok(())
    }

    fn is_merging(&self) -> bool {
        self.checkout.git_dir.join("MERGE_HEAD").exists()
    }

    /// Merges `commit` in, and gives the files that conflict, which keep their markers.
    pub fn merge(&self, commit: &str) -> Result<Vec<String>> {
        let Err(error) = self.git.text(&[
            "merge",
            "--quiet",
            "--no-edit",
            "--ff",
            "-m",
            "Merge verified work",
            commit,
        ]) else {
            return Ok(vec![]);
        };
        Some(
            self.git
                .entries(&["diff", "--name-only", "--diff-filter=U", "-z"])?,
        )
        .filter(|files| !files.is_empty())
        .ok_or(error)
    }

    /// Brings in `tip` before a worker starts, and gives the commit that its changes count from.
    pub fn catch_up(&self, tip: &str) -> Result<String> {
        if self.is_merging() {
            return self.git.text(&["rev-parse", "MERGE_HEAD"]);
        }
        if self.checkout.commit().as_deref() != Some(tip) {
            self.commit("Keep unfinished work")?;
            self.merge(tip)?;
        }
        Ok(tip.into())
    }

    /// Every file that differs from `base`, from the top of the worktree.
    pub fn changed(&self, base: &str) -> Result<Vec<String>> {
        self.git.text(&["add", "--all"])?;
        self.git.entries(&[
            "diff",
            "--cached",
            "--name-only",
            "--no-renames",
            "-z",
            base,
        ])
    }

    /// Those of `paths` that still hold conflict markers.
    pub fn conflicted(&self, paths: &[String]) -> Vec<String> {
        let has_markers = |path: &&String| {
            crate::format::splice::has_conflict(
                &std::fs::read_to_string(self.checkout.top.join(path)).unwrap_or_default(),
            )
        };
        if !self.is_merging() {
            return vec![];
        }
        paths.iter().filter(has_markers).cloned().collect()
    }

    /// Takes these files back to `base`, and gives the patch that this undoes.
    pub fn restore(&self, base: &str, paths: &[String]) -> Result<Vec<u8>> {
        let patch = Git::succeed(
            self.git
                .command(&["diff", "--cached", "--binary", "--no-ext-diff", base]),
            &[],
        )?;
        let args = [
            "--literal-pathspecs",
            "restore",
            "--staged",
            "--worktree",
            "--source",
            base,
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        Git::succeed(self.git.command(&args), paths.join("\0").as_bytes()).map(|_| patch)
    }

    /// Goes back to `commit`, dropping what was left behind since and any merge that stopped.
    pub fn reset_to(&self, commit: &str) -> Result<()> {
        self.git.text(&["reset", "--quiet", "--hard", commit])?;
        self.git.text(&["clean", "--quiet", "-fd"]).map(drop)
    }

    pub fn discard_changes(&self) -> Result<()> {
        self.reset_to("HEAD")
    }

    pub fn remove_ignored_files(&self) -> Result<()> {
        self.git.text(&["clean", "--quiet", "-ffdx"]).map(drop)
    }
}
