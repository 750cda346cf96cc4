//! `land`: puts verified work on the main checkout's branch, one commit an issue.

use super::Request;
use crate::{
    context::Context,
    model::{
        Code, CommitId, Error, Handle, Report, ReportId, Result, proof::Grade, settings::Layout,
    },
    query::{Entry, presence},
    store::{Filing, repository::Repository, results::Recall},
    wording::{Suggestion, model::with_hint, workspace as say},
    workflow::landing::{in_order, may_land},
    workspace::{
        self, branch, capture,
        earlier::{self, Finished},
        grading,
        landing::{Checked, Trial},
        noticing::{self, Among},
        scratch::{self, Committer, Scratch},
        tidying, traces,
    },
};
use schemars::JsonSchema;
use serde::Serialize;

/// How often an issue is checked again because the branch moved while its checks ran.
const TRIES: usize = 3;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").args(["id", "all"]).required(true))]
pub struct Land {
    #[arg(help = super::ID)]
    pub id: Vec<Handle>,
    /// All verified work
    #[arg(long)]
    pub all: bool,
    /// Only record that this commit already has the work
    #[arg(long, value_name = "COMMIT", conflicts_with = "all")]
    pub at: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Landed {
    /// Each has its commit in `landed`, unless this is a dry run.
    pub landed: Vec<Entry>,
    /// Why the others did not land. The first gives the exit status.
    pub refused: Vec<Error>,
    /// The commit of a tracked ledger's files that follows.
    pub ledger_commit: Option<CommitId>,
}

impl Request for Land {
    type Outcome = Landed;

    fn run(&self, context: &Context) -> Result<Landed> {
        if context.managed.is_some() {
            return Code::Forbidden.fail(say::run_lands_it(), say::end_with_result());
        }
        let repository = workspace::require_repository(context)?;
        workspace::released::take_over(context)?;
        let mut landed = Landed::default();
        let mut ids = vec![];
        let issues = self.choose(context, &repository)?;
        let mut finished = if issues.is_empty() {
            vec![]
        } else {
            Finished::all(context)?
        };
        finished.retain(|other| !other.issue.is_unlanded());
        for issue in issues {
            match self.land(context, &repository, issue.clone(), &finished) {
                Ok(()) => {
                    ids.push(issue.id.clone());
                    finished.push(Finished::of(context, issue).in_same_run());
                }
                Err(error) => landed.refused.push(error),
            }
        }
        tidying::tidy(context, &repository);
        if ids.is_empty() && landed.refused.len() == 1 {
            return Err(landed.refused.remove(0));
        }
        if !ids.is_empty() && !context.dry_run && self.at.is_none() {
            match save_ledger(context, &repository, &ids) {
                Ok(commit) => landed.ledger_commit = commit,
                Err(error) => {
                    context.remark(say::ledger_not_committed(with_hint(&error, &error.hint)))
                }
            }
        }
        let view = context.read()?;
        for id in ids {
            let document = view.find(&Handle::latest(&id))?;
            landed.landed.push(context.entry(document.record));
        }
        Ok(landed)
    }
}

impl Land {
    fn choose(&self, context: &Context, repository: &Repository<'_>) -> Result<Vec<Report>> {
        let mut issues = vec![];
        for handle in &self.id {
            let issue = context.read()?.load(handle)?.record.report;
            may_land(&issue, context.turn())?;
            if !issues.contains(&issue) {
                issues.push(issue);
            }
        }
        if self.at.is_none() {
            branch::require_branch(repository)?;
        }
        if !self.all {
            return Ok(in_order(issues));
        }
        for issue in noticing::notice(context, repository, Among::All)? {
            let land = Suggestion::to("land").id(&issue.id);
            match noticing::held_back(context, repository, &issue)? {
                Some(why) => context.remark(say::is_held_back(why, land)),
                None => issues.push(issue),
            }
        }
        Ok(issues)
    }

    fn land(
        &self,
        context: &Context,
        repository: &Repository<'_>,
        mut issue: Report,
        finished: &[Finished],
    ) -> Result<()> {
        let git = repository.git();
        let commit = match &self.at {
            Some(revision) => stated_commit(repository, revision)?,
            None => match presence::find(repository, &issue, &git.head()?, &[])? {
                Some(commit) => {
                    context.remark(say::had_landed(&issue.id, commit.short()));
                    commit
                }
                None if context.dry_run => return announce(context, repository, &issue, finished),
                None => {
                    let checked = commit(context, repository, &issue, finished)?;
                    if checked.changes_earlier_tests {
                        issue.proof = Some(Grade::TestsChanged);
                    }
                    // A sandbox had no scratch worktree in which to work the grade out.
                    issue.proof = issue
                        .proof
                        .or_else(|| grading::regrade(context, &issue, Recall::Anything));
                    checked.commit
                }
            },
        };
        noticing::mark_landed(context, &[(issue, commit)])
    }
}

/// Prints the commands that landing would run.
fn announce(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    finished: &[Finished],
) -> Result<()> {
    let work = traces::require_work(repository, issue)?;
    let files = repository
        .git()
        .differences(&work.base, &work.tip)?
        .into_iter();
    let paths: Vec<String> = files
        .map(|file| repository.project_path(&file.path))
        .collect();
    let mut commands = capture::checks_of(context, issue)?;
    let earlier = earlier::commands_at_risk(finished, &paths, &commands);
    commands.extend(earlier.into_iter().map(|(_, command)| command));
    capture::announce(context, &commands);
    Ok(())
}

fn stated_commit(repository: &Repository<'_>, revision: &str) -> Result<CommitId> {
    let git = repository.git();
    let commit = git.commit(revision)?;
    if !git.is_ancestor(&commit, "HEAD") {
        return Code::BadInput.fail(say::not_on_the_branch(revision), say::name_its_commit());
    }
    git.id(&["rev-parse", &commit])
}

fn commit(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    finished: &[Finished],
) -> Result<Checked> {
    let commands = capture::checks_of(context, issue)?;
    let _turn = scratch::take_merge_turn(context)?;
    let scratch = Scratch::open(context, repository)?;
    let trial = Trial {
        context,
        repository,
        scratch: &scratch,
        committer: Committer::User,
        finished,
    };
    for _ in 0..TRIES {
        let (branch, onto) = branch::require_branch(repository)?;
        let checked = trial.commit_and_check(issue, &onto, &commands)?;
        let now = context.read()?.load(&Handle::latest(&issue.id))?;
        if Some(may_land(now.report(), context.turn())?) != issue.recorded_work() {
            break;
        }
        if branch::require_branch(repository)? == (branch, onto.clone()) {
            branch::fast_forward(repository, issue, &onto, &checked.commit, context.now())?;
            let _ = repository
                .git()
                .text(&["update-ref", "-d", &repository.work_ref(&issue.id)]);
            return Ok(checked);
        }
    }
    Code::ChangedMeanwhile.fail(say::kept_changing(&issue.id), say::repeat_later())
}

fn save_ledger(
    context: &Context,
    repository: &Repository<'_>,
    ids: &[ReportId],
) -> Result<Option<CommitId>> {
    context.write_here(|transaction| {
        transaction.set_filing(Filing::Now);
        Ok(())
    })?;
    let settings = context.settings();
    if settings.ledger == Layout::Tracked {
        let subject = settings
            .language
            .speak(|| say::ledger_commit(workspace::some_of(ids)));
        return branch::commit_ledger(repository, &subject);
    }
    if settings.sync.is_none() {
        context.save_to_branch()?;
    }
    Ok(None)
}
