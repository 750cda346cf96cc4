//! Credentials are refused where they would be stored, and masked where they are recorded.

use crate::{
    mcp::{call, session},
    plans::{task, write_plan},
    run::project,
    support::*,
};
use serde_json::json;

/// The part of the sample token that must show nowhere, in either case.
const BODY: &str = "aB3dE6gH9jK2";

/// Put together at run time, so that no secret scanner finds it in this file.
fn token() -> String {
    format!("ghp_{}", BODY.repeat(3))
}

fn with_token(line: &str) -> String {
    line.replace("SECRET", &token())
}

#[track_caller]
fn assert_clean(text: &str) {
    lacks(&text.to_lowercase(), &BODY[..6].to_lowercase());
}

#[track_caller]
fn assert_files_clean(team: &Team) {
    team.files()
        .values()
        .for_each(|bytes| assert_clean(&String::from_utf8_lossy(bytes)));
}

#[test]
fn text_that_would_be_stored_is_refused_by_kind() {
    let team = Team::new();
    team.all("report new a\nreport claim a --as dev");
    team.write("../text", with_token("first\n令牌是SECRET。\n"));
    for line in [
        "report new 'use SECRET'",
        "report new b --body-file ../text",
        "report new b --accept SECRET",
        "report new b --check 'deploy SECRET'",
        "report new b --file SECRET",
        "report new b --slug SECRET",
        "report new b --agent SECRET",
        "report new b --thread SECRET",
        "report note a SECRET",
        "report edit a@latest --title SECRET",
        "report block a@latest --reason SECRET --as dev",
        "report block a@latest --reason why --ask SECRET --as dev",
        "report resolve a@latest --result done --evidence SECRET --as dev",
        "report summary SECRET",
        "seat set dev --notes SECRET",
        "seat set test --replaced-by SECRET",
    ] {
        let error = team.refused(2, &with_token(line));
        has(&error, "error[bad-input]");
        has(&error, "a GitHub token");
        assert_clean(&error);
    }
    team.ok(
        "report note a 'set $TOKEN to ghp_xxxx…, and use postgres://postgres:postgres@localhost'",
    );
}

#[test]
fn no_error_echoes_a_credential() {
    let team = Team::new();
    team.ok("report new a");
    for line in [
        "SECRET",
        "report note a text SECRET",
        "report list --SECRET",
        "report list --grep '(SECRET'",
        "report new b --priority SECRET",
        "report new b --as SECRET",
        "report new b --body-file SECRET",
        "report show SECRET",
        "report show a@SECRET",
    ] {
        for flag in ["", "--json"] {
            let ran = team.run(&with_token(&format!("{flag} {line}")));
            assert_ne!(ran.code, 0, "{line}");
            assert_clean(&(ran.out + &ran.err));
        }
    }
    for field in [
        "task_id",
        "expected_output",
        "constraints",
        "priority",
        &token(),
    ] {
        write_plan(&team, &[task("t", &[], json!({ field: token() }))]);
        assert_clean(&team.refused(2, "plan ../plan.json"));
    }
}

#[test]
fn mcp_refuses_the_same_text_without_echoing_it() {
    let team = Team::new();
    let before = team.files();
    let requests = [
        "title",
        "body",
        "slug",
        "agent",
        "accept",
        "priority",
        &token(),
    ]
    .map(|field| call("new", "t1", json!({ "title": "a", field: token() })));
    for result in session(&team, &requests) {
        assert_eq!(
            result["structuredContent"]["error"]["code"], "bad-input",
            "{result}"
        );
        assert_clean(&result.to_string());
    }
    assert_eq!(team.files(), before);
}

#[test]
fn a_command_runs_as_given_and_is_recorded_masked() {
    let team = Team::new();
    team.settings(&with_token("[checks]\nlogin = 'true SECRET'\n"));
    team.all("report new a --check @login\nreport claim a --as dev");
    let resolve = "report resolve a@latest --result done --as dev --run-checks";
    let error = team.refused(
        1,
        &with_token(&format!("{resolve} --run 'echo SECRET; false'")),
    );
    has(&error, "`echo [redacted]; false` failed");
    assert_clean(&error);
    for line in [
        resolve,
        "report verify a@latest --pass --as main --run-checks",
    ] {
        let ran = team.run(&with_token(&format!(
            "{line} --run 'echo SECRET > ../given'"
        )));
        assert_eq!(ran.code, 0, "{ran:?}");
        has(&ran.err, "running: echo [redacted] > ../given");
        assert_clean(&(ran.out + &ran.err));
    }
    assert_eq!(team.read("../given").trim(), token());
    has(
        &team.report("a")["verification_evidence"].to_string(),
        "[teamctl ran] echo [redacted] > ../given => exit 0",
    );
    team.settings("");
    assert_files_clean(&team);
}

#[test]
fn a_credential_that_is_already_stored_is_not_copied() {
    let team = Team::new();
    team.all(
        "report new a --accept OLD\nreport claim a --as dev\nreport block a@latest --reason why --ask ASK --as dev",
    );
    let path = team.report("a")["path"].as_str().unwrap().to_owned();
    team.edit(&path, "OLD", &token());
    // The history keeps only the start of a question, and this one is cut inside the token.
    team.edit(&path, "ASK", &format!("{}{}", "why ".repeat(145), token()));
    team.all("report unblock a@latest --answer yes --as main\nreport edit a@latest --accept new --as main");
    has(&team.read(&path), "criteria was “[redacted]”");
    assert_files_clean(&team);

    team.edit(&path, "# a\n", &with_token("# a SECRET\n"));
    team.all(
        "report resolve a@latest --result done --evidence seen --as dev
         report verify a@latest --pass --evidence seen --as main
         report summary round",
    );
    for id in ["solution-a", "integration-summary-round"] {
        let text = team.read(team.report(id)["path"].as_str().unwrap());
        has(&text, "a [redacted]");
        assert_clean(&text);
    }
}

#[test]
fn what_an_agent_says_is_masked_and_the_run_goes_on() {
    let script = with_token(
        "touch a; printf 'STATUS: PASS\\nSUMMARY: used SECRET\\nFINDING: SECRET is in the log\\n'",
    );
    let team = project(
        &[task("a", &[], json!({ "checks": ["test -f a"] }))],
        &script,
        "",
    );
    team.edit(
        ".teamctl/config.toml",
        "agent.sh\"",
        &with_token("agent.sh\", \"SECRET\""),
    );
    let ran = team.run("run --yes");
    has(&ran.out, "1 merged");
    assert_clean(&(ran.out + &ran.err));
    has(&team.ok("report show a"), "used [redacted]");
    has(&team.ok("report list"), "[redacted] is in the log");
    let record = team.sh("cat .agent-runs/issue-a/*call.json");
    has(&record, "[redacted]");
    assert_clean(&record);
    team.settings("");
    assert_files_clean(&team);
}
