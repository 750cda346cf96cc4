//! The commands for ledgers in several places: `merge` and `sync`.

use super::call::{Call, Perform};
use crate::{
    context::Context,
    model::Result,
    render::Output,
    sharing,
    workflow::merging::{Picks, Side},
};

/// What a pick without an id stands for.
const ALL: &str = "*";

fn picks(ours: &[String], theirs: &[String]) -> Result<Picks> {
    let sides = [(ours, Side::Ours), (theirs, Side::Theirs)];
    Picks::new(sides.into_iter().flat_map(|(ids, side)| {
        ids.iter()
            .map(move |id| ((id != ALL).then_some(id.as_str()), side))
    }))
}

#[derive(clap::Args)]
pub struct Merge {
    /// In a conflict take HEAD's side, for this report or with no ID for all
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = ALL)]
    ours: Vec<String>,
    /// The same for the incoming side
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = ALL)]
    theirs: Vec<String>,
}

impl Perform for Merge {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = Context::in_own_checkout(&call.options()?)?;
        let settled = sharing::merge::merge(&context, &picks(&self.ours, &self.theirs)?)?;
        Ok(call.show_in(&context, settled))
    }
}

#[derive(clap::Args)]
pub struct Sync {
    /// In a conflict take this clone's side, for this report or with no ID for all
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = ALL)]
    ours: Vec<String>,
    /// The same for the remote's side
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = ALL)]
    theirs: Vec<String>,
}

impl Perform for Sync {
    fn perform(self, call: &Call) -> Result<Output> {
        call.show(sharing::sync::sync(
            call.context()?,
            &picks(&self.ours, &self.theirs)?,
        ))
    }
}
