//! Random commands by several actors, against a model that is small enough to check by eye.

use crate::support::*;

const ACTORS: [(&str, &str); 4] = [("main", "m"), ("dev", "w1"), ("dev", "w2"), ("test", "t1")];

#[derive(Clone, Copy, Debug)]
struct Issue {
    status: &'static str,
    owner: &'static str,
    holder: Option<&'static str>,
    unverified: bool,
    attempts: u64,
    version: u64,
}

/// The issue after a step, or `None` if the protocol refuses it. Every issue was filed by `test`.
fn step(
    mut issue: Issue,
    verb: &str,
    (role, agent): (&'static str, &'static str),
) -> Option<Issue> {
    let holds = issue.holder == Some(agent) && matches!(issue.status, "assigned" | "blocked");
    let is_free = issue.status == "open"
        || (issue.status == "assigned" && issue.holder.is_none() && issue.owner == role);
    let may_judge =
        issue.status == "resolved" && issue.unverified && role != "dev" && role != issue.owner;
    match verb {
        "note" => {}
        "assign" if issue.status == "open" => (issue.status, issue.owner) = ("assigned", "dev"),
        "claim" if is_free => {
            (issue.status, issue.owner, issue.holder) = ("assigned", role, Some(agent))
        }
        "release" if holds && issue.status == "blocked" => issue.holder = None,
        "release" if holds => (issue.status, issue.owner, issue.holder) = ("open", "main", None),
        "block" if holds && issue.status == "assigned" => issue.status = "blocked",
        "unblock"
            if issue.status == "blocked"
                && (role == "main" || holds || (issue.holder.is_none() && issue.owner == role)) =>
        {
            issue.status = "assigned"
        }
        "resolve" if (holds && issue.status == "assigned") || (is_free && issue.owner == role) => {
            (issue.status, issue.holder, issue.unverified) = ("resolved", Some(agent), true);
        }
        "pass" if may_judge => issue.unverified = false,
        "fail" if may_judge => {
            (issue.status, issue.unverified, issue.attempts) =
                ("assigned", false, issue.attempts + 1)
        }
        "archive" if issue.status == "resolved" && !issue.unverified => issue.status = "archived",
        "reopen" if matches!(issue.status, "resolved" | "archived") => {
            issue.attempts += u64::from(issue.unverified);
            (issue.status, issue.owner, issue.holder, issue.unverified) =
                ("open", "main", None, false)
        }
        _ => return None,
    }
    Some(Issue {
        version: issue.version + 1,
        ..issue
    })
}

pub const VERBS: [&str; 17] = [
    "note", "assign", "claim", "claim", "release", "block", "block", "unblock", "unblock",
    "resolve", "resolve", "resolve", "pass", "pass", "fail", "archive", "reopen",
];

pub fn line(verb: &str, id: &str, version: &str, text: &str) -> String {
    match verb {
        "note" => format!("report note {id} {text}"),
        "assign" => format!("report assign {id} --to dev"),
        "claim" | "archive" => format!("report {verb} {id}"),
        "release" => format!("report release {id}@{version}"),
        "block" | "reopen" => format!("report {verb} {id}@{version} --reason {text}"),
        "unblock" => format!("report unblock {id}@{version} --answer {text}"),
        "resolve" => format!(
            "report resolve {id}@{version} --result {text} --evidence {text} --changed a.txt"
        ),
        _ => format!("report verify {id}@{version} --{verb} --evidence {text}"),
    }
}

#[test]
fn the_binary_agrees_with_the_model() {
    let mut reached = std::collections::BTreeSet::new();
    for seed in 0..rounds(6, 40) {
        let (team, mut dice) = (Team::new(), Dice(seed as u64));
        team.settings("max_attempts = 99");
        team.all("report new n0 --as test\nreport new n1 --as test");
        let mut issues = [Issue {
            status: "open",
            owner: "main",
            holder: None,
            unverified: false,
            attempts: 0,
            version: 1,
        }; 2];
        for _ in 0..150 {
            let (index, verb, actor) = (dice.roll(2), dice.pick(&VERBS), dice.pick(&ACTORS));
            let command = format!(
                "{} --as {} --agent {}",
                line(
                    verb,
                    &format!("n{index}"),
                    &issues[index].version.to_string(),
                    "text"
                ),
                actor.0,
                actor.1
            );
            let (before, ran) = (team.files(), team.run(&command));
            let Some(next) = step(issues[index], verb, actor) else {
                assert!(
                    matches!(ran.code, 3 | 4) && team.files() == before,
                    "seed {seed}: {command} on {:?}: {ran:?}",
                    issues[index]
                );
                continue;
            };
            assert_eq!(
                ran.code, 0,
                "seed {seed}: {command} on {:?}: {ran:?}",
                issues[index]
            );
            issues[index] = next;
            reached.insert(verb);
            let report = team.report(&format!("n{index}"));
            let found = (
                report["status"].as_str(),
                report["agent_id"].as_str(),
                report["version"].as_u64(),
                report["attempts"].as_u64().unwrap_or(0),
            );
            assert_eq!(
                found,
                (
                    Some(next.status),
                    next.holder,
                    Some(next.version),
                    next.attempts
                ),
                "seed {seed}: {command}"
            );
            team.assert_valid();
        }
    }
    assert_eq!(reached, VERBS.into());
}
