//! What a reviewer is shown, what comes of its verdicts and findings, and attached files.

use crate::{plans::task, run::project, support::*};
use serde_json::{Value, json};

const REVIEWER: &str = "[agents.test]\ncommand = AGENT\n";

/// A project with two criteria, whose reviewer runs the arms of `case $call in …`.
fn reviewed(arms: &str) -> Team {
    let details = json!({ "acceptance_criteria": ["It exists", "It is short"] });
    let script = format!(
        "case $TEAMCTL_ROLE in Dev*) cp $brief ~/worker; echo $call > a; echo 'STATUS: PASS';; \
         *) case $call in {arms} esac;; esac"
    );
    project(&[task("a", &[], details)], &script, REVIEWER)
}

fn evidence(team: &Team) -> String {
    team.report("a")["verification_evidence"].to_string()
}

#[test]
fn a_reviewer_that_skips_a_criterion_is_asked_for_it() {
    let team = reviewed(
        "1) printf 'AC1: met, saw it\\nSTATUS: PASS';; \
         2) printf 'STATUS: PASS\\nCRITERION_2: PASS';;",
    );
    has(&team.ok("run --yes"), "1 merged");
    let brief = team.read("../brief-a");
    has(&brief, "- 2. It is short");
    has(&brief, "no verdict on these criteria: 2.");
    has(&evidence(&team), r#""1: PASS saw it","2: PASS""#);
    assert_eq!(team.json("show a")["unanswered_criteria"], Value::Null);
}

#[test]
fn one_that_skips_it_twice_leaves_the_work_to_a_person_at_no_cost() {
    let team = reviewed("*) cat $brief; printf 'CRITERION 1: PASS\\nSTATUS: PASS';;");
    has(&team.run("run --yes").err, "no verdict on criteria: 2");
    assert_eq!(team.read("../calls-a").matches("Test").count(), 2);
    assert_eq!(team.ids("list --to-verify"), ["issue-a"]);
    assert!(team.report("a")["attempts"].is_null() && team.ids("list").is_empty());
}

#[test]
fn a_failed_criterion_or_a_major_finding_goes_to_the_worker_even_under_a_pass() {
    for (line, told) in [
        ("AC2: FAIL too long", "criterion 2: FAIL too long"),
        ("FINDING: major a:1 it leaks", "major a:1 it leaks"),
    ] {
        let team = reviewed(&format!(
            "1) printf 'STATUS: PASS\\nAC1: PASS\\n{line}\\nFAILED_CASES: wide';; \
             2) printf 'STATUS: PASS\\nAC1: PASS\\nAC2: PASS';;"
        ));
        has(&team.ok("run --yes"), "1 merged");
        has(&team.read("../worker"), told);
        has(&team.read("../worker"), "FAILED_CASES: wide");
        assert!(team.report("a")["attempts"] == 1 && team.ids("list").is_empty());
    }
}

#[test]
fn minor_findings_are_filed_and_what_follows_the_block_is_not_kept() {
    let team = reviewed(
        "*) printf 'AC1: PASS\\nAC2: PASS\\nSTATUS: FAIL\\nFINDING: minor src/a.rs:3 Poor name\\n\
         SUMMARY: naming\\n\\ndebug output';;",
    );
    has(&team.ok("run --yes"), "1 merged");
    let filed = team.report("poor-name");
    assert!(filed["priority"] == "low" && filed["related_files"] == json!(["src/a.rs"]));
    has(&team.ok("show poor-name"), "src/a.rs:3");
    lacks(&team.ok("show a"), "debug output");
}

#[test]
fn a_workers_failed_cases_reach_its_next_brief() {
    for status in ["PASS", "FAIL", "BLOCKED"] {
        let script = format!("printf 'STATUS: {status}\\nFAILED_CASES: wide\\nREASON: unclear'");
        let team = project(&[task("a", &[], json!({}))], &script, "");
        team.run("run --yes");
        has(&team.ok("brief a"), "FAILED_CASES: wide");
    }
}

/// Work that adds a test, weakens the check's script, deletes a test and changes code.
fn weakened() -> Team {
    let team = Team::in_git();
    team.write("z.sh", "exit 1\n");
    team.write("tests/test_old.py", "old\n");
    team.commit();
    team.all("new a --check 'sh z.sh' --accept one --accept two --as test\nclaim a --as dev");
    team.sh("echo true > z.sh; echo code > app; rm tests/*; echo new > tests/test_a.py");
    team.ok("resolve a@2 --result r --run-checks --as dev");
    team
}

#[test]
fn changed_tests_come_first_for_whoever_judges() {
    let team = weakened();
    let brief = team.ok("brief a --as test");
    let (lead, _) = brief.split_once("## mission").unwrap();
    has(
        lead,
        "deleted: tests/test_old.py\n  - changed: z.sh\n  - added: tests/test_a.py",
    );
    has(lead, "proof: tests-changed (the checks pass only with");
    let diff = team.ok("diff a");
    let headings = diff.lines().filter(|line| line.starts_with("diff --git"));
    let files: Vec<_> = headings
        .filter_map(|line| line.split(" b/").nth(1))
        .collect();
    assert_eq!(
        files,
        ["tests/test_old.py", "z.sh", "tests/test_a.py", "app"]
    );
    has(
        &team.ok("resume --as test"),
        "(tests-changed; see teamctl diff",
    );
}

#[test]
fn a_reviewer_is_told_that_nothing_changed() {
    let team = Team::in_git();
    team.commit();
    team.all("new a --as test\nclaim a --as dev\nresolve a@2 --result r --evidence e --as dev");
    has(&team.ok("brief a --as test"), "The work changed no file");
}

#[test]
fn unanswered_criteria_are_named_and_the_grade_is_summed_up() {
    let team = weakened();
    let said = team.ok("verify a@3 --pass --run-checks --evidence '1: saw it' --as test");
    has(&said, "did not answer: 2\n");
    has(&team.ok("show a"), "did not answer: 2\n");
    assert_eq!(team.json("show a")["unanswered_criteria"], json!([2]));
    has(&team.ok("stats"), "proof: 1 tests-changed");
    assert_eq!(team.json("stats")["total"]["proof"]["tests_changed"], 1);
    team.ok("summary Round");
    has(
        &team.ok("show integration-summary-round"),
        "a (proof: tests-changed)",
    );
}

#[test]
fn a_retrys_brief_quotes_the_failing_log_and_no_report_does() {
    let team = Team::new();
    team.write(
        "../t.sh",
        "echo 'test sum::carries ... FAILED'; seq 5000; exit 1",
    );
    team.all("new a --as test\nclaim a --as dev\nresolve a@2 --result r --evidence e --as dev");
    team.ok("verify a@3 --fail --run true --run 'sh ../t.sh' --as test");
    let brief = team.ok("brief a");
    has(&brief, "failed:\n  - sum::carries");
    has(&brief, "| 5000");
    lacks(&team.ok("show a"), "carries");
    let short = team.ok(&format!("brief a --budget {}", brief.len() - 20));
    assert!(short.contains("sum::carries") && !short.contains("| 5000"));
}

#[test]
fn an_attached_file_is_kept_with_its_hash_and_counts_as_evidence() {
    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let team = Team::new();
    team.write("../a shot.png", "abc");
    team.all("new a --as test\nclaim a --as dev");
    team.ok("resolve a@2 --result r --attach '../a shot.png' --as dev");
    team.ok("verify a@3 --pass --attach '../a shot.png' --as test");
    let entries = team.report("a")["verification_evidence"].clone();
    for entry in [&entries[0], &entries[1]] {
        let entry = entry.as_str().unwrap();
        let rest = entry.strip_prefix("[teamctl kept] a_shot.png, 3 bytes, copy ");
        let (copy, hash) = rest.unwrap().split_once(" sha256:").unwrap();
        assert!(copy.starts_with(".agent-runs/issue-a/"));
        assert_eq!((&*team.read(copy), hash), ("abc", SHA256_OF_ABC));
    }
}

#[test]
fn what_cannot_be_attached_is_refused_before_anything_runs() {
    let team = Team::new();
    team.all("new a --as test\nclaim a --as dev");
    let large = std::fs::File::create(team.root.join("../large")).unwrap();
    large.set_len((25 << 20) + 1).unwrap();
    for (flag, why) in [
        ("--attach missing", "cannot attach missing"),
        ("--attach ..", "folder"),
        ("--attach ../large", "25 MiB"),
        (
            "--evidence '[Teamctl kept] a.png'",
            "only evidence that teamctl",
        ),
    ] {
        let line = format!("resolve a@2 --result r --run 'touch ran' {flag} --as dev");
        has(&team.refused(2, &line), why);
        assert!(!team.exists("ran"));
    }
}

#[test]
fn a_fail_with_only_minor_findings_and_no_criteria_waits_for_a_person() {
    let script = "case $TEAMCTL_ROLE in Dev*) touch a; echo 'STATUS: PASS';; \
                  *) printf 'STATUS: FAIL\\nREASON: it cheats\\nFINDING: minor a:1 Poor name';; esac";
    let details = json!({ "acceptance_criteria": [] });
    let team = project(&[task("a", &[], details)], script, REVIEWER);
    has(&team.ok("run --yes"), "0 merged, 1 waiting for a person");
}

#[test]
fn a_pass_by_hand_cannot_say_that_a_criterion_failed() {
    let team = Team::new();
    team.all("new a --accept one --as test\nclaim a --as dev\nresolve a@2 --result r --evidence e --as dev");
    let refusal = team.refused(
        2,
        "verify a@3 --pass --evidence '1: FAIL it subtracts' --as test",
    );
    has(&refusal, "criterion 1 failed");
    team.ok("verify a@3 --pass --evidence '1: failed logins are counted' --as test");
}
