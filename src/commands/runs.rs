//! The commands that `resolve` and `verify` run as evidence. Only the command line can ask for any.

use crate::{
    model::{Script, Span, Text},
    workflow::evidence::Run,
    workspace::capture::Offer,
};

#[derive(Default, clap::Args)]
pub struct Runs {
    /// Run this command and record the outcome
    #[arg(long, value_name = "CMD")]
    pub run: Vec<Script>,
    /// Run the issue's own checks and record the outcomes
    #[arg(long)]
    pub run_checks: bool,
    /// How long each command may run; default: check_timeout in the settings
    #[arg(long, value_name = "DURATION")]
    pub timeout: Option<Span>,
    /// Runs that `teamctl run` has already made.
    #[arg(skip)]
    pub captured: Vec<Run>,
}

impl Runs {
    pub fn made(captured: Vec<Run>) -> Self {
        Self {
            captured,
            ..Self::default()
        }
    }
    pub(super) fn with(&self, written: &[Text]) -> Offer {
        Offer {
            written: written.to_vec(),
            run: self.run.clone(),
            run_checks: self.run_checks,
            timeout: self.timeout,
            captured: self.captured.clone(),
            state: None,
        }
    }
}
