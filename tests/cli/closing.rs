//! Resolve, verify, reopen, drop, summary and archive.

use crate::support::*;

fn resolved() -> Team {
    let team = Team::new();
    team.all("report new a --as support\nreport claim a --as dev --agent w1\nreport resolve a@2 --result fixed --evidence tested --risk 'old caches' --as dev --agent w1");
    team
}

#[test]
fn one_person_needs_only_new_resolve_and_archive() {
    let team = Team::new();
    team.all("report new a\nreport resolve a@1 --result done --unverifiable 'only prose'\nreport archive a");
    assert_eq!(team.ids("report list --status archived").len(), 3);
    assert_eq!(team.report("a")["verification_status"], "not_applicable");
    team.assert_valid();
}

#[test]
fn nothing_passes_without_evidence() {
    let team = Team::new();
    team.all("report new a --as test\nreport claim a --as dev");
    team.refused(4, "report resolve a@2 --result r --as dev");
    team.refused(2, "report resolve a@2 --result r --evidence '' --as dev");
    team.refused(
        2,
        "report resolve a@2 --as dev --result r --evidence --run-checks",
    );
    team.ok("report resolve a@2 --result r --evidence e --as dev");
    team.refused(4, "report verify a@3 --pass --as test");
}

#[test]
fn the_verifier_is_the_finder_or_main_thread_and_never_the_implementer() {
    let team = resolved();
    assert_eq!(team.report("a")["verifier"], "Customer Support Agent");
    team.refused(4, "report archive a");
    team.refused(2, "report verify a@3 --pass --evidence e");
    for (role, code) in [
        ("dev", 4),
        ("design", 4),
        ("support", 0),
        ("test", 0),
        ("main", 0),
    ] {
        assert_eq!(
            team.run(&format!(
                "report verify a@3 --pass --evidence e --as {role} --dry-run"
            ))
            .code,
            code,
            "{role}"
        );
    }
    team.all("report new b --as dev\nreport claim b --as dev\nreport resolve b@2 --result r --evidence e --as dev");
    assert_eq!(team.report("b")["verifier"], "Main Thread");
    assert_eq!(team.ids("report list --to-verify").len(), 2);
}

#[test]
fn a_failed_verification_returns_the_issue_and_withdraws_the_solution() {
    let team = resolved();
    has(
        &team.ok("report verify a@3 --fail --evidence 'still loops' --as test"),
        "STATUS: FAIL",
    );
    let issue = team.report("a");
    assert_eq!(
        [
            &issue["status"],
            &issue["agent_id"],
            &issue["verification_status"]
        ],
        ["assigned", "w1", "failed"]
    );
    assert_eq!(
        team.report("solution-a")["verification_status"],
        "not_applicable"
    );
    team.ok("report resolve a@4 --result again --evidence e --as dev --agent w1");
    assert_eq!(team.ids("report list --type solution"), ["solution-a"]);
    assert_eq!(team.report("solution-a")["verification_status"], "passed");
}

#[test]
fn a_summary_gathers_its_round_and_only_that() {
    let team = resolved();
    team.git("init -q");
    team.commit();
    team.all(
        "report verify a@3 --pass --evidence e --as test\nreport new later\nreport summary One",
    );
    let one = team.read("agent-reports/resolved/integration-summary-one.md");
    let commit = team.git("rev-parse HEAD");
    [
        "  - issue-a\n  - solution-a\n",
        "issue-a: old caches",
        "issue-later (open",
        "Development Agent: active, w1 [new]",
        &commit,
    ]
    .iter()
    .for_each(|part| has(&one, part));
    team.set_time("09:30");
    team.all(
        "report resolve later@1 --result r --evidence e\nseat set dev --status inactive\nreport summary Two --archive",
    );
    let two = team.read("agent-reports/archived/integration-summary-two.md");
    lacks(&two, "issue-a");
    has(&two, "inactive [was active, w1]");
    has(&two, &format!("baseline: {commit}"));
    assert!(team.ids("report list --status resolved").is_empty());
    team.assert_valid();
}

#[test]
fn reopened_work_is_covered_again() {
    let team = Team::new();
    team.all(
        "report new a\nreport resolve a@1 --result r --evidence e\nreport summary One
         report reopen a@2 --reason back\nreport resolve a@3 --result r2 --evidence e\nreport summary Two --archive",
    );
    assert_eq!(
        team.report("integration-summary-two")["depends_on"][0],
        "issue-a"
    );
    team.ok("report reopen a@latest --reason 'back again'");
    assert_eq!(
        team.report("solution-a")["verification_status"],
        "not_applicable"
    );
    team.assert_valid();
}

#[test]
fn dropped_work_needs_no_summary() {
    let team = Team::new();
    team.all("report new a\nreport new b\nreport claim a --as dev");
    team.refused(4, "report drop a@2 --reason no --as dev");
    team.refused(2, "report drop a@2 --reason no");
    team.ok("report drop a@2 --reason 'not wanted' --superseded-by b --as main");
    let issue = team.report("a");
    assert_eq!(
        [&issue["status"], &issue["dropped"], &issue["superseded_by"]],
        ["archived", "not wanted", "issue-b"]
    );
    team.assert_valid();
}
