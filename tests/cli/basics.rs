//! `init`, settings, finding the root, and what every command shares.

use crate::support::*;

#[test]
fn init_twice_keeps_what_the_user_wrote() {
    let team = Team::empty();
    team.write("AGENTS.md", "# Ours\r\n\r\nUse tabs.\r\n");
    team.write(".gitignore", "target");
    team.write("ROSTER.md", "# People\n\nAsk Li.\n");
    team.all("init\nreport new kept");
    let files = team.files();
    has(&team.ok("init"), "already");
    assert_eq!(team.files(), files);
    let agents = team.read("AGENTS.md");
    assert!(
        agents.starts_with("# Ours\r\n\r\n<!-- teamctl:begin -->\r\n")
            && agents.ends_with("\r\n\r\nUse tabs.\r\n")
    );
    assert!(
        team.read(".gitignore").starts_with("target\n")
            && team.read("ROSTER.md").starts_with("# People\n\nAsk Li.\n")
    );
    team.assert_valid();
}

#[test]
fn the_agents_block_stays_under_2_kb_in_both_languages_and_with_many_roles() {
    let roles: String = (0..40)
        .map(|n| {
            format!("[[roles]]\nname = \"Specialist {n}\"\nduty = \"a long duty of some kind\"\n")
        })
        .collect();
    for (language, settings) in [("en", ""), ("zh", ""), ("zh", &*roles)] {
        let team = Team::empty();
        team.settings(settings);
        team.ok(&format!("init --lang {language}"));
        assert!(team.read("AGENTS.md").len() < 2_000);
        has(&team.read("AGENTS.md"), "teamctl report new");
    }
}

#[test]
fn a_chinese_ledger_has_chinese_sections() {
    let team = Team::empty();
    team.all("init --lang zh\nreport new 导出失败 --slug x\nreport resolve x@1 --result 已修复 --evidence 测试通过");
    ["## 处理结果", "## 修改文件", "## 验证方式", "## 后续风险"]
        .iter()
        .for_each(|heading| has(&team.read("agent-reports/resolved/issue-x.md"), heading));
}

#[test]
fn a_dry_run_prints_a_diff_and_writes_nothing() {
    let team = Team::empty();
    has(&team.ok("init --dry-run"), "+++ b/ROSTER.md");
    assert_eq!(std::fs::read_dir(&team.root).unwrap().count(), 0);
    team.all("init\nreport new a");
    let files = team.files();
    has(
        &team.ok("report claim a --as dev --dry-run"),
        "+status: assigned",
    );
    has(
        team.json("report resolve a@1 --result r --run 'touch ran' --dry-run")["diff"]
            .as_str()
            .unwrap(),
        "solution-a.md",
    );
    assert_eq!(team.files(), files);
}

#[test]
fn the_root_is_found_upward_but_not_outside_the_repository() {
    let team = Team::new();
    team.ok("report new a");
    team.sh("mkdir -p src/deep nested && git init -q nested");
    let path = team.at("src/deep").report("a")["path"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(team.root.join("src/deep").join(path).is_file());
    has(&team.at("nested").refused(5, "report list"), "teamctl init");
    has(&team.at("nested").ok("report list --root .."), "issue-a@1");
    let by_variable = team
        .at("nested")
        .command("report list")
        .env("TEAMCTL_ROOT", &team.root)
        .output()
        .unwrap();
    has(&Ran::from(by_variable).out, "issue-a@1");
}

#[test]
fn the_actor_comes_from_flags_then_variables_then_the_host() {
    let team = Team::new();
    team.all("report new a\nreport new b");
    let env = [
        ("TEAMCTL_ROLE", "Development-AGENT"),
        ("TEAMCTL_AGENT", "w1"),
        ("CODEX_THREAD_ID", "host"),
    ];
    assert!(
        team.command("report claim a")
            .envs(env)
            .status()
            .unwrap()
            .success()
    );
    assert!(
        team.command("report claim b --as test --thread own")
            .envs(env)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        [&team.report("a")["owner"], &team.report("a")["thread_id"]],
        ["Development Agent", "host"]
    );
    assert_eq!(
        [&team.report("b")["owner"], &team.report("b")["thread_id"]],
        ["Test Supervisor Agent", "own"]
    );
}

#[test]
fn a_custom_role_works_like_a_built_in_one() {
    let team = Team::new();
    has(&team.refused(2, "report new a --as security"), "[[roles]]");
    team.settings(
        "[[roles]]\nname = \"Security Agent\"\nshort = \"security\"\nduty = \"threats\"\ncontext = [\"SECURITY.md\"]\n",
    );
    team.all("report new a --suggest security\nreport claim --next --as security");
    has(&team.ok("resume --as security"), "SECURITY.md");
    has(&team.ok("seat list"), "Security Agent  active");
    team.assert_valid();
    team.settings("language = \"en\"\nstale = \"1h\"\n");
    has(
        &team.unchecked().refused(2, "report list"),
        "config.toml:2: unknown field `stale`",
    );
}

#[test]
fn a_template_can_be_overridden() {
    let team = Team::new();
    team.write(
        ".teamctl/templates/issue.md",
        "# {{ title }}\n\n## Impact\n",
    );
    team.ok("report new '{{ 1 + 1 }}' --slug a --body kept");
    has(
        &team.read("agent-reports/open/issue-a.md"),
        "# {{ 1 + 1 }}\n\nkept\n\n## Impact\n",
    );
}

#[test]
fn errors_are_json_under_json_and_usage_names_an_example() {
    let team = Team::new();
    assert_eq!(
        team.json("report show nothing")["error"]["code"],
        "not-found"
    );
    assert_eq!(team.json("report claim")["error"]["code"], "usage");
    has(
        &team.refused(2, "report resolve a@1"),
        "as in: teamctl report resolve",
    );
    has(
        &team.refused(2, "report new a --priority soonish"),
        "low, medium, high, critical",
    );
    team.ok("report new 'Login loop'");
    has(
        &team.refused(5, "report show login-lop"),
        "did you mean issue-login-loop?",
    );
    has(&team.ok("completions zsh"), "--takeover");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let team = Team::new();
    team.write("long.txt", "line\n".repeat(100_000));
    team.ok("report new a --body-file long.txt");
    assert_eq!(
        team.sh("teamctl report show a 2>errors | head -1; cat errors"),
        "issue-a@1 [medium] (open)\n"
    );
}
