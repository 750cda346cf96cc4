//! The commands about the team: `init`, `resume`, `seat`, `wait` and `completions`.

use super::{
    Spec,
    args::{Prose, flag, id, one_of, option, positional},
};
use crate::{
    commands,
    model::{Handle, Language, Line, SeatStatus, settings::Layout},
    render::{self, Output},
};
use clap_complete::Shell;

pub(super) const SEAT: &[Spec] = &[
    Spec {
        name: "list",
        about: "List the seats, with holder and liveness",
        example: "teamctl seat list",
        args: |command| command,
        run: |call| call.show(commands::seat::list(call.context()?)),
    },
    Spec {
        name: "set",
        about: "Add a role's seat or change it",
        example: "teamctl seat set design --status inactive --notes \"No UI work this round\"",
        args: |command| {
            command
                .args([
                    positional("role", "ROLE", "The seat's role"),
                    one_of::<SeatStatus>(option("status", "STATUS", "The new status")),
                ])
                .prose(option("notes", "TEXT", "What the next holder should know"))
                .arg(option(
                    "replaced-by",
                    "NAME",
                    "The successor; implies --status replaced",
                ))
        },
        run: |call| {
            let (notes, successor) = (
                call.text("notes")?,
                call.one("replaced-by", |name| Line::new(name))?,
            );
            call.show(commands::seat::set(
                call.context()?,
                call.required("role"),
                call.choice("status")?,
                notes.as_ref(),
                successor.as_ref(),
            ))
        },
    },
];

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "init",
        about: "Set up the ledger in this project; safe to repeat",
        example: "teamctl init --lang zh",
        args: |command| {
            command
                .arg(flag(
                    "branch",
                    "Version the ledger on the branch teamctl-ledger, and ignore it on all others",
                ))
                .arg(one_of::<Language>(option(
                    "lang",
                    "LANG",
                    "The language of reports and of the block in AGENTS.md",
                )))
        },
        run: |call| {
            let (context, outcome) = commands::init::init(
                &call.options()?,
                call.choice("lang")?,
                call.flag("branch").then_some(Layout::Branch),
            )?;
            Ok(call.show_in(&context, outcome))
        },
    },
    Spec {
        name: "resume",
        about: "Recover your seat in a new thread, and get a briefing",
        example: "teamctl resume --as dev --agent dev-1",
        args: |command| {
            command.args([
                option(
                    "takeover",
                    "HOLDER",
                    "Take over from this agent id, thread id or issue",
                ),
                option(
                    "budget",
                    "BYTES",
                    "The most that the briefing may take; default: 4000",
                ),
                flag("peek", "Only brief; write nothing"),
            ])
        },
        run: |call| {
            let request = commands::resume::Resume {
                takeover: call.word("takeover").map(Into::into),
                budget: call.number("budget")?,
                peek: call.flag("peek"),
            };
            call.show(commands::resume::resume(
                if request.peek {
                    call.quiet_context()?
                } else {
                    call.watchful_context()?
                },
                &request,
            ))
        },
    },
    Spec {
        name: "wait",
        about: "Sleep until an issue changes or, with no id, until something needs you",
        example: "teamctl wait login-loop@3 --timeout 10m",
        args: |command| {
            command.args([
                id().required(false),
                option(
                    "timeout",
                    "DURATION",
                    "Give up after this long, with exit status 5",
                ),
            ])
        },
        run: |call| {
            call.show(commands::wait::wait(
                call.context()?,
                call.one("id", Handle::parse)?.as_ref(),
                call.span("timeout")?,
            ))
        },
    },
    Spec {
        name: "completions",
        about: "Print a shell's completion script",
        example: "teamctl completions bash",
        args: |command| {
            command.arg(positional("shell", "SHELL", "The shell").value_parser([
                "bash",
                "elvish",
                "fish",
                "powershell",
                "zsh",
            ]))
        },
        run: |call| {
            let mut script = Vec::new();
            let shell: Shell = call
                .required("shell")
                .parse()
                .expect("clap offers only shells");
            clap_complete::generate(shell, &mut super::command(), "teamctl", &mut script);
            let script = String::from_utf8_lossy(&script).into_owned();
            Ok(Output::plain(if call.is_json() {
                render::to_json(&serde_json::json!({ "script": script }))
            } else {
                script
            }))
        },
    },
];
