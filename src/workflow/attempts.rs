//! The cap on attempts, at which an issue stops and asks a person.

use super::Turn;
use crate::{
    model::{Report, Role, Status, text::gist},
    wording::workflow as say,
};

/// What keeps going wrong.
pub enum Trouble {
    HandedBack { from: Role, to: Role },
    FailsVerification,
    NotDone,
    Reopened,
}

/// Counts a failed attempt, and at the cap blocks the issue with a question for a person.
pub fn count(issue: &mut Report, trouble: Trouble, latest: &str, turn: Turn<'_>) {
    issue.attempts += 1;
    if issue.attempts >= turn.settings.max_attempts.get() && issue.needs_human.is_none() {
        issue.status = Status::Blocked;
        issue.needs_human = Some(
            turn.settings
                .language
                .speak(|| question(issue, trouble, latest)),
        );
    }
}

fn question(issue: &Report, trouble: Trouble, latest: &str) -> String {
    let trouble = match trouble {
        Trouble::HandedBack { from, to } => say::keeps_coming_back(issue.attempts, from, to),
        Trouble::FailsVerification => say::keeps_failing(issue.attempts),
        Trouble::NotDone => say::still_not_done(issue.attempts),
        Trouble::Reopened => say::keeps_being_reopened(issue.attempts),
    };
    let mut allowed = issue.scope.clone();
    allowed.retain(|glob| !super::scope::is_exclusion(glob));
    let files = if issue.related_files.is_empty() {
        &allowed
    } else {
        &issue.related_files
    };
    let latest = gist(latest, 200);
    if files.is_empty() {
        say::ask_at_cap(trouble, latest)
    } else {
        say::ask_at_cap_with_files(trouble, gist(&files.join(", "), 200), latest)
    }
}
