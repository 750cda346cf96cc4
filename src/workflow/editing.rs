//! Changing what an issue asks for. Status and owner are out of reach here.

use super::{
    Change, Purpose, Refusal, Result, Right, Turn, digests, graph, ownership,
    scope::{self, Scope},
};
use crate::{
    format::{event, prose, record::Document, rewrite::BodyEdit, sections::Section},
    model::{self, Action, Object, Priority, ReportId, Settings, Status, credentials::mask},
};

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
    pub task_type: Option<String>,
    pub verifier: Option<model::Role>,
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
    let issue = document.report();
    let body = document.body();
    if !issue.status.is_active() && !turn.actor.is_main() {
        return Err(Refusal::Closed {
            issue: issue.into(),
        });
    }
    if !(issue.status == Status::Open && issue.created_by == *turn.actor.role()) {
        ownership::require_worker_or_main(issue, turn, Right::Edit)?;
    }
    let mut change = Change::new(issue, Action::Edited);
    let report = &mut change.report;
    let mut replaced = Replaced::default();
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
    if let Some(checks) = amendment.checks {
        digests::set_checks(report, checks, turn.settings);
    }
    // The same names can stand for other commands by now.
    let new_checks =
        (&report.checks, &report.check_digests) != (&issue.checks, &issue.check_digests);
    if new_checks {
        replaced
            .0
            .push(("checks", mask(&joined(&issue.checks)).into()));
    }
    let new_type = replaced.set(
        "type",
        &mut report.task_type,
        amendment.task_type.map(Some),
        |kind| kind.clone().unwrap_or_default(),
    );
    let new_verifier = replaced.set(
        "verifier",
        &mut report.verifier,
        amendment.verifier.map(Some),
        |role| role.as_deref().unwrap_or_default().into(),
    );
    if new_verifier {
        require_may_name_verifier(issue, report.verifier.as_ref(), turn)?;
    }
    let new_criteria = replaced.set("criteria", &mut criteria, amendment.criteria, |items| {
        items.join("; ")
    });
    let is_lifted = |glob: &String| scope::is_exclusion(glob) && !report.scope.contains(glob);
    let lifts_exclusion = issue.scope.iter().any(is_lifted);
    if new_checks || new_verifier || new_criteria || new_type || lifts_exclusion {
        require_may_change_checks(document, turn)?;
    }
    if new_criteria {
        change
            .body
            .push(BodyEdit::List(Section::Criteria, criteria));
    }
    // The old body is not repeated in the history: it can be most of the file.
    if replaced.set("body", &mut description, amendment.body, |_| String::new()) {
        change.body.push(BodyEdit::Description(description));
    }
    if replaced.0.is_empty() {
        return Err(Refusal::NoChange {
            id: issue.id.clone(),
        });
    }
    change.object = Object::Fields(replaced.0.iter().map(|(name, _)| (*name).into()).collect());
    change.text = event::replaced_text(&replaced.0);
    Ok(change)
}

/// Whoever is given an issue does not choose its judge.
fn require_may_name_verifier(
    issue: &model::Report,
    role: Option<&model::Role>,
    turn: Turn<'_>,
) -> Result<()> {
    let id = issue.id.clone();
    let can_judge =
        issue.status.is_active() || (issue.awaits_verification() && role != Some(&issue.owner));
    if !can_judge {
        return Err(Refusal::NothingToJudge { id });
    }
    if issue.status != Status::Open && !turn.actor.is_main() {
        return Err(Refusal::ChecksLocked { id });
    }
    Ok(())
}

/// A worker must not lower its own bar, not even by releasing the issue first.
fn require_may_change_checks(document: &Document, turn: Turn<'_>) -> Result<()> {
    let issue = document.report();
    let gave_it_out = |event: &model::Event| {
        matches!(
            event.action,
            Action::Assigned | Action::Claimed | Action::Resolved
        )
    };
    if issue.status == Status::Open && !document.history().iter().any(gave_it_out) {
        return Ok(());
    }
    turn.require_stated(Purpose::ChangeChecks)?;
    if turn.actor.is_main() {
        return Ok(());
    }
    Err(Refusal::ChecksLocked {
        id: issue.id.clone(),
    })
}

/// Refuses dependencies that lead back to `issue`. `active` gives an active issue's own.
pub fn require_acyclic<'a>(
    issue: &'a ReportId,
    depends_on: &'a [ReportId],
    active: impl Fn(&ReportId) -> &'a [ReportId],
) -> model::Result<()> {
    let waits_for = |id: &ReportId| if id == issue { depends_on } else { active(id) };
    let mut refusal = None;
    graph::each_cycle(
        [issue],
        |id| waits_for(id).iter(),
        |cycle| {
            if cycle[0] == issue {
                refusal.get_or_insert_with(|| Refusal::Cycle {
                    id: issue.clone(),
                    through: cycle.get(1).copied().cloned(),
                });
            }
        },
    );
    refusal.map_or(Ok(()), |refusal| Err(refusal.into()))
}

pub fn require_glob(glob: &str) -> Result<()> {
    Scope::check(glob).map_err(|flaw| Refusal::BadScope {
        glob: glob.into(),
        flaw,
    })
}

/// Refuses a glob that is not one, and a check that the settings do not name.
pub fn require_usable(
    scope: &[String],
    checks: &[String],
    settings: &Settings,
) -> model::Result<()> {
    scope.iter().try_for_each(|glob| require_glob(glob))?;
    checks
        .iter()
        .try_for_each(|check| settings.command(check).map(drop))
}
