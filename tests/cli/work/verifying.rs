//! `verify` judges the recorded work, wherever it is called from.

use super::*;
use crate::worktrees::worktree;

const VERIFY: &str = "verify a@latest --pass --run-checks --as test";

/// Ways to leave work where the main checkout does not have it. Each does `a` and resolves it.
const LAYOUTS: [fn(&Team); 5] = [
    |team| fix(&worktree(team, "side"), "true"),
    |team| {
        team.git("switch -q --detach");
        fix(team, "git commit -qm fix app");
        team.git("switch -q main");
    },
    |team| {
        fix(&worktree(team, "side"), "true");
        team.sh("git worktree remove --force ../side; git branch -qD side");
        team.git("gc -q --prune=now");
    },
    |team| {
        team.git("switch -qc side");
        fix(team, "git commit -qm fix app");
        team.git("switch -q main");
    },
    |team| {
        fix(team, "true");
        team.git("stash -q -- app");
    },
];

fn fix(team: &Team, then: &str) {
    claim(team, "a");
    team.sh(&format!("echo fixed > app; {then}"));
    resolve(team, "a");
}

#[test]
fn commands_run_on_the_work_wherever_it_was_left() {
    for (number, layout) in LAYOUTS.iter().enumerate() {
        let team = project();
        team.ok("new a --check 'cat app > ~/seen'");
        layout(&team);
        team.sh("rm ~/seen");
        let before = checkout_state(&team);
        team.ok(VERIFY);
        assert_eq!(team.read("../seen"), "fixed\n", "layout {number}");
        assert_eq!(checkout_state(&team), before, "layout {number}");
    }
}

#[test]
fn work_that_is_only_in_another_clone_is_refused_until_it_is_fetched() {
    let team = project();
    team.ok("new a --check 'cat app >> ~/seen'");
    resolved(&team, "a", "echo fixed > app");
    team.commit();
    team.sh("rm ~/seen");
    team.git("clone -q --no-local --single-branch . ../clone");
    let clone = team.at("../clone");
    has(&clone.refused(4, VERIFY), "refs/teamctl/work/issue-a");
    assert!(!team.exists("../seen"));

    clone.git("fetch -q origin refs/teamctl/work/issue-a");
    clone.ok(VERIFY);
    // The old code follows, for the grade.
    assert_eq!(team.read("../seen"), "fixed\nold\n");
}

#[test]
fn a_check_that_passes_only_without_the_work_does_not_verify_it() {
    let team = project();
    team.ok("new a");
    resolved(&team, "a", "echo broken > app");
    exits(
        &team,
        1,
        "verify a@latest --pass --run 'grep -q old app' --as test",
    );
    assert!(!is_verified(&team, "a"));
}

#[test]
fn work_in_the_callers_checkout_is_checked_there() {
    let team = project();
    team.sh("echo installed >> .gitignore; git commit -qam ignore; touch installed");
    team.ok("new a --check 'test -f installed && grep -q fixed app'");
    fix(&team, "true");
    team.ok(VERIFY);
    assert!(is_verified(&team, "a"));
}

#[test]
fn a_touch_up_in_the_worktree_becomes_new_work_and_an_added_file_does_not() {
    let team = project();
    team.ok("new a --check 'grep -q fixed app'");
    let tree = resolved(&team, "a", "echo fixed > app");
    tree.sh("echo polished >> app; echo only-copy > credentials.json");
    has(&said(&tree, VERIFY), "app");
    assert_eq!(work_files(&team, "a"), ["app"]);

    has(&said(&team, "land a"), "credentials.json");
    assert_eq!(team.git("show HEAD:app"), "fixed\npolished");
    assert!(!was_committed(&team, "credentials.json"));
    assert_eq!(tree.read("credentials.json"), "only-copy\n");
}

#[test]
fn removing_or_restoring_a_file_is_a_touch_up_too() {
    let team = project();
    team.ok("new a");
    let tree = resolved(&team, "a", "echo fixed | tee app other > debug.log");
    tree.sh("rm debug.log; git checkout -q other");
    has(&pass(&tree, "a"), "debug.log, other");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn a_touch_up_outside_the_scope_is_refused_by_name() {
    let team = project();
    team.ok("new a --scope app --check true");
    let tree = resolved(&team, "a", "echo fixed > app");
    tree.write("other", "touched\n");
    has(&tree.refused(4, VERIFY), "other");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn a_file_that_the_verifier_added_cannot_make_a_check_pass_for_good() {
    let team = project();
    team.ok("new a --check 'test -f needed -o -f ~/needed'");
    let tree = resolved(&team, "a", "echo fixed > app; touch ~/needed");
    tree.sh("mv ~/needed .");
    tree.run(VERIFY);
    assert_ne!(team.run("land a").code, 0);
    assert_eq!(team.read("app"), "old\n");
}

#[test]
fn an_edit_after_verification_does_not_land_and_is_not_lost() {
    let team = project();
    team.ok("new a");
    let tree = verified(&team, "a", "echo fixed > app");
    tree.sh("echo unreviewed >> app");
    team.ok("land a");
    assert_eq!(team.read("app"), "fixed\n");
    assert_eq!(tree.read("app"), "fixed\nunreviewed\n");
}

#[test]
fn what_one_check_left_behind_does_not_reach_the_next_issues_check() {
    let team = project();
    team.ok("new a");
    team.ok("new b --check 'test ! -e litter -a ! -e made && grep -q old other'");
    resolved(&team, "a", "touch made");
    resolved(&team, "b", "echo fixed > app");
    team.ok("verify a@latest --pass --run 'touch litter; echo spoiled > other' --as test");
    team.ok("verify b@latest --pass --run-checks --as test");
}
