//! `land`: one checked commit an issue, on the user's branch.

use super::*;

#[test]
fn an_issue_lands_as_one_commit_and_the_ledger_follows_in_another() {
    let team = project();
    team.ok("new 'Fix the app' --slug a --check 'grep -q fixed app'");
    let script = "echo half > app; git commit -qam one; echo fixed > app; echo new > made";
    verified(&team, "a", script);
    let before = team.git("rev-parse HEAD");
    has(&said(&team, "land a"), "grep -q fixed app");

    assert_eq!(team.git(&format!("rev-list --count {before}..")), "2");
    assert_eq!(team.git("show --format= --name-only HEAD~"), "app\nmade");
    assert_eq!(
        team.git("log -1 --format='%s, %an, %cn' HEAD~"),
        "Fix the app, Test, Test"
    );
    assert_eq!(trailers(&team, "HEAD"), ["issue-a"]);
    assert!(changed(&team, "HEAD~ HEAD").is_empty());
    assert!(
        team.git("rev-parse HEAD~")
            .starts_with(&commit_of(&team, "a", "landed"))
    );
    assert_eq!(team.git("status --porcelain"), "");
    assert_eq!(
        team.git("for-each-ref refs/teamctl/work refs/heads/teamctl/issue-a"),
        ""
    );
    assert!(!team.exists(&worktree_path("a")));
    team.assert_valid();
}

#[test]
fn only_verified_work_lands_and_only_once() {
    let team = project();
    team.all("new a\nnew b");
    resolved(&team, "a", "echo more >> app");
    team.refused(4, "land a");
    team.refused(4, "land b");
    pass(&team, "a");
    team.ok("land a");
    let before = checkout_state(&team);
    team.run("land a");
    team.run("land --all");
    assert_eq!(checkout_state(&team), before);
}

#[test]
fn all_lands_what_is_verified_with_dependencies_first() {
    let team = project();
    team.all("new z\nnew a --depends-on z --priority high\nnew waiting");
    verified(&team, "z", "echo z >> app");
    verified(&team, "a", "echo a >> app");
    resolved(&team, "waiting", "echo unverified > other");
    team.refused(4, "land a");
    team.ok("land --all");
    assert_eq!(trailers(&team, "HEAD"), ["issue-z", "issue-a"]);
    assert_eq!(team.git("rev-list --count HEAD"), "4");
    assert_eq!(team.read("app") + &team.read("other"), "old\nz\na\nold\n");
}

#[test]
fn named_issues_land_with_dependencies_first() {
    let team = project();
    team.all("new z\nnew a --depends-on z");
    verified(&team, "z", "echo z >> app");
    verified(&team, "a", "echo a >> app");
    team.ok("land a z");
    assert_eq!(trailers(&team, "HEAD"), ["issue-z", "issue-a"]);
}

#[test]
fn the_users_own_changes_stay_as_they_are_and_nothing_is_pushed() {
    let team = project();
    team.sh(
        "git init -q --bare ../remote; git remote add origin ../remote
         git push -qu origin main",
    );
    team.ok("new a");
    verified(&team, "a", "echo fixed > app");
    team.sh("echo staged > other; git add other; echo more >> other; echo mine > notes");
    team.ok("land a");
    assert_eq!(team.git("status --porcelain"), "MM other\n?? notes");
    assert_eq!(team.git("show :other"), "staged");
    assert_eq!(changed(&team, "origin/main HEAD"), ["app"]);
    assert_eq!(team.git("-C ../remote rev-list --count --all"), "1");
}

#[test]
fn a_file_of_the_users_that_is_in_the_way_is_never_overwritten() {
    for (code, file, mine) in [
        (3, "app", "echo mine > app"),
        (3, "made", "echo mine > made"),
        (
            4,
            "made",
            "echo made >> .git/info/exclude; echo mine > made",
        ),
    ] {
        let team = project();
        team.ok("new a");
        verified(&team, "a", "echo theirs | tee app > made");
        team.sh(mine);
        let before = checkout_state(&team);
        has(&team.refused(code, "land a"), file);
        assert_eq!(checkout_state(&team), before);
        assert_eq!(team.read(file), "mine\n");
    }
}

#[test]
fn work_in_place_moves_the_branch_and_only_its_own_index_entries() {
    let team = project();
    team.sh("echo staged > other; git add other; echo more >> other; echo mine > notes");
    team.ok("new a --check 'grep -q fixed app'");
    verified_in_place(&team, "a", "echo fixed > app; echo new > made");
    team.sh("echo later >> app");
    team.ok("land a");
    assert_eq!(changed(&team, "HEAD~2 HEAD"), ["app", "made"]);
    assert_eq!(team.git("show HEAD:app"), "fixed");
    assert_eq!(team.read("app"), "fixed\nlater\n");
    assert_eq!(team.git("status --porcelain"), " M app\nMM other\n?? notes");
}

#[test]
fn two_issues_in_place_on_one_file_land_as_two_commits() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified_in_place(&team, "a", "echo a >> app");
    verified_in_place(&team, "b", "echo b >> app");
    team.ok("land --all");
    assert_eq!(trailers(&team, "HEAD"), ["issue-a", "issue-b"]);
    assert_eq!(team.git("show HEAD~2:app"), "old\na");
    assert_eq!(team.git("show HEAD:app"), "old\na\nb");
    assert_eq!(team.git("status --porcelain"), "");
}

#[test]
fn work_that_the_user_committed_is_not_committed_again() {
    let team = project();
    team.ok("new a");
    verified_in_place(&team, "a", "echo more >> app; git commit -qm mine app");
    let before = team.git("rev-parse HEAD");
    team.run("land --all");
    assert!(changed(&team, &format!("{before} HEAD")).is_empty());
    assert!(trailers(&team, "HEAD").is_empty());
    assert!(before.starts_with(&commit_of(&team, "a", "landed")));
}

#[test]
fn called_in_the_issues_worktree_it_lands_on_the_main_checkouts_branch() {
    let team = project();
    team.ok("new a");
    let tree = verified(&team, "a", "echo fixed > app");
    tree.ok("land a");
    assert_eq!(team.git("show main:app"), "fixed");
    assert_eq!(team.git("status --porcelain"), "");
}

#[test]
fn a_conflict_is_named_and_can_be_settled_in_the_worktree() {
    let team = project();
    team.all("new a\nnew b");
    verified(&team, "a", "echo theirs > app");
    verified(&team, "b", "echo fixed > other");
    team.sh("echo mine > app; git commit -qm mine app");
    has(&exits(&team, 3, "land --all"), "app");
    assert_eq!(trailers(&team, "HEAD"), ["issue-b"]);
    assert_eq!(team.read("app"), "mine\n");

    team.ok("reopen a@latest --reason conflict --as main");
    verified(&team, "a", "grep -q '<<<' app; echo both > app");
    team.ok("land a");
    assert_eq!(team.git("show HEAD:app"), "both");
}

#[test]
fn checks_run_on_the_merged_result_and_a_failure_lands_nothing() {
    let team = project();
    team.ok("new a --check 'grep -q old other'");
    let tree = verified(&team, "a", "echo fixed > app");
    team.sh("echo later > other; git commit -qm later other");
    let before = team.git("rev-parse HEAD");
    has(&exits(&team, 1, "land a"), "grep -q old other");
    assert!(changed(&team, &format!("{before} HEAD")).is_empty());
    assert_eq!(tree.read("app"), "fixed\n");
}

#[test]
fn what_the_user_amended_away_does_not_come_back() {
    let team = project();
    team.sh("echo key > secret; echo kept > kept; git add -A; git commit -qm oops");
    team.ok("new a");
    verified(&team, "a", "echo fixed > app");
    team.sh("git rm -q secret; git commit -q --amend -m better");
    team.ok("land a");
    assert_eq!(team.git("log --format=%h -- secret"), "");
    assert_eq!(team.read("app"), "fixed\n");
}

#[test]
fn a_commit_that_the_user_makes_during_the_checks_is_kept() {
    let team = project();
    let commit = "cd ~/*one; git diff --quiet other || git commit -qm meanwhile other";
    team.ok(&format!("new a --check '{commit}'"));
    verified_in_place(&team, "a", "echo fixed > app");
    team.write("other", "mine\n");
    team.ok("land a");
    assert_eq!(team.git("show HEAD:other HEAD:app"), "mine\nfixed");
    assert_eq!(trailers(&team, "HEAD"), ["issue-a"]);
}

#[test]
fn nothing_lands_in_the_middle_of_the_users_merge() {
    let team = project();
    team.ok("new a");
    verified_in_place(&team, "a", "echo fixed > app");
    team.sh(
        "git switch -qc side; echo side > other; git commit -qm side other
         git switch -q main; git merge -q --no-ff --no-commit side",
    );
    let before = checkout_state(&team);
    team.refused(6, "land a");
    assert_eq!(checkout_state(&team), before);
}

#[test]
fn a_hook_that_refuses_stops_the_landing() {
    for hook in ["pre-commit", "commit-msg"] {
        let team = project();
        team.ok("new a");
        verified(&team, "a", "echo fixed > app");
        let path = format!(".git/hooks/{hook}");
        let refuse = "git diff --cached --quiet app || { echo 'lint says no' >&2; exit 1; }";
        script(&team, &path, refuse);
        has(&exits(&team, 1, "land a"), "lint says no");
        assert_eq!(team.git("show HEAD:app"), "old");
    }
}

#[test]
fn hooks_come_from_the_main_checkout_and_not_from_the_work() {
    let team = project();
    script(&team, "hooks/pre-commit", "echo main >> ~/ran");
    team.commit();
    team.sh("git config core.hooksPath hooks; rm -f ~/ran");
    team.ok("new a");
    let tree = start(&team, "a");
    let replaced = "git diff --cached --quiet hooks || echo worker >> ~/ran";
    script(&tree, "hooks/pre-commit", replaced);
    resolve(&tree, "a");
    pass(&team, "a");
    team.ok("land a");
    assert_eq!(team.read("../ran"), "main\n");
}

#[test]
fn commits_are_signed_when_the_user_signs() {
    let team = project();
    let signer = "cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2
        printf '%s\\n' '-----BEGIN PGP SIGNATURE-----' mock '-----END PGP SIGNATURE-----'";
    script(&team, "../signer", signer);
    team.sh("git config commit.gpgSign true; git config gpg.program ~/signer");
    team.ok("new a");
    verified(&team, "a", "echo fixed > app");
    team.ok("land a");
    for commit in ["HEAD", "HEAD~"] {
        has(&team.git(&format!("cat-file commit {commit}")), "gpgsig");
    }
}

#[test]
fn a_signer_that_fails_lands_nothing_and_rejects_nothing() {
    let team = project();
    team.sh("git config commit.gpgSign true; git config gpg.program false");
    team.ok("new a");
    verified(&team, "a", "echo fixed > app");
    let before = checkout_state(&team);
    assert_ne!(team.run("land a").code, 0);
    assert_eq!(checkout_state(&team), before);
    assert!(is_verified(&team, "a"));
}

#[test]
fn at_records_a_landing_that_cannot_be_detected() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified(&team, "a", "echo fixed > app");
    team.sh("echo 'fixed, in my words' > app; git commit -qm rewritten app");
    let rewritten = team.git("rev-parse HEAD");
    team.refused(4, "archive a");
    assert_ne!(team.run("land a --at no-such-commit").code, 0);

    team.ok("land a --at HEAD");
    assert!(rewritten.starts_with(&commit_of(&team, "a", "landed")));
    assert_eq!(team.read("app"), "fixed, in my words\n");
    claim(&team, "b");
    team.ok("archive a");
}

#[test]
fn a_file_and_a_folder_can_take_each_others_place() {
    let swap = "rm -r app folder; mkdir app; echo new | tee app/inner > folder";
    for is_in_place in [false, true] {
        let team = project();
        team.sh("mkdir folder; touch folder/inner; git add folder; git commit -qm folder");
        team.ok("new a");
        if is_in_place {
            verified_in_place(&team, "a", swap);
        } else {
            verified(&team, "a", swap);
        }
        team.ok("land a");
        assert_eq!(team.git("show HEAD:app/inner HEAD:folder"), "new\nnew");
        assert_eq!(team.git("status --porcelain"), "");
    }
}

#[test]
fn a_refused_landing_leaves_what_the_user_staged() {
    let team = project();
    team.ok("new a");
    verified(&team, "a", "echo fixed | tee app > other");
    team.sh("echo staged > app; git add app; echo fixed > app; echo mine > other");
    let before = checkout_state(&team);
    team.refused(3, "land a");
    assert_eq!(checkout_state(&team), before);
}

#[test]
fn what_a_hook_reformats_is_checked_and_lands() {
    let team = project();
    team.ok("new a --check 'cp app ~/seen'");
    verified(&team, "a", "echo messy > app");
    let format = "git diff --cached --quiet app || { echo tidy > app; git add app; }";
    script(&team, ".git/hooks/pre-commit", format);
    team.ok("land a");
    assert_eq!(team.read("app") + &team.read("../seen"), "tidy\ntidy\n");
    team.ok("archive a");
}

#[test]
fn a_dry_run_starts_and_lands_nothing() {
    let team = project();
    team.all("new a\nnew b");
    verified(&team, "a", "echo fixed > app");
    let state = || (team.files(), team.sh("git for-each-ref; git worktree list"));
    let before = state();
    team.all("land --all --dry-run\nstart b --as dev --dry-run");
    assert_eq!(state(), before);
}
