//! When a holder was last heard from, and whether that makes it stale.

use super::Turn;
use crate::model::{Event, Identity, Report, Role, Seat, Span, Time};
use serde::{Deserialize, Serialize};

/// A sign of life. A host's hook knows the thread but not the role.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heartbeat {
    pub role: Option<Role>,
    pub agent_id: Option<String>,
    pub thread_id: Option<String>,
    pub at: Time,
}

impl Heartbeat {
    fn is_from(&self, holder: &Identity) -> bool {
        match &self.role {
            Some(role) => holder.is_held_by(&Identity {
                role: role.clone(),
                agent_id: self.agent_id.clone(),
                thread_id: self.thread_id.clone(),
            }),
            None => holder.thread_id.is_some() && holder.thread_id == self.thread_id,
        }
    }
}

pub struct Liveness<'a> {
    pub beats: Vec<Heartbeat>,
    pub turn: Turn<'a>,
}

impl Liveness<'_> {
    /// How long the holder has been silent, if that is long enough to make it stale.
    fn stale(&self, holder: &Identity, recorded: Time) -> Option<Span> {
        let is_long = |seen: Time| {
            Some(self.turn.now.since(seen))
                .filter(|silence| *silence >= self.turn.settings.stale_after)
        };
        is_long(recorded)?;
        is_long(
            self.beats
                .iter()
                .filter(|beat| beat.is_from(holder))
                .map(|beat| beat.at)
                .fold(recorded, Time::max),
        )
    }

    pub fn stale_seat(&self, seat: &Seat) -> Option<Span> {
        self.stale(&seat.holder()?, seat.last_seen)
    }

    pub fn is_live_seat(&self, seat: &Seat) -> bool {
        seat.holder().is_some() && self.stale_seat(seat).is_none()
    }

    /// `history` is asked for only when nothing else shows life, as in a fresh clone.
    pub fn stale_claim(
        &self,
        issue: &Report,
        seats: &[Seat],
        history: impl FnOnce() -> Vec<Event>,
    ) -> Option<Span> {
        let holder = issue.holder()?;
        let seated = seats.iter().filter(|seat| {
            seat.holder()
                .is_some_and(|seated| holder.is_held_by(&seated))
        });
        let recorded = seated
            .map(|seat| seat.last_seen)
            .fold(issue.claimed_at.unwrap_or(issue.updated_at), Time::max);
        let silence = self.stale(&holder, recorded)?;
        if issue.updated_at <= recorded {
            return Some(silence);
        }
        self.stale(
            &holder,
            history()
                .iter()
                .filter(|event| holder.is_held_by(&event.actor))
                .map(|event| event.at)
                .fold(recorded, Time::max),
        )
    }
}
