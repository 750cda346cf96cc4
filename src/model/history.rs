//! What one write did to a report.

use super::{Identity, Time, credentials::MARK, words::words};
use schemars::JsonSchema;
use serde::Serialize;

words!(Action, "history action" {
    Created = "created", Assigned = "assigned", Reassigned = "reassigned", Claimed = "claimed", Recovered = "recovered",
    Released = "released", Noted = "noted", Edited = "edited", Blocked = "blocked", Unblocked = "unblocked",
    Resolved = "resolved", Verified = "verified", Rejected = "rejected", Reopened = "reopened", Dropped = "dropped",
    Archived = "archived", Revised = "revised", Repaired = "repaired", Migrated = "migrated", Merged = "merged",
    Restored = "restored", Ran = "ran", Undid = "undid", Redacted = "redacted",
});

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Event {
    pub version: u64,
    pub at: Time,
    #[serde(flatten)]
    pub actor: Identity,
    pub action: Action,
    /// What the action applied to, such as `to Development Agent`. May be empty.
    pub object: String,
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
    /// Whether the two are one step, whatever has become of its text.
    pub fn is_same_step(&self, other: &Self) -> bool {
        (self.version, self.at, &self.actor, self.action)
            == (other.version, other.at, &other.actor, other.action)
    }

    /// Whether the two have one text, apart from what was redacted.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let is_redacted = |event: &Self| event.text.contains(MARK) || event.object.contains(MARK);
        (&self.object, &self.text) == (&other.object, &other.text)
            || is_redacted(self)
            || is_redacted(other)
    }

    /// The version whose step this one took back.
    pub fn undone_version(&self) -> Option<u64> {
        if self.action == Action::Undid {
            self.object.strip_prefix('v')?.parse().ok()
        } else {
            None
        }
    }
    /// The action, its object and the start of its text, for messages.
    pub fn gist(&self, bytes: usize) -> String {
        let object = if self.object.is_empty() {
            String::new()
        } else {
            format!(" {}", self.object)
        };
        let text = if self.text.is_empty() {
            String::new()
        } else {
            format!(": {}", super::text::gist(&self.text, bytes))
        };
        format!("{}{object}{text}", self.action)
    }
}

/// Where a step was taken: enough for the next worker to find the work, and no machine path.
#[derive(Clone, Debug, Default)]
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
            .object
            .strip_prefix("on ")
    }

    /// That of the latest claim, but with the commit at which the work first began.
    pub fn of(history: &[Event]) -> Self {
        let round = history
            .rsplit(|event| matches!(event.action, Action::Reopened | Action::Released))
            .next()
            .unwrap_or_default();
        let claims = round
            .iter()
            .filter(|event| matches!(event.action, Action::Claimed | Action::Recovered));
        let after = |word: &str, event: &Event| {
            let words: Vec<&str> = event.object.split(' ').collect();
            words
                .chunks_exact(2)
                .find(|pair| pair[0] == word)
                .map(|pair| pair[1].to_owned())
        };
        let commit = claims.clone().find_map(|event| after("at", event));
        Self {
            branch: claims.rev().find_map(|event| after("on", event)),
            commit: commit.filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit())),
        }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let branch = self.branch.iter().map(|branch| format!("on {branch}"));
        let commit = self
            .commit
            .iter()
            .map(|commit| format!("at {}", commit.get(..12).unwrap_or(commit)));
        f.write_str(&branch.chain(commit).collect::<Vec<_>>().join(" "))
    }
}
