//! Who holds an issue, and every step that changes it.

use super::{
    Change, Purpose, Recourse, Refusal, Result, Right, Turn, Verb, advice,
    attempts::{self, Trouble},
    readiness::Obstacle,
    require_active, transitions, wrong_status,
};
use crate::model::{Action, Error, Event, Object, Origin, Report, Role, Status, Verification};

pub fn is_holder(issue: &Report, turn: Turn<'_>) -> bool {
    issue
        .holder()
        .is_some_and(|holder| holder.is_held_by(&turn.actor.identity))
}

/// The error for anyone but the holder.
pub fn held(issue: &Report, turn: Turn<'_>) -> Error {
    not_holder(issue, turn).into()
}

fn not_holder(issue: &Report, turn: Turn<'_>) -> Refusal {
    let roles = &turn.settings.roles;
    let recourse = if !turn.actor.stated {
        Recourse::Identify(issue.worker().flags(roles))
    } else if *turn.actor.role() == issue.owner {
        Recourse::TakeOver(advice::takeover_by(issue, &turn.actor.identity, roles))
    } else {
        Recourse::Note
    };
    Refusal::Held {
        issue: issue.into(),
        holder: issue.worker().into(),
        recourse,
    }
}

pub fn require_holder(issue: &Report, turn: Turn<'_>, verb: Verb) -> Result<()> {
    require_active(issue, verb.clone())?;
    if !issue.is_claimed() {
        Err(wrong_status(issue, verb))
    } else if is_holder(issue, turn) {
        Ok(())
    } else {
        Err(not_holder(issue, turn))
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

pub fn require_worker_or_main(issue: &Report, turn: Turn<'_>, right: Right) -> Result<()> {
    if is_worker(issue, turn) || turn.actor.is_main() {
        Ok(())
    } else if issue.is_claimed() {
        Err(not_holder(issue, turn))
    } else {
        Err(Refusal::NotOwner {
            issue: issue.into(),
            actor: turn.actor.role().clone(),
            right,
        })
    }
}

/// Leaves the issue with `role` and no holder.
fn give_to(change: &mut Change, role: &Role) {
    change.report.clear_holder();
    change.report.owner = role.clone();
    change.object = Object::Owner(role.clone());
}

/// Leaves the issue with nobody.
pub fn disown(issue: &mut Report) {
    issue.clear_holder();
    issue.owner = Role::MAIN;
    issue.verification = Verification::NotStarted;
}

fn waits_for(issue: &Report, role: &Role) -> bool {
    issue.owner == *role && !issue.is_claimed()
}

/// How an issue that a role already has can come to `to`.
fn way_to(issue: &Report, to: &Role, turn: Turn<'_>) -> Recourse {
    let roles = &turn.settings.roles;
    let assign = advice::assign(issue, to, roles);
    if waits_for(issue, to) && issue.status == Status::Blocked {
        Recourse::Unblock
    } else if waits_for(issue, to) {
        Recourse::Claim(advice::claim(issue).by_role(to, roles))
    } else if is_worker(issue, turn) || turn.actor.is_main() {
        Recourse::Move(assign.by(&turn.actor.identity, roles))
    } else {
        Recourse::AskMainToMove(advice::by_main(assign))
    }
}

pub fn assign(issue: &Report, to: &Role, reason: Option<&str>, turn: Turn<'_>) -> Result<Change> {
    require_active(issue, Verb::Assign)?;
    if !transitions::allows(issue.status, Action::Assigned) {
        return Err(Refusal::AlreadyAssigned {
            issue: issue.into(),
            recourse: way_to(issue, to, turn),
        });
    }
    let mut change = Change::moving(issue, Action::Assigned).because(reason.unwrap_or_default());
    give_to(&mut change, to);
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
    require_active(issue, Verb::Assign)?;
    require_worker_or_main(issue, turn, Right::HandOff)?;
    let is_handoff = is_worker(issue, turn);
    if !is_handoff {
        turn.require_stated(Purpose::TakeFromOwner)?;
    }
    if waits_for(issue, to) {
        return Err(Refusal::AlreadyWaits {
            issue: issue.into(),
            recourse: way_to(issue, to, turn),
        });
    }
    let mut change = Change::moving(issue, Action::Reassigned).because(reason);
    give_to(&mut change, to);
    let last = history.iter().rfind(|event| {
        matches!(
            event.action,
            Action::Reassigned | Action::Assigned | Action::Reopened
        )
    });
    let came_from_there =
        last.is_some_and(|event| event.action == Action::Reassigned && event.actor.role == *to);
    if is_handoff && came_from_there && *to != issue.owner {
        let trouble = Trouble::HandedBack {
            from: issue.owner.clone(),
            to: to.clone(),
        };
        attempts::count(&mut change.report, trouble, reason, turn);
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
    turn.require_stated(Purpose::Claim)?;
    require_active(issue, Verb::Claim)?;
    if is_holder(issue, turn) {
        return Err(Refusal::AlreadyClaimed {
            issue: issue.into(),
        });
    }
    if issue.is_claimed() {
        return Err(not_holder(issue, turn));
    }
    if issue.status != Status::Open && issue.owner != *turn.actor.role() {
        let assign = advice::assign(issue, turn.actor.role(), &turn.settings.roles);
        return Err(Refusal::AssignedElsewhere {
            issue: issue.into(),
            recourse: Recourse::AskMainToMove(advice::by_main(assign)),
        });
    }
    if !transitions::allows(issue.status, Action::Claimed) {
        return Err(wrong_status(issue, Verb::Claim));
    }
    if let (Some(obstacle), None) = (obstacle, anyway) {
        return Err(Refusal::NotReady {
            id: issue.id.clone(),
            obstacle: obstacle.clone(),
        });
    }
    let mut change = Change::moving(issue, Action::Claimed).because(anyway.unwrap_or_default());
    change.report.set_holder(&turn.actor.identity, turn.now);
    change.object = match obstacle {
        Some(_) => Object::EarlyOrigin(origin.clone()),
        None => Object::Origin(origin.clone()),
    };
    Ok(change)
}

/// Gives the issue back to whoever is free. A blocked one stays blocked, so that releasing answers nothing.
pub fn release(issue: &Report, turn: Turn<'_>) -> Result<Change> {
    require_holder(issue, turn, Verb::Release)?;
    let mut change = Change::moving(issue, Action::Released);
    match issue.status {
        Status::Blocked => change.report.clear_holder(),
        _ => disown(&mut change.report),
    }
    Ok(change)
}

/// Moves a claim to the actor, who is of the same role.
pub fn recover(issue: &Report, origin: &Origin, turn: Turn<'_>) -> Result<Change> {
    if turn.actor.identity.is_held_by(&issue.worker()) && turn.actor.identity.thread_id.is_none() {
        return Err(Refusal::SameAsHolder {
            holder: issue.worker(),
        });
    }
    let mut change = Change::new(issue, Action::Recovered)
        .because(&format!("taken over from {}", issue.worker()));
    change.object = Object::Origin(origin.clone());
    change.report.set_holder(&turn.actor.identity, turn.now);
    Ok(change)
}

#[cfg(test)]
mod tests;
