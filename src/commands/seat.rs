//! `seat list` and `seat set`.

use crate::{
    commands::Request,
    context::Context,
    model::{Code, Line, Result, SeatStatus, Text},
    query::seats::SeatState,
    store::heartbeats,
    wording::commands as say,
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

#[derive(clap::Args)]
pub struct ListSeats {}

impl Request for ListSeats {
    type Outcome = Seats;

    fn run(&self, context: &Context) -> Result<Seats> {
        let liveness = Liveness {
            beats: heartbeats::read(context.root()),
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
}

#[derive(clap::Args)]
pub struct SetSeat {
    /// The seat's role
    pub role: String,
    /// The new status
    #[arg(long)]
    pub status: Option<SeatStatus>,
    /// What the next holder should know
    #[arg(long, value_name = "TEXT")]
    pub notes: Option<Text>,
    /// The successor; implies --status replaced
    #[arg(long, value_name = "NAME")]
    pub replaced_by: Option<Line>,
}

impl Request for SetSeat {
    type Outcome = SeatSet;

    fn run(&self, context: &Context) -> Result<SeatSet> {
        let notes = self.notes.as_ref();
        let replaced_by = self.replaced_by.as_ref();
        let role = context.role(&self.role)?;
        seats::require_seat_role(&role)?;
        let status = self.status.or(replaced_by.map(|_| SeatStatus::Replaced));
        context.write(|transaction| {
            let turn = transaction.turn;
            let claim = transaction
                .taken_issues()?
                .iter()
                .find(|issue| issue.is_claimed() && issue.owner == role)
                .map(|issue| issue.handle());
            let is_new = transaction.seats().iter().all(|seat| seat.role != role);
            let seat = transaction.seat_of(&role);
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
                return Code::Usage.fail(say::seat_unchanged(&role), say::give_seat_values());
            }
            let seat = seat.clone();
            transaction.count_seats_as_step();
            Ok(SeatSet {
                seat: SeatState::of(seat, transaction.liveness()),
            })
        })
    }
}
