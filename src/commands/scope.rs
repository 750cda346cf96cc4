//! `scope`: what git shows as changed, against an issue's scope.

use super::Request;
use crate::{
    context::Context,
    model::{Handle, Result},
    workspace::scope::{self, Compared},
};

#[derive(clap::Args)]
pub struct Scope {
    #[arg(help = super::ID)]
    pub id: Handle,
}

impl Request for Scope {
    type Outcome = Compared;

    fn run(&self, context: &Context) -> Result<Compared> {
        scope::scope(context, &self.id)
    }
}
