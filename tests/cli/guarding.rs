//! A worker cannot lower its own bar: exclusions, checks, and the settings that name them.

use crate::support::*;
use serde_json::json;

const SETTINGS: &str = "[checks]\ntest = \"test -f done\"\n";
const WEAKER: &str = "[checks]\ntest = \"true\"\n";
const RESOLVE: &str = "resolve a@latest --result r --run-checks --as dev";

fn filed(details: &str) -> Team {
    let team = Team::in_git();
    team.settings(SETTINGS);
    team.write("tests/t.sh", "exit 1\n");
    team.write("src/auth/a.txt", "old\n");
    team.commit();
    team.ok(&format!("new a --as test {details}"));
    team
}

fn started(team: &Team) -> Team {
    team.ok("start a --as dev");
    let worktrees = team.git("worktree list --porcelain");
    let mut tops = worktrees
        .lines()
        .filter_map(|it| it.strip_prefix("worktree "));
    team.at(tops.find(|top| top.ends_with("issue-a")).unwrap())
}

#[test]
fn what_a_scope_excludes_is_free_for_another_claim() {
    let team = filed("--scope 'src/**' --scope '!src/auth/**'");
    team.all(
        "new b --scope 'src/auth/**'\nnew c --scope src/db\nnew d --scope '!tests/**'
        claim a --as dev --agent 1\nclaim b --as dev --agent 2\nclaim d --as dev --agent 4",
    );
    assert_ne!(team.run("claim c --as dev --agent 3").code, 0);
    assert_eq!(team.ids("list --file src/auth/a.txt"), ["issue-b"]);
    has(&team.ok("brief d"), "never tests/**");
    team.assert_valid();
    team.refused(2, "new e --scope '!../x'");
}

#[test]
fn an_exclusion_from_a_subfolder_is_stored_from_the_root() {
    let team = filed("");
    team.at("src").ok("new b --scope '!auth/**'");
    assert_eq!(team.report("b")["scope"], json!(["!src/auth/**"]));
}

#[test]
fn an_excluded_file_is_refused_in_a_shared_checkout_even_by_name() {
    let team = filed("--scope '!tests/**'");
    team.ok("claim a --as dev");
    team.write("tests/t.sh", "exit 0\n");
    team.write("done", "");
    let resolve = "resolve a@latest --result r --evidence e --as dev";
    for flags in ["", "--changed tests/t.sh", "--changed tests"] {
        let refusal = team.refused(4, &format!("{resolve} {flags}"));
        has(&refusal, "excludes these changed files: tests/t.sh");
    }
    assert_eq!(team.run("scope a").code, 1);
    team.ok(&format!("{resolve} --changed done"));
    lacks(&team.ok("diff a"), "tests/t.sh");
}

#[test]
fn an_excluded_file_is_refused_in_a_worktree() {
    let team = filed("--scope '**' --scope '!tests'");
    let there = started(&team);
    there.sh("rm tests/t.sh; touch done");
    let resolve = "resolve a@latest --result r --evidence e --as dev";
    has(&team.refused(4, resolve), "tests/t.sh");
    there.git("checkout tests");
    team.ok(resolve);
}

#[test]
fn the_hook_keeps_only_the_holder_from_what_is_excluded() {
    let team = filed("--scope '!tests/**'");
    team.ok("claim a --as dev --thread holder");
    let is_denied = |thread: &str, path: &str| {
        let event = json!({
            "hook_event_name": "PreToolUse", "session_id": thread, "cwd": team.root,
            "tool_name": "Write", "tool_input": { "file_path": path, "content": "" },
        });
        let answer = team.feed("hook", event.to_string().as_bytes());
        answer.out.contains("\"deny\"")
    };
    assert!(is_denied("holder", "tests/t.sh"));
    assert!(!is_denied("holder", "src/b.txt"));
    assert!(!is_denied("other", "tests/t.sh"));
    assert!(!is_denied("other", "src/b.txt"));
}

#[test]
fn once_assigned_only_a_stated_main_thread_lowers_the_bar() {
    let team = filed("--check false --accept works --scope '!tests/**' --task-type fix");
    assert_eq!(team.report("a")["task_type"], "fix");
    team.all("edit a@latest --accept 'works well' --as test\nassign a --to dev");
    team.ok("edit a@latest --scope '!tests/**' --scope src --as dev");
    for change in [
        "--clear check",
        "--clear accept",
        "--task-type investigate",
        "--scope src",
    ] {
        let edit = format!("edit a@latest {change}");
        has(
            &team.refused(4, &format!("{edit} --as dev")),
            "only Main Thread",
        );
        assert_ne!(team.run(&edit).code, 0);
        team.ok(&format!("{edit} --as main"));
    }
    assert_eq!(team.report("a")["task_type"], "investigate");
}

#[test]
fn changed_settings_are_refused_until_main_thread_accepts_them() {
    let team = filed("--check @test");
    team.ok("claim a --as dev");
    team.refused(2, "edit a@latest --check @test --as main");
    team.settings(WEAKER);
    has(
        &team.refused(4, RESOLVE),
        "@test in .teamctl/config.toml has changed",
    );
    team.commit();
    has(&team.refused(4, RESOLVE), "--check @test --as main");
    team.refused(4, "edit a@latest --check @test --as dev");
    team.ok("edit a@latest --check @test --as main");
    team.ok(RESOLVE);
}

#[test]
fn a_verifier_cannot_pass_work_under_changed_settings() {
    let team = filed("--check @test");
    team.ok("claim a --as dev");
    team.write("done", "");
    team.ok(RESOLVE);
    team.settings(&format!("{SETTINGS}[proof]\ntests = []\n"));
    let verify = "verify a@latest --pass --run-checks";
    has(
        &team.refused(4, &format!("{verify} --as test")),
        "proof.tests",
    );
    team.ok(&format!("{verify} --as main"));
}

#[test]
fn settings_that_were_committed_before_the_claim_stand() {
    let team = filed("--check @test");
    team.settings(WEAKER);
    team.commit();
    team.all(&format!("claim a --as dev\n{RESOLVE}"));
    team.ok("verify a@latest --pass --run-checks --as test");
}

#[test]
fn work_in_a_worktree_follows_the_main_checkouts_commit() {
    let team = filed("--check @test");
    started(&team).write("new.txt", "");
    team.settings(WEAKER);
    team.refused(4, RESOLVE);
    team.commit();
    team.ok(RESOLVE);
    team.ok("verify a@latest --pass --run-checks --as test");
}

#[test]
fn a_report_without_digests_follows_the_settings() {
    let team = filed("--check @test");
    team.sh(
        "f=agent-reports/open/issue-a.md; grep -v -e check_digests -e @test= $f > ../a; cp ../a $f",
    );
    team.ok("claim a --as dev");
    team.settings(WEAKER);
    team.ok(RESOLVE);
}
