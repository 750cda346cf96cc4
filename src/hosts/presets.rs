//! How `run` starts each host without a terminal.

use super::permissions::{self, Rule};
use crate::model::{
    agent::{Agent, Preset},
    text::strings,
};
use serde_json::json;
use std::path::Path;

/// Each host names its own thread in one of these, so an agent must not inherit them.
pub const THREAD_VARIABLES: [&str; 2] = ["CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID"];

/// What one call must be able to do.
#[derive(Default)]
pub struct Needs<'a> {
    /// The thread to go on with.
    pub thread: Option<&'a str>,
    pub checks: &'a [&'a str],
    /// The folder of the logs.
    pub logs: Option<&'a Path>,
}

/// The program and its arguments. A flag that the user's command gives is not added again,
/// except `--allowedTools`, whose lists add up.
pub fn arguments(agent: &Agent, needs: &Needs<'_>) -> Vec<String> {
    let mut arguments = agent.command.clone();
    let Some(preset) = agent.preset else {
        return arguments;
    };
    if arguments.is_empty() {
        arguments = strings(match preset {
            Preset::Codex => vec!["codex", "exec"],
            Preset::Claude => vec!["claude"],
        });
    }
    let gives = |flags: &[&str]| {
        let mut names = agent
            .command
            .iter()
            .filter_map(|word| word.split('=').next());
        names.any(|name| flags.contains(&name))
    };
    let mut add = |words: &[&str]| arguments.extend(words.iter().map(ToString::to_string));
    match preset {
        Preset::Codex => {
            if !gives(&["--json"]) {
                add(&["--json"]);
            }
            let bypass = "--dangerously-bypass-approvals-and-sandbox";
            if !gives(&["--sandbox", "-s", "--full-auto", "--yolo", bypass]) {
                add(&["--sandbox", "workspace-write"]);
            }
            needs.thread.inspect(|thread| add(&["resume", thread]));
            add(&["-"]);
        }
        Preset::Claude => {
            add(&["-p"]);
            if !gives(&["--output-format"]) {
                add(&["--output-format", "stream-json", "--verbose"]);
            }
            if !gives(&["--permission-mode", "--dangerously-skip-permissions"]) {
                add(&["--permission-mode", "acceptEdits"]);
            }
            let rules = permissions::rules(needs.checks, needs.logs).into_iter();
            let (plain, others): (Vec<_>, Vec<_>) = rules.partition(Rule::fits_an_argument);
            if !plain.is_empty() {
                add(&["--allowedTools"]);
                plain.iter().for_each(|rule| add(&[&rule.text()]));
            }
            if !others.is_empty() && !gives(&["--settings"]) {
                let allow: Vec<String> = others.iter().map(Rule::text).collect();
                let settings = json!({ "permissions": { "allow": allow } });
                add(&["--settings", &settings.to_string()]);
            }
            needs.thread.inspect(|thread| add(&["--resume", thread]));
        }
    }
    arguments
}
