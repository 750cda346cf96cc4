//! Clones that share a ledger through a local bare remote.

use crate::support::*;

pub fn clones<const N: usize>() -> [Team; N] {
    let team = Team::in_git();
    team.settings("[sync]\nremote = \"origin\"\n");
    team.commit();
    team.git("clone -q --bare . ../remote.git");
    std::array::from_fn(|n| {
        team.git(&format!("clone -q ../remote.git ../clone{n}"));
        team.at(&format!("../clone{n}"))
    })
}

pub fn offline(team: &Team, work: impl FnOnce()) {
    team.sh("mv ../remote.git ../away.git");
    work();
    team.sh("mv ../away.git ../remote.git");
}

#[test]
fn three_clones_race_for_a_claim_and_one_wins() {
    let all = clones::<3>();
    for round in 0..rounds(3, 50) {
        all[round % 3].ok(&format!("report new n{round}"));
        // The clock is fixed and the workers are alike, so the claims are the same bytes.
        assert_one_winner(Team::race(all.iter().map(|clone| {
            clone.command(&format!("report claim n{round} --as dev --agent w"))
        })));
    }
    for clone in &all {
        has(
            &clone.refused(3, "report claim n0 --as dev --agent other"),
            "held by Development Agent (w)",
        );
        assert_eq!(clone.files(), all[0].files());
        assert_eq!(
            [
                clone.git("rev-list --count HEAD"),
                clone.git("diff --cached --name-only"),
                clone.git("branch --format '%(refname)'")
            ],
            ["2", "", "refs/heads/main"]
        );
    }
    let shared = all[0].git("-C ../remote.git ls-tree -r --name-only teamctl-ledger");
    assert!(
        shared
            .lines()
            .all(|path| path == "ROSTER.md" || path.starts_with("agent-reports/")),
        "{shared}"
    );
}

#[test]
fn offline_work_goes_on_but_no_owner_changes() {
    let [one, two] = clones();
    one.all("report new a\nreport new held\nreport claim held --as dev --agent w1");
    two.ok("sync");
    offline(&one, || {
        for (clone, name) in [(&one, "one"), (&two, "two")] {
            clone.all(&format!(
                "report list\nresume\nreport note a from-{name}\nreport new 'Fix tests' --body by-{name}"
            ));
            clone.refused(6, "report claim a --as dev");
            clone.refused(6, "sync");
        }
        one.ok("report resolve held@2 --result r --evidence e --as dev --agent w1");
    });
    one.ok("sync");
    has(&two.ok("sync"), "issue-fix-tests-2");
    one.ok("sync");
    assert_eq!(one.files(), two.files());
    ["from-one", "from-two"]
        .iter()
        .for_each(|note| has(&one.ok("report show a"), note));
    assert_eq!(
        [
            &one.json("report show fix-tests")["description"],
            &one.json("report show fix-tests-2")["description"]
        ],
        ["by-one", "by-two"]
    );
    assert_eq!(two.ok("sync"), "pulled 0 changes, pushed 0 files\n");
    one.assert_valid();
}

#[test]
fn work_finished_offline_after_a_takeover_is_a_named_conflict() {
    let [one, two] = clones();
    one.all("report new a\nreport claim a --as dev --agent w1 --thread t1");
    two.set_time("15:00");
    two.ok("resume --as dev --agent w1 --thread t2");
    assert_eq!(two.report("a")["thread_id"], "t1");
    two.ok("resume --as dev --agent w2 --takeover a");
    offline(&one, || {
        drop(one.ok("report resolve a@2 --result r --evidence e --as dev --agent w1"))
    });
    has(&one.refused(3, "sync"), "held by Development Agent (w2)");
    one.ok("sync --theirs");
    assert_eq!(one.report("a")["agent_id"], "w2");
}

#[test]
fn an_old_checkout_publishes_no_deletion_and_no_rollback() {
    let [one, two] = clones();
    one.ok("report new a");
    one.commit();
    one.all("report claim a --as design\nreport new b");
    one.edit(
        "agent-reports/open/issue-b.md",
        "# b\n",
        "# b\n\nBy hand.\n",
    );
    one.ok("sync");
    two.ok("sync");
    let (whole, head) = (two.files(), one.git("ls-remote origin teamctl-ledger"));
    has(&two.read("agent-reports/open/issue-b.md"), "By hand.");
    for undo in [
        "git stash -qu",
        "git reset -q --hard HEAD~1; git clean -qfdx",
    ] {
        one.sh(undo);
        one.all("sync\nrestore");
        assert_eq!(
            (one.files(), one.git("ls-remote origin teamctl-ledger")),
            (whole.clone(), head.clone()),
            "{undo}"
        );
    }
}

#[test]
fn a_tree_from_the_remote_writes_nothing_but_ledger_files() {
    let [one, two] = clones();
    one.all("report new a\nreport new b\nreport note b n");
    two.sh(
        "git fetch -q; git checkout -q teamctl-ledger; mkdir -p src .teamctl; echo x > src/main.rs; echo x > .teamctl/config.toml; echo x > AGENTS.md
         echo x > agent-reports/run.sh; ln -s ../../AGENTS.md agent-reports/open/issue-link.md; echo junk > agent-reports/open/issue-junk.md
         git rm -q agent-reports/open/issue-a.md; git checkout HEAD~1 -- agent-reports/open/issue-b.md; git add -A; git commit -qm odd; git push -q",
    );
    let before = one.files();
    one.ok("sync");
    assert_eq!(one.files(), before);
    assert!(
        !one.root
            .join("agent-reports/open/issue-link.md")
            .is_symlink()
    );
    has(
        &one.git("-C ../remote.git show teamctl-ledger:agent-reports/open/issue-b.md"),
        "noted",
    );
}

#[cfg(unix)]
#[test]
fn a_client_killed_after_its_push_converges_on_its_next_command() {
    let [one] = clones();
    one.ok("report new a");
    // The remote kills the client once it has accepted the push.
    one.write(
        "../remote.git/hooks/post-receive",
        "#!/bin/sh\nkill -9 $(cat ../client)\n",
    );
    one.sh("chmod +x ../remote.git/hooks/post-receive; ! sh -c 'echo $$ > ../client; exec teamctl report claim a --as dev --agent w1'; rm ../remote.git/hooks/post-receive");
    assert!(one.exists("agent-reports/open/issue-a.md"));
    assert_eq!(one.report("a")["agent_id"], "w1");
    one.assert_valid();
}

#[test]
fn without_the_setting_no_remote_is_used() {
    let [one] = clones();
    one.settings("");
    one.all("report new a\nreport claim a --as dev\nresume");
    one.refused(2, "sync");
    assert_eq!(
        one.git("ls-remote origin teamctl-ledger") + &one.git("for-each-ref refs/teamctl"),
        ""
    );
}

#[test]
fn undoing_a_hand_edit_takes_a_pick_and_line_ends_stay_local() {
    let [one, two] = clones();
    let path = "agent-reports/open/issue-a.md";
    one.ok("report new a");
    one.edit(path, "# a\n", "# a\noops\n");
    one.ok("sync");
    one.edit(path, "oops\n", "");
    has(&one.run("sync").err, "sync --ours issue-a");
    one.edit(path, "oops\n", "");
    one.ok("sync --ours a");
    two.write("ROSTER.md", two.read("ROSTER.md").replace('\n', "\r\n"));
    two.ok("report claim a --as design");
    one.ok("report note a n --as test");
    two.ok("sync");
    lacks(&two.read("agent-reports/assigned/issue-a.md"), "oops");
    assert_eq!(
        two.read("ROSTER.md"),
        one.read("ROSTER.md").replace('\n', "\r\n")
    );
    one.settings("[sync]\nremote = \"origin\"\nbranch = \"main\"\n");
    one.refused(2, "sync");
}

#[test]
fn a_deleted_or_rewound_branch_loses_nothing() {
    for damage in [":teamctl-ledger", "+teamctl-ledger~3:teamctl-ledger"] {
        let [one, two] = clones();
        one.ok("report new a --as test");
        two.ok("sync");
        one.all(
            "report claim a --as dev\nreport note a CAUSE --as dev\nreport resolve a@3 --result r --evidence e --as dev",
        );
        one.git(&format!("-C ../remote.git push -q . {damage}"));
        two.ok("report note a 'me too'");
        one.ok("sync");
        two.ok("sync");
        assert_eq!(one.files(), two.files(), "{damage}");
        assert_eq!(two.ids("report list --to-verify"), ["issue-a"]);
        ["CAUSE", "me too"]
            .iter()
            .for_each(|note| has(&two.ok("report show a"), note));
    }
}

#[test]
fn sync_stays_on_under_older_settings_until_someone_turns_it_off() {
    let [one, two] = clones();
    one.ok("report new a");
    two.ok("report claim a --as dev --agent w2");
    one.git("switch -q --detach HEAD~1");
    has(
        &one.run("report claim a --as dev --agent w1").err,
        "held by Development Agent (w2)",
    );
    has(&one.ok("where"), "sync: origin/teamctl-ledger");
    one.git("stash -qu");
    one.git("switch -q main");

    one.settings("");
    has(&one.ok("where"), "sync: off");
    two.sh("git rm -q .teamctl/config.toml; git commit -qm 'No sync'");
    has(&two.ok("where"), "sync: off");

    // Settings that were never committed go with a clean, which is no decision either.
    two.settings("[sync]\nremote = \"origin\"\n");
    two.ok("sync");
    two.git("clean -qfd");
    has(&two.ok("where"), "sync: origin/teamctl-ledger");
    two.ok("restore --forget --as main");
    has(&two.ok("where"), "sync: off");
}

#[test]
fn two_ledgers_in_one_repository_never_mix() {
    let [one, two] = clones();
    for clone in [&one, &two] {
        for name in ["api", "网站 web"] {
            clone.ok(&format!("init --root '{name}'"));
            clone.at(name).settings("[sync]\nremote = \"origin\"\n");
        }
    }
    for (folder, id) in [(".", "top"), ("api", "api"), ("网站 web", "web")] {
        one.at(folder).ok(&format!("report new {id}"));
        two.at(folder).ok("sync");
        assert_eq!(two.at(folder).ids("report list"), [format!("issue-{id}")]);
    }
}

#[test]
fn a_check_added_meanwhile_is_not_passed_unrun() {
    for (pick, status, checks) in [("--ours", "assigned", 1), ("--theirs", "resolved", 0)] {
        let [one, two] = clones();
        one.all("report new a --as test\nreport claim a --as dev");
        offline(&one, || {
            drop(one.ok("report edit a@2 --check false --as main"))
        });
        two.all("report resolve a@2 --result r --evidence e --as dev\nreport verify a@3 --pass --evidence ok --as test");
        has(&one.refused(3, "sync"), "asks for more proof");
        one.ok(&format!("sync {pick}"));
        let issue = one.report("a");
        assert_eq!(issue["status"], status);
        let is_passed = one.report("solution-a")["verification_status"] == "passed";
        assert_eq!(is_passed, status == "resolved");
        assert_eq!(issue["checks"].as_array().map_or(0, Vec::len), checks);
    }
}

#[test]
fn a_fresh_clone_that_was_edited_by_hand_loses_neither_side() {
    let [one] = clones();
    let path = "agent-reports/open/issue-a.md";
    one.ok("report new a --body 'One.\n\nTwo.'");
    one.commit();
    one.git("push -q origin main");
    one.all("report note a later\nreport note a again");
    one.git("clone -q ../remote.git ../fresh");
    let fresh = one.at("../fresh");
    fresh.edit(path, "Two.", "Two, by hand.");
    fresh.ok("sync");
    one.ok("sync");
    assert_eq!(one.ids("report list"), ["issue-a"]);
    ["by hand", "again"]
        .iter()
        .for_each(|part| has(&one.read(path), part));
}

#[test]
fn a_report_that_is_damaged_on_the_remote_is_not_overwritten() {
    let [one, two, vandal] = clones();
    one.ok("report new a");
    two.ok("sync");
    one.ok("report claim a --as dev --agent w1");
    vandal.sh("git fetch -q; git switch -q teamctl-ledger; echo '<<<<<<< x' >> agent-reports/assigned/issue-a.md; git commit -qam oops; git push -q");
    has(
        &two.run("report claim a --as dev --agent w2").err,
        "nobody can tell who holds it",
    );
    two.ok("report note a meanwhile");
    has(
        &one.git("-C ../remote.git show teamctl-ledger:agent-reports/assigned/issue-a.md"),
        "<<<<<<< x",
    );
    one.ok("sync --ours a");
    two.ok("sync");
    assert_eq!(two.report("a")["agent_id"], "w1");
    has(&two.ok("report show a"), "meanwhile");
}

#[test]
fn a_namesake_is_renamed_once_whoever_meets_it() {
    let [one, two, three] = clones();
    one.ok("report new x --body first");
    two.ok("sync");
    one.git("push -q origin :teamctl-ledger");
    three.set_time("09:30");
    three.ok("report new x --body second");
    for clone in [&one, &two, &one] {
        clone.ok("sync");
    }
    assert_eq!(one.ids("report list"), ["issue-x-2", "issue-x"]);
    assert_eq!(one.files(), two.files());
}
