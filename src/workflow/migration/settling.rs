//! Replaces a priority or a verification that schema 1 does not allow.

use super::Upgrade;
use crate::{
    format::{
        fields::FlawKind,
        record::{Generation, Record},
    },
    model::{Gate, Kind, Priority, Report, Role, Status, Verification, Word, text::gist},
    workflow::evidence,
};

/// `queued` is the priority in the report's row of the old queue.
pub fn priority(record: &Record, queued: Option<Priority>, upgrade: &mut Upgrade) {
    let report = &mut upgrade.change.report;
    let Some(was) = record.unread("priority") else {
        let is_unstated = record
            .flaw("priority")
            .is_some_and(|flaw| flaw.kind != FlawKind::Contradiction);
        if is_unstated && record.generation != Generation::Current {
            report.priority = queued.unwrap_or(report.priority);
        }
        return;
    };
    let read = Priority::read_informal(was);
    report.priority = read.or(queued).unwrap_or(Priority::Medium);
    if read.is_none() {
        let source = if queued.is_some() {
            ", as in its queue row"
        } else {
            ""
        };
        let was = gist(was, 60);
        let message = format!(
            "priority was `{was}`, which cannot be read, so it is {}{source}",
            report.priority
        );
        upgrade.judgements.push(message);
    }
    upgrade.replaced.push(format!("priority was `{was}`"));
    upgrade.change.respell.push("priority".into());
}

/// What the file says about verification, if anything.
pub fn stated_verification(record: &Record) -> Option<&str> {
    match record.flaw("verification_status") {
        Some(flaw) if flaw.kind != FlawKind::Contradiction => record.unread("verification_status"),
        _ => Some(record.report.verification.as_str()),
    }
}

/// Replaces a verification that the status does not allow, or that has no evidence, and says why.
pub fn verification(record: &Record, upgrade: &mut Upgrade) -> Option<String> {
    let report = &mut upgrade.change.report;
    let flaw = record.flaw("verification_status");
    let is_allowed = flaw.is_none() && report.status.verifications().contains(&report.verification);
    if is_allowed && !evidence::lacks_evidence(report) {
        return None;
    }
    let stated = stated_verification(record);
    let was = match stated {
        None => "was not recorded".into(),
        Some(_) if flaw.is_some_and(|flaw| flaw.kind == FlawKind::Contradiction) => {
            "was given twice".into()
        }
        Some(was) if evidence::lacks_evidence(report) => format!("was `{was}` with no evidence"),
        Some(was) => format!("was `{was}`, which status {} does not allow", report.status),
    };
    report.verification = report.status.verifications()[0];
    let is_finished_issue =
        report.kind == Kind::Issue && !report.status.is_active() && report.dropped.is_none();
    let reason = if is_finished_issue && stated.is_some() && !is_allowed {
        upgrade.replaced.extend(await_verification(report));
        format!(
            "verification {was}, so it is resolved and waits for {} to verify it",
            Role::MAIN
        )
    } else {
        format!("verification {was}, so it is {}", report.verification)
    };
    report.evidence.push(format!("Migration: {reason}"));
    upgrade.replaced.push(reason.clone());
    upgrade.change.respell.push("verification_status".into());
    Some(reason)
}

/// Leaves a closed issue for Main Thread to pass or fail, and says which roles it named before.
fn await_verification(issue: &mut Report) -> Vec<String> {
    let mut replaced = vec![];
    issue.status = Status::Resolved;
    issue.verification = Verification::NotApplicable;
    if let Some(role) = issue.verifier.replace(Role::MAIN) {
        replaced.push(format!("verifier was {role}"));
    }
    if let Some(role) = issue.verified_by.take() {
        replaced.push(format!("verified_by was {role}"));
    }
    // Only a gate lets Main Thread verify an issue that it owns.
    if issue.owner.is_main() {
        issue.gate = Some(Gate::Human);
    }
    replaced
}
