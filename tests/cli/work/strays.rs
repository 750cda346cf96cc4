//! What git does not simply commit. Each lands, or is kept and named.

use super::*;

/// Runs one issue whose agent does `body`, and gives all that was said of it.
fn run_one(team: &Team, body: &str, flags: &str) -> String {
    agent(team, body, "");
    team.ok(&format!("new a {flags}"));
    let ran = team.run("run --yes");
    assert!([0, 1].contains(&ran.code), "{ran:?}");
    ran.out + &ran.err + &last_brief(team, "a")
}

const SCAFFOLD: &str = "git init -q web; echo only-copy > web/index.js";
const SCAFFOLD_COMMIT: &str = "git -C web add -A; git -C web commit -qm scaffold";

#[test]
fn the_files_of_a_nested_repository_land_as_files() {
    for then in ["true", SCAFFOLD_COMMIT] {
        let team = project();
        let body = format!("{SCAFFOLD}; {then}");
        run_one(&team, &body, "--scope web --check 'test -f web/index.js'");
        assert_eq!(integrated(&team), ["web/index.js"], "{then}");
        team.ok("land a");
        assert_eq!(team.read("web/index.js"), "only-copy\n");
    }
}

#[test]
fn a_nested_repository_that_the_worker_committed_lands_as_files_too() {
    let team = project();
    team.ok("new a");
    let script = format!("{SCAFFOLD}; {SCAFFOLD_COMMIT}; git add -A; git commit -qm web");
    verified(&team, "a", &script);
    team.ok("land a");
    assert_eq!(team.read("web/index.js"), "only-copy\n");
}

#[test]
fn an_edit_in_a_submodule_is_kept_and_named_and_verifies_nothing() {
    let team = project_with_submodule();
    let body = "echo only-copy > lib/code";
    let said = run_one(&team, body, "--check 'grep -q ^only lib/code'");
    has(&said, "submodule");
    assert!(!is_verified(&team, "a"));
    assert_eq!(team.at(&worktree_path("a")).read("lib/code"), "only-copy\n");
}

#[test]
fn a_commit_that_only_the_worktrees_submodule_has_is_never_lost() {
    let team = project_with_submodule();
    team.ok("new a");
    let tree = start(&team, "a");
    tree.sh("echo only-copy > lib/code; git -C lib commit -qam inner");
    has(&tree.refused(4, &resolving("a")), "lib");
    team.ok("drop a@latest --reason unwanted --as main");
    team.run("land --all");
    assert_eq!(tree.read("lib/code"), "only-copy\n");
}

#[test]
fn a_submodule_that_moved_to_a_published_commit_lands() {
    let team = project_with_submodule();
    team.sh("echo newer > ../lib/code; git -C ../lib commit -qam newer");
    team.ok("new a --check 'grep -q newer lib/code'");
    verified(&team, "a", "git submodule --quiet update --remote");
    team.ok("land a");
    assert_eq!(
        team.git("rev-parse HEAD:lib"),
        team.git("-C ../lib rev-parse HEAD")
    );
}

const IGNORED_SOURCE: &str =
    "mkdir -p src/lib; echo only-copy > src/lib/util.js; touch src/main.js";

#[test]
fn an_ignored_file_that_the_worker_made_is_kept_and_named() {
    let team = project();
    team.sh("echo lib/ >> .gitignore");
    run_one(&team, IGNORED_SOURCE, "--scope src --check true");
    assert_eq!(integrated(&team), ["src/main.js"]);
    has(&said(&team, "land a"), "src/lib");
    assert!(survives(&team, "only-copy"));
}

#[test]
fn a_check_that_fails_for_want_of_an_ignored_file_names_it() {
    let team = project();
    team.sh("echo lib/ >> .gitignore");
    run_one(&team, IGNORED_SOURCE, "--check 'test -f src/*/*.js'");
    assert!(!is_verified(&team, "a"));
    has(&last_brief(&team, "a"), "src/lib");
    assert!(survives(&team, "only-copy"));
}

#[test]
fn what_the_main_checkout_ignores_is_never_committed() {
    for then in ["true", "git add -f .env; git commit -qm env"] {
        let team = project();
        agent(&team, &format!("echo theirs | tee app > .env; {then}"), "");
        team.ok("new a --check true");
        team.sh("echo .env >> .gitignore; echo mine > .env");
        team.ok("run --yes");
        assert_eq!(integrated(&team), ["app"], "{then}");
        team.ok("land a");
        assert_eq!(team.read(".env"), "mine\n");
    }
}

#[test]
fn a_tracked_file_that_an_ignore_rule_matches_is_still_work() {
    let team = project();
    team.sh("echo app >> .gitignore; git commit -qam ignore");
    team.ok("new a");
    resolved(&team, "a", "echo fixed > app");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn a_link_that_leaves_the_worktree_is_not_committed() {
    for target in ["\"$main/packages\"", "'../../项目 one/packages'"] {
        let team = project();
        team.sh("echo packages/ >> .gitignore; mkdir packages; echo installed > packages/a.js");
        let body = format!("ln -sn {target} packages; ln -s app inner; true");
        has(&run_one(&team, &body, "--check true"), "packages");
        assert_eq!(integrated(&team), ["inner"]);
        team.ok("land a");
        assert_eq!(team.read("packages/a.js"), "installed\n");
        assert_eq!(team.sh("readlink inner"), "app\n");
    }
}

#[test]
fn work_on_a_branch_that_the_worker_made_is_carried_over() {
    for body in [
        "git switch -qc feature; echo only-copy > made",
        "git switch -qc feature; echo only-copy > made; git add made; git commit -qm made",
        "git switch -q --detach; echo only-copy > made; git add made; git commit -qm made",
    ] {
        let team = project();
        run_one(&team, body, "--check 'test -f made'");
        assert_eq!((calls(&team, "a"), integrated(&team)), (1, lines("made")));
    }
}

#[test]
fn a_private_branch_that_the_worker_switched_to_is_neither_taken_nor_moved() {
    let team = project();
    team.sh(
        "git switch -qc private; touch diary; git add diary; git commit -qm diary
         git switch -q main",
    );
    let private = team.git("rev-parse private");
    let body = "git switch -q private; echo only-copy > made";
    run_one(&team, body, "--check 'test -f made'");
    team.run("land --all");
    assert!(!team.exists("diary"));
    assert!(survives(&team, "only-copy"));
    assert_eq!(team.git("rev-parse private"), private);
}

#[test]
fn commits_that_the_worker_left_on_the_issues_branch_are_not_deleted() {
    let team = project();
    team.ok("new a");
    let script = "echo only-copy > other; git commit -qam first
        git switch -qc second-try HEAD~; echo fixed > app";
    verified(&team, "a", script);
    team.ok("land a");
    assert!(survives(&team, "only-copy"));
}

#[test]
fn a_change_outside_the_scope_is_undone_and_kept_as_a_patch() {
    let team = project();
    let body = "echo fixed > app; [ $call = 2 ] || echo only-copy | tee other > stray";
    run_one(&team, body, "--scope app --check true");
    has(&last_brief(&team, "a"), "other, stray");
    assert_eq!(integrated(&team), ["app"]);
    team.sh("git apply \"$(find .agent-runs -name '*.patch')\"");
    assert_eq!(
        team.read("other") + &team.read("stray"),
        "only-copy\n".repeat(2)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf8_is_kept_and_named() {
    let team = project();
    team.ok("new a");
    let tree = start(&team, "a");
    tree.sh(r#"echo fixed > app; echo only-copy > "$(printf 'caf\351')""#);
    has(&resolve(&tree, "a"), "caf");
    pass(&team, "a");
    has(&said(&team, "land a"), "caf");
    tree.sh("grep -q only-copy caf*");
}

#[test]
fn a_worktree_that_the_worker_made_inside_its_own_is_not_deleted() {
    let team = project();
    team.ok("new a");
    let script = "echo fixed > app; git worktree add -q inner; echo only-copy > inner/other";
    verified(&team, "a", script);
    has(&said(&team, "land a"), "inner");
    assert!(survives(&team, "only-copy") && !team.exists("inner"));
}

#[test]
fn a_change_that_the_worker_hid_from_git_is_not_deleted() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let team = project();
        team.ok("new a");
        let hide = format!("git update-index {flag} other; echo only-copy > other");
        verified(&team, "a", &format!("echo fixed > app; {hide}"));
        has(&said(&team, "land a"), "other");
        assert!(survives(&team, "only-copy"), "{flag}");
    }
}

#[test]
fn an_edit_of_the_settings_in_a_worktree_is_kept_and_named() {
    let team = project();
    team.settings("max_attempts = 2\n");
    team.commit();
    team.ok("new a");
    let script = "echo fixed > app; echo '# only-copy' >> .teamctl/config.toml";
    verified(&team, "a", script);
    has(&said(&team, "land a"), ".teamctl/config.toml");
    lacks(&team.read(".teamctl/config.toml"), "only-copy");
    assert!(survives(&team, "only-copy"));
}
