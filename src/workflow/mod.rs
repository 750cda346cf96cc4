//! The protocol's rules: values in, a change or a refusal out. Time and actor are arguments.

pub mod advice;
pub mod closing;
pub mod editing;
pub mod evidence;
pub mod graph;
pub mod liveness;
pub mod merging;
pub mod metrics;
pub mod migration;
pub mod ownership;
pub mod pausing;
pub mod readiness;
pub mod scope;
pub mod seats;
pub mod undoing;

use crate::{
    format::rewrite::BodyEdit,
    model::{Action, Actor, Code, Error, Kind, Language, Report, Result, Settings, Status, Time},
};

/// Who acts, when, and under which settings.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub actor: &'a Actor,
    pub now: Time,
    pub settings: &'a Settings,
}

impl Turn<'_> {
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
    pub object: String,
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
            object: String::new(),
            text: String::new(),
            body: vec![],
            respell: vec![],
        }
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
    Code::Forbidden.fail(
        format!("{} is not an issue", report.id),
        "name the issue itself; `teamctl report list` shows them",
    )
}

/// The refusal for a step that the issue's status does not allow, with the step that it does.
pub fn wrong_status(issue: &Report, step: &str) -> Error {
    let (id, handle) = (&issue.id, issue.handle());
    let hint = match issue.status {
        Status::Open => format!("claim it first: teamctl report claim {id} --as ROLE"),
        Status::Assigned if !issue.is_claimed() => {
            format!("claim it first: teamctl report claim {id} --as ROLE")
        }
        Status::Assigned => format!("see where it stands: teamctl report show {id}"),
        Status::Blocked => {
            format!("unblock it first: teamctl report unblock {handle} --answer TEXT --as main")
        }
        Status::Resolved | Status::Archived => {
            format!("to work on it again: teamctl report reopen {handle} --reason TEXT")
        }
    };
    let state = if issue.status == Status::Assigned && !issue.is_claimed() {
        "unclaimed".into()
    } else {
        issue.status.to_string()
    };
    Code::Forbidden.error(format!("{id} is {state}, so it cannot be {step}"), hint)
}

pub fn require_active(issue: &Report, step: &str) -> Result<()> {
    require_issue(issue)?;
    if issue.status.is_active() {
        Ok(())
    } else {
        Err(wrong_status(issue, step))
    }
}
