//! The protocol's rules: values in, a change or a refusal out. Time and actor are arguments.

pub mod advice;
mod attempts;
pub mod budget;
pub mod closing;
pub mod digests;
pub mod editing;
pub mod evidence;
pub mod graph;
pub mod landing;
pub mod liveness;
pub mod merging;
pub mod metrics;
pub mod migration;
pub mod ownership;
pub mod pausing;
pub mod proof;
pub mod readiness;
mod refusal;
pub mod scope;
pub mod seats;
#[cfg(test)]
mod testing;
pub mod transitions;
pub mod undoing;

pub use refusal::{Conflict, Later, Part, Purpose, Recourse, Refusal, Right, Verb};

use crate::{
    format::rewrite::BodyEdit,
    model::{Action, Actor, Kind, Language, Object, Report, Settings, Status, Time},
};

pub type Result<T> = std::result::Result<T, Refusal>;

/// Who acts, when, and under which settings.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub actor: &'a Actor,
    pub now: Time,
    pub settings: &'a Settings,
}

impl Turn<'_> {
    /// Guards the steps that an agent who forgot `--as` must not take as Main Thread by accident.
    fn require_stated(&self, purpose: Purpose) -> Result<()> {
        if self.actor.stated {
            Ok(())
        } else {
            Err(Refusal::RoleRequired(purpose))
        }
    }

    /// Picks the words for a report's body in the ledger's language.
    pub fn say<'t>(&self, english: &'t str, chinese: &'t str) -> &'t str {
        match self.settings.language {
            Language::English => english,
            Language::Chinese => chinese,
        }
    }
}

/// A report's next state. The transaction adds the version, the time and the history line.
#[derive(Clone, Debug)]
pub struct Change {
    pub report: Report,
    pub action: Action,
    pub object: Object,
    pub text: String,
    pub body: Vec<BodyEdit>,
    /// Keys to write in the protocol's spelling even if their value stays.
    pub respell: Vec<String>,
}

impl Change {
    pub fn new(report: &Report, action: Action) -> Self {
        Self {
            report: report.clone(),
            action,
            object: Object::None,
            text: String::new(),
            body: vec![],
            respell: vec![],
        }
    }

    /// A change to the status that the action leads to.
    fn moving(report: &Report, action: Action) -> Self {
        let mut change = Self::new(report, action);
        change.report.status = transitions::after(report.status, action);
        if change.report.status != Status::Blocked {
            change.report.blocked_on = None;
        }
        change
    }

    pub fn because(mut self, text: &str) -> Self {
        self.text = text.into();
        self
    }
}

pub fn require_issue(report: &Report) -> Result<()> {
    if report.kind == Kind::Issue {
        return Ok(());
    }
    Err(Refusal::NotAnIssue {
        id: report.id.clone(),
    })
}

/// The refusal for a step that the issue's status does not allow.
pub fn wrong_status(issue: &Report, verb: Verb) -> Refusal {
    Refusal::WrongStatus {
        issue: issue.into(),
        verb,
    }
}

fn require_active(issue: &Report, verb: Verb) -> Result<()> {
    require_issue(issue)?;
    if issue.status.is_active() {
        Ok(())
    } else {
        Err(wrong_status(issue, verb))
    }
}
