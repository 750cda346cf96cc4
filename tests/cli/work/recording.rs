//! What `resolve` takes for an issue's work, in a shared checkout and in a worktree.

use super::*;

#[test]
fn committed_and_uncommitted_work_is_recorded_and_the_checkout_is_untouched() {
    let team = project();
    team.ok("new a");
    claim(&team, "a");
    team.sh("echo one > app; git commit -qm part app; git rm -q other
         echo two > staged; git add staged; echo three >> staged; echo four > untracked");
    let before = checkout_state(&team);
    has(&resolve(&team, "a"), "untracked");
    assert_eq!(checkout_state(&team), before);
    assert_eq!(
        work_files(&team, "a"),
        ["app", "other", "staged", "untracked"]
    );
    assert_eq!(in_work(&team, "a", "staged"), "two\nthree");
    assert_eq!(
        team.git("rev-parse refs/teamctl/work/issue-a"),
        team.git(&format!("rev-parse {}", commit_of(&team, "a", "work")))
    );
    team.assert_valid();
}

/// Leaves a modified, a staged, a deleted and an untracked file, all named `private-…`.
fn leave_private_files(team: &Team) {
    team.sh(
        "echo old | tee private-modified > private-deleted; git add -A; git commit -qm more
         echo mine >> private-modified; rm private-deleted
         echo mine | tee private-staged > 'private-letter of mine'; git add private-staged",
    );
}

#[test]
fn what_was_dirty_before_the_claim_is_not_work_and_is_named_nowhere() {
    let team = project();
    leave_private_files(&team);
    team.ok("new a");
    claim(&team, "a");
    team.write("app", "fixed\n");
    lacks(&resolve(&team, "a"), "private-");
    assert_eq!(work_files(&team, "a"), ["app"]);
    pass(&team, "a");
    team.ok("summary Round");
    assert_eq!(team.sh("grep -r private- agent-reports || true"), "");
}

#[test]
fn a_stash_and_a_pop_do_not_turn_earlier_files_into_work() {
    let team = project();
    leave_private_files(&team);
    team.ok("new a");
    claim(&team, "a");
    team.sh("echo fixed > app; git stash -qu; git stash pop -q");
    resolve(&team, "a");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn a_file_that_was_dirty_and_has_changed_since_is_work() {
    let team = project();
    team.write("app", "begun\n");
    team.ok("new a");
    claim(&team, "a");
    team.write("app", "ended\n");
    resolve(&team, "a");
    assert_eq!(in_work(&team, "a", "app"), "ended");
}

#[test]
fn two_holders_in_one_checkout_each_record_their_own_files() {
    let team = project();
    team.all("new a --scope app\nnew b --scope other\nnew c");
    for id in ["a", "b", "c"] {
        claim(&team, id);
    }
    team.sh("echo a > app; echo b > other; git commit -qm b other; echo c > third");
    for (id, file) in [("c", "third"), ("a", "app"), ("b", "other")] {
        resolve(&team, id);
        assert_eq!(work_files(&team, id), [file]);
    }
}

#[test]
fn an_issue_without_a_scope_does_not_take_what_another_has_recorded() {
    let team = project();
    team.all("new a --scope app\nnew b");
    claim(&team, "a");
    claim(&team, "b");
    team.sh("echo a > app; echo b > other");
    resolve(&team, "a");
    resolve(&team, "b");
    assert_eq!(work_files(&team, "b"), ["other"]);
}

#[test]
fn rejected_work_in_a_shared_checkout_is_still_the_issues_own() {
    let team = project();
    team.ok("new a");
    claim(&team, "a");
    team.write("app", "first\n");
    resolve(&team, "a");
    team.ok("verify a@latest --fail --evidence 'other is not fixed' --as test");
    team.write("other", "second\n");
    resolve(&team, "a");
    assert_eq!(work_files(&team, "a"), ["app", "other"]);
}

#[test]
fn a_worktree_that_an_agents_client_made_inside_the_project_is_not_work() {
    let team = project();
    team.ok("new a");
    claim(&team, "a");
    team.sh("git worktree add -q .claude/worktrees/side; echo fixed > app");
    resolve(&team, "a");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn the_ledger_the_settings_and_run_logs_are_never_work() {
    let team = project();
    team.ok("new a");
    claim(&team, "a");
    team.sh("echo fixed > app; echo '# mine' >> .teamctl/config.toml
         mkdir -p .agent-runs; echo log > .agent-runs/log
         git add -A; git add -f .agent-runs/log; git commit -qm everything");
    resolve(&team, "a");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn names_modes_and_bytes_are_recorded_as_they_are() {
    let team = project();
    team.ok("new a");
    let script = r"chmod +x app; mv other ./-moved; printf '\0\377\r\n' > '数据 [1]*'; : > ':!x'";
    verified(&team, "a", script);
    team.ok("land a");
    team.sh("test -x app -a -f ./-moved -a ! -e other -a -f ':!x'");
    assert_eq!(team.files()["数据 [1]*"], b"\0\xff\r\n");
    assert_eq!(team.git("status --porcelain"), "");
}

#[test]
fn a_change_outside_the_scope_is_refused_by_name_in_a_worktree() {
    let team = project();
    team.ok("new a --scope app");
    let tree = start(&team, "a");
    tree.sh("echo fixed > app; echo x > deploy.sh; git add -A; git commit -qm both");
    has(&tree.refused(4, &resolving("a")), "deploy.sh");
    let hiding = format!("{} --changed app", resolving("a"));
    has(&tree.refused(4, &hiding), "deploy.sh");
    assert_eq!(team.report("a")["status"], "assigned");

    tree.git("rm -q deploy.sh");
    resolve(&tree, "a");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn a_change_inside_another_holders_scope_is_refused_by_name() {
    let team = project();
    team.all("new a\nnew b --scope other");
    claim(&team, "b");
    let tree = start(&team, "a");
    tree.sh("echo a | tee app > other");
    has(&tree.refused(4, &resolving("a")), "other");
}

#[test]
fn resolving_from_the_main_checkout_records_the_issues_worktree() {
    let team = project();
    team.ok("new a --check 'grep -q fixed app'");
    start(&team, "a").write("app", "fixed\n");
    team.write("other", "mine\n");
    team.ok("resolve a@latest --result done --run-checks --as dev --agent a");
    assert_eq!(work_files(&team, "a"), ["app"]);
}

#[test]
fn what_a_worker_merged_or_rebased_onto_is_not_its_work() {
    for update in ["git merge -q --no-edit main", "git rebase -q main"] {
        let team = project();
        team.ok("new a --scope app");
        let tree = start(&team, "a");
        team.sh("echo later > other; git commit -qm later other");
        tree.sh(&format!("echo fixed > app; git commit -qam fix; {update}"));
        resolve(&tree, "a");
        assert_eq!(work_files(&team, "a"), ["app"], "{update}");
    }
}

#[test]
fn with_no_change_there_is_no_work_and_all_else_goes_on() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified_in_place(&team, "a", "true");
    assert!(team.report("a")["work"].is_null());
    assert_eq!(team.ids("list --ready"), ["issue-b"]);
    team.ok("archive a");
}

#[test]
fn a_repository_with_no_commit_or_no_identity_does_not_stop_an_issue() {
    let unborn = Team::new();
    unborn.git("init -q");
    let nameless = project();
    nameless.sh("rm ~/.gitconfig; git config user.useConfigOnly true");
    for team in [unborn, nameless] {
        team.all("new a\nnew b --depends-on a");
        verified_in_place(&team, "a", "echo fixed > app");
        assert_eq!(team.ids("list --ready"), ["issue-b"]);
        team.ok("archive a");
    }
}

#[test]
fn a_commit_that_holds_the_work_and_a_stray_is_refused_in_a_shared_checkout_too() {
    let team = project();
    team.ok("new a --scope app");
    claim(&team, "a");
    team.sh(
        "echo fixed > app; touch deploy.sh; git add deploy.sh; git commit -qm both app deploy.sh",
    );
    has(&team.refused(4, &resolving("a")), "deploy.sh");
}

#[test]
fn line_ends_and_filters_are_applied_as_git_add_would() {
    let team = project();
    team.write(".gitattributes", "app text eol=crlf\nother filter=upper\n");
    team.sh("git config filter.upper.clean 'tr a-z A-Z'; git add --renormalize .");
    team.commit();
    team.ok("new a");
    verified(&team, "a", r"printf 'fixed\r\n' > app; echo fixed > other");
    team.ok("land a");
    assert_eq!(team.git("show HEAD:app HEAD:other"), "fixed\nFIXED");
    assert!(!team.exists(&worktree_path("a")));
}
