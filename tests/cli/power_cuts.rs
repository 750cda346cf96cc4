//! What a power cut can leave of the files that are not synced, and journals that are torn or forged.

use crate::support::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

type Files = BTreeMap<String, Vec<u8>>;

const JOURNAL: &str = ".teamctl/state/journal";
const INDEX: &str = ".teamctl/state/index";
const SURVEYED: &str = ".teamctl/state/surveyed";

const RESOLVE: &str = "report resolve a@2 --result r --evidence e --as dev --agent w1";
const SEVERAL: [&str; 6] = [
    "report new c --body 导出订单",
    "report note b first",
    RESOLVE,
    "report claim c --as dev --agent w1",
    "report note b second",
    "report verify a@3 --pass --evidence e --as test",
];
const NEXT_WRITE: &str = "report note idle next";

/// The ledger's files, and those of the state folder that a write changes.
fn snapshot(team: &Team) -> Files {
    let mut files = team.files();
    for path in [JOURNAL, INDEX, SURVEYED] {
        files.extend(fs::read(team.root.join(path)).map(|bytes| (path.into(), bytes)));
    }
    files
}

fn answers(team: &Team) -> Vec<String> {
    [
        "report list --all",
        "report show a",
        "report show solution-a",
        "report show b",
        "seat list",
    ]
    .map(|line| team.run(line).out)
    .into()
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

/// A line as the journal spells it.
fn seal(json: serde_json::Value) -> String {
    format!("{:016x} {json}\n", xxh3_64(json.to_string().as_bytes()))
}

/// The same `surveyed`, written before the machine last started.
fn before_restart(surveyed: &[u8]) -> Vec<u8> {
    let mut json: serde_json::Value = serde_json::from_slice(&surveyed[17..]).unwrap();
    json["boot"] = "earlier".into();
    seal(json).into()
}

/// A ledger that has taken some writes, and what is right for it.
struct Trial {
    team: Team,
    /// The files before each write.
    earlier: Vec<Files>,
    whole: Files,
    answers: Vec<String>,
    /// The files after `restore`, and after the next write.
    recovered: [(&'static str, Files); 2],
}

impl Trial {
    fn new(team: Team, writes: &[&str]) -> Self {
        team.all("report new a\nreport new b\nreport new idle\nreport claim a --as dev --agent w1");
        if team.exists(".git") {
            team.commit();
        }
        team.unchecked().set_time("09:01");
        let mut earlier = Vec::new();
        for line in writes {
            earlier.push(snapshot(&team));
            team.ok(line);
        }
        let whole = snapshot(&team);
        let answers = answers(&team);
        let recovered = ["restore", NEXT_WRITE].map(|line| {
            team.ok(line);
            (line, team.files())
        });
        Self {
            team,
            earlier,
            whole,
            answers,
            recovered,
        }
    }

    /// Makes these the files, and touches no other.
    fn put(&self, files: &Files) {
        let _ = fs::remove_file(self.team.root.join(".teamctl/state/survey-again"));
        let now = snapshot(&self.team);
        for path in now.keys().filter(|path| !files.contains_key(*path)) {
            fs::remove_file(self.team.root.join(path)).unwrap();
        }
        for (path, bytes) in files {
            if now.get(path) != Some(bytes) {
                self.team.write(path, bytes);
            }
        }
    }

    /// The paths that were written after a sync of the journal. The index is written only now and then.
    fn unsynced(&self) -> Vec<&str> {
        let is_written = |path: &&String| {
            let has_changed = |files: &Files| files.get(*path) != self.whole.get(*path);
            *path == INDEX || (*path != JOURNAL && self.earlier.iter().any(has_changed))
        };
        let paths = self.whole.keys().filter(is_written);
        paths.map(String::as_str).collect()
    }

    fn damages(&self) -> Vec<Damage> {
        let mut damages = vec![Damage::Zeros(0), Damage::Zeros(50), Damage::NotMoved];
        let percents = (0..100).step_by(rounds(33, 9));
        damages.extend(percents.clone().map(Damage::Cut));
        damages.extend(percents.skip(1).map(Damage::CutAtLine));
        for write in 0..self.earlier.len() {
            damages.extend([Damage::Old(write), Damage::OldBeside(write)]);
        }
        damages
    }

    fn damaged(&self, paths: &[&str], damage: Damage) -> Files {
        let mut files = self.whole.clone();
        for path in paths {
            let mut bytes = files.remove(*path).unwrap();
            let length = bytes.len();
            let old = |write: usize| {
                let mut files = self.earlier[write].clone().into_iter();
                files.find(|(old, _)| name(old) == name(path))
            };
            let mut place = path.to_string();
            match damage {
                Damage::Cut(percent) => bytes.truncate(length * percent / 100),
                Damage::CutAtLine(percent) => {
                    let start = &bytes[..length * percent / 100];
                    let end = start.iter().rposition(|byte| *byte == b'\n');
                    bytes.truncate(end.map_or(0, |end| end + 1));
                }
                Damage::Zeros(percent) => bytes[length * percent / 100..].fill(0),
                Damage::NotMoved => place = old(0).map_or(place, |(old, _)| old),
                Damage::Old(write) => {
                    files.extend(old(write));
                    continue;
                }
                Damage::OldBeside(write) => files.extend(old(write)),
            }
            files.insert(place, bytes);
        }
        // Without a restart, a whole file in another folder was moved by hand.
        if matches!(damage, Damage::NotMoved) {
            files.insert(SURVEYED.into(), before_restart(&files[SURVEYED]));
        }
        files
    }

    /// What goes wrong once the files are these, if anything.
    fn fault(&self, files: &Files) -> Option<String> {
        self.put(files);
        let mut pairs = answers(&self.team).into_iter().zip(&self.answers);
        if let Some((given, right)) = pairs.find(|(given, right)| given != *right) {
            return Some(format!("the answer is\n{given}\nand not\n{right}"));
        }
        self.recovered.iter().find_map(|(line, right)| {
            self.put(files);
            let ran = self.team.run(line);
            let found = self.team.files();
            let paths = found.keys().chain(right.keys());
            let wrong: BTreeSet<_> = paths
                .filter(|path| found.get(*path) != right.get(*path))
                .collect();
            let has_failed = ran.code != 0 || !wrong.is_empty();
            has_failed.then(|| format!("`{line}` leaves {wrong:?} wrong: {ran:?}"))
        })
    }

    #[track_caller]
    fn assert_survives(&self, cases: Vec<(String, Files)>) {
        let mut tried = BTreeSet::from([&self.whole]);
        let faults: Vec<String> = cases
            .iter()
            .filter(|(_, files)| tried.insert(files))
            .filter_map(|(case, files)| Some(format!("{case}: {}", self.fault(files)?)))
            .collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        println!("{} damaged states", tried.len() - 1);
    }

    /// Damages each unsynced file alone, then the ledger's files together, then all.
    #[track_caller]
    fn cut_the_power(&self) {
        let all = self.unsynced();
        let mut groups: Vec<Vec<&str>> = all.iter().map(|path| vec![*path]).collect();
        let is_in_ledger = |path: &&str| path.ends_with(".md");
        groups.push(all.iter().copied().filter(is_in_ledger).collect());
        groups.push(all);
        let mut cases = Vec::new();
        for paths in &groups {
            for damage in self.damages() {
                cases.push((format!("{damage:?} {paths:?}"), self.damaged(paths, damage)));
            }
        }
        self.assert_survives(cases);
    }

    /// The files with another journal: as they are, and without the index.
    fn with_journal(&self, case: &str, journal: Vec<u8>) -> [(String, Files); 2] {
        let mut files = self.whole.clone();
        files.insert(JOURNAL.into(), journal);
        let mut bare = files.clone();
        bare.remove(INDEX);
        [(case.into(), files), (format!("{case}, no index"), bare)]
    }

    /// Expects that the journal takes writes again, and gives them back.
    #[track_caller]
    fn assert_keeps_writes(&self, context: &str) {
        let text = "word ".repeat(600);
        for _ in 0..3 {
            self.team.ok(&format!("report note b '{text}'"));
        }
        let files = self.team.files();
        self.team.write("agent-reports/open/issue-b.md", "");
        let ran = self.team.run("restore");
        assert!(self.team.files() == files, "{context}: {ran:?}");
    }
}

/// What a power cut does to one file. A number is a percentage of its length, or names a write.
#[derive(Clone, Copy, Debug)]
enum Damage {
    Cut(usize),
    CutAtLine(usize),
    /// Its length reached the disk, and its bytes only up to here.
    Zeros(usize),
    /// It has its new bytes in its old folder.
    NotMoved,
    /// It is as it was before that write, which may be in another folder or nowhere.
    Old(usize),
    /// It is whole, and still in its old folder too.
    OldBeside(usize),
}

#[test]
fn a_write_of_five_files_survives_a_power_cut() {
    for team in [Team::new(), Team::in_git()] {
        Trial::new(team, &[RESOLVE]).cut_the_power();
    }
}

#[test]
fn several_writes_in_a_row_survive_a_power_cut() {
    Trial::new(Team::in_git(), &SEVERAL).cut_the_power();
}

#[test]
fn a_torn_journal_harms_no_report() {
    let trial = Trial::new(Team::in_git(), &SEVERAL);
    let whole = &trial.whole[JOURNAL];
    let mut cases = Vec::new();
    let places = (0..whole.len()).step_by(whole.len() / rounds(6, 60));
    for at in places.chain([20, whole.len() - 1]) {
        cases.extend(trial.with_journal(&format!("cut at {at}"), whole[..at].into()));
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        cases.extend(trial.with_journal(&format!("flipped at {at}"), flipped));
    }
    for garbage in [&b"garbage\n"[..], &[0; 20_000], &[0xff; 100]] {
        let case = format!("{} bytes of garbage", garbage.len());
        cases.extend(trial.with_journal(&case, [whole, garbage].concat()));
    }
    trial.assert_survives(cases);
}

#[test]
fn a_torn_journal_keeps_later_writes() {
    let trial = Trial::new(Team::new(), &SEVERAL);
    let whole = &trial.whole[JOURNAL];
    for at in (0..whole.len()).step_by(whole.len() / rounds(6, 60)) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for (case, journal) in [("cut", whole[..at].into()), ("flipped", flipped)] {
            for (case, files) in trial.with_journal(&format!("{case} at {at}"), journal) {
                trial.put(&files);
                trial.assert_keeps_writes(&case);
            }
        }
    }
}

/// A commit that puts `text` at `path`, with every checksum right.
fn forged_commit(path: &str, text: &str) -> Vec<u8> {
    let entry = seal(serde_json::json!({ "entry": {
        "path": path,
        "digest": xxh3_64_with_seed(text.as_bytes(), xxh3_64(path.as_bytes())),
        "length": text.len(),
        "check": xxh3_64(text.as_bytes()),
    }}));
    let commit = seal(serde_json::json!({ "commit": {} }));
    format!("{entry}{text}\n{commit}").into()
}

#[test]
fn a_forged_journal_writes_nothing_outside_the_ledger() {
    let trial = Trial::new(Team::in_git(), &[RESOLVE]);
    let forged = |path: &str, text: &str| {
        let journal = [trial.whole[JOURNAL].clone(), forged_commit(path, text)].concat();
        trial.with_journal(path, journal)
    };
    let outside = trial.team.scratch.path().join("escaped.md");
    let paths = [
        "src/main.rs",
        "AGENTS.md",
        ".teamctl/config.toml",
        "agent-reports/../escaped.md",
        "../escaped.md",
        outside.to_str().unwrap(),
    ];
    let cases = paths.iter().flat_map(|path| forged(path, "forged"));
    trial.assert_survives(cases.collect());
    assert!(!outside.exists());

    // The same forgery is believed for a file of the ledger, so its spelling is right.
    let inside = "agent-reports/open/issue-z.md";
    let text = trial.team.read("agent-reports/open/issue-b.md");
    trial.put(&forged(inside, &text.replace("issue-b", "issue-z"))[0].1);
    trial.team.ok("restore");
    assert!(trial.team.exists(inside));
}

#[cfg(unix)]
#[test]
fn a_symlink_in_the_state_folder_is_never_written_through() {
    for path in [JOURNAL, INDEX, SURVEYED, ".teamctl/state/staged"] {
        for target in ["agent-reports/open/issue-idle.md", "../nothing"] {
            let trial = Trial::new(Team::in_git(), &[RESOLVE]);
            let team = &trial.team;
            trial.put(&trial.whole);
            let _ = fs::remove_file(team.root.join(path));
            let link = format!("../../{target}");
            std::os::unix::fs::symlink(link, team.root.join(path)).unwrap();
            assert_eq!(answers(team), trial.answers, "{path}");
            team.ok(NEXT_WRITE);
            assert!(team.files() == trial.recovered[1].1, "{path}");
            assert!(!team.exists("../nothing"), "{path}");
            trial.assert_keeps_writes(path);
        }
    }
}
