//! `report summary`: closes a round.

use super::{
    Context, Entry, archive,
    round::{self, Round},
};
use crate::model::{Kind, Line, Report, Result, Text};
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

pub fn summary(context: &Context, title: &Line, body: Option<&Text>, archives: bool) -> Result<Summarized> {
    let git = round::git_state(context);
    context.write(|transaction| {
        let round = Round::read(transaction)?;
        let work: Vec<&Report> =
            archive::everything(&round).into_iter().filter(|issue| !round.is_covered(transaction, issue)).collect();
        let mut summaries =
            round.summarize(transaction, &work, Some(title), body.map_or("", |body| body), git.as_ref())?;
        let mut archived = vec![];
        if archives {
            archived = archive::move_work(transaction, &round, &archive::everything(&round), &summaries)?;
        }
        let first = summaries.swap_remove(0).record;
        let report =
            context.entry(archived.iter().find(|record| record.report.id == first.report.id).cloned().unwrap_or(first));
        Ok(Summarized {
            report,
            issues: work.iter().filter(|report| report.kind == Kind::Issue).count(),
            archived: archived.iter().map(|record| record.report.handle()).collect(),
        })
    })
}
