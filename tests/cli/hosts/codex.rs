//! Codex in a project that `setup` has prepared.

use super::{installed::*, model::*};
use crate::{support::*, worktrees::worktree};
use serde_json::json;

fn project() -> Team {
    let team = Team::in_git();
    team.all("setup codex\nreport new 'Login loops' --slug a --scope 'src/a/**' --as test");
    team.commit();
    team
}

fn patch(path: &str) -> Step {
    let patch = format!("*** Begin Patch\n*** Add File: {path}\n+text\n*** End Patch");
    shell(&format!("apply_patch <<'END'\n{patch}\nEND"))
}

fn exec(team: &Team, model: &Model, flags: &str) {
    let codex = "codex exec --json -s workspace-write --dangerously-bypass-hook-trust";
    let ran = run_with_hosts(team, model, &format!("{codex} {flags} go"));
    assert_eq!(ran.code, 0, "{ran:?}");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn the_briefing_arrives_at_start_and_after_compaction_and_a_report_records_the_thread() {
    let team = project();
    let model = Model::start(|request| match request.turn {
        0 => {
            let report = shell("teamctl report new 'Filed from the shell' --slug b --as dev");
            Step::Costing(90_000, report.into())
        }
        _ => say("done"),
    });
    exec(&team, &model, "");
    let requests = model.requests();
    has(&requests[0].body, "issue-a@1 [medium] Login loops");
    assert_eq!(
        team.json("report show b")["history"][0]["thread_id"],
        requests[0].thread
    );
    // Only a briefing made after the command can list the new issue.
    lacks(&requests[1].body, "issue-b@1 [medium]");
    has(&requests[2].body, "issue-b@1 [medium] Filed from the shell");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_sub_agent_is_briefed_for_its_role_and_claims_under_its_own_id() {
    let team = project();
    let model = Model::start(move |request| match (!request.is_sub_agent, request.turn) {
        (true, 0) => Step::Tool(
            "collaboration.spawn_agent",
            json!({ "task_name": "development_agent", "message": "work" }),
        ),
        (true, 1) => Step::Tool("collaboration.wait_agent", json!({})),
        (false, 0) => shell("teamctl report claim a --as dev"),
        _ => say("done"),
    });
    exec(&team, &model, "--enable multi_agent_v2");
    let requests = model.requests();
    let child: Vec<_> = requests
        .iter()
        .filter(|request| request.thread != requests[0].thread)
        .collect();
    has(&child[0].body, "You are Development Agent");
    assert_eq!(team.report("a")["thread_id"], child[0].thread);
    assert_eq!(child.len(), 3, "one reminder, and no loop");
    has(&child[2].body, "have written nothing back");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_sandboxed_worker_in_a_worktree_claims_and_resolves_through_mcp() {
    let team = project();
    let one = worktree(&team, "one");
    let model = Model::start(|request| match request.turn {
        0 => shell("teamctl report claim a --as dev"),
        1 => Step::Tool("mcp__teamctl.claim", json!({ "id": "a", "role": "dev" })),
        2 => Step::Tool(
            "mcp__teamctl.resolve",
            json!({ "id": "a@2", "result": "fixed", "evidence": ["tested"], "role": "dev" }),
        ),
        _ => say("done"),
    });
    exec(&one, &model, "");
    let requests = model.requests();
    has(&requests[1].body, "error[not-writable]");
    assert_eq!(
        [&team.report("a")["status"], &team.report("a")["thread_id"]],
        ["resolved", &requests[0].thread]
    );
    assert_eq!(one.git("status --porcelain"), "");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn an_edit_in_another_holders_scope_is_denied() {
    let team = project();
    team.ok("report claim a --as dev --thread someone-else");
    let model = Model::start(move |request| match request.turn {
        0 => patch("src/a/held.rs"),
        1 => patch("src/free.rs"),
        _ => say("done"),
    });
    exec(&team, &model, "");
    has(&model.requests()[1].body, "is in the scope of issue-a@2");
    assert!(!team.exists("src/a/held.rs") && team.exists("src/free.rs"));
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn two_sub_agents_are_reminded_of_their_own_claims_and_kept_from_each_others() {
    let team = project();
    team.ok("report new 'Logout hangs' --slug b --scope 'src/b/**' --as test");
    let delegate = |name| {
        let task = json!({ "task_name": name, "message": "work" });
        let wait = Step::Tool("collaboration.wait_agent", json!({}));
        [Step::Tool("collaboration.spawn_agent", task), wait]
    };
    let model = by_thread(vec![
        ["one", "two"].map(delegate).concat(),
        vec![
            shell("teamctl report claim a --as dev"),
            patch("src/a/own.rs"),
        ],
        vec![
            Step::Tool("mcp__teamctl.claim", json!({ "id": "b", "role": "dev" })),
            patch("src/a/stray.rs"),
            patch("src/b/own.rs"),
        ],
    ]);
    exec(&team, &model, "--enable multi_agent_v2");
    assert_eq!(
        team.sh("find src -name '*.rs' | sort"),
        "src/a/own.rs\nsrc/b/own.rs\n"
    );
    super::assert_each_is_reminded_of_its_own(&model);
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_claim_survives_resuming() {
    let team = project();
    let model = by_thread(vec![vec![
        shell("teamctl report claim a --as dev && teamctl report note a 'Half done' --as dev"),
        say("paused"),
        shell("teamctl report resolve a@3 --result fixed --evidence seen --as dev"),
    ]]);
    exec(&team, &model, "");
    exec(&team, &model, "resume --last");
    has(&model.requests()[2].body, "This thread holds issue-a@3");
    assert_eq!(team.report("a")["status"], "resolved");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_holder_hears_of_a_note_and_of_a_stray_change() {
    let team = project();
    super::assert_news_arrives(&team, |model| exec(&team, model, ""));
}
