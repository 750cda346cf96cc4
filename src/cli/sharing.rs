//! The commands for ledgers in several places: `where`, `merge` and `sync`.

use super::{Call, Spec, args::repeated};
use crate::{
    commands,
    context::Context,
    model::Result,
    sharing,
    workflow::merging::{Picks, Side},
};
use clap::Command;

/// What a pick without an id stands for.
const ALL: &str = "*";

fn pick_flags(command: Command, ours: &'static str, theirs: &'static str) -> Command {
    command.args([("ours", ours), ("theirs", theirs)].map(|(name, help)| {
        repeated(name, "ID", help)
            .num_args(0..=1)
            .default_missing_value(ALL)
    }))
}

fn picks(call: &Call<'_>) -> Result<Picks> {
    let named = |name, side| {
        call.words(name)
            .map(move |id| (Some(id).filter(|id| *id != ALL), side))
    };
    Picks::new(named("ours", Side::Ours).chain(named("theirs", Side::Theirs)))
}

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "where",
        about: "Say which ledger is in use, and why",
        example: "teamctl where",
        args: |command| command,
        run: |call| call.show(Ok(commands::locate::locate(call.watchful_context()?))),
    },
    Spec {
        name: "merge",
        about: "Settle the ledger's conflicts after git has stopped in a merge, squash, rebase, cherry-pick or stash pop",
        example: "teamctl merge --theirs login-loop",
        args: |command| {
            pick_flags(
                command,
                "In a conflict take HEAD's side, for this report or with no ID for all",
                "The same for the incoming side",
            )
        },
        run: |call| {
            let context = Context::in_own_checkout(&call.options()?)?;
            Ok(call.show_in(&context, sharing::merge::merge(&context, &picks(call)?)?))
        },
    },
    Spec {
        name: "sync",
        about: "Exchange the ledger with other clones, through the remote in the settings or the ledger's own branch",
        example: "teamctl sync",
        args: |command| {
            pick_flags(
                command,
                "In a conflict take this clone's side, for this report or with no ID for all",
                "The same for the remote's side",
            )
        },
        run: |call| call.show(sharing::sync::sync(call.context()?, &picks(call)?)),
    },
];
