//! `list`, whose request is the filter that every reader uses.

use super::Request;
use crate::{
    context::Context,
    model::Result,
    query::list::{self, Filter, Listing},
};

impl Request for Filter {
    type Outcome = Listing;

    fn run(&self, context: &Context) -> Result<Listing> {
        list::list(context, self)
    }
}
