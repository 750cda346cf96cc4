//! The commands that turn a plan into work: `plan`, `brief` and `scope`.

use super::{
    Spec,
    args::{id, option, positional},
};
use crate::{
    import,
    model::limits,
    query::{self, brief::Mode},
    workspace,
};

const TASK_FIELDS: &str = "The plan: a JSON array of tasks, or `-` for standard input. A task has task_id, type, depends_on, \
    input_context, expected_output, acceptance_criteria and constraints, and may have title, role, priority, scope, checks and gate";

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "plan",
        about: "Import a task list as issues, whole or not at all",
        example: "teamctl plan examples/plans/feature.json",
        args: |command| command.arg(positional("file", "FILE", TASK_FIELDS)),
        run: |call| {
            let (context, name) = (call.context()?, call.required("file"));
            call.show(import::plan::plan(
                context,
                name,
                &call.read(name, limits::FILE_BYTES)?,
            ))
        },
    },
    Spec {
        name: "brief",
        about: "Print what a sub-agent needs to do or to review an issue",
        example: "teamctl brief login-loop --budget 6000",
        args: |command| {
            command.args([
                id(),
                option(
                    "budget",
                    "BYTES",
                    "The most that it may take; default: 8000, or what cannot be cut",
                ),
            ])
        },
        run: |call| {
            call.show(query::brief::brief(
                call.context()?,
                &call.handle()?,
                call.number("budget")?,
                Mode::Direct,
            ))
        },
    },
    Spec {
        name: "scope",
        about: "Compare what git shows as changed with an issue's scope",
        example: "teamctl scope login-loop",
        args: |command| command.arg(id()),
        run: |call| call.show(workspace::scope::scope(call.context()?, &call.handle()?)),
    },
];
