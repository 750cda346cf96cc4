//! Ending work and taking that back: resolve, verify, reopen, drop and archive.

use super::{
    Change, Purpose, Recourse, Refusal, Result, Turn, Verb, advice,
    attempts::{self, Trouble},
    evidence::Proof,
    ownership, require_active, require_issue, transitions, wrong_status,
};
use crate::{
    format::{prose, rewrite::BodyEdit, sections::Section},
    model::{Action, CommitId, Gate, Report, ReportId, Role, Status, Verification, Work},
    wording::workflow as say,
};

pub use say::NOT_STATED;

pub struct Resolution<'a> {
    pub result: &'a str,
    pub proof: &'a Proof,
    pub unverifiable: Option<&'a str>,
    pub cause: Option<&'a str>,
    pub changed: &'a [String],
    pub work: Option<&'a Work>,
    /// The commit of the main checkout that already has all of the work.
    pub landed: Option<&'a CommitId>,
    pub risk: Option<&'a str>,
}

impl Resolution<'_> {
    fn evidence(&self, turn: Turn<'_>) -> Result<Vec<String>> {
        let mut lines = self.proof.lines()?;
        lines.extend(
            turn.settings
                .language
                .speak(|| self.unverifiable.map(say::not_verifiable)),
        );
        Ok(lines)
    }

    /// The four sections that both the issue and its solution get.
    fn sections(&self, turn: Turn<'_>) -> Result<Vec<BodyEdit>> {
        let not_stated = turn.settings.language.speak(say::not_stated);
        let changed = if self.changed.is_empty() {
            not_stated.into()
        } else {
            prose::list(self.changed)
        };
        Ok(vec![
            BodyEdit::prose(Section::Result, self.result),
            BodyEdit::Conclude(Section::Changed, changed),
            BodyEdit::Conclude(Section::Verification, prose::list(&self.evidence(turn)?)),
            BodyEdit::prose(Section::Risk, self.risk.unwrap_or(not_stated)),
        ])
    }
}

/// Whether the actor may resolve the issue as it stands.
pub fn may_resolve(issue: &Report, turn: Turn<'_>) -> Result<()> {
    require_active(issue, Verb::Resolve)?;
    if issue.is_claimed() {
        ownership::require_holder(issue, turn, Verb::Resolve)?;
    } else if issue.status != Status::Open && issue.owner != *turn.actor.role() {
        return Err(Refusal::AssignedElsewhere {
            issue: issue.into(),
            recourse: Recourse::LeaveTo(turn.settings.roles.short(&issue.owner)),
        });
    }
    if !transitions::allows(issue.status, Action::Resolved) || issue.owner != *turn.actor.role() {
        return Err(wrong_status(
            issue,
            Verb::ResolveAs(turn.actor.role().clone()),
        ));
    }
    Ok(())
}

/// Someone other than the implementer checks the work, unless Main Thread found it and did it.
fn usual_verifier(issue: &Report, implementer: &Role) -> Option<Role> {
    if issue.gate == Some(Gate::Human) {
        Some(Role::MAIN)
    } else if issue.created_by != *implementer {
        Some(issue.created_by.clone())
    } else {
        (!implementer.is_main()).then_some(Role::MAIN)
    }
}

/// The verifier that was named for the issue, unless it is the implementer or a gate overrules it.
fn named_verifier(issue: &Report, implementer: &Role) -> Option<Role> {
    let named = issue.verifier.clone()?;
    let is_usual = usual_verifier(issue, implementer).as_ref() == Some(&named);
    (issue.gate.is_none() && named != *implementer && !is_usual).then_some(named)
}

pub fn resolve(
    issue: &Report,
    resolution: &Resolution<'_>,
    solution: &ReportId,
    turn: Turn<'_>,
) -> Result<Change> {
    may_resolve(issue, turn)?;
    resolution.proof.require_checks(issue, turn)?;
    resolution
        .unverifiable
        .map_or(Ok(()), super::evidence::require_written)?;
    let mut change = Change::moving(issue, Action::Resolved).because(resolution.result);
    let report = &mut change.report;
    if !issue.is_claimed() {
        report.set_holder(&turn.actor.identity, turn.now);
    }
    report.verification = if resolution.unverifiable.is_some() {
        Verification::NotApplicable
    } else {
        Verification::Passed
    };
    report.evidence = resolution.evidence(turn)?;
    let implementer = turn.actor.role();
    report.verifier =
        named_verifier(issue, implementer).or_else(|| usual_verifier(issue, implementer));
    report.verified_by = None;
    report.set_work(resolution.work);
    report.proof = resolution.proof.grade_of(issue);
    report.landed = resolution.landed.cloned();
    report.solution_report = Some(solution.clone());
    let known: std::collections::HashSet<&String> = issue.related_files.iter().collect();
    report.related_files.extend(
        resolution
            .changed
            .iter()
            .filter(|path| !known.contains(path))
            .take(RELATED_FILES)
            .cloned(),
    );
    change.body = resolution.sections(turn)?;
    Ok(change)
}

/// Front matter is small; the body lists every changed file.
const RELATED_FILES: usize = 200;

/// The solution report for `resolved`, from a blank one or from that of an earlier attempt.
pub fn solution(
    earlier: &Report,
    resolved: &Report,
    resolution: &Resolution<'_>,
    turn: Turn<'_>,
) -> Result<Change> {
    let mut change = Change::new(
        earlier,
        if earlier.version == 0 {
            Action::Created
        } else {
            Action::Revised
        },
    );
    let report = &mut change.report;
    report.status = Status::Resolved;
    report.priority = resolved.priority;
    report.owner = resolved.owner.clone();
    report.agent_id = resolved.agent_id.clone();
    report.thread_id = resolved.thread_id.clone();
    report.verification = resolved.verification;
    report.evidence = resolved.evidence.clone();
    report.related_files = resolution
        .changed
        .iter()
        .take(RELATED_FILES)
        .cloned()
        .collect();
    if !report.depends_on.contains(&resolved.id) {
        report.depends_on.push(resolved.id.clone());
    }
    change.body.push(BodyEdit::prose(
        Section::Cause,
        resolution
            .cause
            .unwrap_or(turn.settings.language.speak(say::not_stated)),
    ));
    change.body.extend(resolution.sections(turn)?);
    change.body.push(BodyEdit::prose(
        Section::WayBack,
        &turn.settings.language.speak(say::way_back),
    ));
    Ok(change)
}

/// A solution stops claiming `passed` when its issue is no longer resolved.
pub fn withdraw(solution: &Report, why: &str) -> Change {
    let mut change = Change::new(solution, Action::Revised).because(why);
    change.report.verification = Verification::NotApplicable;
    change.report.status = Status::Resolved;
    change
}

/// Whether the actor may judge the issue as it stands.
pub fn may_verify(issue: &Report, turn: Turn<'_>) -> Result<()> {
    turn.require_stated(Purpose::Verify)?;
    require_issue(issue)?;
    let role = turn.actor.role();
    if issue.status.is_active() {
        return Err(Refusal::NothingToVerify {
            issue: issue.into(),
        });
    }
    if !transitions::allows(issue.status, Action::Verified) {
        return Err(wrong_status(issue, Verb::Verify));
    }
    if let Some(by) = &issue.verified_by {
        return Err(Refusal::AlreadyVerified {
            issue: issue.into(),
            by: by.clone(),
        });
    }
    let is_allowed = match issue.gate {
        Some(Gate::Human) => role.is_main(),
        None if *role == issue.owner => false,
        None => role.is_main() || *role == Role::TEST || issue.verifier.as_ref() == Some(role),
    };
    if is_allowed {
        return Ok(());
    }
    Err(Refusal::NotVerifier {
        issue: issue.into(),
        actor: role.clone(),
        verifier: advice::verifier(issue).clone(),
        next: advice::verify(issue, &turn.settings.roles),
    })
}

fn judgement(
    issue: &Report,
    action: Action,
    proof: &Proof,
    turn: Turn<'_>,
) -> Result<(Change, Vec<String>)> {
    may_verify(issue, turn)?;
    let lines = proof.lines()?;
    if lines.is_empty() {
        return Err(Refusal::VerdictWithoutEvidence);
    }
    let text = if let [single] = &lines[..] {
        single.clone()
    } else {
        prose::list(&lines)
    };
    Ok((Change::moving(issue, action).because(&text), lines))
}

pub fn pass(issue: &Report, proof: &Proof, turn: Turn<'_>) -> Result<Change> {
    let (mut change, lines) = judgement(issue, Action::Verified, proof, turn)?;
    proof.require_checks(issue, turn)?;
    change.report.verification = Verification::Passed;
    change.report.proof = proof.grade_of(issue);
    change.report.verified_by = Some(turn.actor.role().clone());
    change.report.evidence.extend(lines);
    Ok(change)
}

/// Returns the issue to its last holder, or only to its role if its scope is `taken` by now.
pub fn fail(issue: &Report, proof: &Proof, taken: bool, turn: Turn<'_>) -> Result<Change> {
    let (mut change, findings) = judgement(issue, Action::Rejected, proof, turn)?;
    let report = &mut change.report;
    report.verification = Verification::Failed;
    report.proof = None;
    report.verifier = named_verifier(issue, &issue.owner);
    if taken {
        report.clear_holder();
    }
    attempts::count(report, Trouble::FailsVerification, &findings[0], turn);
    report.evidence = findings;
    Ok(change)
}

/// Returns the issue to its last holder without counting an attempt.
pub fn send_back(issue: &Report, why: &str, turn: Turn<'_>) -> Result<Change> {
    may_verify(issue, turn)?;
    let mut change = Change::moving(issue, Action::Rejected).because(why);
    change.report.verification = Verification::NotStarted;
    change.report.verifier = named_verifier(issue, &issue.owner);
    change.report.evidence.clear();
    change.report.proof = None;
    Ok(change)
}

/// An attempt that its holder could not bring as far as resolving.
pub fn fail_attempt(issue: &Report, finding: &str, turn: Turn<'_>) -> Result<Change> {
    ownership::require_holder(issue, turn, Verb::Attempt)?;
    super::evidence::require_written(finding)?;
    let mut change = Change::moving(issue, Action::Rejected).because(finding);
    change.report.verification = Verification::Failed;
    change.report.evidence = vec![finding.into()];
    attempts::count(&mut change.report, Trouble::NotDone, finding, turn);
    Ok(change)
}

pub fn reopen(issue: &Report, reason: &str, turn: Turn<'_>) -> Result<Change> {
    require_issue(issue)?;
    if !transitions::allows(issue.status, Action::Reopened) {
        return Err(Refusal::StillActive {
            issue: issue.into(),
        });
    }
    let mut change = Change::moving(issue, Action::Reopened).because(reason);
    let report = &mut change.report;
    ownership::disown(report);
    // Before it is verified, this is a failed verification by another name.
    if issue.awaits_verification() {
        attempts::count(report, Trouble::Reopened, reason, turn);
    }
    report.verifier = named_verifier(issue, &issue.owner);
    report.verified_by = None;
    report.proof = None;
    report.dropped = None;
    report.superseded_by = None;
    Ok(change)
}

pub fn drop(
    issue: &Report,
    reason: &str,
    superseded_by: Option<&ReportId>,
    turn: Turn<'_>,
) -> Result<Change> {
    require_issue(issue)?;
    if !issue.status.is_active() && !issue.awaits_verification() {
        return Err(Refusal::NothingToDrop {
            issue: issue.into(),
        });
    }
    if !turn.actor.is_main() {
        return Err(Refusal::OnlyMainDrops {
            id: issue.id.clone(),
        });
    }
    if !ownership::is_worker(issue, turn) {
        turn.require_stated(Purpose::TakeFromOwner)?;
    }
    if superseded_by == Some(&issue.id) {
        return Err(Refusal::SupersedesItself {
            id: issue.id.clone(),
        });
    }
    let mut change = Change::moving(issue, Action::Dropped).because(reason);
    let report = &mut change.report;
    report.clear_holder();
    report.verification = Verification::NotApplicable;
    report.needs_human = None;
    report.verifier = named_verifier(issue, &issue.owner);
    report.dropped = Some(reason.into());
    report.superseded_by = superseded_by.cloned();
    Ok(change)
}

pub fn may_archive(report: &Report, turn: Turn<'_>) -> Result<()> {
    let id = report.id.clone();
    match report.status {
        Status::Open | Status::Assigned | Status::Blocked => Err(Refusal::Unfinished {
            issue: report.into(),
        }),
        Status::Archived => Err(Refusal::AlreadyArchived { id }),
        Status::Resolved if report.awaits_verification() => Err(Refusal::Unverified {
            id,
            verifier: advice::verifier(report).clone(),
            next: advice::verify(report, &turn.settings.roles),
        }),
        Status::Resolved => Ok(()),
    }
}

pub fn archive(report: &Report) -> Change {
    Change::moving(report, Action::Archived)
}

#[cfg(test)]
mod tests;
