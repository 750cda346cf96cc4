use super::*;
use crate::workflow::testing::*;
use crate::{model::Status, workflow::advice};
use Refusal::*;

fn asking() -> Report {
    Report {
        needs_human: Some("Which?".into()),
        attempts: 3,
        ..blocked()
    }
}

#[test]
fn the_holder_blocks_on_unfinished_work() {
    let stop = |issue: Report, who| block(&issue, "why", None, None, by(who));
    let on = |standing| {
        block(
            &claimed(),
            "why",
            Some((&id("b"), standing)),
            None,
            by("dev w1"),
        )
    };
    table! {
        stop(claimed(), "dev w1") => Ok(change) if change.report == blocked(),
        stop(claimed(), "main") => Err(Held { .. }),
        stop(blocked(), "dev w1") => Err(WrongStatus { verb: Verb::BlockAgain, .. }),
        on(Standing::Unverified(Status::Open)) => Ok(change) if change.report.depends_on == [id("b")],
        on(Standing::Verified) => Err(BlockNeverLifts { .. }),
        on(Standing::Dropped) => Err(BlockNeverLifts { .. }),
    }
}

#[test]
fn only_a_person_answers_a_question() {
    table! {
        unblock(&blocked(), "go", by("dev w1")) => Ok(change) if change.report == claimed(),
        unblock(&blocked(), "go", by("test")) => Err(Held { .. }),
        unblock(&claimed(), "go", by("main")) => Err(NotBlocked { .. }),
        unblock(&asking(), "go", by("dev w1")) => Err(NeedsPerson { .. }),
        unblock(&asking(), "go", by("")) => Err(RoleRequired(Purpose::Answer)),
        unblock(&asking(), "go", by("main")) => Ok(change) if change.report == claimed(),
    }
}

#[test]
fn a_block_that_only_waits_lifts_by_itself() {
    let waiting = |issue: Report| Report {
        blocked_on: Some(id("b")),
        depends_on: vec![id("b")],
        ..issue
    };
    let next = |issue: Report| advice::next_step(&issue, &SETTINGS.roles).unwrap();
    table! {
        lift(&waiting(blocked()), &id("b")) => Some(change) if change.report.blocked_on.is_none(),
        lift(&waiting(blocked()), &id("c")) => None,
        lift(&waiting(asking()), &id("b")) => None,
        next(waiting(blocked())) => next if next.contains(" wait "),
        next(waiting(asking())) => next if next.contains(" unblock "),
        next(blocked()) => next if next.contains(" unblock "),
    }
}
