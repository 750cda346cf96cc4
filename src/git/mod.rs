//! The `git` program as a subprocess.

pub mod head;
pub mod history;
pub mod ledger_branch;
pub mod objects;
mod search;
pub mod state;
pub mod stopped;
pub mod worktrees;

use crate::{
    model::{Code, Result, text::gist},
    wording::git as say,
};
use std::{
    ffi::OsStr,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
    /// Arguments that go before each command's own.
    options: Vec<String>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            options: vec![],
        }
    }

    fn with(&self, options: Vec<String>) -> Self {
        Self {
            folder: self.folder.clone(),
            options,
        }
    }

    pub fn command<S: AsRef<OsStr>>(&self, args: &[S]) -> Command {
        let mut command = Command::new("git");
        // Without optional locks `status` leaves the user's index alone.
        command
            .current_dir(&self.folder)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("LC_ALL", "C")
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
        Code::Git.fail(
            say::failed(verb, gist(&String::from_utf8_lossy(&output.stderr), 300)),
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
