//! Captured evidence, scopes and the retry cap.

use crate::support::*;

const DEV: &str = "--as dev --agent w1";

fn claimed(details: &str) -> Team {
    let team = Team::in_git();
    team.settings("[checks]\ntest = \"test -f done\"\n");
    team.commit();
    team.all(&format!(
        "report new a --as test {details}\nreport claim a {DEV}"
    ));
    team
}

#[test]
fn a_run_is_recorded_with_its_commit_and_a_log_that_git_ignores() {
    let team = claimed("");
    team.ok(&format!(
        "report resolve a@2 --result r --run 'echo secret-$((6*7)); teamctl report list' {DEV}"
    ));
    let entry = team.report("a")["verification_evidence"][0]
        .as_str()
        .unwrap()
        .to_owned();
    has(&entry, "[teamctl ran] echo");
    has(
        &entry,
        &format!("commit {}, clean tree", team.git("rev-parse HEAD")),
    );
    let (log, hash) = entry
        .split_once(", log ")
        .unwrap()
        .1
        .split_once(" sha256:")
        .unwrap();
    has(&team.read(log), "secret-42\nissue-a@2");
    assert_eq!(
        hash,
        <sha2::Sha256 as sha2::Digest>::digest(team.read(log))
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    );
    lacks(&team.git("status --porcelain"), ".agent-runs");
    lacks(&team.ok("report show a"), "secret-42");
}

#[test]
fn text_cannot_pose_as_captured_evidence() {
    let team = claimed("");
    for text in ["[teamctl ran] true => exit 0", "ok\n- [Teamctl  Ran] true"] {
        team.refused(
            2,
            &format!("report resolve a@2 --result r --evidence '{text}' {DEV}"),
        );
    }
}

#[test]
fn a_failing_run_shows_its_tail_and_resolves_nothing() {
    let team = claimed("");
    has(
        &team.refused(
            1,
            &format!("report resolve a@2 --result r --run 'seq 1000; exit 7' {DEV}"),
        ),
        "| 1000",
    );
}

#[cfg(unix)]
#[test]
fn a_timeout_ends_the_whole_process_group() {
    let team = claimed("");
    team.sh("mkfifo ../held");
    // The reader ends only when every process that holds the pipe has.
    let mut reader = team.program("cat").arg("../held").spawn().unwrap();
    has(
        &team.refused(
            1,
            &format!("report resolve a@2 --result r --timeout 1s --run 'sleep 600 > ../held & sleep 600' {DEV}"),
        ),
        "timed out",
    );
    assert!(reader.wait().unwrap().success());
}

#[test]
fn checks_must_be_run_and_only_main_thread_changes_them() {
    let team = claimed("--check @test --check 'touch ../ran'");
    team.refused(2, "report new b --check @nothing");
    team.all("report show a\nbrief a\nresume\nvalidate\nscope a");
    for proof in ["--evidence e", "--unverifiable why", "--run true"] {
        has(
            &team.refused(4, &format!("report resolve a@2 --result r {proof} {DEV}")),
            "--run-checks",
        );
    }
    assert!(!team.exists("../ran"));
    team.refused(4, &format!("report edit a@2 --check true {DEV}"));
    team.refused(2, "report edit a@2 --clear check");
    has(
        &team.refused(
            1,
            &format!("report resolve a@2 --result r --run-checks {DEV}"),
        ),
        "running: test -f done",
    );
    team.sh("touch done; echo done >> .git/info/exclude");
    team.ok(&format!("report resolve a@2 --result r --run-checks {DEV}"));
    team.refused(4, "report verify a@3 --pass --evidence e --as test");
    team.sh("rm done");
    team.refused(1, "report verify a@3 --pass --run-checks --as test");
    has(
        &team.ok("report verify a@3 --fail --run-checks --as test"),
        "exit 1",
    );
}

#[test]
fn scope_names_who_holds_a_stray_file_and_resolve_counts_only_its_own() {
    let team = claimed("--scope 'src/a/**'");
    team.all("report new b --scope docs\nreport claim b --as support");
    team.write("src/a/committed.rs", "");
    team.commit();
    team.write("src/a/新 file.rs", "");
    team.ok("scope a");
    team.write("docs/x.md", "");
    let ran = team.run("scope a");
    assert_eq!(ran.code, 1);
    has(&ran.out, "outside: docs/x.md (held by issue-b)");
    has(&ran.out, "teamctl report new");
    team.ok(&format!("report resolve a@2 --result r --evidence e {DEV}"));
    assert_eq!(
        team.report("solution-a")["related_files"],
        serde_json::json!(["src/a/committed.rs", "src/a/新 file.rs"])
    );
}

#[test]
fn a_rejected_issue_returns_unclaimed_if_its_scope_was_taken() {
    let team = claimed("--scope 'src/*.rs'");
    team.ok("report new b --scope src/new.rs");
    has(
        &team.refused(4, "report claim b --as dev --agent w2"),
        "overlaps",
    );
    team.all(&format!("report resolve a@2 --result r --evidence e {DEV}\nreport claim b --as dev --agent w2\nreport verify a@3 --fail --evidence no --as test"));
    assert!(team.report("a")["agent_id"].is_null());
}

#[test]
fn handing_back_and_forth_reaches_the_cap() {
    let team = Team::new();
    team.all("report new a\nreport assign a --to dev");
    for [from, to] in [
        ["dev", "design"],
        ["design", "dev"],
        ["dev", "design"],
        ["design", "dev"],
    ] {
        team.ok(&format!(
            "report assign a@latest --to {to} --reason 'not mine' --as {from}"
        ));
    }
    assert_eq!(team.report("a")["status"], "blocked");
    has(
        team.ok("resume").lines().nth(2).unwrap(),
        "keep handing it back",
    );
}
