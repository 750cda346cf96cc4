//! `redact`.

use crate::{support::*, sync::clones};

const SECRET: &str = "hunter2-密码";

fn redact(team: &Team) -> String {
    let ran = team.feed("redact --text-file -", format!("{SECRET}\n").as_bytes());
    assert_eq!(ran.code, 0, "{ran:?}");
    lacks(&(ran.out.clone() + &ran.err), SECRET);
    ran.out
}

/// The files that hold the text, apart from git's objects.
fn holding(team: &Team) -> String {
    team.sh(&format!(
        "grep -rlF '{SECRET}' . --exclude-dir=objects || true"
    ))
}

#[test]
fn the_text_leaves_reports_journal_and_logs_and_git_is_named() {
    let team = Team::in_git();
    team.all(&format!(
        "report new 'Login with {SECRET}' --slug a --body 'Use {SECRET}.' --as test\nreport new b
         report claim a --as dev\nreport note a 'first line\\n{SECRET}' --as dev\nseat set dev --notes {SECRET}
         report new c --body {SECRET}\nreport edit c@1 --body gone"
    ));
    team.commit();
    team.ok(&format!(
        "report resolve a@3 --result r --evidence '{SECRET} works' --run 'echo {SECRET}' --as dev"
    ));
    team.sh("git stash -qu");
    let said = redact(&team);
    ["refs/heads/main", "refs/stash", "the index", "issue-a@5"]
        .iter()
        .for_each(|place| has(&said, place));
    assert_eq!(holding(&team), "");
    assert_eq!(team.report("a")["title"], "Login with [redacted]");
    team.assert_valid();
    protocol::assert_sound(&team);
    assert_eq!(team.rules("--since HEAD"), [""; 0]);

    // What git brings back is an earlier state, and stays out of the journal.
    team.sh("git reset -q --hard");
    lacks(&team.ok("report show a"), SECRET);
    team.ok("restore");
    assert_eq!(holding(&team), "");
}

#[test]
fn a_text_that_holds_a_report_together_is_refused() {
    let team = Team::new();
    team.ok("report new a");
    for text in ["Main Thread", "priority", "History", "a", ""] {
        team.write("../secret", text);
        team.refused(2, "redact --text-file ../secret");
    }
}

#[test]
fn a_dry_run_changes_and_shows_nothing() {
    let team = Team::new();
    team.ok(&format!("report new a --body {SECRET}"));
    let files = team.files();
    let ran = team.feed("redact --text-file - --dry-run", SECRET.as_bytes());
    has(&ran.out, "would redact 1 ledger file");
    lacks(&ran.out, SECRET);
    assert_eq!(team.files(), files);
}

#[test]
fn a_redaction_wins_against_a_clone_that_still_has_the_text() {
    let [one, two] = clones();
    one.all(&format!(
        "report new a --body 'Use {SECRET} here.'\nreport note a 'also {SECRET}' --as dev"
    ));
    two.ok("sync");
    one.git("remote set-url origin ../nowhere");
    redact(&one);
    two.ok("report note a meanwhile --as test");
    one.git("remote set-url origin ../remote.git");
    one.ok("sync");
    two.ok("sync");
    for clone in [&one, &two] {
        let text = clone.read("agent-reports/open/issue-a.md");
        lacks(&text, SECRET);
        has(&text, "meanwhile");
        assert_eq!(text.matches("also [redacted]").count(), 1, "{text}");
    }
}

#[test]
fn a_merge_removes_the_text_from_new_lines_and_nothing_else() {
    for redactor_syncs_first in [true, false] {
        let [one, two] = clones();
        one.ok(&format!("report new a --body 'Login with {SECRET}'"));
        two.ok("sync");
        let late = if redactor_syncs_first { &two } else { &one };
        late.git("remote set-url origin ../nowhere");
        redact(&one);
        one.ok("report note a 'Findings\n[redacted]'");
        two.ok("report note a 'Findings\nthe cache is stale' --as test");
        two.ok(&format!("report edit a@latest --check 'login {SECRET}'"));
        late.git("remote set-url origin ../remote.git");
        for clone in [late, &one, &two] {
            clone.ok("sync");
        }
        let text = two.read("agent-reports/open/issue-a.md");
        lacks(&text, SECRET);
        ["the cache is stale", "login [redacted]"]
            .iter()
            .for_each(|part| has(&text, part));
    }
}

#[test]
fn an_id_and_a_worktrees_copy_stay_and_are_named() {
    let team = Team::in_git();
    team.ok("report new 'pw is hunter2secret'");
    team.commit();
    crate::worktrees::worktree(&team, "other");
    let said = team.feed("redact --text-file -", b"hunter2secret").out;
    has(
        &said,
        "still in these ids and files: issue-pw-is-hunter2secret, /",
    );
    has(&said, "other/agent-reports/open/");
    assert_eq!(
        team.report("pw-is-hunter2secret")["title"],
        "pw is [redacted]"
    );
    team.assert_valid();
}
