//! `audit`: finished issues' checks on the current commit.

use crate::support::*;
use serde_json::{Value, json};

/// Verified work that adds a file of the name.
fn finish(team: &Team, name: &str, checks: &str) {
    team.ok(&format!("new {name} {checks} --as test"));
    team.ok(&format!("start {name} --as dev"));
    let worktrees = team.git("worktree list --porcelain");
    let mut tops = worktrees
        .lines()
        .filter_map(|it| it.strip_prefix("worktree "));
    let top = tops.find(|top| top.ends_with(&format!("issue-{name}")));
    team.at(top.unwrap()).write(name, "done\n");
    team.ok(&format!(
        "resolve {name}@latest --result r --run-checks --as dev"
    ));
    team.ok(&format!(
        "verify {name}@latest --pass --run-checks --as test"
    ));
}

fn landed(checks: &str) -> Team {
    let team = Team::in_git();
    team.commit();
    finish(&team, "a", checks);
    team.ok("land a");
    team
}

fn audit(team: &Team, code: i32) -> Value {
    let ran = team.run("audit --yes --json");
    assert_eq!(ran.code, code, "{}{}", ran.out, ran.err);
    let audited = serde_json::from_str(&ran.out).unwrap();
    protocol::assert_fits("output", &audited);
    audited
}

fn pass_time(team: &Team, commits: usize) {
    (0..commits).for_each(|_| _ = team.git("commit -q --allow-empty -m other"));
}

#[test]
fn it_asks_first_and_runs_each_command_once_on_the_commit() {
    let check = "--check 'echo >> $HOME/runs; test -f a'";
    let team = landed(check);
    finish(&team, "b", check);
    team.ok("land b");
    finish(&team, "c", "--check 'test -f c'");
    team.sh("rm a; : > $HOME/runs");
    has(&team.refused(2, "audit"), "  echo >> $HOME/runs; test -f a");
    has(&team.ok("audit --dry-run"), "test -f a");
    let audited = audit(&team, 0);
    assert_eq!([&audited["issues"], &audited["commands"]], [2, 1]);
    assert_eq!(audited["absent"], json!(["issue-c"]));
    assert_eq!(team.sh("cat $HOME/runs"), "\n");
    assert!(!team.exists("a"));
}

#[test]
fn a_failure_is_bisected_and_reopened_without_its_output() {
    let team = landed("--check 'echo out-$((6*7)); test -f a'");
    pass_time(&team, 5);
    team.git("rm -q a");
    team.git("commit -q -m 'Tidy up' -m 'Issue: issue-tidy'");
    let breaker = team.git("rev-parse HEAD");
    pass_time(&team, 11);
    assert_eq!(
        audit(&team, 1)["broken"][0]["broken_by"],
        json!({ "commit": breaker, "subject": "Tidy up", "issue": "issue-tidy" })
    );
    assert_eq!(team.report("a")["status"], "resolved");
    let ran = team.run("audit --yes --reopen");
    assert_eq!(ran.code, 1);
    has(&ran.out, "reopened issue-a");
    let report = team.read("agent-reports/open/issue-a.md");
    has(&report, &format!("broken by {}", &breaker[..12]));
    lacks(&report, "out-42");
    team.assert_valid();
    has(&team.ok("audit"), "issues: 0");
}

#[test]
fn without_a_landing_it_searches_back() {
    let team = Team::in_git();
    team.commit();
    team.write("a", "");
    team.commit();
    team.all(
        "new a --check 'test -f a'\nnew b --check 'test -f $HOME/b'\nclaim a --as dev
        resolve a@latest --result r --run-checks --as dev",
    );
    team.sh("touch $HOME/b");
    team.all("claim b --as dev\nresolve b@latest --result r --run-checks --as dev");
    team.all("verify a@latest --pass --run-checks --as main\nverify b@latest --pass --run-checks --as main");
    team.sh("rm a $HOME/b");
    team.commit();
    let breaker = team.git("rev-parse HEAD");
    pass_time(&team, 2);
    let broken = &audit(&team, 1)["broken"];
    assert_eq!(broken[0]["broken_by"], Value::Null);
    assert_eq!(broken[1]["broken_by"]["commit"], *breaker);
}

#[test]
fn a_check_that_fails_once_is_named_as_flaky() {
    let team = landed("--check '! rm $HOME/once'");
    team.sh("touch $HOME/once");
    assert_eq!(audit(&team, 0)["flaky"], json!(["! rm $HOME/once"]));
}

#[test]
fn main_thread_retires_one_check_or_all_even_from_the_archive() {
    let team = landed("--check 'test -f a' --check 'test ! -f b' --check true");
    team.sh("rm a; touch b");
    team.commit();
    team.refused(4, "edit a@latest --clear check --as dev");
    team.ok("edit a@latest --check 'test ! -f b' --check true --as main");
    assert_eq!(audit(&team, 1)["commands"], 2);
    team.ok("archive --all");
    assert_eq!(audit(&team, 1)["broken"][0]["command"], "test ! -f b");
    team.ok("edit a@latest --clear check --as main");
    assert_eq!(audit(&team, 0)["commands"], 0);
    team.assert_valid();
}
