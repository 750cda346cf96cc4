//! The model's answers, in the wire format of each host.

use super::model::Step;
use serde_json::{Value, json};

pub const OUTPUT_TOKENS: u64 = 7;
/// This much of each input is reported as cached, which the formats count differently.
const CACHED_TOKENS: u64 = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Claude Code's.
    Messages,
    /// Codex's.
    Responses,
    /// OpenCode's.
    Chat,
    Gemini,
}

enum Content {
    Text(String),
    Call(&'static str, Value),
}

impl Dialect {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit(['/', ':']).next()? {
            "messages" => Some(Self::Messages),
            "responses" => Some(Self::Responses),
            "completions" => Some(Self::Chat),
            "streamGenerateContent" => Some(Self::Gemini),
            _ => None,
        }
    }

    /// A limit that lasts too long for the host to wait it out.
    pub fn limit(self) -> String {
        let kind = match self {
            Self::Responses => "usage_limit_reached",
            _ => "rate_limit_error",
        };
        let body = json!({ "type": "error", "error": { "type": kind, "message": "Slow down" } });
        let headers = "content-type: application/json\r\nretry-after: 3600\r\nconnection: close";
        format!("HTTP/1.1 429 Too Many Requests\r\n{headers}\r\n\r\n{body}")
    }

    pub fn answer(self, step: Step, model: &Value, serial: u64, input: u64) -> String {
        let content = match step {
            Step::Say(text) => Content::Text(text),
            Step::Tool(name, arguments) => Content::Call(name, arguments),
            Step::Shell(command) => self.shell(&command),
            Step::Limit | Step::Outage | Step::Costing(..) => {
                unreachable!("the server takes these apart")
            }
        };
        let id = format!("id_{serial}");
        let events = match self {
            Self::Messages => messages(content, model, &id, input),
            Self::Responses => responses(content, &id, input),
            Self::Chat => chat(content, &id, input),
            Self::Gemini => gemini(content, input),
        };
        let mut answer = String::from("HTTP/1.1 200 OK\r\n");
        answer += "content-type: text/event-stream\r\nconnection: close\r\n\r\n";
        for event in events {
            if let Some(kind) = event["type"].as_str() {
                answer += &format!("event: {kind}\n");
            }
            answer += &format!("data: {event}\n\n");
        }
        answer
    }

    fn shell(self, command: &str) -> Content {
        let described = json!({ "command": command, "description": "Run it" });
        match self {
            Self::Messages => Content::Call("Bash", described),
            Self::Responses => {
                Content::Call("exec_command", json!({ "cmd": command, "login": false }))
            }
            Self::Chat => Content::Call("bash", described),
            Self::Gemini => Content::Call("run_shell_command", described),
        }
    }
}

fn messages(content: Content, model: &Value, id: &str, input: u64) -> Vec<Value> {
    let (block, delta, stop) = match content {
        Content::Text(text) => (
            json!({ "type": "text", "text": "" }),
            json!({ "type": "text_delta", "text": text }),
            "end_turn",
        ),
        Content::Call(name, arguments) => (
            json!({ "type": "tool_use", "id": id, "name": name, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": arguments.to_string() }),
            "tool_use",
        ),
    };
    let usage = json!({
        "input_tokens": input - CACHED_TOKENS,
        "cache_read_input_tokens": CACHED_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
    });
    let message = json!({
        "id": id, "role": "assistant", "model": model, "content": [], "usage": usage,
    });
    vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]
}

fn responses(content: Content, id: &str, input: u64) -> Vec<Value> {
    let item = match content {
        Content::Text(text) => json!({
            "type": "message",
            "role": "assistant",
            "content": [{ "type": "output_text", "text": text }],
        }),
        Content::Call(name, arguments) => json!({
            "type": "function_call",
            "call_id": id,
            "namespace": name.split_once('.').map(|(namespace, _)| namespace),
            "name": name.rsplit('.').next(),
            "arguments": arguments.to_string(),
        }),
    };
    let usage = json!({
        "input_tokens": input,
        "input_tokens_details": { "cached_tokens": CACHED_TOKENS },
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": input + OUTPUT_TOKENS,
    });
    vec![
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "id": id, "usage": usage } }),
    ]
}

fn chat(content: Content, id: &str, input: u64) -> Vec<Value> {
    let (delta, stop) = match content {
        Content::Text(text) => (json!({ "content": text }), "stop"),
        Content::Call(name, arguments) => {
            let function = json!({ "name": name, "arguments": arguments.to_string() });
            let call = json!({ "index": 0, "id": id, "type": "function", "function": function });
            (json!({ "tool_calls": [call] }), "tool_calls")
        }
    };
    vec![json!({
        "id": id,
        "choices": [{ "index": 0, "delta": delta, "finish_reason": stop }],
        "usage": { "prompt_tokens": input, "completion_tokens": OUTPUT_TOKENS },
    })]
}

fn gemini(content: Content, input: u64) -> Vec<Value> {
    let part = match content {
        Content::Text(text) => json!({ "text": text }),
        Content::Call(name, args) => json!({ "functionCall": { "name": name, "args": args } }),
    };
    vec![json!({
        "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": input, "candidatesTokenCount": OUTPUT_TOKENS },
    })]
}
