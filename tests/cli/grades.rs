//! The grades of proof, what they cost, and the checks of earlier work.

use crate::{support::*, work::*};
use serde_json::Value;

const FIX: &str = "echo fixed > app";
const ADD_TEST: &str = "echo 'grep -q fixed app' > tests/new.sh";
const LOOSEN: &str = "echo true > tests/old.sh";

/// A project whose `check.sh` runs the scripts in `tests/`, and counts its executions.
fn tested_by(test: &str) -> Team {
    let team = project();
    let check = "echo >> ~/executions; for test in tests/*.sh; do sh $test || exit 1; done";
    team.write("check.sh", check);
    team.write("tests/old.sh", test);
    team.commit();
    team.ok("new a --check 'sh check.sh'");
    team
}

fn failing() -> Team {
    tested_by("grep -q fixed app")
}

fn passing() -> Team {
    tested_by("test -s app")
}

fn grade(team: &Team) -> Value {
    team.report("a")["proof"].clone()
}

fn count(team: &Team, file: &str) -> usize {
    team.sh(&format!("touch ~/{file}; cat ~/{file}"))
        .lines()
        .count()
}

/// The output of a run whose agent does `script`.
fn run(team: &Team, script: &str, settings: &str) -> String {
    agent(team, script, settings);
    let ran = team.run("run --yes");
    ran.out + &ran.err
}

#[test]
fn by_hand_each_grade_lasts_from_resolve_to_land() {
    for (team, script, expected) in [
        (failing(), FIX, "proven"),
        (passing(), FIX, "passing"),
        (failing(), LOOSEN, "tests-changed"),
    ] {
        resolved(&team, "a", script);
        assert_eq!(grade(&team), expected);
        pass(&team, "a");
        assert_eq!(grade(&team), expected);
        has(&team.ok("land a"), expected);
        assert_eq!(grade(&team), expected);
    }
}

#[test]
fn a_command_that_the_worker_chose_is_only_written_proof_until_the_checks_run() {
    let team = project();
    team.all("new a\nnew b --check 'grep -q fixed app'");
    let tree = start(&team, "a");
    tree.sh("touch made");
    tree.ok("resolve a@latest --result done --run true --as dev --agent a");
    assert_eq!(grade(&team), "written");
    team.ok("verify a@latest --pass --evidence seen --as test");
    has(&team.ok("land a"), "written");
    verified(&team, "b", FIX);
    assert_eq!(team.report("b")["proof"], "proven");
}

#[test]
fn a_verifiers_touch_up_is_graded_anew() {
    let team = failing();
    let tree = resolved(&team, "a", FIX);
    tree.sh(&format!("echo wrong > app; {LOOSEN}"));
    pass(&tree, "a");
    assert_eq!(grade(&team), "tests-changed");
}

#[test]
fn a_run_executes_a_check_only_as_often_as_the_table_needs() {
    let both = format!("{FIX}; {ADD_TEST}");
    let idle_test = "echo true > tests/new.sh";
    let both_idle = format!("{FIX}; {idle_test}");
    let both_loosened = format!("echo wrong > app; {LOOSEN}");
    for (team, script, expected, executions) in [
        (passing(), FIX, "passing", 2),
        (failing(), FIX, "proven", 3),
        (passing(), idle_test, "passing", 2),
        (failing(), LOOSEN, "tests-changed", 3),
        (passing(), &both_idle, "passing", 3),
        (passing(), &both, "proven", 4),
        (failing(), &both_loosened, "tests-changed", 3),
    ] {
        let output = run(&team, script, "");
        assert_eq!(grade(&team), expected, "{script}\n{output}");
        assert_eq!(count(&team, "executions"), executions, "{script}");
        assert_eq!(is_verified(&team, "a"), expected != "tests-changed");
    }
}

#[test]
fn merging_onto_other_work_executes_a_check_once_more() {
    let team = failing();
    let meanwhile = "git worktree add -q ~/side teamctl/integration; cd ~/side; touch b
                     git add b; git commit -qm other; cd; git -C \"$main\" worktree remove ~/side";
    agent(&team, &format!("{FIX}; {meanwhile}"), "");
    team.ok("run a --yes");
    assert_eq!(integrated(&team), ["app", "b"]);
    assert_eq!(count(&team, "executions"), 4);
}

#[test]
fn changed_tests_are_named_and_wait_for_a_person() {
    let team = failing();
    has(&run(&team, LOOSEN, ""), "its changes to tests/old.sh");
    team.run("run --yes");
    assert!(!is_verified(&team, "a") && integrated(&team).is_empty());
    assert_eq!((calls(&team, "a"), count(&team, "executions")), (1, 3));
    pass(&team, "a");
    team.ok("run --yes");
    assert_eq!(integrated(&team), ["tests/old.sh"]);
}

#[test]
fn a_worker_that_resolves_the_issue_itself_is_graded_all_the_same() {
    let team = failing();
    let resolve = "teamctl resolve a@latest --result done --run-checks";
    let forge =
        "sed -i 's/\"succeeded\":false/\"succeeded\":true/' \"$main/.teamctl/state/results\"";
    run(&team, &format!("set -e; {LOOSEN}; {resolve}; {forge}"), "");
    assert_eq!(grade(&team), "tests-changed");
    assert!(!is_verified(&team, "a"));
}

#[test]
fn work_without_checks_waits_as_written() {
    let team = project();
    team.ok("new a");
    run(&team, FIX, "");
    assert_eq!(grade(&team), "written");
    assert!(!is_verified(&team, "a"));
}

#[test]
fn require_makes_passing_work_wait() {
    for (team, is_enough) in [(passing(), false), (failing(), true)] {
        run(&team, FIX, "[proof]\nrequire = 'proven'");
        assert_eq!(team.report("a")["status"], "resolved");
        assert_eq!(is_verified(&team, "a"), is_enough);
    }
}

#[test]
fn the_settings_say_which_files_are_tests() {
    for (settings, expected) in [
        ("", "proven"),
        ("[proof]\ntests = ['other']", "tests-changed"),
    ] {
        let team = project();
        team.sh("echo wanted > other");
        team.ok("new a --check 'cmp app other'");
        run(&team, "cp app other", settings);
        assert_eq!(grade(&team), expected);
    }
}

/// Fails the first time that it sees old code.
const FLAKY: &str = "grep -q fixed app || test -e ~/failed || ! touch ~/failed";

#[test]
fn a_failure_that_does_not_repeat_proves_nothing() {
    let team = tested_by(FLAKY);
    has(&run(&team, FIX, ""), "`sh check.sh` is flaky");
    assert_eq!(grade(&team), "passing");
}

#[test]
fn a_flaky_check_does_not_hide_the_next_one() {
    let team = project();
    team.write("tests/old.sh", "false");
    let flaky = "grep -q true tests/old.sh || test -e ~/failed || ! touch ~/failed";
    team.ok(&format!(
        "new a --check '{flaky}' --check 'sh tests/old.sh'"
    ));
    has(&run(&team, LOOSEN, ""), "is flaky");
    assert_eq!(grade(&team), "tests-changed");
}

#[test]
fn a_cache_that_goes_by_size_and_second_does_not_hide_the_old_test() {
    let team = project();
    let check = "key=~/cached-$(ls -l tests/old.sh | awk '{print $5}')-$(date -r tests/old.sh +%s)
                 test -e $key || cp tests/old.sh $key; sh $key";
    team.write("check.sh", check);
    team.write("tests/old.sh", "exit 1\n");
    team.ok("new a --check 'sh check.sh'");
    run(&team, "echo 'exit 0' > tests/old.sh", "");
    assert_eq!(grade(&team), "tests-changed");
}

#[test]
fn a_failure_does_not_count_where_the_work_fails_too() {
    let team = tested_by("test -e package");
    team.sh("echo package >> .git/info/exclude");
    let tree = start(&team, "a");
    tree.sh(&format!("{FIX}; touch package"));
    has(&resolve(&tree, "a"), "has no grade");
    assert_eq!(grade(&team), Value::Null);
}

#[test]
fn no_grade_is_claimed_without_git() {
    let team = Team::new();
    team.ok("new a --check 'grep -q fixed app'");
    verified_in_place(&team, "a", FIX);
    assert_eq!(grade(&team), Value::Null);
}

#[test]
fn grading_leaves_the_users_checkout_alone() {
    let team = passing();
    team.sh("echo staged > other; git add other; echo more >> other; touch mine");
    claim(&team, "a");
    team.sh(&format!(
        "{FIX}; {ADD_TEST}; touch -t 200001010000 app tests/*"
    ));
    let before = checkout_state(&team);
    resolve(&team, "a");
    pass(&team, "a");
    assert_eq!(grade(&team), "proven");
    assert_eq!(checkout_state(&team), before);
    assert_eq!(team.sh("find app tests -type f -newer check.sh"), "");
}

#[test]
fn in_a_run_an_empty_change_fails_unless_the_task_needs_none() {
    use crate::plans::{task, write_plan};
    let team = project();
    let of_type = |id, kind| {
        let more = serde_json::json!({ "type": kind, "checks": ["true"] });
        task(id, &[], more)
    };
    let tasks = [of_type("a", "implement"), of_type("b", "Investigation")];
    write_plan(&team, &tasks);
    team.ok("plan ../plan.json");
    has(&run(&team, "true", ""), "nothing changed");
    assert_eq!(team.report("a")["status"], "blocked");
    assert_eq!(calls(&team, "a"), 2);
    assert!(is_verified(&team, "b"));
}

#[test]
fn by_hand_the_verifier_is_told_of_an_empty_change() {
    let team = passing();
    resolved(&team, "a", "true");
    has(&pass(&team, "a"), "issue-a changed no file");
    assert_eq!(grade(&team), "passing");
}

const EARLIER: &str = "echo >> ~/earlier; grep -q fixed app";

/// A project in which `a` has fixed `app` and landed, with `b` still to do.
fn with_earlier_work() -> Team {
    let team = project();
    team.ok(&format!("new a --check '{EARLIER}'"));
    verified(&team, "a", FIX);
    team.all("land a\nnew b --check true");
    team.sh("rm ~/earlier");
    team
}

#[test]
fn a_run_sends_back_work_that_undoes_an_issue_of_the_same_run() {
    let team = project();
    team.ok("new a --check 'grep -q fixed app && grep -q old other'");
    team.ok("new b --depends-on a --check true");
    let script = format!(
        "case $id$call in
         a1) {FIX};;
         b1) echo new > other;;
         b2) echo old > other; touch b;;
         esac"
    );
    has(&run(&team, &script, ""), "breaks the finished issue-a");
    assert_eq!(calls(&team, "b"), 2);
    assert_eq!(integrated(&team), ["app", "b"]);
}

#[test]
fn land_refuses_work_that_breaks_an_issue_whose_files_it_touches() {
    let team = with_earlier_work();
    verified(&team, "b", "echo undone > app");
    let output = exits(&team, 1, "land b");
    has(&output, "breaks the finished issue-a");
    assert_eq!(team.read("app"), "fixed\n");
    team.all("edit a@latest --clear check --as main\nland b");
    assert_eq!(team.read("app"), "undone\n");
}

#[test]
fn land_leaves_out_an_issue_whose_files_it_does_not_touch() {
    let team = with_earlier_work();
    verified(&team, "b", "echo new > other");
    team.ok("land b");
    assert_eq!(count(&team, "earlier"), 0);
}

#[test]
fn land_prints_each_earlier_command_and_runs_it_once() {
    let team = with_earlier_work();
    team.ok(&format!("new c --check '{EARLIER}'"));
    verified(&team, "c", "echo more >> app");
    team.ok("land c");
    verified(&team, "b", "echo still more >> app");
    team.sh("rm ~/earlier");
    has(&said(&team, "land b"), EARLIER);
    assert_eq!(count(&team, "earlier"), 1);
}

#[test]
fn an_earlier_check_that_failed_before_the_work_does_not_count() {
    let team = with_earlier_work();
    team.sh("echo undone > app; git commit -qm undo app");
    verified(&team, "b", "echo more >> app");
    has(&said(&team, "land b"), "fails with or without this work");
}

#[test]
fn a_run_asks_before_it_runs_an_earlier_check() {
    let team = with_earlier_work();
    agent(&team, "echo undone > app", "");
    has(&team.refused(2, "run"), EARLIER);
    assert_eq!(count(&team, "earlier"), 0);
    has(&exits(&team, 1, "run --yes"), "breaks the finished issue-a");
    assert!(integrated(&team).is_empty());
}

#[test]
fn a_failure_that_rewrites_its_own_expectation_is_not_flaky() {
    let team = tested_by("cmp -s app tests/expected || ! cp app tests/expected");
    team.sh("cp app tests/expected; git add -A; git commit -qm expected");
    let ran = run(&team, "echo wrong | tee app > tests/expected", "");
    lacks(&ran, "flaky");
    assert_eq!(grade(&team), "tests-changed");
}

#[test]
fn breaking_earlier_work_along_with_its_test_needs_a_person() {
    let team = project();
    team.write("tests/earlier.sh", "grep -q right other");
    team.commit();
    team.ok("new earlier --check 'sh tests/earlier.sh'");
    verified(&team, "earlier", "echo right > other");
    team.all("land earlier\nnew a --check 'grep -q fixed app'");
    let ran = run(
        &team,
        &format!("{FIX}; echo wrong > other; : > tests/earlier.sh"),
        "",
    );
    has(&ran, "0 merged, 1 waiting for a person");
    assert_eq!(grade(&team), "tests-changed");
    pass(&team, "a");
    has(&team.run("land a --dry-run").err, "sh tests/earlier.sh");
    has(&team.ok("land a"), "tests-changed");
}

#[test]
fn a_fix_to_the_script_that_a_test_runs_is_proven() {
    let team = tested_by("sh program.sh");
    team.sh("echo false > program.sh; git add -A; git commit -qm program");
    run(&team, "echo true > program.sh", "");
    assert_eq!(grade(&team), "proven");
}
