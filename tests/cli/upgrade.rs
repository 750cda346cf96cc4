//! Ledgers that teamctl 0.1 left behind. TEAMCTL_RELEASED names that program.

use crate::support::*;

const RESOLVE: &str = "report resolve a@2 --result r --evidence e --as dev --agent w1";

pub fn released_program() -> String {
    let path = std::env::var("TEAMCTL_RELEASED");
    let path = path.expect("TEAMCTL_RELEASED names the released program, which .ci/run builds");
    shlex::try_quote(&path).unwrap().into()
}

/// Runs each line of a script with the released program.
#[track_caller]
pub fn released(team: &Team, script: &str) {
    for line in script.lines() {
        team.sh(&format!("{} {line}", released_program()));
    }
}

/// A repository with the committed issues `a` and `b`.
fn project() -> Team {
    let team = Team::empty();
    team.git("init -q");
    released(&team, "init\nreport new a\nreport new b");
    team.commit();
    team.set_time("09:01");
    team
}

#[track_caller]
fn assert_taken_over(team: &Team) {
    team.assert_valid();
    let names = team.sh("ls .teamctl/state");
    for old in ["journal.json", "claims", "sync-base", "staged-"] {
        lacks(&names, old);
    }
}

/// Kills `command` at each of these system calls in turn, and has `judge` look at what is left.
pub fn kill_at_each(team: &Team, calls: &[&str], command: &str, judge: impl Fn(&str)) -> usize {
    team.sh("rm -rf ../saved; cp -R . ../saved");
    let mut kills = 0;
    for call in calls {
        for number in 1.. {
            let point = format!("{call}:signal=KILL:when={number}");
            let status = team.sh(&format!(
                "find . -mindepth 1 -delete; cp -R ../saved/. .
                 strace -o ../trace -e inject={point} {command} > /dev/null || echo $?"
            ));
            if status.is_empty() {
                break;
            }
            assert_eq!(status, "137\n", "{point}");
            judge(&point);
            kills += 1;
        }
    }
    kills
}

#[test]
#[ignore = "needs the released program"]
fn a_live_claim_and_uncommitted_work_are_kept() {
    let team = project();
    released(
        &team,
        "report claim a --as dev --agent w1
         report new done
         report resolve done@1 --result r --evidence e",
    );
    let files = team.files();
    has(
        &team.refused(3, "report claim a --as dev --agent w2"),
        "held by Development Agent (w1)",
    );
    assert_taken_over(&team);
    assert!(team.files() == files);
    team.ok(RESOLVE);
    let files = team.files();
    team.sh("git reset -q --hard; git clean -qfdx");
    team.ok("restore");
    assert_eq!(
        team.files().keys().collect::<Vec<_>>(),
        files.keys().collect::<Vec<_>>()
    );
    assert!(team.files() == files);
}

#[test]
#[ignore = "needs the released program"]
fn a_lost_claim_still_holds_and_comes_back() {
    for (undo, way_back) in [
        ("git stash -qu", "git stash pop -q"),
        ("git stash -qu", "teamctl restore"),
        ("git stash -q", "teamctl restore"),
        ("git reset -q --hard; git clean -qfd", "teamctl restore"),
    ] {
        let team = project();
        released(
            &team,
            "report claim a --as dev --agent w1\nreport note a kept",
        );
        let claimed = team.read("agent-reports/assigned/issue-a.md");
        team.sh(undo);
        assert_eq!(team.report("a")["agent_id"], "w1", "{undo}");
        let ran = team.run("report claim a --as dev --agent w2");
        assert_eq!(ran.code, 3, "{undo}: {ran:?}");
        team.sh(way_back);
        assert_eq!(team.read("agent-reports/assigned/issue-a.md"), claimed);
        assert!(!team.exists("agent-reports/open/issue-a.md"), "{undo}");
        assert_taken_over(&team);
        team.ok("report resolve a@3 --result r --evidence e --as dev --agent w1");
    }
}

#[test]
#[ignore = "needs the released program and strace"]
fn an_interrupted_commit_is_finished() {
    for (before, line) in [
        ("report list", "report claim a --as dev --agent w1"),
        ("report claim a --as dev --agent w1", RESOLVE),
    ] {
        let team = project();
        released(&team, before);
        team.sh("cp -R . ../whole");
        let whole = team.at("../whole");
        released(&whole, line);
        let command = format!("{} {line}", released_program());
        let renames = ["?rename", "?renameat", "?renameat2"];
        let kills = kill_at_each(&team, &renames, &command, |point| {
            assert_eq!(team.report("a"), whole.report("a"), "{line}: {point}");
            assert!(team.files() == whole.files(), "{line}: {point}");
            assert_taken_over(&team);
            team.ok("report note b still-writable");
        });
        assert!(kills >= 4);
        println!("the released program was killed at {kills} renames");
    }
}

#[test]
#[ignore = "needs the released program and strace"]
fn a_kill_during_the_upgrade_loses_no_claim() {
    let team = project();
    released(&team, "report claim a --as dev --agent w1");
    team.sh("git reset -q --hard; git clean -qfd");
    let calls = ["write", "fdatasync", "fsync", "?unlinkat", "?rename"];
    let kills = kill_at_each(&team, &calls, "teamctl report list", |point| {
        assert_eq!(team.report("a")["agent_id"], "w1", "{point}");
        team.ok("restore");
        team.assert_valid();
    });
    assert!(kills >= 4);
    println!("the upgrade was killed at {kills} operations");
}

/// The ledgers of two clones, at `folder`, which the released program has synced.
fn synced_clones(folder: &str) -> [Team; 2] {
    let top = Team::empty();
    top.sh(&format!("git init -q; mkdir -p {folder}"));
    let team = top.at(folder);
    released(&team, "init --root .");
    team.settings("[sync]\nremote = \"origin\"\n");
    top.commit();
    top.git("clone -q --bare . ../remote.git");
    let [one, two] = ["one", "two"].map(|name| {
        top.git(&format!("clone -q ../remote.git ../{name}"));
        top.at(&format!("../{name}/{folder}"))
    });
    released(
        &one,
        "report new a\nreport new b\nreport new held\nreport claim held --as dev --agent w1",
    );
    released(&two, "sync");
    [one, two]
}

#[test]
#[ignore = "needs the released program"]
fn unsent_changes_meet_those_of_another_clone() {
    for folder in [".", "service/api"] {
        let [one, two] = synced_clones(folder);
        let path = "agent-reports/open/issue-b.md";
        one.set_time("09:01");
        one.sh("mv ~/remote.git ~/away.git");
        released(
            &one,
            "report note a from-one
             report note held own-note --as dev --agent w1
             report new offline
             report new same --body by-one",
        );
        one.edit(path, "# b\n", "# b\n\nBy hand.\n");
        one.sh("mv ~/away.git ~/remote.git");
        two.set_time("09:02");
        released(
            &two,
            "report note a from-two
             report note b also-two
             report claim a --as test --agent w2
             report new same --body by-two",
        );
        for clone in [&one, &two, &one] {
            clone.ok("sync");
        }
        assert!(one.files() == two.files(), "{folder}");
        for (id, parts) in [
            ("a", &["from-one", "from-two", "w2"][..]),
            ("b", &["By hand.", "also-two"]),
            ("held", &["own-note", "w1"]),
            ("offline", &["issue-offline@1"]),
            ("same", &["by-two"]),
            ("same-2", &["by-one"]),
        ] {
            let shown = two.ok(&format!("report show {id}"));
            parts.iter().for_each(|part| has(&shown, part));
        }
        for clone in [&one, &two] {
            assert_eq!(clone.ok("sync"), "pulled 0 changes, pushed 0 files\n");
            assert_taken_over(clone);
        }
    }
}

#[test]
#[ignore = "needs the released program"]
fn a_ledger_in_a_folder_is_found_at_the_top_of_the_branch() {
    let [one, two] = synced_clones("service/api");
    let shared = || one.sh("git -C ~/remote.git ls-tree -r --name-only teamctl-ledger");
    assert!(shared().starts_with("ROSTER.md\nagent-reports/"));
    released(&two, "report claim a --as dev --agent w2");
    one.sh("git clone -q ~/remote.git ~/fresh");
    let fresh = one.at("../../../fresh/service/api");
    for clone in [&fresh, &one] {
        let ran = clone.run("report claim a --as dev --agent w3");
        has(&ran.err, "held by Development Agent (w2)");
    }
    one.ok("report claim b --as dev --agent w1");
    has(&shared(), "service/api/agent-reports/assigned/issue-b.md");
    for clone in [&two, &fresh] {
        clone.ok("sync");
        assert!(clone.files() == one.files());
        assert_taken_over(clone);
    }
}
