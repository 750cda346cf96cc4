//! Rules that compare a report with what it was at an earlier revision.

use super::Hit;
use crate::{
    format::{record::Document, splice},
    model::{Action, Event, Kind, Role, Status},
    wording::check as say,
    workflow::{evidence, transitions},
};

pub struct Pair {
    pub before: Document,
    pub after: Option<Document>,
}

impl Pair {
    /// Both sides, if they have versions to compare.
    fn versioned(&self) -> Option<(&Document, &Document)> {
        Some((&self.before, self.after.as_ref()?)).filter(|(before, _)| before.report().version > 0)
    }
}

pub fn deleted(pair: &Pair) -> Option<Hit> {
    let before = &pair.before.record;
    pair.after
        .is_none()
        .then(|| Hit::at(&before.path, 1, say::deleted(before.report.handle())))
}

pub fn rolled_back(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let old = before.report().version;
    let new = after.report().version;
    if new < old {
        return Some(Hit::key(
            &after.record,
            "version",
            say::version_went_back(old, new),
        ));
    }
    let kept = after.history();
    let is_lost = |event: &Event| !kept.iter().any(|other| other.is_same_step(event));
    let lost = before
        .history_missing_from(after)
        .into_iter()
        .find(is_lost)?;
    Some(Hit::key(
        &after.record,
        "version",
        say::history_lost(lost.version, lost.gist(60)),
    ))
}

pub fn not_raised(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let old = splice::whole(&before.text);
    let new = splice::whole(&after.text);
    let is_changed = old.trim_start_matches(splice::BOM).trim_end()
        != new.trim_start_matches(splice::BOM).trim_end();
    let version = after.report().version;
    (is_changed && version == before.report().version)
        .then(|| Hit::key(&after.record, "version", say::version_not_raised(version)))
}

pub fn transition(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let old = before.report();
    let new = after.report();
    let did = |wanted: &[Action]| {
        after
            .history()
            .iter()
            .any(|event| event.version > old.version && wanted.contains(&event.action))
    };
    if old.status == new.status
        || did(&[
            Action::Merged,
            Action::Migrated,
            Action::Undid,
            Action::Unknown,
        ])
    {
        return None;
    }
    let hit = |message| Hit::key(&after.record, "status", message);
    let is_usable = |action| match action {
        Action::Dropped => new.dropped.is_some(),
        Action::Reopened => old.status != Status::Archived || did(&[Action::Reopened]),
        _ => true,
    };
    let needed = match new.kind {
        Kind::Issue => transitions::distance(old.status, new.status, is_usable),
        Kind::Solution | Kind::Summary => Some(1),
    };
    let Some(needed) = needed else {
        return Some(hit(say::not_reopened(old.status, new.status)));
    };
    let is_aside = |event: &&Event| {
        event.version > old.version
            && matches!(
                event.action,
                Action::Noted | Action::Edited | Action::Repaired | Action::Ran | Action::Redacted
            )
    };
    let writes = (new.version - old.version)
        .saturating_sub(after.history().iter().filter(is_aside).count() as u64);
    (writes < needed).then(|| {
        hit(say::too_few_steps(
            old.status,
            new.status,
            say::steps(writes as usize),
        ))
    })
}

pub fn unproven(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let old = before.report();
    let new = after.report();
    let was_closed = old.status.is_active() && !new.status.is_active() && new.dropped.is_none();
    let message = if was_closed
        && !new.checks.is_empty()
        && !new
            .evidence
            .iter()
            .any(|entry| evidence::is_captured(entry))
    {
        say::closed_without_checks()
    } else if old.gate.is_some()
        && !old.is_verified()
        && new.is_verified()
        && new.verified_by != Some(Role::MAIN)
    {
        say::closed_past_gate()
    } else {
        return None;
    };
    Some(Hit::key(&after.record, "status", message))
}
