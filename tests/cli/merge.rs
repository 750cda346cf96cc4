//! Two branches, merged by git and settled by teamctl.

use crate::{model, support::*};

/// `main` and `side` diverge from a ledger with issues a, b and c. Each is written as in a clone of its own.
fn diverged(on_main: impl FnOnce(&Team), on_side: impl FnOnce(&Team)) -> Team {
    let team = Team::in_git();
    team.unchecked()
        .ok("report new a --body 'One.\n\nTwo.\n\nThree.'");
    team.all("report new b --as test\nreport new c --as test\nreport claim c --as dev --agent w1");
    team.commit();
    let finish = |next: &str| {
        team.write(
            &team
                .git("branch --show-current")
                .replace("main", "m.txt")
                .replace("side", "s.txt"),
            "",
        );
        team.commit();
        team.sh(&format!("rm -rf .teamctl/state; git checkout -q {next}"));
    };
    team.git("checkout -qb side");
    team.set_time("09:10");
    on_side(&team);
    finish("main");
    team.set_time("09:20");
    on_main(&team);
    finish("main");
    team
}

pub fn scripted(on_main: &str, on_side: &str) -> Team {
    diverged(|team| _ = team.all(on_main), |team| _ = team.all(on_side))
}

#[test]
fn fields_notes_seats_and_folders_are_united_in_merge_rebase_and_cherry_pick() {
    for command in ["merge", "rebase", "cherry-pick"] {
        let team = scripted(
            "report note a from-main --as pm\nreport edit a@2 --priority high --file m\nreport note c also",
            "report claim a --as design\nreport note a 'from side '\nreport edit a@3 --title New --file s\nreport resolve c@2 --result r --evidence e --changed x --as dev --agent w1",
        );
        team.sh(&format!("! git {command} side"));
        team.write("untouched", "x");
        has(&team.ok("merge"), &format!("git {command} --continue"));
        let settled = team.files();
        team.ok("merge");
        assert_eq!(team.files(), settled);
        team.sh(&format!("GIT_EDITOR=true git {command} --continue"));
        assert_eq!(team.git("status --porcelain"), "?? untouched");
        let issue = team.report("a");
        assert_eq!(
            [&issue["title"], &issue["priority"], &issue["owner"]],
            ["New", "high", "Design Agent"]
        );
        assert_eq!(
            (
                &issue["version"],
                issue["related_files"].as_array().unwrap().len()
            ),
            (&5.into(), 2)
        );
        ["from-main", "from side"]
            .iter()
            .for_each(|note| has(&team.ok("report show a"), note));
        ["Design Agent  active", "Project Management Agent  active"]
            .iter()
            .for_each(|seat| has(&team.ok("seat list"), seat));
        assert_eq!(team.report("c")["status"], "resolved");
        assert_eq!(
            (team.rules("--since side"), team.rules("--since main@{1}")),
            (vec![], vec![])
        );
        protocol::assert_sound(&team);
    }
}

#[test]
fn two_issues_with_one_id_both_survive_with_their_links() {
    let script = |name: &str| {
        format!(
            "report new 'Fix tests' --as pm\nreport new {name} --depends-on fix-tests\nreport resolve fix-tests@1 --result by-{name} --evidence e --changed x"
        )
    };
    let team = scripted(&script("m"), &script("s"));
    team.sh("! git merge side");
    has(&team.ok("merge"), "one is now issue-fix-tests-2");
    for name in ["m", "s"] {
        let dependency = team.report(name)["depends_on"][0]
            .as_str()
            .unwrap()
            .to_owned();
        let solution = team.report(&dependency)["solution_report"]
            .as_str()
            .unwrap()
            .to_owned();
        [&dependency, &solution].iter().for_each(|id| {
            has(
                &team.ok(&format!("report show {id}")),
                &format!("by-{name}"),
            )
        });
        assert_eq!(team.report(&solution)["depends_on"][0], dependency);
    }
    team.assert_valid();
}

#[test]
fn two_holders_and_two_edits_of_one_text_wait_for_a_pick() {
    let script = |name: &str| {
        format!("report claim b --as dev --agent {name}\nreport edit a@1 --body by-{name}")
    };
    let team = scripted(&script("m"), &script("s"));
    team.sh("! git merge side");
    let refusal = team.refused(3, "merge");
    [
        "held by Development Agent (m)",
        "held by Development Agent (s)",
        "by-m",
        "by-s",
    ]
    .iter()
    .for_each(|side| has(&refusal, side));
    team.refused(3, "merge --theirs b");
    team.ok("merge --theirs b --ours");
    assert_eq!(
        [
            &team.report("b")["agent_id"],
            &team.json("report show a")["description"]
        ],
        ["s", "by-m"]
    );
    has(&team.ok("report show a"), "by-s");
    team.assert_valid();
    team.sh("git commit -qm merged");
    team.refused(5, "merge");
}

#[test]
fn hand_edits_of_both_sides_are_kept() {
    let edit = |word: &'static str| {
        move |team: &Team| {
            let path = "agent-reports/open/issue-a.md";
            team.edit(path, word, &word.to_uppercase());
            team.edit(
                path,
                "version: 1\nagent",
                &format!(
                    "version: 1\n# {word}\nkey_{}: x\nagent",
                    word.to_lowercase()
                ),
            );
            team.edit(
                path,
                "## History",
                &format!("## {word}\n\nText.\n\n## History"),
            );
            team.write(
                "ROSTER.md",
                if word == "One" {
                    format!("One\n{}", team.read("ROSTER.md"))
                } else {
                    team.read("ROSTER.md") + "\nThree\n"
                },
            );
            team.ok(&format!("report note a {word} --as test"));
        }
    };
    let team = diverged(edit("One"), edit("Three"));
    team.sh("! git merge side");
    team.ok("merge");
    let text = team.read("agent-reports/open/issue-a.md");
    [
        "ONE.\n\nTwo.\n\nTHREE.",
        "\n# One\n",
        "\n# Three\n",
        "key_one: x",
        "key_three: x",
        "## One\n",
        "## Three\n",
    ]
    .iter()
    .for_each(|part| has(&text, part));
    assert!(
        team.read("ROSTER.md").starts_with("One\n")
            && team.read("ROSTER.md").ends_with("\nThree\n")
    );
    team.assert_valid();
}

#[test]
fn random_branches_merge_the_same_both_ways_and_lose_nothing() {
    let (mut conflicts, seeds) = (0, rounds(12, 300));
    for seed in 0..seeds {
        let written = std::cell::RefCell::new(vec![]);
        let play = |side: usize| {
            let (mut dice, written) = (Dice((2 * seed + side) as u64), &written);
            move |team: &Team| {
                for step in 0..3 + seed % 20 {
                    let (id, text) = (
                        dice.pick(&["a", "b", "c", "d"]),
                        format!("text-{side}-{step}."),
                    );
                    let line = match dice.roll(8) {
                        0 => format!("report new d --slug d --body {text}"),
                        1 => format!("report new {text} --depends-on {id}"),
                        2 => {
                            format!(
                                "report edit {id}@latest --priority {} --file f{side}",
                                dice.pick(&["low", "high"])
                            )
                        }
                        _ => model::line(dice.pick(&model::VERBS), id, "latest", &text),
                    };
                    let actor = dice.pick(&[
                        "--as main",
                        "--as dev --agent w1",
                        "--as dev --agent w2",
                        "--as test",
                    ]);
                    if team.run(&format!("{line} {actor}")).code == 0 && line.contains(&text) {
                        written.borrow_mut().push(text);
                    }
                }
            }
        };
        let team = diverged(play(0), play(1));
        let outcome = |onto: &str, other: &str, pick: &str| {
            team.sh(&format!("git reset -q --hard; git clean -qfdx; git checkout -q --detach {onto}; git merge --no-commit --no-ff {other} || true"));
            let first = team.run("merge");
            let named: Vec<String> = first
                .err
                .lines()
                .filter(|line| !line.starts_with(' '))
                .map(Into::into)
                .collect();
            if first.code != 0 {
                assert_eq!(first.code, 3, "seed {seed}: {first:?}");
                team.ok(&format!("merge {pick}"));
            }
            assert_eq!(team.git("diff --name-only"), "", "seed {seed}");
            assert_eq!(
                team.json("validate")["errors"],
                0,
                "seed {seed}: {}",
                team.run("validate").out
            );
            let files: Vec<(String, String)> = team
                .files()
                .into_iter()
                .map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()))
                .collect();
            written.borrow().iter().for_each(|text| {
                assert!(
                    files.iter().any(|(_, file)| file.contains(text)),
                    "seed {seed} lost {text}"
                )
            });
            (named, files)
        };
        let (forward, backward) = (
            outcome("main", "side", "--ours"),
            outcome("side", "main", "--theirs"),
        );
        assert_eq!(forward.0, backward.0, "seed {seed}");
        forward
            .1
            .iter()
            .zip(&backward.1)
            .for_each(|(one, other)| assert_eq!(one, other, "seed {seed}"));
        assert_eq!(forward.1.len(), backward.1.len());
        conflicts += usize::from(!forward.0.is_empty());
    }
    println!("{seeds} pairs of branches, {conflicts} with a named conflict");
}

#[test]
fn later_commits_of_a_rebase_follow_a_rename() {
    let team = Team::in_git();
    team.sh(
        "git branch side; teamctl report new Fix --body main; git add -A; git commit -qm m; git checkout -q side; rm -rf .teamctl/state
         export TEAMCTL_NOW=2027-01-02T09:30:00Z; teamctl report new Fix --body side; git add -A; git commit -qm s1
         teamctl report new next --depends-on fix; teamctl report resolve fix@1 --result r --evidence e --changed x; git add -A; git commit -qm s2
         export GIT_EDITOR=true; git rebase main || teamctl merge; git rebase --continue || teamctl merge; git rebase --continue",
    );
    assert_eq!(
        [
            &team.report("fix")["status"],
            &team.report("fix-2")["status"],
            &team.report("next")["depends_on"][0]
        ],
        ["open", "resolved", "issue-fix-2"]
    );
    team.assert_valid();
}

#[test]
fn a_cherry_pick_brings_only_its_own_steps_and_a_later_merge_the_rest() {
    let team = diverged(
        |team| _ = team.ok("report note a mine"),
        |team| {
            team.ok("report edit a@1 --priority high");
            team.commit();
            team.ok("report note a later");
        },
    );
    team.sh("git cherry-pick side || teamctl merge; GIT_EDITOR=true git cherry-pick --continue");
    lacks(&team.ok("report show a"), "edited");
    team.sh("git merge side || teamctl merge");
    assert_eq!(team.report("a")["priority"], "high");
}

#[test]
fn what_was_typed_into_a_conflicted_file_is_kept() {
    let team = scripted(
        "report note a one\nreport note b one",
        "report note a two\nreport note b two",
    );
    team.sh("! git merge side; cd agent-reports/open; echo typed >> issue-b.md; grep -v -E '^[<=>]{7}|^updated_at.*09:10' issue-a.md > a; echo whole >> a; mv a issue-a.md");
    has(&team.run("merge").err, "before-merge/issue-b.txt");
    has(&team.read("agent-reports/open/issue-a.md"), "whole");
    has(
        &team.read(".teamctl/state/before-merge/issue-b.txt"),
        "typed",
    );
}

#[test]
fn a_squash_and_a_stash_pop_are_settled_too() {
    for (stop, next) in [
        ("! git merge --squash side", "git commit"),
        (
            "git switch -q --detach side; git reset -q main~1; git stash -qu; git switch -q main; echo x > other; git stash -qu; ! git stash pop 'stash@{1}'",
            "git stash drop 'stash@{1}'",
        ),
    ] {
        let team = scripted(
            "report note a from-main\nreport note b too",
            "report note a from-side --as pm\nreport claim b --as design\nreport new d",
        );
        team.sh(stop);
        has(&team.ok("merge"), next);
        assert_eq!(team.git("diff --name-only --diff-filter=U"), "");
        ["from-main", "from-side"]
            .iter()
            .for_each(|note| has(&team.ok("report show a"), note));
        has(&team.read("agent-reports/assigned/issue-b.md"), "too");
        assert_eq!(team.ids("report list").len(), 4);
        team.assert_valid();
    }
}

#[test]
fn a_namesake_that_a_merge_renames_is_not_brought_back() {
    let team = Team::in_git();
    team.git("clone -q . ../mate");
    let mate = team.at("../mate");
    mate.ok("report new Fix --body theirs");
    mate.commit();
    team.set_time("09:10");
    team.ok("report new Fix --body mine");
    team.commit();
    team.sh("! git pull -q --no-rebase ../mate main; teamctl merge; git commit -qm merged");
    team.ok("report note fix n");
    assert_eq!(team.json("report show fix")["description"], "theirs");
    assert_eq!(team.ids("report list"), ["issue-fix", "issue-fix-2"]);
    team.assert_valid();
}

#[test]
fn a_squash_is_not_taken_for_a_stash_and_an_edit_made_meanwhile_stays() {
    let team = scripted(
        "report note a from-main",
        "report note a from-side --as pm\nreport note b theirs",
    );
    team.sh("git switch -q side; echo x > s.txt; git stash -q; git switch -q main; ! git merge --squash side");
    team.edit(
        "agent-reports/open/issue-b.md",
        "# b\n",
        "# b\n\nMeanwhile.\n",
    );
    has(&team.ok("merge"), "next: git commit");
    has(&team.ok("report show a"), "from-side");
    has(&team.read("agent-reports/open/issue-b.md"), "Meanwhile.");
}

#[test]
fn both_copies_count_where_a_rebase_left_one_report_in_two_folders() {
    let team = Team::in_git();
    team.ok("report new a --body One.");
    team.sh(
        "git switch -qc side; teamctl report claim a --as main; sed -i.bak 's/^One.$/One.\\\nTyped./' agent-reports/assigned/issue-a.md
         rm agent-reports/assigned/*.bak; git add agent-reports/assigned; git commit -qm side; git switch -q main; teamctl restore
         teamctl report resolve a@2 --result r --evidence e; git add -A; git commit -qm resolved
         teamctl report archive a; echo x > agent-reports/assigned/issue-b.txt; git add -A; git commit -qm archived
         git switch -q side; echo y > agent-reports/assigned/issue-b.txt; git add -A; git commit -qm other; git switch -q main
         git rebase side || teamctl merge",
    );
    has(&team.read("agent-reports/archived/issue-a.md"), "Typed.");
}

#[test]
fn a_step_that_only_a_later_version_knows_is_shown_and_merged() {
    let team = diverged(
        |team| _ = team.ok("note a from-main"),
        |team| {
            team.ok("note a later --as pm");
            team.edit(
                "agent-reports/open/issue-a.md",
                ": noted: later",
                ": snoozed until May: later",
            );
            team.ok("note a from-side");
        },
    );
    team.sh("! git merge side");
    team.ok("merge");
    team.git("commit -qm merged");
    has(&team.ok("log a"), "snoozed until May: later");
    let shown = team.json("show a");
    let mut steps = shown["history"].as_array().unwrap().iter();
    let step = steps.find(|step| step["action"] == "snoozed").unwrap();
    assert_eq!([&step["object"], &step["text"]], ["until May", "later"]);
    team.assert_valid();
}
