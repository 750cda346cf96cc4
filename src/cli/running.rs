//! `run`: asks for approval, and shows progress.

use super::{
    approval::{self, Approval},
    call::{Call, Perform},
    terminal,
};
use crate::{
    model::{Handle, ReportId, Result, Span, agent::RunLimits, text::visible},
    render::{Look, Output, Present},
    runner::{self, Ran},
    wording::{Suggestion, cli as say},
};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use std::{collections::HashMap, num::NonZeroUsize, sync::Mutex, time::Duration};

#[derive(clap::Args)]
pub struct Run {
    /// Only these issues; default: all but untriaged findings
    id: Vec<Handle>,
    /// How many issues at once; default: 3
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    approval: Approval,
    /// How long one call of an agent may take; default: from [run] in the settings
    #[arg(long, value_name = "DURATION")]
    timeout: Option<Span>,
    /// Start no call after this many; default: from [run]
    #[arg(long, value_name = "N")]
    max_calls: Option<u64>,
    /// Start no call once this many are spent; default: from [run]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
}

impl Perform for Run {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.context()?;
        let usual = context.settings().run.clone();
        let limits = RunLimits {
            timeout: self.timeout.unwrap_or(usual.timeout),
            max_calls: self.max_calls.unwrap_or(usual.max_calls),
            max_tokens: self.max_tokens.or(usual.max_tokens),
            ..usual
        };
        let run = runner::Run::prepare(context, &self.id, limits)?;
        let programs = run.describe()?;
        if context.dry_run {
            return Ok(approval::would_run(call, &programs));
        }
        self.approval.require(context, programs)?;
        let (screen, bars) = (MultiProgress::new(), Mutex::new(HashMap::new()));
        let listener = |id: &ReportId, doing: &str, is_over: bool| {
            let line = format!("{id}: {doing}");
            if screen.is_hidden() {
                return terminal::remark(&[line]);
            }
            let mut bars = bars.lock().expect("a panic ends the process");
            let style = ProgressStyle::with_template("{spinner} {elapsed:>4} {wide_msg}")
                .expect("the template is fixed");
            let bar = bars
                .entry(id.clone())
                .or_insert_with(|| screen.add(ProgressBar::new_spinner().with_style(style)));
            bar.enable_steady_tick(Duration::from_millis(200));
            bar.set_message(visible(&line).into_owned());
            if is_over {
                bar.finish_and_clear();
                screen.suspend(|| terminal::remark(&[line]));
            }
        };
        call.show(run.go(self.jobs.map_or(3, NonZeroUsize::get), &listener))
    }
}

impl Present for Ran {
    fn text(&self, _: &Look<'_>) -> String {
        let mut lines = vec![self.tally()];
        lines.extend(self.summary.iter().map(say::summary_is));
        lines.extend(
            (!self.merged.is_empty())
                .then(|| say::take_the_work(Suggestion::to("land").flag("all"), &self.branch)),
        );
        lines.extend(
            (self.blocked.len() + self.waiting.len() + self.unfinished.len() > 0)
                .then(|| say::resume_then_run(Suggestion::to("resume"), Suggestion::to("run"))),
        );
        lines.join("\n")
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.blocked.is_empty() || self.stopped.is_some() || !self.errors.is_empty())
    }
}
