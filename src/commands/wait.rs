//! `wait`: sleeps on file events until an issue changes or something needs the actor.

use crate::{
    context::Context,
    model::{Code, Event, Expected, Handle, Result, Span},
    query::{
        Entry,
        attention::{Item, Situation},
    },
    store::{lock::Lock, watch::Watch},
    wording::{Suggestion, briefing as say},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::time::{Duration, Instant};

/// A waiter wakes this often without an event, to stay live, to see claims go stale and to
/// hear from other clones.
const WAKE_INTERVAL: Duration = Duration::from_secs(30);
const ITEMS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Wait {
    #[arg(help = super::ID)]
    pub id: Option<Handle>,
    /// Give up after this long, with exit status 5
    #[arg(long, value_name = "DURATION")]
    pub timeout: Option<Span>,
}

impl super::Request for Wait {
    type Outcome = Woken;

    fn run(&self, context: &Context) -> Result<Woken> {
        wait(context, self.id.as_ref(), self.timeout)
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Woken {
    /// The issue that was waited for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Entry>,
    /// What happened to it.
    pub history: Vec<Event>,
    /// Without an issue: what needs the actor.
    pub needs: Vec<Item>,
}

pub fn wait(context: &Context, handle: Option<&Handle>, timeout: Option<Span>) -> Result<Woken> {
    context.catch_up();
    let mut watch = Watch::start(context.root())?;
    let started = Instant::now();
    let first = handle
        .map(|handle| context.read()?.find(&Handle::latest(&handle.name)))
        .transpose()?;
    let had = match handle.map(|handle| handle.expected) {
        Some(Expected::Version(version)) => version,
        _ => first.as_ref().map_or(0, |first| first.report().version),
    };
    if let Some(report) = first
        .as_ref()
        .map(|first| first.report())
        .filter(|report| had > report.version)
    {
        return Code::StaleVersion.fail(
            say::no_such_version(&report.id, had),
            say::wait_for(report.handle()),
        );
    }
    super::unblock::lift_overdue(context);
    loop {
        // Every write wakes every waiter. They look one at a time, so that the next write waits for one at most.
        let turn = if first.is_none() {
            Lock::named(context.root(), "wait-lock", Lock::TIMEOUT).ok()
        } else {
            None
        };
        let view = context.read()?;
        if let Some(first) = &first {
            let now = view.find(&Handle::latest(&first.report().id))?;
            if now.report().version != had || now.text != first.text {
                let history = now
                    .history()
                    .into_iter()
                    .filter(|event| event.version > had)
                    .collect();
                return Ok(Woken {
                    history,
                    report: Some(context.entry(now.record)),
                    ..Woken::default()
                });
            }
        } else {
            let groups = Situation::read(&view, context.turn(), usize::MAX)?.groups()?;
            let needs: Vec<Item> = groups
                .into_iter()
                .flat_map(|group| group.items)
                .filter(|item| item.calls)
                .take(ITEMS_SHOWN)
                .collect();
            if !needs.is_empty() {
                return Ok(Woken {
                    needs,
                    ..Woken::default()
                });
            }
        }
        drop(view);
        drop(turn);
        let left = timeout.map_or(WAKE_INTERVAL, |timeout| {
            timeout.0.saturating_sub(started.elapsed())
        });
        if let Some(timeout) = timeout
            && left.is_zero()
        {
            let message = match first {
                Some(first) => say::did_not_change(first.report().handle(), timeout),
                None => say::nothing_needed(context.actor.role(), timeout),
            };
            let mut resume = Suggestion::to("resume");
            if context.actor.stated {
                resume = resume.by(&context.actor.identity, &context.settings().roles);
            }
            return Code::TimedOut.fail(message, say::wait_again(resume));
        }
        if !watch.wait(left.min(WAKE_INTERVAL)) {
            context.beat();
            context.catch_up();
        }
    }
}
