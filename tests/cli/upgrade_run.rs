//! Work that `run` of teamctl 0.1 left waiting.

use crate::{
    support::*,
    upgrade::{kill_at_each, released, released_program},
};

/// The agent runs `~/ID.sh` if there is one, and else writes a file named after the issue.
const AGENT: &str = r#"id=${TEAMCTL_ISSUE#issue-}; cat > /dev/null
if [ -f ~/$id.sh ]; then . ~/$id.sh; else echo $id > $id; fi; echo "STATUS: ${status:-PASS}""#;

/// A ledger at `folder`, with an issue for each line of `issues`.
fn project(folder: &str, issues: &str) -> Team {
    let top = Team::empty();
    top.sh(&format!("git init -q; mkdir -p {folder}"));
    let team = top.at(folder);
    released(&team, "init --root .");
    let agent = serde_json::json!(["sh", "-c", AGENT]);
    team.settings(&format!("[agents.default]\ncommand = {agent}\n"));
    top.commit();
    file(&team, issues);
    team
}

fn file(team: &Team, issues: &str) {
    for issue in issues.lines() {
        released(team, &format!("report new {issue}"));
    }
}

fn released_run(team: &Team) {
    team.sh(&format!(
        "{} run --yes --jobs 1 || true",
        released_program()
    ));
}

fn handle(team: &Team, id: &str) -> String {
    let text = team.read(&format!("agent-reports/resolved/issue-{id}.md"));
    let version = text.lines().find_map(|line| line.strip_prefix("version: "));
    format!("{id}@{}", version.unwrap())
}

fn landed(team: &Team) -> String {
    team.sh("git log --reverse --format='%(trailers:key=Issue,valueonly)' | xargs")
}

#[track_caller]
fn assert_tidy(team: &Team) {
    lacks(&team.git("worktree list"), "issue-");
    lacks(&team.git("for-each-ref refs/heads"), "issue-");
    assert!(!team.exists(".agent-runs/worktrees"));
    team.assert_valid();
}

#[test]
#[ignore = "needs the released program"]
fn merged_work_lands_in_its_order_as_one_commit_an_issue() {
    for (folder, prefix) in [(".", ""), ("service/api", "service/api/")] {
        let team = project(folder, "z --check true");
        released_run(&team);
        team.sh("echo mine > mine; git add mine; git commit -qm mine");
        team.sh("echo 'echo more >> z; git commit -qam own' > ~/m.sh");
        file(&team, "m --check true\na --check true");
        released_run(&team);
        released(&team, &format!("report archive {}", handle(&team, "a")));
        team.ok("land --all");
        let expected = format!("{prefix}issue-z {prefix}issue-a {prefix}issue-m\n");
        assert_eq!(landed(&team), expected);
        assert_eq!(team.sh("cat z a mine"), "z\nmore\na\nmine\n");
        assert_eq!(team.git("rev-list --merges HEAD"), "");
        assert_tidy(&team);
    }
}

#[test]
#[ignore = "needs the released program"]
fn what_was_squashed_and_removed_does_not_return() {
    for then in ["true", "git branch -D teamctl/integration"] {
        let team = project(".", "a --check true\nb --check true\nw --depends-on a");
        released_run(&team);
        team.sh(&format!(
            "git merge --squash teamctl/integration; git commit -qm Squashed
             git rm -q a; git commit -qm Unwanted; {then}"
        ));
        team.ok(&format!(
            "verify {} --pass --evidence e --as main",
            handle(&team, "w")
        ));
        team.ok("new c --check true");
        team.ok("run --yes");
        lacks(&team.git("ls-tree teamctl/integration"), "\ta\n");
        team.ok("land --all");
        assert_eq!(team.sh("ls | grep -x ."), "b\nc\nw\n", "{then}");
        assert_tidy(&team);
    }
}

#[test]
#[ignore = "needs the released program"]
fn a_person_verifies_in_the_old_worktree_with_the_handle_that_they_had() {
    for folder in [".", "service/api"] {
        let team = project(folder, "a");
        released_run(&team);
        let there = team.at(&format!(".agent-runs/worktrees/issue-a/{folder}"));
        there.sh("echo touched >> a; echo private > notes");
        let verify = format!(
            "verify {} --pass --run 'grep touched a'",
            handle(&team, "a")
        );
        there.ok(&format!("{verify} --as main"));
        let ran = team.run("land a");
        has(&ran.err, "has moved to");
        has(&ran.err, "notes");
        assert_eq!(team.read("a"), "a\ntouched\n");
        assert!(!team.exists("notes"));
        assert_eq!(team.sh("find ~ -name notes -exec cat {} +"), "private\n");
    }
}

#[test]
#[ignore = "needs the released program"]
fn verified_work_is_merged_by_the_next_run_even_without_its_worktree() {
    let team = project(".", "a\nb\nc --check true --depends-on a --depends-on b");
    released_run(&team);
    for id in ["a", "b"] {
        let verify = format!("report verify {} --pass --evidence e", handle(&team, id));
        released(&team, &format!("{verify} --as main"));
    }
    team.sh("rm -rf .agent-runs/worktrees/issue-b; echo 'cat a b > c' > ~/c.sh");
    has(&team.ok("run --yes"), "3 merged");
    team.ok("land --all");
    assert_eq!(team.read("c"), "a\nb\n");
    assert_tidy(&team);
}

#[test]
#[ignore = "needs the released program"]
fn unfinished_work_goes_on_in_the_moved_worktree() {
    let team = project(".", "blocked --check true\nkilled --check true");
    team.sh("echo 'echo half > blocked; status=BLOCKED' > ~/blocked.sh");
    team.sh("echo 'echo half > killed; kill -9 $PPID' > ~/killed.sh");
    released_run(&team);
    team.sh("for id in blocked killed; do echo \"echo rest >> $id\" > ~/$id.sh; done");
    team.ok("unblock blocked@latest --answer yes --as main");
    has(&team.ok("run --yes"), "2 merged");
    team.ok("land --all");
    assert_eq!(team.sh("cat blocked killed"), "half\nrest\nhalf\nrest\n");
    assert_tidy(&team);
}

#[test]
#[ignore = "needs the released program"]
fn a_merge_that_stopped_keeps_its_markers() {
    let team = project(".", "a --check true");
    team.sh("echo 'echo one > same; status=BLOCKED' > ~/a.sh; echo 'echo two > same' > ~/b.sh");
    released_run(&team);
    file(&team, "b --check true");
    released_run(&team);
    team.sh("echo status=BLOCKED > ~/a.sh");
    released(&team, "report unblock a@latest --answer yes --as main");
    released_run(&team);
    has(&team.read(".agent-runs/worktrees/issue-a/same"), "<<<<<<<");
    team.sh("echo \"grep -x '[a-z]*' same > ~/kept; cp ~/kept same\" > ~/a.sh");
    team.ok("unblock a@latest --answer yes --as main");
    team.ok("run --yes");
    team.ok("land --all");
    assert_eq!(landed(&team), "issue-b issue-a\n");
    assert_eq!(team.read("same"), "one\ntwo\n");
}

#[test]
#[ignore = "needs the released program"]
fn a_persons_commit_on_the_integration_branch_stays() {
    let team = project(".", "a --check true");
    released_run(&team);
    team.sh("git worktree add -q ~/own teamctl/integration; cd ~/own
             echo own > own; git add own; git commit -qm own; git switch -q --detach");
    team.ok("new b --check true");
    has(&team.run("run --yes").err, "commits of no verified issue");
    assert_eq!(team.git("show teamctl/integration:own"), "own");
    team.ok("land --all");
    assert_eq!(landed(&team), "issue-a issue-b\n");
}

#[test]
#[ignore = "needs the released program"]
fn each_of_two_ledgers_takes_its_own_work() {
    let top = project(".", "a --check true\nb");
    top.sh("mkdir -p api/.teamctl; cp .teamctl/config.toml api/.teamctl");
    let api = top.at("api");
    released(&api, "init --root .");
    top.commit();
    released_run(&top);
    file(&api, "c --check true\nd\nb --depends-on d");
    released_run(&api);
    for (team, id) in [(&api, "d"), (&top, "b")] {
        let handle = handle(team, id);
        team.ok(&format!("verify {handle} --pass --evidence e --as main"));
        team.ok("land --all");
    }
    assert_eq!(landed(&top), "api/issue-c api/issue-d issue-a issue-b\n");
    assert_tidy(&top);
    assert_tidy(&api);
}

#[test]
#[ignore = "needs the released program and strace"]
fn a_kill_during_the_takeover_loses_no_work() {
    let team = project(".", "a --check true\nb");
    released_run(&team);
    let verify = format!("verify {} --pass --evidence e", handle(&team, "b"));
    released(&team, &format!("report {verify} --as main"));
    team.sh("printf '[workspace]\\ndir = \".agent-runs/new\"\\n' >> .teamctl/config.toml");
    team.ok("new c");
    // The claim is refused, so the takeover is all that happens.
    let start = "teamctl start a --as dev 2> /dev/null || test $? != 137 || (exit 137)";
    let calls = ["wait4", "?rename", "?renameat", "fdatasync"];
    let kills = kill_at_each(&team, &calls, start, |point| {
        team.ok("land --all");
        assert_eq!(landed(&team), "issue-a issue-b\n", "{point}");
        assert_eq!(team.sh("cat a b"), "a\nb\n", "{point}");
        assert_tidy(&team);
    });
    assert!(kills >= 10);
    println!("the takeover was killed at {kills} operations");
}
