//! How `run` starts each host without a terminal, and how it reads what the host prints.

use crate::model::agent::{Cost, Preset};
use serde_json::Value;

/// Each host names its own thread in one of these, so an agent must not inherit them.
pub const THREAD_VARIABLES: [&str; 2] = ["CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID"];

#[derive(Default)]
pub struct Reply {
    /// The agent's last message.
    pub text: String,
    pub thread: Option<String>,
    /// What this call alone spent.
    pub tokens: Option<u64>,
}

impl Preset {
    pub fn program(self) -> Vec<&'static str> {
        match self {
            Self::Codex => vec!["codex", "exec"],
            Self::Claude => vec!["claude"],
        }
    }

    /// The flags that have the host read a brief from standard input, and go on with `thread`.
    pub fn flags(self, thread: Option<&str>) -> Vec<&str> {
        let resume = |word| thread.map_or(vec![], |thread| vec![word, thread]);
        match self {
            Self::Codex => [
                vec!["--json", "--sandbox", "workspace-write"],
                resume("resume"),
                vec!["-"],
            ]
            .concat(),
            Self::Claude => [
                vec!["-p", "--output-format", "json"],
                vec!["--permission-mode", "acceptEdits"],
                resume("--resume"),
            ]
            .concat(),
        }
    }

    /// `earlier` are the same worker's calls on the issue.
    pub fn read(self, output: &str, earlier: &[Cost]) -> Reply {
        match self {
            Self::Codex => read_codex(output, earlier),
            Self::Claude => read_claude(output),
        }
    }
}

fn sum(usage: &Value, keys: &[&str]) -> Option<u64> {
    keys.iter()
        .filter_map(|key| usage[key].as_u64())
        .reduce(u64::saturating_add)
}

fn read_codex(output: &str, earlier: &[Cost]) -> Reply {
    let mut reply = Reply::default();
    for event in output.lines().flat_map(serde_json::from_str::<Value>) {
        if let Some(thread) = event["thread_id"].as_str() {
            reply.thread = Cost::thread_id(thread);
        }
        if event["item"]["type"] == "agent_message"
            && let Some(text) = event["item"]["text"].as_str()
        {
            reply.text = text.into();
        }
        reply.tokens = sum(&event["usage"], &["input_tokens", "output_tokens"]).or(reply.tokens);
    }
    // Codex counts from the start of the thread.
    let before: u64 = earlier
        .iter()
        .filter(|cost| cost.thread.is_some() && cost.thread == reply.thread)
        .filter_map(|cost| cost.tokens)
        .sum();
    reply.tokens = reply.tokens.map(|tokens| tokens.saturating_sub(before));
    reply
}

fn read_claude(output: &str) -> Reply {
    let result: Value = serde_json::from_str(output).unwrap_or_default();
    let keys = [
        "input_tokens",
        "cache_creation_input_tokens",
        "cache_read_input_tokens",
        "output_tokens",
    ];
    Reply {
        text: result["result"].as_str().unwrap_or_default().into(),
        thread: result["session_id"].as_str().and_then(Cost::thread_id),
        tokens: sum(&result["usage"], &keys),
    }
}
