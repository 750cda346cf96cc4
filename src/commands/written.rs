//! The outcome of a step on one report.

use crate::{
    context::Context,
    format::{record::Document, verdict::Verdict},
    model::{Action, Handle},
    query::{Entry, brief, ready, review},
    wording::model::with_hint,
};
use schemars::JsonSchema;
use serde::Serialize;

/// The outcome of a step on one report.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Written {
    pub report: Entry,
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Entry>,
    /// The handles of issues whose block this step lifted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unblocked: Vec<String>,
    /// The command that usually comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Verdict>,
    /// With `verify --pass`: the numbers of the criteria that the evidence does not answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unanswered_criteria: Vec<usize>,
    /// With `start`: where to do the work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// With `start` and `claim --brief`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brief: Option<String>,
}

impl Written {
    pub(crate) fn new(context: &Context, action: Action, document: Document) -> Self {
        let next = crate::workflow::advice::next_step(document.report(), &context.settings().roles);
        let unanswered_criteria = match action {
            Action::Verified => review::unanswered(&document),
            _ => vec![],
        };
        Self {
            report: context.entry(document.record),
            action,
            solution: None,
            unblocked: vec![],
            next,
            result: None,
            unanswered_criteria,
            worktree: None,
            brief: None,
        }
    }

    /// The claim stands, so a brief that cannot be made must not look like a refusal.
    pub(crate) fn with_brief(mut self, context: &Context) -> Self {
        let handle = Handle::latest(&self.report.id);
        match brief::brief(context, &handle, None, brief::Mode::Direct) {
            Ok(briefed) => self.brief = Some(briefed.text),
            Err(error) => context.remark(with_hint(&error, &error.hint)),
        }
        self
    }

    /// Offers no claim that would be refused.
    pub(crate) fn minding_readiness(mut self, view: &crate::store::View<'_>) -> Self {
        self.next = ready::detour(view, &self.report).or(self.next);
        self
    }

    /// Adds the result block.
    pub(crate) fn concluding(
        self,
        status: crate::format::verdict::Outcome,
        artifacts: Vec<String>,
        summary: &str,
    ) -> Self {
        let (report, need_human_decision) =
            (self.report.path.clone(), self.report.needs_human.clone());
        Self {
            result: Some(Verdict {
                status,
                report,
                artifacts,
                summary: summary.into(),
                need_human_decision,
                findings: vec![],
                answers: vec![],
            }),
            ..self
        }
    }
}

/// Stages a change of `document`, and reports it.
pub(crate) fn apply(
    context: &Context,
    transaction: &mut crate::store::Transaction<'_>,
    document: &Document,
    change: crate::workflow::Change,
) -> crate::model::Result<Written> {
    let action = change.action;
    let document = transaction.change(document, change)?;
    Ok(Written::new(context, action, document).minding_readiness(transaction))
}
