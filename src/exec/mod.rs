//! Runs another program so that neither it nor its children outlive a timeout, a cancellation or
//! teamctl itself.

mod group;
mod log;

pub use log::Log;

use group::{Descendants, Group, Reach};
use std::{
    io,
    process::{Child, Command, ExitStatus},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

/// How often a wait looks at the cancellation flag.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long an interrupted program has to end by itself.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled,
    TimedOut,
    /// It printed nothing for too long.
    Stalled,
    Cancelled,
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or(Self::Signalled, Self::Exited)
    }
}

/// As evidence and the records of a run store it, which is the same in every language.
impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exit {status}"),
            Self::Signalled => f.write_str("killed by a signal"),
            Self::TimedOut => f.write_str("timed out"),
            Self::Stalled => f.write_str("stalled"),
            Self::Cancelled => f.write_str("cancelled"),
        }
    }
}

pub fn shell(line: &str) -> Command {
    let (program, flag) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("/bin/sh", "-c")
    };
    let mut command = Command::new(program);
    command.args([flag, line]);
    command
}

/// Runs `command` to its end. Nothing here reads or feeds it: give it files, or a [`Log`].
pub fn run(command: Command, timeout: Duration, cancelled: &AtomicBool) -> io::Result<Ending> {
    let (child, _group) = Group::start(command, Reach::ProcessGroup)?;
    let deadline = Instant::now().checked_add(timeout);
    let ending = || {
        if cancelled.load(Ordering::Relaxed) {
            return Some(Ending::Cancelled);
        }
        deadline
            .filter(|deadline| Instant::now() >= *deadline)
            .map(|_| Ending::TimedOut)
    };
    wait(&exit_of(child), ending)
}

/// Runs `command` until it ends or `should_end` says why it must. It is then interrupted first, so that
/// it can save its state, and no descendant is left.
pub fn supervise(
    command: Command,
    should_end: impl FnMut() -> Option<Ending>,
) -> io::Result<Ending> {
    let (child, group) = Group::start(command, Reach::AllDescendants)?;
    let id = child.id();
    let exit = exit_of(child);
    let ending = wait(&exit, should_end)?;
    if !matches!(ending, Ending::Exited(_) | Ending::Signalled) {
        let _descendants = Descendants::of(id);
        group.interrupt();
        let _ = exit.recv_timeout(GRACE);
    }
    Ok(ending)
}

type Exit = mpsc::Receiver<io::Result<ExitStatus>>;

fn exit_of(mut child: Child) -> Exit {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    receiver
}

fn wait(exit: &Exit, mut should_end: impl FnMut() -> Option<Ending>) -> io::Result<Ending> {
    loop {
        if let Ok(status) = exit.recv_timeout(POLL_INTERVAL) {
            return status.map(Into::into);
        }
        if let Some(ending) = should_end() {
            return Ok(ending);
        }
    }
}
