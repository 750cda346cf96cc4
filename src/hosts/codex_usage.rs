//! Codex's session files, which have the tokens that its events lack: those of sub-agents, and of a
//! turn that failed or was interrupted.

use serde_json::Value;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

/// The files are in folders by year, month and day.
const DEPTH: usize = 3;

/// What a thread and all its sub-agents have spent since it began.
pub fn tokens(thread: &str) -> Option<u64> {
    let given = std::env::var_os("CODEX_HOME").filter(|home| !home.is_empty());
    let usual = || Some(std::env::home_dir()?.join(".codex"));
    let mut paths = vec![given.map(PathBuf::from).or_else(usual)?.join("sessions")];
    for _ in 0..=DEPTH {
        let entries = paths.iter().flat_map(fs::read_dir).flatten().flatten();
        paths = entries.map(|entry| entry.path()).collect();
    }
    paths
        .iter()
        .filter(|path| may_belong(path, thread))
        .filter_map(|path| tokens_in(path, thread))
        .reduce(u64::saturating_add)
}

/// A file's name ends with its thread's id, and ids sort by time.
fn may_belong(path: &Path, thread: &str) -> bool {
    let name = path.file_stem().unwrap_or_default().as_encoded_bytes();
    name[name.len().saturating_sub(thread.len())..] >= *thread.as_bytes()
}

fn tokens_in(path: &Path, thread: &str) -> Option<u64> {
    let mut lines = BufReader::new(File::open(path).ok()?)
        .lines()
        .map_while(Result::ok);
    let opening: Value = serde_json::from_str(&lines.next()?).ok()?;
    if opening["payload"]["session_id"] != thread {
        return None;
    }
    const KIND: &str = "token_usage_record";
    lines
        .filter(|line| line.contains(KIND))
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
        // A sub-agent's file begins with a copy of its parent's history.
        .filter(|it| it["type"] == KIND && it["payload"]["thread_id"] == opening["payload"]["id"])
        .filter_map(|it| it["payload"]["usage"]["total_tokens"].as_u64())
        .reduce(u64::saturating_add)
}
