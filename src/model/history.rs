//! What one write did to a report.

use super::{Identity, ReportId, Role, Time, agent::Cost, words::words};

words!(Action, "history action" {
    Created = "created", Assigned = "assigned", Reassigned = "reassigned", Claimed = "claimed", Recovered = "recovered",
    Released = "released", Noted = "noted", Edited = "edited", Blocked = "blocked", Unblocked = "unblocked",
    Resolved = "resolved", Verified = "verified", Rejected = "rejected", Reopened = "reopened", Dropped = "dropped",
    Archived = "archived", Revised = "revised", Repaired = "repaired", Migrated = "migrated", Merged = "merged",
    Restored = "restored", Ran = "ran", Undid = "undid", Redacted = "redacted", Landed = "landed",
    // Written by a later version. The event's object has its word.
    #[schemars(skip)] Unknown = "unknown",
});

/// What a step applied to. `format::event` spells it and reads it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Object {
    #[default]
    None,
    Origin(Origin),
    /// Of a claim on an issue that was not ready.
    EarlyOrigin(Origin),
    Blocker(ReportId),
    Owner(Role),
    /// The question that was answered.
    Question(String),
    /// The version whose step was taken back.
    Undone(u64),
    Cost(Cost),
    /// The name of the file that the issue was imported from.
    Plan(String),
    /// The names of the fields that were edited.
    Fields(Vec<String>),
    HandEdit,
    /// Words that this version does not understand, as they were written.
    Other(String),
    /// The same, after an action that it does not know either.
    Unknown {
        action: String,
        words: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub version: u64,
    pub at: Time,
    pub actor: Identity,
    pub action: Action,
    pub object: Object,
    /// The note, reason or result. May be empty.
    pub text: String,
}

/// The events that still count: none that was undone, and no undoing.
pub fn in_force(mut history: Vec<Event>) -> Vec<Event> {
    let undone: Vec<u64> = history.iter().filter_map(Event::undone_version).collect();
    history.retain(|event| event.action != Action::Undid && !undone.contains(&event.version));
    history
}

impl Event {
    /// What the call of an agent cost, if that is the step.
    pub fn cost(&self) -> Option<Cost> {
        let Object::Cost(cost) = &self.object else {
            return None;
        };
        Some(Cost {
            thread: cost.thread.as_deref().and_then(Cost::thread_id),
            ..*cost
        })
    }
    /// Whether the two are one step, whatever has become of its text.
    pub fn is_same_step(&self, other: &Self) -> bool {
        (self.version, self.at, &self.actor, self.action)
            == (other.version, other.at, &other.actor, other.action)
    }

    /// The version whose step this one took back.
    pub fn undone_version(&self) -> Option<u64> {
        match self.object {
            Object::Undone(version) => Some(version),
            _ => None,
        }
    }

    fn origin(&self) -> Option<&Origin> {
        match &self.object {
            Object::Origin(origin) | Object::EarlyOrigin(origin) => Some(origin),
            _ => None,
        }
    }
}

/// Where a step was taken: enough for the next worker to find the work, and no machine path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub branch: Option<String>,
    pub commit: Option<String>,
}

impl Origin {
    /// The branch on which the issue was last resolved.
    pub fn of_result(history: &[Event]) -> Option<&str> {
        history
            .iter()
            .rfind(|event| event.action == Action::Resolved)?
            .origin()?
            .branch
            .as_deref()
    }

    /// That of the latest claim, but with the commit at which the work first began.
    pub fn of(history: &[Event]) -> Self {
        let round = history
            .rsplit(|event| matches!(event.action, Action::Reopened | Action::Released))
            .next()
            .unwrap_or_default();
        let origins = round
            .iter()
            .filter(|event| matches!(event.action, Action::Claimed | Action::Recovered))
            .filter_map(Event::origin);
        let commit = origins.clone().find_map(|origin| origin.commit.clone());
        Self {
            branch: origins.rev().find_map(|origin| origin.branch.clone()),
            commit: commit.filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit())),
        }
    }
}
