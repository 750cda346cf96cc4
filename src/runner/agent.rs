//! One call of an agent program: its arguments, its logs, and what it answered. The brief goes to
//! standard input, so no report text reaches a shell.

use crate::{
    context::Context,
    exec::{self, Ending},
    hosts::presets::{Reply, THREAD_VARIABLES},
    model::{
        ReportId, Result, Span,
        agent::{Agent, Cost},
        credentials::mask,
        text::strings,
    },
    query,
    store::disk::At,
    workspace::capture,
};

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
    let Some(preset) = agent.preset else {
        return agent.command.clone();
    };
    let mut arguments = agent.command.clone();
    if arguments.is_empty() {
        arguments = strings(preset.program());
    }
    arguments.extend(strings(preset.flags(thread)));
    arguments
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
    let arguments = arguments(agent, thread);
    let me = &context.actor.identity;
    let mut command = Command::new(&arguments[0]);
    command
        .args(&arguments[1..])
        .current_dir(&context.location.work);
    command.env_remove("TEAMCTL_THREAD");
    for inherited in THREAD_VARIABLES {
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
    let output = query::logs::tail(&path("output.txt"), OUTPUT_BYTES);
    let Reply {
        text,
        thread,
        tokens,
    } = match agent.preset {
        Some(preset) => preset.read(&output, earlier),
        None => Reply {
            text: output,
            ..Reply::default()
        },
    };
    let cost = Cost {
        seconds: started.elapsed().as_secs_f64(),
        tokens,
        thread,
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
