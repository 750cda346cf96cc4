//! `setup`: wires the project into agent hosts.

use super::Request;
use crate::{
    context::Context,
    hosts::setup::{self, Host, SetUp},
    model::Result,
};

#[derive(clap::Args)]
pub struct Setup {
    /// The agent host
    #[arg(required = true)]
    pub host: Vec<Host>,
    /// Take away exactly what setup added
    #[arg(long)]
    pub remove: bool,
}

impl Request for Setup {
    type Outcome = SetUp;

    fn run(&self, context: &Context) -> Result<SetUp> {
        setup::setup(context, &self.host, self.remove)
    }
}
