//! One call of an agent program: its arguments, its logs, and what it answered. The brief goes to
//! standard input, so no report text reaches a shell.

use crate::{
    context::Context,
    exec::{self, Ending, Log},
    hosts::{
        presets::{self, Needs, THREAD_VARIABLES},
        stream::{Reader, Reply},
    },
    model::{
        ReportId, Result,
        agent::{Agent, Cost, RunLimits},
        credentials::mask,
        text::gist,
    },
    store::disk::At,
    workspace::capture,
};
use std::{
    fs::File,
    io::Write,
    process::Command,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

/// A program that has given its result and printed nothing for this long has forgotten to exit.
const LINGER: Duration = Duration::from_secs(10);
/// A host prints an event for each step, so its silence says more than a plain program's.
const HOSTS_STALL: Duration = Duration::from_secs(15 * 60);
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
const LAST_WORDS_BYTES: u64 = 1_000;

pub struct Call<'a> {
    /// Its actor is the agent's, and its checkout is where the agent works.
    pub context: &'a Context,
    pub id: &'a ReportId,
    pub agent: &'a Agent,
    pub brief: &'a str,
    pub checks: &'a [&'a str],
    /// This actor's calls on the issue, the last of whose threads goes on.
    pub earlier: Vec<Cost>,
    pub limits: &'a RunLimits,
}

pub struct Answer {
    pub ending: Ending,
    pub reply: Reply,
    /// The start of the paths of its logs.
    pub logs: String,
}

impl Call<'_> {
    /// `is_wanted` sees the reply as it grows, and may end the call.
    pub fn make(self, mut is_wanted: impl FnMut(&Reply) -> bool) -> Result<Answer> {
        let context = self.context;
        let (name, mut brief) = capture::new_log(context, self.id, "brief.md")?;
        let logs = name.trim_end_matches("brief.md").to_owned();
        let path = |suffix: &str| context.root().join(format!("{logs}{suffix}"));
        let brief_path = path("brief.md");
        let needs = Needs {
            thread: self.earlier.last().and_then(|cost| cost.thread.as_deref()),
            checks: self.checks,
            logs: brief_path.parent(),
        };
        let arguments = presets::arguments(self.agent, &needs);
        let reader = Arc::new(Mutex::new(Reader::new(
            self.agent.preset,
            self.earlier.clone(),
        )));
        let heard = || reader.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let mut run = || {
            brief.write_all(self.brief.as_bytes())?;
            let new = |suffix| {
                File::options()
                    .read(true)
                    .append(true)
                    .create_new(true)
                    .open(path(suffix))
            };
            let listener = reader.clone();
            let hear = move |line: &str| {
                listener
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .hear(line)
            };
            let (output, stdout) = Log::start(new("output.txt")?, hear)?;
            let (errors, stderr) = Log::start(new("errors.txt")?, |_| {})?;
            let mut command = self.command(&arguments);
            command
                .stdin(File::open(&brief_path)?)
                .stdout(stdout)
                .stderr(stderr);
            let mut printed = (0, started);
            let mut looked = started;
            let ending = exec::supervise(command, || {
                let bytes = output.bytes() + errors.bytes();
                if bytes != printed.0 {
                    printed = (bytes, Instant::now());
                }
                if looked.elapsed() >= LOOK_INTERVAL {
                    looked = Instant::now();
                    let reply = heard().so_far();
                    if !is_wanted(&reply) {
                        return Some(Ending::Cancelled);
                    }
                }
                self.overdue(
                    started.elapsed(),
                    printed.1.elapsed(),
                    heard().reply.is_complete,
                )
            });
            output.finish();
            errors.finish();
            ending
        };
        let ending = run().at(arguments[0].as_ref())?;
        let mut reply = heard().finish();
        reply.cost.seconds = started.elapsed().as_secs_f64();
        if reply.failure.is_none() && matches!(ending, Ending::Exited(1..) | Ending::Signalled) {
            let errors = crate::query::logs::tail(&path("errors.txt"), LAST_WORDS_BYTES);
            // What a host printed last is its model's, and says nothing about the host.
            let printed = last_words(&reply.activity).filter(|_| self.agent.preset.is_none());
            reply.failure = last_words(&errors).or(printed);
        }
        let record = serde_json::json!({
            "command": arguments.iter().map(|argument| mask(argument)).collect::<Vec<_>>(),
            "ending": ending.to_string(),
            "seconds": reply.cost.seconds,
            "tokens": reply.cost.tokens,
            "dollars": reply.cost.dollars,
            "thread_id": reply.cost.thread,
        });
        std::fs::write(path("call.json"), format!("{record:#}\n")).at(&path("call.json"))?;
        Ok(Answer {
            ending,
            reply,
            logs,
        })
    }

    fn command(&self, arguments: &[String]) -> Command {
        let context = self.context;
        let me = &context.actor.identity;
        let mut command = Command::new(&arguments[0]);
        command
            .args(&arguments[1..])
            .current_dir(&context.location.work);
        for inherited in THREAD_VARIABLES.into_iter().chain(["TEAMCTL_THREAD"]) {
            command.env_remove(inherited);
        }
        command
            .env("PWD", &context.location.work)
            .env("TEAMCTL_ROOT", context.root())
            .env("TEAMCTL_ISSUE", &**self.id)
            .env("TEAMCTL_ROLE", &*me.role)
            .env("TEAMCTL_AGENT", me.agent_id.as_deref().unwrap_or_default());
        command
    }

    fn overdue(&self, age: Duration, silence: Duration, is_complete: bool) -> Option<Ending> {
        let usual = self.agent.preset.map(|_| HOSTS_STALL);
        let stall = self.limits.stall_after.map(|span| span.0).or(usual);
        if self
            .context
            .cancelled
            .load(std::sync::atomic::Ordering::Relaxed)
        {
            Some(Ending::Cancelled)
        } else if age >= self.limits.timeout.0 {
            Some(Ending::TimedOut)
        } else if stall.is_some_and(|it| silence >= it) || (is_complete && silence >= LINGER) {
            Some(Ending::Stalled)
        } else {
            None
        }
    }
}

/// The last few lines, as one.
fn last_words(text: &str) -> Option<String> {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .collect();
    let last = &lines[lines.len().saturating_sub(3)..];
    (!last.is_empty()).then(|| gist(&last.join(" "), 400))
}
