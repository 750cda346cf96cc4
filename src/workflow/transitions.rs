//! Which step takes an issue from which status to which. The rules, `validate --since` and the
//! metrics all read this one table.

use crate::model::{
    Action,
    Status::{self, Archived, Assigned, Blocked, Open, Resolved},
};

/// An action, the statuses in which it may be taken, and the status that it leaves.
const TRANSITIONS: &[(Action, &[Status], Status)] = &[
    (Action::Assigned, &[Open], Assigned),
    (Action::Claimed, &[Open, Assigned], Assigned),
    (Action::Reassigned, &[Assigned], Assigned),
    (Action::Reassigned, &[Blocked], Blocked),
    (Action::Recovered, &[Assigned], Assigned),
    (Action::Recovered, &[Blocked], Blocked),
    (Action::Released, &[Assigned], Open),
    (Action::Released, &[Blocked], Blocked),
    (Action::Blocked, &[Assigned], Blocked),
    (Action::Unblocked, &[Blocked], Assigned),
    (Action::Resolved, &[Open, Assigned], Resolved),
    (Action::Verified, &[Resolved], Resolved),
    (Action::Rejected, &[Assigned, Resolved], Assigned),
    (Action::Rejected, &[Blocked], Blocked),
    (Action::Reopened, &[Resolved, Archived], Open),
    (
        Action::Dropped,
        &[Open, Assigned, Blocked, Resolved],
        Archived,
    ),
    (Action::Archived, &[Resolved], Archived),
];

/// These can count as a failed attempt, and at the cap leave the issue blocked instead.
const ATTEMPTS: [Action; 3] = [Action::Reassigned, Action::Rejected, Action::Reopened];

pub fn allows(status: Status, action: Action) -> bool {
    TRANSITIONS
        .iter()
        .any(|(step, from, _)| *step == action && from.contains(&status))
}

/// The status that `action` leaves. A history with gaps can hold a step that `status` does not
/// allow, which then leaves its usual one.
pub fn after(status: Status, action: Action) -> Status {
    let mut rows = TRANSITIONS.iter().filter(|(step, ..)| *step == action);
    let usual = rows.clone().next();
    let row = rows.find(|(_, from, _)| from.contains(&status)).or(usual);
    row.map_or(status, |(.., to)| *to)
}

/// The fewest steps from one status to another, if the usable actions lead there at all.
pub fn distance(from: Status, to: Status, is_usable: impl Fn(Action) -> bool) -> Option<u64> {
    let mut reached = vec![from];
    let mut steps = 0;
    while !reached.contains(&to) {
        let mut next = vec![];
        for (action, from, to) in TRANSITIONS {
            if is_usable(*action) && from.iter().any(|status| reached.contains(status)) {
                next.push(*to);
                next.extend(ATTEMPTS.contains(action).then_some(Blocked));
            }
        }
        next.retain(|status| !reached.contains(status));
        if next.is_empty() {
            return None;
        }
        reached.extend(next);
        steps += 1;
    }
    Some(steps)
}

#[cfg(test)]
mod tests;
