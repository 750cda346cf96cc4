//! The commands that wire teamctl into a project, a host or a shell: `init`, `hook`, `mcp` and `completions`.

use super::{
    call::{Call, Perform, variable},
    input,
};
use crate::{
    commands::init::{Init, init},
    context::Options,
    hook::Environment,
    model::{Result, limits},
    render::{self, Output},
};

impl Perform for Init {
    fn perform(self, call: &Call) -> Result<Output> {
        let (context, outcome) = init(&call.options()?, &self)?;
        Ok(call.show_in(&context, outcome))
    }
}

#[derive(clap::Args)]
pub struct Hook {}

impl Perform for Hook {
    fn perform(self, call: &Call) -> Result<Output> {
        let answer = || {
            // The host's own variables can be those of an outer host; the event has the right id.
            let options = Options {
                thread: variable("TEAMCTL_THREAD"),
                ..call.options().ok()?
            };
            crate::hook::hook(
                options,
                &Environment {
                    claude_process: variable("CLAUDE_PID"),
                    codex_thread: variable("CODEX_THREAD_ID"),
                },
                &input::read(input::STDIN.as_ref(), limits::FILE_BYTES).ok()?,
            )
        };
        Ok(Output::plain(
            answer()
                .map(|answer| render::to_json(&answer))
                .unwrap_or_default(),
        ))
    }
}

#[derive(clap::Args)]
pub struct Mcp {}

impl Perform for Mcp {
    fn perform(self, call: &Call) -> Result<Output> {
        crate::mcp::serve(call.options()?).map(|()| Output::default())
    }
}

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that is to read it
    shell: clap_complete::Shell,
}

impl Perform for Completions {
    fn perform(self, call: &Call) -> Result<Output> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::command(), "teamctl", &mut script);
        let script = String::from_utf8_lossy(&script);
        Ok(call.show_value("script", &script, script.to_string()))
    }
}
