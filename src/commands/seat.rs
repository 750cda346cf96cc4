//! `seat list` and `seat set`.

use crate::{
    context::Context,
    model::{Code, Line, Result, Seat, SeatStatus, Text},
    query::seats::SeatState,
    store::beats,
    workflow::{liveness::Liveness, seats},
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Seats {
    pub seats: Vec<SeatState>,
}

#[derive(Serialize, JsonSchema)]
pub struct SeatSet {
    pub seat: SeatState,
}

pub fn list(context: &Context) -> Result<Seats> {
    let liveness = Liveness {
        beats: beats::read(context.root()),
        turn: context.turn(),
    };
    let seats = context.read()?.roster()?.seats();
    Ok(Seats {
        seats: seats
            .into_iter()
            .map(|seat| SeatState::of(seat, &liveness))
            .collect(),
    })
}

pub fn set(
    context: &Context,
    role: &str,
    status: Option<SeatStatus>,
    notes: Option<&Text>,
    replaced_by: Option<&Line>,
) -> Result<SeatSet> {
    let role = context.role(role)?;
    seats::require_seat_role(&role)?;
    let status = status.or(replaced_by.map(|_| SeatStatus::Replaced));
    context.write(|transaction| {
        let turn = transaction.turn;
        let claim = transaction
            .taken_issues()?
            .iter()
            .find(|issue| issue.is_claimed() && issue.owner == role)
            .map(|issue| issue.handle());
        let is_new = transaction.seats.iter().all(|seat| seat.role != role);
        let seat = seats::seat_of(&mut transaction.seats, &role, turn.now);
        let before = seat.clone();
        seats::set(
            seat,
            status,
            replaced_by.map(|name| &**name),
            claim.as_deref(),
            turn,
        )?;
        seat.notes = notes.map(ToString::to_string).or(seat.notes.take());
        if *seat == before && !is_new && status.is_none() && notes.is_none() {
            return Code::Usage.fail(
                format!("that would change nothing in the seat of {role}"),
                "give --status, --notes or --replaced-by",
            );
        }
        let seat = seat.clone();
        transaction.count_seats_as_step();
        Ok(SeatSet {
            seat: SeatState::of(seat, transaction.liveness()),
        })
    })
}
