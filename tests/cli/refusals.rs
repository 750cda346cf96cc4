//! Refusals and findings in Chinese, and what stays English whoever reads.

use crate::support::*;

fn in_chinese(team: &Team, line: &str) -> String {
    let output = team
        .command(line)
        .env("TEAMCTL_LANG", "zh")
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn refusals_and_findings_are_in_the_readers_language() {
    let team = Team::new();
    team.ok("report new a");
    team.ok("report claim a --as dev --agent w1");
    for (line, part) in [
        ("report claim a --as test", "由 Development Agent (w1) 持有"),
        (
            "report verify a@2 --pass --evidence x --as test",
            "还没有可验证的内容",
        ),
        (
            "report archive a",
            "放弃它：teamctl report drop issue-a@2 --reason TEXT --as main",
        ),
        ("validate --explain duplicate-id", "两个文件使用同一个 id。"),
        ("validate", "通过：1 份报告"),
    ] {
        has(&in_chinese(&team, line), part);
    }
    team.edit("agent-reports/QUEUE.md", "| medium |", "| low |");
    has(&in_chinese(&team, "validate"), "报告中却是 `medium`");
    team.ok("validate --fix");
}

#[test]
fn what_a_report_stores_is_in_the_ledgers_language() {
    let team = Team::new();
    team.ok("report new a");
    in_chinese(
        &team,
        "report resolve a@1 --result done --unverifiable offline",
    );
    let text = team.read("agent-reports/resolved/issue-a.md");
    has(&text, "Not verifiable: offline");
    has(&text, "None stated.");
}
