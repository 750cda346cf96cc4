//! Taking a step back. The ledger only moves forward, so the result is a new version, and the
//! history keeps both the step and its undoing.

use super::{Change, Later, Refusal, Result, merging};
use crate::{
    format::record::Document,
    model::{
        Action, Error, Event, Identity, Kind, Object, Report, Settings, Status, Verification,
        history,
    },
    wording::workflow as say,
};

/// Whether `me` took a step that `actor` is recorded for. A worker with a name keeps it across threads.
pub fn is_own(actor: &Identity, me: &Identity) -> bool {
    actor.role == me.role
        && actor.agent_id == me.agent_id
        && (actor.agent_id.is_some() || actor.thread_id == me.thread_id)
}

/// The step that made this version, unless it has been undone or is itself an undoing.
pub fn step_in_force(now: &Document, version: u64) -> Option<Event> {
    history::in_force(now.history())
        .into_iter()
        .rfind(|event| event.version == version)
}

/// The error for a step on which something outside its report rests. `how` says what.
pub fn built_on(report: &Report, step: &Event, how: &str) -> Error {
    overtaken(report, step, Later::Elsewhere(how.into())).into()
}

fn overtaken(report: &Report, step: &Event, by: Later) -> Refusal {
    Refusal::BuiltOn {
        id: report.id.clone(),
        step: step.clone().into(),
        by,
    }
}

/// Whether `other` rests on what a step did, which took `before` to `after`.
pub fn rests_on(other: &Report, step: &Event, before: Option<&Report>, after: &Report) -> bool {
    let Some(before) = before else {
        return other.links().any(|(_, id)| *id == after.id);
    };
    let has_begun = other.kind == Kind::Summary || other.claimed_at.is_some_and(|at| at >= step.at);
    after.is_verified()
        && !before.is_verified()
        && has_begun
        && other.depends_on.contains(&after.id)
}

/// The change that takes `step` back, and the document to write it into. The step took `before` to `after`.
pub fn undo(
    step: &Event,
    before: Option<&Document>,
    after: &Document,
    now: &Document,
    settings: &Settings,
) -> Result<(Change, Document)> {
    let report = now.report();
    if matches!(
        step.action,
        Action::Migrated | Action::Repaired | Action::Redacted | Action::Ran | Action::Unknown
    ) {
        return Err(Refusal::Irreversible {
            id: report.id.clone(),
            step: step.clone().into(),
        });
    }
    if let Some(later) = history::in_force(now.history())
        .iter()
        .find(|event| event.version > step.version)
    {
        return Err(overtaken(report, step, Later::Step(later.clone().into())));
    }
    let (undone, text) = match before {
        Some(before) => merging::report::revert(before, after, now, settings)
            .map_err(|_| overtaken(report, step, Later::HandEdit))?,
        None => (withdrawn(report, settings), now.clone()),
    };
    let change = Change {
        object: Object::Undone(step.version),
        ..Change::new(&undone, Action::Undid)
    };
    Ok((change.because(step.word()), text))
}

/// No report is deleted, so one that should not have been made stays, and claims nothing.
fn withdrawn(report: &Report, settings: &Settings) -> Report {
    let mut report = report.clone();
    report.verification = Verification::NotApplicable;
    match report.kind {
        Kind::Issue => {
            report.status = Status::Archived;
            report.dropped = Some(settings.language.speak(say::filing_undone));
        }
        Kind::Summary => {
            report.status = Status::Archived;
            report.depends_on.clear();
        }
        // The issue's next result goes into it.
        Kind::Solution => {}
    }
    report
}

#[cfg(test)]
mod tests;
