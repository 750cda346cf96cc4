//! `init --branch`: the ledger on a branch of its own.

use crate::support::*;

const A: &str = "agent-reports/assigned/issue-a.md";

/// A tracked ledger with a claim and finished work, and a remote that has it.
fn tracked() -> Team {
    let team = Team::in_git();
    team.all("report new a\nreport claim a --as dev\nreport new done\nreport resolve done@1 --result r --evidence e");
    team.write(
        "agent-reports/QUEUE.md",
        team.read("agent-reports/QUEUE.md") + "\nOur own words.\n",
    );
    team.commit();
    team.sh("git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin main");
    team
}

/// Follows the command's own advice.
fn move_to_branch(team: &Team) {
    let next = team.json("init --branch")["next"]
        .as_str()
        .unwrap()
        .to_owned();
    team.sh(&format!("{next} && git push -q"));
}

fn clone(team: &Team, name: &str) -> Team {
    team.git(&format!("clone -q ../remote.git ../{name}"));
    team.at(&format!("../{name}"))
}

fn ledger(team: &Team) -> Vec<(String, String)> {
    let files = team
        .files()
        .into_iter()
        .filter(|(path, _)| path.ends_with(".md"));
    files
        .map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()))
        .collect()
}

#[test]
fn a_tracked_ledger_folds_its_derived_files() {
    let team = Team::in_git();
    let said = team.git("check-attr linguist-generated agent-reports/QUEUE.md ROSTER.md agent-reports/open/issue-a.md");
    assert_eq!(
        said.lines()
            .map(|line| line.rsplit(' ').next().unwrap())
            .collect::<Vec<_>>(),
        ["true", "true", "unspecified"]
    );
}

#[test]
fn a_new_ledger_never_shows_in_the_code() {
    let team = Team::empty();
    team.refused(6, "init --branch");
    team.git("init -q");
    team.all("init --branch\nreport new a\nreport claim a --as dev");
    team.commit();
    assert_eq!(
        team.git("ls-files"),
        ".gitignore\n.teamctl/config.toml\nAGENTS.md"
    );
    team.ok("report summary Round");
    assert_eq!(
        team.git(&format!("show teamctl-ledger:{A}")),
        team.read(A).trim_end()
    );
    team.sh("git clean -qfdx");
    assert_eq!(team.ids("report list"), ["issue-a"]);
    team.ok("init --branch");
    assert_eq!(team.git("status --porcelain"), "");
    team.ok("validate --staged");
    team.assert_valid();
}

#[test]
fn an_existing_ledger_moves_whole_for_a_fresh_clone_and_for_a_teammate() {
    let team = tracked();
    let mate = clone(&team, "mate");
    mate.ok("report note a from-mate");
    let before = ledger(&team);
    move_to_branch(&team);
    assert_eq!(ledger(&team), before);
    assert_eq!(
        team.git("ls-files agent-reports ROSTER.md") + &team.git("status --porcelain"),
        ""
    );

    let fresh = clone(&team, "fresh");
    fresh.assert_valid();
    assert_eq!(ledger(&fresh), before);

    mate.sh("git checkout -q .; git pull -q");
    assert_eq!(mate.ids("report list --all").len(), 3);
    team.all("report new b\nsync");
    team.git("push -q origin teamctl-ledger");
    mate.sh("teamctl sync; git fetch -q; teamctl sync; git push -q origin teamctl-ledger");
    team.sh("git fetch -q; teamctl sync");
    has(&team.read(A), "from-mate");
    assert_eq!(ledger(&mate), ledger(&team));
}

#[test]
fn a_clone_without_the_branch_says_how_to_get_it() {
    let team = tracked();
    move_to_branch(&team);
    team.git("clone -q --single-branch ../remote.git ../shallow");
    let shallow = team.at("../shallow");
    has(
        &shallow.refused(5, "validate"),
        "git fetch origin teamctl-ledger:teamctl-ledger",
    );
    shallow.git("fetch -q origin teamctl-ledger:teamctl-ledger");
    has(&shallow.ok("validate --since origin/main"), "3 reports");
}

#[test]
fn a_branch_from_before_the_move_hurts_nothing() {
    let team = tracked();
    team.git("branch old");
    move_to_branch(&team);
    team.all("report note a later\nreport new b");
    team.git("switch -q old");
    team.ok("report note a on-old");
    assert_eq!(team.git("status --porcelain"), "");
    team.git("switch -q main");
    team.ok("report note b back");
    ["later", "on-old"]
        .iter()
        .for_each(|note| has(&team.read(A), note));
    team.assert_valid();
}

#[test]
fn with_sync_a_pull_is_no_longer_refused() {
    let team = tracked();
    team.settings("[sync]\nremote = \"origin\"\n");
    move_to_branch(&team);
    let mate = clone(&team, "mate");
    for (clone, name) in [(&team, "one"), (&mate, "two")] {
        clone.ok(&format!("report note a {name}"));
        clone.sh(&format!(
            "git pull -q; touch {name}; git add -A; git commit -qm {name}; git push -q"
        ));
    }
    team.git("pull -q");
    team.ok("sync");
    assert_eq!(ledger(&team), ledger(&mate));
    has(&mate.git(&format!("show teamctl-ledger:{A}")), "two");
}

#[test]
fn a_ledger_that_the_branch_could_not_hold_does_not_move() {
    let team = tracked();
    team.write("agent-reports/old.md", "# Old\n");
    has(&team.refused(1, "init --branch"), "teamctl migrate");
}

#[test]
fn clones_that_disagree_about_a_row_stop_pushing() {
    let team = tracked();
    team.settings("[sync]\nremote = \"origin\"\n");
    move_to_branch(&team);
    let mate = clone(&team, "mate");
    team.edit("agent-reports/QUEUE.md", "| a |", "| ask Bob |");
    for clone in [&team, &mate, &team] {
        has(&clone.ok("sync"), "pushed 0 files");
    }
}

#[test]
fn a_stash_from_before_the_move_is_merged_and_not_tracked_again() {
    let team = tracked();
    let mate = clone(&team, "mate");
    mate.ok("report note a from-mate");
    move_to_branch(&team);
    mate.sh("git stash -q; git pull -q; ! git stash pop; teamctl merge; teamctl restore");
    assert_eq!(mate.git("ls-files agent-reports ROSTER.md"), "");
    has(&mate.read(A), "from-mate");
    assert_eq!(mate.ids("report list --all").len(), 3);
}
