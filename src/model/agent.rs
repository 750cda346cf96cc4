//! The settings for `teamctl run`, and what one call of an agent cost.

use super::{Span, text::require_no_credential, words::words};
use schemars::JsonSchema;
use serde::Deserialize;

words!(Preset, "preset" { Codex = "codex", Claude = "claude" });

/// A program that takes a brief on standard input.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    /// The program and its arguments. With a preset: in place of `codex exec` or `claude`, and optional.
    #[serde(default)]
    pub command: Vec<String>,
    /// A host whose flags and output teamctl knows.
    pub preset: Option<Preset>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RunLimits {
    /// Where verified work is merged. Default: teamctl/integration.
    pub branch: Option<String>,
    /// How long one call of an agent may take. Default: 30m.
    pub timeout: Span,
    /// How often a call is repeated when the agent program itself fails. Default: 2.
    pub retries: u32,
    /// No call starts after this many. Default: 100.
    pub max_calls: u64,
    /// No call starts once this many tokens are spent.
    pub max_tokens: Option<u64>,
    /// The same in dollars.
    pub max_cost: Option<f64>,
    /// An issue whose calls have spent this many tokens is blocked for a person.
    pub max_issue_tokens: Option<u64>,
    /// The same in dollars.
    pub max_issue_cost: Option<f64>,
    /// A call that prints nothing for this long is ended. Default: 15m for a preset, and none otherwise.
    pub stall_after: Option<Span>,
}

impl Default for RunLimits {
    fn default() -> Self {
        Self {
            branch: None,
            timeout: Span::seconds(30 * 60),
            retries: 2,
            max_calls: 100,
            max_tokens: None,
            max_cost: None,
            max_issue_tokens: None,
            max_issue_cost: None,
            stall_after: None,
        }
    }
}

/// What one call of an agent took.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cost {
    pub seconds: f64,
    pub tokens: Option<u64>,
    pub dollars: Option<f64>,
    pub thread: Option<String>,
}

impl Cost {
    /// Each figure is over the calls that gave it.
    pub fn total(calls: &[Self]) -> Self {
        Self {
            seconds: calls.iter().map(|call| call.seconds).sum(),
            tokens: calls
                .iter()
                .filter_map(|call| call.tokens)
                .reduce(u64::saturating_add),
            dollars: calls
                .iter()
                .filter_map(|call| call.dollars)
                .reduce(|a, b| a + b),
            thread: None,
        }
    }

    /// An id goes back to the host as an argument, so nothing else may pass for one.
    pub fn thread_id(text: &str) -> Option<String> {
        let is_id = text.starts_with(char::is_alphanumeric)
            && text.len() <= 100
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && require_no_credential(text).is_ok();
        is_id.then(|| text.into())
    }
}
