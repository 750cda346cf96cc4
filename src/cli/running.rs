//! `run` and `stats`.

use super::{
    Call, Spec,
    args::{flag, id, one_of, option},
    terminal,
};
use crate::{
    model::{Code, Handle, ReportId, Result, agent::RunLimits, credentials::mask, text::visible},
    query::{self, stats::Period},
    render::{self, Look, Output, Present},
    runner::{Ran, Run},
};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use std::{collections::HashMap, io::IsTerminal, num::NonZeroUsize, sync::Mutex, time::Duration};

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "run",
        about: "Drive issues through agents to verified work on an integration branch",
        example: "teamctl run --jobs 2 --max-tokens 500000",
        args: |command| {
            command.args([
                id().required(false)
                    .action(clap::ArgAction::Append)
                    .help("Only these issues; default: all but untriaged findings"),
                option("jobs", "N", "How many issues at once; default: 3"),
                flag(
                    "yes",
                    "Start without asking; required when there is no terminal",
                ),
                option(
                    "timeout",
                    "DURATION",
                    "How long one call of an agent may take; default: from [run] in the settings",
                ),
                option(
                    "max-calls",
                    "N",
                    "Start no call after this many; default: from [run]",
                ),
                option(
                    "max-tokens",
                    "N",
                    "Start no call once this many are spent; default: from [run]",
                ),
            ])
        },
        run,
    },
    Spec {
        name: "stats",
        about: "Lead time, waiting, first-pass rate, handoffs and cost, by role and by period",
        example: "teamctl stats --by month",
        args: |command| {
            command.arg(one_of::<Period>(option(
                "by",
                "PERIOD",
                "The length of a period; default: week",
            )))
        },
        run: |call| {
            call.show(query::stats::stats(
                call.context()?,
                call.choice("by")?.unwrap_or(Period::Week),
            ))
        },
    },
];

fn approve(call: &Call<'_>) -> Result<()> {
    if call.flag("yes") {
        return Ok(());
    }
    if !std::io::stdin().is_terminal() {
        return Code::Usage.fail(
            "run starts the programs above, and there is no terminal to ask on",
            "read them, then repeat it with --yes",
        );
    }
    terminal::remark(&["Start? [y/N]".into()]);
    let answer = std::io::stdin()
        .lines()
        .next()
        .and_then(std::io::Result::ok)
        .unwrap_or_default();
    if ["y", "yes"].contains(&&*answer.trim().to_lowercase()) {
        Ok(())
    } else {
        Code::Usage.fail("nothing was started", "answer y to start")
    }
}

fn run(call: &Call<'_>) -> Result<Output> {
    let (context, jobs) = (
        call.context()?,
        call.number::<NonZeroUsize>("jobs")?
            .map_or(3, NonZeroUsize::get),
    );
    let usual = context.settings().run.clone();
    let limits = RunLimits {
        timeout: call.span("timeout")?.unwrap_or(usual.timeout),
        max_calls: call.number("max-calls")?.unwrap_or(usual.max_calls),
        max_tokens: call.number("max-tokens")?.or(usual.max_tokens),
        ..usual
    };
    let run = Run::prepare(context, &call.all("id", Handle::parse)?, limits)?;
    if context.dry_run {
        let text = run.describe();
        return Ok(Output::plain(if call.is_json() {
            render::to_json(&serde_json::json!({ "would_run": text }))
        } else {
            visible(&text).into()
        }));
    }
    let programs = run.describe();
    // Someone who is asked to approve commands must see them whole.
    let shown = if call.flag("yes") {
        mask(&programs).into()
    } else {
        programs
    };
    terminal::remark(&[shown]);
    approve(call)?;
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, context.cancelled.clone())
            .map_err(|error| Code::Io.error(error.to_string(), "repeat the command"))?;
    }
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
    call.show(run.go(jobs, &listener))
}

impl Present for Ran {
    fn text(&self, _: &Look<'_>) -> String {
        let mut lines = vec![self.tally()];
        lines.extend(
            self.summary
                .iter()
                .map(|handle| format!("summary: {handle}")),
        );
        lines.extend(
            (!self.merged.is_empty())
                .then(|| format!("to take the work: git merge {}", self.branch)),
        );
        lines.extend(
            (self.blocked.len() + self.waiting.len() + self.unfinished.len() > 0)
                .then(|| "next: teamctl resume, then teamctl run again".into()),
        );
        lines.join("\n")
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.blocked.is_empty() || self.stopped.is_some() || !self.errors.is_empty())
    }
}
