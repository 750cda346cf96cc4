//! Blocking and unblocking.

use super::{
    Change, Purpose, Refusal, Result, Right, Turn, Verb, ownership,
    readiness::{self, Standing},
    require_active, transitions, wrong_status,
};
use crate::model::{Action, Event, Report, ReportId, text::gist};

pub fn block(
    issue: &Report,
    reason: &str,
    on: Option<(&ReportId, Standing)>,
    ask: Option<&str>,
    turn: Turn<'_>,
) -> Result<Change> {
    ownership::require_holder(issue, turn, Verb::Block)?;
    if !transitions::allows(issue.status, Action::Blocked) {
        return Err(wrong_status(issue, Verb::BlockAgain));
    }
    let mut change = Change::moving(issue, Action::Blocked).because(reason);
    change.report.needs_human = ask.map(Into::into);
    if let Some((other, standing)) = on {
        if !matches!(standing, Standing::Unverified(_)) {
            return Err(Refusal::BlockNeverLifts {
                on: other.clone(),
                standing,
            });
        }
        change.object = format!("on {other}");
        if !issue.depends_on.contains(other) {
            change.report.depends_on.push(other.clone());
        }
    }
    Ok(change)
}

pub fn unblock(issue: &Report, answer: &str, turn: Turn<'_>) -> Result<Change> {
    require_active(issue, Verb::Unblock)?;
    if !transitions::allows(issue.status, Action::Unblocked) {
        return Err(Refusal::NotBlocked {
            issue: issue.into(),
        });
    }
    let mut change = Change::moving(issue, Action::Unblocked).because(answer);
    if let Some(question) = &issue.needs_human {
        turn.require_stated(Purpose::Answer)?;
        if !turn.actor.is_main() {
            return Err(Refusal::NeedsPerson {
                issue: issue.into(),
                question: question.clone(),
            });
        }
        // The question leaves the front matter here, so the history keeps it beside its answer.
        change.object = format!("answering “{}”", gist(question, 600));
        change.report.needs_human = None;
        change.report.attempts = 0;
    }
    ownership::require_worker_or_main(issue, turn, Right::Unblock)?;
    Ok(change)
}

/// Lifts a block now that `verified` is.
pub fn lift(issue: &Report, history: &[Event], verified: &ReportId) -> Option<Change> {
    (readiness::waits_only_for(issue, history)? == *verified).then(|| {
        Change::moving(issue, Action::Unblocked).because(&format!("{verified} is verified"))
    })
}

#[cfg(test)]
mod tests;
