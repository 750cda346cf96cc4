//! The commands in the manual of teamctl 0.1 give the exit status and JSON that they gave then.
//! TEAMCTL_RELEASED names that program, and the manual is read from git.

use crate::support::*;
use serde_json::Value;
use std::{os::unix::fs::symlink, process::Command, time::Duration};

const RELEASE: &str = "111021a";

/// Keys whose values are sentences, and may be reworded.
const WORDING: [&str; 4] = ["message", "hint", "text", "next"];

/// What has changed since: the start of a command, and a part of the place in its result.
const CHANGED: [(&str, &str); 7] = [
    // It also writes .gitattributes.
    ("teamctl init", ".changed"),
    // It makes no CLAUDE.md, which would switch off nested AGENTS.md files.
    ("teamctl setup", ".changed"),
    // A lost claim comes back at the version that it had. It used to get a new one.
    ("teamctl report restore", ".report.version"),
    ("teamctl report restore", ".report.handle"),
    // Prose, and a script that knows the new commands.
    ("teamctl resume", ".briefing"),
    ("teamctl brief", ".tools_policy"),
    ("teamctl completions", ".script"),
];

const CLAIM: &str = "teamctl report claim login-loop --as dev";
const BLOCK: &str = "teamctl report block login-loop@2 --reason r --ask q --as dev";
const RESOLVE: &str = "teamctl report resolve login-loop@2 --result r --evidence e --as dev";
const VERIFY: &str = "teamctl report verify login-loop@3 --pass --evidence e --as test";
const COMMIT: &str = "git add -A; git commit -qm change";

/// The help's examples are about one issue. Each is tried at each of these stages of its life.
const STAGES: [(&str, &[&str]); 6] = [
    ("open", &[]),
    ("claimed", &[CLAIM]),
    ("blocked", &[CLAIM, BLOCK]),
    ("resolved", &[CLAIM, RESOLVE]),
    ("verified", &[CLAIM, RESOLVE, VERIFY]),
    (
        "archived",
        &[CLAIM, RESOLVE, VERIFY, "teamctl report archive login-loop"],
    ),
];

/// What the examples that start so need, if they are to succeed.
const SITUATIONS: [(&str, &[&str]); 3] = [
    (
        "teamctl report restore",
        &[COMMIT, CLAIM, "git reset -q --hard; git clean -qfd"],
    ),
    (
        "teamctl sync",
        &[r#"printf '[sync]\nremote = "origin"\n' >> .teamctl/config.toml"#],
    ),
    (
        "teamctl merge",
        &[
            COMMIT,
            "git clone -q . ../other; (cd ../other; teamctl report edit login-loop@1 --priority low; git commit -qam low)",
            "teamctl report edit login-loop@1 --priority high",
            COMMIT,
            "git pull -q --no-rebase ../other || true",
        ],
    ),
];

fn git(arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    let ran = Ran::from(git.current_dir(PROJECT).args(arguments).output().unwrap());
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.out
}

fn released_page(path: &str) -> String {
    git(&["show", &format!("{RELEASE}:{path}")])
}

/// The lines in the page's code blocks of one language.
fn code_lines<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("\n```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .flat_map(str::lines)
        .collect()
}

/// A scratch project in which `teamctl` is `program`, and agents and cargo are stand-ins.
fn project(program: &str) -> Team {
    let team = Team::empty();
    for (name, script) in [
        ("cargo", "echo ok"),
        ("codex", "exit 1"),
        ("claude", "exit 1"),
    ] {
        team.write(&format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    }
    team.sh(&format!(
        "chmod +x ../bin/*; git -C '{PROJECT}' archive {RELEASE} examples | tar -x"
    ));
    symlink(program, team.root.join("../bin/teamctl")).unwrap();
    team
}

/// Runs a line of shell, with `--json` if it is a command of teamctl.
fn run(team: &Team, line: &str) -> Ran {
    let line = line.replacen(
        "teamctl ",
        "teamctl --json ",
        usize::from(line.starts_with("teamctl ")),
    );
    let mut shell = assert_cmd::Command::from_std(team.program("sh"));
    shell.args(["-c", &format!("PATH=$HOME/bin:$PATH; {line}")]);
    for date in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
        shell.env(date, START);
    }
    let mut ran = Ran::from(shell.timeout(Duration::from_secs(60)).output().unwrap());
    let home = team.root.parent().unwrap().to_str().unwrap();
    let duration = regex::Regex::new(r" in \d+\.\d+s").unwrap();
    ran.out = duration.replace_all(&ran.out, "").replace(home, "HOME");
    ran
}

/// Each place where `new` lacks or changes something of `old`, and how. It may have more keys.
fn differences(place: &str, old: &Value, new: Option<&Value>) -> Vec<(String, String)> {
    let is_wording = WORDING.contains(&place.rsplit('.').next().unwrap());
    match (old, new) {
        (_, None) => vec![(place.into(), format!("{old} is gone"))],
        (_, Some(_)) if is_wording => vec![],
        (Value::Object(old), Some(Value::Object(new))) => old
            .iter()
            .flat_map(|(key, old)| differences(&format!("{place}.{key}"), old, new.get(key)))
            .collect(),
        (Value::Array(old), Some(Value::Array(new))) if old.len() == new.len() => (0..old.len())
            .flat_map(|at| differences(&format!("{place}[{at}]"), &old[at], new.get(at)))
            .collect(),
        (_, Some(new)) if old == new => vec![],
        (_, Some(new)) => vec![(place.into(), format!("{old} became {new}"))],
    }
}

/// One project for the released program, and one for this one.
struct Twins([Team; 2]);

impl Twins {
    fn new() -> Self {
        let released = std::env::var("TEAMCTL_RELEASED");
        let released = released.expect("TEAMCTL_RELEASED names the released program");
        Self([project(&released), project(BINARY)])
    }

    fn prepare(&self, script: &str) {
        for team in &self.0 {
            let ran = run(team, &format!("set -e; {script}"));
            assert_eq!(ran.code, 0, "{script}: {ran:?}");
        }
    }

    /// Gives the released program's exit status, and adds each unlisted difference to `found`.
    fn compare(&self, setting: &str, line: &str, found: &mut Vec<String>) -> i32 {
        let [old, new] = self.0.each_ref().map(|team| run(team, line));
        let [before, after] = [&old, &new].map(|ran| {
            let values = serde_json::Deserializer::from_str(&ran.out).into_iter();
            Value::Array(values.map_while(Result::ok).collect())
        });
        let mut all = differences("", &before, Some(&after));
        if old.code != new.code {
            all.push((format!("exit {}", old.code), format!("became {}", new.code)));
        }
        for (place, how) in all {
            let is_this =
                |(command, part): &(&str, &str)| line.starts_with(command) && place.contains(part);
            if !CHANGED.iter().any(is_this) {
                found.push(format!("{setting}: `{line}` {place}: {how}"));
            }
        }
        old.code
    }
}

#[test]
#[ignore = "needs the released program"]
fn transcripts_give_the_same_results() {
    let mut found = vec![];
    let mut commands = 0;
    let paths = git(&["ls-tree", "--name-only", RELEASE, "README.md", "docs/"]);
    for path in paths.lines().filter(|path| path.ends_with(".md")) {
        let page = released_page(path);
        let twins = Twins::new();
        let lines = code_lines(&page, "console").into_iter();
        for line in lines.filter_map(|line| line.strip_prefix("$ ")) {
            twins.compare(path, line, &mut found);
            commands += usize::from(line.starts_with("teamctl "));
        }
    }
    println!("{commands} commands of transcripts");
    assert!(commands > 30);
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
#[ignore = "needs the released program"]
fn help_examples_give_the_same_results() {
    let page = released_page("docs/commands.md");
    let examples = code_lines(&page, "sh");
    assert!(examples.len() > 30);
    let mut never_worked = examples.clone();
    let mut found = vec![];
    let mut trials = 0;
    let stages = STAGES.map(|(name, steps)| (name, "teamctl", steps));
    let situations = SITUATIONS.map(|(start, steps)| ("prepared", start, steps));
    for (setting, start, steps) in stages.into_iter().chain(situations) {
        let twins = Twins::new();
        // Git ignores what the two programs write differently, so that their commits are the same.
        twins.prepare(
            r#"git init -q; git add -A; git commit -qm start; printf '.git[ai]*\nAGENTS.md\n' >> .git/info/exclude
            git clone -q --bare . ../remote.git; git remote add origin ../remote.git; git fetch -q
            teamctl init; mkdir -p .teamctl; printf '[checks]\ntest = "true"\n' > .teamctl/config.toml
            git add .teamctl/config.toml; git commit -qm settings
            teamctl report new 'Login loops' --slug login-loop --suggest dev --as test"#,
        );
        steps.iter().for_each(|step| twins.prepare(step));
        twins.prepare("cp -a . ../saved");
        for example in examples.iter().filter(|line| line.starts_with(start)) {
            let line = example.replace("--timeout 10m", "--timeout 1s");
            if twins.compare(setting, &line, &mut found) == 0 {
                never_worked.retain(|other| other != example);
            }
            trials += 1;
            twins.prepare("find . -mindepth 1 -delete; cp -a ../saved/. .");
        }
    }
    println!("{} examples in {trials} trials", examples.len());
    println!("only failures were compared for {never_worked:?}");
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}
