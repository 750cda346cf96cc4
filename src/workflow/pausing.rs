//! Blocking and unblocking.

use super::{
    Change, Purpose, Refusal, Result, Right, Turn, Verb, ownership,
    readiness::{self, Standing},
    require_active, transitions, wrong_status,
};
use crate::{
    format::record::Document,
    model::{Action, Object, Report, ReportId, Status, text::gist},
};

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
    change.report.blocked_on = on.map(|(other, _)| other.clone());
    if let Some((other, standing)) = on {
        if !matches!(standing, Standing::Unverified(_)) {
            return Err(Refusal::BlockNeverLifts {
                on: other.clone(),
                standing,
            });
        }
        change.object = Object::Blocker(other.clone());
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
        change.object = Object::Question(gist(question, 600));
        change.report.needs_human = None;
        change.report.attempts = 0;
    }
    ownership::require_worker_or_main(issue, turn, Right::Unblock)?;
    Ok(change)
}

/// The issue with its `blocked_on`. Earlier releases named the blocker only in the history.
pub fn with_blocker(document: &Document) -> Report {
    let mut issue = document.report().clone();
    if issue.status == Status::Blocked && issue.blocked_on.is_none() {
        issue.blocked_on = document
            .steps_in_force()
            .into_iter()
            .rfind(|event| matches!(event.action, Action::Blocked | Action::Unblocked))
            .and_then(|event| match event.object {
                Object::Blocker(id) => Some(id),
                _ => None,
            });
    }
    issue
}

/// Lifts a block now that `verified` is.
pub fn lift(issue: &Report, verified: &ReportId) -> Option<Change> {
    (readiness::waits_only_for(issue)? == verified).then(|| {
        Change::moving(issue, Action::Unblocked).because(&format!("{verified} is verified"))
    })
}

#[cfg(test)]
mod tests;
