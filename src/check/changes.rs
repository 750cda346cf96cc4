//! Rules that compare a report with what it was at an earlier revision.

use super::Hit;
use crate::{
    format::{record::Document, splice},
    model::{Action, Event, Kind, Role, Status},
    workflow::evidence,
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
    pair.after.is_none().then(|| {
        Hit::at(
            &before.path,
            1,
            format!("{} was deleted", before.report.handle()),
        )
    })
}

pub fn rolled_back(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let (old, new) = (before.report().version, after.report().version);
    if new < old {
        return Some(Hit::key(
            &after.record,
            "version",
            format!("the version went back from {old} to {new}"),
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
        format!("the history has lost v{}: {}", lost.version, lost.gist(60)),
    ))
}

pub fn not_raised(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let (old, new) = (splice::whole(&before.text), splice::whole(&after.text));
    let is_changed = old.trim_start_matches(splice::BOM).trim_end()
        != new.trim_start_matches(splice::BOM).trim_end();
    let version = after.report().version;
    (is_changed && version == before.report().version).then(|| {
        Hit::key(
            &after.record,
            "version",
            format!("the report changed, but is still at version {version}"),
        )
    })
}

pub fn transition(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let (old, new) = (before.report(), after.report());
    let did = |wanted: &[Action]| {
        after
            .history()
            .iter()
            .any(|event| event.version > old.version && wanted.contains(&event.action))
    };
    let needed = match (old.status, new.status) {
        _ if old.status == new.status
            || did(&[Action::Merged, Action::Migrated, Action::Undid]) =>
        {
            0
        }
        _ if new.kind != Kind::Issue => 1,
        (Status::Archived, _) if !did(&[Action::Reopened]) => u64::MAX,
        (_, Status::Archived) if new.dropped.is_some() => 1,
        (Status::Open, Status::Blocked | Status::Archived)
        | (Status::Assigned, Status::Archived) => 2,
        (Status::Blocked, Status::Resolved | Status::Open) => 2,
        (Status::Blocked, Status::Archived) => 3,
        _ => 1,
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
        let how = if needed == u64::MAX {
            "without being reopened".into()
        } else {
            format!(
                "in {}",
                crate::model::text::counted(writes as usize, "step")
            )
        };
        Hit::key(
            &after.record,
            "status",
            format!("it went from {} to {} {how}", old.status, new.status),
        )
    })
}

pub fn unproven(pair: &Pair) -> Option<Hit> {
    let (before, after) = pair.versioned()?;
    let (old, new) = (before.report(), after.report());
    let was_closed = old.status.is_active() && !new.status.is_active() && new.dropped.is_none();
    let skipped = if was_closed
        && !new.checks.is_empty()
        && !new
            .evidence
            .iter()
            .any(|entry| evidence::is_captured(entry))
    {
        "a run of its checks"
    } else if old.gate.is_some()
        && !old.is_verified()
        && new.is_verified()
        && new.verified_by != Some(Role::MAIN)
    {
        "Main Thread's verification, which its gate asks for"
    } else {
        return None;
    };
    Some(Hit::key(
        &after.record,
        "status",
        format!("it was closed without {skipped}"),
    ))
}
