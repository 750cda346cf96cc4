//! Where a checkout stands: its branch, its commit, and what is not committed.

use super::Git;
use crate::{format::layout, model::Result};

#[derive(Clone, Debug, Default)]
pub struct State {
    /// `None` on a detached head.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
    /// Changed and untracked files, from the project root, apart from the ledger's own.
    pub uncommitted: Vec<String>,
}

/// Pathspecs for the project without the files that teamctl writes.
pub fn outside_ledger() -> Vec<String> {
    let own = [layout::REPORTS, layout::ROSTER, layout::STATE, layout::RUNS];
    ["--".into(), ".".into()]
        .into_iter()
        .chain(own.map(|path| format!(":(exclude){path}")))
        .collect()
}

impl Git {
    pub fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.text(&["merge-base", "--is-ancestor", older, newer])
            .is_ok()
    }

    /// The top of each worktree.
    pub fn worktrees(&self) -> Result<Vec<std::path::PathBuf>> {
        let entries = self.entries(&["worktree", "list", "--porcelain", "-z"])?;
        Ok(entries
            .iter()
            .filter_map(|entry| entry.strip_prefix("worktree "))
            .map(Into::into)
            .collect())
    }

    /// The top of the worktree that has this ref checked out.
    pub fn worktree_of(&self, name: &str) -> Result<Option<std::path::PathBuf>> {
        let (entries, wanted) = (
            self.entries(&["worktree", "list", "--porcelain", "-z"])?,
            format!("branch {name}"),
        );
        let found = entries
            .split(String::is_empty)
            .find(|facts| facts.contains(&wanted));
        Ok(found
            .and_then(|facts| facts[0].strip_prefix("worktree "))
            .map(Into::into))
    }

    /// The uncommitted files, and those of this branch's own commits that none of `bases` has.
    pub fn changed_since(&self, bases: &[String]) -> Result<Vec<String>> {
        let mut changed = self.state()?.uncommitted;
        if !bases.is_empty() {
            let log = [
                "log",
                "--first-parent",
                "--no-merges",
                "--no-renames",
                "--name-only",
                "--relative",
                "--format=",
                "-z",
                "HEAD",
            ];
            let args = log
                .map(String::from)
                .into_iter()
                .chain(bases.iter().map(|base| format!("^{base}")))
                .chain(outside_ledger());
            // A base that this clone does not have leaves only what is uncommitted.
            changed.extend(self.entries(&args.collect::<Vec<_>>()).unwrap_or_default());
        }
        changed.sort_unstable();
        changed.dedup();
        Ok(changed)
    }

    /// The paths of the reports that differ from HEAD's, or none if git cannot say.
    pub fn uncommitted_reports(&self) -> Vec<String> {
        let listed = |args: &[&str]| {
            self.entries(&[args, &["-z", "--", layout::REPORTS]].concat())
                .unwrap_or_default()
        };
        let changed = listed(&["diff", "--name-only", "--no-renames", "--relative", "HEAD"]);
        changed
            .into_iter()
            .chain(listed(&["ls-files", "--others"]))
            .filter(|path| layout::is_report(path))
            .collect()
    }

    pub fn state(&self) -> Result<State> {
        let mut args = [
            "status",
            "--porcelain=v2",
            "--branch",
            "--no-renames",
            "--untracked-files=all",
            "-z",
        ]
        .map(String::from)
        .to_vec();
        args.extend(outside_ledger());
        let mut state = State::default();
        for entry in self.entries(&args)? {
            let known = |value: &str| (!value.starts_with('(')).then(|| value.to_owned());
            let path_after =
                |fields: usize| entry.splitn(fields + 1, ' ').nth(fields).map(String::from);
            match entry.split_once(' ').unwrap_or_default() {
                ("#", header) => match header.split_once(' ').unwrap_or_default() {
                    ("branch.oid", commit) => state.commit = known(commit),
                    ("branch.head", branch) => state.branch = known(branch),
                    _ => {}
                },
                ("1", _) => state.uncommitted.extend(path_after(8)),
                ("u", _) => state.uncommitted.extend(path_after(10)),
                _ => state.uncommitted.extend(path_after(1)),
            }
        }
        if !state.uncommitted.is_empty() && !self.folder.join(".git").exists() {
            let prefix = self.text(&["rev-parse", "--show-prefix"])?;
            state
                .uncommitted
                .iter_mut()
                .for_each(|path| *path = path.strip_prefix(&prefix).unwrap_or(path).to_owned());
        }
        Ok(state)
    }
}
