//! The faults that the sequences found, each at its shortest.

use crate::support::*;

const OPEN: &str = "agent-reports/open/issue-a.md";
const ASSIGNED: &str = "agent-reports/assigned/issue-a.md";

fn with_committed_issue() -> Team {
    let team = Team::in_git();
    team.unchecked();
    team.ok("report new a --body 'First.\n\nSecond.'");
    team.commit();
    team
}

/// The reset brings back the open copy, and leaves the assigned one, which git does not track.
fn with_two_copies() -> Team {
    let team = with_committed_issue();
    team.ok("report claim a --as dev");
    team.git("reset -q --hard");
    team
}

#[test]
fn an_edit_of_the_copy_that_git_brought_back_survives_a_write() {
    let team = with_two_copies();
    team.edit(OPEN, "priority: medium", "priority: high");
    let listed = team.json("report list");
    assert_eq!(listed["reports"].as_array().unwrap().len(), 1);
    assert_eq!(listed["reports"][0]["priority"], "high");
    team.ok("report note a n");
    has(&team.read(ASSIGNED), "priority: high");
    assert!(!team.exists(OPEN));
}

#[test]
fn edits_of_both_copies_are_united() {
    let team = with_two_copies();
    team.edit(OPEN, "First.", "First, edited.");
    team.edit(ASSIGNED, "Second.", "Second, edited.");
    team.ok("restore");
    has(&team.read(ASSIGNED), "First, edited.\n\nSecond, edited.");
    team.assert_valid();
}

#[test]
fn an_edit_after_a_reset_keeps_the_edit_that_the_reset_took() {
    let team = with_committed_issue();
    team.edit(OPEN, "First.", "First, edited.");
    team.ok("report new b");
    team.git("reset -q --hard");
    team.edit(OPEN, "Second.", "Second, edited.");
    team.ok("restore");
    has(&team.read(OPEN), "First, edited.\n\nSecond, edited.");
}

#[test]
fn a_committed_edit_can_still_be_removed_by_hand() {
    let team = with_committed_issue();
    team.edit(OPEN, "First.", "First, edited.");
    team.ok("report new b");
    team.commit();
    team.edit(
        OPEN,
        "First, edited.\n\nSecond.",
        "First.\n\nSecond, edited.",
    );
    team.ok("report note a n");
    has(&team.read(OPEN), "First.\n\nSecond, edited.");
}

#[test]
fn a_committed_edit_survives_a_write_made_while_it_was_away() {
    let team = with_committed_issue();
    team.edit(OPEN, "First.", "First, edited.");
    team.commit();
    team.git("sparse-checkout set --cone src");
    team.ok("report claim a --as dev");
    team.git("sparse-checkout disable");
    team.ok("restore");
    has(&team.read(ASSIGNED), "First, edited.");
}

#[test]
fn a_reverted_edit_counts_only_once_it_is_committed_again() {
    let team = with_committed_issue();
    team.edit(OPEN, "First.", "First, edited.");
    team.commit();
    team.git("revert --no-edit HEAD");
    team.ok("report note a n");
    team.git("reset -q --hard");
    team.git("switch -q --detach HEAD~1");
    lacks(&team.ok("report show a"), "First, edited.");
    team.git("switch -q main");
    team.git("revert --no-edit HEAD");
    has(&team.ok("report show a"), "First, edited.");
}

#[test]
fn a_reset_to_a_committed_edit_keeps_the_edit_that_replaced_it() {
    let team = with_committed_issue();
    team.edit(OPEN, "priority: medium", "priority: high");
    team.commit();
    team.edit(OPEN, "priority: high", "priority: low");
    team.ok("report note a n");
    team.git("reset -q --hard");
    assert_eq!(team.report("a")["priority"], "low");
}

#[test]
fn a_merge_with_no_ancestor_keeps_a_line_typed_into_the_earlier_side() {
    let team = Team::in_git();
    team.unchecked();
    team.git("switch -qc side");
    team.ok("report new a --body First.");
    team.edit(OPEN, "First.", "First.\nTyped.");
    team.commit();
    team.git("switch -q main");
    team.all("restore\nreport claim a --as dev");
    team.commit();
    team.sh("! git merge side");
    team.ok("merge");
    has(&team.read(ASSIGNED), "First.\nTyped.");
}
