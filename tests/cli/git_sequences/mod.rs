//! Seeded sequences of teamctl commands, git commands and hand edits, in both layouts.
//!
//! 1. Answers never go backwards.
//! 2. No version number is used twice.
//! 3. No hand edit is lost, unless git discarded it before a write had met it.
//! 4. A write made while the files are behind never bars git's way back.
//! 5. After `restore`, the files alone give the same answers and are valid.
//!
//! `TEAMCTL_SEQUENCES` chooses what runs: a count (`300`), a range (`300..600`) or one seed (`seed=17`).

mod agents;
mod checks;
mod faults;
mod person;

use crate::{
    support::{
        sequences::{Counts, Played},
        *,
    },
    worktrees::worktree,
};
use std::collections::BTreeMap;

/// With fewer sequences, a rare kind of step may not come up.
const ENOUGH_FOR_EVERY_KIND: usize = 24;
const WRITE_WHILE_BEHIND: &str = "write while behind";
const WAY_BACK: &str = "way back after such a write";

/// What teamctl has said of one report.
#[derive(Default)]
struct Known {
    version: u64,
    status: String,
    holder: Option<String>,
    is_verified: bool,
    notes: Vec<String>,
    /// The options that name whoever wrote last.
    last_actor: String,
}

struct HandEdit {
    id: String,
    line: String,
    is_met: bool,
}

/// The git command that undoes the person's last one, which took files back.
struct WayBack {
    kind: &'static str,
    has_write: bool,
}

struct Sequence {
    dice: Dice,
    main: Team,
    worktrees: [Team; 2],
    known: BTreeMap<String, Known>,
    edits: Vec<HandEdit>,
    /// The files as teamctl last wrote them.
    left: Vec<checks::ReportFile>,
    /// What `.git/HEAD` held then.
    left_on: String,
    way_back: Option<WayBack>,
    /// The kind of git step that would undo the last one.
    return_step: Option<&'static str>,
    /// Each command so far, to be shown after a failure.
    log: Vec<String>,
    counts: Counts,
}

impl Sequence {
    /// The branch `before` has no ledger, and `older` has an empty one.
    fn new(seed: usize) -> Self {
        let main = Team::empty();
        // Far more git commands touch tracked files than ignored ones.
        let init = ["init", "init", "init --branch"][seed % 3];
        main.write("src/code", "0\n");
        main.sh(&format!(
            "git init -q; git add -A; git commit -qm code; git branch before
             teamctl {init}; git add -A; git commit -qm ledger; git branch older"
        ));
        Self {
            dice: sequences::dice(seed),
            worktrees: ["one", "two"].map(|name| worktree(&main, name)),
            main,
            known: BTreeMap::new(),
            edits: vec![],
            left: vec![],
            left_on: String::new(),
            way_back: None,
            return_step: None,
            log: vec![format!("teamctl {init}")],
            counts: Counts::new(),
        }
    }

    fn count(&mut self, kind: &'static str) {
        *self.counts.entry(kind).or_default() += 1;
    }

    fn play(&mut self) {
        self.file_issue();
        if self.dice.roll(3) > 0 {
            self.git_step("add -A, commit");
        }
        if self.dice.roll(3) == 0 {
            self.diverge();
        }
        for minute in 1..=12 + self.dice.roll(9) {
            for team in self.worktrees.iter().chain([&self.main]) {
                team.set_time(&format!("09:{minute:02}"));
            }
            self.step();
            self.check_answers();
        }
        self.check_end();
    }

    /// Leaves two branches that have each changed the ledger, so that a rebase has conflicts.
    fn diverge(&mut self) {
        self.git("switch -c side");
        self.change_and_commit();
        self.git("switch main");
        self.restore();
        self.change_and_commit();
    }

    fn change_and_commit(&mut self) {
        self.agent_step();
        if self.dice.roll(2) == 0 {
            self.edit_by_hand();
        }
        self.commit_ledger();
    }

    /// The way back is likelier than other steps, and most so after a write.
    fn step(&mut self) {
        let roll = self.dice.roll(20);
        let has_write = self.way_back.as_ref().map(|way| way.has_write);
        match (self.return_step, has_write) {
            (Some(kind), Some(true)) if roll < 12 => self.git_step(kind),
            (Some(_), Some(false)) if roll < 14 => self.agent_step(),
            (Some(kind), _) if roll < 3 => self.git_step(kind),
            _ => match self.dice.roll(20) {
                0..8 => self.agent_step(),
                8..11 => self.edit_by_hand(),
                _ => {
                    let kind = self.dice.pick(&person::GIT_STEPS);
                    self.git_step(kind);
                }
            },
        }
    }
}

#[test]
fn no_sequence_of_git_commands_loses_a_write() {
    let seeds = sequences::seeds(rounds(24, 2_000));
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
        let kinds = person::GIT_STEPS.iter().chain(&agents::VERBS);
        for kind in kinds.chain(&[WRITE_WHILE_BEHIND, WAY_BACK]) {
            assert!(counts.contains_key(kind), "{kind} never ran");
        }
    }
}
