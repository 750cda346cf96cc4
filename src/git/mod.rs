//! The `git` program as a subprocess.

pub mod head;
pub mod history;
pub mod ledger_branch;
pub mod litter;
pub mod objects;
pub mod patches;
mod search;
pub mod state;
pub mod status;
pub mod stopped;
pub mod trees;
pub mod worktrees;

use crate::{
    model::{Code, Result, text::gist},
    wording::git as say,
};
use std::{
    ffi::{OsStr, OsString},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
    /// Arguments that go before each command's own.
    options: Vec<String>,
    env: Vec<(&'static str, OsString)>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            options: vec![],
            env: vec![],
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its folders are named outright, so that a worker cannot point git elsewhere by editing `.git`.
    pub fn in_checkout(checkout: &head::Checkout) -> Self {
        Self::at(&checkout.top)
            .with_env("GIT_DIR", &checkout.git_dir)
            .with_env("GIT_WORK_TREE", &checkout.top)
            .with_env("GIT_INDEX_FILE", checkout.git_dir.join("index"))
    }

    pub fn with_env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.env.push((name, value.into()));
        self
    }

    pub fn with_config(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        self.options.extend(["-c".into(), format!("{key}={value}")]);
        self
    }

    pub fn without_hooks(self) -> Self {
        self.with_config("core.hooksPath", "/dev/null")
            .with_config("core.fsmonitor", false)
    }

    pub fn as_teamctl(self) -> Self {
        let [name, email] = trees::AUTHOR;
        self.with_config("user.name", name)
            .with_config("user.email", email)
    }

    /// Lets it read the objects in another store too.
    pub fn borrowing_from(self, objects: &Path) -> Self {
        let store = trees::quoted(&objects.to_string_lossy());
        self.with_env("GIT_ALTERNATE_OBJECT_DIRECTORIES", store)
    }

    pub fn command<S: AsRef<OsStr>>(&self, args: &[S]) -> Command {
        let mut command = Command::new("git");
        // Without optional locks `status` leaves the user's index alone.
        command
            .current_dir(&self.folder)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("LC_ALL", "C")
            .envs(self.env.iter().map(|(name, value)| (name, value)))
            .args(&self.options)
            .args(args);
        command
    }

    /// Runs git to its end, whatever its exit status.
    pub fn attempt(mut command: Command, input: &[u8]) -> Result<Output> {
        let failed =
            |error: std::io::Error| Code::Git.error(say::cannot_run(error), say::install());
        let stdin = if input.is_empty() {
            Stdio::null()
        } else {
            Stdio::piped()
        };
        let mut child = command
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        std::thread::scope(|scope| {
            if let Some(mut stdin) = child.stdin.take() {
                scope.spawn(move || stdin.write_all(input));
            }
            child.wait_with_output().map_err(failed)
        })
    }

    pub fn succeed(command: Command, input: &[u8]) -> Result<Vec<u8>> {
        let verb = command
            .get_args()
            .map(|arg| arg.to_string_lossy())
            .find(|arg| !arg.starts_with('-') && !arg.contains('='))
            .unwrap_or_default()
            .into_owned();
        let output = Self::attempt(command, input)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let cause = String::from_utf8_lossy(&output.stderr);
        let cause: Vec<&str> = cause.lines().map(str::trim).collect();
        Code::Git.fail(
            say::failed(verb, gist(&cause.join(" "), 300)),
            say::correct_and_repeat(),
        )
    }

    /// What git printed, without the final newline.
    pub fn text<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<String> {
        Ok(
            String::from_utf8_lossy(&Self::succeed(self.command(args), &[])?)
                .trim_end_matches('\n')
                .to_owned(),
        )
    }

    /// The entries of output that `-z` separated.
    pub fn entries<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Vec<String>> {
        Ok(self
            .text(args)?
            .split_terminator('\0')
            .map(Into::into)
            .collect())
    }
}
