//! `start`: a claim, and a worktree to do the work in.

use super::{Request, Written, claim::Claim, release::Release};
use crate::{
    context::Context,
    model::{Action, CommitId, Handle, Report, Result, Status, Text},
    query::ready::Place,
    store::repository::Repository,
    workflow::ownership,
    workspace::{self, folders, landing, tidying, worktree},
};

#[derive(Default, clap::Args)]
#[command(group = clap::ArgGroup::new("which").args(["id", "next"]).required(true))]
pub struct Start {
    #[arg(help = super::ID)]
    pub id: Option<Handle>,
    /// The most urgent ready issue for your role
    #[arg(long)]
    pub next: bool,
    /// Claim it although it is not ready
    #[arg(long, value_name = "REASON", conflicts_with = "next")]
    pub anyway: Option<Text>,
    /// The commit to start from, where that is not the main checkout's.
    #[arg(skip)]
    pub onto: Option<CommitId>,
}

impl Request for Start {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        context.actor.require_stated("start")?;
        let repository = workspace::require_repository(context)?;
        workspace::released::take_over(context)?;
        let onto = match &self.onto {
            Some(onto) => onto.clone(),
            None => repository.git().head()?,
        };
        if !context.dry_run {
            folders::require_room(&repository)?;
            repository.take_in_objects()?;
        }
        self.set_visitors_files_apart(context, &repository)?;
        let mut written = self.claim(context, &repository, &onto)?;
        if context.dry_run {
            return Ok(written);
        }
        if self.onto.is_none() {
            tidying::tidy(context, &repository);
        }
        let document = context.read()?.find(&Handle::latest(&written.report.id))?;
        let opened = with_dependencies(context, &repository, document.report(), onto)
            .and_then(|base| worktree::open(context, &repository, &document, &base));
        let id = &written.report.id;
        let is_new_claim = document
            .history()
            .last()
            .is_some_and(|step| step.action == Action::Claimed);
        if opened.is_err()
            && is_new_claim
            && self.onto.is_none()
            && repository.started_in(id).is_none()
        {
            Release {
                id: Handle::latest(id),
            }
            .run(context)?;
        }
        let checkout = opened?;
        let there = context.clone().in_checkout(checkout);
        written.worktree = Some(there.location.work.display().to_string());
        Ok(written.with_brief(&there))
    }
}

impl Start {
    /// Comes before the claim, since a holder may resolve even if `start` got no further.
    fn set_visitors_files_apart(
        &self,
        context: &Context,
        repository: &Repository<'_>,
    ) -> Result<()> {
        let named = self.id.as_ref().map(|id| context.read()?.load(id));
        if let Some(Ok(document)) = named
            && document.report().status == Status::Open
        {
            worktree::welcome_back(context, repository, &document)?;
        }
        Ok(())
    }

    /// The holder may start again, as it does after a rejection or to get newer code.
    fn claim(
        &self,
        context: &Context,
        repository: &Repository<'_>,
        onto: &CommitId,
    ) -> Result<Written> {
        let named = self.id.as_ref().map(|id| context.read()?.load(id));
        if let (Some(Ok(document)), false) = (&named, context.dry_run) {
            folders::require_place(repository, &document.report().id)?;
        }
        if let Some(Ok(document)) = named
            && document.report().status == Status::Assigned
            && ownership::is_holder(document.report(), context.turn())
        {
            return Ok(Written::new(context, Action::Claimed, document));
        }
        let claim = Claim {
            id: self.id.clone(),
            next: self.next,
            anyway: self.anyway.clone(),
            brief: false,
        };
        claim.take(context, Place::Worktree(onto))
    }
}

/// `onto`, with the work of each dependency that has not landed.
fn with_dependencies(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    mut onto: CommitId,
) -> Result<CommitId> {
    for other in landing::missing_dependencies(context, repository, issue, &onto)? {
        if let Some(work) = &other.work {
            // A conflict between dependencies is not this worker's fault.
            let tree = landing::pick(repository, &other, &onto)
                .or_else(|error| error.code.fail(error.message, error.hint))?;
            let message = repository.commit_message(&other, work);
            onto = repository.git().commit_tree(&tree, &[&onto], &message)?;
        }
    }
    Ok(onto)
}
