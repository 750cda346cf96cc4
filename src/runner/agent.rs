//! One call of an agent program: its arguments, its logs, and what it answered. The brief goes to
//! standard input, so no report text reaches a shell.

use crate::{
    context::Context,
    exec::{self, Ending},
    model::{
        ReportId, Result, Span,
        agent::{Agent, Cost, Preset},
        credentials::mask,
    },
    store::disk::At,
    workspace::capture,
};
use serde_json::Value;
use std::{fs::File, io::Write, process::Command, time::Instant};

/// A result block comes last, so only the end of a huge output matters.
const OUTPUT_BYTES: u64 = 16 << 20;

pub struct Answer {
    pub ending: Ending,
    /// The agent's last message, or all that a plain program printed.
    pub text: String,
    pub cost: Cost,
    /// The start of the paths of its logs.
    pub logs: String,
}

/// The program and its arguments, to go on with `thread` where the host can.
pub fn arguments(agent: &Agent, thread: Option<&str>) -> Vec<String> {
    let (program, flags): (&[&str], Vec<&str>) = match agent.preset {
        None => (&[], vec![]),
        Some(Preset::Codex) => {
            let resume = thread.into_iter().flat_map(|thread| ["resume", thread]);
            (
                &["codex", "exec"],
                ["--json", "--sandbox", "workspace-write"]
                    .into_iter()
                    .chain(resume)
                    .chain(["-"])
                    .collect(),
            )
        }
        Some(Preset::Claude) => {
            let resume = thread.into_iter().flat_map(|thread| ["--resume", thread]);
            (
                &["claude"],
                [
                    "-p",
                    "--output-format",
                    "json",
                    "--permission-mode",
                    "acceptEdits",
                ]
                .into_iter()
                .chain(resume)
                .collect(),
            )
        }
    };
    let program = program.iter().copied().filter(|_| agent.command.is_empty());
    agent
        .command
        .iter()
        .cloned()
        .chain(program.chain(flags).map(Into::into))
        .collect()
}

/// The last message, the thread and the tokens in a host's output.
fn read(preset: Option<Preset>, output: String) -> (String, Option<String>, Option<u64>) {
    let text = |value: &Value| value.as_str().map(String::from);
    let sum = |usage: &Value, keys: &[&str]| {
        keys.iter()
            .filter_map(|key| usage[key].as_u64())
            .reduce(u64::saturating_add)
    };
    match preset {
        None => (output, None, None),
        Some(Preset::Codex) => {
            let (mut message, mut thread, mut tokens) = (String::new(), None, None);
            for event in output
                .lines()
                .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            {
                thread = text(&event["thread_id"]).or(thread);
                tokens = sum(&event["usage"], &["input_tokens", "output_tokens"]).or(tokens);
                message = text(&event["item"]["text"])
                    .filter(|_| event["item"]["type"] == "agent_message")
                    .unwrap_or(message);
            }
            (message, thread, tokens)
        }
        Some(Preset::Claude) => {
            let result: Value = serde_json::from_str(&output).unwrap_or_default();
            let keys = [
                "input_tokens",
                "cache_creation_input_tokens",
                "cache_read_input_tokens",
                "output_tokens",
            ];
            (
                text(&result["result"]).unwrap_or_default(),
                text(&result["session_id"]),
                sum(&result["usage"], &keys),
            )
        }
    }
}

/// Runs the agent as the context's actor, in its checkout. `earlier` are this actor's calls on the issue.
pub fn call(
    context: &Context,
    id: &ReportId,
    agent: &Agent,
    brief: &str,
    earlier: &[Cost],
    timeout: Span,
) -> Result<Answer> {
    let (name, mut file) = capture::new_log(context, id, "brief.md")?;
    let logs = name.trim_end_matches("brief.md").to_owned();
    let path = |suffix: &str| context.root().join(format!("{logs}{suffix}"));
    let thread = earlier.last().and_then(|cost| cost.thread.as_deref());
    let (arguments, me) = (arguments(agent, thread), &context.actor.identity);
    let mut command = Command::new(&arguments[0]);
    command
        .args(&arguments[1..])
        .current_dir(&context.location.work);
    for inherited in [
        "TEAMCTL_THREAD",
        "CODEX_THREAD_ID",
        "CLAUDE_CODE_SESSION_ID",
    ] {
        command.env_remove(inherited);
    }
    command
        .env("TEAMCTL_ROOT", context.root())
        .env("TEAMCTL_ISSUE", &**id)
        .env("TEAMCTL_ROLE", &*me.role)
        .env("TEAMCTL_AGENT", me.agent_id.as_deref().unwrap_or_default());
    let started = Instant::now();
    let run = || {
        file.write_all(brief.as_bytes())?;
        command
            .stdin(File::open(path("brief.md"))?)
            .stdout(File::create_new(path("output.txt"))?)
            .stderr(File::create_new(path("errors.txt"))?);
        exec::run(command, timeout.0, &context.cancelled)
    };
    let ending = run().at(arguments[0].as_ref())?;
    let (text, own_thread, mut tokens) = read(
        agent.preset,
        capture::tail(&path("output.txt"), OUTPUT_BYTES),
    );
    let own_thread = own_thread.and_then(|id| Cost::thread_id(&id));
    if agent.preset == Some(Preset::Codex) {
        // Codex counts from the start of the thread.
        let before: u64 = earlier
            .iter()
            .filter(|cost| cost.thread.is_some() && cost.thread == own_thread)
            .filter_map(|cost| cost.tokens)
            .sum();
        tokens = tokens.map(|tokens| tokens.saturating_sub(before));
    }
    let cost = Cost {
        seconds: started.elapsed().as_secs_f64(),
        tokens,
        thread: own_thread,
    };
    let masked: Vec<_> = arguments.iter().map(|argument| mask(argument)).collect();
    let record = serde_json::json!({ "command": masked, "ending": ending.to_string(), "seconds": cost.seconds, "tokens": cost.tokens, "thread_id": cost.thread });
    std::fs::write(path("call.json"), format!("{record:#}\n")).at(&path("call.json"))?;
    Ok(Answer {
        ending,
        text,
        cost,
        logs,
    })
}
