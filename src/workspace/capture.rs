//! Evidence that teamctl captures itself, by running commands in the caller's checkout.

use crate::{
    context::Context,
    exec::{self, Ending},
    format::layout,
    model::{Code, Error, Report, Result, Script, Span, Text, credentials::mask, text::gist},
    store::disk::{self, At},
    wording::workspace as say,
    workflow::evidence::{self, Proof, Run},
};
use sha2::{Digest, Sha256};
use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
    process::Stdio,
    time::Instant,
};

const TAIL_BYTES: u64 = 2_000;
const TAIL_LINES: usize = 20;

/// The evidence that a caller offers.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub written: Vec<Text>,
    pub run: Vec<Script>,
    pub run_checks: bool,
    pub timeout: Option<Span>,
    /// Runs that a caller inside teamctl has already made.
    pub captured: Vec<Run>,
}

impl Offer {
    pub fn runs_commands(&self) -> bool {
        self.run_checks || !self.run.is_empty()
    }

    pub(crate) fn given(&self) -> Proof {
        Proof {
            written: self.written.clone(),
            captured: self.captured.clone(),
        }
    }

    /// Runs what is asked for, outside the lock. With `must_pass` a failing run is an error.
    pub(crate) fn prove(
        &self,
        context: &Context,
        issue: &Report,
        must_pass: bool,
    ) -> Result<Proof> {
        let mut proof = self.given();
        proof.lines()?;
        let checks = if self.run_checks {
            &issue.checks[..]
        } else {
            &[]
        };
        let stored = checks.iter().map(|check| context.settings().command(check));
        let commands: Vec<&str> = stored
            .chain(self.run.iter().map(|command| Ok(command.as_given())))
            .collect::<Result<_>>()?;
        if commands.is_empty() && self.written.is_empty() {
            return Code::EvidenceRequired.fail(say::no_checks(&issue.id), say::give_evidence());
        }
        if must_pass {
            evidence::require_checks_among(issue, &commands, context.turn())?;
        }
        for command in &commands {
            let command = mask(command);
            (context.progress)(&if context.dry_run {
                say::would_run(command)
            } else {
                say::running(command)
            });
        }
        let timeout = self.timeout.unwrap_or(context.settings().check_timeout);
        proof
            .captured
            .extend(run_all(context, issue, &commands, timeout, must_pass)?);
        match proof
            .captured
            .iter()
            .find(|run| must_pass && !run.succeeded)
        {
            Some(run) => Err(failure(context, run)),
            None => Ok(proof),
        }
    }
}

/// Runs each command in turn. With `must_pass` the first failure is the last.
pub fn run_all(
    context: &Context,
    issue: &Report,
    commands: &[&str],
    timeout: Span,
    must_pass: bool,
) -> Result<Vec<Run>> {
    if commands.is_empty() {
        return Ok(vec![]);
    }
    let checkout = match context
        .location
        .checkout
        .as_ref()
        .map(|_| context.git().state())
    {
        Some(Ok(state)) => {
            let commit = state
                .commit
                .map_or("no commit".into(), |commit| format!("commit {commit}"));
            format!(
                "{commit}, {}",
                if state.uncommitted.is_empty() {
                    "clean tree"
                } else {
                    "dirty tree"
                }
            )
        }
        Some(Err(_)) | None => "no git".into(),
    };
    let mut runs = Vec::new();
    for command in commands {
        runs.push(run_one(context, issue, command, timeout, &checkout)?);
        context.beat();
        if must_pass && runs.iter().any(|run| !run.succeeded) {
            break;
        }
    }
    Ok(runs)
}

/// A new file in the issue's folder of logs, with its path from the root.
pub fn new_log(context: &Context, id: &str, name: &str) -> Result<(String, File)> {
    crate::store::state::make_private_folder(context.root(), layout::RUNS)?;
    let folder = format!("{}/{id}", layout::RUNS);
    disk::make_folder(context.root(), &folder)?;
    let stamp = context.now().instant().strftime("%Y%m%d-%H%M%S");
    for number in 1.. {
        let path = format!("{folder}/{stamp}-{number}-{name}");
        match File::options()
            .read(true)
            .append(true)
            .create_new(true)
            .open(context.root().join(&path))
        {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
            opened => return Ok((path.clone(), opened.at(&context.root().join(path))?)),
        }
    }
    unreachable!("some number is free")
}

fn run_one(
    context: &Context,
    issue: &Report,
    command: &str,
    timeout: Span,
    checkout: &str,
) -> Result<Run> {
    let mut run = Run {
        command: command.into(),
        succeeded: true,
        ending: "not run".into(),
        seconds: 0.0,
        checkout: checkout.into(),
        log: "none".into(),
        sha256: "none".into(),
    };
    if context.dry_run {
        return Ok(run);
    }
    let (log, file) = new_log(context, &issue.id, "check.log")?;
    let path = context.root().join(&log);
    let started = Instant::now();
    let mut shell = exec::shell(command);
    shell
        .current_dir(&context.location.work)
        .stdin(Stdio::null())
        .stdout(file.try_clone().at(&path)?)
        .stderr(file.try_clone().at(&path)?);
    let ending = exec::run(shell, timeout.0, &context.cancelled).at(&context.location.work)?;
    run.seconds = started.elapsed().as_secs_f64();
    run.succeeded = ending == Ending::Exited(0);
    run.ending = ending.to_string();
    run.log = log;
    run.sha256 = sha256(file).at(&path)?;
    Ok(run)
}

fn sha256(mut file: File) -> std::io::Result<String> {
    let mut hash = Sha256::new();
    let mut buffer = vec![0; 64 << 10];
    file.rewind()?;
    loop {
        match file.read(&mut buffer)? {
            0 => {
                return Ok(hash
                    .finalize()
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect());
            }
            length => hash.update(&buffer[..length]),
        }
    }
}

/// The last `bytes` of a file, or nothing if it cannot be read.
pub fn tail(path: &Path, bytes: u64) -> String {
    let read = || {
        let mut file = File::open(path)?;
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(
            file.metadata()?.len().saturating_sub(bytes),
        ))?;
        file.take(bytes).read_to_end(&mut tail).map(|_| tail)
    };
    String::from_utf8_lossy(&read().unwrap_or_default()).into_owned()
}

fn failure(context: &Context, run: &Run) -> Error {
    let tail = tail(&context.root().join(&run.log), TAIL_BYTES);
    let tail = mask(&tail);
    let lines: Vec<&str> = tail.lines().collect();
    let shown: String = lines[lines.len().saturating_sub(TAIL_LINES)..]
        .iter()
        .map(|line| format!("\n  | {line}"))
        .collect();
    Code::CheckFailed.error(
        say::check_failed(gist(&run.command, 200), &run.ending, &shown),
        say::fix_and_repeat(context.shown(&run.log)),
    )
}
