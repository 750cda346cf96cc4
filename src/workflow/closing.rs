//! Ending work and taking that back: resolve, verify, reopen, drop and archive.

use super::{
    Change, Turn, evidence::Proof, ownership, pausing, require_active, require_issue, wrong_status,
};
use crate::{
    format::{prose, rewrite::BodyEdit, sections::Section},
    model::{Action, Code, Gate, Report, ReportId, Result, Role, Status, Verification},
};

pub struct Resolution<'a> {
    pub result: &'a str,
    pub proof: &'a Proof,
    pub unverifiable: Option<&'a str>,
    pub cause: Option<&'a str>,
    pub changed: &'a [String],
    pub risk: Option<&'a str>,
}

/// What a section says when the resolver gave nothing for it.
pub const NOT_STATED: [&str; 2] = ["None stated.", "未说明。"];

impl Resolution<'_> {
    fn evidence(&self) -> Result<Vec<String>> {
        Ok(self
            .proof
            .lines()?
            .into_iter()
            .chain(
                self.unverifiable
                    .map(|why| format!("Not verifiable: {why}")),
            )
            .collect())
    }

    /// The four sections that both the issue and its solution get.
    fn sections(&self, turn: Turn<'_>) -> Result<Vec<BodyEdit>> {
        let not_stated = turn.say(NOT_STATED[0], NOT_STATED[1]);
        let changed = if self.changed.is_empty() {
            not_stated.into()
        } else {
            prose::list(self.changed)
        };
        Ok(vec![
            BodyEdit::prose(Section::Result, self.result),
            BodyEdit::Conclude(Section::Changed, changed),
            BodyEdit::Conclude(Section::Verification, prose::list(&self.evidence()?)),
            BodyEdit::prose(Section::Risk, self.risk.unwrap_or(not_stated)),
        ])
    }
}

/// Whether the actor may resolve the issue as it stands.
pub fn may_resolve(issue: &Report, turn: Turn<'_>) -> Result<()> {
    require_active(issue, "resolved")?;
    if issue.is_claimed() {
        ownership::require_holder(issue, turn, "resolved")?;
    } else if issue.status != Status::Open && issue.owner != *turn.actor.role() {
        let hint = format!(
            "that role resolves it, with --as {}; Main Thread can reassign or drop it",
            turn.settings.roles.short(&issue.owner)
        );
        return Code::Held.fail(
            format!("{} is assigned to {}", issue.handle(), issue.owner),
            hint,
        );
    }
    if issue.status == Status::Blocked || issue.owner != *turn.actor.role() {
        return Err(wrong_status(
            issue,
            &format!("resolved by {}", turn.actor.role()),
        ));
    }
    Ok(())
}

/// Someone other than the implementer checks the work, unless Main Thread found it and did it.
fn verifier(issue: &Report, implementer: &Role) -> Option<Role> {
    if issue.gate == Some(Gate::Human) {
        Some(Role::MAIN)
    } else if issue.created_by != *implementer {
        Some(issue.created_by.clone())
    } else {
        (!implementer.is_main()).then_some(Role::MAIN)
    }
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
    let mut change = Change::new(issue, Action::Resolved).because(resolution.result);
    let report = &mut change.report;
    if !issue.is_claimed() {
        report.set_holder(&turn.actor.identity, turn.now);
    }
    report.status = Status::Resolved;
    report.verification = if resolution.unverifiable.is_some() {
        Verification::NotApplicable
    } else {
        Verification::Passed
    };
    report.evidence = resolution.evidence()?;
    (report.verifier, report.verified_by) = (verifier(issue, turn.actor.role()), None);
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
    (report.status, report.priority, report.owner) =
        (Status::Resolved, resolved.priority, resolved.owner.clone());
    (report.agent_id, report.thread_id) = (resolved.agent_id.clone(), resolved.thread_id.clone());
    (report.verification, report.evidence) = (resolved.verification, resolved.evidence.clone());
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
            .unwrap_or(turn.say(NOT_STATED[0], NOT_STATED[1])),
    ));
    change.body.extend(resolution.sections(turn)?);
    change.body.push(BodyEdit::prose(
        Section::WayBack,
        turn.say(
            "Revert the changed files, and reopen the issue.",
            "还原修改的文件，并重新打开该问题。",
        ),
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
    turn.actor.require_stated("verify")?;
    require_issue(issue)?;
    let role = turn.actor.role();
    if issue.status.is_active() {
        let hint = format!("wait until it is resolved: teamctl wait {}", issue.id);
        return Code::Forbidden.fail(
            format!(
                "{} is {}, so there is nothing to verify yet",
                issue.id, issue.status
            ),
            hint,
        );
    }
    if issue.status == Status::Archived {
        return Err(wrong_status(issue, "verified"));
    }
    if let Some(by) = &issue.verified_by {
        let hint = format!(
            "if it is not right after all: teamctl report reopen {} --reason TEXT",
            issue.handle()
        );
        return Code::Forbidden.fail(format!("{} was already verified by {by}", issue.id), hint);
    }
    let refusal = match issue.gate {
        Some(Gate::Human) => (!role.is_main())
            .then(|| "has a human gate, so only Main Thread may verify it".to_owned()),
        None if *role == issue.owner => Some(format!(
            "was resolved by {role}, and no role verifies its own work"
        )),
        None if role.is_main() || *role == Role::TEST || issue.verifier.as_ref() == Some(role) => {
            None
        }
        None => Some(format!("is not for {role} to verify")),
    };
    let Some(refusal) = refusal else {
        return Ok(());
    };
    let other = issue.verifier.as_ref().unwrap_or(if issue.owner.is_main() {
        &Role::TEST
    } else {
        &Role::MAIN
    });
    let hint = format!(
        "leave it to {other}: teamctl report verify {} --pass --evidence TEXT --as {}",
        issue.handle(),
        turn.settings.roles.short(other)
    );
    Code::Forbidden.fail(format!("{} {refusal}", issue.id), hint)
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
        return Code::EvidenceRequired.fail(
            "a verdict needs evidence of its own",
            "add --evidence TEXT with what you checked and saw",
        );
    }
    let text = if let [single] = &lines[..] {
        single.clone()
    } else {
        prose::list(&lines)
    };
    Ok((Change::new(issue, action).because(&text), lines))
}

pub fn pass(issue: &Report, proof: &Proof, turn: Turn<'_>) -> Result<Change> {
    let (mut change, lines) = judgement(issue, Action::Verified, proof, turn)?;
    proof.require_checks(issue, turn)?;
    change.report.verification = Verification::Passed;
    change.report.verified_by = Some(turn.actor.role().clone());
    change.report.evidence.extend(lines);
    Ok(change)
}

/// Returns the issue to its last holder, or only to its role if its scope is `taken` by now.
pub fn fail(issue: &Report, proof: &Proof, taken: bool, turn: Turn<'_>) -> Result<Change> {
    let (mut change, findings) = judgement(issue, Action::Rejected, proof, turn)?;
    let report = &mut change.report;
    (report.status, report.verification, report.verifier) =
        (Status::Assigned, Verification::Failed, None);
    if taken {
        report.clear_holder();
    }
    pausing::count_attempt(
        report,
        "the fix still fails verification",
        &findings[0],
        turn,
    );
    report.evidence = findings;
    Ok(change)
}

/// An attempt that its holder could not bring as far as resolving.
pub fn fail_attempt(issue: &Report, finding: &str, turn: Turn<'_>) -> Result<Change> {
    ownership::require_holder(issue, turn, "attempted")?;
    super::evidence::require_written(finding)?;
    let mut change = Change::new(issue, Action::Rejected).because(finding);
    (change.report.verification, change.report.evidence) =
        (Verification::Failed, vec![finding.into()]);
    pausing::count_attempt(&mut change.report, "it is still not done", finding, turn);
    Ok(change)
}

pub fn reopen(issue: &Report, reason: &str, turn: Turn<'_>) -> Result<Change> {
    require_issue(issue)?;
    if issue.status.is_active() {
        return Code::Forbidden.fail(
            format!("{} is still {}", issue.id, issue.status),
            format!("add what you found: teamctl report note {} TEXT", issue.id),
        );
    }
    let mut change = Change::new(issue, Action::Reopened).because(reason);
    let report = &mut change.report;
    ownership::reset_to_open(report);
    // Before it is verified, this is a failed verification by another name.
    if issue.awaits_verification() {
        pausing::count_attempt(report, "it keeps being reopened", reason, turn);
    }
    (
        report.verifier,
        report.verified_by,
        report.dropped,
        report.superseded_by,
    ) = (None, None, None, None);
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
        return Code::Forbidden.fail(
            format!("{} is finished, so there is nothing to drop", issue.id),
            "archive finished work: teamctl report archive --all",
        );
    }
    if !turn.actor.is_main() {
        return Code::Forbidden.fail(
            "only Main Thread drops an issue",
            format!(
                "say why it should go: teamctl report note {} TEXT",
                issue.id
            ),
        );
    }
    if !ownership::is_worker(issue, turn) {
        turn.actor.require_stated("take an issue from its owner")?;
    }
    if superseded_by == Some(&issue.id) {
        return Code::BadInput.fail(
            format!("{} cannot supersede itself", issue.id),
            "name the issue that replaces it",
        );
    }
    let mut change = Change::new(issue, Action::Dropped).because(reason);
    let report = &mut change.report;
    report.clear_holder();
    (report.status, report.verification) = (Status::Archived, Verification::NotApplicable);
    (report.needs_human, report.verifier) = (None, None);
    (report.dropped, report.superseded_by) = (Some(reason.into()), superseded_by.cloned());
    Ok(change)
}

pub fn may_archive(report: &Report, turn: Turn<'_>) -> Result<()> {
    let (id, handle) = (&report.id, report.handle());
    match report.status {
        Status::Open | Status::Assigned | Status::Blocked => {
            let hint = format!(
                "resolve it first, or abandon it: teamctl report drop {handle} --reason TEXT"
            );
            Code::Forbidden.fail(
                format!("{id} is {}; only verified work is archived", report.status),
                hint,
            )
        }
        Status::Archived => Code::Forbidden.fail(
            format!("{id} is already archived"),
            "see what is left: teamctl report list --status resolved",
        ),
        Status::Resolved => match report
            .verifier
            .as_ref()
            .filter(|_| report.awaits_verification())
        {
            None => Ok(()),
            Some(role) => {
                let hint = format!(
                    "teamctl report verify {handle} --pass --evidence TEXT --as {}",
                    turn.settings.roles.short(role)
                );
                Code::Forbidden.fail(format!("{id} still waits for {role} to verify it"), hint)
            }
        },
    }
}

pub fn archive(report: &Report) -> Change {
    let mut change = Change::new(report, Action::Archived);
    change.report.status = Status::Archived;
    change
}
