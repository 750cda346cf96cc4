//! A seat with how long its holder has been silent.

use crate::{model::Seat, workflow::liveness::Liveness};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct SeatState {
    #[serde(flatten)]
    pub seat: Seat,
    /// How long the holder has been silent, if that makes it stale.
    pub stale: Option<String>,
}

impl SeatState {
    pub fn of(seat: Seat, liveness: &Liveness<'_>) -> Self {
        Self {
            stale: liveness
                .stale_seat(&seat)
                .map(|silence| silence.to_string()),
            seat,
        }
    }
}
