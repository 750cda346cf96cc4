//! `[workspace]`: where worktrees go, and what makes them usable.

use super::*;

/// A project that ignores `.env` and `installed/`, with these `[workspace]` settings.
fn prepared(settings: &str) -> Team {
    let team = project();
    team.settings(&format!("[workspace]\n{settings}\n"));
    team.sh("printf '.env\\ninstalled/\\n' >> .gitignore; echo MODE=test > .env");
    team.commit();
    team
}

const SETUP: &str = "setup = 'mkdir -p installed; cp app installed/app; echo >> ~/setups'";

#[test]
fn dir_says_where_worktrees_go() {
    let team = prepared("dir = '../elsewhere'");
    team.ok("new a");
    assert_eq!(start(&team, "a").root, team.at("../elsewhere/issue-a").root);
}

#[test]
fn worktrees_inside_the_project_are_not_taken_for_work() {
    let team = prepared("dir = 'trees'");
    team.all("new a\nnew b");
    claim(&team, "b");
    start(&team, "a");
    team.write("other", "fixed\n");
    resolve(&team, "b");
    assert_eq!(work_files(&team, "b"), ["other"]);
}

#[test]
fn what_copy_and_setup_make_is_there_for_work_and_checks_and_then_goes() {
    let team = prepared(&format!("copy = ['.env']\n{SETUP}"));
    team.ok("new a --check 'test -f .env -a -f installed/app'");
    has(&said(&team, "start a --as dev --agent a"), "cp app");
    let tree = team.at(&worktree_path("a"));
    tree.sh("test -f .env -a -f installed/app; echo fixed > app");
    resolve(&tree, "a");
    assert_eq!(work_files(&team, "a"), ["app"]);
    team.all("verify a@latest --pass --run-checks --as test\nland a");
    assert!(!team.exists(&worktree_path("a")));
    assert_eq!(team.read(".env"), "MODE=test\n");
}

#[test]
fn what_copy_and_setup_make_is_not_work_even_if_git_does_not_ignore_it() {
    let team = prepared("copy = ['local.toml']\nsetup = 'echo made > generated'");
    team.write("local.toml", "mine");
    team.ok("new a");
    resolved(&team, "a", "test -f local.toml; echo fixed > app");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn a_copied_file_that_was_edited_is_not_deleted() {
    let team = prepared("copy = ['.env']");
    team.ok("new a");
    verified(&team, "a", "echo fixed > app; echo only-copy >> .env");
    has(&said(&team, "land a"), ".env");
    assert!(survives(&team, "only-copy"));
    assert_eq!(team.read(".env"), "MODE=test\n");
}

#[test]
fn worktreeinclude_is_read_as_gitignore_patterns() {
    let team = prepared("");
    team.write(".worktreeinclude", "# local files\n.env\ninstalled/*.key\n");
    team.sh("mkdir installed api; touch installed/a.key installed/large api/.env");
    team.ok("new a");
    start(&team, "a").sh("test -f .env -a -f api/.env -a -f installed/a.key
         test ! -e installed/large");
}

#[test]
fn a_run_prepares_its_worktrees_and_asks_about_setup_first() {
    let team = prepared("");
    team.write(".worktreeinclude", ".env\n");
    let work = "test -f .env -a -f installed/app && echo fixed > app";
    agent(&team, work, &format!("[workspace]\n{SETUP}"));
    team.ok("new a --check 'test -f .env -a -f installed/app'");
    has(&team.refused(2, "run"), "cp app installed/app");
    assert!(!team.exists("../setups"));
    team.ok("run --yes");
    assert_eq!((calls(&team, "a"), integrated(&team)), (1, lines("app")));
}

#[test]
fn a_verify_that_runs_no_command_runs_no_setup() {
    let team = prepared(SETUP);
    team.ok("new a");
    verified(&team, "a", "echo fixed > app");
    team.ok("diff a");
    assert_eq!(team.read("../setups"), "\n");
}

#[test]
fn a_setup_that_fails_says_why_and_is_tried_again() {
    let team = prepared("setup = 'cat ~/registry > installed-from'");
    team.ok("new a");
    let failed = team.run("start a --as dev --agent a");
    assert_ne!(failed.code, 0);
    has(&failed.err, "No such file");
    team.write("../registry", "up");
    assert_eq!(start(&team, "a").read("installed-from"), "up");
}

#[test]
fn setup_comes_from_the_main_checkout_and_not_from_the_work() {
    let team = prepared(SETUP);
    team.ok("new a --check true");
    let tree = start(&team, "a");
    tree.settings("[workspace]\nsetup = 'touch ~/from-the-worker'\n");
    tree.write("app", "fixed\n");
    resolve(&tree, "a");
    tree.ok("verify a@latest --pass --run-checks --as test");
    tree.ok("land a");
    assert!(!team.exists("../from-the-worker"));
    has(&team.read(".teamctl/config.toml"), SETUP);
}

#[test]
fn a_check_that_fails_only_in_a_fresh_worktree_points_to_the_settings() {
    let team = prepared("");
    team.ok("new a --check 'test -f .env'");
    verified_in_place(&team, "a", "echo fixed > app");
    has(&exits(&team, 1, "land a"), "[workspace]");
}

#[test]
fn the_checking_worktree_is_reused_so_that_builds_stay_warm() {
    let team = prepared("");
    let build = "mkdir -p installed; echo built >> installed/log; cp installed/log ~/builds";
    for id in ["a", "b"] {
        team.ok(&format!("new {id} --check '{build}'"));
        verified_in_place(&team, id, &format!("touch {id}"));
        team.ok(&format!("land {id}"));
    }
    // Each issue is built there once for its grade, and once to land.
    assert_eq!(team.read("../builds"), "built\n".repeat(4));
}

#[test]
fn submodules_are_there_before_setup_and_for_checks() {
    let team = project_with_submodule();
    let settings = "[workspace]\nsetup = 'test -f lib/code'";
    agent(&team, "cp lib/code made", settings);
    team.ok("new a --check 'cmp lib/code made'");
    team.ok("run --yes");
    assert_eq!((calls(&team, "a"), integrated(&team)), (1, lines("made")));
    team.ok("land a");
    assert!(!team.exists(&worktree_path("a")));
}

#[test]
fn no_folder_above_a_check_is_the_main_checkout() {
    let team = prepared("");
    agent(&team, "echo fixed > app", "");
    let look_up = "until [ -f .env ]; do [ \"$PWD\" != / ] || exit 1; cd ..; done";
    team.ok(&format!("new a --check '{look_up}'"));
    exits(&team, 1, "run --yes");
    assert!(!is_verified(&team, "a"));
}
