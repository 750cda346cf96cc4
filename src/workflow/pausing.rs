//! Blocking, unblocking, and the cap on attempts.

use super::{Change, Turn, ownership, readiness::Standing, require_active, wrong_status};
use crate::model::{Action, Code, Event, Report, ReportId, Result, Status, text::gist};

pub fn block(
    issue: &Report,
    reason: &str,
    on: Option<(&ReportId, Standing)>,
    ask: Option<&str>,
    turn: Turn<'_>,
) -> Result<Change> {
    ownership::require_holder(issue, turn, "blocked")?;
    if issue.status != Status::Assigned {
        return Err(wrong_status(issue, "blocked again"));
    }
    let mut change = Change::new(issue, Action::Blocked).because(reason);
    change.report.status = Status::Blocked;
    change.report.needs_human = ask.map(Into::into);
    if let Some((other, standing)) = on {
        if !matches!(standing, Standing::Unverified(_)) {
            return Code::Forbidden.fail(
                format!("{other} {standing}, so a block on it would never lift"),
                "name an unfinished issue, or leave out --on",
            );
        }
        change.object = format!("on {other}");
        if !issue.depends_on.contains(other) {
            change.report.depends_on.push(other.clone());
        }
    }
    Ok(change)
}

pub fn unblock(issue: &Report, answer: &str, turn: Turn<'_>) -> Result<Change> {
    require_active(issue, "unblocked")?;
    if issue.status != Status::Blocked {
        return Code::Forbidden.fail(
            format!("{} is {}, not blocked", issue.id, issue.status),
            format!("see where it stands: teamctl report show {}", issue.id),
        );
    }
    let mut change = Change::new(issue, Action::Unblocked).because(answer);
    if let Some(question) = &issue.needs_human {
        turn.actor
            .require_stated("answer a question that waits for a person")?;
        if !turn.actor.is_main() {
            let hint = format!(
                "a person answers with: teamctl report unblock {} --answer TEXT --as main",
                issue.handle()
            );
            return Code::Forbidden.fail(
                format!("{} waits for a person: {}", issue.id, gist(question, 200)),
                hint,
            );
        }
        // The question leaves the front matter here, so the history keeps it beside its answer.
        change.object = format!("answering “{}”", gist(question, 600));
        (change.report.needs_human, change.report.attempts) = (None, 0);
    }
    ownership::require_worker_or_main(issue, turn, "unblock")?;
    change.report.status = Status::Assigned;
    Ok(change)
}

/// The issue that the current block waits for, if `--on` named one.
pub fn blocked_on(history: &[Event]) -> Option<ReportId> {
    let last = history
        .iter()
        .rfind(|event| matches!(event.action, Action::Blocked | Action::Unblocked))?;
    last.object.strip_prefix("on ").map(ReportId::named_by)
}

/// Lifts a block now that `verified` is. A question for a person still needs its answer.
pub fn lift(issue: &Report, history: &[Event], verified: &ReportId) -> Option<Change> {
    let waits = issue.status == Status::Blocked
        && issue.needs_human.is_none()
        && blocked_on(history).as_ref() == Some(verified);
    waits.then(|| {
        let mut change =
            Change::new(issue, Action::Unblocked).because(&format!("{verified} is verified"));
        change.report.status = Status::Assigned;
        change
    })
}

/// Counts a failed attempt, and at the cap blocks the issue with a question for a person.
pub fn count_attempt(issue: &mut Report, trouble: &str, latest: &str, turn: Turn<'_>) {
    issue.attempts += 1;
    if issue.attempts < turn.settings.max_attempts.get() || issue.needs_human.is_some() {
        return;
    }
    let files = if issue.related_files.is_empty() {
        &issue.scope
    } else {
        &issue.related_files
    };
    let files = if files.is_empty() {
        String::new()
    } else {
        format!(" Files: {}.", gist(&files.join(", "), 200))
    };
    issue.status = Status::Blocked;
    issue.needs_human = Some(format!(
        "After {} attempts {trouble}. Retry with guidance, reassign or drop?{files} Latest: {}",
        issue.attempts,
        gist(latest, 200)
    ));
}
