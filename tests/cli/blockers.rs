//! A block on an issue lifts, whichever way its verification arrives.

use crate::{
    merge::scripted,
    support::*,
    sync::{clones, offline},
};

const BLOCK: &str = "block c@2 --reason r --on a --as dev --agent w1";
const FINISH: &str = "resolve a@1 --result r --evidence e --changed x";
const WAITER: &str = "agent-reports/assigned/issue-c.md";

fn assert_lifted(team: &Team) {
    assert_eq!(team.report("c")["status"], "assigned");
    lacks(&team.read(WAITER), "blocked_on");
    has(&team.ok("seat list"), "Development Agent  active");
    team.assert_valid();
}

#[test]
fn a_block_follows_an_issue_that_merge_renames() {
    let team = scripted(
        "new x\nblock c@2 --reason r --on x --as dev --agent w1",
        "new x --as pm\nnote c also",
    );
    team.sh("! git merge side");
    has(&team.ok("merge"), "one is now issue-x-2");
    team.git("commit -qm merged");
    assert_eq!(team.report("c")["blocked_on"], "issue-x-2");
    team.ok("resolve x-2@2 --result r --evidence e --changed x");
    assert_lifted(&team);
}

#[test]
fn merge_lifts_a_block_on_what_the_other_branch_verified() {
    for (on_main, on_side) in [(BLOCK, FINISH), (FINISH, BLOCK)] {
        let team = scripted(
            &format!("{on_main}\nnote b m"),
            &format!("{on_side}\nnote b s"),
        );
        team.sh("! git merge side");
        team.ok("merge");
        let settled = team.files();
        team.ok("merge");
        assert_eq!(team.files(), settled);
        team.git("commit -qm merged");
        assert_eq!(team.git("status --porcelain"), "");
        assert_lifted(&team);
        has(&team.ok("show c"), "unblocked: issue-a is verified");
    }
}

#[test]
fn resume_and_wait_lift_a_block_after_a_merge_with_no_conflict() {
    for command in ["resume", "wait c@3 --timeout 0"] {
        let team = scripted(BLOCK, FINISH);
        team.git("merge side");
        team.ok("resume --peek");
        has(&team.ok("show c"), "unblock issue-c@3");
        team.ok(command);
        assert_lifted(&team);
    }
}

#[test]
fn sync_lifts_a_block_on_what_another_clone_verified() {
    let [one, two] = clones();
    one.all("new a\nnew c\nclaim c --as dev --agent w1");
    two.ok("sync");
    offline(&one, || _ = one.ok(BLOCK));
    two.ok(FINISH);
    for clone in [&one, &two] {
        clone.ok("sync");
        assert_lifted(clone);
    }
    assert_eq!(one.files(), two.files());
}

#[test]
fn a_block_without_the_key_lifts_from_its_history_line() {
    let team = Team::new();
    team.all("new a\nnew c\nclaim c --as dev --agent w1");
    team.ok(BLOCK);
    has(&team.ok("show c"), "teamctl wait issue-c@3");
    team.edit(WAITER, "blocked_on: issue-a\n", "");
    team.ok(FINISH);
    assert_lifted(&team);
}
