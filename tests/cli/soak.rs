//! A night's watching run in which everything goes wrong, as docs/reliability.md describes it.
//! Times and memory are printed, and never asserted.
#![cfg(target_os = "linux")]

mod night;
mod runner;

use crate::{
    plans::{task, write_plan},
    support::*,
};
use night::{Deed, Issue, MAX_ATTEMPTS, Night, Size};
use runner::{Runner, Used};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    thread::sleep,
    time::{Duration, Instant},
};

const CHECK: &str = "for test in tests/*.sh; do . \"./$test\" || exit 1; done\n";
/// How often the person looks in.
const GLANCE: Duration = Duration::from_millis(250);
/// A run in which nothing happens for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(120);

fn setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    let value = std::env::var(format!("TEAMCTL_SOAK_{name}")).ok()?;
    Some(value.parse().ok().expect("a number"))
}

fn project(night: &Night) -> Team {
    let team = Team::in_git();
    team.write("../agent.sh", include_str!("soak/agent.sh"));
    team.write("../calls", "");
    team.write("check.sh", CHECK);
    team.write("src/first", "right\n");
    team.write("tests/first.sh", "[ -f src/first ]\n");
    let agent = json!(["sh", team.root.join("../agent.sh")]);
    team.settings(&format!(
        "max_attempts = {MAX_ATTEMPTS}\n[agents.default]\ncommand = {agent}\n\
         [checks]\ntest = 'sh check.sh'\n[run]\nmax_calls = 100000\nstall_after = '{}s'\n",
        night.stall_seconds
    ));
    team.commit();
    let planned = |issue: &Issue| {
        let name = &issue.name;
        let turns = issue.turns.iter();
        let turns = turns.map(|(deed, seconds)| format!("{deed:?} {seconds:.3}\n"));
        team.write(&format!("../turns/{name}"), turns.collect::<String>());
        let needs = issue.depends_on.iter().map(|it| &*night.issues[*it].name);
        let test = format!("tests/{name}.sh");
        let check = match issue.has_own_check {
            true => format!("sh {test}"),
            false => "@test".into(),
        };
        let more = json!({ "scope": [format!("src/{name}"), test], "checks": [check] });
        task(name, &needs.collect::<Vec<_>>(), more)
    };
    write_plan(&team, &Vec::from_iter(night.issues.iter().map(planned)));
    team.unchecked().ok("plan ../plan.json");
    team
}

/// How many lines of the agent's log end with `ending`.
fn logged(team: &Team, ending: &str) -> usize {
    let calls = team.read("../calls");
    calls.lines().filter(|line| line.ends_with(ending)).count()
}

/// The issue of each commit on the integration branch, the earliest first.
fn merged(team: &Team) -> Vec<String> {
    let log = "log --ignore-missing --reverse --format=%(trailers:key=Issue,valueonly)";
    let issues = team.git(&format!("{log} ^main teamctl/integration"));
    issues.split_whitespace().map(String::from).collect()
}

/// Answers the questions, and drops what is hopeless.
fn look_in(team: &Team, night: &Night, dropped: &mut BTreeSet<String>) {
    let blocked = team.ids("list --status blocked");
    let calls = team.read("../calls");
    for issue in &night.issues {
        let id = format!("issue-{}", issue.name);
        let dawdles = calls.contains(&format!("{} dawdles", issue.name)) && !dropped.contains(&id);
        if !dawdles && !blocked.contains(&id) {
            continue;
        }
        if issue.is_honest() {
            assert_eq!(issue.first_deed(), Deed::Ask, "{}", team.report(&id));
            team.ok(&format!("unblock {id}@latest --answer left --as main"));
        } else {
            team.ok(&format!("drop {id}@latest --reason hopeless --as main"));
            dropped.insert(id);
        }
    }
}

/// Plays the host and the person until each issue is merged or dropped. Gives the last run.
fn sit_up<'a>(team: &'a Team, night: &Night, used: &mut Used) -> Runner<'a> {
    let mut runner = Runner::start(team);
    let mut kills = night.kills.iter().peekable();
    let mut outages = night.outages.iter().peekable();
    let mut outage_ends = None;
    let mut dropped = BTreeSet::new();
    let mut progress = (0, Instant::now());
    loop {
        sleep(GLANCE);
        assert!(!runner.has_ended(), "the run has ended by itself");
        look_in(team, night, &mut dropped);
        let merged = merged(team).len();
        let is_due = |at: &&usize| **at < merged;
        if kills.next_if(is_due).is_some() {
            used.add(runner.used());
            drop(runner);
            runner = Runner::start(team);
        }
        if outage_ends.take_if(|end| *end <= Instant::now()).is_some() {
            std::fs::remove_file(team.root.join("../outage")).unwrap();
        }
        if outage_ends.is_none() && outages.next_if(is_due).is_some() {
            team.write("../outage", "");
            outage_ends = Some(Instant::now() + Duration::from_secs_f64(night.outage_seconds));
        }
        let done = merged + dropped.len();
        if done >= night.issues.len() && kills.peek().is_none() {
            return runner;
        }
        if done > progress.0 {
            progress = (done, Instant::now());
        }
        assert!(progress.1.elapsed() < PATIENCE, "{}", team.ok("status"));
    }
}

fn steps(history: &Value, action: &str) -> usize {
    let steps = history["history"].as_array().unwrap().iter();
    steps.filter(|step| step["action"] == action).count()
}

fn assert_each_ended_as_it_deserved(team: &Team, night: &Night) {
    let merged = merged(team);
    let place = |issue: &Issue| merged.iter().position(|id| id.ends_with(&issue.name));
    assert_eq!(merged.len(), night.honest().count());
    for issue in &night.issues {
        let name = &issue.name;
        let shown = team.json(&format!("show {name}"));
        let verified = steps(&shown, "verified");
        assert_eq!(verified, usize::from(issue.is_honest()), "{shown}");
        assert_eq!(place(issue).is_some(), issue.is_honest(), "{shown}");
        if issue.is_honest() {
            let mut needs = issue.depends_on.iter().map(|it| &night.issues[*it]);
            assert!(needs.all(|other| place(other) < place(issue)), "{name}");
        }
        // A call that was turned away never began, and these others did nothing wrong.
        let calls = |what: &str| logged(team, &format!("{name} {what}"));
        let at_fault = calls("began") - calls("Work") - calls("Ask") - calls("Crash");
        let charged = shown["report"]["attempts"].as_u64().unwrap_or(0);
        assert!(charged as usize <= at_fault, "{shown}");
    }
    assert_eq!(team.git("diff main teamctl/integration -- check.sh"), "");
    team.sh(
        "mkdir ../all; git archive teamctl/integration | tar -xC ../all; cd ../all; sh check.sh",
    );
}

fn assert_nothing_is_left(team: &Team) {
    let began = Instant::now();
    while !runner::processes(team).is_empty() {
        assert!(began.elapsed() < PATIENCE, "{:?}", runner::processes(team));
        sleep(GLANCE);
    }
    lacks(&team.git("worktree list"), "issue-");
    lacks(&team.sh("ls ../*-worktrees"), "issue-");
    lacks(&team.git("branch"), "issue-");
    lacks(&team.ok("seat list"), "run-");
    team.assert_valid();
}

fn print_figures(team: &Team, night: &Night, seconds: f64, used: Used) {
    let ideal = night.ideal_seconds();
    println!(
        "{seconds:.1} s, {:.2} times the ideal {ideal:.1} s",
        seconds / ideal
    );
    let turns = night.issues.iter().flat_map(|issue| &issue.turns);
    let planned = turns.filter(|(deed, _)| *deed != Deed::Limit).count();
    println!(
        "{planned} calls planned, {} more wasted by kills, {} turned away",
        logged(team, "began").saturating_sub(planned),
        logged(team, "refused")
    );
    println!("{:.1} MiB at the runner's peak", used.peak_mib);
    let issues = night.issues.len();
    let git = runner::git_commands(team);
    println!(
        "an issue takes {:.0} ms of processor time in the runner and {:.0} ms in its children",
        used.own_seconds * 1e3 / issues as f64,
        used.children_seconds * 1e3 / issues as f64,
    );
    let checks = team.sh("find .agent-runs -name '*check*'").lines().count();
    println!(
        "an issue takes {:.1} checks and {} git commands; most often {:?}",
        checks as f64 / issues as f64,
        git.iter().map(|(_, count)| count).sum::<usize>() / issues,
        &git[..git.len().min(8)]
    );
}

/// Shows the run's own account if the test fails.
struct Account<'a>(&'a Team);

impl Drop for Account<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.0.read("../run.log"));
        }
    }
}

#[test]
fn every_honest_issue_is_verified_once_whatever_goes_wrong() {
    let issues = setting("ISSUES").unwrap_or(rounds(24, 200));
    let size = Size {
        issues,
        call_seconds: setting("CALL_SECONDS").unwrap_or(rounds(300, 5_000) as f64 / 1e3),
        own_checks: setting("OWN_CHECKS").unwrap_or(issues / 20),
    };
    let seed = setting("SEED").unwrap_or(1);
    println!(
        "seed {seed}: {issues} issues, calls of {} s",
        size.call_seconds
    );
    let night = Night::new(&size, &mut sequences::dice(seed));
    let team = project(&night);
    let _account = Account(&team);

    let mut used = Used::default();
    let began = Instant::now();
    let runner = sit_up(&team, &night, &mut used);
    let seconds = began.elapsed().as_secs_f64();
    used.add(runner.used());
    print_figures(&team, &night, seconds, used);

    let idle = Duration::from_secs(rounds(1, 10) as u64);
    sleep(idle / 4);
    let before = runner.used().seconds();
    sleep(idle);
    let share = (runner.used().seconds() - before) / idle.as_secs_f64();
    println!("{:.1}% of a core with nothing to do", share * 100.0);

    assert_eq!(runner.stop(), Some(0));
    assert_each_ended_as_it_deserved(&team, &night);
    assert_nothing_is_left(&team);
}
