//! The command that moves an issue on from where it stands.

use crate::model::{Kind, Report, Role, Roles, Status};

fn proof(issue: &Report) -> &'static str {
    if issue.checks.is_empty() {
        "--evidence TEXT"
    } else {
        "--run-checks"
    }
}

pub fn next_step(issue: &Report, roles: &Roles) -> Option<String> {
    let (id, handle) = (&issue.id, issue.handle());
    let claim = |role: Option<&Role>| {
        format!(
            "claim {id} --as {}",
            role.map_or("ROLE".into(), |role| roles.short(role))
        )
    };
    let step = match issue.status {
        _ if issue.version == 0 && issue.status.is_active() => {
            return Some("teamctl migrate".into());
        }
        _ if issue.kind != Kind::Issue || issue.version == 0 => return None,
        Status::Open => claim(issue.suggested_owner.as_ref()),
        Status::Assigned if !issue.is_claimed() => claim(Some(&issue.owner)),
        Status::Assigned => format!(
            "resolve {handle} --result TEXT {} {}",
            proof(issue),
            issue.worker().flags(roles)
        ),
        Status::Blocked => format!("unblock {handle} --answer TEXT --as main"),
        Status::Resolved => match issue
            .verifier
            .as_ref()
            .filter(|_| issue.awaits_verification())
        {
            Some(role) => format!(
                "verify {handle} --pass {} --as {}",
                proof(issue),
                roles.short(role)
            ),
            None => format!("archive {id}"),
        },
        Status::Archived => return None,
    };
    Some(format!("teamctl report {step}"))
}

/// The command by which a new worker of the same role takes over a claim.
pub fn takeover(issue: &Report, roles: &Roles) -> String {
    format!(
        "teamctl resume --as {} --agent NAME --takeover {}",
        roles.short(&issue.owner),
        issue.id
    )
}

/// In few words, who has the report or is meant to: `dev w1`, `dev unclaimed`, `for test`.
pub fn who(report: &Report, roles: &Roles) -> Option<String> {
    let owner = roles.short(&report.owner);
    match report.status {
        Status::Open => report
            .suggested_owner
            .as_ref()
            .map(|role| format!("for {}", roles.short(role))),
        Status::Assigned | Status::Blocked if !report.is_claimed() => {
            Some(format!("{owner} unclaimed"))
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
            .map(|role| format!("{} to verify", roles.short(role))),
        Status::Resolved | Status::Archived if report.dropped.is_some() => Some("dropped".into()),
        Status::Resolved | Status::Archived => Some(owner),
    }
}
