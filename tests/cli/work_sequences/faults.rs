//! Cases of lost work, each as the shortest sequence that shows it.

use crate::support::*;

/// Starts `a` in a project that has been committed, and gives its worktree.
fn start(team: &Team) -> Team {
    team.unchecked().ok("new a");
    let started = team.json("start a --as dev");
    team.at(started["worktree"].as_str().unwrap())
}

fn is_in_a_commit(team: &Team, text: &str) -> bool {
    !team.git(&format!("log --all -S{text}")).is_empty()
}

/// Kills a command before each of its git calls that hold `among`, until the ledger has taken its step.
fn kill_until_written(folder: &Team, line: &str, among: &str, check: impl Fn()) {
    let version = || folder.report("a")["version"].clone();
    let before = version();
    folder.sh(&format!(
        "mkdir -p ~/stage/bin; ln -sf '{PROJECT}/tests/cli/work_sequences/git.sh' ~/stage/bin/git"
    ));
    for call in 1..40 {
        folder.sh(&format!(
            "rm -f ~/stage/git-calls
             export PATH=~/stage/bin:$PATH KILL_AMONG={among} KILL_AT={call} KILL_WHEN=before
             sh -c 'export TEAMCTL_PID=$$; exec teamctl {line}' || test $? = 137"
        ));
        check();
        if version() != before {
            return;
        }
    }
    panic!("{line} never went through");
}

#[test]
fn a_ref_reaches_the_recorded_work_wherever_resolve_or_verify_is_killed() {
    let team = Team::in_git();
    let worktree = start(&team);
    let check = || {
        if let Some(work) = team.report("a")["work"].as_str() {
            assert_ne!(team.git(&format!("for-each-ref --contains {work}")), "");
        }
    };
    worktree.write("code", "first\n");
    let resolve = "resolve a@latest --result done --evidence seen --as dev";
    kill_until_written(&worktree, resolve, "update-ref", check);
    worktree.write("code", "touched\n");
    let verify = "verify a@latest --pass --evidence seen --as main";
    kill_until_written(&worktree, verify, "update-ref", check);
    has(&team.ok("diff a"), "+touched");
}

#[test]
fn recorded_work_is_saved_when_a_deleted_worktree_is_made_again_from_a_later_commit() {
    let team = Team::in_git();
    let worktree = start(&team);
    worktree.write("first", "only-recorded\n");
    worktree.all(
        "resolve a@latest --result done --evidence seen --as dev
         verify a@latest --fail --evidence more --as main",
    );
    worktree.sh("touch second; git add second; git commit -qm later; rm -r \"$PWD\"");
    team.ok("start a --as dev");
    worktree.ok("resolve a@latest --result done --evidence seen --as dev");
    assert!(is_in_a_commit(&team, "only-recorded"));
}

#[test]
fn a_submodules_commits_outlast_a_deleted_worktree() {
    let team = Team::in_git();
    team.sh("git config --global protocol.file.allow always
         git init -q ../lib; git -C ../lib commit -qm lib --allow-empty
         git submodule add -q ../lib vendor/lib; git commit -qm lib");
    let worktree = start(&team);
    worktree.sh("cd vendor/lib; echo only-copy >code; git add code; git commit -qm mine");
    worktree.sh("rm -r \"$PWD\"");
    let started = team.run("start a --as dev");
    has(&started.err, "submodule.patch");
    worktree.sh("cd vendor/lib; git am ~/*one/.agent-runs/issue-a/*-submodule.patch");
    assert_eq!(worktree.read("vendor/lib/code"), "only-copy\n");
}

#[test]
fn a_visitors_file_stays_out_of_the_work_after_a_killed_start() {
    let team = Team::in_git();
    let worktree = start(&team);
    let resolve = "resolve a@latest --result done --evidence seen --as dev";
    worktree.write("code", "work\n");
    worktree.ok(resolve);
    worktree.write("visitors", "private\n");
    team.all(
        "verify a@latest --pass --evidence seen --as main
         reopen a@latest --reason more --as main",
    );
    kill_until_written(&team, "start a@latest --as dev", "status", || {});
    worktree.ok(resolve);
    let work = team.ok("diff a");
    has(&work, "+work");
    lacks(&work, "private");
}

#[test]
fn start_catches_up_past_an_edit_outside_the_scope() {
    let team = Team::in_git();
    team.sh("echo old >other; git add other; git commit -qm other");
    let worktree = start(&team);
    team.ok("edit a@latest --scope code --as main");
    worktree.write("other", "stray\n");
    team.sh("echo new >other; git commit -qm new other");
    team.ok("start a --as dev");
    has(&worktree.read("other"), "stray");
    has(&worktree.read("other"), "new");
    let resolve = "resolve a@latest --result done --evidence seen --as dev";
    has(&worktree.refused(4, resolve), "outside the scope: other");
}

#[test]
fn a_worktree_that_a_killed_start_made_keeps_what_was_written_there() {
    let team = Team::in_git();
    team.unchecked().ok("new a");
    team.sh(&format!(
        "mkdir -p ~/stage/bin; ln -s '{PROJECT}/tests/cli/work_sequences/git.sh' ~/stage/bin/git
         export PATH=~/stage/bin:$PATH KILL_AMONG='worktree add' KILL_AT=1 KILL_WHEN=after
         sh -c 'export TEAMCTL_PID=$$; exec teamctl start a --as dev' && exit 1 || true"
    ));
    let worktree = team.at("../项目 one-worktrees/issue-a");
    worktree.write("code", "only-copy\n");
    team.ok("start a --as dev");
    assert_eq!(worktree.read("code"), "only-copy\n");
}
