//! `logs`: prints what an issue's agent and checks have printed, and may go on doing so.

use super::{
    call::{Call, Perform},
    terminal,
};
use crate::{
    hosts::stream,
    model::{Code, Handle, Result, credentials::mask, text::visible},
    query::following::{Growth, Logs},
    render::Output,
    store::live,
    wording::{Suggestion, runner as say},
};
use std::time::Duration;

#[derive(clap::Args)]
pub struct ShowLogs {
    #[arg(help = crate::commands::ID)]
    id: Handle,
    /// Go on until the run has finished with the issue
    #[arg(short, long)]
    follow: bool,
}

impl Perform for ShowLogs {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.quiet_context()?;
        let id = context.read()?.find(&self.id)?.record.report.id;
        let is_at_work =
            || live::read(context.root()).is_some_and(|run| run.agents.contains_key(&*id));
        let mut logs = Logs::of(context.root(), &id);
        let mut heading = String::new();
        let mut news = |growth| {
            let mut lines = vec![];
            for (name, text) in logs.news(growth) {
                if name != heading {
                    lines.push(format!("== {name}"));
                    heading = name;
                }
                lines.extend(text.lines().filter_map(stream::readable));
            }
            visible(&mask(&lines.join("\n"))).into_owned()
        };
        let follows = self.follow && !call.is_json() && is_at_work();
        while follows && is_at_work() {
            let text = news(Growth::Ongoing);
            if !text.is_empty() && terminal::say(&text).is_err() {
                return Ok(Output::default());
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        let text = news(Growth::Over);
        if text.is_empty() && !follows && !is_at_work() {
            return Code::NotFound.fail(
                say::no_logs(&id),
                say::see_what_runs(Suggestion::to("status")),
            );
        }
        Ok(call.show_value("logs", &text.clone(), text))
    }
}
