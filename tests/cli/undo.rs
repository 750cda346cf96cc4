//! `log` and `undo`.

use crate::support::*;
use serde_json::Value;

const DEV: &str = "--as dev --agent w1";

/// What a report says, apart from its version and its history.
fn substance(team: &Team, id: &str) -> (Value, String) {
    let shown = team.json(&format!("report show {id}"));
    let mut report = shown["report"].clone();
    for key in ["version", "handle", "updated_at"] {
        report[key] = Value::Null;
    }
    (
        report,
        shown["body"]
            .as_str()
            .unwrap()
            .split("## History")
            .next()
            .unwrap()
            .into(),
    )
}

#[test]
fn each_step_is_taken_back_as_a_new_version() {
    let team = Team::new();
    team.all("report new a --body Old --accept x --as test\nreport new b");
    for (step, actor) in [
        ("report assign a --to dev", "--as main"),
        ("report claim a", DEV),
        (
            "report edit a@latest --title T --body New --priority high --scope src",
            DEV,
        ),
        ("report edit a@latest --accept y", "--as main"),
        ("report block a@latest --reason r --on b --ask Why?", DEV),
        ("report unblock a@latest --answer So", "--as main"),
        (
            "report resolve a@latest --result r --evidence e --changed x",
            DEV,
        ),
        ("report verify a@latest --fail --evidence no", "--as test"),
        (
            "report resolve a@latest --result again --evidence e --changed x",
            DEV,
        ),
        ("report verify a@latest --pass --evidence ok", "--as test"),
        ("report archive a", "--as main"),
        ("report reopen a@latest --reason r", "--as test"),
        ("report drop a@latest --reason r", "--as main"),
    ] {
        let before = substance(&team, "a");
        let version = team.json(&format!("{step} {actor}"));
        let taken = team.report("a")["version"].as_u64().unwrap();
        assert!(version["error"].is_null(), "{version}");
        assert_eq!(
            team.json(&format!("undo {actor}"))["report"]["version"],
            taken + 1,
            "{step}"
        );
        assert_eq!(substance(&team, "a"), before, "{step}");
        team.assert_valid();
        team.ok(&format!("{step} {actor}"));
    }
    assert_eq!(
        team.ids("report list --all --type solution"),
        ["solution-a"]
    );
}

#[test]
fn an_undone_step_counts_for_nothing() {
    let team = Team::new();
    team.all(&format!(
        "report new a --as test\nreport claim a {DEV}\nreport note a WRONG-NOTE {DEV}\nundo {DEV}
         report resolve a@4 --result r --evidence e {DEV}
         report verify a@5 --fail --evidence WRONG-FINDING --as test\nundo --as test"
    ));
    lacks(&team.ok("brief a"), "WRONG");
    team.ok("report verify a@7 --pass --evidence ok --as test");
    assert_eq!(team.json("stats")["total"]["failed_attempts"], 0);
    assert_eq!(team.report("solution-a")["verification_status"], "passed");
}

#[test]
fn undoing_again_goes_further_back_and_a_filing_is_dropped() {
    let team = Team::new();
    team.all(&format!(
        "report new a {DEV}\nreport claim a {DEV}\nreport new other --as test"
    ));
    has(&team.ok(&format!("undo {DEV}")), "claimed");
    has(&team.ok(&format!("undo {DEV}")), "created");
    assert_eq!(team.ids("report list"), ["issue-other"]);
    team.refused(5, &format!("undo {DEV}"));
    team.refused(5, "undo other --as test --agent someone-else");
    team.assert_valid();
}

#[test]
fn a_step_that_someone_has_built_on_stays() {
    for (own, other, why) in [
        (
            "report resolve a@2 --result r --evidence e",
            "report verify a@3 --pass --evidence ok --as test",
            "verified",
        ),
        (
            "report release a@2",
            "report claim b --as dev --agent w2",
            "holds its scope",
        ),
        (
            "report new c",
            "report new d --depends-on c",
            "issue-d builds on it",
        ),
    ] {
        let team = Team::new();
        team.all(&format!("report new a --scope src --as test\nreport new b --scope src\nreport claim a {DEV}\n{own} {DEV}\n{other}"));
        has(&team.refused(3, &format!("undo {DEV}")), why);
    }
    let team = Team::new();
    team.all(&format!(
        "report new a --as test\nreport new b --depends-on a\nreport claim a {DEV}\nreport resolve a@2 --result r --evidence e {DEV}
         report verify a@3 --pass --evidence ok --as test\nreport claim b {DEV}"
    ));
    has(&team.refused(3, "undo --as test"), "issue-b builds on it");
}

#[test]
fn a_block_that_a_verdict_lifted_comes_back_with_it() {
    let team = Team::new();
    team.all(&format!(
        "report new a --as test\nreport new b\nreport claim b --as design\nreport block b@2 --reason r --on a --as design
         report claim a {DEV}\nreport resolve a@2 --result r --evidence e {DEV}
         report verify a@3 --pass --evidence ok --as test\nundo --as test"
    ));
    assert_eq!(team.report("b")["status"], "blocked");
    has(
        &team.ok("report verify a@5 --pass --evidence ok --as test"),
        "unblocked issue-b",
    );
}

#[test]
fn undo_keeps_a_hand_edit_and_works_while_the_files_are_behind() {
    let team = Team::in_git();
    team.all(&format!(
        "report new a --body Text --as test\nreport claim a {DEV}"
    ));
    team.commit();
    team.ok(&format!("report resolve a@2 --result r --evidence e {DEV}"));
    team.edit("agent-reports/resolved/issue-a.md", "Text", "By hand");
    team.ok("report note a met");
    team.sh("teamctl undo; git stash -qu");
    team.ok(&format!("undo {DEV}"));
    team.sh("git stash pop; teamctl restore");
    has(&team.read("agent-reports/assigned/issue-a.md"), "By hand");
    assert_eq!(team.rules("--since HEAD"), [""; 0]);
}

#[test]
fn log_gives_the_latest_steps_in_the_order_taken() {
    let team = Team::new();
    team.all(&format!(
        "report new b\nreport new a\nreport claim b {DEV}\nreport note a 第一"
    ));
    let steps = |line: &str| -> Vec<String> {
        let step = |step: &Value| {
            format!(
                "{}@{}",
                step["report_id"].as_str().unwrap(),
                step["version"]
            )
        };
        team.json(line)["history"]
            .as_array()
            .unwrap()
            .iter()
            .map(step)
            .collect()
    };
    assert_eq!(
        steps("log"),
        ["issue-a@2", "issue-b@2", "issue-a@1", "issue-b@1"]
    );
    assert_eq!(steps("log --limit 1"), ["issue-a@2"]);
    assert_eq!(steps("log b"), ["issue-b@2", "issue-b@1"]);
    has(&team.ok("log"), "issue-b@2  dev w1  claimed");
    team.sh("rm -r .teamctl/state");
    assert_eq!(steps("log").len(), 4);
}

#[test]
fn undo_reaches_past_no_seat_and_makes_no_cycle() {
    let team = Team::new();
    team.all("report new a\nreport new b --depends-on a\nseat set design --notes n");
    has(&team.refused(4, "undo"), "seat");
    team.all("report edit b@1 --clear depends-on\nreport edit a@1 --depends-on b --agent other");
    has(&team.refused(4, "undo"), "already waits");
}

#[test]
fn undo_never_touches_a_namesake() {
    let [one, two] = crate::sync::clones();
    one.git("remote set-url origin ../nowhere");
    one.ok("report new Same --body mine");
    two.ok("report new Same --body theirs");
    one.git("remote set-url origin ../remote.git");
    one.ok("sync");
    has(&one.refused(3, "undo"), "issue-same-2");
}

#[test]
fn taking_back_a_reopening_lifts_the_blocks_on_it() {
    let team = Team::new();
    team.all(
        "new a
         new b
         claim a --as main
         resolve a@2 --result r --evidence e --as main
         reopen a@3 --reason r --as test
         claim b --as dev
         block b@2 --reason r --on a --as dev
         undo --as test",
    );
    assert_eq!(team.report("b")["status"], "assigned");
}
