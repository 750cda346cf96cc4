//! Replaces a priority or a verification that schema 1 does not allow.

use super::Upgrade;
use crate::{
    format::{
        fields::FlawKind,
        record::{Generation, Record},
    },
    model::{Gate, Kind, Language, Priority, Report, Role, Status, Verification, Word, text::gist},
    wording::workflow as say,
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
        let was = gist(was, 60);
        let message = match queued {
            Some(_) => say::priority_from_queue(was, report.priority),
            None => say::priority_unread(was, report.priority),
        };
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
    let lacked_evidence = evidence::lacks_evidence(report);
    let status = report.status;
    let fact = || match stated {
        None => say::verification_unrecorded(),
        Some(_) if flaw.is_some_and(|flaw| flaw.kind == FlawKind::Contradiction) => {
            say::verification_twice()
        }
        Some(was) if lacked_evidence => say::verification_unproven(was),
        Some(was) => say::verification_not_allowed(was, status),
    };
    report.verification = report.status.verifications()[0];
    let is_finished_issue =
        report.kind == Kind::Issue && !report.status.is_active() && report.dropped.is_none();
    let is_put_to_main = is_finished_issue && stated.is_some() && !is_allowed;
    if is_put_to_main {
        upgrade.replaced.extend(await_verification(report));
    }
    let now = report.verification;
    let reason = || {
        if is_put_to_main {
            say::so_awaits_verification(fact(), Role::MAIN)
        } else {
            say::so_verification_is(fact(), now)
        }
    };
    // The evidence repeats the history line, which is always in English.
    let recorded = Language::English.speak(reason);
    report.evidence.push(format!("Migration: {recorded}"));
    upgrade.replaced.push(recorded);
    upgrade.change.respell.push("verification_status".into());
    Some(reason())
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
