//! Older formats: readable before `migrate`, and whole after it.

use crate::support::*;

const EARLY: &str = "20260710-1905-development-issue-loop";
const PLAIN: &str = "20260701-0800-test-solution-旧";
const BODY: &str = "\n# 登录循环\n\n## History\n\nby hand\n\n## 备注\n\nno final newline";

fn old_ledger() -> Team {
    let team = Team::new();
    team.all("report new current\nreport resolve current@1 --result r --evidence e");
    let front = format!(
        "---\nstatus: assigned\nreport_type: issue\nowner: development-agent\ncreated_by: user\ncreated_at: 2026-07-10 19:05\n\
         # a comment\nverification_status: partial\nsolution_report: agent-reports/{PLAIN}.md\nticket: 7\n---\n"
    );
    team.write(&format!("agent-reports/assigned/{EARLY}.md"), front + BODY);
    team.write(&format!("agent-reports/{PLAIN}.md"), "\u{feff}Only text\r\n```\r\nnever closed\r\n");
    team.write("agent-reports/_templates/issue.md", "# 问题标题\n");
    team.write("agent-reports/QUEUE.md", "# Our queue\n\n- the loop is urgent\n");
    team.edit(
        "agent-reports/resolved/issue-current.md",
        "depends_on: []",
        &format!("depends_on:\n  - {EARLY}\nrelated_issue: {EARLY}"),
    );
    team.edit("agent-reports/resolved/solution-current.md", "status: passed", "status: failed");
    team
}

#[test]
fn older_files_are_readable_but_not_writable() {
    let team = old_ledger();
    assert_eq!(team.report(EARLY)["owner"], "Development Agent");
    assert_eq!(team.ids("report list --all").len(), 4);
    has(&team.refused(4, &format!("report note {EARLY} n")), "teamctl migrate");
}

#[test]
fn migrate_invents_nothing_and_loses_nothing() {
    let team = old_ledger();
    has(&team.refused(2, "migrate"), "--timezone");
    team.refused(2, "migrate --timezone Mars/Olympus");
    let before = team.files();
    has(&team.ok("migrate --timezone Asia/Shanghai --dry-run"), "+schema_version: 1");
    assert_eq!(team.files(), before);

    let output = team.ok("migrate --timezone Asia/Shanghai");
    has(&output, "review issue-20260710-1905-development-loop: verification was `partial`");
    has(&output, "review solution-current: verification was `failed`");
    let (issue, plain, current) = (team.report(EARLY), team.report(PLAIN), team.report("current"));
    assert_eq!(
        [&issue["created_at"], &issue["created_by"], &issue["verification_status"]],
        ["2026-07-10T11:05:00Z", "Main Thread", "not_started"]
    );
    assert_eq!([&plain["status"], &plain["verification_status"]], ["archived", "not_applicable"]);
    assert_eq!(
        [&issue["solution_report"], &current["depends_on"][0], &current["related_issue"]],
        [&plain["report_id"], &issue["report_id"], &issue["report_id"]]
    );
    let text = team.read(issue["path"].as_str().unwrap());
    [BODY, "created_by: user", "2026-07-10 19:05", "# a comment", "verification_status: partial", "\nticket: 7\n"]
        .iter()
        .for_each(|kept| has(&text, kept));
    has(&team.read(plain["path"].as_str().unwrap()), "Only text\r\n```\r\nnever closed\r\n");
    has(&team.ok("report show integration-summary-before-migration"), "- the loop is urgent");
    assert!(team.exists(".teamctl/legacy/_templates/issue.md") && !team.exists(".teamctl/templates"));
    team.assert_valid();
    protocol::assert_sound(&team);

    let migrated = team.files();
    has(&team.ok("migrate"), "nothing to migrate");
    assert_eq!(team.files(), migrated);
    team.ok(&format!("report claim {EARLY} --as dev"));
}

#[test]
fn the_zone_comes_from_git_history() {
    let team = old_ledger();
    team.sh("git init -q; git add -A; git commit -qm old --date 2026-07-11T08:00:00-05:00");
    team.ok("migrate");
    assert_eq!(team.report(EARLY)["created_at"], "2026-07-11T00:05:00Z");
    team.ok("validate --since HEAD");
}

#[test]
fn an_older_file_in_an_active_folder_stays_an_active_issue_with_its_title() {
    let team = Team::new();
    team.write("agent-reports/open/summary-page-blank.md", "# Blank\n");
    team.write("agent-reports/open/issue-named.md", "---\nreport_id: issue-named\ntitle: From a key\n---\nText\n");
    team.write("agent-reports/resolved/solution-orphan.md", "# Orphan\n");
    team.all("migrate\nreport summary Round --archive");
    assert_eq!(team.ids("report list"), ["issue-named", "issue-summary-page-blank"]);
    assert_eq!(team.report("named")["title"], "From a key");
    team.assert_valid();
}
