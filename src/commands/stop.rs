//! `stop`: ends a run, or its work on one issue, from another terminal.

use super::Request;
use crate::{
    context::Context,
    model::{Code, Handle, ReportId, Result},
    store::live,
    wording::{Suggestion, runner as say},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Stop {
    /// Only the work on this issue
    pub id: Option<Handle>,
}

#[derive(Serialize, JsonSchema)]
pub struct Stopped {
    /// The issues whose work was ended.
    pub ended: Vec<String>,
    pub is_whole_run: bool,
}

impl Request for Stop {
    type Outcome = Stopped;

    fn run(&self, context: &Context) -> Result<Stopped> {
        let find = |handle| Result::Ok(context.read()?.find(handle)?.record.report.id);
        let id: Option<ReportId> = self.id.as_ref().map(find).transpose()?;
        let look = || say::see_what_runs(Suggestion::to("status"));
        let Some(run) = live::read(context.root()) else {
            return Code::NotFound.fail(say::no_run(), look());
        };
        let mut ended: Vec<String> = run.agents.into_keys().collect();
        if let Some(id) = &id {
            ended.retain(|other| **other == **id);
            if ended.is_empty() {
                return Code::NotFound.fail(say::not_at_work(id), look());
            }
        }
        let goes_on = || {
            let run = live::read(context.root());
            run.is_some_and(|run| id.as_ref().is_none_or(|id| run.agents.contains_key(&**id)))
        };
        if !context.dry_run {
            live::ask_to_stop(context.root(), id.as_ref())?;
            let asked = Instant::now();
            while goes_on() {
                if asked.elapsed() > PATIENCE {
                    return Code::TimedOut.fail(say::has_not_stopped(), look());
                }
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        Ok(Stopped {
            ended,
            is_whole_run: id.is_none(),
        })
    }
}
