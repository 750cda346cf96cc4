//! The commands for agent hosts: `setup`, `hook` and `mcp`.

use super::{
    Spec,
    args::{flag, one_of, positional},
};
use crate::{
    context::Options,
    hosts::{self, setup::Host},
    model::{Word, limits},
    render::{self, Output},
};

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "setup",
        about: "Install the skill, hooks and MCP server for this project",
        example: "teamctl setup codex claude",
        args: |command| {
            command.args([
                one_of::<Host>(
                    positional("host", "HOST", "The agent host").action(clap::ArgAction::Append),
                ),
                flag("remove", "Take away exactly what setup added"),
            ])
        },
        run: |call| {
            call.show(hosts::setup::setup(
                call.context()?,
                &call.all("host", Host::parse)?,
                call.flag("remove"),
            ))
        },
    },
    Spec {
        name: "hook",
        about: "Answer one hook event of Codex or Claude Code, read from standard input",
        example: "teamctl hook",
        args: |command| command,
        run: |call| {
            let answer = || {
                // The host's own variables can be those of an outer host; the event has the right id.
                let options = Options {
                    thread: std::env::var("TEAMCTL_THREAD").ok(),
                    ..call.options().ok()?
                };
                crate::hook::hook(options, &call.read("-", limits::FILE_BYTES).ok()?)
            };
            Ok(Output::plain(
                answer()
                    .map(|answer| render::to_json(&answer))
                    .unwrap_or_default(),
            ))
        },
    },
    Spec {
        name: "mcp",
        about: "Serve the ledger as MCP tools over standard input and output",
        example: "teamctl mcp",
        args: |command| command,
        run: |call| crate::mcp::serve(call.options()?).map(|()| Output::default()),
    },
];
