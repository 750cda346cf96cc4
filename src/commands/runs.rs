//! The commands that `resolve` and `verify` run as evidence, and the files that they keep. Only the
//! command line can ask for any.

use crate::{
    model::{Script, Span, Text, proof::Grade},
    store::results::Recall,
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
    /// Keep a copy of this file as evidence; at most 25 MiB
    #[arg(long, value_name = "FILE")]
    pub attach: Vec<std::path::PathBuf>,
    /// Runs that `teamctl run` has already made.
    #[arg(skip)]
    pub captured: Vec<Run>,
    /// The grade that `teamctl run` has worked out.
    #[arg(skip)]
    pub grade: Option<Grade>,
    /// Whether `teamctl run` asks. Its commands run in a fresh checkout.
    #[arg(skip)]
    pub is_unattended: bool,
}

impl Runs {
    /// Results that are stored can be trusted only as far as the worker is.
    pub(super) fn recall(&self) -> Recall {
        if self.is_unattended {
            Recall::ThisProcess
        } else {
            Recall::Anything
        }
    }

    pub(super) fn with(&self, written: &[Text]) -> Offer {
        Offer {
            written: written.to_vec(),
            run: self.run.clone(),
            run_checks: self.run_checks,
            timeout: self.timeout,
            captured: self.captured.clone(),
            attached: vec![],
            state: None,
        }
    }
}
