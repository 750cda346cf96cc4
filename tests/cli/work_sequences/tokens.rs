//! Finds tokens in files and commits. `deeds.sh` writes them as `tk-KIND-ISSUE-NUMBER-`.

use crate::support::*;
use regex::Regex;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

pub type Tokens = BTreeSet<Token>;

static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new("tk-[a-z]+-[a-z]+-[0-9]+-").unwrap());

/// Folders where a token would be only a mention, or a copy that no user would find.
const NO_PLACE_TO_KEEP: [&str; 4] = ["stage", ".git", ".teamctl", "agent-reports"];

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Token(String);

impl Token {
    pub fn kind(&self) -> &str {
        self.0.split('-').nth(1).unwrap()
    }

    pub fn issue(&self) -> &str {
        self.0.split('-').nth(2).unwrap()
    }
}

fn in_text(text: &str) -> impl Iterator<Item = Token> {
    let found = PATTERN.find_iter(text);
    found.map(|token| Token(token.as_str().into()))
}

fn in_file(path: &Path) -> Tokens {
    let bytes = fs::read(path).unwrap_or_default();
    in_text(&String::from_utf8_lossy(&bytes)).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

pub fn written(main: &Team) -> Tokens {
    in_file(&main.scratch.path().join("stage/written"))
}

/// A link's token is its name. Of the files under `.agent-runs`, logs do not count.
pub fn in_folder(folder: &Path) -> Tokens {
    let mut tokens = Tokens::new();
    for path in entries(folder) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let is_of_a_run = path.iter().any(|part| part == ".agent-runs");
        if path.is_symlink() {
            tokens.extend(in_text(name));
        } else if NO_PLACE_TO_KEEP.contains(&name) {
        } else if path.is_dir() {
            tokens.extend(in_folder(&path));
        } else if !is_of_a_run || name.ends_with(".patch") {
            tokens.extend(in_file(&path));
        }
    }
    tokens
}

/// Each occurrence in a commit's files, or in the name of one.
pub fn in_commit(main: &Team, commit: &str) -> Vec<Token> {
    let nothing = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
    let files = main.git(&format!("diff {nothing} {commit} -- . :!agent-reports"));
    let lines = files.lines().filter(|line| line.starts_with('+'));
    lines.flat_map(in_text).collect()
}

/// What the commits in a range add or remove.
pub fn in_history(main: &Team, range: &str) -> Tokens {
    let paths = ". :!agent-reports";
    let log = format!("log --full-history -m -p --format= {range} -- {paths}");
    in_text(&main.git(&log)).collect()
}

/// Those of `wanted` that are in no file, no patch and no commit that a ref reaches.
pub fn missing(main: &Team, wanted: &Tokens) -> Tokens {
    let mut missing = wanted - &in_folder(main.scratch.path());
    if !missing.is_empty() {
        missing = &missing - &in_history(main, "--all");
    }
    // Each worktree has its own clone of the submodule, which outlasts the worktree's folder.
    let git_dir = main.root.join(".git");
    let clones = entries(&git_dir.join("worktrees")).chain([git_dir]);
    for clone in clones.map(|git_dir| git_dir.join("modules/lib")) {
        if !missing.is_empty() && clone.exists() {
            let log = format!("--git-dir='{}' --work-tree=. log --all -p", clone.display());
            missing = &missing - &in_text(&main.git(&log)).collect();
        }
    }
    missing
}
