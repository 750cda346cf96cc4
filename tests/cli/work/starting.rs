//! `start` and `diff`, and what becomes of a worktree that nobody finishes.

use super::*;

#[test]
fn start_claims_and_makes_a_worktree_outside_the_project() {
    let team = project();
    team.ok("new a --accept 'the app is fixed'");
    team.sh("echo mine >> app; echo staged > notes; git add notes");
    let before = checkout_state(&team);
    let started = team.json("start a --as dev --agent a");
    has(started["brief"].as_str().unwrap(), "the app is fixed");

    let tree = team.at(started["worktree"].as_str().unwrap());
    assert_eq!(tree.root, team.at(&worktree_path("a")).root);
    assert_eq!(tree.git("branch --show-current"), "teamctl/issue-a");
    assert_eq!(tree.git("rev-parse HEAD"), team.git("rev-parse HEAD"));
    assert_eq!(tree.git("status --porcelain"), "");
    assert_eq!(team.report("a")["status"], "assigned");
    assert_eq!(checkout_state(&team), before);
    team.assert_valid();
}

#[test]
fn start_next_takes_the_most_urgent_ready_issue() {
    let team = project();
    team.all("new a\nnew b --priority high\nnew c --priority critical --depends-on a");
    has(&team.ok("start --next --as dev"), "-worktrees/issue-b");
    assert_eq!(team.report("b")["status"], "assigned");
}

#[test]
fn a_refused_start_leaves_no_worktree_and_no_branch() {
    let team = project();
    team.all("new a\nnew b --depends-on a\nclaim a --as dev --agent first");
    team.refused(3, "start a --as dev --agent second");
    team.refused(4, "start b --as dev --agent second");
    assert_eq!(team.git("worktree list").lines().count(), 1);
    assert_eq!(team.git("for-each-ref refs/heads/teamctl"), "");
}

#[test]
fn of_several_starts_at_once_one_wins() {
    let team = project();
    team.ok("new a");
    let starts = (0..4).map(|n| team.command(&format!("start a --as dev --agent w{n}")));
    assert_one_winner(Team::race(starts));
    assert_eq!(team.at(&worktree_path("a")).read("app"), "old\n");
}

#[test]
fn a_folder_that_is_in_the_way_is_left_as_it_is() {
    let team = project();
    team.ok("new a");
    let mine = format!("{}/mine", worktree_path("a"));
    team.write(&mine, "mine");
    team.refused(6, "start a --as dev");
    assert_eq!(team.read(&mine), "mine");
    assert_eq!(team.report("a")["status"], "open");
}

#[test]
fn starting_again_finds_the_work_as_it_was_left() {
    let team = project();
    team.ok("new a");
    let tree = start(&team, "a");
    tree.sh("echo half > app; echo draft > notes");
    let before = checkout_state(&tree);
    assert_eq!(checkout_state(&start(&team, "a")), before);

    team.ok("release a@latest --as dev --agent a");
    team.ok("start a --as dev --agent successor");
    assert_eq!(checkout_state(&tree), before);
}

#[test]
fn rejected_work_is_continued_and_lands_as_one_commit() {
    let team = project();
    team.ok("new a");
    resolved(&team, "a", "echo first > app");
    team.ok("verify a@latest --fail --evidence 'other is not fixed' --as test");
    verified(&team, "a", "echo second > other");
    assert_eq!(work_files(&team, "a"), ["app", "other"]);
    team.ok("land a");
    assert_eq!(trailers(&team, "HEAD"), ["issue-a"]);
    assert_eq!(team.read("app") + &team.read("other"), "first\nsecond\n");
}

#[test]
fn resume_gives_a_fresh_thread_its_worktree() {
    let team = project();
    team.ok("new a");
    start(&team, "a");
    has(&team.ok("resume --as dev --agent a"), "-worktrees/issue-a");
}

#[test]
fn diff_shows_the_work_before_and_after_it_is_recorded_and_landed() {
    let team = project();
    team.ok("new a");
    let tree = start(&team, "a");
    tree.sh("echo committed > app; git commit -qam part; echo untracked > made");
    team.sh("echo unrelated > other; git commit -qm mine other");
    let assert_shown = || {
        let diff = team.ok("diff a");
        has(&diff, "+committed");
        has(&diff, "+untracked");
        lacks(&diff, "unrelated");
        lacks(&diff, "agent-reports");
    };
    let before = checkout_state(&tree);
    assert_shown();
    assert_eq!(checkout_state(&tree), before);
    resolve(&tree, "a");
    assert_shown();
    pass(&team, "a");
    team.ok("land a");
    team.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    assert_shown();
}

#[test]
fn a_worktree_that_was_deleted_is_made_again_with_its_commits() {
    let team = project();
    team.ok("new a");
    start(&team, "a").sh("echo kept > app; git commit -qam part; rm -rf \"$PWD\"");
    assert_eq!(start(&team, "a").read("app"), "kept\n");
}

#[test]
fn recorded_work_lands_after_its_worktree_was_deleted() {
    let team = project();
    team.ok("new a");
    resolved(&team, "a", "echo fixed > app").sh("rm -rf \"$PWD\"");
    team.git("gc -q --prune=now");
    pass(&team, "a");
    team.ok("land a");
    assert_eq!(team.read("app"), "fixed\n");
    lacks(&team.git("worktree list"), "issue-a");
    assert_eq!(team.git("for-each-ref refs/heads/teamctl/issue-a"), "");
}

#[test]
fn rejected_work_comes_back_after_its_worktree_was_deleted() {
    let team = project();
    team.ok("new a");
    resolved(&team, "a", "echo nearly > app").sh("rm -rf \"$PWD\"");
    team.ok("verify a@latest --fail --evidence 'not yet' --as test");
    assert_eq!(start(&team, "a").read("app"), "nearly\n");
}

#[test]
fn a_dropped_issues_worktree_is_tidied_and_its_work_is_saved() {
    let team = project();
    team.all("new a\nnew b");
    start(&team, "a").sh("echo only-edit > app; echo only-file > made");
    team.ok("drop a@latest --reason unwanted --as main");
    verified(&team, "b", "echo fixed > other");
    team.ok("land --all");
    assert!(!team.exists(&worktree_path("a")));
    assert!(survives(&team, "only-edit") && survives(&team, "only-file"));
    assert_eq!(team.read("app"), "old\n");
}

#[test]
fn a_dropped_issues_ignored_file_is_not_deleted() {
    let team = project();
    team.sh("echo data >> .gitignore; git commit -qam ignore");
    team.all("new a\nnew b");
    start(&team, "a").write("data", "only-copy");
    team.ok("drop a@latest --reason unwanted --as main");
    verified(&team, "b", "echo fixed > other");
    team.ok("land --all");
    assert!(survives(&team, "only-copy"));
}
