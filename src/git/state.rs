//! Where a checkout stands: its branch, its commit, and what is not committed.

use super::{Git, status::Status};
use crate::{format::layout, model::Result};
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct State {
    /// `None` on a detached head.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
    /// Changed and untracked files, from the top of the checkout, apart from the ledger's own.
    pub uncommitted: Vec<String>,
}

const WRITTEN: [&str; 4] = [layout::REPORTS, layout::ROSTER, layout::STATE, layout::RUNS];

impl State {
    /// For the project in the folder `prefix`.
    pub fn of(status: &Status, prefix: &str) -> Self {
        let counts = |path: &&String| {
            let inside = Path::new(path).strip_prefix(prefix);
            inside.is_ok_and(|inside| !WRITTEN.iter().any(|own| inside.starts_with(own)))
        };
        Self {
            branch: status.branch.clone(),
            commit: status.commit.as_ref().map(ToString::to_string),
            uncommitted: status.dirty.keys().filter(counts).cloned().collect(),
        }
    }
}

/// Pathspecs for the project in the folder `prefix`, without the files that teamctl writes.
pub fn outside_ledger(prefix: &str) -> Vec<String> {
    ["--".into(), format!(":(literal)./{prefix}")]
        .into_iter()
        .chain(WRITTEN.map(|path| format!(":(exclude,literal){prefix}{path}")))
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
        Ok(State::of(&status.without_litter(&self.folder), ""))
    }
}
