//! `where`: which ledger is in use and why, and whether a worktree's own copy has been edited.

use crate::{
    context::Context,
    format::layout,
    git::head::Checkout,
    model::{Result, Status},
    store::{disk, root::Reason},
    wording::{self, commands as say},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::Path;

#[derive(Serialize, JsonSchema)]
pub struct Whereabouts {
    pub root: String,
    pub reason: Reason,
    /// Where checks run and changed files are looked for.
    pub checkout: String,
    pub writable: bool,
    /// The remote and branch that the ledger is shared through.
    pub sync: Option<String>,
    /// Which parts of `setup` each host has.
    pub hosts: std::collections::BTreeMap<String, Vec<String>>,
}

#[derive(clap::Args)]
pub struct Where {}

impl super::Request for Where {
    type Outcome = Whereabouts;

    fn arrive(&self, context: &Context) {
        context.arrive(true);
    }

    fn run(&self, context: &Context) -> Result<Whereabouts> {
        let reports = context.root().join(layout::REPORTS);
        let probe = disk::require_writable(if reports.exists() {
            &reports
        } else {
            context.root()
        });
        if let Err(error) = &probe {
            context.remark(wording::model::with_hint(error, &error.hint));
        }
        Ok(Whereabouts {
            root: context.root().display().to_string(),
            reason: context.location.reason,
            checkout: context.location.work.display().to_string(),
            writable: probe.is_ok(),
            sync: context
                .settings()
                .sync
                .as_ref()
                .map(|sync| format!("{}/{}", sync.remote, sync.branch)),
            hosts: crate::hosts::setup::installed(context),
        })
    }
}

impl Context {
    /// Remarks on ledger files changed in a worktree that does not use its own copy. Unless
    /// `thorough`, git is asked only if something active is newer than the worktree's index.
    pub fn watch_over_copy(&self, thorough: bool) {
        let Some(checkout) = self
            .location
            .checkout
            .as_ref()
            .filter(|_| self.location.reason == Reason::MainCheckout)
        else {
            return;
        };
        let (work, modified) = (&self.location.work, |path: &Path| {
            path.metadata().and_then(|found| found.modified()).ok()
        });
        let is_suspect = || {
            let index = modified(&checkout.git_dir.join("index"));
            let active = [Status::Open, Status::Assigned]
                .into_iter()
                .flat_map(|status| disk::list(work, &layout::folder(status)).unwrap_or_default());
            let others = layout::FOLDERS
                .map(layout::folder)
                .into_iter()
                .chain([layout::ROSTER.into(), layout::QUEUE.into()]);
            others
                .chain(active)
                .any(|path| modified(&work.join(path)).is_some_and(|time| Some(time) >= index))
        };
        if !thorough && !is_suspect() {
            return;
        }
        let listed = |args: &[&str]| {
            self.git()
                .entries(&[args, &["-z", "--", layout::REPORTS, layout::ROSTER]].concat())
                .unwrap_or_default()
        };
        let mut edited: Vec<String> = listed(&["status", "--porcelain", "--no-renames"])
            .iter()
            .filter_map(|entry| Some(entry.get(3..)?.into()))
            .collect();
        if let Some(main) = thorough
            .then(|| Checkout::containing(self.root())?.commit())
            .flatten()
        {
            edited.extend(listed(&["diff", "--name-only", &format!("{main}...HEAD")]));
        }
        if let Some(path) = edited.first() {
            self.remark(say::copy_edited(path, self.root().display()));
        }
    }
}
