use super::*;
use crate::workflow::testing::*;

#[test]
fn only_verified_work_meets_a_dependency() {
    let dropped = Report {
        dropped: Some("why".into()),
        ..archived()
    };
    table! {
        Standing::of(&verified()) => Standing::Verified,
        Standing::of(&resolved()) => Standing::Unverified(Status::Resolved),
        Standing::of(&dropped) => Standing::Dropped,
        Standing::of(&Report { kind: Kind::Solution, ..open() }) => Standing::NotAnIssue,
    }
}

#[test]
fn a_dependency_comes_before_an_overlap() {
    let held = [Report {
        id: id("held"),
        scope: vec!["src/**".into()],
        ..claimed()
    }];
    let claims = Claims::new(held.iter());
    let obstacle = |glob: &str, standing| {
        let issue = Report {
            scope: vec![glob.into()],
            depends_on: vec![id("b")],
            ..open()
        };
        claims.obstacle(&issue, |_| standing)
    };
    table! {
        obstacle("docs", Standing::Verified) => None,
        obstacle("docs", Standing::NotAnIssue) => None,
        obstacle("docs", Standing::Unreadable) => Some(Obstacle::Dependency(..)),
        obstacle("src/a.rs", Standing::Missing) => Some(Obstacle::Dependency(..)),
        obstacle("src/a.rs", Standing::Verified) => Some(Obstacle::Overlap(_)),
        claims.overlapping(&held[0]) => None,
    }
}
