//! What the hook tells a worker after a tool has run.

use crate::{claude_sessions::Session, support::*, work};
use serde_json::json;

const MANAGED: [(&str, &str); 3] = [
    ("TEAMCTL_ISSUE", "issue-a"),
    ("TEAMCTL_ROLE", "dev"),
    ("TEAMCTL_AGENT", "a"),
];

fn project() -> Team {
    let team = work::project();
    team.all("new a --scope app\nnew b --scope other\nnote a before-the-claim");
    team
}

fn after_reading(session: Session<'_>) -> String {
    session.told(json!({ "tool_name": "Read" }))
}

#[test]
fn a_note_or_an_answer_reaches_its_holder_once() {
    let team = project();
    let parent = Session::new(&team, "root");
    let worker = parent.child("worker");
    worker.shell("claim a --as dev");
    worker.shell("note a my-own --as dev");
    assert_eq!(after_reading(worker), "");
    team.ok("note a use-the-cache");
    for other in [
        parent,
        parent.child("sibling"),
        Session::new(&team, "other"),
    ] {
        assert_eq!(after_reading(other), "");
    }
    has(&after_reading(worker), "by Main Thread: use-the-cache");
    assert_eq!(after_reading(worker), "");

    assert_eq!(
        worker.shell("block a@latest --reason unsure --ask Which? --as dev"),
        0
    );
    team.ok("unblock a@latest --answer the-second --as main");
    let told = worker.stop();
    has(&told, "the-second");
    lacks(&told, "use-the-cache");
    assert_eq!(worker.stop(), "null");
}

#[test]
fn a_shell_command_that_leaves_the_scope_is_noticed_once_for_each_file() {
    let team = project();
    team.sh("echo mine > earlier; echo old > gone; git add gone; git commit -qm gone");
    let worker = Session::new(&team, "worker");
    worker.shell("claim a --as dev");
    assert_eq!(worker.script("echo new > app"), "");
    has(&worker.script("echo x > stray"), "issue-a@3: stray.");
    has(
        &worker.script("echo y > stray; rm gone"),
        "issue-a@3: gone.",
    );
    team.write("persons", "x");
    assert_eq!(after_reading(worker), "");
    assert_eq!(worker.script("true"), "");
}

#[test]
fn the_holder_hears_of_anothers_command_and_nobody_is_blamed_for_the_holders_edits() {
    let team = project();
    let [worker, holder] = ["worker", "holder"].map(|id| Session::new(&team, id));
    worker.shell("claim a --as dev --agent a");
    holder.shell("claim b --as dev --agent b");
    assert_eq!(holder.script("echo new > other"), "");
    assert_eq!(worker.script("cat other"), "");
    has(&worker.script("echo more >> other"), "issue-b");
    has(&after_reading(holder), "which you hold: other (issue-a)");
    assert_eq!(after_reading(holder), "");
}

#[test]
fn git_runs_only_after_a_shell_command_under_a_scoped_claim() {
    let team = project();
    team.ok("new unscoped");
    let trace = team.scratch.path().join("trace");
    let variables = [("GIT_TRACE", trace.to_str().unwrap())];
    let mut worker = Session::new(&team, "worker");
    worker.variables = &variables;
    worker.script("true");
    team.ok("claim unscoped --as dev --thread worker");
    worker.script("true");
    team.ok("claim a --as dev --thread worker");
    after_reading(worker);
    assert!(!trace.exists());
    worker.script("true");
    assert!(trace.exists());
}

#[test]
fn a_managed_agent_gets_news_and_is_never_sent_to_teamctl() {
    for (language, finding) in [("en", "FINDING: title"), ("zh", "FINDING: 标题")] {
        let team = project();
        team.ok(&format!("init --lang {language}"));
        let worktree = work::start(&team, "a");
        work::claim(&team, "b");
        let mut agent = Session::new(&worktree, "agent");
        agent.variables = &MANAGED;
        assert!(agent.send("SessionStart", json!({})).is_null());
        team.ok("note a use-the-cache");
        assert_eq!(agent.stop(), "null");
        let edit = json!({ "tool_name": "Write", "tool_input": { "file_path": "other" } });
        let denial = agent.send("PreToolUse", edit).to_string();
        has(&denial, finding);
        let told = agent.script("echo x > stray");
        has(&told, "use-the-cache");
        has(&told, "stray");
        lacks(&(denial + &told), "teamctl");
    }
}

#[test]
fn parallel_tool_calls_tell_a_note_once() {
    let team = project();
    team.ok("claim a --as dev --thread root");
    let event = json!({ "hook_event_name": "PostToolUse", "session_id": "root" });
    team.write("../event", event.to_string());
    for round in 0..5 {
        team.ok(&format!("note a round-{round} --as test"));
        let told = team.sh(&format!(
            "for _ in 1 2 3 4; do '{BINARY}' hook < ../event & done; wait"
        ));
        assert_eq!(told.matches("round-").count(), 1, "{told}");
    }
}

#[test]
fn a_sub_agent_that_only_speaks_of_starting_has_no_claim() {
    let team = project();
    let parent = Session::new(&team, "root");
    parent.shell("claim a --as dev");
    let note = "report note a 'start with the parser' --as test";
    assert_eq!(parent.child("helper").shell(note), 0);
    has(&after_reading(parent), "start with the parser");
}
