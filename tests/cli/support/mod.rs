//! A scratch project, and running the binary in it with an empty environment.

pub mod protocol;
pub mod sequences;

use serde_json::Value;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_teamctl");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const START: &str = "2027-01-02T09:00:00Z";

pub struct Team {
    pub root: PathBuf,
    pub scratch: Arc<tempfile::TempDir>,
    now: RefCell<String>,
    /// While only teamctl has written, every command is followed by a check of all files.
    pristine: Cell<bool>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// A program with nothing from the caller's environment but its search path.
pub fn clean(program: &str, folder: &Path, home: &Path) -> Command {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = Command::new(program);
    command
        .env_clear()
        .current_dir(folder)
        .env("PATH", path)
        .env("HOME", home)
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// How often a stress test repeats: `quick` in `cargo test`, `full` with TEAMCTL_STRESS set.
pub fn rounds(quick: usize, full: usize) -> usize {
    if std::env::var_os("TEAMCTL_STRESS").is_some() {
        full
    } else {
        quick
    }
}

impl Team {
    pub fn empty() -> Self {
        let scratch = Arc::new(tempfile::tempdir().unwrap());
        let config = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        fs::write(scratch.path().join(".gitconfig"), config).unwrap();
        let root = scratch.path().canonicalize().unwrap().join("项目 one");
        fs::create_dir(&root).unwrap();
        Self {
            root,
            scratch,
            now: RefCell::new(START.into()),
            pristine: Cell::new(true),
        }
    }

    pub fn new() -> Self {
        let team = Self::empty();
        team.ok("init");
        team
    }

    /// A ledger in a git repository, with everything committed.
    pub fn in_git() -> Self {
        let team = Self::new();
        team.git("init -q");
        team.commit();
        team
    }

    /// Another folder of the same scratch space.
    pub fn at(&self, path: &str) -> Self {
        let root = self.root.join(path).canonicalize().unwrap();
        Self {
            root,
            scratch: self.scratch.clone(),
            now: self.now.clone(),
            pristine: Cell::new(false),
        }
    }

    pub fn set_time(&self, time: &str) {
        self.now.replace(format!("2027-01-02T{time}:00Z"));
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = clean(program, &self.root, self.scratch.path());
        command.env("TEAMCTL_NOW", &*self.now.borrow());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn feed(&self, line: &str, input: &[u8]) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(line));
        let ran = Ran::from(command.write_stdin(input).output().unwrap());
        if self.pristine.get() && self.root.join("agent-reports").exists() {
            protocol::assert_sound(self);
        }
        ran
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, b"")
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}\n{}{}", ran.out, ran.err);
        ran.out
    }

    /// Runs each line of a script.
    #[track_caller]
    pub fn all(&self, script: &str) -> &Self {
        script
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .for_each(|line| drop(self.ok(line)));
        self
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("--json {line}"));
        let value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{line}: {ran:?}"));
        protocol::assert_fits("output", &value);
        value
    }

    /// Expects a refusal that names a next step and changes nothing, and gives its text.
    #[track_caller]
    pub fn refused(&self, code: i32, line: &str) -> String {
        let before = self.files();
        let ran = self.run(line);
        assert_eq!(ran.code, code, "{line}\n{}{}", ran.out, ran.err);
        assert!(
            ran.err.contains("\nhint: ") || ran.err.contains("\n提示："),
            "{}",
            ran.err
        );
        assert_eq!(self.files(), before, "{line} changed files");
        ran.err
    }

    #[track_caller]
    pub fn report(&self, id: &str) -> Value {
        let shown = self.json(&format!("report show {id}"));
        assert!(shown["report"].is_object(), "{shown}");
        shown["report"].clone()
    }

    pub fn ids(&self, line: &str) -> Vec<String> {
        let listing = self.json(line);
        listing["reports"]
            .as_array()
            .unwrap()
            .iter()
            .map(|report| report["report_id"].as_str().unwrap().into())
            .collect()
    }

    pub fn rules(&self, flags: &str) -> Vec<String> {
        let found = self.json(&format!("validate {flags}"));
        found["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["rule"].as_str().unwrap().into())
            .collect()
    }

    #[track_caller]
    pub fn assert_valid(&self) {
        has(&self.ok("validate --strict"), "ok");
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Stops checking all files after each command.
    pub fn unchecked(&self) -> &Self {
        self.pristine.set(false);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        if path.starts_with("agent-reports") || path == "ROSTER.md" {
            self.unchecked();
        }
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), content).unwrap();
    }

    pub fn settings(&self, text: &str) {
        self.write(".teamctl/config.toml", text);
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        has(&text, from);
        self.write(path, text.replacen(from, to, 1));
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        self.unchecked();
        let ran = Ran::from(self.program("sh").args(["-ec", script]).output().unwrap());
        assert_eq!(ran.code, 0, "{script}\n{}{}", ran.out, ran.err);
        ran.out
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let ran = Ran::from(
            self.program("git")
                .args(shlex::split(line).unwrap())
                .output()
                .unwrap(),
        );
        assert_eq!(ran.code, 0, "git {line}\n{}{}", ran.out, ran.err);
        ran.out.trim_end().into()
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    /// Every file that git would track.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let (mut files, mut waiting) = (BTreeMap::new(), vec![self.root.clone()]);
        while let Some(path) = waiting.pop() {
            let name = path
                .strip_prefix(&self.root)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned();
            if [".git", ".teamctl/state", ".agent-runs"].contains(&&*name) || path.is_symlink() {
            } else if path.is_dir() {
                waiting.extend(
                    fs::read_dir(path)
                        .unwrap()
                        .map(|entry| entry.unwrap().path()),
                );
            } else {
                files.insert(name, fs::read(path).unwrap());
            }
        }
        files
    }

    /// Starts every command at once, and gives their exit codes.
    pub fn race(commands: impl Iterator<Item = Command>) -> Vec<i32> {
        let children: Vec<_> = commands
            .map(|mut command| command.spawn().unwrap())
            .collect();
        children
            .into_iter()
            .map(|child| Ran::from(child.wait_with_output().unwrap()).code)
            .collect()
    }
}

#[track_caller]
pub fn assert_one_winner(mut codes: Vec<i32>) {
    codes.sort_unstable();
    assert!(
        codes[0] == 0 && codes[1..].iter().all(|code| *code == 3),
        "{codes:?}"
    );
}

/// A small seeded generator, so that a failing run can be repeated.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, sides: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % sides
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.roll(from.len())]
    }
}
