//! Runs another program so that neither it nor its children outlive a timeout, a cancellation or
//! teamctl itself.

use std::{
    io,
    process::{Child, Command},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

/// How often a wait looks at the cancellation flag.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled,
    TimedOut,
    Cancelled,
}

impl From<std::process::ExitStatus> for Ending {
    fn from(status: std::process::ExitStatus) -> Self {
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

/// Ends a program and everything that it started when dropped.
struct Group(Child);

/// The group's leader is a shell that kills the group once its input closes. The OS closes that
/// input however teamctl ends, so even `kill -9` leaves no orphans.
#[cfg(unix)]
fn start(command: &mut Command) -> io::Result<(Child, Group)> {
    use std::{os::unix::process::CommandExt, process::Stdio};
    let mut leader = shell("trap '' INT TERM HUP; read _; kill -KILL 0");
    let group = Group(
        leader
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?,
    );
    Ok((command.process_group(group.0.id() as i32).spawn()?, group))
}

#[cfg(not(unix))]
fn start(command: &mut Command) -> io::Result<(Child, Group)> {
    let child = command.spawn()?;
    let mut leader = shell(&format!(
        "set /p _= & taskkill /T /F /PID {} >NUL 2>&1",
        child.id()
    ));
    Ok((
        child,
        Group(leader.stdin(std::process::Stdio::piped()).spawn()?),
    ))
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the leader's input first.
        let _ = self.0.wait();
    }
}

/// Runs `command` to its end. Give it files, not pipes: nothing here reads or feeds them.
pub fn run(mut command: Command, timeout: Duration, cancelled: &AtomicBool) -> io::Result<Ending> {
    let (mut child, _group) = start(&mut command)?;
    let (started, (sender, receiver)) = (Instant::now(), mpsc::channel());
    std::thread::spawn(move || sender.send(child.wait()));
    loop {
        match receiver.recv_timeout(POLL_INTERVAL.min(timeout.saturating_sub(started.elapsed()))) {
            Ok(status) => return Ok(status?.into()),
            Err(_) if cancelled.load(Ordering::Relaxed) => return Ok(Ending::Cancelled),
            Err(_) if started.elapsed() >= timeout => return Ok(Ending::TimedOut),
            Err(_) => {}
        }
    }
}
