//! Commands as people who know other trackers type them, and help in both languages.

use crate::support::*;
use teamctl::wording::help::PHRASES;

#[test]
fn an_issue_goes_round_in_other_trackers_words() {
    let team = Team::new();
    team.all(
        "issue create --title='Login loops' --description 'After logout' -p 1 --assignee dev --as qa
         create 'Slow search' -d Seconds --ac 'Under 100 ms' --role qa
         task add -t Third --dep slow-search --as qa
         comment 'Login loops' -m 'Only with a cookie'
         issue comment login-loops --body 'And on Safari'
         update login-loops@3 -p critical
         take login-loops --as dev",
    );
    let shown = team.json("issue view login-loops");
    assert_eq!(shown["report"]["title"], "Login loops");
    assert_eq!(shown["report"]["priority"], "critical");
    assert_eq!(shown["description"], "After logout");
    assert_eq!(shown["history"][1]["text"], "Only with a cookie");
    assert_eq!(shown["history"][2]["text"], "And on Safari");
    assert_eq!(team.ids("ready"), ["issue-slow-search"]);
    assert_eq!(team.ids("ls --assignee dev"), ["issue-login-loops"]);
    assert_eq!(team.ids("issue list --state open -L 1").len(), 1);
    team.ok("close login-loops@latest --reason Cleared --evidence 'Logged out twice' --as dev");
    team.ok("approve login-loops@latest -m 'Saw it work' --as qa");
    assert_eq!(team.report("login-loops")["verification_status"], "passed");
    assert_eq!(team.ids("search safari"), ["issue-login-loops"]);
    has(&team.ok("status"), "Main Thread");
    team.assert_valid();
}

#[test]
fn other_words_name_the_one_right_command() {
    let team = Team::new();
    team.ok("new First");
    let before = team.files();
    for (typed, right) in [
        ("next", "teamctl report claim --next"),
        ("develop first", "teamctl start ID"),
        ("issue delete first", "teamctl report drop ID@V"),
        ("dep add first second", "--depends-on"),
        ("update first --status in_progress", "teamctl report claim"),
        ("task edit first -s Done", "teamctl report resolve"),
        (
            "issue edit first --add-assignee dev",
            "teamctl report assign",
        ),
        ("revert", "teamctl undo"),
        ("comments add first hi", "teamctl report note"),
        ("create Second -t bug", "without -t"),
        ("create Second --label ui", "without --label"),
        ("clam first", "teamctl report claim"),
    ] {
        has(&team.refused(2, typed), right);
    }
    for slip in ["rnu", "ru", "redo", "rerun"] {
        lacks(&team.refused(2, slip), "teamctl run");
    }
    assert_eq!(team.files(), before);
}

#[test]
fn a_mistyped_flag_is_never_stored_as_text() {
    let team = Team::new();
    team.ok("new First");
    let before = team.files();
    for typed in [
        "new --titel=Second",
        "new --titel",
        "note first --mesage=x",
        "note first -x",
        "note first -hotfix",
        "note first —dry-rnu",
        "new Second --body ——json",
        "new Second --body --priorty",
        "new Second --body --priority high",
        "note --text x",
    ] {
        has(&team.refused(2, typed), "error[usage]");
    }
    assert_eq!(team.files(), before);
    for (typed, text) in [
        ("'- an item'", "- an item"),
        ("'--force is broken'", "--force is broken"),
        ("-- --force", "--force"),
        ("--text=--force", "--force"),
        ("-5", "-5"),
        ("-m '--retries=3 hangs'", "--retries=3 hangs"),
    ] {
        team.ok(&format!("note first {typed}"));
        let history = team.json("show first")["history"].clone();
        assert_eq!(history.as_array().unwrap().last().unwrap()["text"], text);
    }
}

#[test]
fn every_help_text_has_its_chinese() {
    fn gather(command: &clap::Command, texts: &mut Vec<String>) {
        let arguments = command.get_arguments().map(|arg| {
            arg.get_help()
                .unwrap_or_else(|| panic!("{arg} has no help"))
        });
        texts.extend(
            arguments
                .chain(command.get_about())
                .map(ToString::to_string),
        );
        command
            .get_subcommands()
            .for_each(|inner| gather(inner, texts));
    }
    let mut texts = vec![];
    gather(&teamctl::cli::command(), &mut texts);
    texts.retain(|text| PHRASES.iter().all(|(english, _)| english != text));
    assert_eq!(texts, [""; 0]);
}

#[test]
fn help_and_usage_errors_follow_the_setting_or_the_variable() {
    let team = Team::empty();
    let asked = team
        .command("claim --help")
        .env("TEAMCTL_LANG", "zh_CN.UTF-8")
        .output()
        .unwrap();
    has(
        &String::from_utf8(asked.stdout).unwrap(),
        "成为一个问题的唯一持有者",
    );
    team.ok("init --lang zh");
    has(&team.ok("--help"), "用法：");
    has(&team.refused(2, "note"), "缺少：");
    has(&team.refused(2, "frobnicate"), "没有 `frobnicate` 这条命令");
    let english = team
        .command("note")
        .env("TEAMCTL_LANG", "en")
        .output()
        .unwrap();
    has(&String::from_utf8(english.stderr).unwrap(), "missing:");
}

#[test]
fn a_named_verifier_is_asked_again_after_a_rejection() {
    let team = Team::new();
    team.all(
        "new First --verifier design --as test
         claim first --as dev",
    );
    has(
        &team.refused(4, "edit first@2 --verifier test --as dev"),
        "only Main Thread",
    );
    for verdict in ["--fail", "--pass"] {
        let resolved = team.ok("resolve first@latest --result Done --evidence Seen --as dev");
        has(&resolved, "--as design");
        has(&team.ok("resume --peek --as design"), "verify issue-first");
        team.ok(&format!(
            "verify first@latest {verdict} --evidence Looked --as design"
        ));
    }
    team.all(
        "new Second --as test
         edit second@1 --verifier dev --as test
         claim second --as dev
         resolve second@3 --result Done --evidence Seen --as dev",
    );
    assert_eq!(team.report("second")["verifier"], "Test Supervisor Agent");
    team.refused(4, "edit second@4 --verifier dev --as main");
    team.refused(4, "edit first@latest --verifier test --as main");
    team.all(
        "new Third --verifier test
         assign third --to dev",
    );
    team.refused(4, "edit third@2 --verifier docs --as dev");
    team.all(
        "drop third@2 --reason Later --as main
         reopen third@3 --reason Now",
    );
    assert_eq!(team.report("third")["verifier"], "Test Supervisor Agent");
    team.assert_valid();
}

#[test]
fn an_issue_takes_two_calls() {
    let team = Team::new();
    team.ok("new First --accept 'It logs in' --as test");
    let claimed = team.ok("claim --next --brief --as dev");
    has(&claimed, "It logs in");
    has(&claimed, "resolve issue-first@2");
    lacks(&claimed, "report claim");
    team.ok("resolve first@2 --result Done --evidence Seen --as dev");
}

#[test]
fn editing_the_criteria_says_that_it_replaces_them() {
    let team = Team::new();
    team.ok("new First --accept Old");
    has(
        &team.run("edit first@1 --accept New").err,
        "replaces the whole list",
    );
}
