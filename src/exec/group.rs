//! A program and everything that it starts, which end together.

use super::shell;
use std::{
    io,
    process::{Child, Command, Stdio},
};

/// Each descendant of a marked program inherits this variable, whatever session it moves to.
const MARK: &str = "TEAMCTL_CALL";

/// Ends them all when dropped.
pub struct Group {
    leader: Child,
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the leader's input first.
        let _ = self.leader.wait();
    }
}

/// How far the end of a program reaches.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// A build tool's server may stay.
    ProcessGroup,
    AllDescendants,
}

#[cfg(unix)]
impl Group {
    /// The leader is a shell that kills the group once its input closes. The OS closes that input
    /// however teamctl ends, so even `kill -9` leaves no orphans.
    pub fn start(mut command: Command, reach: Reach) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        let mut script = String::from("trap '' INT TERM HUP; read _; ");
        if reach == Reach::AllDescendants {
            let mark = format!("{:016x}", fastrand::u64(..));
            let marked = if cfg!(target_os = "linux") {
                format!("grep -lsz '^{MARK}={mark}$' /proc/[0-9]*/environ | cut -d/ -f3")
            } else {
                format!("ps -axEww -o pid=,command= | awk '/{MARK}[=]{mark}/ {{ print $1 }}'")
            };
            // One may start another just before it is killed.
            script += &format!(
                "for _ in 1 2 3 4 5; do left=$({marked}); [ -n \"$left\" ] || break; kill -KILL $left; done; "
            );
            command.env(MARK, mark);
        }
        let leader = shell(&(script + "kill -KILL 0"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = Self { leader };
        let child = command.process_group(group.leader.id() as i32).spawn()?;
        Ok((child, group))
    }

    /// As Ctrl-C would.
    pub fn interrupt(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::INT);
    }
}

#[cfg(not(unix))]
impl Group {
    pub fn start(mut command: Command, _: Reach) -> io::Result<(Child, Self)> {
        let child = command.env(MARK, "1").spawn()?;
        let kill = format!("set /p _= & taskkill /T /F /PID {} >NUL 2>&1", child.id());
        let leader = shell(&kill).stdin(Stdio::piped()).spawn()?;
        Ok((child, Self { leader }))
    }

    /// Windows has no way to interrupt one program of a console.
    pub fn interrupt(&self) {}
}

/// The processes below one, as they were at one moment. This finds those that have cleared their
/// environment too. Dropping it kills them.
pub struct Descendants(#[cfg(target_os = "linux")] Vec<std::os::fd::OwnedFd>);

#[cfg(target_os = "linux")]
impl Descendants {
    pub fn of(id: u32) -> Self {
        use rustix::process::{Pid, PidfdFlags, pidfd_open};
        let mut found = vec![];
        let mut waiting = vec![id as i32];
        while let Some(id) = waiting.pop() {
            let threads = std::fs::read_dir(format!("/proc/{id}/task"));
            for thread in threads.into_iter().flatten().flatten() {
                let children = std::fs::read_to_string(thread.path().join("children"));
                let children = children.unwrap_or_default();
                waiting.extend(children.split(' ').flat_map(str::parse::<i32>));
            }
            // Unlike its number, this cannot come to mean another process.
            found.extend(Pid::from_raw(id).and_then(|id| pidfd_open(id, PidfdFlags::empty()).ok()));
        }
        Self(found)
    }
}

#[cfg(target_os = "linux")]
impl Drop for Descendants {
    fn drop(&mut self) {
        for process in &self.0 {
            let _ = rustix::process::pidfd_send_signal(process, rustix::process::Signal::KILL);
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Descendants {
    pub fn of(_: u32) -> Self {
        Self()
    }
}
