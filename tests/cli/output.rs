//! Output, the skill and `run` in both languages, and the scope that `run` keeps.

use crate::{plans::task, run::project, support::*};
use serde_json::json;

const PASS: &str = "printf 'STATUS: PASS\\nSUMMARY: done\\n'";

/// All that a command prints for a reader of `language`.
fn said(team: &Team, language: &str, line: &str) -> String {
    let output = team
        .command(line)
        .env("TEAMCTL_LANG", language)
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn chinese_output_keeps_actions_codes_and_commands() {
    let team = Team::new();
    for (line, expected) in [
        ("report list", "没有匹配的报告"),
        ("init", "下一步：teamctl report new TITLE"),
        ("report new a", "created issue-a@1"),
        ("report new b --dry-run", "试运行"),
        ("sync", "错误[bad-settings]：没有设置远程仓库"),
        ("scope a", "\n提示：请运行 `git init`"),
        ("migrate --timezone Nowhere", "`Nowhere` 不是时区"),
        ("where", "同步：未开启"),
        ("stats", "一次通过"),
        ("setup codex", "用 /hooks 批准"),
    ] {
        has(&said(&team, "zh", line), expected);
    }
}

#[test]
fn the_skill_is_in_the_ledgers_language_and_either_is_removed() {
    const SKILL: &str = ".agents/skills/teamctl/SKILL.md";
    let team = Team::new();
    said(&team, "zh", "setup codex");
    has(&team.read(SKILL), "Read a reference");
    team.settings("language = \"zh\"");
    said(&team, "en", "setup codex");
    has(&team.read(SKILL), "任务说明");
    team.settings("language = \"en\"");
    team.ok("setup codex --remove");
    assert!(!team.exists(".agents"));
}

#[test]
fn both_languages_have_every_template() {
    let team = Team::empty();
    let files = |language: &str| {
        let project = env!("CARGO_MANIFEST_DIR");
        team.sh(&format!(
            "cd '{project}/templates/{language}' && find . -type f | sort"
        ))
    };
    has(&files("en"), "skill/SKILL.md");
    assert_eq!(files("en"), files("zh"));
}

#[test]
fn run_stores_the_ledgers_language_and_shows_the_readers() {
    let tasks = [task("a", &[], json!({ "checks": ["false"] }))];
    let team = project(&tasks, PASS, "");
    team.edit(
        ".teamctl/config.toml",
        "max_attempts = 2",
        "max_attempts = 2\nlanguage = \"zh\"",
    );
    let shown = said(&team, "en", "run --yes --max-calls 1");
    has(&shown, "issue-a: calling");
    has(&shown, "The run stopped early: its budget is spent.");
    has(&team.ok("report show issue-a"), "`false` 失败");
    let summary = &team.ids("report list --type integration-summary")[0];
    has(
        &team.ok(&format!("report show {summary}")),
        "运行提前结束：预算已用完。",
    );
}

#[test]
fn run_keeps_an_unscoped_issue_out_of_another_holders_scope() {
    let tasks = [
        task("held", &[], json!({ "scope": ["theirs"] })),
        task("free", &[], json!({ "checks": ["test -f mine"] })),
    ];
    let script = format!("touch mine; [ $call = 1 ] && touch theirs; {PASS}");
    let team = project(&tasks, &script, "");
    team.ok("report claim held@1 --as dev --agent other");
    has(&team.ok("run free --yes"), "1 merged");
    let merged = team.git("ls-tree --name-only teamctl/integration");
    has(&merged, "mine");
    lacks(&merged, "theirs");
    has(&team.read("../brief-free"), "theirs (held by issue-held)");
}
