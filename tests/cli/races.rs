//! Real processes, at the same moment.

use crate::support::*;

#[test]
fn of_16_claims_exactly_one_wins() {
    let team = Team::new();
    team.all("report new a\nreport new b");
    assert_one_winner(Team::race(
        (0..16).map(|n| team.command(&format!("report claim a --as dev --agent w{n}"))),
    ));
    assert_one_winner(Team::race(
        (0..8).map(|_| team.command("report claim b --as dev")),
    ));
    team.assert_valid();
}

#[test]
fn all_160_notes_land() {
    let team = Team::new();
    team.ok("report new a");
    assert_eq!(
        Team::race((0..160).map(|n| team.command(&format!("report note a note-{n}.")))),
        [0; 160]
    );
    let text = team.read("agent-reports/open/issue-a.md");
    (0..160).for_each(|n| has(&text, &format!("note-{n}.")));
    assert_eq!(team.report("a")["version"], 161);
}

#[test]
fn a_note_and_a_block_both_land_or_the_block_fails_loudly() {
    let team = Team::new();
    for n in 0..10 {
        team.all(&format!("report new n{n}\nreport claim n{n} --as dev"));
        let lines = [
            format!("report note n{n} text"),
            format!("report block n{n}@2 --reason r --as dev"),
        ];
        let codes = Team::race(lines.iter().map(|line| team.command(line)));
        let issue = team.report(&format!("n{n}"));
        let state = (
            codes[0],
            codes[1],
            issue["status"].as_str().unwrap(),
            issue["version"].as_u64().unwrap(),
        );
        assert!(
            matches!(state, (0, 0, "blocked", 4) | (0, 3, "assigned", 3)),
            "{state:?}"
        );
    }
}

#[test]
fn claim_next_gives_each_worker_its_own_issue() {
    let team = Team::new();
    (0..6).for_each(|n| drop(team.ok(&format!("report new n{n} --scope 'src/{}/**'", n / 2))));
    let mut codes = Team::race(
        (0..8).map(|n| team.command(&format!("report claim --next --as dev --agent w{n}"))),
    );
    codes.sort_unstable();
    assert_eq!(codes, [0, 0, 0, 5, 5, 5, 5, 5]);
    assert_eq!(
        team.ids("report list --status assigned"),
        ["issue-n0", "issue-n2", "issue-n4"]
    );
}

#[test]
#[ignore = "needs strace"]
fn a_write_opens_no_closed_report_that_it_does_not_name() {
    let team = Team::in_git();
    team.all("report new closed1\nreport resolve closed1@1 --result r --evidence e\nreport archive --all\nreport new closed2\nreport resolve closed2@1 --result r --evidence e");
    for line in [
        "new a",
        "claim --next",
        "note a n",
        "edit a@3 --body b",
        "block a@4 --reason r",
        "unblock a@5 --answer a",
        "resolve a@6 --result r --evidence e --changed x",
        "reopen a@7 --reason r",
        "drop a@8 --reason r",
    ] {
        // Threads are followed, and git is not: its `status` lists every folder, even an excluded one.
        team.sh(&format!(
            "strace -f -b execve -o ../trace -e trace=%file,getdents64 -y teamctl report {line} --as main"
        ));
        let trace = team.read("../trace");
        has(&trace, "ROSTER.md");
        let is_history = |call: &&str| {
            call.contains("closed")
                || (call.contains("getdents")
                    && (call.contains("resolved") || call.contains("archived")))
        };
        assert_eq!(trace.lines().find(is_history), None, "{line}");
    }
}
