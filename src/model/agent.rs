//! The settings for `teamctl run`, and what one call of an agent cost.

use super::{Span, credentials, words::words};
use schemars::JsonSchema;
use serde::Deserialize;
use std::fmt;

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
    pub branch: String,
    /// How long one call of an agent may take. Default: 30m.
    pub timeout: Span,
    /// How often a call is repeated when the agent program itself fails. Default: 2.
    pub retries: u32,
    /// No call starts after this many. Default: 100.
    pub max_calls: u64,
    /// No call starts once this many tokens are spent.
    pub max_tokens: Option<u64>,
}

impl Default for RunLimits {
    fn default() -> Self {
        Self {
            branch: "teamctl/integration".into(),
            timeout: Span::seconds(30 * 60),
            retries: 2,
            max_calls: 100,
            max_tokens: None,
        }
    }
}

/// As the object of a `ran` history line: `for 12.5s with 3400 tokens in thread ID`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cost {
    pub seconds: f64,
    pub tokens: Option<u64>,
    pub thread: Option<String>,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "for {:.1}s with {} tokens",
            self.seconds,
            self.tokens
                .map_or("unknown".into(), |tokens| tokens.to_string())
        )?;
        self.thread
            .iter()
            .try_for_each(|thread| write!(f, " in thread {thread}"))
    }
}

impl Cost {
    pub fn of(event: &super::Event) -> Option<Self> {
        if event.action != super::Action::Ran {
            return None;
        }
        let words: Vec<&str> = event.object.split(' ').collect();
        let ["for", seconds, "with", tokens, "tokens", rest @ ..] = &words[..] else {
            return None;
        };
        let seconds = seconds
            .strip_suffix('s')?
            .parse()
            .ok()
            .filter(|seconds: &f64| seconds.is_finite())?;
        Some(Self {
            seconds,
            tokens: tokens.parse().ok(),
            thread: rest.last().and_then(|id| Self::thread_id(id)),
        })
    }

    /// An id goes back to the host as an argument, so nothing else may pass for one.
    pub fn thread_id(text: &str) -> Option<String> {
        let is_id = text.starts_with(char::is_alphanumeric)
            && text.len() <= 100
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && credentials::require_none(text).is_ok();
        is_id.then(|| text.into())
    }
}
