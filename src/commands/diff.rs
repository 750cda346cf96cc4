//! `diff`: an issue's work, as it was recorded or as it stands.

use super::Request;
use crate::{
    context::Context,
    git::Git,
    model::{CommitId, Handle, Result},
    query::Entry,
    workflow::require_issue,
    workspace::{
        self,
        changes::{self, Changes},
        traces,
    },
};
use schemars::JsonSchema;
use serde::Serialize;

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
    /// As `git diff` prints it.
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
        let mut patch = vec![];
        if let Some(work) = &work {
            let differences = git.differences(&work.base, &work.tip)?.into_iter();
            files.extend(differences.map(|file| repository.project_path(&file.path)));
            let git = git.with_config("core.quotePath", false);
            let diff = git.command(&["diff-tree", "-p", "-M", &work.base, &work.tip]);
            patch = Git::succeed(diff, &[])?;
        }
        Ok(Diffed {
            report: context.entry(document.record),
            base: work.as_ref().map(|work| work.base.clone()),
            work: work.map(|work| work.tip),
            files,
            patch: String::from_utf8_lossy(&patch).into_owned(),
        })
    }
}
