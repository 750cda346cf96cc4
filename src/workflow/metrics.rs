//! What one issue's history says about how its work went.

use super::transitions;
use crate::model::{Action, Event, Report, Status, Time};

#[derive(Clone, Debug, Default)]
pub struct IssueMetrics {
    /// When it was verified, if its history says.
    pub done_at: Option<Time>,
    /// Seconds from filing until then.
    pub lead: Option<u64>,
    /// The part of those seconds in which it was claimed and not blocked.
    pub working: Option<u64>,
    pub failures: u64,
    pub handoffs: u64,
}

impl IssueMetrics {
    pub fn of(issue: &Report, history: &[Event]) -> Self {
        let count = |wanted: &[Action]| {
            history
                .iter()
                .filter(|event| wanted.contains(&event.action))
                .count() as u64
        };
        let is_closing =
            |event: &Event| matches!(event.action, Action::Verified | Action::Resolved);
        let steps = match history.iter().rposition(is_closing) {
            Some(last) if issue.is_verified() => &history[..=last],
            _ => &[],
        };
        let mut working = 0;
        let mut is_held = false;
        let mut status = Status::Open;
        for (event, next) in steps.iter().zip(steps.iter().skip(1)) {
            status = transitions::after(status, event.action);
            match event.action {
                Action::Claimed | Action::Recovered => is_held = true,
                Action::Released | Action::Reassigned | Action::Reopened => is_held = false,
                Action::Rejected if reached_cap(event, steps) => status = Status::Blocked,
                _ => {}
            }
            if is_held && status == Status::Assigned {
                working += next.at.since(event.at).0.as_secs();
            }
        }
        let done_at = steps.last().map(|event| event.at);
        Self {
            done_at,
            lead: done_at.map(|at| at.since(issue.created_at).0.as_secs()),
            // Work that was never claimed took an unknown time, not none.
            working: (done_at.is_some() && count(&[Action::Claimed]) > 0).then_some(working),
            failures: count(&[Action::Rejected, Action::Reopened]),
            handoffs: count(&[Action::Reassigned, Action::Recovered]),
        }
    }
}

/// A rejection that reached the cap blocked the issue, which only the unblocking shows.
fn reached_cap(rejection: &Event, steps: &[Event]) -> bool {
    let later = steps
        .iter()
        .filter(|later| later.version > rejection.version);
    later.map(|later| later.action).find(|action| {
        matches!(
            action,
            Action::Unblocked | Action::Blocked | Action::Resolved | Action::Rejected
        )
    }) == Some(Action::Unblocked)
}
