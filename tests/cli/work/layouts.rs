//! Work beside other layouts of the ledger: two in one repository, on a branch, or without git.

use super::*;

/// One repository with the ledgers `api` and `web`, whose agents each make the file `made`.
fn two_ledgers() -> (Team, Team, Team) {
    let top = Team::empty();
    top.sh("git init -q; mkdir api web; teamctl init --root api; teamctl init --root web");
    let (api, web) = (top.at("api"), top.at("web"));
    agent(&api, "touch made", "");
    agent(&web, "touch made", "");
    (top, api, web)
}

#[test]
fn two_ledgers_with_one_id_have_their_own_worktrees_branches_and_work() {
    let (top, api, web) = two_ledgers();
    for (team, name) in [(&api, "api"), (&web, "web")] {
        team.ok(&format!("new a --scope made --check 'grep -q {name} made'"));
        let tree = verified(team, "a", &format!("echo {name} > made"));
        assert!(!tree.root.starts_with(&top.root));
        assert_eq!(
            tree.git("branch --show-current"),
            format!("teamctl/in-{name}/issue-a")
        );
    }
    api.ok("land a");
    assert!(api.exists("made") && !web.exists("made"));
    web.refused(4, "archive a");
    web.ok("land a");
    assert_eq!(api.read("made") + &web.read("made"), "api\nweb\n");
}

#[test]
fn one_ledgers_run_does_not_merge_what_waits_in_the_other() {
    let (top, api, web) = two_ledgers();
    api.all("new a\nrun --yes");
    web.all("new a --check 'test -f made'\nrun --yes");
    assert_eq!(
        changed(&top, "HEAD teamctl/in-web/integration"),
        ["web/made"]
    );
    assert!(!is_verified(&api, "a"));
    has(&api.ok("diff a"), "made");
}

#[test]
fn another_ledgers_reports_are_not_work() {
    let (_, api, web) = two_ledgers();
    api.ok("new a");
    claim(&api, "a");
    web.ok("new elsewhere");
    api.write("made", "");
    resolve(&api, "a");
    assert_eq!(work_files(&api, "a"), ["api/made"]);
}

#[test]
fn with_the_ledger_on_a_branch_an_issue_is_exactly_one_commit() {
    let team = Team::empty();
    team.sh("git init -q; teamctl init --branch; echo old > app");
    agent(&team, "touch $id", "");
    team.all("new a\nnew b --depends-on a --check 'test -f b && grep -q fixed app'");
    verified(&team, "a", "echo fixed > app");
    team.all("run --yes\nland --all");
    assert_eq!(team.git("log --format=%s"), "b\na\nchange");
    assert_eq!(team.git("status --porcelain"), "");
    has(
        &team.git("show teamctl-ledger:agent-reports/resolved/issue-b.md"),
        "\nlanded: ",
    );
    team.assert_valid();
}

#[test]
fn without_git_the_same_few_commands_close_an_issue() {
    let team = Team::new();
    team.all("new a --check 'test -f made'\nnew b --depends-on a");
    has(&team.refused(6, "start a --as dev"), "claim");
    claim(&team, "a");
    team.write("made", "");
    let output = resolve(&team, "a") + &said(&team, "verify a@3 --pass --run-checks --as test");
    lacks(&output, "land");
    assert!(team.report("a")["work"].is_null());
    assert_eq!(team.ids("list --ready"), ["issue-b"]);
    team.ok("archive a");
}

#[test]
fn a_repository_without_the_git_program_is_a_folder_like_any_other() {
    let team = project();
    team.sh(&format!(
        "PATH=; t='{BINARY}'; \"$t\" new a; \"$t\" claim a --as dev; echo fixed > app
         \"$t\" resolve a@2 --result done --evidence seen --as dev
         \"$t\" verify a@3 --pass --evidence seen --as test; \"$t\" archive a"
    ));
    assert_eq!(team.report("a")["status"], "archived");
}
