//! Claude Code in a project that `setup` has prepared.

use super::{installed::*, model::*};
use crate::support::*;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

fn project() -> Team {
    let team = Team::in_git();
    team.write("src/AGENTS.md", "Indent with three spaces.\n");
    team.all(
        "setup claude
        report new 'Login loops' --slug a --scope 'src/a/**' --as test
        report new 'Logout hangs' --slug b --scope 'src/b/**' --as test",
    );
    team.commit();
    team
}

/// Starts Claude Code once, and gives it each prompt when it has answered the one before.
fn talk(team: &Team, model: &Model, flags: &str, prompts: &[&str]) {
    let line = format!(
        "claude -p --input-format stream-json --output-format stream-json --verbose {flags}
        --permission-mode acceptEdits --allowedTools 'Bash(teamctl *)' mcp__teamctl Skill"
    );
    let mut command = with_hosts(team, model, &line);
    let mut claude = command.stdin(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(claude.stdout.take().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    for prompt in prompts {
        let message = json!({ "type": "user", "message": { "role": "user", "content": prompt } });
        writeln!(claude.stdin.as_ref().unwrap(), "{message}").unwrap();
        let result = events.find(|event| event["type"] == "result").unwrap();
        assert_eq!(result["is_error"], false, "{result}");
    }
    let ran = Ran::from(claude.wait_with_output().unwrap());
    assert_eq!(ran.code, 0, "{ran:?}");
}

fn write(team: &Team, path: &str) -> Step {
    let input = json!({ "file_path": team.root.join(path), "content": "text\n" });
    Step::Tool("Write", input)
}

fn claim(id: &str) -> Step {
    Step::Tool("mcp__teamctl__claim", json!({ "id": id, "role": "dev" }))
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn set_up_gives_the_protocol_the_briefing_the_skill_and_the_tools() {
    let team = project();
    team.write("src/main.rs", "");
    let model = by_thread(vec![vec![
        Step::Tool("Skill", json!({ "skill": "teamctl" })),
        Step::Tool(
            "Read",
            json!({ "file_path": team.root.join("src/main.rs") }),
        ),
        claim("a"),
    ]]);
    talk(&team, &model, "", &["go"]);
    let requests = model.requests();
    has(&requests[0].body, "## Team protocol");
    has(&requests[0].body, "issue-a@1 [medium] Login loops");
    has(&requests[1].body, "references/triage.md");
    has(&requests[2].body, "Indent with three spaces.");
    assert_eq!(team.report("a")["thread_id"], requests[0].thread);
    assert_eq!(requests.len(), 5, "one reminder, and no loop");
    has(&requests[4].body, "have written nothing back");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn an_edit_in_another_holders_scope_is_denied() {
    let team = project();
    team.ok("report claim a --as dev --thread someone-else");
    let steps = ["src/a/held.rs", "src/free.rs"].map(|path| write(&team, path));
    let model = by_thread(vec![steps.into()]);
    talk(&team, &model, "", &["go"]);
    has(&model.requests()[1].body, "is in the scope of issue-a@2");
    assert!(!team.exists("src/a/held.rs") && team.exists("src/free.rs"));
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn two_sub_agents_are_reminded_of_their_own_claims_and_kept_from_each_others() {
    let team = project();
    let task = json!({ "description": "Work", "prompt": "work", "run_in_background": false });
    let model = by_thread(vec![
        vec![Step::Tool("Agent", task); 2],
        vec![
            shell("teamctl report claim a --as dev --agent ann"),
            write(&team, "src/a/own.rs"),
        ],
        vec![
            claim("b"),
            write(&team, "src/a/stray.rs"),
            write(&team, "src/b/own.rs"),
        ],
    ]);
    talk(&team, &model, "", &["go"]);
    assert_eq!(
        team.sh("find src -name '*.rs' | sort"),
        "src/a/own.rs\nsrc/b/own.rs\n"
    );
    super::assert_each_is_reminded_of_its_own(&model);
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_claim_survives_clear_and_continue() {
    let team = project();
    let resolve = json!({ "id": "a@3", "result": "fixed", "evidence": ["seen"], "role": "dev" });
    let model = by_thread(vec![
        vec![claim("a")],
        vec![
            write(&team, "src/a/own.rs"),
            shell("teamctl report note a 'Half done' --as dev"),
            say("paused"),
            Step::Tool("mcp__teamctl__resolve", resolve),
        ],
    ]);
    talk(&team, &model, "", &["go", "/clear", "go on"]);
    has(&model.threads()[1].body, "This thread holds issue-a@2");
    assert!(team.exists("src/a/own.rs"));
    talk(&team, &model, "--continue", &["finish"]);
    assert_eq!(team.report("a")["status"], "resolved");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_holder_hears_of_a_note_and_of_a_stray_change() {
    let team = project();
    super::assert_news_arrives(&team, |model| talk(&team, model, "", &["go"]));
}
