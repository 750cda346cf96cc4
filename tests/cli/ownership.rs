//! Filing, listing, and who may do what to an active issue.

use crate::support::*;

fn claimed() -> Team {
    let team = Team::new();
    team.all("report new a --as test\nreport claim a --as dev --agent w1 --thread t1");
    team
}

#[test]
fn titles_give_distinct_valid_ids_and_a_twin_is_a_conflict() {
    let team = Team::new();
    team.all("report new 导出失败\nreport new 导入失败\nreport new '?!'\nreport new '!!!'");
    let mut ids = team.ids("report list");
    ids.sort();
    assert_eq!(
        ids,
        [
            "issue-dao-chu-shi-bai",
            "issue-dao-ru-shi-bai",
            "issue-untitled",
            "issue-untitled-2"
        ]
    );
    has(
        &team.refused(3, "report new 导出失败"),
        "issue-dao-chu-shi-bai@1",
    );
    has(
        &team.ok("report new 导出失败 --slug again"),
        "issue-again@1",
    );
    team.refused(2, "report new x --slug ../escape");
    team.refused(5, "report new x --depends-on nothing");
}

#[test]
fn lists_filter_and_put_the_most_urgent_first() {
    let team = Team::new();
    team.all(
        "report new a --file src/a.rs --body 'Needle here'
         report new b --priority critical --scope 'src/**'
         report new c
         report assign a --to dev
         report resolve c@1 --result needle --evidence e",
    );
    assert_eq!(team.ids("report list"), ["issue-b", "issue-a"]);
    assert_eq!(team.ids("report list --owner dev"), ["issue-a"]);
    assert_eq!(
        team.ids("report list --status Resolved --type issue"),
        ["issue-c"]
    );
    assert_eq!(
        team.ids("report list --file src/a.rs"),
        ["issue-b", "issue-a"]
    );
    assert_eq!(
        team.ids("report list --all --grep needle"),
        ["issue-a", "issue-c", "solution-c"]
    );
    assert_eq!(team.ids("report list --all --grep Needle"), ["issue-a"]);
    team.refused(2, "report list --grep '('");
}

#[test]
fn a_claim_needs_a_stated_role_and_never_succeeds_twice() {
    let team = claimed();
    team.ok("report new b");
    team.refused(2, "report claim b");
    has(
        &team.refused(3, "report claim a --as dev --agent w2"),
        "held by Development Agent (w1, thread t1)",
    );
    team.refused(3, "report claim a --as dev --agent w1 --thread t1");
    team.ok("report assign b --to design");
    team.refused(3, "report claim b --as dev");
    team.ok("report claim b --as design");
    has(&team.refused(3, "report claim b --as design"), "--agent");
}

#[test]
fn only_the_holder_resolves_blocks_releases_or_hands_off() {
    let team = claimed();
    for step in [
        "resolve a@2 --result r --evidence e",
        "block a@2 --reason r",
        "release a@2",
        "assign a@2 --to test --reason r",
    ] {
        for other in [
            "--as dev --agent w2",
            "--as dev --agent w1 --thread t2",
            "--as test",
        ] {
            team.refused(3, &format!("report {step} {other}"));
        }
        team.ok(&format!("report {step} --as dev --agent w1 --dry-run"));
    }
    team.ok("report note a 'anyone may' --as support");
    team.ok("report release a@3 --as dev --agent w1");
    assert_eq!(
        [&team.report("a")["status"], &team.report("a")["owner"]],
        ["open", "Main Thread"]
    );
}

#[test]
fn a_stale_version_shows_what_was_missed() {
    let team = claimed();
    team.ok("report note a 'also fails on retry' --as test");
    let refusal = team.refused(3, "report block a@2 --reason r --as dev --agent w1");
    has(
        &refusal,
        "v3 Test Supervisor Agent: noted: also fails on retry",
    );
    has(&refusal, "issue-a@3");
    has(
        &team.refused(2, "report block a --reason r --as dev --agent w1"),
        "issue-a@3",
    );
    team.refused(3, "report note a@1 late");
    team.ok("report block agent-reports/assigned/issue-a.md@latest --reason r --as dev --agent w1");
}

#[test]
fn main_thread_reassigns_only_when_it_says_who_it_is() {
    let team = claimed();
    team.refused(3, "report assign a --to test");
    team.refused(2, "report assign a@2 --to test --reason r");
    team.ok("report assign a@2 --to design --reason 'needs a design' --as main");
    assert!(team.report("a")["agent_id"].is_null());
    has(&team.ok("seat list"), "Design Agent  missing");
    team.assert_valid();
}

#[test]
fn a_question_waits_for_a_person() {
    let team = claimed();
    let blocked =
        team.ok("report block a@2 --reason 'two ways' --ask 'Which?' --as dev --agent w1");
    assert!(
        blocked.ends_with("REASON: two ways\nNEED_HUMAN_DECISION: Which?\n"),
        "{blocked}"
    );
    has(&team.ok("seat list"), "Development Agent  blocked");
    team.refused(4, "report unblock a@3 --answer mine --as dev --agent w1");
    team.refused(2, "report unblock a@3 --answer first");
    team.ok("report unblock a@3 --answer first --as main");
    has(&team.ok("seat list"), "Development Agent  active");
    assert!(team.report("a")["needs_human"].is_null());
}

#[test]
fn edit_replaces_what_is_given_and_refuses_to_do_nothing() {
    let team = Team::new();
    team.all("report new a --body old --accept one --file x\nreport new b --depends-on a");
    team.ok(
        "report edit a@1 --title 'New title' --body new --accept two --clear file --priority low",
    );
    let shown = team.json("report show a");
    assert_eq!(
        [
            &shown["report"]["title"],
            &shown["description"],
            &shown["report"]["priority"]
        ],
        ["New title", "new", "low"]
    );
    has(
        shown["body"].as_str().unwrap(),
        "## Acceptance criteria\n\n- two\n",
    );
    team.refused(2, "report edit a@2");
    team.refused(2, "report edit a@2 --priority low");
    team.refused(2, "report edit a@2 --body ''");
    team.refused(2, "report note a '  '");
    team.refused(4, "report edit a@2 --depends-on b");
    team.refused(4, "report edit a@2 --priority high --as dev");
}

#[test]
fn seats_can_be_set_but_not_against_a_claim() {
    let team = claimed();
    team.all("seat set design --status inactive --notes 'resting: no UI'\nseat set test --replaced-by qa-2");
    let seats = team.json("seat list");
    assert_eq!(
        [&seats["seats"][1]["status"], &seats["seats"][2]["notes"]],
        ["replaced", "resting: no UI"]
    );
    team.refused(4, "seat set dev --status missing");
    team.refused(4, "seat set main --status active");
    team.refused(2, "seat set design --status replaced");
    team.assert_valid();
}
