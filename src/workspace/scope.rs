//! What an issue may change, and `scope`, which compares that with what has changed.

use super::{
    bounds::Left,
    changes::{self, Changes},
};
use crate::{
    context::Context,
    model::{Code, Handle, ReportId, Result},
    query::Entry,
    wording::workspace as say,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

#[derive(Serialize, JsonSchema)]
pub struct Outside {
    pub path: String,
    /// The claimed issue whose scope covers the file.
    pub held_by: Option<ReportId>,
}

impl fmt::Display for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Left::Outside(self.held_by.clone()).describe(&self.path))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    pub report: Entry,
    pub inside: Vec<String>,
    /// If there are any, the exit status is 1.
    pub outside: Vec<Outside>,
}

pub fn scope(context: &Context, handle: &Handle) -> Result<Compared> {
    let document = context.read()?.find(handle)?;
    let not_in_git = || Code::Git.error(say::not_a_checkout(), say::init_or_name_changes());
    let repository = context.repository().ok_or_else(not_in_git)?;
    let checkout =
        changes::checkout_of(context, &repository, &document.report().id).ok_or_else(not_in_git)?;
    let changes = Changes::find(context, &repository, checkout, &document, None)?;
    let outside = |(path, left): (&String, &Left)| match left {
        Left::Outside(holder) => Some(Outside {
            path: repository.project_path(path),
            held_by: holder.clone(),
        }),
        Left::Excluded => Some(Outside {
            path: repository.project_path(path),
            held_by: None,
        }),
        _ => None,
    };
    Ok(Compared {
        inside: changes
            .taken()
            .map(|(path, _)| repository.project_path(path))
            .collect(),
        outside: changes.left().filter_map(outside).collect(),
        report: context.entry(document.record),
    })
}
