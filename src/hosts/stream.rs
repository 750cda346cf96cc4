//! Reads what an agent program prints, line by line: a host's events, or plain text.

use super::codex_usage;
use crate::{
    format::verdict::{self, Verdict},
    model::{
        agent::{Cost, Preset},
        text::gist,
    },
};
use serde_json::Value;
use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

/// So much of a plain program's output is kept on each side of its last result block.
const TEXT_BYTES: usize = 1 << 19;
const LINE_BYTES: usize = 300;
const COUNT_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The agent's last message, or the end of what a plain program printed.
    pub text: String,
    /// Whether that is all, so that nothing more is to be expected.
    pub is_complete: bool,
    /// What it did last, in one line.
    pub activity: String,
    /// What this call alone spent.
    pub cost: Cost,
    /// The tokens that are known while the call goes on.
    pub tokens_so_far: Option<u64>,
    /// Why the host failed, in its own words.
    pub failure: Option<String>,
    /// Whether that was a cap on turns or cost that the user gave it.
    pub is_capped: bool,
    /// The commands and tools that it was not allowed.
    pub denied: Vec<String>,
}

pub struct Reader {
    preset: Option<Preset>,
    /// The same worker's calls on the issue. Both hosts count from the start of a thread.
    earlier: Vec<Cost>,
    /// Claude Code repeats a message's usage with each of its parts.
    by_message: HashMap<String, u64>,
    /// Whether Codex had sub-agents, whose tokens are not in its events.
    has_delegated: bool,
    /// When Codex's session files were last read.
    counted: Instant,
    /// Where a plain program's last `STATUS:` line is in the reply's text.
    result_at: Option<usize>,
    pub reply: Reply,
}

impl Reader {
    pub fn new(preset: Option<Preset>, earlier: Vec<Cost>) -> Self {
        Self {
            preset,
            earlier,
            by_message: HashMap::new(),
            has_delegated: false,
            counted: Instant::now(),
            result_at: None,
            reply: Reply::default(),
        }
    }

    pub fn hear(&mut self, line: &str) {
        let Some(preset) = self.preset else {
            return self.plain(line);
        };
        let events = match serde_json::from_str(line) {
            Ok(Value::Array(events)) => events,
            Ok(event) => vec![event],
            Err(_) => vec![],
        };
        for event in &events {
            if let Some(activity) = activity(event) {
                self.reply.activity = gist(&activity, LINE_BYTES);
            }
            match preset {
                Preset::Codex => self.codex(event),
                Preset::Claude => self.claude(event),
            }
        }
    }

    /// The reply while the program runs.
    pub fn so_far(&mut self) -> Reply {
        if self.preset == Some(Preset::Codex) && self.counted.elapsed() >= COUNT_INTERVAL {
            self.reply.tokens_so_far = self.recorded_by_codex();
            self.counted = Instant::now();
        }
        self.reply.clone()
    }

    /// The reply once the program has ended.
    pub fn finish(&mut self) -> Reply {
        let printed = self.reply.cost.tokens;
        self.reply.cost.tokens = match self.preset {
            Some(Preset::Codex) => self
                .recorded_by_codex()
                .max(printed.filter(|_| !self.has_delegated)),
            // A call that was ended early has given no total, only each message's.
            _ => printed.or(self.reply.tokens_so_far),
        };
        std::mem::take(&mut self.reply)
    }

    fn recorded_by_codex(&self) -> Option<u64> {
        let all = codex_usage::tokens(self.reply.cost.thread.as_deref()?)?;
        Some(self.since_last_call(all))
    }

    fn plain(&mut self, line: &str) {
        let reply = &mut self.reply;
        if line.len() < LINE_BYTES && Verdict::parse(line).is_some() {
            self.result_at = Some(reply.text.len());
            reply.is_complete = true;
        }
        if !line.trim().is_empty() {
            reply.activity = gist(line.trim(), LINE_BYTES);
            reply.is_complete &= verdict::is_entry(line);
        }
        let text = &mut reply.text;
        *text += line;
        if text.len() > 4 * TEXT_BYTES {
            let middle = self.result_at.unwrap_or(text.len());
            let start = text.floor_char_boundary(middle.saturating_sub(TEXT_BYTES));
            let end = text.floor_char_boundary(middle + TEXT_BYTES);
            *text = format!("{}\n", &text[start..end]);
            self.result_at = self.result_at.map(|at| at - start);
        }
    }

    fn in_this_thread(&self) -> impl Iterator<Item = &Cost> {
        let thread = &self.reply.cost.thread;
        let earlier = self.earlier.iter();
        earlier.filter(move |cost| thread.is_some() && cost.thread == *thread)
    }

    fn since_last_call(&self, tokens: u64) -> u64 {
        tokens.saturating_sub(self.in_this_thread().filter_map(|cost| cost.tokens).sum())
    }

    fn codex(&mut self, event: &Value) {
        if let Some(thread) = event["thread_id"].as_str() {
            self.reply.cost.thread = Cost::thread_id(thread);
        }
        if let Some(tokens) = sum(&event["usage"], &["input_tokens", "output_tokens"]) {
            self.reply.cost.tokens = Some(self.since_last_call(tokens));
        }
        self.has_delegated |= event["item"]["type"] == "collab_tool_call";
        let reply = &mut self.reply;
        if event["item"]["type"] == "agent_message" {
            reply.text = event["item"]["text"].as_str().unwrap_or_default().into();
        }
        match event["type"].as_str() {
            Some("turn.completed") => (reply.is_complete, reply.failure) = (true, None),
            Some("turn.failed") => reply.failure = text_of(&event["error"]["message"]),
            Some("error") => reply.failure = text_of(&event["message"]),
            // The host has got through again.
            Some("item.started" | "item.completed") if event["item"]["type"] != "error" => {
                reply.failure = None
            }
            _ => {}
        }
    }

    fn claude(&mut self, event: &Value) {
        const USAGE: [&str; 4] = [
            "input_tokens",
            "cache_creation_input_tokens",
            "cache_read_input_tokens",
            "output_tokens",
        ];
        const MODEL_USAGE: [&str; 4] = [
            "inputTokens",
            "cacheCreationInputTokens",
            "cacheReadInputTokens",
            "outputTokens",
        ];
        if let Some(thread) = event["session_id"].as_str() {
            self.reply.cost.thread = Cost::thread_id(thread);
        }
        if event["subtype"] == "init" {
            self.reply.tokens_so_far.get_or_insert(0);
        }
        if event["subtype"] == "api_retry" {
            let said = text_of(&event["error"]).unwrap_or_default();
            let status = event["error_status"].as_u64();
            self.reply.failure = Some(status.map_or(format!("{said} (connection error)"), |it| {
                format!("{said} (HTTP {it})")
            }));
        }
        let message = &event["message"];
        if let (Some(id), Some(tokens)) = (message["id"].as_str(), sum(&message["usage"], &USAGE)) {
            self.by_message.insert(id.into(), tokens);
            self.reply.tokens_so_far = self
                .by_message
                .values()
                .copied()
                .reduce(u64::saturating_add);
            (self.reply.is_complete, self.reply.failure) = (false, None);
        }
        if event["type"] != "result" && !(event["type"].is_null() && event["result"].is_string()) {
            return;
        }
        // Unlike `usage`, this has the sub-agents and every turn.
        let models = event["modelUsage"].as_object().into_iter().flatten();
        let whole = models.filter_map(|(_, usage)| sum(usage, &MODEL_USAGE));
        let whole = whole
            .reduce(u64::saturating_add)
            .map(|it| self.since_last_call(it));
        let paid: f64 = self.in_this_thread().filter_map(|cost| cost.dollars).sum();
        let reply = &mut self.reply;
        reply.cost.tokens = whole.or(sum(&event["usage"], &USAGE));
        reply.cost.dollars = event["total_cost_usd"]
            .as_f64()
            .map(|all| (all - paid).max(0.0));
        reply.is_complete = true;
        // An interrupted host does not say why it was trying again.
        let retried_for = reply.failure.take();
        let subtype = event["subtype"].as_str().unwrap_or_default();
        reply.is_capped = subtype.starts_with("error_max_");
        let denials = event["permission_denials"].as_array().into_iter().flatten();
        reply
            .denied
            .extend(denials.map(|it| tool_call(&it["tool_name"], &it["tool_input"])));
        if event["is_error"] == true || subtype.starts_with("error") {
            let said = text_of(&event["result"])
                .or(retried_for)
                .or(text_of(&event["errors"][0]));
            let status = event["api_error_status"]
                .as_u64()
                .map(|it| format!(" (HTTP {it})"));
            reply.failure = Some(said.unwrap_or(subtype.into()) + &status.unwrap_or_default());
        } else if let Some(text) = text_of(&event["result"]) {
            // A turn that only answers a background task must not hide the result before it.
            if Verdict::parse(&text).is_some() || Verdict::parse(&reply.text).is_none() {
                reply.text = text;
            }
        }
    }
}

fn sum(usage: &Value, keys: &[&str]) -> Option<u64> {
    keys.iter()
        .filter_map(|key| usage[key].as_u64())
        .reduce(u64::saturating_add)
}

fn text_of(value: &Value) -> Option<String> {
    value
        .as_str()
        .filter(|text| !text.is_empty())
        .map(Into::into)
}

fn tool_call(name: &Value, input: &Value) -> String {
    let keys = ["command", "file_path", "pattern", "url", "description"];
    let object = keys.iter().find_map(|key| input[key].as_str());
    let name = name.as_str().unwrap_or_default();
    object.map_or(name.into(), |object| format!("{name}: {object}"))
}

/// What an event of either host says that the agent did.
fn activity(event: &Value) -> Option<String> {
    let item = &event["item"];
    let part = |part: &Value| match part["type"].as_str()? {
        "tool_use" => Some(tool_call(&part["name"], &part["input"])),
        _ => text_of(&part["text"]),
    };
    match event["type"].as_str()? {
        "assistant" => {
            let parts: Vec<String> = event["message"]["content"]
                .as_array()?
                .iter()
                .filter_map(part)
                .collect();
            (!parts.is_empty()).then(|| parts.join("\n"))
        }
        "result" if event["is_error"] == true => text_of(&event["result"]),
        "item.started" => Some(format!("$ {}", item["command"].as_str()?)),
        "item.completed" if item["type"] == "file_change" => Some(tool_call(
            &"Edit".into(),
            &serde_json::json!({ "file_path": item["changes"][0]["path"] }),
        )),
        "item.completed" => text_of(&item["text"]),
        "error" => text_of(&event["message"]),
        _ => None,
    }
}

/// A line of any agent's output as a person would read it. `None` for an event that says nothing new.
pub fn readable(line: &str) -> Option<String> {
    match serde_json::from_str::<Value>(line) {
        Ok(event) if event["type"].is_string() => activity(&event),
        _ => Some(line.into()),
    }
}

/// Whether a program's last words blame a limit, an outage or a sign-in, and so no issue.
pub fn is_unavailable(reason: &str) -> bool {
    const SIGNS: &str = r"(?xi)
        (rate|usage|session|weekly|spend\w*)[\s_-]?limit | limit\s(reached|exceeded) | hit\syour\s.*limit
        | quota\s(is\s|has\sbeen\s)?(exceeded|exhausted|reached) | (exceeded|exhausted|insufficient|out\sof).{1,30}(quota|credits?)\b
        | credit\sbalance | billing[\s_](details|error|hard) | too\smany\srequests | overloaded | at\scapacity | high\sdemand
        | resource.exhausted | (service|temporarily)\sunavailable | bad\sgateway | internal\sserver\serror
        | (http|status|error|code)\W{0,3}(401|402|429|5\d\d)\b
        | unauthori[sz]ed | not\s(logged|signed)\sin | (log|sign)\s?in\s(again|first|required)
        | please\s.*(log|sign)\s?in | authentication[\s_](error|failed|required) | (failed\sto|please|not)\sauthenticate
        | (invalid|incorrect|missing|no|set).{1,30}api.?key | api.?key.{1,30}(invalid|missing|not\s(set|valid|found))
        | connection\s(refused|reset|error) | unable\sto\sconnect | network\s(error|is\sunreachable)
        | stream\sdisconnected | error\ssending\srequest | ECONN | ENOTFOUND
        | 限额 | 限流 | 额度 | 余额不足 | 未登录 | 请.*登录";
    regex::Regex::new(SIGNS).is_ok_and(|signs| signs.is_match(reason))
}
