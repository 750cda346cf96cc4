//! `report summary`: closes a round.

use crate::{
    commands::{Request, archive},
    context::Context,
    model::{Handle, Kind, Line, Report, Result, Text},
    query::{
        Entry,
        round::{self, Round},
    },
    store::Filing,
    wording::commands as say,
    workspace::noticing::Among,
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Summarized {
    pub report: Entry,
    /// How many issues it covers.
    pub issues: usize,
    /// The handles of the reports that `--archive` moved.
    pub archived: Vec<String>,
}

#[derive(clap::Args)]
pub struct Summary {
    /// What the round was about
    pub title: Line,
    /// Anything that the gathered sections do not say
    #[arg(long, value_name = "TEXT")]
    pub body: Option<Text>,
    /// Then archive all verified work
    #[arg(long)]
    pub archive: bool,
    /// A summary that nobody asked for leaves git's way back open.
    #[arg(skip)]
    pub is_automatic: bool,
}

impl Request for Summary {
    type Outcome = Summarized;

    fn run(&self, context: &Context) -> Result<Summarized> {
        let git = round::git_state(context);
        archive::look_at_work(context, Among::Local);
        let summarized = context.write(|transaction| {
            if !self.is_automatic {
                transaction.set_filing(Filing::Now);
            }
            let round = Round::read(transaction)?;
            let work: Vec<&Report> = archive::everything(&round)
                .into_iter()
                .filter(|issue| !round.is_covered(transaction, issue))
                .collect();
            let summaries = round.summarize(
                transaction,
                &work,
                Some(&self.title),
                self.body.as_deref().unwrap_or_default(),
                git.as_ref(),
            )?;
            let issues = work
                .iter()
                .filter(|report| report.kind == Kind::Issue)
                .count();
            let ids = if self.archive {
                archive::to_move(&round, &archive::ready(context, &round), &summaries)
            } else {
                vec![]
            };
            drop(round);
            let archived = archive::move_all(transaction, &ids)?;
            Ok(Summarized {
                report: context.entry(
                    transaction
                        .find(&Handle::latest(&summaries[0].report().id))?
                        .record,
                ),
                issues,
                archived,
            })
        })?;
        if context.settings().sync.is_none()
            && let Err(error) = context.save_to_branch()
        {
            context.remark(say::branch_not_updated(&error, &error.hint));
        }
        Ok(summarized)
    }
}
