//! Changing what an issue asks for. Status and owner are out of reach here.

use super::{Change, Turn, ownership};
use crate::{
    format::{prose, record::Document, rewrite::BodyEdit, sections::Section},
    model::{Action, Code, Priority, ReportId, Result, Status, credentials::mask},
};
use std::collections::HashSet;

/// Each field that is `Some` replaces what the report has.
#[derive(Debug, Default)]
pub struct Amendment {
    pub title: Option<String>,
    pub body: Option<String>,
    pub priority: Option<Priority>,
    pub files: Option<Vec<String>>,
    pub criteria: Option<Vec<String>>,
    pub depends_on: Option<Vec<ReportId>>,
    pub scope: Option<Vec<String>>,
    pub checks: Option<Vec<String>>,
}

/// The names of the fields that changed, and what each said before, with credentials masked.
#[derive(Default)]
struct Replaced(Vec<(&'static str, String)>);

impl Replaced {
    fn set<T: PartialEq>(
        &mut self,
        name: &'static str,
        field: &mut T,
        new: Option<T>,
        show: impl Fn(&T) -> String,
    ) -> bool {
        let Some(new) = new.filter(|new| new != field) else {
            return false;
        };
        self.0.push((name, mask(&show(field)).into()));
        *field = new;
        true
    }
}

pub fn edit(document: &Document, amendment: Amendment, turn: Turn<'_>) -> Result<Change> {
    let (issue, body) = (document.report(), document.body());
    if !issue.status.is_active() && !turn.actor.is_main() {
        return Code::Forbidden.fail(
            format!(
                "{} is {}; only Main Thread edits closed work",
                issue.id, issue.status
            ),
            format!("add to it instead: teamctl report note {} TEXT", issue.id),
        );
    }
    if !(issue.status == Status::Open && issue.created_by == *turn.actor.role()) {
        ownership::require_worker_or_main(issue, turn, "edit")?;
    }
    let mut change = Change::new(issue, Action::Edited);
    let (report, mut replaced) = (&mut change.report, Replaced::default());
    let joined = |items: &Vec<String>| items.join(", ");
    let mut description = body.description();
    let mut criteria = body
        .part(Section::Criteria)
        .map_or(vec![], |part| prose::items(&body.content(part)));
    replaced.set("title", &mut report.title, amendment.title, String::clone);
    replaced.set(
        "priority",
        &mut report.priority,
        amendment.priority,
        ToString::to_string,
    );
    replaced.set("files", &mut report.related_files, amendment.files, joined);
    replaced.set(
        "dependencies",
        &mut report.depends_on,
        amendment.depends_on,
        |ids| ids.iter().map(|id| &**id).collect::<Vec<_>>().join(", "),
    );
    replaced.set("scope", &mut report.scope, amendment.scope, joined);
    if replaced.set("checks", &mut report.checks, amendment.checks, joined) {
        require_may_change_checks(document, turn)?;
    }
    if replaced.set("criteria", &mut criteria, amendment.criteria, |items| {
        items.join("; ")
    }) {
        change
            .body
            .push(BodyEdit::List(Section::Criteria, criteria));
    }
    // The old body is not repeated in the history: it can be most of the file.
    if replaced.set("body", &mut description, amendment.body, |_| String::new()) {
        change.body.push(BodyEdit::Description(description));
    }
    if replaced.0.is_empty() {
        return Code::BadInput.fail(
            format!("that would change nothing in {}", issue.id),
            "give a new value; see `teamctl report edit --help`",
        );
    }
    change.object = replaced
        .0
        .iter()
        .map(|(name, _)| *name)
        .collect::<Vec<_>>()
        .join(", ");
    let earlier = replaced
        .0
        .iter()
        .filter(|(_, old)| !old.is_empty())
        .map(|(name, old)| format!("{name} was “{old}”"));
    change.text = earlier.collect::<Vec<_>>().join("; ");
    Ok(change)
}

/// A worker must not lower its own bar, not even by releasing the issue first.
fn require_may_change_checks(document: &Document, turn: Turn<'_>) -> Result<()> {
    let issue = document.report();
    if !issue.is_claimed()
        && !document
            .history()
            .iter()
            .any(|event| matches!(event.action, Action::Claimed | Action::Resolved))
    {
        return Ok(());
    }
    turn.actor
        .require_stated("change the checks of an issue that was claimed")?;
    if turn.actor.is_main() {
        return Ok(());
    }
    let hint = format!(
        "say what is wrong with them: teamctl report note {} TEXT",
        issue.id
    );
    Code::Forbidden.fail(
        format!(
            "only Main Thread changes the checks of {} once it has been claimed",
            issue.id
        ),
        hint,
    )
}

/// Refuses dependencies that lead back to `issue`. `active` gives an active issue's own.
pub fn require_acyclic<'a>(
    issue: &ReportId,
    depends_on: &'a [ReportId],
    active: impl Fn(&ReportId) -> &'a [ReportId],
) -> Result<()> {
    let mut seen = HashSet::new();
    for first in depends_on {
        let mut waiting = vec![first];
        while let Some(next) = waiting.pop() {
            if next == issue {
                let message = if first == issue {
                    format!("{issue} cannot wait for itself")
                } else {
                    format!("{first} already waits for {issue}, so neither could start")
                };
                return Code::Forbidden.fail(
                    message,
                    "remove one of the dependencies with `teamctl report edit`",
                );
            }
            if seen.insert(next) {
                waiting.extend(active(next));
            }
        }
    }
    Ok(())
}

/// Refuses a glob that is not one, and a check that the settings do not name.
pub fn require_usable(
    scope: &[String],
    checks: &[String],
    settings: &crate::model::Settings,
) -> Result<()> {
    scope
        .iter()
        .try_for_each(|glob| super::scope::Scope::check(glob))?;
    checks
        .iter()
        .try_for_each(|check| settings.command(check).map(drop))
}
