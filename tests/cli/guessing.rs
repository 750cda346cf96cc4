//! What people type without the manual: synonyms, titles as handles, and pasted placeholders.

use crate::support::*;

#[test]
fn synonyms_work_in_arguments() {
    let team = Team::new();
    for (index, (typed, role)) in [
        ("Developer", "Development Agent"),
        ("开发", "Development Agent"),
        ("qa", "Test Supervisor Agent"),
        ("human", "Main Thread"),
        ("docs", "Customer Support Agent"),
    ]
    .into_iter()
    .enumerate()
    {
        team.ok(&format!("report new T{index} --as {typed} --priority P0"));
        let report = team.report(&format!("t{index}"));
        assert_eq!(report["created_by"], role);
        assert_eq!(report["priority"], "critical");
    }
    assert_eq!(team.ids("report list --status todo").len(), 5);
    assert!(team.ids("report list --status in-progress").is_empty());
    let refusal = team.refused(2, "report new X --as develper");
    has(&refusal, "did you mean dev?");

    team.settings("[[roles]]\nname = \"QA\"\n");
    team.ok("report new Own --as qa");
    assert_eq!(team.report("own")["created_by"], "QA");
}

#[test]
fn synonyms_are_findings_in_a_report() {
    let team = Team::new();
    team.ok("report new A");
    let path = "agent-reports/open/issue-a.md";
    team.edit(path, "priority: medium", "priority: P0");
    team.edit(path, "created_by: Main Thread", "created_by: human");
    let rules = team.rules("").join(" ");
    has(&rules, "bad-value");
    has(&rules, "unknown-role");
}

#[test]
fn an_exact_title_is_a_handle() {
    let team = Team::new();
    team.ok("report new Login");
    let long = "很长".repeat(100);
    for title in [
        "事件丢失",
        "时间丢失",
        "实践丢失",
        "Fix auth/login",
        "auth/login",
        "Update docs/README.md",
        "Mail to a@b.example fails",
        "Upgrade to react@18",
        "Échec total",
        &long,
    ] {
        team.ok(&format!("report new '{title}'"));
        team.ok(&format!("report note '{title}@1' first"));
        team.ok(&format!("report note '{title}' second"));
        team.refused(3, &format!("report note '{title}@1' stale"));
        for typed in [title.to_uppercase(), format!("{title}@latest")] {
            assert_eq!(team.report(&format!("'{typed}'"))["title"], title);
        }
    }
    let unversioned = "report drop 'Upgrade to react@18' --reason late";
    has(&team.refused(2, unversioned), "version-required");
    has(&team.refused(5, "report show 'No a/login'"), "No a/login");
}

#[test]
fn a_shared_title_goes_to_the_id_then_the_issue_then_active_work() {
    let team = Team::new();
    team.all(
        "report new 'Same one' --slug a
         report new 'Same one' --slug b
         report new a --slug c",
    );
    assert_eq!(team.report("a")["report_id"], "issue-a");
    has(
        &team.refused(3, "report show 'same one'"),
        "issue-a, issue-b",
    );
    team.all(
        "report claim a --as dev
         report resolve a@latest --result fixed --evidence 'ran it' --as dev",
    );
    assert_eq!(team.report("'same one'")["report_id"], "issue-b");
    team.ok("report edit b@latest --title Other");
    assert_eq!(team.report("'same one'")["report_id"], "issue-a");
}

#[test]
fn titles_that_differ_in_the_case_of_an_accented_letter_are_duplicates() {
    let team = Team::new();
    team.ok("report new 'Échec total'");
    team.refused(3, "report new 'échec total'");
}

#[test]
fn a_pasted_placeholder_is_refused() {
    let team = Team::new();
    has(&team.refused(2, "report new TITLE"), "placeholder");
    team.ok("report new Title");
    for pasted in [
        "TEXT",
        "WHY",
        "<text>",
        "<evidence>",
        "<your answer>",
        "...",
        "how you know",
        "验证方式",
    ] {
        let refusal = team.refused(2, &format!("report note title '{pasted}'"));
        has(&refusal, "placeholder");
    }
    for meant in [
        "Text",
        "text",
        "why",
        "TEXT is cut off",
        "<b>bold</b>",
        "<dialog>",
        "<no errors>",
    ] {
        team.ok(&format!("report note title '{meant}'"));
    }
    let refusal = team.refused(2, "report claim title --as dev --agent NAME");
    has(&refusal, "placeholder");
}

#[test]
fn a_glob_starts_where_its_folder_does() {
    let team = Team::new();
    team.write("src/auth/login.rs", "");
    let inside = team.at("src");
    for (slug, typed, stored) in [
        ("a", "auth", "src/auth"),
        ("b", "auth/**", "src/auth/**"),
        ("c", "auth/log*.rs", "src/auth/log*.rs"),
        ("d", "src/auth/**", "src/auth/**"),
    ] {
        inside.ok(&format!("report new {slug} --scope '{typed}'"));
        assert_eq!(team.report(slug)["scope"][0], stored);
    }
}

#[test]
fn refusals_and_duties_come_in_chinese() {
    let team = Team::new();
    team.all("report new A\nreport note a first");
    team.settings("language = \"zh\"\n");
    for (line, said) in [
        ("report show nothing-like-it", "没有名为"),
        ("report note a@1 late", "你读到的是 1"),
        ("report claim a --as develper", "是否想用 dev"),
        ("report claim a", "需要说明你的角色"),
        ("resume --as test", "复现、验证"),
    ] {
        let mut command = team.command(line);
        let output = command.env("TEAMCTL_LANG", "zh").output().unwrap();
        let printed = [output.stdout, output.stderr].concat();
        has(&String::from_utf8_lossy(&printed), said);
    }
}
