use super::*;
use crate::workflow::testing::*;
use Refusal::*;

#[test]
fn only_a_free_and_ready_issue_is_claimed() {
    let take = |issue: Report, who| claim(&issue, None, None, &Origin::default(), by(who));
    let overlap = Obstacle::Overlap(id("b"));
    let unready = |anyway| {
        claim(
            &open(),
            Some(&overlap),
            anyway,
            &Origin::default(),
            by("dev"),
        )
    };
    table! {
        take(open(), "dev w1") => Ok(change) if change.report.holder() == claimed().holder(),
        take(assigned(), "dev") => Ok(_),
        take(open(), "") => Err(RoleRequired(Purpose::Claim)),
        take(assigned(), "test") => Err(AssignedElsewhere { .. }),
        take(claimed(), "dev w1") => Err(AlreadyClaimed { .. }),
        take(claimed(), "dev w2") => Err(Held { recourse: Recourse::TakeOver(_), .. }),
        take(claimed(), "test") => Err(Held { recourse: Recourse::Note, .. }),
        take(Report { agent_id: None, ..blocked() }, "dev") => Err(WrongStatus { .. }),
        take(resolved(), "dev") => Err(WrongStatus { .. }),
        unready(None) => Err(NotReady { .. }),
        unready(Some("urgent")) => Ok(_),
    }
}

#[test]
fn a_refused_move_names_a_way_that_is_open() {
    let give = |issue: Report, to, who| assign(&issue, &to, None, by(who));
    let hand = |issue: Report, to, who| reassign(&issue, &[], &to, "why", by(who));
    table! {
        give(open(), Role::DEV, "") => Ok(change) if change.report == assigned(),
        give(assigned(), Role::DEV, "") => Err(AlreadyAssigned { recourse: Recourse::Claim(_), .. }),
        give(claimed(), Role::TEST, "dev w1") => Err(AlreadyAssigned { recourse: Recourse::Move(_), .. }),
        give(claimed(), Role::TEST, "test") => Err(AlreadyAssigned { recourse: Recourse::AskMainToMove(_), .. }),
        hand(blocked(), Role::TEST, "dev w1") => Ok(change) if change.report.status == Status::Blocked,
        hand(claimed(), Role::TEST, "") => Err(RoleRequired(Purpose::TakeFromOwner)),
        hand(assigned(), Role::TEST, "test") => Err(NotOwner { .. }),
        hand(assigned(), Role::DEV, "main") => Err(AlreadyWaits { .. }),
    }
}

#[test]
fn a_claim_ends_by_release_or_takeover() {
    table! {
        release(&claimed(), by("dev w1")) => Ok(change) if change.report == open(),
        release(&blocked(), by("dev w1")) => Ok(change) if change.report.status == Status::Blocked,
        release(&claimed(), by("")) => Err(Held { recourse: Recourse::Identify(_), .. }),
        release(&assigned(), by("dev")) => Err(WrongStatus { .. }),
        recover(&claimed(), &Origin::default(), by("dev w2")) => Ok(_),
        recover(&claimed(), &Origin::default(), by("dev")) => Err(SameAsHolder { .. }),
    }
    let hint = held(&claimed(), by("dev")).hint;
    assert!(
        hint.ends_with("--as dev --agent NAME --takeover issue-a"),
        "{hint}"
    );
}
