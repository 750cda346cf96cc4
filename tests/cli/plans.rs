//! Plans, readiness, briefs and waiting, and a whole day of them.

use crate::support::*;
use serde_json::{Value, json};

pub fn task(id: &str, depends_on: &[&str], more: Value) -> Value {
    let mut task = json!({
        "task_id": id, "type": "implement", "depends_on": depends_on, "input_context": ["docs/spec.md"],
        "expected_output": format!("Output of {id}"), "acceptance_criteria": ["it is there"], "constraints": ["no new dependency"],
    });
    task.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    task
}

pub fn write_plan(team: &Team, tasks: &[Value]) {
    team.write("../plan.json", serde_json::to_string_pretty(tasks).unwrap());
}

#[test]
fn a_plan_shows_waves_and_overlaps_and_imports_once() {
    let team = Team::new();
    let mut tasks = vec![
        task(
            "C",
            &["A", "B"],
            json!({"acceptance_criteria": ["代码优雅"]}),
        ),
        task(
            "A",
            &[],
            json!({"scope": ["src/**/*.rs"], "acceptance_criteria": ["robust"], "checks": ["true"]}),
        ),
        task("B", &[], json!({"scope": ["src/b/*"]})),
    ];
    write_plan(&team, &tasks);
    let imported = team.json("plan ../plan.json");
    assert_eq!(
        (&imported["waves"], &imported["overlaps"]),
        (
            &json!([["issue-a", "issue-b"], ["issue-c"]]),
            &json!([["issue-a", "issue-b"]])
        )
    );
    assert_eq!(imported["warnings"].as_array().unwrap().len(), 1);
    team.all("report resolve b@1 --result r --evidence e\nreport archive b");
    let files = team.files();
    has(&team.ok("plan ../plan.json"), "0 created, 3 already there");
    assert_eq!(team.files(), files);
    tasks.push(task("D", &["B"], json!({})));
    write_plan(&team, &tasks);
    has(&team.ok("plan ../plan.json"), "1 created");
    write_plan(&team, &[task("A", &[], json!({"title": "Other work"}))]);
    team.refused(3, "plan ../plan.json");
    assert_eq!(
        team.feed("plan -", team.read("../plan.json").as_bytes())
            .code,
        0
    );
    assert_eq!(team.report("a-2")["title"], "Other work");
}

#[test]
fn a_bad_plan_is_refused_whole_with_its_place() {
    let team = Team::new();
    for (second, expected) in [
        (
            task("B", &["B"], json!({})),
            "plan.json:20: task B, `depends_on`: these tasks form a cycle: B → B",
        ),
        (
            task("B", &["Z"], json!({})),
            "plan.json:20: task B, `depends_on`: `Z` is neither",
        ),
        (task("A", &[], json!({})), "plan.json:18: task A, `task_id`"),
        (
            task("B", &[], json!({"verification_status": "passed"})),
            "plan.json:31: task 2, `verification_status`: unknown field",
        ),
        (
            task("B", &[], json!({"constraints": "none"})),
            "task 2, `constraints`: invalid type",
        ),
        (
            task("B", &[], json!({"role": "wizard"})),
            "plan.json:31: task B, `role`",
        ),
        (
            task("B", &[], json!({"checks": ["@none"]})),
            "`@none` is not defined",
        ),
    ] {
        write_plan(&team, &[task("A", &[], json!({})), second]);
        has(&team.refused(2, "plan ../plan.json"), expected);
    }
    team.write("../plan.json", format!("[{}0]", "0,".repeat(10_000)));
    has(&team.refused(2, "plan ../plan.json"), "the limit is 10000");
}

#[test]
fn the_example_plans_import() {
    for name in ["feature", "bug-fix", "ui-change", "refactor"] {
        let (team, path) = (Team::new(), format!("{PROJECT}/examples/plans/{name}.json"));
        team.settings("[checks]\ntest = \"true\"\n");
        protocol::assert_fits("plan", &serde_json::from_str(&team.read(&path)).unwrap());
        let imported = team.json(&format!("plan '{path}'"));
        assert!(
            imported["waves"].as_array().unwrap().len() > 1 && imported["warnings"] == json!([]),
            "{imported}"
        );
        team.assert_valid();
    }
}

#[test]
fn only_a_verified_dependency_makes_an_issue_ready() {
    let team = Team::new();
    team.all(
        "report new done\nreport new dropped\nreport new gone\nreport new unverified --as test
         report new a --depends-on done\nreport new b --depends-on dropped\nreport new c --depends-on gone\nreport new d --depends-on unverified
         report resolve done@1 --result r --evidence e\nreport archive done\nreport drop dropped@1 --reason r
         report resolve unverified@1 --result r --evidence e",
    );
    team.sh("rm agent-reports/open/issue-gone.md; teamctl restore --forget");
    assert_eq!(team.ids("report list --ready"), ["issue-a"]);
    assert!(team.rules("--fix") == ["dangling-link"]);
    team.ok("report claim --next --as dev");
    let why = team.refused(5, "report claim --next --as dev");
    ["was dropped", "does not exist", "waits for verification"]
        .iter()
        .for_each(|reason| has(&why, reason));
    team.refused(4, "report claim b --as dev");
    team.ok("report claim b --as dev --anyway 'it does not matter'");
}

#[test]
fn a_block_on_an_issue_lifts_when_that_is_verified_and_wakes_a_waiter() {
    let team = Team::new();
    team.all(
        "report new a\nreport new b --as test\nreport claim a --as dev\nreport block a@2 --reason r --on b --as dev",
    );
    team.refused(5, "wait a --timeout 50ms");
    let waiter = team.command("wait a@3 --timeout 5m").spawn().unwrap();
    team.ok("report resolve b@1 --result r --evidence e");
    assert_eq!(team.report("a")["status"], "blocked");
    has(&team.ok("wait --as test"), "verify issue-b@2");
    has(
        &team.ok("report verify b@2 --pass --evidence e --as test"),
        "unblocked issue-a@4",
    );
    has(
        &Ran::from(waiter.wait_with_output().unwrap()).out,
        "unblocked: issue-b is verified",
    );
    team.refused(5, "wait --as test --timeout 0");
    let waiter = team.command("wait --as test --timeout 5m").spawn().unwrap();
    team.ok("report new c --suggest test");
    has(
        &Ran::from(waiter.wait_with_output().unwrap()).out,
        "claim issue-c",
    );
}

#[test]
fn a_brief_has_every_field_and_never_cuts_the_requirement() {
    let team = Team::new();
    let requirement = "Export `orders` as CSV.\n\n## Details\n\n  - keep 中文 as it is";
    write_plan(
        &team,
        &[
            task("A", &[], json!({})),
            task("U", &[], json!({})),
            task(
                "B",
                &["A", "U"],
                json!({"expected_output": requirement, "role": "dev"}),
            ),
        ],
    );
    team.all("plan ../plan.json\nreport resolve a@1 --result 'Orders have ids' --evidence e\nreport claim u --as dev\nreport resolve u@2 --result Unchecked --evidence e --as dev");
    team.ok(&format!("report note b '{}'", "long note ".repeat(100)));
    let brief = team.ok("brief b");
    let fields = "role_name mission when_to_use input_files allowed_edit_scope forbidden_actions tools_policy output_path success_criteria stop_condition handoff_format";
    fields
        .split(' ')
        .chain([
            requirement,
            "it is there",
            "no new dependency",
            "Orders have ids",
            "--agent dev-b",
            "long note",
        ])
        .for_each(|part| has(&brief, part));
    lacks(&brief, "Unchecked");
    let cut = team.ok(&format!("brief b --budget {}", brief.len() - 1));
    assert!(
        cut.len() < brief.len()
            && cut.contains(requirement)
            && cut.contains("Orders have ids")
            && !cut.contains("long note")
    );
    has(&team.refused(2, "brief b --budget 300"), "never cut");
    has(&team.ok("brief u"), "a severity and a suggestion");
}

#[test]
fn a_day_with_six_tasks_and_three_workers() {
    let team = Team::in_git();
    let scoped = |id: &str, depends_on: &[&str], scope: &str| {
        task(
            id,
            depends_on,
            json!({"role": "dev", "scope": [scope], "checks": [format!("test -f src/{id}")]}),
        )
    };
    let mut tasks = [
        ("a", &[][..], "src/a*"),
        ("b", &[], "src/b"),
        ("c", &[], "src/[ac]"),
        ("d", &["a", "b"], "src/d"),
        ("e", &["c"], "src/e"),
        ("f", &["d", "e"], "src/f"),
    ]
    .map(|(id, depends_on, scope)| scoped(id, depends_on, scope));
    tasks[5]["gate"] = "human".into();
    write_plan(&team, &tasks);
    let step = |line: &str| {
        let output = team.ok(line);
        assert_eq!(team.json("validate")["errors"], 0, "after {line}");
        let claimed = team.ids("report list --status assigned --status blocked");
        assert!(
            !(claimed.contains(&"issue-a".into()) && claimed.contains(&"issue-c".into())),
            "after {line}"
        );
        output
    };
    let finish = |id: &str, worker: &str| {
        team.write(&format!("src/{id}"), worker);
        step(&format!(
            "report resolve {id}@latest --result done --run-checks --as dev --agent {worker}"
        ))
    };
    let pass = |id: &str| {
        step(&format!(
            "report verify {id}@latest --pass --run-checks --as test"
        ))
    };
    let next = |worker: &str| step(&format!("report claim --next --as dev --agent {worker}"));

    step("plan ../plan.json");
    has(&next("w1"), "issue-a@2");
    has(&next("w2"), "issue-b@2");
    has(
        &team.refused(5, "report claim --next --as dev --agent w3"),
        "overlaps",
    );
    step("report note b 'half done' --as dev --agent w2");
    step(
        "report new 'The README is wrong' --slug readme --found-in a --suggest support --as dev --agent w1",
    );
    finish("a", "w1");
    pass("a");

    team.set_time("12:00");
    has(&step("resume"), "last note: half done");
    step("resume --as dev --agent w3 --takeover w2");
    team.refused(
        3,
        "report resolve b@latest --result late --run-checks --as dev --agent w2",
    );
    finish("b", "w3");
    pass("b");

    has(&next("w1"), "issue-c@2");
    for attempt in 1..=3 {
        finish("c", "w1");
        let verdict = step(&format!(
            "report verify c@latest --fail --evidence 'src/c:1, major, finding {attempt}' --as test"
        ));
        has(
            &verdict,
            if attempt < 3 {
                "STATUS: FAIL"
            } else {
                "NEED_HUMAN_DECISION: After 3 attempts"
            },
        );
    }
    has(step("resume").lines().nth(2).unwrap(), "issue-c@");
    team.refused(
        4,
        "report unblock c@latest --answer again --as dev --agent w1",
    );
    step("report unblock c@latest --answer 'Quote every field' --as main");
    ["finding 1", "finding 2", "finding 3", "Quote every field"]
        .iter()
        .for_each(|part| has(&team.ok("brief c"), part));
    finish("c", "w1");
    pass("c");

    for (id, worker) in [("d", "w3"), ("e", "w1")] {
        next(worker);
        finish(id, worker);
        pass(id);
    }
    next("w3");
    finish("f", "w3");
    team.refused(4, "report verify f@latest --pass --run-checks --as test");
    team.sh("rm -r .teamctl/state");
    has(
        &step("resume --thread fresh"),
        "teamctl report verify issue-f@3 --pass --run-checks --as main",
    );
    step("report verify f@3 --pass --run-checks --as main --thread fresh");
    has(
        &step("report summary 'The day' --archive --thread fresh"),
        "6 issues",
    );
    assert_eq!(team.ids("report list"), ["issue-readme"]);
    team.assert_valid();
}
