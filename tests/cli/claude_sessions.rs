//! Who is who in Claude Code, from events and variables in the shapes that version 2.1.358 gives.

use crate::{mcp, support::*};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Session<'a> {
    /// Where its commands run, and where its MCP server does.
    pub team: &'a Team,
    server: &'a Team,
    id: &'a str,
    process: &'a str,
    codex: &'a str,
    sub_agent: Option<&'a str>,
    pub variables: &'a [(&'a str, &'a str)],
}

impl<'a> Session<'a> {
    pub fn new(team: &'a Team, id: &'a str) -> Self {
        Self {
            team,
            server: team,
            id,
            process: id,
            codex: "",
            sub_agent: None,
            variables: &[],
        }
    }

    pub fn child(self, id: &'a str) -> Self {
        Self {
            sub_agent: Some(id),
            ..self
        }
    }

    fn feed(&self, line: &str, input: String) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.team.command(line));
        command.env("CLAUDE_CODE_SESSION_ID", self.id);
        command.env("CLAUDE_PID", self.process);
        command.env("CODEX_THREAD_ID", self.codex);
        command.envs(self.variables.iter().copied());
        command.write_stdin(input).output().unwrap().into()
    }

    pub fn send(&self, name: &str, mut event: Value) -> Value {
        event["hook_event_name"] = name.into();
        event["session_id"] = self.id.into();
        event["agent_id"] = self.sub_agent.into();
        event["cwd"] = json!(self.team.root);
        serde_json::from_str(&self.feed("hook", event.to_string()).out).unwrap_or_default()
    }

    fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({ "source": source }))
            .to_string()
    }

    /// Runs teamctl as the Bash tool does, between its two events.
    pub fn shell(&self, line: &str) -> i32 {
        let input = json!({ "command": format!("teamctl {line}") });
        let mut event = json!({ "tool_name": "Bash", "tool_input": input });
        // A changed command would no longer match the user's permission rules.
        assert_eq!(self.send("PreToolUse", event.clone()), Value::Null);
        let Ran { code, out, err } = self.feed(line, String::new());
        if code == 0 {
            event["tool_response"] = json!({ "stdout": out + &err, "stderr": "" });
            self.send("PostToolUse", event);
        } else {
            event["error"] = format!("Exit code {code}\n{out}{err}").into();
            self.send("PostToolUseFailure", event);
        }
        code
    }

    /// Runs a script as the Bash tool does, and gives what the hook then tells the model.
    pub fn script(&self, script: &str) -> String {
        let event = json!({ "tool_name": "Bash", "tool_input": { "command": script } });
        self.send("PreToolUse", event.clone());
        self.team.sh(script);
        self.told(event)
    }

    pub fn told(&self, event: Value) -> String {
        let answer = self.send("PostToolUse", event);
        let told = answer["hookSpecificOutput"]["additionalContext"].as_str();
        told.unwrap_or_default().into()
    }

    /// Calls a server that does not know the session's id, and says whether it agreed.
    pub fn tool(&self, name: &str, input: Value) -> bool {
        let tool = format!("mcp__teamctl__{name}");
        let mut event = json!({ "tool_name": tool, "tool_input": input });
        let answer = &self.send("PreToolUse", event.clone())["hookSpecificOutput"];
        assert_eq!(answer["permissionDecision"], Value::Null);
        let call = json!({ "name": name, "arguments": answer["updatedInput"] });
        let result = mcp::session(self.server, &[("tools/call", call)]).remove(0);
        event["tool_response"] = result["content"].clone();
        self.send("PostToolUse", event);
        result["isError"] != true
    }

    pub fn may_edit(&self, path: &str) -> bool {
        let input = json!({ "file_path": self.team.root.join(path), "content": "" });
        let event = json!({ "tool_name": "Write", "tool_input": input });
        self.send("PreToolUse", event).is_null()
    }

    pub fn stop(&self) -> String {
        let name = self.sub_agent.map_or("Stop", |_| "SubagentStop");
        self.send(name, json!({})).to_string()
    }
}

fn with_two_issues() -> Team {
    let team = Team::new();
    team.all("report new a --scope 'a/**'\nreport new b --scope 'b/**'");
    team
}

const RESOLVE: &str = "report resolve a@2 --as dev --result done --evidence seen";

#[test]
fn a_claim_survives_clearing_twice_but_stays_closed_to_others() {
    let team = with_two_issues();
    let first = Session::new(&team, "first");
    first.start("startup");
    assert_eq!(first.shell("report claim a --as dev"), 0);
    let other = Session::new(&team, "other");
    other.start("startup");
    let other = Session {
        id: "other-cleared",
        ..other
    };
    lacks(&other.start("clear"), "This thread holds");
    for id in ["second", "third"] {
        has(
            &Session { id, ..first }.start("clear"),
            "This thread holds issue-a@2",
        );
    }
    // A later program can get the same process id.
    let later = Session {
        id: "later",
        ..first
    };
    lacks(&later.start("startup"), "This thread holds");
    for stranger in [other, later] {
        assert!(!stranger.may_edit("a/x"));
        assert_ne!(stranger.shell(RESOLVE), 0);
    }
    let continued = Session::new(&team, "third");
    has(&continued.start("resume"), "This thread holds issue-a@2");
    assert!(continued.may_edit("a/x"));
    assert_eq!(continued.shell(RESOLVE), 0);
}

#[test]
fn the_hook_tells_the_mcp_server_which_thread_calls() {
    let team = with_two_issues();
    let first = Session::new(&team, "first");
    assert!(first.tool("claim", json!({ "id": "a", "role": "dev" })));
    let cleared = Session {
        id: "second",
        ..first
    };
    cleared.start("clear");
    let resolve = json!({
        "id": "a@2", "role": "dev", "result": "r", "evidence": ["e"], "thread": "first",
    });
    assert!(!Session::new(&team, "other").tool("resolve", resolve.clone()));
    assert!(cleared.tool("resolve", resolve));
}

#[test]
fn the_innermost_host_names_the_thread() {
    let team = with_two_issues();
    let inside_codex = |id| Session {
        codex: "outer",
        ..Session::new(&team, id)
    };
    let (mine, other) = (inside_codex("mine"), inside_codex("other"));
    assert_eq!(mine.shell("report claim a --as dev"), 0);
    has(&mine.start("compact"), "This thread holds issue-a@2");
    assert!(mine.may_edit("a/x") && !other.may_edit("a/x"));
    assert_ne!(other.shell(RESOLVE), 0);
    assert_eq!(mine.shell(RESOLVE), 0);
    let inner_codex = Session {
        codex: "inner",
        ..mine
    };
    inner_codex.feed("report claim b --as dev", String::new());
    assert_eq!(team.report("b")["thread_id"], "inner");
}

#[test]
fn sub_agents_are_reminded_of_their_own_claims_and_kept_from_each_others() {
    let team = with_two_issues();
    let parent = Session::new(&team, "root");
    let [one, two, idle] = ["one", "two", "idle"].map(|id| parent.child(id));
    assert_eq!(one.shell("report claim --next --as dev --agent ann"), 0);
    assert!(two.tool("claim", json!({ "id": "b", "role": "dev" })));
    idle.shell("report show a");
    assert!(one.may_edit("a/x") && two.may_edit("b/x"));
    assert!(!one.may_edit("b/x") && !two.may_edit("a/x") && !idle.may_edit("a/x"));
    assert_eq!([parent.stop(), idle.stop()], ["null", "null"]);
    let reminder = one.stop();
    has(&reminder, "issue-a@2");
    lacks(&reminder, "issue-b");
    has(&two.stop(), "issue-b@2");

    assert_eq!(one.stop(), "null");
    assert!(parent.may_edit("a/x") && !idle.may_edit("a/x"));
    assert_eq!(idle.shell("resume --as dev --agent ann"), 0);
    assert!(idle.may_edit("a/x"));
}

#[test]
fn a_refused_claim_leaves_the_parents_own_with_the_parent() {
    let team = with_two_issues();
    let parent = Session::new(&team, "root");
    parent.shell("report claim a --as dev");
    let helper = parent.child("helper");
    assert_ne!(helper.shell("report claim a --as test"), 0);
    assert!(helper.may_edit("a/x"));
    assert_eq!(helper.stop(), "null");
    has(&parent.stop(), "issue-a@2");
}
