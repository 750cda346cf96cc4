//! Where a checkout stands: its branch, its commit, and what is not committed.

use super::Git;
use crate::{format::layout, model::Result};

#[derive(Clone, Debug, Default)]
pub struct State {
    /// `None` on a detached head.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
    /// Changed and untracked files, from the top of the checkout, apart from the ledger's own.
    pub uncommitted: Vec<String>,
}

/// Pathspecs for the project in the folder `prefix`, without the files that teamctl writes.
pub fn outside_ledger(prefix: &str) -> Vec<String> {
    let own = [layout::REPORTS, layout::ROSTER, layout::STATE, layout::RUNS];
    ["--".into(), format!(":(literal)./{prefix}")]
        .into_iter()
        .chain(own.map(|path| format!(":(exclude,literal){prefix}{path}")))
        .collect()
}

impl Git {
    pub fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        older == newer
            || self
                .text(&["merge-base", "--is-ancestor", older, newer])
                .is_ok()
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
        let status = self.status(&outside_ledger(""))?;
        Ok(State {
            branch: status.branch,
            commit: status.commit.map(|commit| commit.to_string()),
            uncommitted: status.dirty.into_keys().collect(),
        })
    }
}
