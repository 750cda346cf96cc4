//! What one write did to a report.

use super::{Identity, Time, words::words};
use schemars::JsonSchema;
use serde::Serialize;

words!(Action, "history action" {
    Created = "created", Assigned = "assigned", Reassigned = "reassigned", Claimed = "claimed", Recovered = "recovered",
    Released = "released", Noted = "noted", Edited = "edited", Blocked = "blocked", Unblocked = "unblocked",
    Resolved = "resolved", Verified = "verified", Rejected = "rejected", Reopened = "reopened", Dropped = "dropped",
    Archived = "archived", Revised = "revised", Repaired = "repaired", Migrated = "migrated", Merged = "merged",
    Restored = "restored",
});

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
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

impl Event {
    /// The action, its object and the start of its text, for messages.
    pub fn gist(&self, bytes: usize) -> String {
        let object = if self.object.is_empty() { String::new() } else { format!(" {}", self.object) };
        let text =
            if self.text.is_empty() { String::new() } else { format!(": {}", super::text::gist(&self.text, bytes)) };
        format!("{}{object}{text}", self.action)
    }
}
