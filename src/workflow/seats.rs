//! Keeps the roster true to the reports.

use super::{Refusal, Result, Turn};
use crate::model::{Identity, Report, Role, Seat, SeatStatus, Status, Time};

/// The role's seat, added as `missing` if it has none.
pub fn seat_of<'a>(seats: &'a mut Vec<Seat>, role: &Role, now: Time) -> &'a mut Seat {
    let index = seats
        .iter()
        .position(|seat| seat.role == *role)
        .unwrap_or_else(|| {
            seats.push(Seat::missing(role.clone(), now));
            seats.len() - 1
        });
    &mut seats[index]
}

pub fn require_seat_role(role: &Role) -> Result<()> {
    if role.is_main() {
        Err(Refusal::MainHasNoSeat)
    } else {
        Ok(())
    }
}

/// Seats the actor if the seat is its own, vacant or stale. A live seat stays with its holder.
pub fn sit(seat: &mut Seat, turn: Turn<'_>, is_stale: impl FnOnce(&Seat) -> bool) -> bool {
    let me = &turn.actor.identity;
    match seat.holder() {
        Some(holder) if holder.is_held_by(me) => {
            let known = Identity {
                thread_id: me.thread_id.clone().or(holder.thread_id),
                ..me.clone()
            };
            seat.bind(&known, turn.now);
        }
        Some(_) if !is_stale(seat) => return false,
        _ => seat.bind(me, turn.now),
    }
    true
}

/// Records one write in the seats of its author and of the report's owner.
pub fn after_write(
    seats: &mut Vec<Seat>,
    before: Option<&Report>,
    after: &Report,
    turn: Turn<'_>,
    is_stale: impl FnOnce(&Seat) -> bool,
) {
    if !turn.actor.is_main() {
        let seat = seat_of(seats, turn.actor.role(), turn.now);
        sit(seat, turn, is_stale);
        seat.last_report = Some(after.id.to_string());
    }
    if after.is_active_issue()
        && !after.owner.is_main()
        && turn.settings.roles.definition(&after.owner).is_some()
    {
        let seat = seat_of(seats, &after.owner, turn.now);
        if before.is_none_or(|before| before.owner != after.owner || !before.status.is_active()) {
            seat.handoff_source = Some(after.id.to_string());
        }
        if let Some(holder) = after.holder()
            && seat.is_absent()
        {
            seat.bind(&holder, after.claimed_at.unwrap_or(after.updated_at));
        }
    }
}

/// A held seat is `blocked` while its role has blocked work and no claim that can go on.
pub fn follow_blocks<'a>(seat: &mut Seat, active: impl Iterator<Item = &'a Report>) {
    if seat.holder().is_some() {
        let mut blocked = false;
        let mut working = false;
        for issue in active.filter(|issue| issue.owner == seat.role) {
            blocked |= issue.status == Status::Blocked;
            working |= issue.status == Status::Assigned && issue.is_claimed();
        }
        seat.status = if blocked && !working {
            SeatStatus::Blocked
        } else {
            SeatStatus::Active
        };
    }
}

/// A change by hand. `claim` is an issue that the role holds, if there is one.
pub fn set(
    seat: &mut Seat,
    status: Option<SeatStatus>,
    successor: Option<&str>,
    claim: Option<&str>,
    turn: Turn<'_>,
) -> Result<()> {
    if !turn.actor.is_main() && *turn.actor.role() != seat.role {
        return Err(Refusal::NotYourSeat {
            role: seat.role.clone(),
        });
    }
    let Some(status) = status else { return Ok(()) };
    if successor.is_some() || status != SeatStatus::Replaced {
        seat.replaced_by = successor.map(Into::into);
    }
    if (status == SeatStatus::Replaced) != seat.replaced_by.is_some() {
        return Err(Refusal::SuccessorMismatch);
    }
    if seat.holder().is_none() && status == SeatStatus::Active && *turn.actor.role() == seat.role {
        seat.bind(&turn.actor.identity, turn.now);
    }
    seat.status = status;
    match claim {
        Some(claim) if seat.is_absent() => Err(Refusal::SeatHoldsClaim {
            role: seat.role.clone(),
            claim: claim.into(),
            status,
        }),
        _ => Ok(()),
    }
}
