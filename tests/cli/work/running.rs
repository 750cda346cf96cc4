//! `run` beside a person: their files, their edits and their hooks.

use super::*;

#[test]
fn a_hooks_refusal_goes_back_to_the_worker() {
    let team = project();
    let body = "if grep -q 'lint says no' ~/brief-a; then echo tidy; else echo messy; fi > app";
    agent(&team, body, "");
    let hook = "! git diff --cached app | grep -q messy || { echo 'lint says no' >&2; exit 1; }";
    script(&team, ".git/hooks/pre-commit", hook);
    team.ok("new a --check true");
    team.ok("run --yes");
    assert_eq!(calls(&team, "a"), 2);
    assert_eq!(team.git("show teamctl/integration:app"), "tidy");
}

#[test]
fn the_names_of_the_users_own_files_reach_no_report() {
    let team = project();
    agent(&team, "echo fixed > app; touch \"$main/private-later\"", "");
    team.ok("new a --check true");
    team.write("private-letter", "");
    team.ok("run --yes");
    assert_eq!(team.sh("grep -r private- agent-reports || true"), "");
    assert_eq!(integrated(&team), ["app"]);
}

#[test]
fn files_that_the_issue_names_and_that_are_not_committed_are_named_first() {
    let team = project();
    agent(&team, "echo fixed > app", "");
    team.sh("touch spec.md unrelated.md; echo edited >> other");
    team.ok("new a --file spec.md --file other --check true");
    let question = team.refused(2, "run");
    has(&question, "spec.md");
    has(&question, "other");
    lacks(&question, "unrelated.md");
    has(&said(&team, "run --yes"), "spec.md");
}

#[test]
fn what_changed_in_the_main_checkout_meanwhile_is_named_and_left() {
    let team = project();
    let body = "echo stray | tee -a \"$main/dirty.txt\" > \"$main/clean.txt\"; touch made";
    team.sh("touch clean.txt dirty.txt untouched.txt");
    agent(&team, body, "");
    team.sh("echo mine | tee dirty.txt > untouched.txt");
    team.ok("new a --check true");
    let output = said(&team, "run --yes");
    has(&output, "clean.txt");
    has(&output, "dirty.txt");
    lacks(&output, "untouched.txt");
    assert_eq!(team.read("dirty.txt"), "mine\nstray\n");
    assert_eq!(integrated(&team), ["made"]);
}

/// A run that has left `a` waiting for a person, and its worktree.
fn waiting_for_a_person() -> (Team, Team) {
    let team = project();
    agent(&team, "echo fixed > app", "");
    team.ok("new a --scope app");
    team.ok("run --yes");
    assert!(!is_verified(&team, "a"));
    let tree = team.at(&worktree_path("a"));
    (team, tree)
}

#[test]
fn a_persons_edits_in_a_waiting_worktree_outlast_the_next_run() {
    let (team, tree) = waiting_for_a_person();
    tree.sh("echo mine >> app; echo mine > notes");
    let before = checkout_state(&tree);
    team.run("run --yes");
    assert_eq!(checkout_state(&tree), before);
}

#[test]
fn a_persons_edits_outlast_a_second_review() {
    let team = project();
    team.write("../reviewer.sh", "echo STATUS: BLOCKED; echo REASON: look");
    let reviewer = json!(["sh", team.root.join("../reviewer.sh")]);
    let settings = format!("[agents.test]\ncommand = {reviewer}");
    agent(&team, "echo fixed > app", &settings);
    team.ok("new a --check true");
    team.run("run --yes");
    let tree = team.at(&worktree_path("a"));
    tree.sh("echo mine >> app; echo mine > notes");
    team.run("run --yes");
    assert_eq!(
        tree.read("app") + &tree.read("notes"),
        "fixed\nmine\nmine\n"
    );
}

#[test]
fn a_file_that_a_person_left_while_verifying_is_kept_and_not_merged() {
    let (team, tree) = waiting_for_a_person();
    tree.write("credentials.json", "only-copy");
    pass(&tree, "a");
    team.ok("run --yes");
    assert_eq!(integrated(&team), ["app"]);
    team.ok("land a");
    assert!(!was_committed(&team, "credentials.json"));
    assert_eq!(tree.read("credentials.json"), "only-copy");
}

#[test]
fn a_dependent_starts_from_work_that_was_verified_by_hand_elsewhere() {
    let team = project();
    agent(&team, "cp api used", "");
    team.all("new a\nnew b --depends-on a --check 'cmp api used'");
    let side = crate::worktrees::worktree(&team, "side");
    verified_in_place(
        &side,
        "a",
        "echo api > api; git add api; git commit -qm api",
    );
    team.ok("run --yes");
    assert_eq!(calls(&team, "b"), 1);
    assert_eq!(integrated(&team), ["api", "used"]);
}

#[test]
fn a_dependent_does_not_start_while_the_work_is_in_another_clone() {
    let team = project();
    agent(&team, "touch made", "");
    team.all("new a\nnew b --depends-on a --check true");
    verified(&team, "a", "echo api > api");
    team.commit();
    team.git("clone -q --no-local --single-branch . ../clone");
    let ran = team.at("../clone").run("run --yes");
    has(&(ran.out + &ran.err), "issue-a");
    assert_eq!(calls(&team, "b"), 0);
}

#[test]
fn a_run_goes_on_after_a_worktree_was_deleted_or_its_issue_dropped() {
    let team = project();
    agent(&team, "echo only-$id > $id", "");
    team.all("new deleted\nnew dropped\nrun --yes");
    team.at(&worktree_path("deleted")).sh("rm -rf \"$PWD\"");
    pass(&team, "deleted");
    team.ok("verify dropped@latest --fail --evidence wrong --as test");
    team.ok("drop dropped@latest --reason unwanted --as main");
    team.all("new next --check true\nrun --yes");
    assert_eq!(integrated(&team), ["deleted", "next"]);
    assert!(!team.exists(&worktree_path("dropped")));
    assert!(survives(&team, "only-dropped"));
}

#[test]
fn a_folder_in_the_way_of_one_worktree_stops_no_other_issue() {
    let team = project();
    agent(&team, "touch $id", "");
    team.all("new a --check true\nnew b --check true");
    let mine = format!("{}/mine", worktree_path("a"));
    team.write(&mine, "mine");
    has(&exits(&team, 1, "run --yes"), "in the way");
    assert_eq!(
        (integrated(&team), team.read(&mine)),
        (lines("b"), "mine".into())
    );
}
