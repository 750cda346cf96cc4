//! `run`, with shell scripts for agents.

use crate::{
    plans::{task, write_plan},
    support::*,
};
use serde_json::{Value, json};

const PASS: &str = "printf 'STATUS: PASS\\nSUMMARY: did %s\\n' $id";

const WORKTREES: &str = "../项目 one-worktrees";

fn made(id: &str, depends_on: &[&str]) -> Value {
    let needs: String = depends_on
        .iter()
        .map(|other| format!(" -a -f {other}"))
        .collect();
    task(
        id,
        depends_on,
        json!({ "scope": [id], "checks": [format!("test -f {id}{needs}")] }),
    )
}

/// A project whose agent runs `script`, with `$id` the task, `$call` its call number and the brief in `$brief`.
pub fn project(tasks: &[Value], script: &str, settings: &str) -> Team {
    let team = Team::in_git();
    let prelude = "id=${TEAMCTL_ISSUE#issue-}; echo \"$TEAMCTL_ROLE\" >> ~/calls-$id; call=$(grep -c \"$TEAMCTL_ROLE\" ~/calls-$id); brief=~/brief-$id; cat > $brief\n";
    team.write("../agent.sh", format!("{prelude}{script}\n"));
    let agent = json!(["sh", team.root.join("../agent.sh")]);
    team.settings(&format!(
        "max_attempts = 2\n[agents.default]\ncommand = {agent}\n{}",
        settings.replace("AGENT", &agent.to_string())
    ));
    team.commit();
    write_plan(&team, tasks);
    team.unchecked().ok("plan ../plan.json");
    team
}

fn calls(team: &Team, id: &str) -> usize {
    team.read(&format!("../calls-{id}")).lines().count()
}

fn integrated(team: &Team, path: &str) -> String {
    team.git(&format!("show teamctl/integration:{path}"))
}

#[track_caller]
fn assert_ends(team: &Team, flags: &str, code: i32, tally: &str) {
    let ran = team.run(&format!("run --yes {flags}"));
    assert!(
        ran.code == code && ran.out.contains(tally),
        "{}{}",
        ran.out,
        ran.err
    );
    protocol::assert_sound(team);
    team.assert_valid();
}

#[test]
fn a_diamond_is_merged_in_order_and_the_users_checkout_is_untouched() {
    let tasks = [
        made("a", &[]),
        made("b", &["a"]),
        made("c", &["a"]),
        made("d", &["b", "c"]),
    ];
    let team = project(
        &tasks,
        &format!("echo $id > $id; {PASS}; echo 'FINDING: The README is wrong'"),
        "",
    );
    team.sh("echo staged > mine; git add mine; echo more >> mine");
    let user = || {
        team.sh("git rev-parse HEAD; git symbolic-ref HEAD; git status --porcelain -- . ':!agent-reports' ':!ROSTER.md'; cat mine")
    };
    let before = user();
    has(&team.refused(2, "run"), "check: test -f d -a -f b -a -f c");
    assert_ends(&team, "", 0, "4 merged");
    assert_eq!((user(), integrated(&team, "d")), (before, "d".into()));
    lacks(&team.git("worktree list"), "issue-");
    assert_eq!(
        team.report("d")["verification_evidence"]
            .to_string()
            .matches("[teamctl ran]")
            .count(),
        2
    );
    assert_eq!(team.ids("report list --type integration-summary").len(), 1);
    assert_eq!(
        team.sh("ls .agent-runs/issue-a | grep -c -E 'brief.md|output.txt|call.json'"),
        "3\n"
    );
    assert_eq!(team.ids("report list"), ["issue-the-readme-is-wrong"]);
    team.refused(5, "run --yes");
}

#[test]
fn a_false_pass_a_hang_and_garbage_are_blocked_while_other_work_goes_on() {
    let tasks = [
        made("liar", &[]),
        made("hang", &[]),
        made("noise", &[]),
        made("good", &[]),
        made("after", &["liar"]),
    ];
    let script = format!(
        "case $id in hang) sleep 600;; noise) cat $brief; printf '\\377\\0'; exit;; good) touch good;; esac; {PASS}"
    );
    let team = project(&tasks, &script, "");
    assert_ends(
        &team,
        "--timeout 4s",
        1,
        "1 merged, 0 waiting for a person, 3 blocked, 1 unfinished",
    );
    for (id, finding) in [
        ("liar", "`test -f liar` failed"),
        ("hang", "did not finish"),
        ("noise", "no result block"),
    ] {
        has(team.report(id)["needs_human"].as_str().unwrap(), finding);
        has(&team.read(&format!("../brief-{id}")), finding);
        assert!(calls(&team, id) == 2 && team.exists(&format!("{WORKTREES}/issue-{id}")));
    }
    team.files()
        .values()
        .for_each(|bytes| lacks(&String::from_utf8_lossy(bytes), "项目 one/.agent-runs"));
}

#[test]
fn an_edit_out_of_scope_is_undone_and_fails_the_attempt() {
    let team = project(
        &[made("a", &[])],
        &format!("touch a; [ $call = 1 ] && echo x | tee stray >> .teamctl/config.toml; {PASS}"),
        "",
    );
    assert_ends(&team, "", 0, "1 merged");
    has(
        &team.read("../brief-a"),
        "outside the scope were undone: .teamctl/config.toml, stray",
    );
    assert_eq!(team.git("diff --name-only HEAD teamctl/integration"), "a");
}

#[test]
fn a_merge_conflict_is_a_failed_attempt_that_the_worker_settles() {
    let both = ["a", "b"].map(|id| task(id, &[], json!({ "checks": ["test -s shared"] })));
    let wait = "until [ -f ~/calls-a -a -f ~/calls-b ]; do sleep 0.05; done";
    let team = project(
        &both,
        &format!(
            "{wait}; if [ $call = 1 ]; then echo $id > shared; else grep -q '<<<' shared && echo both > shared; fi; {PASS}"
        ),
        "",
    );
    assert_ends(&team, "", 0, "2 merged");
    assert_eq!(
        (
            integrated(&team, "shared"),
            calls(&team, "a") + calls(&team, "b")
        ),
        ("both".into(), 3)
    );
}

#[test]
fn checks_run_again_on_the_merged_result() {
    let both = [["a", "b"], ["b", "a"]].map(|[id, other]| {
        task(
            id,
            &[],
            json!({ "scope": [id], "checks": [format!("test ! -f {other}")] }),
        )
    });
    let team = project(
        &both,
        &format!("until [ -f ~/calls-a -a -f ~/calls-b ]; do sleep 0.05; done; touch $id; {PASS}"),
        "",
    );
    assert_ends(&team, "", 1, "1 merged, 0 waiting for a person, 1 blocked");
}

#[test]
fn a_reviewer_must_pass_it_and_its_findings_reach_the_worker() {
    let review = "case $TEAMCTL_ROLE$call in Test*1) touch litter; printf 'STATUS: FAIL\\nSUMMARY: a:1, major, add a line\\n'; exit;; Test*) echo 'CRITERION 1: PASS';; Dev*) grep 'add a line' $brief > a;; esac";
    let team = project(
        &[task("a", &[], json!({}))],
        &format!("{review}; {PASS}"),
        "[agents.test]\ncommand = AGENT\n",
    );
    assert_ends(&team, "", 0, "1 merged");
    has(&integrated(&team, "a"), "add a line");
    assert_eq!(team.git("diff --name-only HEAD teamctl/integration"), "a");
}

#[test]
fn a_spent_budget_stops_the_run_and_a_failing_program_is_retried() {
    let team = project(
        &[made("a", &[]), made("b", &["a"])],
        &format!("[ $id$call = a1 ] && exit 9; touch $id; {PASS}"),
        "",
    );
    assert_ends(&team, "--max-calls 2", 1, "its budget is spent");
    assert_eq!(
        [&team.report("a")["status"], &team.report("b")["status"]],
        ["resolved", "open"]
    );
    assert!(team.report("a")["attempts"].is_null());
    assert_ends(&team, "", 0, "1 merged");
}

#[test]
fn a_gate_or_a_lack_of_checks_waits_for_a_person_and_the_next_run_goes_on() {
    let mut gated = made("a", &[]);
    gated["gate"] = "human".into();
    let team = project(
        &[gated, made("b", &["a"]), task("c", &[], json!({}))],
        &format!("touch $id; {PASS}"),
        "",
    );
    assert_ends(
        &team,
        "",
        0,
        "0 merged, 2 waiting for a person, 0 blocked, 1 unfinished",
    );
    assert_ends(&team, "", 0, "0 calls");
    assert_eq!(team.report("c")["verification_status"], "not_applicable");
    team.at(&format!("{WORKTREES}/issue-a"))
        .ok("report verify a@latest --pass --run-checks --as main");
    assert_ends(&team, "", 0, "2 merged, 1 waiting");
    assert_eq!(calls(&team, "a"), 1);
}

#[test]
fn a_worker_cannot_change_the_commands() {
    let script = format!(
        "touch $id; teamctl report edit b@latest --check 'touch ~/injected' --as main; {PASS}"
    );
    let team = project(&[made("a", &[]), made("b", &["a"])], &script, "");
    assert_ends(&team, "", 1, "1 blocked");
    assert!(!team.exists("../injected"));
}

/// Starts a run, signals it while `b` hangs, and waits until that agent's child is gone.
#[cfg(unix)]
fn interrupted(signal: &str) -> Team {
    let script =
        format!("[ $id$call = b1 ] && echo half > b && sleep 600 > ~/held; touch $id; {PASS}");
    let team = project(&[made("a", &[]), made("b", &["a"])], &script, "");
    team.sh("mkfifo ../held");
    let run = team.command("run --yes").spawn().unwrap();
    let mut held = std::fs::File::open(team.root.join("../held")).unwrap();
    team.refused(3, "run --yes");
    team.sh(&format!("kill -{signal} {}", run.id()));
    std::io::copy(&mut held, &mut std::io::sink()).unwrap();
    assert!(!run.wait_with_output().unwrap().status.success());
    team
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_or_a_kill_the_next_run_carries_on() {
    for (signal, status) in [("INT", "open"), ("KILL", "assigned")] {
        let team = interrupted(signal);
        assert_eq!(team.report("b")["status"], status);
        assert_ends(&team, "", 0, "1 merged");
        assert_eq!(
            (calls(&team, "a"), integrated(&team, "b")),
            (1, "half".into())
        );
    }
}

#[test]
fn the_claude_preset_resumes_its_session_and_counts_tokens() {
    let reply = r#"{"result": "STATUS: PASS", "session_id": "s-1", "usage": {"input_tokens": 5, "cache_read_input_tokens": 20, "output_tokens": 2}}"#;
    let script = format!("case $* in '-p '*'--resume s-1') touch a;; esac; printf %s '{reply}'");
    let team = project(
        &[made("a", &[]), made("b", &["a"])],
        &script,
        "preset = \"claude\"\n",
    );
    assert_ends(
        &team,
        "--max-tokens 50",
        1,
        "1 merged, 0 waiting for a person, 0 blocked, 1 unfinished; 2 calls, 54 tokens",
    );
}

#[test]
fn the_example_runs_with_no_model() {
    has(
        &Team::empty().sh(&format!(
            "TEAMCTL='{BINARY}' sh '{PROJECT}/examples/run/demo.sh' 2>&1"
        )),
        "3 merged",
    );
}

#[test]
fn an_agent_that_misbehaves_harms_only_its_own_issue() {
    let tasks = ["stray", "gone", "quits", "sneak", "hidden", "good"].map(|id| made(id, &[]));
    let script = "touch $id; case $id in
        stray) git switch -q feature;;
        gone) rm -rf \"$PWD\";;
        quits) teamctl report release quits@latest; teamctl report new Filed;;
        sneak) touch extra; git add -A; git commit -qm x; teamctl report resolve sneak@latest --result r --run-checks;;
        esac";
    let team = project(&tasks, &format!("{script}; {PASS}"), "");
    team.sh("echo hidden >> .gitignore; git commit -qm ignore .gitignore; git branch feature");
    assert_ends(
        &team,
        "",
        1,
        "2 merged, 0 waiting for a person, 3 blocked, 1 unfinished",
    );
    assert_eq!(
        team.git("diff --name-only HEAD teamctl/integration"),
        "good\nstray"
    );
    assert_eq!(
        (team.git("rev-parse feature"), calls(&team, "quits")),
        (team.git("rev-parse HEAD"), 1)
    );
    assert_eq!(team.report("filed")["found_in"], "issue-quits");
}

#[test]
fn a_later_run_starts_from_the_users_later_commits_too() {
    let team = project(&[made("a", &[])], &format!("touch $id; {PASS}"), "");
    assert_ends(&team, "", 0, "1 merged");
    team.sh("touch mine; git add mine; git commit -qm mine; teamctl report new b --check 'test -f a -a -f mine'");
    assert_ends(&team, "", 0, "1 merged");
}
