//! `stats` on work done by hand.

use crate::support::*;

#[test]
fn times_and_rates_come_from_the_history_and_the_unknown_stays_unknown() {
    let team = Team::new();
    has(&team.ok("stats"), "unknown");
    for (time, line) in [
        ("09:00", "new a --as test"),
        ("09:05", "assign a --to design"),
        ("09:05", "assign a@2 --to dev --reason r --as design"),
        ("09:10", "claim a --as dev"),
        ("09:20", "block a@4 --reason r --as dev"),
        ("09:50", "unblock a@5 --answer a"),
        ("09:55", "resolve a@6 --result r --evidence e --as dev"),
        ("10:00", "verify a@7 --fail --evidence no --as test"),
        ("10:05", "resolve a@8 --result r --evidence e --as dev"),
        ("10:30", "verify a@9 --pass --evidence e --as test"),
        ("10:30", "new b"),
        ("10:40", "resolve b@1 --result r --evidence e"),
    ] {
        team.set_time(time);
        team.ok(&format!("report {line}"));
    }
    let stats = team.json("stats");
    let (dev, main) = (&stats["by_role"][0], &stats["by_role"][1]);
    assert_eq!(
        [
            &dev["lead_seconds"],
            &dev["working_seconds"],
            &dev["waiting_seconds"],
            &dev["failed_attempts"],
            &dev["handoffs"]
        ],
        [5_400, 1_200, 4_200, 1, 1]
    );
    assert!(
        main["lead_seconds"] == 600
            && main["working_seconds"].is_null()
            && stats["total"]["tokens"].is_null()
            && stats["total"]["wall_seconds"].is_null()
    );
    assert!(
        stats["total"]["first_pass_rate"] == 0.5 && stats["by_period"][0]["name"] == "2026-12-28"
    );
}
