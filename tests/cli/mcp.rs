//! The MCP server, spoken to line by line and through the official clients.

use crate::{support::*, worktrees::worktree};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};

/// Sends each request after the older handshake, and gives the results.
pub fn session(team: &Team, requests: &[(&str, Value)]) -> Vec<Value> {
    session_of(team.command("mcp"), requests)
}

fn session_of(mut server: std::process::Command, requests: &[(&str, Value)]) -> Vec<Value> {
    let mut server = server.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()).lines(),
    );
    let hello = (
        "initialize",
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } }),
    );
    let mut results = vec![];
    for (id, (method, params)) in [&hello].into_iter().chain(requests).enumerate() {
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
        )
        .unwrap();
        results.push(
            serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"]
                .clone(),
        );
        if id == 0 {
            writeln!(
                input,
                "{}",
                json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })
            )
            .unwrap();
        }
    }
    drop(input);
    assert!(server.wait().unwrap().success());
    results.split_off(1)
}

pub fn call(name: &str, thread: &str, arguments: Value) -> (&'static str, Value) {
    (
        "tools/call",
        json!({ "name": name, "arguments": arguments, "_meta": { "threadId": thread } }),
    )
}

#[test]
fn the_tool_list_is_small_and_can_run_unattended() {
    let list = session(&Team::empty(), &[("tools/list", json!({}))]).remove(0);
    assert!(
        list.to_string().len() <= 8_000 && list["tools"].as_array().unwrap().len() <= 10,
        "{list}"
    );
    for tool in list["tools"].as_array().unwrap() {
        assert_eq!(
            [
                &tool["annotations"]["destructiveHint"],
                &tool["annotations"]["openWorldHint"]
            ],
            [false, false]
        );
    }
}

#[test]
fn the_thread_comes_from_each_request_and_errors_keep_their_codes() {
    let team = Team::new();
    team.ok("report new a");
    let results = session(
        &team,
        &[
            call("claim", "t1", json!({ "id": "a", "role": "dev" })),
            call(
                "resolve",
                "t2",
                json!({ "id": "a@2", "result": "r", "evidence": ["e"], "role": "dev" }),
            ),
            call(
                "resolve",
                "t1",
                json!({ "id": "a@2", "result": "r", "role": "dev" }),
            ),
            call(
                "resolve",
                "t1",
                json!({ "id": "a@2", "result": "r", "run": ["touch ran"], "role": "dev" }),
            ),
            call(
                "new",
                "t1",
                json!({ "title": "b", "checks": ["touch ran"] }),
            ),
            call("note", "t1", json!({ "id": "a", "text": " " })),
            call("show", "t1", json!({ "id": "../AGENTS.md" })),
        ],
    );
    let codes: Vec<_> = results[1..]
        .iter()
        .map(|result| {
            result["structuredContent"]["error"]["code"]
                .as_str()
                .unwrap()
        })
        .collect();
    assert_eq!(
        codes,
        [
            "held",
            "evidence-required",
            "bad-input",
            "bad-input",
            "bad-input",
            "not-found"
        ]
    );
    assert_eq!(
        (&results[1]["isError"], &team.report("a")["thread_id"]),
        (&json!(true), &json!("t1"))
    );
}

#[test]
fn a_worker_that_cannot_run_checks_hands_the_issue_to_a_role_that_can() {
    let team = Team::in_git();
    team.ok("report new a --check 'test -f made' --as test");
    let one = worktree(&team, "one");
    one.write("made", "");
    let results = session(
        &one,
        &[
            call("claim", "t1", json!({ "role": "dev" })),
            call(
                "resolve",
                "t1",
                json!({ "id": "a@2", "result": "r", "evidence": ["ran it myself"], "role": "dev" }),
            ),
            call(
                "update",
                "t1",
                json!({ "id": "a@2", "action": "assign", "to": "main", "reason": "done on branch one", "role": "dev" }),
            ),
        ],
    );
    has(
        results[1]["content"][0]["text"].as_str().unwrap(),
        r#""to":"main""#,
    );
    has(&team.ok("wait --timeout 0"), "issue-a@3");
    one.ok("report resolve a@3 --result 'Made by dev' --run-checks");
    assert_eq!(
        [
            &team.report("a")["verification_status"],
            &team.report("a")["verifier"]
        ],
        ["passed", "Test Supervisor Agent"]
    );
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn the_official_clients_call_every_tool_over_both_handshakes() {
    for (client, protocol) in [("older", "2025-"), ("current", "2026-07-28")] {
        let team = Team::new();
        has(
            &team.sh(&format!("node '{PROJECT}/tests/node/mcp.js' {client}")),
            protocol,
        );
        assert_eq!(team.report("a")["verified_by"], "Test Supervisor Agent");
    }
}

#[test]
fn a_field_of_another_action_is_refused_and_hints_are_calls() {
    let team = Team::new();
    team.ok("report new a");
    let release = json!({ "id": "a@2", "action": "release", "priority": "high", "role": "dev" });
    let block = json!({ "id": "a@2", "action": "block", "reason": "r", "ask": "q", "role": "dev" });
    let results = session(
        &team,
        &[
            call("claim", "t1", json!({ "role": "dev" })),
            call("update", "t1", release),
            call("update", "t1", block),
        ],
    );
    let text = |index: usize| results[index]["content"][0]["text"].as_str().unwrap();
    has(text(1), "`priority` is not an argument of release");
    lacks(text(0), "teamctl ");
    let hinted = text(2)
        .lines()
        .find_map(|line| line.strip_prefix("next: update "));
    let arguments = serde_json::from_str(&hinted.unwrap().replace("TEXT", "Yes")).unwrap();
    session(&team, &[call("update", "t2", arguments)]);
    assert_eq!(team.report("a")["status"], "assigned");
    assert_eq!(team.report("a")["version"], 4);
}

#[test]
fn a_managed_agent_is_offered_no_tools() {
    let team = Team::new();
    let mut server = team.command("mcp");
    server.env("TEAMCTL_ISSUE", "issue-a");
    let list = session_of(server, &[("tools/list", json!({}))]).remove(0);
    assert_eq!(list["tools"], json!([]));
}
