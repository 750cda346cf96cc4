//! One role's entry in the roster.

use super::{Identity, Role, SeatStatus, Time};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Seat {
    pub role: Role,
    pub status: SeatStatus,
    pub agent_id: Option<String>,
    pub thread_id: Option<String>,
    pub created_at: Time,
    pub last_seen: Time,
    pub handoff_source: Option<String>,
    pub last_report: Option<String>,
    pub rebuild_on_new_thread: bool,
    pub replaced_by: Option<String>,
    pub notes: Option<String>,
}

impl Seat {
    pub fn missing(role: Role, now: Time) -> Self {
        Self {
            role,
            status: SeatStatus::Missing,
            agent_id: None,
            thread_id: None,
            created_at: now,
            last_seen: now,
            handoff_source: None,
            last_report: None,
            rebuild_on_new_thread: true,
            replaced_by: None,
            notes: None,
        }
    }

    pub fn holder(&self) -> Option<Identity> {
        match self.status {
            SeatStatus::Active | SeatStatus::Blocked => Some(Identity {
                role: self.role.clone(),
                agent_id: self.agent_id.clone(),
                thread_id: self.thread_id.clone(),
            }),
            SeatStatus::Inactive
            | SeatStatus::Rebuilding
            | SeatStatus::Replaced
            | SeatStatus::Missing => None,
        }
    }

    /// Whether the seat says that nobody does this role's work, which a claimed issue contradicts.
    pub fn is_absent(&self) -> bool {
        matches!(self.status, SeatStatus::Missing | SeatStatus::Replaced)
    }

    pub fn vacate(&mut self) {
        self.status = SeatStatus::Inactive;
        self.agent_id = None;
        self.thread_id = None;
    }

    pub fn bind(&mut self, holder: &Identity, seen: Time) {
        if self.holder().is_none() {
            self.status = SeatStatus::Active;
        }
        (self.agent_id, self.thread_id) = (holder.agent_id.clone(), holder.thread_id.clone());
        (self.last_seen, self.replaced_by) = (seen, None);
    }
}
