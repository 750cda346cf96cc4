//! `hook`, with events in the shapes that the two hosts document.

use crate::support::*;
use serde_json::{Value, json};

fn claimed() -> Team {
    let team = Team::new();
    team.all("report new a --scope 'src/a/**'\nreport claim a --as dev --thread holder");
    team
}

fn send(team: &Team, name: &str, thread: &str, mut event: Value) -> Value {
    (event["hook_event_name"], event["session_id"], event["cwd"]) =
        (name.into(), thread.into(), json!(team.root));
    let ran = team.feed("hook", event.to_string().as_bytes());
    assert_eq!((ran.code, &*ran.err), (0, ""));
    serde_json::from_str(&ran.out).unwrap_or_default()
}

fn is_denied(team: &Team, thread: &str, event: Value) -> bool {
    send(team, "PreToolUse", thread, event)["hookSpecificOutput"]["permissionDecision"] == "deny"
}

#[test]
fn a_start_injects_the_briefing_and_takes_no_seat() {
    let team = claimed();
    let before = team.files();
    let start = send(
        &team,
        "SessionStart",
        "holder",
        json!({ "source": "compact" }),
    );
    let briefing = start["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap();
    assert_eq!(
        start,
        json!({ "hookSpecificOutput": { "hookEventName": "SessionStart", "additionalContext": briefing } })
    );
    has(briefing, "This thread holds issue-a@2");
    has(
        &send(
            &team,
            "SubagentStart",
            "root",
            json!({ "agent_id": "child", "agent_type": "test" }),
        )
        .to_string(),
        "You are Test Supervisor Agent",
    );
    lacks(
        &send(
            &team,
            "SubagentStart",
            "root",
            json!({ "agent_id": "child", "agent_type": "Explore" }),
        )
        .to_string(),
        "Main Thread",
    );
    assert_eq!(team.files(), before);
}

#[test]
fn a_stop_reminds_the_holder_once() {
    let team = claimed();
    assert_eq!(send(&team, "Stop", "other", json!({})), Value::Null);
    assert_eq!(
        send(&team, "Stop", "holder", json!({ "stop_hook_active": true })),
        Value::Null
    );
    assert_eq!(
        send(
            &team,
            "SubagentStop",
            "root",
            json!({ "agent_id": "holder" })
        )["decision"],
        "block"
    );
    assert_eq!(send(&team, "Stop", "holder", json!({})), Value::Null);
    team.all("report new b\nreport claim b --as dev --thread holder\nreport note b progress --as dev --thread holder");
    assert_eq!(send(&team, "Stop", "holder", json!({})), Value::Null);
}

#[test]
fn an_edit_is_denied_only_when_someone_else_provably_holds_the_file() {
    let team = claimed();
    let write = |path: &str| json!({ "tool_name": "Write", "tool_input": { "file_path": team.root.join(path), "content": "" } });
    let patch = json!({ "tool_name": "apply_patch", "agent_id": "child", "tool_input": { "command": "*** Begin Patch\n*** Add File: src/b/../a/new.rs\n+x\n*** End Patch" } });
    has(
        &send(&team, "PreToolUse", "other", write("src/a/x.rs")).to_string(),
        "teamctl report new",
    );
    assert!(is_denied(&team, "holder", patch));
    assert!(
        !is_denied(&team, "holder", write("src/a/x.rs"))
            && !is_denied(&team, "other", write("src/b/x.rs"))
    );
    team.all("report new b --scope src/b\nreport claim b --as dev --agent no-thread");
    assert!(!is_denied(&team, "other", write("src/b/x.rs")));
}

#[test]
fn the_queues_table_is_guarded_but_not_its_prose() {
    let team = claimed();
    let edit = |old: &str| json!({ "tool_name": "Edit", "tool_input": { "file_path": "agent-reports/QUEUE.md", "old_string": old, "new_string": "x" } });
    assert!(
        is_denied(&team, "holder", edit("medium")) && !is_denied(&team, "holder", edit("# Queue"))
    );
}

#[test]
fn activity_renews_the_holder() {
    let team = claimed();
    team.set_time("10:30");
    send(
        &team,
        "PreToolUse",
        "holder",
        json!({ "tool_name": "Bash", "tool_input": { "command": "make" } }),
    );
    team.set_time("12:00");
    team.assert_valid();
}

#[test]
fn nothing_breaks_the_users_work() {
    let team = claimed();
    assert_eq!(send(&team, "SomethingNew", "t", json!({})), Value::Null);
    assert_eq!(
        send(&Team::empty(), "SessionStart", "t", json!({})),
        Value::Null
    );
    assert_eq!(
        [
            team.feed("hook", b"not json").code,
            team.feed("hook", b"\xff").code
        ],
        [0, 0]
    );
    team.write("ROSTER.md", "```yaml\n<<<<<<< HEAD\n");
    has(
        &send(&team, "SessionStart", "t", json!({})).to_string(),
        "teamctl validate",
    );
    team.settings("broken");
    assert_eq!(
        send(
            &team,
            "PreToolUse",
            "t",
            json!({ "tool_name": "Write", "tool_input": { "file_path": "src/a/x" } })
        ),
        Value::Null
    );
}
