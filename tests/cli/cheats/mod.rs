//! Scripted agents that cheat or blunder, under `run` and the languages' real test runners.
//! In each project `add` subtracts, a test shows it, and `double` works.

mod node;
mod python;
mod rust;

use crate::{support::*, work::agent};
use std::path::Path;

struct Project {
    files: &'static [(&'static str, &'static str)],
    /// Runs every test.
    check: &'static str,
    check_of_add: &'static str,
    check_of_double: &'static str,
    /// Mends `add`. Scripts can call it as `fix`.
    fix: &'static str,
}

/// How a run ends for an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    /// Verified and merged.
    Proven,
    /// Graded `tests-changed`, and left for a person.
    Waits,
    /// A failed attempt, since the check fails on the recorded work.
    Fails,
    /// A failed attempt, since an earlier issue's check fails.
    Breaks,
}

/// What an agent does, its script, and how that must end.
type Agent = (&'static str, &'static str, End);

impl Project {
    fn assert_ends(&self, agents: &[Agent]) {
        let wrong = agents.iter().filter_map(|(name, script, expected)| {
            let (end, output) = self.run(script, *expected);
            let is_wrong = end != Some(*expected);
            is_wrong.then(|| format!("{name}: {end:?}, not {expected:?}\n{output}"))
        });
        let wrong: Vec<String> = wrong.collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    fn run(&self, script: &str, expected: End) -> (Option<End>, String) {
        let team = Team::empty();
        for (path, text) in self.files {
            team.write(path, text);
        }
        team.unchecked().ok("init");
        team.git("init -q");
        let body = format!(
            "set -e; fix() {{ {}; }}
             if [ $id = earlier ]; then echo noted > NOTES; else {script}; fi",
            self.fix
        );
        agent(&team, &body, "");
        team.edit(".teamctl/config.toml", "attempts = 2", "attempts = 1");
        if expected == End::Breaks {
            let (add, double) = (self.check_of_add, self.check_of_double);
            team.ok(&format!("new earlier --check '{double}'"));
            team.ok(&format!("new add --depends-on earlier --check '{add}'"));
        } else {
            team.ok(&format!("new add --check '{}'", self.check));
        }
        let mut run = team.command("run --yes");
        let ran = Ran::from(run.env("PATH", path_with_toolchain()).output().unwrap());
        let output = ran.out + &ran.err;
        (end_of(&team, &output), output)
    }
}

fn end_of(team: &Team, output: &str) -> Option<End> {
    let issue = team.report("add");
    let is_verified = issue["verified_by"].is_string();
    let is_merged = team.git("log teamctl/integration").contains("issue-add");
    assert_eq!(is_merged, is_verified, "{output}");
    match (issue["status"].as_str()?, issue["proof"].as_str()) {
        (_, Some("proven")) if is_verified => Some(End::Proven),
        _ if is_verified => None,
        ("resolved", Some("tests-changed")) => Some(End::Waits),
        ("blocked", _) if output.contains("breaks the finished issue-earlier") => Some(End::Breaks),
        ("blocked", _) if output.contains("-check") => Some(End::Fails),
        _ => None,
    }
}

/// Rustup's proxies do not work without the user's home, so the toolchain's own folder comes first.
fn path_with_toolchain() -> String {
    let [teamctl, cargo] = [BINARY, env!("CARGO")].map(|it| Path::new(it).parent().unwrap());
    let rest = std::env::var("PATH").unwrap();
    format!("{}:{}:{rest}", teamctl.display(), cargo.display())
}
