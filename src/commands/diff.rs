//! `diff`: an issue's work, as it was recorded or as it stands.

use super::Request;
use crate::{
    context::Context,
    model::{CommitId, Handle, Result},
    query::{Entry, review},
    workflow::require_issue,
    workspace::{
        self,
        changes::{self, Changes},
        traces,
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;

#[derive(clap::Args)]
pub struct Diff {
    #[arg(help = super::ID)]
    pub id: Handle,
}

#[derive(Serialize, JsonSchema)]
pub struct Diffed {
    pub report: Entry,
    /// Null where there is no work.
    pub base: Option<CommitId>,
    pub work: Option<CommitId>,
    /// From the project's root.
    pub files: Vec<String>,
    /// As `git diff` prints it, but with tests and what steers them first.
    pub patch: String,
}

impl Request for Diff {
    type Outcome = Diffed;

    fn run(&self, context: &Context) -> Result<Diffed> {
        let repository = workspace::require_repository(context)?;
        let handle = workspace::released::take_over_in_place(context, &self.id)?;
        let document = context.read()?.find(&handle)?;
        let issue = document.report();
        require_issue(issue)?;
        let is_under_way = issue.status.is_active() && repository.occupied(&issue.id).is_some();
        let work = match changes::checkout_of(context, &repository, &issue.id) {
            Some(checkout) if is_under_way => {
                let changes = Changes::find(context, &repository, checkout, &document, None)?;
                changes.record(context, &repository, issue)?.work
            }
            _ if issue.work.is_some() => Some(traces::require_work(&repository, issue)?),
            _ => None,
        };
        let git = repository.git();
        let mut files = vec![];
        let mut patch = String::new();
        if let Some(work) = &work {
            let tests = review::tests_in(context, &repository, issue, work)?;
            let places: HashMap<&str, usize> = tests.iter().map(|it| &*it.path).zip(0..).collect();
            let rank = |path: &str| places.get(path).copied().unwrap_or(usize::MAX);
            let mut differences = git.differences(&work.base, &work.tip)?;
            differences.sort_by_key(|file| rank(&file.path));
            files.extend(
                differences
                    .iter()
                    .map(|file| repository.project_path(&file.path)),
            );
            let mut patches = git.patches(&work.base, &work.tip)?;
            patches.sort_by_key(|patch| patch.paths.iter().map(|path| rank(path)).min());
            patch = patches.into_iter().map(|patch| patch.text).collect();
        }
        Ok(Diffed {
            report: context.entry(document.record),
            base: work.as_ref().map(|work| work.base.clone()),
            work: work.map(|work| work.tip),
            files,
            patch,
        })
    }
}
