use super::*;
use crate::model::{Error, Text};
use crate::workflow::testing::*;
use Refusal::*;

fn gated() -> Report {
    Report {
        gate: Some(Gate::Human),
        ..resolved()
    }
}

fn checked() -> Report {
    Report {
        checks: vec!["true".into()],
        ..resolved()
    }
}

#[test]
fn one_role_resolves_and_another_verifies() {
    table! {
        may_resolve(&claimed(), by("dev w1")) => Ok(()),
        may_resolve(&open(), by("main")) => Ok(()),
        may_resolve(&open(), by("dev")) => Err(WrongStatus { verb: Verb::ResolveAs(_), .. }),
        may_resolve(&assigned(), by("test")) => Err(AssignedElsewhere { .. }),
        may_resolve(&claimed(), by("dev w2")) => Err(Held { .. }),
        may_resolve(&blocked(), by("dev w1")) => Err(WrongStatus { .. }),
        may_verify(&resolved(), by("test")) => Ok(()),
        may_verify(&resolved(), by("")) => Err(RoleRequired(Purpose::Verify)),
        may_verify(&resolved(), by("dev w2")) => Err(NotVerifier { .. }),
        may_verify(&gated(), by("test")) => Err(NotVerifier { verifier, .. }) if verifier.is_main(),
        may_verify(&claimed(), by("test")) => Err(NothingToVerify { .. }),
        may_verify(&verified(), by("test")) => Err(AlreadyVerified { .. }),
        may_verify(&archived(), by("test")) => Err(WrongStatus { .. }),
    }
}

#[test]
fn a_verdict_needs_proof_and_failures_reach_the_cap() {
    let saw = |text| Proof {
        grade: None,
        written: vec![Text::new(text).unwrap()],
        captured: vec![],
        attached: vec![],
    };
    let reject = |attempts| {
        fail(
            &Report {
                attempts,
                ..resolved()
            },
            &saw("wrong"),
            false,
            by("test"),
        )
        .map(|change| change.report.status)
    };
    table! {
        pass(&resolved(), &saw("fine"), by("test")) => Ok(change) if change.report.is_verified(),
        pass(&resolved(), &Proof::default(), by("test")) => Err(VerdictWithoutEvidence),
        pass(&resolved(), &saw("[teamctl ran] x"), by("test")) => Err(PosesAsCaptured { .. }),
        pass(&checked(), &saw("fine"), by("test")) => Err(CheckNotRun { handover: None, .. }),
        reject(1) => Ok(Status::Assigned),
        reject(2) => Ok(Status::Blocked),
    }
}

#[test]
fn work_is_reopened_dropped_or_archived_by_its_status() {
    table! {
        reopen(&archived(), "why", by("dev")) => Ok(change) if change.report == Report { verifier: Some(Role::TEST), ..open() },
        reopen(&claimed(), "why", by("dev")) => Err(StillActive { .. }),
        drop(&resolved(), "why", None, by("main")) => Ok(change) if change.report.status == Status::Archived,
        drop(&verified(), "why", None, by("main")) => Err(NothingToDrop { .. }),
        drop(&claimed(), "why", None, by("dev w1")) => Err(OnlyMainDrops { .. }),
        drop(&open(), "why", Some(&id("a")), by("main")) => Err(SupersedesItself { .. }),
        may_archive(&verified(), by("")) => Ok(()),
        may_archive(&resolved(), by("")) => Err(Unverified { .. }),
        may_archive(&claimed(), by("")) => Err(Unfinished { .. }),
        may_archive(&archived(), by("")) => Err(AlreadyArchived { .. }),
    }
}

#[test]
fn hints_ask_for_the_proof_and_role_that_the_rules_need() {
    for (outcome, ending) in [
        (
            may_verify(&checked(), by("dev")),
            "--pass --run-checks --as test",
        ),
        (
            may_archive(&checked(), by("")),
            "--pass --run-checks --as test",
        ),
        (may_archive(&gated(), by("")), "--evidence TEXT --as main"),
        (may_archive(&claimed(), by("")), "--reason TEXT --as main"),
    ] {
        let hint = Error::from(outcome.unwrap_err()).hint;
        assert!(hint.ends_with(ending), "{hint}");
    }
}
