//! `report summary`: closes a round.

use crate::{
    commands::archive,
    context::Context,
    model::{Handle, Kind, Line, Report, Result, Text},
    query::{
        Entry,
        round::{self, Round},
    },
    store::Filing,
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

/// Who closes the round, and what goes with that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    Plain,
    Archiving,
    /// Nobody asked for this summary, so it leaves git's way back open.
    EndOfRun,
}

pub fn summary(
    context: &Context,
    title: &Line,
    body: Option<&Text>,
    closing: Closing,
) -> Result<Summarized> {
    let git = round::git_state(context);
    let summarized = context.write(|transaction| {
        if closing != Closing::EndOfRun {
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
            Some(title),
            body.map_or("", |body| body),
            git.as_ref(),
        )?;
        let issues = work
            .iter()
            .filter(|report| report.kind == Kind::Issue)
            .count();
        let ids = if closing == Closing::Archiving {
            archive::to_move(&round, &archive::everything(&round), &summaries)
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
        context.remark(format!(
            "the ledger's branch was not brought up to date: {error}; {}",
            error.hint
        ));
    }
    Ok(summarized)
}
