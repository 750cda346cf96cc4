//! Asking before commands that files name are run.

use super::{call::Call, terminal};
use crate::{
    context::Context,
    model::{Code, Result, credentials::mask, text::visible},
    render::Output,
    wording::cli as say,
};
use std::io::IsTerminal;

#[derive(clap::Args)]
pub struct Approval {
    /// Start without asking; required when there is no terminal
    #[arg(long)]
    yes: bool,
}

impl Approval {
    /// Shows the programs and asks. From then on an interrupt ends them in good order.
    pub fn require(&self, context: &Context, programs: String) -> Result<()> {
        if self.yes {
            terminal::remark(&[mask(&programs).into()]);
        } else {
            // Someone who is asked to approve commands must see them whole.
            terminal::remark(&[programs]);
            ask()?;
        }
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, context.cancelled.clone())
                .map_err(|error| Code::Io.error(error.to_string(), say::repeat_command()))?;
        }
        Ok(())
    }
}

/// The outcome of a dry run.
pub fn would_run(call: &Call, programs: &str) -> Output {
    call.show_value("would_run", programs, visible(programs).into())
}

fn ask() -> Result<()> {
    if !std::io::stdin().is_terminal() {
        return Code::Usage.fail(say::no_terminal_to_ask(), say::repeat_with_yes());
    }
    terminal::remark(&[say::start_question()]);
    let answer = std::io::stdin()
        .lines()
        .next()
        .and_then(std::io::Result::ok)
        .unwrap_or_default();
    if ["y", "yes"].contains(&&*answer.trim().to_lowercase()) {
        Ok(())
    } else {
        Code::Usage.fail(say::nothing_started(), say::answer_y())
    }
}
