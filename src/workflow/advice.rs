//! The command that moves an issue on from where it stands.

use super::readiness::{self, Obstacle, Standing};
use crate::{
    model::{Identity, Kind, Report, ReportId, Role, Roles, Status},
    wording::{Suggestion, workflow as say},
};

pub fn next_step(issue: &Report, roles: &Roles) -> Option<String> {
    if issue.version == 0 {
        return issue
            .status
            .is_active()
            .then(|| Suggestion::to("migrate").to_string());
    }
    if issue.kind != Kind::Issue {
        return None;
    }
    let next = match issue.status {
        Status::Open => claim_by_its_role(issue, roles),
        Status::Assigned if !issue.is_claimed() => claim_by_its_role(issue, roles),
        Status::Assigned => {
            let resolve = Suggestion::to("resolve")
                .id(issue.handle())
                .option("result", "TEXT");
            with_proof(resolve, issue).by(&issue.worker(), roles)
        }
        Status::Blocked if readiness::waits_only_for(issue).is_some() => {
            Suggestion::to("wait").id(issue.handle())
        }
        Status::Blocked => unblock(issue),
        Status::Resolved if issue.awaits_verification() => verify(issue, roles),
        Status::Resolved => Suggestion::to("archive").id(&issue.id),
        Status::Archived => return None,
    };
    Some(next.to_string())
}

/// The command by which a new worker of the same role takes over a claim.
pub fn takeover(issue: &Report, roles: &Roles) -> String {
    takeover_by(issue, &Identity::of(issue.owner.clone()), roles).to_string()
}

/// A worker with no id could not be told from the holder, so it is asked for a name.
pub(super) fn takeover_by(issue: &Report, worker: &Identity, roles: &Roles) -> Suggestion {
    let mut resume = Suggestion::to("resume").by(worker, roles);
    if worker.name().is_none() {
        resume = resume.option("agent", "NAME");
    }
    resume.option("takeover", &issue.id)
}

/// A role that may verify the issue: the one that was asked, unless a gate overrules that.
pub(super) fn verifier(issue: &Report) -> &Role {
    match &issue.verifier {
        _ if issue.gate.is_some() => &Role::MAIN,
        Some(role) if *role != issue.owner => role,
        _ if issue.owner.is_main() => &Role::TEST,
        _ => &Role::MAIN,
    }
}

pub(super) fn verify(issue: &Report, roles: &Roles) -> Suggestion {
    let pass = Suggestion::to("verify").id(issue.handle()).flag("pass");
    with_proof(pass, issue).by_role(verifier(issue), roles)
}

fn with_proof(command: Suggestion, issue: &Report) -> Suggestion {
    if issue.checks.is_empty() {
        command.option("evidence", "TEXT")
    } else {
        command.flag("run-checks")
    }
}

pub(super) fn assign(issue: &Report, to: &Role, roles: &Roles) -> Suggestion {
    let to = roles.definition(to).map_or(&**to, |known| &known.short);
    Suggestion::to("assign")
        .id(issue.handle())
        .option("to", to)
        .option("reason", "TEXT")
}

pub(super) fn by_main(command: Suggestion) -> Suggestion {
    command.option("as", "main")
}

pub(super) fn claim(issue: &Report) -> Suggestion {
    Suggestion::to("claim").id(&issue.id)
}

/// The claim of a free issue, by the role that it waits for or is meant for.
fn claim_by_its_role(issue: &Report, roles: &Roles) -> Suggestion {
    match (issue.status, &issue.suggested_owner) {
        (Status::Open, None) => claim(issue).option("as", "ROLE"),
        (Status::Open, Some(role)) => claim(issue).by_role(role, roles),
        _ => claim(issue).by_role(&issue.owner, roles),
    }
}

/// What to do about a free issue that is not ready: wait, unless waiting would never end.
pub fn around(issue: &Report, obstacle: &Obstacle, roles: &Roles) -> Suggestion {
    match obstacle {
        Obstacle::Overlap(other) | Obstacle::Dependency(other, Standing::Unverified(_)) => {
            Suggestion::to("wait").id(other)
        }
        Obstacle::Dependency(other, Standing::Elsewhere) => Suggestion::to("land").id(other),
        Obstacle::Dependency(..) => claim_by_its_role(issue, roles).option("anyway", "REASON"),
    }
}

pub fn unblock(issue: &Report) -> Suggestion {
    by_main(
        Suggestion::to("unblock")
            .id(issue.handle())
            .option("answer", "TEXT"),
    )
}

pub(super) fn reopen(issue: &Report) -> Suggestion {
    Suggestion::to("reopen")
        .id(issue.handle())
        .option("reason", "TEXT")
}

pub(super) fn drop(issue: &Report) -> Suggestion {
    by_main(
        Suggestion::to("drop")
            .id(issue.handle())
            .option("reason", "TEXT"),
    )
}

pub(super) fn note(id: &ReportId) -> Suggestion {
    Suggestion::to("note").id(id).positional("text", "TEXT")
}

pub(super) fn show(id: &ReportId) -> Suggestion {
    Suggestion::to("show").id(id)
}

/// In few words, who has the report or is meant to: `dev w1`, `dev unclaimed`, `for test`.
pub fn who(report: &Report, roles: &Roles) -> Option<String> {
    let owner = roles.short(&report.owner);
    match report.status {
        Status::Open => report
            .suggested_owner
            .as_ref()
            .map(|role| say::meant_for(roles.short(role))),
        Status::Assigned | Status::Blocked if !report.is_claimed() => {
            Some(say::unclaimed_by(owner))
        }
        Status::Assigned | Status::Blocked => Some(
            report
                .agent_id
                .as_ref()
                .map_or(owner.clone(), |agent| format!("{owner} {agent}")),
        ),
        Status::Resolved if report.awaits_verification() => report
            .verifier
            .as_ref()
            .map(|role| say::to_verify(roles.short(role))),
        Status::Resolved | Status::Archived if report.dropped.is_some() => Some(say::dropped()),
        Status::Resolved | Status::Archived => Some(owner),
    }
}
