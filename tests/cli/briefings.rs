//! What a reader is told: enough to carry on, all that waits, and in either language.

use crate::support::*;
use serde_json::json;

const WORKER: &str = "--as dev --agent w1 --thread t1";

/// Main Thread filed `a`, and a developer resolved it at version 3.
fn resolved() -> Team {
    let team = Team::in_git();
    team.all(&format!(
        "report new a
         report claim a {WORKER}
         report resolve a@2 --result r --evidence e {WORKER}"
    ));
    team
}

fn rejected() -> Team {
    let team = resolved();
    team.all(&format!(
        "report verify a@3 --fail --evidence 'drops the header' --as test
         report note a 'half done' {WORKER}"
    ));
    team
}

fn start(team: &Team, thread: &str) -> String {
    let event =
        json!({ "hook_event_name": "SessionStart", "session_id": thread, "cwd": team.root });
    team.feed("hook", event.to_string().as_bytes()).out
}

#[test]
fn a_compacted_thread_is_told_enough_to_carry_on() {
    let team = rejected();
    team.all(&format!(
        "report block a@5 --reason r --ask 'CSV or TSV?' {WORKER}
         report unblock a@6 --answer 'Use TSV' --as main
         report note a 'tabs are in' {WORKER}"
    ));
    let brief = "brief issue-a --as dev --agent w1";
    for text in [team.ok(&format!("resume {WORKER}")), start(&team, "t1")] {
        for part in [
            "You are Development Agent",
            "drops the header",
            "Use TSV",
            "CSV or TSV?",
            "half done",
            "tabs are in",
            "branch main",
            brief,
        ] {
            has(&text, part);
        }
    }
    lacks(&team.ok(brief), "--takeover");
    let short = team.ok(&format!("resume {WORKER} --budget 360"));
    assert!(short.len() <= 360, "{short}");
    has(&short, brief);
    has(&short, "drops the header");
    lacks(&short, "half done");
}

#[test]
fn the_start_hook_knows_a_thread_by_its_seat() {
    let team = Team::new();
    team.ok("resume --as test --thread t9");
    has(&start(&team, "t9"), "You are Test Supervisor Agent");
    has(&start(&team, "other"), "Main Thread: 0 open");
}

#[test]
fn a_tester_is_offered_all_that_it_may_verify() {
    let team = resolved();
    let command = "report verify issue-a@3 --pass --evidence TEXT --as test";
    has(&team.ok("resume --as test"), command);
    has(&team.ok("wait --as test --timeout 1s"), command);
    lacks(&team.ok("resume --as design"), "issue-a");
    team.ok(&command.replace("TEXT", "seen"));
}

#[test]
fn a_plain_listing_says_that_work_awaits_verification() {
    let team = resolved();
    has(&team.run("report list").err, "report list --to-verify");
    lacks(&team.run("report list --ready").err, "--to-verify");
    team.sh("rm -r .teamctl/state");
    has(&team.run("report list").err, "report list --to-verify");
    team.ok("report verify a@3 --pass --evidence seen --as test");
    lacks(&team.run("report list").err, "--to-verify");
}

#[test]
fn a_note_does_not_hide_a_rejection_from_wait() {
    let woken = rejected().ok(&format!("wait --timeout 1s {WORKER}"));
    has(&woken, "drops the header");
}

#[test]
fn the_risks_are_those_of_the_latest_summary() {
    for (title, time) in [
        ("Round 2 login", "09:00"),
        ("Round 2 login and logout", "09:30"),
    ] {
        let team = Team::new();
        team.all(
            "report new a
             report resolve a@1 --result r --evidence e --risk 'first risk'
             report archive --all",
        );
        team.set_time(time);
        team.all(&format!(
            "report new b
             report resolve b@1 --result r --evidence e --risk 'second risk'
             report summary '{title}'"
        ));
        let briefing = team.ok("resume");
        has(&briefing, "second risk");
        lacks(&briefing, "first risk");
    }
}

#[test]
fn an_unreadable_report_is_not_taken_for_nothing() {
    let team = resolved();
    team.write("agent-reports/resolved/issue-a.md", b"\xff\xfe");
    for role in ["main", "test"] {
        let briefing = team.ok(&format!("resume --peek --as {role}"));
        has(&briefing, "resolved/issue-a.md cannot be read");
        lacks(&briefing, "Nothing is waiting");
    }
}

#[test]
fn an_escape_is_not_a_capital() {
    let team = Team::new();
    team.ok("report new 'Cookie Jar'");
    for (pattern, found) in [
        (r"cookie\Wjar", 1),
        (r"cookie\p{Zs}jar", 1),
        (r"Cookie\Wjar", 0),
    ] {
        let ids = team.ids(&format!("report list --grep '{pattern}'"));
        assert_eq!(ids.len(), found, "{pattern}");
    }
}

#[test]
fn readers_speak_chinese_and_summaries_the_ledgers_language() {
    let team = rejected();
    let in_chinese = |line: &str| {
        let output = team.command(line).env("TEAMCTL_LANG", "zh").output();
        let ran = Ran::from(output.unwrap());
        ran.out + &ran.err
    };
    has(&in_chinese(&format!("resume {WORKER}")), "你的认领：");
    has(&in_chinese("brief a"), "# 任务说明：issue-a@5");
    has(&in_chinese("brief a"), "不要调用其他智能体");
    has(&in_chinese("resume --budget 5"), "简报至少需要 100 字节");
    assert!(in_chinese("resume --budget 100").len() <= 100);
    in_chinese("report summary One");
    let summary = team.read("agent-reports/resolved/integration-summary-one.md");
    has(&summary, "no earlier summary names a commit");
}
