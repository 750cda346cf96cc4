//! Seeded sequences of work, by hand and through `run`, with workers that misbehave, a person's
//! edits and git commands, and kills. Each write to a file is a token of its own.
//!
//! 1. Every token is still somewhere: in a file, a patch, or a commit that a ref reaches.
//! 2. Only verified work reaches the user's branch or the integration branch, and only once.
//! 3. No ignored file, and no file of a person's, is committed unasked.
//! 4. Nothing that the user removed returns.
//! 5. The ledger is valid, and new work can still land.
//!
//! `support/sequences.rs` says how to choose the seeds.
#![cfg(unix)]

mod checks;
mod faults;
mod person;
mod tokens;
mod workers;

use crate::support::{
    sequences::{Counts, Played},
    *,
};
use serde_json::json;
use std::collections::BTreeMap;
use tokens::Tokens;

/// With fewer sequences, a rare kind of step may not come up.
const ENOUGH_FOR_EVERY_KIND: usize = 60;
const IDS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const INTEGRATION: &str = "teamctl/integration";

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Open,
    Held,
    Blocked,
    Resolved,
    Verified,
    Closed,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Undecided,
    MainCheckout,
    Worktree,
}

#[derive(Default)]
struct Issue {
    stage: Stage,
    place: Place,
    has_scope: bool,
    /// The recorded `base` and `work`.
    commits: Option<(String, String)>,
    /// How often `run` has called its worker.
    calls: usize,
    /// Whether any of its work has been on the user's branch.
    has_arrived: bool,
}

struct Sequence {
    dice: Dice,
    main: Team,
    has_submodule: bool,
    issues: BTreeMap<&'static str, Issue>,
    /// What was in an issue's work when it was verified.
    verified: Tokens,
    /// What the person committed of their own accord.
    asked: Tokens,
    /// What the person took off their branch.
    removed: Tokens,
    /// What went with a folder that the person deleted.
    discarded: Tokens,
    on_main: Tokens,
    /// The commit in which `on_main` was found.
    checked_tip: String,
    /// Whether the user's branch has gained no work and lost nothing since a run came to its end.
    is_integration_current: bool,
    log: Vec<String>,
    counts: Counts,
}

impl Sequence {
    fn new(seed: usize) -> Self {
        let main = Team::empty();
        let mut dice = sequences::dice(seed);
        let init = dice.pick(&["init", "init", "init --branch"]);
        let has_submodule = seed % 4 == 3;
        let has_reviewer = dice.roll(3) == 0;
        main.sh(&format!(
            "mkdir ../stage ../stage/bin ../aside
             cp '{PROJECT}/tests/cli/work_sequences/deeds.sh' ../stage
             ln -s '{PROJECT}/tests/cli/work_sequences/git.sh' ../stage/bin/git
             git init -q
             echo start | tee notes shared readme-{}
             printf '*.log\\ncache/\\n' >.gitignore
             teamctl {init}",
            IDS.join(" readme-")
        ));
        if has_submodule {
            main.sh("git config --global protocol.file.allow always
                 git init -q ../lib; echo start >../lib/code
                 git -C ../lib add code; git -C ../lib commit -qm lib
                 git submodule add -q ../lib lib");
        }
        let agent = |role: &str, function: &str| {
            let command = json!(["sh", "-c", format!(". ~/stage/deeds.sh; {function}")]);
            format!("[agents.{role}]\ncommand = {command}\n")
        };
        let settings = std::fs::read_to_string(main.root.join(".teamctl/config.toml"));
        let mut settings = format!("max_attempts = 2\n{}", settings.unwrap_or_default());
        settings += &agent("default", "agent");
        if has_reviewer {
            settings += &agent("test", "reviewer");
        }
        main.settings(&settings);
        main.sh("git add -A; git commit -qm start; git tag start; echo .env >>.gitignore");
        Self {
            dice,
            main,
            has_submodule,
            issues: BTreeMap::new(),
            verified: Tokens::new(),
            asked: Tokens::new(),
            removed: Tokens::new(),
            discarded: Tokens::new(),
            on_main: Tokens::new(),
            checked_tip: String::new(),
            is_integration_current: false,
            log: vec![format!("teamctl {init}; reviewer: {has_reviewer}")],
            counts: Counts::new(),
        }
    }

    fn count(&mut self, kind: &'static str) {
        *self.counts.entry(kind).or_default() += 1;
    }

    /// The issues that meet a condition.
    fn ids(&self, condition: impl Fn(&Issue) -> bool) -> Vec<&'static str> {
        let issues = self.issues.iter().filter(|(_, issue)| condition(issue));
        issues.map(|(id, _)| *id).collect()
    }

    fn pick_issue(&mut self, condition: impl Fn(&Issue) -> bool) -> Option<&'static str> {
        let ids = self.ids(condition);
        (!ids.is_empty()).then(|| self.dice.pick(&ids))
    }

    fn issue(&mut self, id: &str) -> &mut Issue {
        self.issues.get_mut(id).unwrap()
    }

    /// Where work on the issue is done, if that folder exists.
    fn folder(&self, id: &str) -> Option<Team> {
        let path = match self.issues[id].place {
            Place::MainCheckout => ".".into(),
            _ => format!("../项目 one-worktrees/issue-{id}"),
        };
        let is_checkout = self.main.exists(&format!("{path}/.git"));
        is_checkout.then(|| self.main.at(&path))
    }

    /// Runs a script that may call the functions of `deeds.sh`, and says whether it succeeded.
    fn shell(&mut self, folder: &Team, id: &str, script: &str) -> bool {
        let mut command = folder.program("sh");
        command.env("MAIN", &self.main.root).env("id", id);
        command.args(["-c", &format!(". ~/stage/deeds.sh; {script}")]);
        let ran = Ran::from(command.output().unwrap());
        self.record(folder, &format!("id={id}; {script}"), &ran);
        ran.code == 0
    }

    fn record(&mut self, folder: &Team, line: &str, ran: &Ran) {
        let name = folder.root.file_name().unwrap().display();
        self.log.push(format!("[{name}] {line} -> {}", ran.code));
        let said = ran
            .out
            .lines()
            .take_while(|line| !line.starts_with("# Brief"));
        let said = said.chain(ran.err.lines());
        self.log.extend(said.map(|line| format!("      {line}")));
    }

    fn play(&mut self) {
        self.shell(&self.main.at("."), "me", "put ignored cache/package");
        self.file_issue();
        self.file_issue();
        for _ in 0..16 + self.dice.roll(9) {
            self.step();
            self.check();
        }
        self.finish();
    }

    fn step(&mut self) {
        let has_work_to_move = self.is_integration_current || !self.on_main.is_empty();
        match self.dice.roll(20) {
            0..2 => self.run(),
            2..6 => self.edit_as_person(),
            6 => self.abandon(),
            7 => self.git_step(),
            8..12 if has_work_to_move => self.git_step(),
            _ => self.advance(),
        }
    }
}

#[test]
fn no_sequence_of_work_loses_a_byte_or_lands_what_it_should_not() {
    let seeds = sequences::seeds(rounds(5, 80));
    let counts = sequences::play_all(seeds.clone(), |seed| {
        let mut sequence = Sequence::new(seed);
        let failure = sequences::failure_of(|| sequence.play());
        Played {
            log: sequence.log,
            counts: sequence.counts,
            failure,
        }
    });
    if seeds.len() >= ENOUGH_FOR_EVERY_KIND {
        let kinds = [
            &workers::DEEDS[..],
            &workers::OUTCOMES,
            &person::EDITS,
            &person::GIT_STEPS,
        ];
        for kind in kinds.concat() {
            assert!(counts.contains_key(kind), "{kind} never ran");
        }
    }
}
