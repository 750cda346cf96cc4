//! `report show`.

use crate::{
    commands::Request,
    context::Context,
    format::splice,
    model::{Event, Expected, Handle, Result},
    query::{Entry, ready, review},
    wording::{self, commands as say},
    workflow::{
        advice,
        readiness::{self, Standing},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, JsonSchema)]
pub struct Shown {
    pub report: Entry,
    /// Everything below the front matter.
    pub body: String,
    /// The text between the title and the first section, as it was given.
    pub description: String,
    pub history: Vec<Event>,
    /// The numbers of the criteria that the verifier's evidence does not answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unanswered_criteria: Vec<usize>,
    /// The command that usually comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    #[arg(help = super::ID)]
    pub id: Handle,
}

impl Request for Show {
    type Outcome = Shown;

    fn run(&self, context: &Context) -> Result<Shown> {
        let handle = &self.id;
        let view = context.read()?;
        // Reading is how a caller catches up, so an old handle is no reason to refuse.
        let document = view.find(&Handle::latest(&handle.name))?;
        let report = document.report();
        if matches!(handle.expected, Expected::Version(had) if had != report.version) {
            context.remark(say::current_version(report.handle()));
        }
        for (_, why) in view.conflicts() {
            context.remark(why);
        }
        if let Err(trouble) = document.record.require_writable() {
            context.remark(wording::model::with_hint(&trouble, &trouble.hint));
        }
        let is_over = |blocker| !matches!(ready::standing(&view, blocker), Standing::Unverified(_));
        let next = if readiness::waits_only_for(report).is_some_and(is_over) {
            Some(advice::unblock(report).to_string())
        } else {
            ready::next_step(&view, report)
        };
        Ok(Shown {
            body: splice::plain(
                &document.text,
                document.record.body_start..document.text.len(),
            )
            .trim_start_matches(splice::BOM)
            .into(),
            description: document.body().description(),
            history: document.history(),
            unanswered_criteria: review::unanswered(&document),
            next,
            report: context.entry(document.record),
        })
    }
}
