//! `validate` beyond single rules: repairs, formats, revisions and watching.

use crate::support::*;
use std::io::{BufRead, BufReader};

const A: &str = "agent-reports/assigned/issue-a.md";

fn claimed() -> Team {
    let team = Team::new();
    team.all("report new a --file x --file z\nreport claim a --as dev --agent w1");
    team
}

#[test]
fn loose_spelling_reads_like_a_clean_file_and_fix_writes_the_protocols() {
    let team = claimed();
    let clean = team.report("a");
    for (from, to) in [
        ("status: assigned", "Status: Assigned"),
        ("owner: Development Agent", "owner:development-agent"),
        ("priority: medium", "priority： 'MEDIUM' # for now"),
        (
            "created_at: 2027-01-02T09:00:00Z",
            "created_at: \"2027-01-02T17:00:00+08:00\"",
        ),
        ("depends_on: []", "depends_on:"),
        ("related_files:\n  - x\n  - z", "related_files: [x, \"z\"]"),
    ] {
        team.edit(A, from, to);
    }
    assert_eq!(team.report("a"), clean);
    let before = team.files();
    has(&team.ok("validate --fix --dry-run"), "+status: assigned");
    assert_eq!(team.files(), before);
    has(&team.ok("validate --fix"), "fixed 6");
    has(&team.read(A), "priority: medium # for now\n");
    team.edit(A, " # for now", "");
    protocol::assert_sound(&team);
}

#[test]
fn plain_evidence_is_whole_and_fix_quotes_it() {
    let team = claimed();
    team.edit(
        A,
        "evidence: []",
        "evidence:\n- Ticket #7 is still open\n- lint failed: two errors",
    );
    let evidence = serde_json::json!(["Ticket #7 is still open", "lint failed: two errors"]);
    assert_eq!(team.report("a")["verification_evidence"], evidence);
    team.ok("validate --fix");
    protocol::assert_sound(&team);
    assert_eq!(team.report("a")["verification_evidence"], evidence);
}

#[test]
fn an_absent_seat_is_filled_from_the_report_but_never_from_one_of_two() {
    let team = claimed();
    team.sh("rm ROSTER.md");
    team.ok("validate --fix");
    assert_eq!(team.json("seat list")["seats"][0]["agent_id"], "w1");
    team.all("report new b\nreport claim b --as dev --agent w2");
    team.edit("ROSTER.md", "status: active", "status: missing");
    assert_eq!(team.rules("--fix"), ["claim-without-seat"]);
}

#[test]
fn findings_have_their_line_in_every_format() {
    let team = claimed();
    team.edit(A, "depends_on: []", "depends_on:\n  - issue-100%");
    has(
        &team.run("validate").out,
        &format!("{A}:14: error[dangling-link]: `depends_on` names issue-100%"),
    );
    has(
        &team.run("validate --format github").out,
        &format!("::error file={A},line=14,title=dangling-link::`depends_on` names issue-100%25"),
    );
    let sarif: serde_json::Value =
        serde_json::from_str(&team.run("validate --format sarif").out).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        14
    );
    has(
        &team.ok("validate --explain dangling-link"),
        "names no report",
    );
    team.refused(2, "validate --explain nonsense");
}

#[test]
fn since_catches_a_branch_that_commits_an_old_version_but_not_one_that_is_merely_behind() {
    let team = claimed();
    team.git("init -q");
    team.commit();
    team.git("branch behind");
    team.all("report note a 3\nreport note a 4\nreport note a 5");
    team.commit();
    team.sh("git checkout -qb rollback; git checkout behind -- .; git commit -qm old");
    assert_eq!(team.rules("--since main"), ["rolled-back"]);
    team.git("checkout -q behind");
    team.ok("validate --since main");
    team.refused(6, "validate --since nowhere");
}

#[test]
fn staged_checks_what_would_be_committed() {
    let team = Team::in_git();
    team.ok("report new a");
    team.git("add agent-reports/open");
    assert_eq!(
        (team.rules(""), team.rules("--staged")),
        (vec![], vec!["queue-row".to_owned()])
    );
    team.git("add -A");
    team.ok("validate --staged");
}

#[test]
fn watch_checks_again_after_a_change() {
    let team = claimed();
    let mut watcher = team.command("validate --watch").spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ok: 1 report");
    team.edit(A, "priority: medium", "priority: urgent");
    assert!(lines.any(|line| line.contains("bad-value")));
    watcher.kill().unwrap();
    watcher.wait().unwrap();
}
