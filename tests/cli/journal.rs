//! What git takes back, the journal still has.

use crate::{support::*, worktrees::worktree};

const OPEN: &str = "agent-reports/open/issue-a.md";
const HELD: &str = "agent-reports/assigned/issue-a.md";
const DEV: &str = "--as dev --agent w1";

/// A committed issue, and a worker's worktree.
fn project() -> (Team, Team) {
    let team = Team::in_git();
    team.ok("report new a --body 'One.\n\nTwo.' --as test");
    team.commit();
    let worker = worktree(&team, "worker");
    (team, worker)
}

fn finish(worker: &Team) {
    worker.all(&format!(
        "report claim a {DEV}
         report resolve a@2 --result THE-RESULT --evidence e {DEV}
         report verify a@3 --pass --evidence ok --as test
         report new b --body THE-BODY {DEV}"
    ));
}

#[test]
fn finished_work_outlives_whatever_takes_the_files_back() {
    for command in [
        "git clean -qfd",
        "git clean -qfdx",
        "git reset -q --hard",
        "git stash -q",
        "git stash -qu",
        "git stash -qa",
        "git checkout -q HEAD~1 -- . && git clean -qfd",
        "git switch -qc side; git add -A; git commit -qm work; git switch -q --detach main~1",
        "git add -A; git commit -qm work; git revert --no-edit HEAD",
        "rm -r agent-reports ROSTER.md; git checkout -q 'agent-reports/*/.gitkeep'",
    ] {
        let (team, worker) = project();
        finish(&worker);
        let answers = team.json("report list --all")["reports"].clone();
        let files = team.files();
        team.sh(command);

        assert_eq!(
            team.json("report list --all")["reports"],
            answers,
            "{command}"
        );
        assert_eq!(worker.ids("report list --ready"), ["issue-b"], "{command}");
        let said = worker.run("report list").err;
        assert_eq!(
            said.matches("teamctl restore").count(),
            1,
            "{command}: {said}"
        );
        assert_eq!(team.rules(""), ["files-behind"], "{command}");
        team.refused(4, "report claim a --as dev --agent w2");

        team.ok("restore");
        assert_eq!(team.files(), files, "{command}");
        team.assert_valid();
    }
}

#[test]
fn a_question_outlives_a_reset_and_the_next_write_brings_the_files_back() {
    let (team, worker) = project();
    worker.ok(&format!("report claim a {DEV}"));
    team.commit();
    worker.all(&format!(
        "report note a CAUSE {DEV}\nreport block a@3 --reason r --ask 'Drop the table?' {DEV}"
    ));
    team.sh("git reset -q --hard");
    has(&team.ok("resume --peek"), "Drop the table?");
    has(&worker.run("report new other").err, "brought back");
    has(&team.read(HELD), "CAUSE");
    team.assert_valid();
}

#[test]
fn a_write_leaves_the_way_back_open() {
    for (away, back) in [
        ("git stash -q", "git stash pop"),
        ("git stash -qu", "git stash pop"),
        ("git stash -qa", "git stash pop"),
        (
            "git add -A; git commit -qm claim; git switch -q --detach HEAD~1",
            "git switch -",
        ),
        (
            "git switch -qc side; git add -A; git commit -qm claim; git switch -q main",
            "git switch -",
        ),
        (
            "git add -A; git commit -qm claim; git commit -q --allow-empty -m x; git bisect start HEAD HEAD~3; git bisect bad",
            "git bisect reset",
        ),
    ] {
        let (team, worker) = project();
        worker.ok(&format!("report claim a {DEV}"));
        team.sh(away);
        let files = team.files();
        worker.all(&format!(
            "report note a meanwhile {DEV}\nreport new b {DEV}"
        ));
        assert_eq!(team.files(), files, "{away}");
        team.sh(back);
        assert_eq!(team.report("a")["version"], 3, "{away}");
        team.ok("report note b later");
        has(&team.read(HELD), "meanwhile");
        team.assert_valid();
    }
}

#[test]
fn a_stash_that_was_there_before_holds_nothing_back() {
    let (team, worker) = project();
    team.sh("echo x > code; git stash -qu");
    finish(&worker);
    team.sh("git clean -qfd");
    worker.ok("report note b n");
    team.assert_valid();
}

#[test]
fn a_hand_edit_of_a_file_that_is_behind_is_merged_or_named() {
    let (team, worker) = project();
    worker.all(&format!(
        "report claim a {DEV}\nreport edit a@2 --title Theirs {DEV}"
    ));
    team.sh("git stash -qu");
    team.edit(OPEN, "Two.", "Two, by hand.");
    team.edit(OPEN, "priority: medium", "priority: high");
    let issue = team.report("a");
    assert_eq!(
        [&issue["agent_id"], &issue["priority"], &issue["title"]],
        ["w1", "high", "Theirs"]
    );
    assert_eq!(issue["version"], 3);

    team.edit(OPEN, "# a\n", "# Mine\n");
    team.git("stash drop");
    assert_eq!(team.rules("")[0], "journal-conflict");
    has(&worker.run(&format!("report note a n {DEV}")).err, "Mine");
    assert_eq!(team.run("restore").code, 3);
    has(&team.read(OPEN), "# Mine");

    team.ok("report restore a");
    let text = team.read(HELD);
    ["# Theirs", "Mine", "Two, by hand.", "priority: high"]
        .iter()
        .for_each(|part| has(&text, part));
    team.assert_valid();
}

#[test]
fn a_write_to_the_journal_alone_settles_no_conflict() {
    let (team, worker) = project();
    worker.ok("report edit a@1 --title Theirs");
    team.sh("git stash -qu");
    team.edit(OPEN, "# a\n", "# Mine\n");
    worker.ok("report note a n");
    assert_eq!(team.run("restore").code, 3);
    has(&team.read(OPEN), "# Mine");
}

#[test]
fn a_branch_that_was_deleted_is_no_way_back() {
    let (team, worker) = project();
    team.git("switch -qc side");
    worker.ok("report note a n");
    team.sh("git commit -qam note; git switch -q main; git branch -qD side");
    worker.ok("report new b");
    team.assert_valid();
}

#[test]
fn a_hand_edit_that_a_write_has_met_outlives_a_checkout() {
    let (team, _) = project();
    team.edit(OPEN, "Two.", "Two, by hand.");
    team.ok("report new b");
    team.sh("git checkout -q .");
    has(&team.ok("report show a"), "by hand");
}

#[test]
fn a_hand_edit_outlives_a_revert_that_later_versions_follow() {
    let (team, _) = project();
    team.edit(OPEN, "One.", "One, by hand.");
    team.commit();
    team.ok("report edit a@1 --priority high --as main");
    team.commit();
    team.git("revert --no-edit HEAD~1");
    has(&team.ok("report show a"), "by hand");

    team.edit(OPEN, "Two.", "Two, typed since.");
    team.ok("restore");
    has(&team.read(OPEN), "One, by hand.");
    has(&team.read(OPEN), "Two, typed since.");

    team.edit(OPEN, "Two, typed since.", "Three.");
    team.commit();
    team.assert_valid();
}

#[test]
fn a_hand_edit_outlives_a_stash_pop_on_an_older_branch() {
    let (team, worker) = project();
    team.git("branch older");
    team.edit(OPEN, "Two.", "Two, by hand.");
    team.edit(OPEN, "schema_version: 1", "schema_version: 1\nown: typed");
    worker.ok(&format!("report claim a {DEV}"));
    team.commit();
    worker.ok(&format!("report note a n {DEV}"));
    team.sh("git stash -qu; git switch -q older; ! git stash pop");
    team.all("merge\nrestore");
    has(&team.read(HELD), "Two, by hand.");
    has(&team.read(HELD), "own: typed");
}

#[test]
fn a_switch_before_the_last_write_is_no_way_back() {
    let (team, worker) = project();
    worker.ok("report new b");
    team.sh("git switch -qc side; git add -A; git commit -qm b; git switch -q main");
    team.ok("restore");
    team.sh("git clean -qfd");
    worker.ok("report note b n");
    team.assert_valid();
}

#[test]
fn restore_settles_a_conflict_among_the_queues_rows() {
    let (team, _) = project();
    let path = "agent-reports/QUEUE.md";
    let queue = team.read(path);
    let row = queue.lines().last().unwrap();
    let sides = format!("<<<<<<< Updated upstream\n{row}\n=======\n>>>>>>> Stashed changes");
    team.write(path, queue.replace(row, &sides) + "\nProse.\n");
    team.ok("restore");
    assert_eq!(team.read(path), queue + "\nProse.\n");
}

#[test]
fn a_pull_stands_and_so_does_a_teammates_deletion() {
    let (team, _) = project();
    team.ok("report new b");
    team.commit();
    team.git("clone -q . ../mate");
    let mate = team.at("../mate");
    mate.ok("report claim a --as design");
    mate.sh("git rm -q agent-reports/open/issue-b.md; teamctl restore --forget");
    mate.commit();
    team.git("pull -q ../mate main");
    let ran = team.run("report list");
    assert_eq!(
        (&*ran.out, &*ran.err),
        ("issue-a@2  medium  assigned, design  a\n", "")
    );
    team.ok("report note a n");
    assert!(!team.exists("agent-reports/open/issue-b.md"));
    team.assert_valid();
}

#[test]
fn forgetting_accepts_the_files_and_uses_no_version_twice() {
    let (team, worker) = project();
    worker.all(&format!("report claim a {DEV}\nreport new b"));
    team.sh("git stash -qu");
    team.refused(2, "restore --forget");
    team.refused(3, "restore --forget --as dev --agent w2");
    let files = team.files();
    team.ok("restore --forget --as main");
    assert_eq!(team.files(), files);
    assert_eq!(team.ids("report list --ready"), ["issue-a"]);
    has(&team.ok("report note a n"), "issue-a@3");
    team.assert_valid();
}

#[test]
fn since_and_staged_judge_the_files() {
    let (team, worker) = project();
    worker.ok(&format!("report claim a {DEV}"));
    team.commit();
    team.sh("git switch -qc old; git rm -qr agent-reports; git checkout -q HEAD~1 -- .");
    assert_eq!(team.rules("--since main"), ["rolled-back"]);
    assert_eq!(team.rules("--staged"), [""; 0]);
}

#[test]
fn the_spare_name_outlives_the_state_folder() {
    let (team, worker) = project();
    team.settings("");
    finish(&worker);
    team.commit();
    worker.ok("report note b latest");
    team.sh("git stash -q; git sparse-checkout set --cone src");
    assert!(!team.exists(".teamctl"));
    has(&worker.ok("report show b"), "latest");

    let (team, worker) = project();
    finish(&worker);
    team.sh("git clean -qffdx");
    worker.ok("report note a n");
    has(&team.read("agent-reports/open/issue-b.md"), "THE-BODY");
}

#[test]
fn git_add_works_on_a_branch_that_does_not_ignore_the_state() {
    let (team, _) = project();
    team.sh("git rm -q .gitignore; git add -A");
    assert_eq!(team.git("status --porcelain"), "D  .gitignore");
}

#[test]
fn a_waiter_hears_of_a_write_that_goes_to_the_journal_alone() {
    let (team, worker) = project();
    worker.ok(&format!("report claim a {DEV}"));
    team.sh("git stash -qu");
    let waiter = team.command("wait a@2 --timeout 20s").spawn().unwrap();
    worker.ok("report note a heard");
    has(&Ran::from(waiter.wait_with_output().unwrap()).out, "heard");
}

#[test]
fn a_writer_gets_its_turn_among_readers_that_overlap() {
    let team = Team::new();
    team.unchecked().ok("report new a");
    let first_reader = std::fs::File::open(&team.root).unwrap();
    first_reader.lock_shared().unwrap();
    let writer = team.command("report note a first").spawn().unwrap();
    let gate = std::fs::File::open(team.root.join(".teamctl/state")).unwrap();
    while gate.try_lock().is_ok() {
        gate.unlock().unwrap();
        std::thread::yield_now();
    }
    // This reader could share the lock with the first, but the writer was there before it.
    let second_reader = team.command("report show a").spawn().unwrap();
    drop(first_reader);
    has(
        &Ran::from(second_reader.wait_with_output().unwrap()).out,
        "first",
    );
    assert_eq!(Ran::from(writer.wait_with_output().unwrap()).code, 0);
}
