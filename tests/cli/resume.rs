//! Seats, liveness, takeover and the briefing.

use crate::support::*;

fn claimed() -> Team {
    let team = Team::new();
    team.all("report new a --as test\nreport claim a --as dev --agent w1 --thread t1");
    team
}

#[test]
fn a_silent_worker_keeps_its_claim_and_any_command_renews_it() {
    let team = claimed();
    team.set_time("09:40");
    team.ok("resume --as dev --agent w1 --thread t2");
    assert_eq!(team.report("a")["thread_id"], "t1");
    team.set_time("10:30");
    let files = team.files();
    team.ok("report list --as dev --agent w1 --thread t1");
    assert_eq!(team.files(), files);
    team.set_time("12:00");
    team.assert_valid();
    team.set_time("12:31");
    let elsewhere = Ran::from(
        team.command("validate")
            .env("TZ", "Asia/Shanghai")
            .output()
            .unwrap(),
    );
    has(&elsewhere.out, "silent for 2h");
    team.refused(3, "report claim a --as dev --agent w2");
}

#[test]
fn a_fresh_thread_recovers_its_seat_and_stale_claims_from_the_repository_alone() {
    let team = claimed();
    team.sh("rm -r .teamctl/state");
    team.set_time("12:00");
    team.ok("resume --as dev --agent other --thread t3 --peek");
    has(&team.ok("resume"), "teamctl resume --as dev");
    has(&team.ok("seat list"), "Development Agent  rebuilding");
    has(
        &team.ok("resume --as dev --agent w1 --thread t2"),
        "Your claims:\n- issue-a@3",
    );
    assert_eq!(team.json("seat list")["seats"][0]["thread_id"], "t2");
    team.assert_valid();
}

#[test]
fn after_a_takeover_the_old_holder_is_refused_and_told_why() {
    for name in ["w1", "t1", "issue-a"] {
        let team = claimed();
        team.ok("resume --as dev --agent w2");
        has(&team.ok("seat list"), "w1");
        team.refused(5, "resume --as dev --agent w2 --takeover nobody");
        team.refused(4, &format!("resume --as test --agent w2 --takeover {name}"));
        team.refused(2, &format!("resume --as dev --takeover {name}"));
        team.ok(&format!("resume --as dev --agent w2 --takeover {name}"));
        has(&team.ok("seat list"), "w2");
        for version in ["2", "latest"] {
            has(
                &team.refused(
                    3,
                    &format!("report resolve a@{version} --result r --evidence e --as dev --agent w1 --thread t1"),
                ),
                "(w2)",
            );
        }
    }
}

#[test]
fn main_thread_is_briefed_in_order() {
    let team = claimed();
    team.all(
        "report new done\nreport resolve done@1 --result r --evidence e --risk 'slow on NFS'\nreport archive --all
         report new asked\nreport claim asked --as design\nreport block asked@2 --reason r --ask 'Red or blue?' --as design
         report new fixed\nreport claim fixed --as test\nreport resolve fixed@2 --result r --evidence e --as test
         report new waiting\nreport assign waiting --to pm",
    );
    team.edit("agent-reports/QUEUE.md", "| medium |", "| low |");
    let briefing = team.ok("resume");
    let places = [
        "Red or blue?",
        "resume --as pm",
        "verify issue-fixed@3",
        "issue-a@2",
        "slow on NFS",
        "queue-cell",
    ]
    .map(|part| briefing.find(part).expect(part));
    assert!(places.is_sorted(), "{briefing}");
}

#[test]
fn a_briefing_of_500_chinese_titles_fits_its_budget_with_own_work_first() {
    let team = Team::new();
    let task = |n| serde_json::json!({"task_id": format!("T{n}"), "type": "implement", "depends_on": [], "input_context": [], "expected_output": format!("导出订单列表时中文字段乱码 {n}"), "acceptance_criteria": ["x"], "constraints": []});
    team.write(
        "plan.json",
        serde_json::json!((0..500).map(task).collect::<Vec<_>>()).to_string(),
    );
    team.unchecked()
        .all("plan plan.json\nreport claim t499 --as dev");
    for budget in [100, 180, 300, 1_000, 4_000] {
        for role in ["main", "dev"] {
            let briefing = team.ok(&format!("resume --as {role} --budget {budget}"));
            assert!(briefing.len() <= budget, "{} > {budget}", briefing.len());
            has(&briefing, "teamctl report list");
        }
    }
    let briefing = team.json("resume --as dev");
    let text = briefing["briefing"].as_str().unwrap();
    assert_eq!(
        text.lines()
            .find(|line| line.starts_with("- "))
            .unwrap()
            .split('@')
            .next(),
        Some("- issue-t499")
    );
    assert_eq!(
        text.matches("\n- ").count() as u64 + briefing["omitted"].as_u64().unwrap(),
        500
    );
    team.refused(2, "resume --budget 5");
}

#[test]
fn a_block_that_can_never_lift_and_an_empty_round_hide_nothing() {
    let team = claimed();
    team.all(
        "report new done\nreport resolve done@1 --result r --evidence e --risk leaks\nreport summary One\nreport summary Two
         report new b\nreport block a@2 --reason r --on b --as dev --agent w1\nreport drop b@1 --reason no",
    );
    ["was dropped", "unblock issue-a@3", "leaks"]
        .iter()
        .for_each(|part| has(&team.ok("resume"), part));
    team.refused(2, "report note a --dryrun");
}
