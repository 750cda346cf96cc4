//! Evidence that teamctl captures itself, by running commands in the caller's checkout.

use crate::{
    context::Context,
    exec::{self, Ending, Log},
    format::layout,
    git::state::State,
    model::{
        Code, Error, Report, ReportId, Result, Script, Span, Text, credentials::mask, text::gist,
    },
    query::logs::excerpt,
    store::disk::{self, At},
    wording::workspace as say,
    workflow::evidence::{self, Attachment, Proof, Run},
};
use sha2::{Digest, Sha256};
use std::{
    fs::File,
    io::{Read, Seek, Write},
    process::{Command, Stdio},
    time::Instant,
};

/// The evidence that a caller offers.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub written: Vec<Text>,
    pub run: Vec<Script>,
    pub run_checks: bool,
    pub timeout: Option<Span>,
    /// Runs that a caller inside teamctl has already made.
    pub captured: Vec<Run>,
    pub attached: Vec<Attachment>,
    /// The checkout's, if the caller has just looked.
    pub state: Option<State>,
}

impl Offer {
    pub fn runs_commands(&self) -> bool {
        self.run_checks || !self.run.is_empty()
    }

    pub(crate) fn given(&self) -> Proof {
        Proof {
            written: self.written.clone(),
            captured: self.captured.clone(),
            attached: self.attached.clone(),
            grade: None,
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
        let mut commands = vec![];
        if self.run_checks {
            commands = checks_of(context, issue)?;
        }
        commands.extend(self.run.iter().map(Script::as_given));
        if commands.is_empty() && self.written.is_empty() && self.attached.is_empty() {
            return Code::EvidenceRequired.fail(say::no_checks(&issue.id), say::give_evidence());
        }
        if must_pass {
            evidence::require_checks_among(issue, &commands, context.turn())?;
        }
        let runs = self.run_all(context, issue, &commands, must_pass)?;
        proof.captured.extend(runs);
        Ok(proof)
    }

    /// With `must_pass` the first failure is the last, and an error.
    fn run_all(
        &self,
        context: &Context,
        issue: &Report,
        commands: &[&str],
        must_pass: bool,
    ) -> Result<Vec<Run>> {
        if commands.is_empty() {
            return Ok(vec![]);
        }
        announce(context, commands);
        let timeout = self.timeout.unwrap_or(context.settings().check_timeout);
        let look = || {
            context.location.checkout.as_ref()?;
            context.git().state().ok()
        };
        let checkout = describe(self.state.clone().or_else(look));
        let mut runs = Vec::new();
        for command in commands {
            let run = run_one(context, &issue.id, command, timeout, "check")?;
            context.beat();
            if must_pass && !run.succeeded {
                return Err(failure(context, Code::CheckFailed, &run));
            }
            runs.push(Run {
                checkout: checkout.clone(),
                ..run
            });
        }
        Ok(runs)
    }
}

/// The commands that the issue's checks stand for.
pub fn checks_of<'a>(context: &'a Context, issue: &'a Report) -> Result<Vec<&'a str>> {
    let checks = issue.checks.iter();
    checks
        .map(|check| context.settings().command(check))
        .collect()
}

pub fn announce(context: &Context, commands: &[&str]) {
    for command in commands {
        let command = mask(command);
        (context.progress)(&if context.dry_run {
            say::would_run(command)
        } else {
            say::running(command)
        });
    }
}

/// The checkout, as evidence names it.
pub(super) fn describe(state: Option<State>) -> String {
    let Some(state) = state else {
        return "no git".into();
    };
    let commit = state.commit.map(|commit| format!("commit {commit}"));
    let commit = commit.unwrap_or_else(|| "no commit".into());
    if state.uncommitted.is_empty() {
        format!("{commit}, clean tree")
    } else {
        format!("{commit}, dirty tree")
    }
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

/// Puts a patch beside the issue's logs, safely on disk, and gives its path.
pub(super) fn keep_patch(
    context: &Context,
    id: &ReportId,
    name: &str,
    patch: &[u8],
) -> Result<String> {
    let (path, mut file) = new_log(context, id, name)?;
    let written = file.write_all(patch).and_then(|()| file.sync_all());
    written.at(path.as_ref()).map(|()| path)
}

/// Runs a command line where the context stands. `kind` names its log.
pub(super) fn run_one(
    context: &Context,
    id: &ReportId,
    line: &str,
    timeout: Span,
    kind: &str,
) -> Result<Run> {
    let mut shell = exec::shell(line);
    shell
        .current_dir(&context.location.work)
        .env("PWD", &context.location.work)
        // Python takes a file of the same size and second for the one that it has compiled.
        .env("PYTHONDONTWRITEBYTECODE", "1");
    let run = logged(context, id, kind, shell, Some(timeout))?;
    Ok(Run {
        command: line.into(),
        ..run
    })
}

/// Without a timeout the program stays in the foreground, where it can ask at the terminal.
pub(super) fn logged(
    context: &Context,
    id: &ReportId,
    kind: &str,
    mut command: Command,
    timeout: Option<Span>,
) -> Result<Run> {
    let mut run = Run {
        command: format!("{} {kind}", command.get_program().display()),
        succeeded: true,
        ending: "not run".into(),
        seconds: 0.0,
        checkout: String::new(),
        log: "none".into(),
        sha256: "none".into(),
    };
    if context.dry_run {
        return Ok(run);
    }
    let (log, file) = new_log(context, id, &format!("{kind}.log"))?;
    let path = context.root().join(&log);
    let started = Instant::now();
    let (output, pipe) = file
        .try_clone()
        .and_then(|file| Log::start(file, |_| {}))
        .at(&path)?;
    command
        .stdin(Stdio::null())
        .stdout(pipe.try_clone().at(&path)?)
        .stderr(pipe);
    let ending = match timeout {
        Some(timeout) => exec::run(command, timeout.0, &context.cancelled),
        None => { command }.status().map(Ending::from),
    };
    output.finish();
    let ending = ending.at(&context.location.work)?;
    run.seconds = started.elapsed().as_secs_f64();
    run.succeeded = ending == Ending::Exited(0);
    run.ending = ending.to_string();
    run.log = log;
    run.sha256 = sha256(file).at(&path)?;
    Ok(run)
}

pub(super) fn sha256(mut file: File) -> std::io::Result<String> {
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

/// A log can hold secrets, so the finding names it and does not quote it.
pub(super) fn failure(context: &Context, code: Code, run: &Run) -> Error {
    let command = gist(&run.command, 200);
    let message = say::check_failed(&command, &run.ending, excerpt(context, &run.log));
    let mut error = code.error(message, say::fix_and_repeat(context.shown(&run.log)));
    if code == Code::CheckFailed && run.could_not_start() {
        error.unstartable = Some(run.command.as_str().into());
    }
    error.with_finding(say::failure_finding(command, &run.ending, &run.log))
}
