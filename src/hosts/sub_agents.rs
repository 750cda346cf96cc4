//! Which of a Claude Code session's sub-agents has each claim. Their commands all carry the session's
//! id, so only a hook can tell, from the call that made the claim.
//!
//! The hook could add the sub-agent's id to a shell command instead, but permission rules are matched
//! against the changed command, which would then slip past a rule that denies the original.

use crate::{
    context::Context,
    model::{Report, Result},
    store::marks::Mark,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the name of each of teamctl's MCP tools starts with.
pub const TOOL_PREFIX: &str = "mcp__teamctl__";
const CLAIMING: [&str; 4] = ["claim", "take", "start", TAKEOVER];
const TAKEOVER: &str = "--takeover";
/// The flags that can stand before a verb, with a value.
const GLOBAL_FLAGS: [&str; 4] = ["--as", "--agent", "--thread", "--root"];

#[derive(Serialize, Deserialize)]
pub struct SubAgent {
    pub id: String,
    pub has_stopped: bool,
}

impl Mark for SubAgent {
    const KIND: &str = "sub-agent";
}

/// Names one claim, so that the issue's next claim starts with no marks.
pub fn claim_key(issue: &Report) -> String {
    format!("{} {:?} {}", issue.id, issue.claimed_at, issue.worker())
}

pub fn of(context: &Context, issue: &Report) -> Option<SubAgent> {
    SubAgent::read(context.root(), &claim_key(issue))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
}

/// The verb of each teamctl command in a line of shell. A takeover counts as one.
fn verbs_in(command: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || ";&|()'\"".contains(c);
    let mut words = command.split(is_gap).filter(|word| !word.is_empty());
    let mut verbs = vec![];
    let mut awaits_verb = false;
    while let Some(word) = words.next() {
        if word.ends_with("teamctl") {
            awaits_verb = true;
        } else if GLOBAL_FLAGS.contains(&word) {
            words.next();
        } else if word.starts_with(TAKEOVER) && verbs.last() == Some(&"resume") {
            verbs.push(TAKEOVER);
        } else if awaits_verb && word != "report" && !word.starts_with('-') {
            verbs.push(word);
            awaits_verb = false;
        }
    }
    verbs
}

/// Every string in a value, a line each.
fn text_of(value: &Value) -> String {
    let join = |values: Vec<&Value>| values.into_iter().map(|it| text_of(it) + "\n").collect();
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => join(items.iter().collect()),
        Value::Object(fields) => join(fields.values().collect()),
        _ => String::new(),
    }
}

/// A finished tool call that can have made a claim, or gone on with one.
pub struct Claiming {
    only_resumes: bool,
    asked: String,
    answered: String,
}

impl Claiming {
    pub fn of(tool: &str, input: &Value, output: &Value) -> Option<Self> {
        let command = input["command"].as_str().unwrap_or_default();
        let verbs: Vec<&str> = match tool.strip_prefix(TOOL_PREFIX) {
            Some(_) if input["takeover"].is_string() => vec![TAKEOVER],
            Some(name) => vec![name],
            None => verbs_in(command),
        };
        let claims = verbs.iter().any(|verb| CLAIMING.contains(verb));
        (claims || verbs.contains(&"resume")).then(|| Self {
            only_resumes: !claims,
            asked: text_of(input),
            answered: text_of(output),
        })
    }

    /// A refusal names other workers' claims too. A call whose output was discarded names its own.
    fn made(&self, issue: &Report) -> bool {
        if self.only_resumes {
            return words(&self.asked).any(|word| issue.agent_id.as_deref() == Some(word));
        }
        let is_refusal = |line: &&str| line.contains("error[") || line.contains("\"error\"");
        let accepted = || self.answered.lines().take_while(|line| !is_refusal(line));
        let is_refused = accepted().count() < self.answered.lines().count();
        let is_id = |word: &str| word == &*issue.id;
        let is_slug = |word: &str| issue.id.strip_prefix("issue-") == Some(word);
        let mut shown = accepted().flat_map(words);
        let is_first_shown = shown
            .find(|word| word.starts_with("issue-"))
            .is_some_and(is_id);
        let is_asked_for = words(&self.asked).any(|word| is_id(word) || is_slug(word));
        is_first_shown || (is_asked_for && !is_refused)
    }

    /// Gives sub-agent `id` those of the session's `claims` that this call made.
    pub fn credit(&self, context: &Context, id: &str, claims: &[Report]) -> Result<()> {
        for issue in claims.iter().filter(|issue| self.made(issue)) {
            if of(context, issue).is_none_or(|earlier| earlier.has_stopped) {
                let new = SubAgent {
                    id: id.into(),
                    has_stopped: false,
                };
                new.write(context.root(), &claim_key(issue))?;
            }
        }
        Ok(())
    }
}

/// From now on the sub-agent's `claims` are its parent's concern, and a sibling may take them up.
pub fn stop(context: &Context, claims: &[Report]) -> Result<()> {
    for issue in claims {
        if let Some(mut sub_agent) = of(context, issue) {
            sub_agent.has_stopped = true;
            sub_agent.write(context.root(), &claim_key(issue))?;
        }
    }
    Ok(())
}
