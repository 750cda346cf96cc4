//! Random commands by several actors. The binary must agree with the model in `rules`, and must
//! accept every command that it suggests on the way.

mod hints;
mod rules;

use crate::support::*;
use hints::Follower;
use rules::{Actor, Ledger, MAX_ATTEMPTS, Outcome, SCOPES, Step};
use serde_json::Value;
use std::collections::BTreeMap;

const ACTORS: [Actor; 4] = [("main", "m"), ("dev", "w1"), ("dev", "w2"), ("test", "t1")];
const RARER_VERBS: [&str; 6] = [
    "claim-anyway",
    "ask",
    "block-on",
    "block-on",
    "drop",
    "undo",
];

/// What a run must come across, besides each verb.
const CASES: [Outcome; 15] = [
    Ok("lift"),
    Ok("answer"),
    Ok("fail at the cap"),
    Ok("reopen at the cap"),
    Ok("fail into a held scope"),
    Ok("undo a lift"),
    Err("claim too early"),
    Err("claim held scope"),
    Err("block for ever"),
    Err("block in a circle"),
    Err("answer for a person"),
    Err("undo nothing"),
    Err("undo under a later step"),
    Err("undo into a held scope"),
    Err("undo under other work"),
];

/// Each run begins with one of these, since chance seldom lines up two issues. A step is an agent,
/// a verb, an issue, and perhaps the issue to block on.
const OPENINGS: [&str; 3] = [
    "w1 claim 0, w2 claim 1, w2 block 1, w2 resolve 1, m assign 1, m assign 1, w2 release 1, \
     w1 release 0, w2 claim 1, w1 undo 0, w1 claim-anyway 0, w1 resolve 0, t1 fail 0, t1 block 0, \
     w1 resolve 0, t1 fail 0, w1 unblock 0, m unblock 0",
    "w1 claim 0, w1 block-on 0 2, w2 claim 2, w2 block-on 2 0, w2 resolve 2, t1 pass 2, t1 undo 2, \
     m pass 2, w1 block-on 0 2, m assign 1, t1 block 1, m reopen 2, w1 release 0, w1 claim 0",
    "m assign 0, t1 block 0, m assign 0, w1 claim 0, w1 block-on 0 2, w1 unblock 0, w2 claim 2, \
     w2 resolve 2, t1 pass 2, t1 undo 2, m reopen 2, m drop 2, w1 release 0, w1 block 0",
];

/// The everyday steps, each as often as it should come up.
pub const VERBS: [&str; 17] = [
    "note", "assign", "claim", "claim", "release", "block", "block", "unblock", "unblock",
    "resolve", "resolve", "resolve", "pass", "pass", "fail", "archive", "reopen",
];

pub fn line(verb: &str, id: &str, version: &str, text: &str) -> String {
    match verb {
        "note" => format!("report note {id} {text}"),
        "assign" => format!("report assign {id} --to dev"),
        "claim" | "archive" => format!("report {verb} {id}"),
        "claim-anyway" => format!("report claim {id} --anyway {text}"),
        "undo" => format!("undo {id}"),
        "ask" => format!("report block {id}@{version} --reason {text} --ask {text}"),
        "release" => format!("report release {id}@{version}"),
        "block" | "reopen" | "drop" => format!("report {verb} {id}@{version} --reason {text}"),
        "unblock" => format!("report unblock {id}@{version} --answer {text}"),
        "resolve" => format!(
            "report resolve {id}@{version} --result {text} --evidence {text} --changed a.txt"
        ),
        _ => format!("report verify {id}@{version} --{verb} --evidence {text}"),
    }
}

fn command(step: Step, version: u64) -> String {
    let (id, version) = (format!("n{}", step.index), version.to_string());
    match step.verb {
        "block-on" => format!(
            "{} --on n{}",
            line("block", &id, &version, "text"),
            step.other
        ),
        verb => line(verb, &id, &version, "text"),
    }
}

fn parse(step: &'static str) -> Step {
    let words: Vec<&str> = step.split(' ').collect();
    Step {
        actor: *ACTORS.iter().find(|actor| actor.1 == words[0]).unwrap(),
        verb: words[1],
        index: words[2].parse().unwrap(),
        other: words.get(3).map_or(0, |other| other.parse().unwrap()),
    }
}

/// An outcome, with the verb and the status in which it came about.
type Situation = (Outcome, &'static str, &'static str);

fn situation(ledger: &Ledger, step: Step) -> Situation {
    let status = ledger.issues[step.index].status;
    (ledger.clone().take(step), step.verb, status)
}

/// Of many random steps, the one whose situation has come up least. Chance alone would spend the
/// run on the same few refusals.
fn choose(ledger: &Ledger, dice: &mut Dice, seen: &BTreeMap<Situation, usize>) -> Step {
    let verbs = [&VERBS[..], &RARER_VERBS].concat();
    let wants_refusal = dice.roll(5) < 2;
    let candidates = (0..120).map(|_| Step {
        verb: dice.pick(&verbs),
        index: dice.roll(3),
        other: dice.roll(3),
        actor: dice.pick(&ACTORS),
    });
    let staleness = |step: &Step| {
        let situation = situation(ledger, *step);
        (situation.0.is_err() != wants_refusal, seen.get(&situation))
    };
    candidates.min_by_key(staleness).unwrap()
}

/// A command on the step's issue that must change nothing, with the exit status that it gives.
fn aside(ledger: &Ledger, step: Step, dice: &mut Dice) -> (String, &'static [i32]) {
    let (id, issue) = (format!("n{}", step.index), ledger.issues[step.index]);
    let is_held_by_role = issue.is_claimed() && issue.owner == step.actor.0;
    match dice.roll(6) {
        0 => (format!("report release {id}"), &[2]),
        1 => (format!("report release {id}@{}", issue.version + 1), &[3]),
        2 => ("report claim --next --dry-run".into(), &[0, 5]),
        3 if !is_held_by_role => (format!("resume --takeover {id}"), &[4, 5]),
        _ => (format!("report show {id}"), &[0]),
    }
}

fn assert_files_agree(team: &Team, ledger: &Ledger, asked: &str) {
    let files = team.files();
    for (index, issue) in ledger.issues.iter().enumerate() {
        let name = format!("/issue-n{index}.md");
        let (_, bytes) = files
            .iter()
            .find(|(path, _)| path.ends_with(&name))
            .unwrap();
        let keys = protocol::read_by_lines(str::from_utf8(bytes).unwrap());
        let list = |key| keys.get(key).map_or(&[][..], |values| values);
        let value = |key| list(key).first().copied().filter(|value| *value != "null");
        let number = |key| value(key).map_or(0, |number| number.parse().unwrap());
        let agree = value("status") == Some(issue.status)
            && value("owner")
                .unwrap()
                .to_lowercase()
                .starts_with(issue.owner)
            && value("agent_id") == issue.holder
            && number("version") == issue.version
            && number("attempts") == issue.attempts
            && value("needs_human").is_some() == issue.asks
            && value("dropped").is_some() == issue.dropped
            && [0, 1, 2].map(|other| list("depends_on").contains(&&*format!("issue-n{other}")))
                == issue.depends_on;
        assert!(agree, "{asked}\nexpected {issue:?}\nfound {keys:?}");
    }
}

#[test]
fn the_binary_agrees_with_the_model_and_accepts_its_own_hints() {
    let (mut seen, mut follower) = (BTreeMap::new(), Follower::default());
    for seed in 0..rounds(3, 40) {
        let (team, mut dice, mut ledger) = (Team::new(), Dice(seed as u64), Ledger::new());
        team.settings(&format!("max_attempts = {MAX_ATTEMPTS}"));
        for (index, scope) in SCOPES.iter().enumerate() {
            team.ok(&format!("report new n{index} --scope {scope} --as test"));
        }
        let ask = |command: &str, (role, agent): Actor, codes: &[i32]| {
            let line = format!("--json {command} --as {role} --agent {agent}");
            let ran = Ran::from(team.command(&line).output().unwrap());
            let asked = format!("seed {seed}: {line}");
            assert!(codes.contains(&ran.code), "{asked}: {ran:?}");
            (asked, serde_json::from_str::<Value>(&ran.out).unwrap())
        };
        let mut opening = OPENINGS[seed % OPENINGS.len()].split(", ").map(parse);
        for turn in 1..=90 {
            let step = opening
                .next()
                .unwrap_or_else(|| choose(&ledger, &mut dice, &seen));
            *seen.entry(situation(&ledger, step)).or_default() += 1;
            let command = command(step, ledger.issues[step.index].version);
            let is_allowed = ledger.take(step).is_ok();
            let mut files = team.files();
            let codes: &[i32] = if is_allowed { &[0] } else { &[3, 4, 5] };
            let (asked, answer) = ask(&command, step.actor, codes);
            if is_allowed {
                assert_files_agree(&team, &ledger, &asked);
                files = team.files();
            }
            follower.follow(&team, &asked, &answer, step.actor);
            if dice.roll(4) == 0 {
                let (command, codes) = aside(&ledger, step, &mut dice);
                let (asked, answer) = ask(&command, step.actor, codes);
                // The `next` of a dry run is for a version that was never written.
                if !command.ends_with("--dry-run") || answer["error"].is_object() {
                    follower.follow(&team, &asked, &answer, step.actor);
                }
            }
            assert!(
                team.files() == files,
                "{asked}, or what followed, changed files"
            );
            if turn % 5 == 0 {
                team.assert_valid();
            }
        }
    }
    let followed = &follower.followed;
    println!(
        "{} followed: {followed:#?}",
        followed.values().sum::<usize>()
    );
    let refused: Vec<&str> = follower.refused.values().map(String::as_str).collect();
    assert!(refused.is_empty(), "refused:\n{}", refused.join("\n"));
    let expected = VERBS.into_iter().chain(RARER_VERBS).map(Ok).chain(CASES);
    let missed: Vec<Outcome> = expected
        .filter(|outcome| !seen.keys().any(|situation| situation.0 == *outcome))
        .collect();
    assert!(missed.is_empty(), "never reached: {missed:?}");
    assert!(followed.len() >= 28 && follower.verbs().len() >= 12);
}
