//! Work where a verifier, a careless worker or a person using git gets in between the steps.

use crate::support::*;

/// A project with the file `f`, and the issue `a` started in the worktree that is given too.
fn started(settings: &str) -> (Team, Team) {
    let team = Team::in_git();
    team.settings(settings);
    team.sh("printf 'a\\nb\\nc\\n' > f; echo g > g; echo out/ >> .gitignore; git add -A; git commit -qm f; echo mine > local");
    team.ok("new a");
    let there = team.at(team.json("start a --as dev")["worktree"].as_str().unwrap());
    (team, there)
}

const RESOLVE: &str = "resolve a@latest --result r --evidence e --as dev";
const PASS: &str = "verify a@latest --pass --evidence e --as test";

#[test]
fn a_deleted_worktree_does_not_make_the_users_files_the_work() {
    let (team, there) = started("");
    there.sh("rm -rf \"$PWD\"");
    has(&team.refused(6, RESOLVE), "teamctl start issue-a");
}

#[test]
fn commands_pass_only_on_what_will_land() {
    let (team, there) = started("");
    there.sh("echo bad > f; chmod +x g");
    there.ok(RESOLVE);
    team.refused(1, "verify a@latest --pass --run 'test ! -x g' --as test");
    there.write("helper", "");
    let verify = "verify a@latest --pass --run 'test -f helper' --as test";
    has(&there.refused(1, verify), "no part of the work: helper");

    team.all("new b\nclaim b --as dev --agent other");
    team.write("g", "bad");
    team.ok("resolve b@latest --result r --evidence e --as dev --agent other");
    team.write("g", "good");
    team.refused(1, "verify b@latest --pass --run 'grep good g' --as test");
}

#[test]
fn a_file_that_the_verifier_puts_back_does_not_land() {
    let (team, there) = started("");
    there.sh("echo new > f; echo new > g");
    there.ok(RESOLVE);
    there.sh("git checkout -q g");
    there.ok(PASS);
    assert_eq!(team.json("diff a")["files"], serde_json::json!(["f"]));
}

#[test]
fn an_edit_of_a_line_is_not_its_deletion() {
    let (team, there) = started("");
    there.write("f", "a\nc\n");
    team.all(RESOLVE).ok(PASS);
    team.sh("printf 'a\\nb # note\\nc\\n' > f; git commit -qm note f");
    has(&team.refused(3, "land a"), "conflicts");
}

#[test]
fn a_commit_that_the_worker_amended_is_not_its_work() {
    let (team, there) = started("");
    there.sh("echo new > new; git add new; git commit -q --amend --no-edit");
    team.ok(RESOLVE);
    assert_eq!(team.json("diff a")["files"], serde_json::json!(["new"]));
}

#[test]
fn what_copy_and_setup_made_is_never_work_and_additions_to_it_are_kept() {
    let (team, there) =
        started("[workspace]\ncopy = ['local']\nsetup = 'mkdir -p out; touch out/built'");
    there.sh("echo more >> local; echo new > f; sleep 0.05; echo only > out/results; git update-index --assume-unchanged g; echo hidden > g");
    team.all(RESOLVE).ok(PASS);
    let landed = team.run("land a");
    has(
        &landed.err,
        "local, out/results (ignored by git), g (git was told",
    );
    assert_eq!(team.git("show --format= --name-only HEAD~"), "f");
}

#[test]
fn landing_names_what_is_in_its_way_and_commits_no_stray_file() {
    let (team, there) = started("");
    there.write("f", "new");
    team.all(RESOLVE).ok(PASS);
    team.sh("echo mine > f; echo mine > agent-reports/scratch.txt");
    has(&team.refused(3, "land a"), "you have changed f");
    team.sh("git checkout -q f");
    team.ok("land a");
    has(&team.git("status --short"), "?? agent-reports/scratch.txt");
    team.git("reset -q --hard HEAD~2");
    has(&team.refused(4, "archive a"), "teamctl land issue-a");
}

#[test]
fn landing_in_place_saves_what_was_only_staged() {
    let team = Team::in_git();
    team.all("new a\nclaim a --as dev");
    team.sh("echo staged > f; git add f; echo final > f");
    team.all(RESOLVE).all(PASS).ok("land a");
    assert_eq!(team.git("show HEAD:f"), "final");
    has(&team.git("log -p --glob=refs/teamctl/saved"), "+staged");
}

#[test]
fn dropped_work_leaves_the_integration_branch_even_with_nothing_to_run() {
    let task = crate::plans::task("a", &[], serde_json::json!({ "checks": ["test -f a"] }));
    let team = crate::run::project(&[task], "touch a; echo 'STATUS: PASS'", "");
    team.all("run --yes\nreopen a@latest --reason no\ndrop a@latest --reason no --as main");
    assert_eq!(team.run("run --yes").code, 5);
    assert_eq!(team.git("diff --name-only HEAD teamctl/integration"), "");
}

#[test]
fn a_start_that_can_make_no_worktree_keeps_no_claim() {
    let team = Team::in_git();
    team.ok("new a");
    team.write("../项目 one-worktrees/issue-a/mine", "");
    assert_eq!(team.run("start --next --as dev").code, 6);
    assert_eq!(team.report("a")["status"], "open");
}
