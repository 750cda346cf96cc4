//! The commands that look back and take back: `log`, `undo`, `restore` and `redact`.

use super::{
    Spec,
    args::{flag, id, option},
};
use crate::{
    commands::{self, restore::Winner},
    model::{Handle, limits},
    query,
};

pub(super) const RESTORE: Spec = Spec {
    name: "restore",
    about: "Write the files that git or a crash took back, from the journal",
    example: "teamctl restore",
    args: |command| {
        command.args([
            id().required(false)
                .help("Only this report; in a conflict, the journal's side wins"),
            flag(
                "forget",
                "Accept the files as they are instead; a claim only by its holder or Main Thread",
            ),
        ])
    },
    run: |call| {
        let winner = if call.flag("forget") {
            Winner::Files
        } else {
            Winner::Journal
        };
        call.show(commands::restore::restore(
            call.context()?,
            call.one("id", Handle::parse)?.as_ref(),
            winner,
        ))
    },
};

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "log",
        about: "List the latest steps, on one report or on all",
        example: "teamctl log --limit 50",
        args: |command| {
            command.args([
                id().required(false),
                option("limit", "N", "How many; default: 20, or all of one report"),
            ])
        },
        run: |call| {
            call.show(query::log::log(
                call.context()?,
                call.one("id", Handle::parse)?.as_ref(),
                call.number("limit")?,
            ))
        },
    },
    Spec {
        name: "undo",
        about: "Take back your last step, as a new version",
        example: "teamctl undo --as dev --agent dev-1",
        args: |command| command.arg(id().required(false).help("Your last step on this report")),
        run: |call| {
            call.show(commands::undo::undo(
                call.context()?,
                call.one("id", Handle::parse)?.as_ref(),
            ))
        },
    },
    RESTORE,
    Spec {
        name: "redact",
        about: "Remove a text from every report, the journal and the logs",
        example: "teamctl redact --text-file leaked.txt",
        args: |command| {
            command.arg(
                option(
                    "text-file",
                    "FILE",
                    "The file that holds the text, or `-` for standard input",
                )
                .required(true),
            )
        },
        run: |call| {
            call.show(commands::redact::redact(
                call.context()?,
                &call.read(call.required("text-file"), limits::REPORT_BYTES)?,
            ))
        },
    },
];
