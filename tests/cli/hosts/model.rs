//! A scripted model on loopback, and a scratch home that points the real Codex CLI at it.

use super::{PROJECT, Team};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

#[derive(Clone, Debug)]
pub struct Request {
    pub thread: String,
    pub body: String,
    /// How many requests this thread has made before.
    pub turn: usize,
    /// The tokens that the server reported for it.
    pub tokens: u64,
}

pub struct ModelServer {
    requests: Arc<Mutex<Vec<Request>>>,
}

pub fn say(text: &str) -> Value {
    json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] })
}

pub fn call(namespace: Option<&str>, name: &str, arguments: Value) -> Value {
    json!({ "type": "function_call", "namespace": namespace, "name": name, "arguments": arguments.to_string() })
}

pub fn shell(command: &str) -> Value {
    call(
        None,
        "exec_command",
        json!({ "cmd": command, "login": false }),
    )
}

pub fn codex() -> String {
    format!("{PROJECT}/tests/node/node_modules/.bin/codex")
}

fn read(stream: &TcpStream) -> Option<(String, String)> {
    let (mut reader, mut headers) = (BufReader::new(stream), String::new());
    while !headers.ends_with("\r\n\r\n") && reader.read_line(&mut headers).ok()? > 0 {}
    let header = |name: &str| {
        headers
            .lines()
            .find_map(|line| line.to_lowercase().strip_prefix(name).map(String::from))
    };
    let mut body = vec![0; header("content-length: ")?.parse().ok()?];
    reader
        .read_exact(&mut body)
        .ok()
        .filter(|()| headers.starts_with("POST /v1/responses"))?;
    Some((header("thread-id: ")?, String::from_utf8(body).ok()?))
}

impl ModelServer {
    /// `script` answers each request. An answer with `"tokens": N` reports that many for its input.
    pub fn start(team: &Team, script: impl Fn(&Request) -> Value + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let config = include_str!("codex.toml")
            .replace("ADDRESS", &listener.local_addr().unwrap().to_string());
        team.write(
            "../.codex/config.toml",
            format!(
                "{config}\n[projects.{}]\ntrust_level = \"trusted\"\n",
                json!(team.root)
            ),
        );
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let seen = requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some((thread, body)) = read(&stream) else {
                    let _ = stream.write_all(
                        b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\nconnection: close\r\n\r\n",
                    );
                    continue;
                };
                let mut seen = seen.lock().unwrap();
                let mut request = Request {
                    turn: seen.iter().filter(|other| other.thread == thread).count(),
                    thread,
                    body,
                    tokens: 0,
                };
                let mut item = script(&request);
                let input = item
                    .as_object_mut()
                    .unwrap()
                    .remove("tokens")
                    .map_or(100 + seen.len() as u64, |tokens| tokens.as_u64().unwrap());
                item["call_id"] = format!("call-{}", seen.len()).into();
                request.tokens = input + 7;
                let usage = json!({ "input_tokens": input, "output_tokens": 7, "total_tokens": request.tokens });
                seen.push(request);
                let events = [
                    json!({ "type": "response.output_item.done", "item": item }),
                    json!({ "type": "response.completed", "response": { "id": "r", "usage": usage } }),
                ];
                let _ = write!(
                    stream,
                    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\ndata: {}\n\ndata: {}\n\n",
                    events[0], events[1]
                );
            }
        });
        Self { requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
