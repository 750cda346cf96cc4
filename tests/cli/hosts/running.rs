//! `run`, with each host as its agent.

use super::{installed::*, model::*};
use crate::support::*;
use serde_json::{Value, json};

const CLAUDE: &str = "preset = 'claude'\n";
const CODEX: &str = "preset = 'codex'\n";

/// One issue, whose check passes once there is a file `made`.
fn project(agent: &str) -> Team {
    project_checked_by(agent, &["sh check.sh it"])
}

fn project_checked_by(agent: &str, checks: &[&str]) -> Team {
    let team = Team::in_git();
    team.settings(&format!("max_attempts = 2\n[agents.default]\n{agent}"));
    team.write("check.sh", "test -f made && echo \"checked:$1:\"\n");
    team.write("other.sh", "echo other-$((6 * 7))\n");
    team.commit();
    let checks = checks.iter().map(|it| shlex::try_quote(it).unwrap());
    let flags: String = checks.map(|check| format!(" --check {check}")).collect();
    team.unchecked().ok(&format!("report new a {flags}"));
    team
}

fn with_flags(preset: &str, line: &str) -> String {
    format!("{preset}command = {}\n", json!(shlex::split(line)))
}

fn pass() -> Step {
    say("STATUS: PASS\nSUMMARY: done")
}

/// Takes the steps in order, whoever asks, and then passes.
fn doing(steps: impl IntoIterator<Item = Step>) -> Model {
    let mut steps = Vec::from_iter(steps).into_iter();
    Model::start(move |_| steps.next().unwrap_or_else(pass))
}

fn run(team: &Team, model: &Model, flags: &str) -> Ran {
    run_with_hosts(team, model, &format!("teamctl run --yes {flags}"))
}

#[track_caller]
fn merge(team: &Team, model: &Model) -> (Value, String) {
    let ran = run(team, model, "--json");
    let outcome: Value = serde_json::from_str(&ran.out).unwrap();
    let logs = || team.sh("tail -c 3000 .agent-runs/*/*.txt");
    assert_eq!(outcome["merged"], json!(["issue-a"]), "{ran:?}\n{}", logs());
    (outcome, ran.err)
}

/// All that the model was told in the last thread.
fn told(model: &Model) -> String {
    model.requests().pop().unwrap().body
}

fn question(team: &Team) -> String {
    team.report("a")["needs_human"].as_str().unwrap().into()
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn claude_may_run_its_checks_and_read_its_logs_and_nothing_wider() {
    let checks = [
        "sh check.sh plain",
        "sh check.sh and && sh check.sh then; sh check.sh or || sh check.sh never",
        "sh check.sh piped | sh -c cat",
        "MODE=ci sh check.sh 'f(x), a && b'",
        "sh check.sh made 2>&1 && ls ma*",
    ];
    let wider = [
        "sh other.sh",
        "sh check.sh plain more",
        "sh check.sh plain && sh other.sh",
    ];
    let team = project_checked_by(CLAUDE, &checks);
    team.write(".agent-runs/issue-a/old.txt", "its own log");
    team.write(".agent-runs/issue-b/old.txt", "another's log");
    let read = |path| Step::Tool("Read", json!({ "file_path": team.root.join(path) }));
    let mut steps = vec![shell("touch made"), read(".agent-runs/issue-a/old.txt")];
    for check in checks {
        steps.extend([shell(check), shell(&format!("{check} 2>&1 | tail -5"))]);
    }
    steps.extend(wider.map(shell));
    steps.push(read(".agent-runs/issue-b/old.txt"));
    let model = doing(steps);
    let (_, remarks) = merge(&team, &model);
    has(&remarks, "Bash: sh other.sh");
    let result = team.sh("grep -h permission_denials .agent-runs/issue-a/*output.txt");
    let result: Value = serde_json::from_str(&result).unwrap();
    let denials = result["permission_denials"].as_array().unwrap().iter();
    let denied = denials.filter_map(|it| it["tool_input"]["command"].as_str());
    assert_eq!(Vec::from_iter(denied), wider);
    let told = told(&model);
    for word in ["plain", "then", "or", "piped", "f(x), a && b", "made"] {
        assert_eq!(told.matches(&format!("checked:{word}:")).count(), 2);
    }
    has(&told, "its own log");
    lacks(&told, "another's log");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn codex_runs_its_check_and_writes_only_its_worktree_unless_the_user_gives_a_sandbox() {
    let team = project(CODEX);
    let outside = shell(&format!("touch '{}/stray'", team.root.display()));
    let model = doing([shell("touch made && sh check.sh it"), outside]);
    merge(&team, &model);
    has(&told(&model), "checked:it:");
    assert!(!team.exists("stray"));

    let team = project(&with_flags(CODEX, "codex exec --sandbox read-only"));
    let model = doing([shell("touch made")]);
    has(&run(&team, &model, "").out, "1 blocked");
    has(&told(&model), "Read-only file system");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn the_users_own_flags_win_with_claude() {
    let claude = |flags| project(&with_flags(CLAUDE, &format!("claude {flags}")));
    let work = || doing(["touch made", "sh check.sh it", "sh other.sh"].map(shell));
    for (flags, why) in [
        ("--max-turns 1", "maximum number of turns"),
        ("--max-budget-usd 0.0001", "maximum budget"),
    ] {
        let team = claude(flags);
        has(
            &run(&team, &work(), "").out,
            "1 blocked, 0 unfinished; 1 call",
        );
        has(&question(&team), why);
    }

    let team = claude("--permission-mode default");
    let model = doing([shell("touch made"), say("I may not.")]);
    has(
        &run(&team, &model, "").out,
        "1 blocked, 0 unfinished; 1 call",
    );
    has(&question(&team), "Bash: touch made");

    let model = work();
    merge(&claude("--allowedTools 'Bash(sh other.sh)'"), &model);
    has(&told(&model), "other-42");
    has(&told(&model), "checked:it:");

    let model = work();
    merge(&claude("--disallowedTools 'Bash(sh check.sh *)'"), &model);
    lacks(&told(&model), "checked:it:");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_429_ends_a_plain_run_in_the_hosts_words_and_costs_no_attempt() {
    for (agent, words) in [(CLAUDE, "Slow down"), (CODEX, "usage limit")] {
        let team = project(agent);
        let model = doing([Step::Limit, shell("touch made")]);
        let ran = run(&team, &model, "");
        assert_eq!((ran.code, model.requests().len()), (1, 1), "{ran:?}");
        has(&ran.out, words);
        let issue = team.report("a");
        assert_eq!(issue["status"], "open");
        assert_eq!(issue["attempts"].as_u64().unwrap_or(0), 0);
        merge(&team, &model);
    }
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn an_outage_that_outlasts_the_timeout_costs_no_attempt() {
    for preset in [CLAUDE, CODEX] {
        let team = project(&format!("{preset}[run]\ntimeout = '15s'\n"));
        let ran = run(&team, &Model::start(|_| Step::Outage), "");
        has(&ran.out, "the agent is not available");
        has(&ran.out, "503");
        assert!(team.report("a")["attempts"].is_null());
    }
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_timeout_leaves_no_process_and_no_token_uncounted() {
    for preset in [CLAUDE, CODEX] {
        let agent = format!("{preset}[run]\ntimeout = '8s'\n");
        let team = project_checked_by(&agent, &["sh hang.sh"]);
        let hang = "test -f go || exit 1; touch hung; setsid sleep 600 & sleep 600";
        team.write("hang.sh", format!("test -f made && exit; {hang}\n"));
        team.commit();
        // Codex waits 10 seconds for a command before it asks the model again.
        let model = doing(["touch go", "sh hang.sh", "touch made"].map(shell));
        let (outcome, _) = merge(&team, &model);
        team.git("show teamctl/integration:hung");
        has(&told(&model), "8s");
        assert_eq!([&outcome["calls"], &outcome["tokens"]], [2, model.tokens()]);
        let home = team.scratch.path().display();
        let at_home = format!("HOME= exec grep -lsxz 'HOME={home}' /proc/[0-9]*/environ");
        let left = team.program("sh").args(["-c", &at_home]).output().unwrap();
        assert_eq!(Ran::from(left).out, "");
    }
}

/// The first call delegates and changes nothing, so its thread is resumed, and delegates again.
fn delegating([first, second]: [Vec<Step>; 2]) -> Model {
    let steps = [first, vec![pass()], second, vec![shell("touch made")]];
    let mut steps = steps.into_iter().flatten();
    Model::start(move |request| match (request.is_sub_agent, request.turn) {
        (true, 0) => shell("ls"),
        (true, _) => say("looked"),
        (false, _) => steps.next().unwrap_or_else(pass),
    })
}

#[track_caller]
fn assert_all_is_counted(team: &Team, model: &Model) -> Value {
    let (outcome, _) = merge(team, model);
    let threads = model.requests().into_iter().filter(|it| it.turn == 0);
    let kinds: Vec<bool> = threads.map(|it| it.is_sub_agent).collect();
    assert_eq!(
        (kinds, &outcome["calls"]),
        (vec![false, true, true], &json!(2))
    );
    assert_eq!(outcome["tokens"], model.tokens());
    assert_eq!(team.json("stats")["total"]["tokens"], model.tokens());
    outcome
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn claudes_tokens_and_dollars_count_sub_agents_once_across_a_resumed_thread() {
    let team = project(CLAUDE);
    let task = json!({ "description": "Look", "prompt": "look", "run_in_background": false });
    let spawn = vec![Step::Tool("Agent", task)];
    let outcome = assert_all_is_counted(&team, &delegating([spawn.clone(), spawn]));
    let last = team.sh("grep -h total_cost_usd .agent-runs/issue-a/*output.txt | tail -1");
    let last: Value = serde_json::from_str(&last).unwrap();
    let whole = last["total_cost_usd"].as_f64().unwrap();
    let counted = outcome["dollars"].as_f64().unwrap();
    assert!(
        whole > 0.0 && (counted - whole).abs() < 1e-4,
        "{counted} {whole}"
    );
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn codexs_tokens_count_sub_agents_once_across_a_resumed_thread() {
    let team = project(&with_flags(CODEX, "codex exec --enable multi_agent_v2"));
    let spawn = |name| {
        let task = json!({ "task_name": name, "message": "look" });
        Step::Tool("collaboration.spawn_agent", task)
    };
    let wait = Step::Tool("collaboration.wait_agent", json!({}));
    let model = delegating([spawn("one"), spawn("two")].map(|it| vec![it, wait.clone()]));
    assert_all_is_counted(&team, &model);

    // With no session files, nothing says what a sub-agent spent.
    let command = "codex exec --enable multi_agent_v2 --ephemeral";
    let team = project(&with_flags(CODEX, command));
    let mut task = json!({ "task_name": "one", "message": "look" });
    task["fork_turns"] = "none".into();
    let spawn = Step::Tool("collaboration.spawn_agent", task);
    let model = delegating([vec![spawn, wait], vec![]]);
    let ran = run(&team, &model, "--max-tokens 100000");
    has(&ran.out, "did not report its cost");
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn gemini_and_opencode_finish_an_issue_with_the_documented_commands() {
    let manual = include_str!("../../../docs/running.md");
    for host in ["gemini", "opencode"] {
        let is_its = |line: &&str| line.starts_with("command = ") && line.contains(host);
        let team = project(manual.lines().find(is_its).unwrap());
        let model = doing([shell("touch made && sh check.sh it")]);
        merge(&team, &model);
        has(&told(&model), "checked:it:");
    }
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn a_worker_and_a_reviewer_take_turns_with_the_hooks_installed_and_the_tokens_add_up() {
    let codex = with_flags(CODEX, "codex exec --dangerously-bypass-hook-trust");
    for agent in [CLAUDE, &codex] {
        let team = project(&format!("{agent}[agents.test]\n{agent}"));
        team.ok("setup codex claude");
        team.commit();
        let model = doing([
            shell("touch made"),
            pass(),
            say("STATUS: FAIL\nSUMMARY: one is not enough"),
            shell("touch more"),
        ]);
        let (outcome, _) = merge(&team, &model);
        let [worker, reviewer] = model.threads().try_into().unwrap();
        has(&worker.body, "one is not enough");
        assert_eq!(
            [worker.turn, reviewer.turn],
            [3, 1],
            "no hook asks for more"
        );
        assert_eq!([&outcome["calls"], &outcome["tokens"]], [4, model.tokens()]);
    }
}

#[test]
#[ignore = "needs the npm packages of tests/node"]
fn an_issues_budget_ends_a_call_whose_sub_agent_spends_it() {
    let codex = with_flags(CODEX, "codex exec --enable multi_agent_v2");
    let codex_steps = vec![
        Step::Tool(
            "collaboration.spawn_agent",
            json!({ "task_name": "one", "message": "look" }),
        ),
        Step::Tool("collaboration.wait_agent", json!({})),
    ];
    let task = json!({ "description": "Look", "prompt": "look", "run_in_background": false });
    for (agent, steps) in [
        (CLAUDE, vec![Step::Tool("Agent", task)]),
        (&codex, codex_steps),
    ] {
        let team = project_checked_by(agent, &["sh hang.sh"]);
        team.write("hang.sh", "test -f go || exit 1; sleep 600\n");
        team.commit();
        let costly = Step::Costing(5_000, shell("touch go && sh hang.sh").into());
        let model = by_thread(vec![steps, vec![costly]]);
        has(
            &run(&team, &model, "--max-issue-tokens 1000").out,
            "1 blocked",
        );
        has(&question(&team), "budget");
        assert_eq!(
            model.threads()[1].turn,
            0,
            "it was ended in its first command"
        );
        assert_eq!(team.json("stats")["total"]["tokens"], model.tokens());
    }
}
