//! Who holds an issue, and every step that changes it.

use super::{Change, Turn, pausing, readiness::Obstacle, require_active, wrong_status};
use crate::model::{
    Action, Code, Error, Event, Origin, Report, Result, Role, Status, Verification,
};

pub fn is_holder(issue: &Report, turn: Turn<'_>) -> bool {
    issue
        .holder()
        .is_some_and(|holder| holder.is_held_by(&turn.actor.identity))
}

/// The refusal for anyone but the holder.
pub fn held(issue: &Report, turn: Turn<'_>) -> Error {
    let since = issue
        .claimed_at
        .map_or_else(String::new, |at| format!(" since {at}"));
    let note = format!(
        "add what you know with `teamctl report note {} TEXT`",
        issue.id
    );
    let hint = match turn.actor.stated {
        false => {
            format!(
                "if that is you, repeat it with {}; otherwise {note}",
                issue.worker().flags(&turn.settings.roles)
            )
        }
        true if *turn.actor.role() == issue.owner => {
            format!(
                "{note}; if the holder is gone: teamctl resume {} --takeover {}",
                turn.actor.identity.flags(&turn.settings.roles),
                issue.id
            )
        }
        true => note,
    };
    Code::Held.error(
        format!("{} is held by {}{since}", issue.handle(), issue.worker()),
        hint,
    )
}

pub fn require_holder(issue: &Report, turn: Turn<'_>, step: &str) -> Result<()> {
    require_active(issue, step)?;
    match issue.is_claimed() {
        false => Err(wrong_status(issue, step)),
        true if is_holder(issue, turn) => Ok(()),
        true => Err(held(issue, turn)),
    }
}

/// Whether the actor does this issue's work: its holder, or with no holder its owning role.
pub fn is_worker(issue: &Report, turn: Turn<'_>) -> bool {
    if issue.is_claimed() {
        is_holder(issue, turn)
    } else {
        issue.owner == *turn.actor.role()
    }
}

pub fn require_worker_or_main(issue: &Report, turn: Turn<'_>, step: &str) -> Result<()> {
    match () {
        () if is_worker(issue, turn) || turn.actor.is_main() => Ok(()),
        () if issue.is_claimed() => Err(held(issue, turn)),
        () => Code::Forbidden.fail(
            format!(
                "{} belongs to {}, so {} cannot {step} it",
                issue.id,
                issue.owner,
                turn.actor.role()
            ),
            format!(
                "ask for it in a note: teamctl report note {} TEXT",
                issue.id
            ),
        ),
    }
}

/// Leaves the issue with `role` and no holder.
fn give_to(issue: &mut Report, role: &Role) {
    issue.clear_holder();
    issue.owner = role.clone();
    if issue.status == Status::Open {
        issue.status = Status::Assigned;
    }
}

/// Returns the issue to nobody.
pub fn reset_to_open(issue: &mut Report) {
    issue.clear_holder();
    (issue.status, issue.owner, issue.verification) =
        (Status::Open, Role::MAIN, Verification::NotStarted);
}

pub fn assign(issue: &Report, to: &Role, reason: Option<&str>, turn: Turn<'_>) -> Result<Change> {
    require_active(issue, "assigned")?;
    if issue.status != Status::Open {
        let hint = format!(
            "to move it: teamctl report assign {} --to {} --reason TEXT --as ROLE",
            issue.handle(),
            turn.settings.roles.short(to)
        );
        return Code::Held.fail(
            format!("{} already belongs to {}", issue.handle(), issue.worker()),
            hint,
        );
    }
    let mut change = Change::new(issue, Action::Assigned).because(reason.unwrap_or_default());
    give_to(&mut change.report, to);
    change.object = format!("to {to}");
    Ok(change)
}

/// A handoff by whoever has the issue, or a reassignment by Main Thread.
pub fn reassign(
    issue: &Report,
    history: &[Event],
    to: &Role,
    reason: &str,
    turn: Turn<'_>,
) -> Result<Change> {
    require_active(issue, "assigned")?;
    require_worker_or_main(issue, turn, "hand off")?;
    let is_handoff = is_worker(issue, turn);
    if !is_handoff {
        turn.actor.require_stated("take an issue from its owner")?;
    }
    if *to == issue.owner && !issue.is_claimed() {
        return Code::Forbidden.fail(
            format!("{} already waits for {to}", issue.id),
            format!("claim it: teamctl report claim {} --as ROLE", issue.id),
        );
    }
    let mut change = Change::new(issue, Action::Reassigned).because(reason);
    give_to(&mut change.report, to);
    change.object = format!("to {to}");
    let last = history.iter().rfind(|event| {
        matches!(
            event.action,
            Action::Reassigned | Action::Assigned | Action::Reopened
        )
    });
    let came_from_there =
        last.is_some_and(|event| event.action == Action::Reassigned && event.actor.role == *to);
    if is_handoff && came_from_there && *to != issue.owner {
        let trouble = format!("{} and {to} keep handing it back", issue.owner);
        pausing::count_attempt(&mut change.report, &trouble, reason, turn);
    }
    Ok(change)
}

pub fn claim(
    issue: &Report,
    obstacle: Option<&Obstacle>,
    anyway: Option<&str>,
    origin: &Origin,
    turn: Turn<'_>,
) -> Result<Change> {
    turn.actor.require_stated("claim")?;
    require_active(issue, "claimed")?;
    if is_holder(issue, turn) && issue.agent_id.is_none() {
        let message = format!(
            "{} is already claimed by {}, and teamctl cannot tell you from that worker",
            issue.handle(),
            issue.worker()
        );
        return Code::Held.fail(
            message,
            "if that claim is yours, carry on; workers that share a role each need their own --agent NAME",
        );
    }
    if is_holder(issue, turn) {
        let hint = format!(
            "a claim succeeds only once; if it is yours, carry on: teamctl report show {}",
            issue.id
        );
        return Code::Held.fail(
            format!(
                "{} is already claimed by {}",
                issue.handle(),
                issue.worker()
            ),
            hint,
        );
    }
    if issue.is_claimed() {
        return Err(held(issue, turn));
    }
    if issue.status != Status::Open && issue.owner != *turn.actor.role() {
        let to = turn.settings.roles.short(turn.actor.role());
        let hint = format!(
            "Main Thread can move it: teamctl report assign {} --to {to} --reason TEXT --as main",
            issue.handle()
        );
        return Code::Held.fail(
            format!("{} is assigned to {}", issue.handle(), issue.owner),
            hint,
        );
    }
    if issue.status == Status::Blocked {
        return Err(wrong_status(issue, "claimed"));
    }
    if let (Some(obstacle), None) = (obstacle, anyway) {
        let hint = "take other work with `teamctl report claim --next --as ROLE`, or repeat it with --anyway REASON";
        return Code::NotReady.fail(format!("{} is not ready: {obstacle}", issue.id), hint);
    }
    let mut change = Change::new(issue, Action::Claimed).because(anyway.unwrap_or_default());
    change.report.status = Status::Assigned;
    change.report.set_holder(&turn.actor.identity, turn.now);
    change.object = format!(
        "{origin}{}",
        if obstacle.is_some() {
            " although not ready"
        } else {
            ""
        }
    )
    .trim()
    .into();
    Ok(change)
}

/// Gives the issue back to whoever is free. A blocked one stays blocked, so that releasing answers nothing.
pub fn release(issue: &Report, turn: Turn<'_>) -> Result<Change> {
    require_holder(issue, turn, "released")?;
    let mut change = Change::new(issue, Action::Released);
    match issue.status {
        Status::Blocked => change.report.clear_holder(),
        _ => reset_to_open(&mut change.report),
    }
    Ok(change)
}

/// Moves a claim to the actor, who is of the same role.
pub fn recover(issue: &Report, origin: &Origin, turn: Turn<'_>) -> Result<Change> {
    if turn.actor.identity.is_held_by(&issue.worker()) && turn.actor.identity.thread_id.is_none() {
        let message = format!(
            "teamctl could not tell you from {}, whose writes would still count",
            issue.worker()
        );
        return Code::Usage.fail(message, "add --agent NAME, with a name of your own");
    }
    let mut change = Change::new(issue, Action::Recovered)
        .because(&format!("taken over from {}", issue.worker()));
    change.object = origin.to_string();
    change.report.set_holder(&turn.actor.identity, turn.now);
    Ok(change)
}
