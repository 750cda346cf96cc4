//! The watching run, however often it is killed, and what it uses.

use super::night::JOBS;
use crate::support::*;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    os::unix::ffi::OsStrExt,
    process::Child,
};

/// The unit of processor time in `/proc`.
const TICKS_A_SECOND: f64 = 100.0;

/// Ends with the test, however that ends.
pub struct Runner<'a> {
    team: &'a Team,
    child: Child,
}

#[derive(Clone, Copy, Default)]
pub struct Used {
    pub peak_mib: f64,
    pub own_seconds: f64,
    /// Of git, the checks and the agent.
    pub children_seconds: f64,
}

impl Used {
    pub fn add(&mut self, other: Self) {
        self.peak_mib = self.peak_mib.max(other.peak_mib);
        self.own_seconds += other.own_seconds;
        self.children_seconds += other.children_seconds;
    }

    pub fn seconds(self) -> f64 {
        self.own_seconds + self.children_seconds
    }
}

impl<'a> Runner<'a> {
    pub fn start(team: &'a Team) -> Self {
        let log = File::options()
            .create(true)
            .append(true)
            .open(team.root.join("../run.log"))
            .unwrap();
        let child = team
            .command(&format!("run --yes --watch --jobs {JOBS}"))
            .env("GIT_TRACE", team.root.join("../git.log"))
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self { team, child }
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn used(&self) -> Used {
        let read = |name| fs::read_to_string(format!("/proc/{}/{name}", self.child.id())).unwrap();
        let status = read("status");
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let peak_kib = peak.and_then(|it| it.trim_end_matches("kB").trim().parse().ok());
        let stat = read("stat");
        let times = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11);
        let ticks: Vec<f64> = times.take(4).map(|it| it.parse().unwrap()).collect();
        Used {
            peak_mib: peak_kib.unwrap_or(0.0) / 1024.0,
            own_seconds: (ticks[0] + ticks[1]) / TICKS_A_SECOND,
            children_seconds: (ticks[2] + ticks[3]) / TICKS_A_SECOND,
        }
    }

    /// Gives its exit status.
    pub fn stop(mut self) -> Option<i32> {
        self.team.ok("stop");
        self.child.wait().unwrap().code()
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// How often the runs have started each git command, the most frequent first.
pub fn git_commands(team: &Team) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    for line in team.read("../git.log").lines() {
        if let Some((_, command)) = line.split_once("built-in: git ") {
            let verb = command.split(' ').next().unwrap_or_default();
            *counts.entry(verb.to_owned()).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

/// The command line of each process that has the team's home.
pub fn processes(team: &Team) -> Vec<String> {
    let home = [b"HOME=", team.scratch.path().as_os_str().as_bytes()].concat();
    let of_team = |process: fs::DirEntry| {
        let environment = fs::read(process.path().join("environ")).ok()?;
        environment
            .split(|byte| *byte == 0)
            .find(|it| *it == home)?;
        fs::read_to_string(process.path().join("cmdline")).ok()
    };
    let all = fs::read_dir("/proc").unwrap().flatten();
    all.filter_map(of_team).collect()
}
