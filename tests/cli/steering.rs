//! Looking in on a run and steering it, and whom it blames.
#![cfg(unix)]

use crate::{plans::task, run::project, support::*};
use serde_json::{Value, json};
use std::{process::Child, time::Duration};

const PASS: &str = "echo 'STATUS: PASS'";
/// Holds the agent until the test lets it go.
const GATE: &str = "touch ~/at-$id; until [ -f ~/go ]; do sleep 0.05; done";

fn made(id: &str) -> Value {
    task(
        id,
        &[],
        json!({ "scope": [id], "checks": [format!("test -f {id}")] }),
    )
}

fn calls(team: &Team, id: &str) -> usize {
    let calls = std::fs::read_to_string(team.root.join(format!("../calls-{id}")));
    calls.unwrap_or_default().lines().count()
}

#[track_caller]
fn until(is_so: impl Fn() -> bool) {
    for _ in 0..2_400 {
        if is_so() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("it never happened");
}

/// A run that ends with the test, however that ends.
struct Running(Option<Child>);

impl Running {
    fn start(team: &Team, flags: &str) -> Self {
        Self(Some(
            team.command(&format!("run --yes {flags}")).spawn().unwrap(),
        ))
    }

    fn end(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|run| _ = run.kill());
    }
}

fn is_verified(team: &Team, id: &str) -> bool {
    !team.report(id)["verified_by"].is_null()
}

#[test]
fn a_watching_run_takes_new_work_and_answers_until_it_is_stopped() {
    let script = format!(
        "[ $id$call = b1 ] && printf 'STATUS: BLOCKED\\nREASON: which?\\n' && exit; cp $brief $id; {PASS}"
    );
    let team = project(&[made("a")], &script, "[checks]\nsome = 'ls b'\n");
    let run = Running::start(&team, "--watch");
    until(|| is_verified(&team, "a"));
    team.all("new c --check 'touch ~/unagreed'\nnew b --check @some");
    until(|| team.report("b")["status"] == "blocked");
    team.ok("unblock b@latest --answer 'the second' --as main");
    until(|| is_verified(&team, "b"));
    has(&team.ok("status"), "Watching for");
    has(&team.ok("stop"), "the run has stopped");
    let ran = run.end();
    assert_eq!((ran.code, calls(&team, "c")), (0, 0), "{ran:?}");
    has(
        &ran.err,
        "issue-c: left: its check `touch ~/unagreed` was not in the opening question",
    );
    has(&team.git("show teamctl/integration:b"), "the second");
    assert!(!team.exists("../unagreed"));
    lacks(&team.ok("seat list"), "run-");
    team.refused(5, "stop");
    team.assert_valid();
}

#[test]
fn a_note_reaches_the_worker_before_its_work_is_accepted_and_costs_no_attempt() {
    let script = format!("{GATE}; grep -c TSV $brief > a; {PASS}");
    let team = project(&[made("a")], &script, "");
    let run = Running::start(&team, "");
    until(|| team.exists("../at-a"));
    team.ok("note a 'use TSV'");
    team.write("../go", "");
    has(&run.end().out, "1 merged");
    assert_ne!(team.git("show teamctl/integration:a"), "0");
    assert_eq!(
        (calls(&team, "a"), &team.report("a")["attempts"]),
        (2, &Value::Null)
    );
}

/// A run whose reviewer is at the gate. Its worker writes how often its brief says TSV.
fn held_in_review() -> (Team, Running) {
    let script = format!(
        "case $TEAMCTL_ROLE in Test*) {GATE}; echo 'CRITERION 1: PASS';; *) grep -c TSV $brief > a;; esac; {PASS}"
    );
    let team = project(&[made("a")], &script, "[agents.test]\ncommand = AGENT\n");
    let run = Running::start(&team, "");
    until(|| team.exists("../at-a"));
    (team, run)
}

#[test]
fn a_note_during_the_review_sends_the_work_back() {
    let (team, run) = held_in_review();
    team.ok("note a 'use TSV'");
    team.write("../go", "");
    has(&run.end().out, "1 merged");
    assert_ne!(team.git("show teamctl/integration:a"), "0");
    assert!(team.report("a")["attempts"].is_null());
    team.assert_valid();
}

#[test]
fn a_drop_a_takeover_or_a_stop_interrupts_the_call_and_leaves_no_descendant() {
    let script = "trap 'touch ~/interrupted; exit' INT; echo working on it
        setsid sh -c 'exec sleep 600' > ~/held & touch ~/at-$id; wait";
    for step in [
        "drop a@latest --reason no --as main",
        "resume --as dev --agent me --takeover a",
        "assign a@latest --to design --reason theirs --as main",
        "stop a",
    ] {
        let team = project(&[made("a")], script, "");
        team.sh("mkfifo ../held");
        let run = Running::start(&team, "");
        let mut held = std::fs::File::open(team.root.join("../held")).unwrap();
        until(|| team.exists("../at-a") && team.ok("status").contains("working on it"));
        has(&team.ok("status"), "- issue-a: calling Development Agent");
        has(&team.ok("logs a"), "working on it");
        let follower = team.command("logs a -f").spawn().unwrap();
        team.ok(step);
        std::io::copy(&mut held, &mut std::io::sink()).unwrap();
        run.end();
        let followed = Ran::from(follower.wait_with_output().unwrap());
        assert!(
            followed.out.contains("working on it"),
            "{step}: {followed:?}"
        );
        assert!(
            team.exists("../interrupted") && team.report("a")["attempts"].is_null(),
            "{step}"
        );
        assert_eq!(calls(&team, "a"), 1, "{step}");
    }
}

#[test]
fn a_limit_ends_a_plain_run_and_pauses_a_watching_one_at_no_cost() {
    let script = format!(
        "[ -f ~/reset ] || {{ echo 'Usage limit reached. It resets at 3pm.' >&2; exit 1; }}; touch $id; {PASS}"
    );
    let team = project(&["a", "b", "c", "d"].map(made), &script, "");
    let ran = team.json("run --yes --jobs 1");
    has(ran["stopped"].as_str().unwrap(), "It resets at 3pm.");
    assert_eq!((&ran["calls"], &ran["summary"]), (&json!(1), &Value::Null));
    assert_eq!(team.ids("list --ready").len(), 4);

    let run = Running::start(&team, "--watch --max-calls 5");
    until(|| team.ok("status").contains("Paused: Usage limit"));
    team.write("../reset", "");
    until(|| ["a", "b", "c", "d"].iter().all(|id| is_verified(&team, id)));
    team.ok("stop");
    assert_eq!(run.end().code, 0);
    assert_eq!(team.json("stats")["total"]["failed_attempts"], 0);
}

#[test]
fn a_broken_setup_or_check_stops_the_run_and_is_not_retried() {
    let script = format!("touch $id; {PASS}");
    let team = project(
        &["a", "b"].map(made),
        &script,
        "[workspace]\nsetup = 'false'\n",
    );
    has(
        &team.run("run --yes --jobs 1").out,
        "the set-up fails without any work",
    );
    assert_eq!((calls(&team, "a"), team.ids("list --ready").len()), (0, 2));

    let tasks = ["a", "b"].map(|id| task(id, &[], json!({ "checks": ["@lint"] })));
    let team = project(&tasks, &script, "[checks]\nlint = 'no-such-linter'\n");
    let ran = team.run("run --yes --jobs 1");
    has(&ran.err, "@lint fails already");
    has(&ran.out, "a check cannot start");
    assert_eq!((ran.code, calls(&team, "a") + calls(&team, "b")), (1, 1));
    assert!(team.report("a")["attempts"].is_null());
}

#[test]
fn a_denied_permission_and_the_users_own_cap_are_named_and_not_retried() {
    let denied = r#"{"type":"result","result":"I may not.","permission_denials":[{"tool_name":"Bash","tool_input":{"command":"npm install"}}]}"#;
    let capped = r#"{"type":"result","subtype":"error_max_turns","is_error":true,"errors":["Reached 2 turns"]}"#;
    let script = format!("case $id in a) echo '{denied}';; b) echo '{capped}'; exit 1;; esac");
    let team = project(&["a", "b"].map(made), &script, "preset = 'claude'\n");
    has(&team.run("run --yes").out, "2 blocked");
    for (id, said) in [("a", "Bash: npm install"), ("b", "Reached 2 turns")] {
        has(team.report(id)["needs_human"].as_str().unwrap(), said);
        assert_eq!(calls(&team, id), 1);
    }
    lacks(&team.ok("seat list"), "run-");
}

#[test]
fn budgets_count_dollars_and_sub_agents_and_an_unknown_cost_spends_them() {
    let reply = r#"{"type":"result","result":"STATUS: FAIL","total_cost_usd":0.6,"usage":{"input_tokens":1},"modelUsage":{"x":{"inputTokens":10},"y":{"outputTokens":5}}}"#;
    let script = format!("echo '{reply}'");
    for (flag, code) in [
        ("--max-issue-cost 0.5", "1 blocked"),
        ("--max-issue-tokens 15", "1 blocked"),
        ("--max-cost 0.5", "its budget is spent"),
    ] {
        let team = project(&[made("a")], &script, "preset = 'claude'\n");
        let ran = team.run(&format!("run --yes {flag}"));
        has(&ran.out, code);
        has(&ran.out, "1 call, 15 tokens, $0.60");
    }
    let team = project(&["a", "b"].map(made), &format!("touch $id; {PASS}"), "");
    let ran = team.run("run --yes --jobs 1 --max-tokens 1000");
    has(&ran.out, "did not report its cost");
    assert_eq!(calls(&team, "a") + calls(&team, "b"), 1);
}

#[test]
fn a_stalled_agent_is_ended_its_result_is_used_and_its_log_is_bounded() {
    let script = format!(
        "[ \"$(printenv PWD)\" = \"$(pwd -P)\" ] && touch $id; [ $id = a ] && head -c 40000000 /dev/zero && echo && {PASS}; sleep 600"
    );
    let team = project(
        &["a", "b"].map(made),
        &script,
        "[run]\nstall_after = '2s'\n",
    );
    has(
        &team.run("run --yes").out,
        "1 merged, 0 waiting for a person, 1 blocked",
    );
    has(
        team.report("b")["needs_human"].as_str().unwrap(),
        "printed nothing",
    );
    assert_eq!(team.sh("find .agent-runs -size +17M"), "");
}

#[test]
fn a_watching_run_remarks_on_each_thing_once() {
    let team = project(&[made("a")], &format!("touch $id; {PASS}"), "");
    team.ok("run --yes");
    team.sh("git merge -q teamctl/integration; git reset -q --keep HEAD~");
    team.ok("new b --check 'test -f b'");
    let run = Running::start(&team, "--watch");
    until(|| is_verified(&team, "b"));
    team.ok("stop");
    let said = run.end().err;
    assert_eq!(said.matches("land issue-a").count(), 1, "{said}");
}

#[test]
fn a_look_at_the_integration_branch_lands_nothing_and_only_delays_a_merge() {
    for look in ["teamctl/integration", "--detach teamctl/integration"] {
        let script = format!("touch $id; {PASS}");
        let team = project(&[made("a")], &script, "[checks]\nb = 'test -f b'\n");
        let run = Running::start(&team, "--watch");
        let is_merged = |id: &str| {
            let files = team.git("ls-tree --name-only teamctl/integration");
            files.lines().any(|file| file == id)
        };
        until(|| is_verified(&team, "a") && is_merged("a"));
        until(|| !team.ok("status").contains("issue-a: merging"));
        team.git(&format!("switch -q {look}"));
        team.ok("new b --check @b");
        until(|| is_verified(&team, "b") || team.ok("status").contains("is checked out"));
        assert!(team.report("a")["landed"].is_null(), "{look}");
        team.git("switch -q main");
        until(|| is_merged("b"));
        team.ok("stop");
        assert_eq!((run.end().code, is_merged("a")), (0, true), "{look}");
    }
}

#[test]
fn an_agents_own_words_are_no_limit() {
    let said = r#"{"type":"assistant","message":{"content":[{"text":"I add the rate limit"}]}}"#;
    for (script, preset) in [
        ("echo Editing billing.py and api_key.py; exit 1".into(), ""),
        (format!("echo '{said}'; exit 1"), "preset = 'claude'\n"),
    ] {
        let team = project(
            &[made("a")],
            &script,
            &format!("{preset}[run]\nretries = 0\n"),
        );
        has(&team.run("run --yes").out, "1 blocked");
    }
}

#[test]
fn a_host_that_tries_again_until_the_timeout_costs_no_attempt() {
    let codex = r#"{"type":"error","message":"Reconnecting... 1/5 (stream disconnected)"}"#;
    let claude =
        r#"{"type":"system","subtype":"api_retry","error":"overloaded","error_status":529}"#;
    for (preset, event, said) in [("codex", codex, "disconnected"), ("claude", claude, "529")] {
        let settings = format!("preset = '{preset}'\n[run]\ntimeout = '2s'\n");
        let team = project(
            &[made("a")],
            &format!("echo '{event}'; sleep 600"),
            &settings,
        );
        has(team.json("run --yes")["stopped"].as_str().unwrap(), said);
        assert!(team.report("a")["attempts"].is_null());
    }
}

#[test]
fn a_denied_worker_still_gets_its_question_asked() {
    let reply = r#"{"type":"result","result":"STATUS: BLOCKED\nNEED_HUMAN_DECISION: SQLite?","permission_denials":[{"tool_name":"Bash","tool_input":{"command":"cargo tree"}}]}"#;
    let script = format!("printf '%s\\n' '{reply}'");
    let team = project(&[made("a")], &script, "preset = 'claude'\n");
    team.run("run --yes");
    let question = team.report("a")["needs_human"].to_string();
    has(&question, "SQLite?");
    has(&question, "cargo tree");
}

#[test]
fn a_note_outlasts_the_run_that_it_came_in() {
    let (team, run) = held_in_review();
    team.all("note a 'use TSV'\nstop");
    run.end();
    team.write("../go", "");
    has(&team.run("run --yes").out, "1 merged");
    assert_ne!(team.git("show teamctl/integration:a"), "0");
}

#[test]
fn a_watching_run_leaves_a_stopped_issue_despite_a_note_and_follows_a_reassignment() {
    let script = format!("case $TEAMCTL_ROLE$id in Dev*[ab]) {GATE};; esac; touch $id; {PASS}");
    let team = project(&["a", "b"].map(made), &script, "");
    let run = Running::start(&team, "--watch --jobs 2");
    until(|| team.exists("../at-a") && team.exists("../at-b"));
    team.all("stop a\nnote a 'I will do this myself'");
    team.ok("assign b@latest --to design --reason theirs --as main");
    until(|| is_verified(&team, "b"));
    team.ok("stop");
    run.end();
    assert_eq!((calls(&team, "a"), calls(&team, "b")), (1, 2));
}

#[test]
fn a_call_that_a_person_ends_counts_with_what_it_had_used() {
    let used = r#"{"type":"assistant","message":{"id":"m","usage":{"input_tokens":100}}}"#;
    let done = r#"{"type":"result","result":"STATUS: PASS","total_cost_usd":1,"usage":{"input_tokens":100}}"#;
    let script = format!("[ $id = b ] && echo '{used}' && {{ {GATE}; }}; touch $id; echo '{done}'");
    let team = project(&["a", "b", "c"].map(made), &script, "preset = 'claude'\n");
    let run = Running::start(&team, "--jobs 1 --max-tokens 1000 --max-cost 9");
    until(|| team.exists("../at-b"));
    team.ok("drop b@latest --reason no --as main");
    let ran = run.end();
    has(&ran.out, "2 merged");
    has(&ran.out, "3 calls, 300 tokens, $2.00");
}

#[test]
fn a_killed_run_shows_in_status_and_its_call_spends_the_issues_budget() {
    let team = project(&[made("a")], GATE, "");
    let mut run = Running::start(&team, "");
    until(|| team.exists("../at-a"));
    run.0.as_mut().unwrap().kill().unwrap();
    run.end();
    until(|| {
        team.ok("status")
            .contains("killed while it worked on issue-a")
    });
    has(&team.run("run --yes --max-issue-tokens 9").out, "1 blocked");
    lacks(&team.ok("status"), "killed");
    assert_eq!(calls(&team, "a"), 1);
}

#[test]
fn stop_reaches_a_run_during_its_opening_checks() {
    let tasks = [task("a", &[], json!({ "checks": ["@slow"] }))];
    let check = "touch ~/checking; until [ -f ~/go ]; do sleep 0.05; done";
    let team = project(&tasks, PASS, &format!("[checks]\nslow = '{check}'\n"));
    let run = Running::start(&team, "");
    until(|| team.exists("../checking"));
    let stop = team.command("stop").spawn().unwrap();
    until(|| team.exists(".teamctl/state/stop/run"));
    team.write("../go", "");
    assert!(stop.wait_with_output().unwrap().status.success());
    assert_eq!((run.end().code, calls(&team, "a")), (0, 0));
}

#[test]
fn a_result_is_used_whatever_follows_it() {
    let script = format!("touch $id; {PASS}; echo; yes 'and so on' | head -n 500000");
    let team = project(&[made("a")], &script, "");
    has(&team.run("run --yes").out, "1 merged");
}
