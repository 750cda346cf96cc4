//! `run`: asks for approval, and shows progress.

use super::{
    approval::{self, Approval},
    call::{Call, Perform},
    terminal,
};
use crate::{
    model::{Handle, ReportId, Result, Span, agent::RunLimits, text::visible},
    render::{Look, Output, Present},
    runner::{self, News, Ran},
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
    /// Take work as it becomes ready, until `teamctl stop`
    #[arg(long)]
    watch: bool,
    /// How long one call of an agent may take; default: from [run] in the settings
    #[arg(long, value_name = "DURATION")]
    timeout: Option<Span>,
    /// Start no call after this many; default: from [run]
    #[arg(long, value_name = "N")]
    max_calls: Option<u64>,
    /// Start no call once this many are spent; default: from [run]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    /// Start no call once this many dollars are spent; default: from [run]
    #[arg(long, value_name = "DOLLARS", value_parser = dollars)]
    max_cost: Option<f64>,
    /// Block an issue once it has spent this many; default: from [run]
    #[arg(long, value_name = "N")]
    max_issue_tokens: Option<u64>,
    /// Block an issue once it has spent this many dollars; default: from [run]
    #[arg(long, value_name = "DOLLARS", value_parser = dollars)]
    max_issue_cost: Option<f64>,
}

fn dollars(text: &str) -> std::result::Result<f64, String> {
    let amount = text.trim_start_matches('$').parse::<f64>().ok();
    let amount = amount.filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount.ok_or_else(|| crate::wording::runner::not_dollars(text))
}

impl Perform for Run {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.context()?;
        let usual = context.settings().run.clone();
        let limits = RunLimits {
            timeout: self.timeout.unwrap_or(usual.timeout),
            max_calls: self.max_calls.unwrap_or(usual.max_calls),
            max_tokens: self.max_tokens.or(usual.max_tokens),
            max_cost: self.max_cost.or(usual.max_cost),
            max_issue_tokens: self.max_issue_tokens.or(usual.max_issue_tokens),
            max_issue_cost: self.max_issue_cost.or(usual.max_issue_cost),
            ..usual
        };
        let plan = runner::Plan {
            named: &self.id,
            limits,
            is_watching: self.watch,
        };
        let run = runner::Run::prepare(context, plan)?;
        let programs = run.describe()?;
        if context.dry_run {
            return Ok(approval::would_run(call, &programs));
        }
        self.approval.require(context, programs)?;
        let failing = run.failing_already()?;
        if !failing.is_empty() {
            self.approval.require(context, failing.join("\n"))?;
        }
        let screen = Screen::default();
        let listener = |news: News<'_>| screen.show(news);
        call.show(run.go(self.jobs.map_or(3, NonZeroUsize::get), &listener))
    }
}

/// On a terminal each issue has a line that changes. Elsewhere each step is printed.
#[derive(Default)]
struct Screen {
    lines: MultiProgress,
    bars: Mutex<HashMap<ReportId, ProgressBar>>,
}

impl Screen {
    fn show(&self, news: News<'_>) {
        let mut bars = self.bars.lock().expect("a panic ends the process");
        let line = match news {
            News::Step(id, doing) if !self.lines.is_hidden() => {
                let bar = bars
                    .entry(id.clone())
                    .or_insert_with(|| self.lines.add(spinner()));
                return bar.set_message(visible(&format!("{id}: {doing}")).into_owned());
            }
            News::Step(id, doing) => format!("{id}: {doing}"),
            News::End(id, ending) => {
                bars.remove(id).inspect(ProgressBar::finish_and_clear);
                format!("{id}: {ending}")
            }
            News::Remark(remark) => remark.into(),
        };
        self.lines.suspend(|| terminal::remark(&[line]));
    }
}

fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>4} {wide_msg}");
    let bar = ProgressBar::new_spinner().with_style(style.expect("the template is fixed"));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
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
        u8::from(self.has_failed())
    }
}
