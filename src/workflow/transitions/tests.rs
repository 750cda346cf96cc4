use super::*;

#[test]
fn distances_follow_the_table() {
    let no_drop = |action| action != Action::Dropped;
    for (from, to, steps) in [
        (Open, Resolved, 1),
        (Open, Blocked, 2),
        (Resolved, Blocked, 1),
        (Blocked, Open, 2),
        (Blocked, Archived, 3),
        (Archived, Assigned, 2),
    ] {
        assert_eq!(distance(from, to, no_drop), Some(steps), "{from} to {to}");
    }
    assert_eq!(distance(Blocked, Archived, |_| true), Some(1));
    assert_eq!(
        distance(Archived, Open, |action| action != Action::Reopened),
        None
    );
}
