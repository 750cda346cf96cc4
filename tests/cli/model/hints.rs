//! Doing what a hint says.

use super::rules::Actor;
use crate::support::*;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Follower {
    /// How many commands were followed, by the code that offered them (or `next`) and their verb.
    pub followed: BTreeMap<String, usize>,
    /// One example of each kind that was refused.
    pub refused: BTreeMap<String, String>,
}

impl Follower {
    /// Tries each command in the hint or the `next` of an answer, without changing the ledger.
    pub fn follow(&mut self, team: &Team, asked: &str, answer: &Value, caller: Actor) {
        let source = answer["error"]["code"].as_str().unwrap_or("next");
        let hint = answer["error"]["hint"].as_str().or(answer["next"].as_str());
        for rest in hint.unwrap_or_default().split("teamctl ").skip(1) {
            let offered = rest.split(['`', '\n']).next().unwrap();
            let words = fill(offered, caller);
            let verb = words.iter().find(|word| *word != "report").unwrap();
            let kind = format!("{source}: {verb}");
            let mut command = team.command("--json --dry-run");
            let ran = Ran::from(command.args(&words).output().unwrap());
            if ran.code != 0 && !(verb == "wait" && ran.out.contains("timed-out")) {
                let example = format!("{asked}\n  offers {offered}\n  {}{}", ran.out, ran.err);
                self.refused.entry(kind.clone()).or_insert(example);
            }
            *self.followed.entry(kind).or_default() += 1;
        }
    }

    pub fn verbs(&self) -> BTreeSet<&str> {
        let kinds = self.followed.keys();
        kinds.filter_map(|kind| kind.rsplit(' ').next()).collect()
    }
}

/// The command as its reader would type it. Who that is counts only where the hint does not say.
fn fill(command: &str, (role, agent): Actor) -> Vec<String> {
    let mut words = shlex::split(command).unwrap();
    for word in &mut words {
        let value = match word.as_str() {
            "TEXT" | "REASON" => "some words",
            "ROLE" => role,
            "NAME" => "newcomer",
            other if other.bytes().all(|byte| byte.is_ascii_uppercase()) => {
                panic!("{command}: nothing to fill {other} with")
            }
            _ => continue,
        };
        *word = value.into();
    }
    if !words.iter().any(|word| word == "--as" || word == "--agent") {
        words.extend(["--as", role, "--agent", agent].map(String::from));
    }
    if words[0] == "wait" {
        words.extend(["--timeout", "0s"].map(String::from));
    }
    words
}
