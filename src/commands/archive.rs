//! `report archive`: moves verified work and its solutions, under a summary that covers them.

use crate::{
    commands::Request,
    context::Context,
    format::{layout, record::Document},
    model::{Code, Handle, Kind, Report, ReportId, Result, Status},
    query::{
        presence::MainCheckout,
        round::{self, Round},
    },
    store::Transaction,
    wording::{self, Suggestion, commands as say},
    workflow::closing,
    workspace::{
        noticing::{self, Among},
        tidying,
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeSet, HashSet};

#[derive(Serialize, JsonSchema)]
pub struct Archived {
    /// The handles of the issues, their solutions, and the summaries whose work is now all archived.
    pub archived: Vec<String>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").args(["id", "all"]).required(true))]
pub struct Archive {
    #[arg(help = super::ID)]
    pub id: Vec<Handle>,
    /// All verified work
    #[arg(long)]
    pub all: bool,
}

impl Request for Archive {
    type Outcome = Archived;

    fn run(&self, context: &Context) -> Result<Archived> {
        // Noticing that work has landed raises its version, so the caller's is checked first.
        let view = context.read()?;
        let latest = |handle| Ok(Handle::latest(&view.load(handle)?.report().id));
        let handles: &Vec<Handle> = &self.id.iter().map(latest).collect::<Result<_>>()?;
        drop(view);
        let git = round::git_state(context);
        look_at_work(context, Among::All);
        context.write(|transaction| {
            let round = Round::read(transaction)?;
            let work = if handles.is_empty() {
                ready(context, &round)
            } else {
                named(transaction, &round, handles)?
            };
            let uncovered: Vec<&Report> = work
                .iter()
                .copied()
                .filter(|report| !round.is_covered(transaction, report))
                .collect();
            let summaries = if uncovered.is_empty() {
                vec![]
            } else {
                round.summarize(transaction, &uncovered, None, "", git.as_ref())?
            };
            if let Some(waiting) = round
                .reports()
                .find(|report| handles.is_empty() && report.awaits_verification())
            {
                context.remark(say::work_still_waits(
                    &waiting.id,
                    Suggestion::to("list").flag("to-verify"),
                ));
            }
            let ids = to_move(&round, &work, &summaries);
            drop(round);
            Ok(Archived {
                archived: move_all(transaction, &ids)?,
            })
        })
    }
}

/// Records the work that has been committed, and tidies after it. Neither is the caller's own business.
pub(crate) fn look_at_work(context: &Context, among: Among) {
    if let Some(repository) = context.repository() {
        if let Err(error) = noticing::notice(context, &repository, among) {
            context.remark(error.to_string());
        }
        if !context.runs_nothing {
            tidying::tidy(context, &repository);
        }
    }
}

fn require_landed(main: &MainCheckout<'_>, issue: &Report) -> Result<()> {
    if main.has(issue) {
        return Ok(());
    }
    let land = Suggestion::to("land").id(&issue.id);
    Code::Forbidden.fail(wording::workspace::is_not_merged(&issue.id), say::run(land))
}

/// All that can be archived now.
pub(crate) fn ready<'a>(context: &Context, round: &'a Round) -> Vec<&'a Report> {
    let mut work = everything(round);
    let main = MainCheckout::of(&context.ledger);
    work.retain(|report| {
        let refusal = require_landed(&main, report).err();
        refusal
            .map(|error| context.remark(wording::model::with_hint(&error, &error.hint)))
            .is_none()
    });
    work
}

/// Verified issues, and solutions that belong to no issue.
pub(crate) fn everything(round: &Round) -> Vec<&Report> {
    let owned: HashSet<&ReportId> = round.solutions().into_values().flatten().collect();
    round
        .verified()
        .chain(
            round
                .reports()
                .filter(|report| report.kind == Kind::Solution && !owned.contains(&report.id)),
        )
        .collect()
}

/// A solution or a summary stands for its issues.
fn named<'a>(
    transaction: &Transaction<'_>,
    round: &'a Round,
    handles: &[Handle],
) -> Result<Vec<&'a Report>> {
    let mut ids = BTreeSet::new();
    for handle in handles {
        let report = transaction.load(handle)?.record.report;
        closing::may_archive(&report, transaction.turn)?;
        for id in report
            .depends_on
            .iter()
            .filter(|id| report.kind != Kind::Issue && id.kind() == Some(Kind::Issue))
        {
            if let Some(issue) = transaction
                .get(id)?
                .filter(|issue| issue.report().status != Status::Archived)
            {
                closing::may_archive(issue.report(), transaction.turn)?;
                ids.insert(id.clone());
            }
        }
        if report.kind == Kind::Issue
            || (report.kind == Kind::Solution
                && !report.depends_on.iter().any(|id| ids.contains(id)))
        {
            ids.insert(report.id);
        }
    }
    let misplaced = |id: &ReportId| {
        Code::InvalidFile.error(
            say::not_in_resolved(id),
            say::run(Suggestion::to("validate").flag("fix")),
        )
    };
    let main = MainCheckout::of(transaction.ledger);
    ids.iter()
        .map(|id| {
            let report = round.get(id).ok_or_else(|| misplaced(id))?;
            require_landed(&main, report).map(|()| report)
        })
        .collect()
}

/// What goes with `work`. `written` are summaries that this transaction has staged.
pub(crate) fn to_move(round: &Round, work: &[&Report], written: &[Document]) -> Vec<ReportId> {
    let solutions = round.solutions();
    let ids: Vec<&ReportId> = work
        .iter()
        .flat_map(|report| {
            [&report.id]
                .into_iter()
                .chain(solutions.get(&report.id).into_iter().flatten().copied())
        })
        .collect();
    let moving: HashSet<&ReportId> = ids.iter().copied().collect();
    // A summary stays in resolved/ while work that it covers does, which is how the next round knows.
    let is_spent = |summary: &&Report| {
        summary.depends_on.iter().all(|id| {
            moving.contains(id)
                || round
                    .get(id)
                    .is_none_or(|other| other.kind == Kind::Summary)
        })
    };
    let summaries = round
        .reports()
        .filter(|report| report.kind == Kind::Summary)
        .chain(written.iter().map(Document::report));
    ids.iter()
        .copied()
        .chain(summaries.filter(is_spent).map(|summary| &summary.id))
        .cloned()
        .collect()
}

/// Stages the moves, and gives the new handles.
pub(crate) fn move_all(transaction: &mut Transaction<'_>, ids: &[ReportId]) -> Result<Vec<String>> {
    let mut moved = Vec::new();
    for id in ids {
        if let Some(document) = transaction.document(&layout::path(Status::Resolved, id))? {
            document.record.require_writable()?;
            moved.push(
                transaction
                    .change(&document, closing::archive(document.report()))?
                    .report()
                    .handle(),
            );
        }
    }
    Ok(moved)
}
