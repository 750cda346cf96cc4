//! A dependency is met, and an issue can be archived, only where its work is.

use super::*;
use crate::worktrees::worktree;

/// `a` is verified in two commits on the branch `side`, `b` depends on it, and main has moved on.
fn verified_on_a_side_branch() -> (Team, Team) {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    let side = worktree(&team, "side");
    let script = "echo fixed > app; git commit -qam one
        echo new > made; git add made; git commit -qm two";
    verified_in_place(&side, "a", script);
    team.sh("echo later > other; git commit -qm later other");
    (team, side)
}

#[test]
fn work_that_is_elsewhere_meets_no_dependency_and_is_not_archived() {
    let (team, side) = verified_on_a_side_branch();
    has(&team.refused(4, "claim b --as dev"), "issue-a");
    has(&team.refused(4, "archive a"), "land");
    side.refused(4, "archive a");
    team.run("archive --all");
    team.ok("summary Round --archive");
    assert_eq!(team.report("a")["status"], "resolved");
    assert!(team.ids("list --ready").is_empty());
    has(&team.ok("resume --as main"), "teamctl land");

    assert_eq!(side.ids("list --ready"), ["issue-b"]);
    claim(&side, "b");
}

#[test]
fn start_gives_a_dependent_the_work_that_has_not_landed() {
    let (team, _) = verified_on_a_side_branch();
    let tree = resolved(
        &team,
        "b",
        "grep -q fixed app; grep -q later other; touch b",
    );
    assert!(tree.exists("made"));
    assert_eq!(work_files(&team, "b"), ["b"]);
}

#[test]
fn start_gives_a_dependent_the_whole_chain_and_no_other_work() {
    let team = project();
    team.all("new a\nnew b --depends-on a\nnew c --depends-on b\nnew unrelated");
    for id in ["a", "b", "unrelated"] {
        verified(&team, id, &format!("touch {id}"));
    }
    start(&team, "c").sh("test -f a -a -f b -a ! -f unrelated");
}

#[test]
fn a_merged_squashed_rebased_or_picked_copy_counts_even_if_edited_later() {
    for take in [
        "git merge -q --no-edit side",
        "git merge -q --squash side; git commit -qm squashed",
        "git -C ../side rebase -q main; git merge -q --ff-only side",
        "git cherry-pick main..side",
    ] {
        let (team, _) = verified_on_a_side_branch();
        team.sh(take);
        team.sh("echo rewritten > app; git commit -qm again app");
        assert_eq!(team.ids("list --ready"), ["issue-b"], "{take}");
        claim(&team, "b");
        team.ok("archive a");
        let landed = commit_of(&team, "a", "landed");
        team.git(&format!("merge-base --is-ancestor {landed} HEAD"));
    }
}

#[test]
fn half_of_the_work_does_not_count() {
    let (team, _) = verified_on_a_side_branch();
    team.git("cherry-pick side~");
    team.refused(4, "claim b --as dev");
    team.refused(4, "archive a");
}

#[test]
fn a_commit_with_the_issues_trailer_counts_and_one_with_a_longer_id_does_not() {
    let (team, _) = verified_on_a_side_branch();
    team.git("commit -q --allow-empty -m Other -m 'Issue: issue-ab'");
    team.refused(4, "archive a");
    team.git("commit -q --allow-empty -m Rewritten -m 'Issue: issue-a'");
    team.ok("archive a");
}

#[test]
fn an_earlier_landing_does_not_stand_for_the_work_of_a_reopened_issue() {
    let team = project();
    team.ok("new a");
    verified(&team, "a", "echo first > app");
    team.all("land a\nreopen a@latest --reason regressed --as main");
    verified(&team, "a", "echo second > app");
    team.refused(4, "archive a");
    team.ok("land a");
    assert_eq!(team.read("app"), "second\n");
}

#[test]
fn work_counts_where_it_was_recorded_even_after_it_was_tidied() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified_in_place(&team, "a", "echo fixed > app");
    team.write("app", "fixed, and tidied\n");
    claim(&team, "b");
    team.ok("archive a");
}

#[test]
fn uncommitted_work_of_the_main_checkout_is_not_in_another_worktree() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified_in_place(&team, "a", "echo fixed > app");
    worktree(&team, "side").refused(4, "claim b --as dev");
    assert_eq!(start(&team, "b").read("app"), "fixed\n");
}

#[test]
fn another_clone_needs_only_the_landed_commit() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified(&team, "a", "echo fixed > app");
    team.ok("land a");
    team.git("clone -q --no-local --single-branch . ../clone");
    let clone = team.at("../clone");
    assert_eq!(start(&clone, "b").read("app"), "fixed\n");
    clone.ok("archive a");
}

#[test]
fn a_worktree_from_before_the_landing_does_not_meet_the_dependency() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    let old = worktree(&team, "old");
    verified(&team, "a", "echo fixed > app");
    team.ok("land a");
    old.refused(4, "claim b --as dev");
    old.git("merge -q main");
    claim(&old, "b");
}

#[test]
fn the_ready_list_starts_no_git_when_nothing_is_unlanded() {
    let team = project();
    team.all("new a\nnew b --depends-on a");
    verified(&team, "a", "echo fixed > app");
    team.ok("land a");
    script(&team, "../mock/git", "echo \"$*\" >> ~/git-calls; exit 1");
    has(
        &team.sh("PATH=~/mock:$PATH teamctl list --ready"),
        "issue-b",
    );
    assert_eq!(team.sh("cat ~/git-calls 2>/dev/null || true"), "");
}
