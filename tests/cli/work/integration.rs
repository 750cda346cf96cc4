//! The integration branch: the user's commit, and one commit for each issue that has not landed.

use super::*;

/// A project whose agent makes a file named after each issue.
fn automated() -> Team {
    let team = project();
    agent(&team, "echo $id > $id", "");
    team
}

#[track_caller]
fn run_new(team: &Team, id: &str) -> String {
    team.ok(&format!("new {id} --check 'test -f {id}'"));
    said(team, "run --yes")
}

#[test]
fn it_is_rebuilt_on_the_users_commit_with_one_commit_an_issue() {
    let team = automated();
    run_new(&team, "a");
    run_new(&team, "b");
    team.ok("land a");
    team.sh("echo later > other; git commit -qm later other");
    run_new(&team, "c");
    assert_eq!(
        team.git("rev-parse teamctl/integration~2"),
        team.git("rev-parse HEAD")
    );
    assert_eq!(
        trailers(&team, "..teamctl/integration"),
        ["issue-b", "issue-c"]
    );
}

#[test]
fn what_the_user_removed_after_taking_it_does_not_return() {
    for take in [
        "git merge -q teamctl/integration",
        "git merge -q --squash teamctl/integration; git commit -qm squashed",
        "git cherry-pick ..teamctl/integration",
    ] {
        let team = automated();
        run_new(&team, "a");
        run_new(&team, "b");
        team.commit();
        team.sh(&format!(
            "export GIT_EDITOR=true; {take}; git rm -q a; git commit -qm removed"
        ));
        run_new(&team, "c");
        assert_eq!(integrated(&team), ["c"], "{take}");
        team.ok("land --all");
        assert!(!team.exists("a"), "{take}");
    }
}

#[test]
fn a_commit_that_the_user_amended_away_leaves_it() {
    let team = automated();
    team.sh("touch secret kept; git add -A; git commit -qm oops");
    run_new(&team, "a");
    team.sh("git rm -q secret; git commit -q --amend -m better");
    run_new(&team, "b");
    assert_eq!(integrated(&team), ["a", "b"]);
    assert_eq!(team.git("log teamctl/integration -- secret"), "");
}

#[test]
fn a_branch_that_an_earlier_run_started_from_does_not_come_along() {
    let team = automated();
    team.sh("git switch -qc experiment; touch unfinished; git add -A; git commit -qm try");
    run_new(&team, "a");
    team.sh("git merge -q teamctl/integration; git switch -q main");
    run_new(&team, "b");
    let files = integrated(&team);
    assert!(files.contains(&"b".into()) && !files.contains(&"unfinished".into()));
}

#[test]
fn someone_elses_commit_on_it_is_kept_by_merging() {
    let team = automated();
    run_new(&team, "a");
    team.sh("git worktree add -q ../theirs teamctl/integration
         cd ../theirs; touch by-hand; git add -A; git commit -qm 'By hand'
         cd -; git worktree remove ../theirs
         echo later > other; git commit -qm later other");
    let theirs = team.git("rev-parse teamctl/integration");
    has(&run_new(&team, "b"), "not rebuilt");
    for kept in [&theirs, "HEAD"] {
        team.git(&format!(
            "merge-base --is-ancestor {kept} teamctl/integration"
        ));
    }
    run_new(&team, "c");
    assert_eq!(integrated(&team), ["a", "b", "by-hand", "c"]);
}

#[test]
fn it_is_not_moved_under_someone_who_has_it_checked_out() {
    let team = automated();
    run_new(&team, "a");
    team.git("worktree add -q ../theirs teamctl/integration");
    team.ok("new b --check true");
    team.run("run --yes");
    assert_eq!(team.at("../theirs").git("status --porcelain"), "");
}

#[test]
fn work_that_was_reopened_leaves_it() {
    let team = automated();
    run_new(&team, "a");
    team.ok("reopen a@latest --reason wrong --as main");
    team.ok("drop a@latest --reason unwanted --as main");
    run_new(&team, "b");
    assert_eq!(integrated(&team), ["b"]);
}

#[test]
fn a_run_does_not_ask_git_about_each_issue_that_is_merged() {
    let team = automated();
    let git_commands = || {
        let trace = "GIT_TRACE=~/trace teamctl run --yes || true";
        team.sh(&format!("rm -f ~/trace; {trace}; grep -c built-in ~/trace"))
    };
    run_new(&team, "a");
    let with_one = git_commands();
    run_new(&team, "b");
    run_new(&team, "c");
    assert_eq!(git_commands(), with_one);

    team.sh("git merge -q teamctl/integration; git reset -q --keep HEAD~3");
    for _ in 0..2 {
        has(&team.run("run --yes").err, "land issue-b");
    }
    assert_eq!(team.git("rev-list ..teamctl/integration"), "");
}

#[cfg(unix)]
#[test]
fn a_worktree_that_a_kill_just_after_the_merge_left_is_removed() {
    let team = automated();
    team.ok("new a --check 'test -f a'");
    let git = team.sh("command -v git");
    let dying = format!(
        "#!/bin/sh\ncase $* in *'worktree remove'*) exec kill -KILL $PPID;; esac\nexec {} \"$@\"\n",
        git.trim()
    );
    team.write("../dying/git", dying);
    team.sh("chmod +x ~/dying/git; ! PATH=~/dying:$PATH teamctl run --yes");
    assert_eq!(integrated(&team), ["a"]);
    has(&team.git("worktree list"), "issue-a");
    run_new(&team, "b");
    lacks(&team.git("worktree list"), "issue-");
    lacks(&team.git("branch"), "issue-");
}

#[test]
fn looking_at_it_lands_nothing() {
    for look in ["teamctl/integration", "--detach teamctl/integration"] {
        let team = automated();
        run_new(&team, "a");
        team.git(&format!("switch -q {look}"));
        team.ok("archive --all --as main");
        assert_ne!(team.run("land --all").code, 0, "{look}");
        team.git("switch -q main");
        run_new(&team, "b");
        team.ok("land --all");
        assert_eq!(trailers(&team, "HEAD").len(), 2, "{look}");
    }
}
