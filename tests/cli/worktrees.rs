//! One ledger for all worktrees, and claims that outlive a checkout.

use crate::support::*;

pub fn worktree(team: &Team, name: &str) -> Team {
    team.git(&format!("worktree add -q -b {name} ../{name}"));
    team.at(&format!("../{name}"))
}

#[test]
fn a_worktree_uses_the_main_ledger_and_its_own_code() {
    let team = Team::in_git();
    let (one, two) = (worktree(&team, "one"), worktree(&team, "two"));
    has(&one.ok("where"), "main checkout");
    one.all("report new a --check 'test -f made'\nreport claim a --as dev --agent w1\nreport note a 'half done' --as dev --agent w1");
    two.refused(3, "report claim a --as dev --agent w2");
    assert_eq!(one.git("status --porcelain"), "");
    assert!(two.exists(two.report("a")["path"].as_str().unwrap()));
    two.set_time("12:00");
    has(&two.ok("resume"), "branch one, last note: half done");
    one.write("made", "");
    one.ok("report note a n --as dev --agent w1");
    one.ok("report resolve a@4 --result r --run-checks --as dev --agent w1");
    assert_eq!(
        team.report("a")["related_files"],
        serde_json::json!(["made"])
    );
    one.ok(&format!(
        "report new b --file '{}/made'",
        one.root.display()
    ));
    let scratch = team.root.parent().unwrap().to_str().unwrap();
    team.files()
        .values()
        .for_each(|bytes| lacks(str::from_utf8(bytes).unwrap(), scratch));
}

#[test]
fn an_edit_of_the_unused_copy_is_warned_of_and_can_be_checked() {
    let team = Team::in_git();
    team.ok("report new a");
    team.commit();
    let one = worktree(&team, "one");
    assert_eq!(one.run("where").err, "");
    one.edit(
        "agent-reports/open/issue-a.md",
        "priority: medium",
        "priority: urgent",
    );
    has(
        &one.run("report list").err,
        "edited in this worktree's copy",
    );
    one.git("add -A");
    assert_eq!(
        (one.rules(""), one.rules("--staged"), one.rules("--root .")),
        (
            vec![],
            vec!["bad-value".into()],
            vec!["bad-value".to_owned()]
        )
    );
    one.commit();
    has(&one.run("where").err, "edited in this worktree's copy");
}

#[test]
fn ledgers_can_be_kept_separate() {
    let team = Team::in_git();
    team.settings("worktrees = \"separate\"\n");
    team.commit();
    let one = worktree(&team, "one");
    one.ok("report new a");
    assert_eq!(
        (one.ids("report list").len(), team.ids("report list").len()),
        (1, 0)
    );
}

#[test]
fn submodules_subfolders_and_bare_repositories_work_or_say_what_to_do() {
    let team = Team::in_git();
    team.sh(
        "git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../of-bare main
         git -c protocol.file.allow=always submodule --quiet add ../bare.git module; git -C module worktree add -q -b x ../../of-module
         mkdir app; teamctl init --root app; git add -A; git commit -qm more; git worktree add -q ../linked",
    );
    has(
        &team.at("../of-bare").refused(5, "report list"),
        "TEAMCTL_ROOT",
    );
    team.at("../of-bare").ok("report list --root .");
    team.at("../of-module").ok("report new in-module");
    team.at("../linked/app").ok("report new in-app");
    assert_eq!(
        [
            team.at("module").ids("report list"),
            team.at("app").ids("report list"),
            team.ids("report list")
        ],
        [&["issue-in-module"][..], &["issue-in-app"], &[]]
    );
}

#[test]
fn a_claim_that_a_checkout_took_away_is_not_given_twice() {
    for undo in [
        "git stash -qu",
        "git reset -q --hard; git clean -qfd",
        "git checkout -qb other; git add -A; git commit -qm claim; git checkout -q main",
    ] {
        let team = Team::in_git();
        team.ok("report new a");
        team.commit();
        let one = worktree(&team, "one");
        one.all("report claim a --as dev --agent w1\nreport note a 'kept note'\nreport new b\nreport claim b --as dev --agent w1");
        team.sh(undo);
        has(
            &team.refused(3, "report claim a --as dev --agent w2"),
            "went backwards",
        );
        team.refused(5, "report claim --next --as dev --agent w2");
        has(&team.run("resume --peek").err, "teamctl restore");
        one.ok("report restore a --as dev --agent w1");
        has(&team.read("agent-reports/assigned/issue-a.md"), "kept note");
        team.refused(3, "report restore b --forget --as dev --agent w2");
        team.ok("report restore b --forget --as main");
        has(&team.ok("report new b"), "issue-b@1");
        team.assert_valid();
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs setpriv when run as root"]
fn a_ledger_that_cannot_be_written_is_still_read_and_never_bypassed() {
    let team = Team::in_git();
    team.ok("report new a");
    team.commit();
    let one = worktree(&team, "one");
    team.sh(&format!(
        "cp '{BINARY}' ../teamctl; chmod -R a+rwX ..; chmod -R a-w ."
    ));
    let as_user = if team.sh("id -u") == "0\n" {
        "setpriv --reuid=65534 --regid=65534 --clear-groups"
    } else {
        ""
    };
    let run = |line: &str| one.sh(&format!("{as_user} ../teamctl {line} 2>&1 || echo exit $?"));
    let before = one.files();
    has(&run("resume --as dev"), "issue-a@1");
    has(&run("where"), "not writable");
    ["MCP", "exit 6"]
        .iter()
        .for_each(|part| has(&run("report claim a --as dev"), part));
    assert_eq!(one.files(), before);
    team.sh("chmod -R u+w .");
}

#[test]
fn sixteen_processes_over_four_worktrees_have_one_winner() {
    let team = Team::in_git();
    let trees = ["a", "b", "c", "d"].map(|name| worktree(&team, name));
    for round in 0..rounds(5, 200) {
        team.unchecked().ok(&format!("report new n{round}"));
        assert_one_winner(Team::race((0..16).map(|n| {
            trees[n % 4].command(&format!("report claim n{round} --as dev --agent w{n}"))
        })));
        team.ok(&format!("report drop n{round}@2 --reason done --as main"));
    }
    team.assert_valid();
}

#[test]
fn a_reset_that_leaves_two_copies_is_restored_and_the_scope_stays_held() {
    for (undo, flags, status) in [
        ("git reset -q --hard", "", "assigned"),
        ("git stash -q", "--forget --as main", "open"),
        ("git stash -qu", "", "assigned"),
    ] {
        let team = Team::in_git();
        team.all("report new a --scope src\nreport new b --scope src");
        team.commit();
        team.ok("report claim a --as dev --agent w1");
        team.sh(undo);
        has(
            &team.refused(3, "report claim a --as dev --agent w2"),
            "went backwards",
        );
        team.refused(4, "report claim b --as dev --agent w2");

        team.ok(&format!("report restore a {flags}"));
        assert_eq!(team.report("a")["status"], status);
        team.assert_valid();
    }
}

#[test]
fn commands_verify_work_that_is_in_another_worktree() {
    let team = Team::in_git();
    let one = worktree(&team, "one");
    one.all("report new a --check 'test -f made'\nreport claim a --as dev");
    one.write("made", "the fix");
    one.ok("report resolve a@2 --result r --run-checks --as dev");
    has(&team.ok("brief a --as test"), "teamctl diff issue-a");
    team.ok("report verify a@3 --pass --run-checks --as test");
    assert!(!team.exists("made"));
}

#[test]
fn a_fix_that_is_ported_from_another_branch_lands() {
    let team = Team::in_git();
    team.sh("export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z
         git switch -qc newer; echo fixed > app; git add app; git commit -qm fix; git switch -q main");
    team.ok("new port");
    let started = team.json("start port --as dev");
    let tree = team.at(started["worktree"].as_str().unwrap());
    tree.sh("git checkout newer app");
    tree.ok("resolve port@latest --result done --evidence seen --as dev");
    team.ok("verify port@latest --pass --evidence seen --as test");
    team.ok("land --all");
    assert_eq!(team.read("app"), "fixed\n");
}
