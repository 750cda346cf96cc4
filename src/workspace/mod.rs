//! Where work is done and checked: what a worker changed, worktrees, checks, and landing.
//!
//! Nothing here resets or cleans a place where someone works. That is what [`scratch`] is for.

pub mod attachments;
pub mod baseline;
pub mod bisecting;
pub mod bounds;
pub mod branch;
pub mod capture;
pub mod changes;
pub mod earlier;
pub mod folders;
pub mod grading;
pub mod integration;
pub mod judging;
pub mod landing;
pub mod leftovers;
pub mod noticing;
mod preparing;
pub mod recording;
pub mod released;
pub mod scope;
pub mod scratch;
mod stamps;
pub mod tampering;
pub mod tidying;
pub mod traces;
pub mod worktree;

use crate::{
    context::Context,
    git::{Git, head::Checkout, status::Status},
    model::{Code, Result},
    store::repository::Repository,
    wording::{Suggestion, workspace as say},
};

const FILES_NAMED: usize = 10;

/// The first few, and how many more there are.
pub fn some_of<T: ToString>(files: impl IntoIterator<Item = T>) -> String {
    let files: Vec<String> = files.into_iter().map(|file| file.to_string()).collect();
    let shown = files[..files.len().min(FILES_NAMED)].join(", ");
    match files.len().saturating_sub(FILES_NAMED) {
        0 => shown,
        more => crate::wording::output::and_more(shown, more),
    }
}

/// A context whose project is in git and has a commit, as worktrees need.
pub fn require_repository(context: &Context) -> Result<Repository<'_>> {
    let claim = || Suggestion::to("claim").flag("next").option("as", "ROLE");
    let repository = context.repository();
    repository
        .filter(|repository| repository.main.head().is_some())
        .ok_or_else(|| Code::Git.error(say::no_commit(), say::commit_first(claim())))
}

/// Git for looking at a checkout's files.
pub struct Inspector {
    pub git: Git,
    /// The filters that were turned off, since the context may run nothing.
    filters_off: Vec<String>,
    enters_submodules: bool,
}

impl Inspector {
    pub fn new(context: &Context, repository: &Repository<'_>, checkout: &Checkout) -> Self {
        let git = repository.git_in(checkout);
        let mut filters_off = vec![];
        if context.runs_nothing {
            let list = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
            let name = |key: &String| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.into());
            let keys = git.entries(&list).unwrap_or_default();
            filters_off = keys.iter().filter_map(name).collect();
        }
        let mut inspector = Self {
            git: git.clone(),
            filters_off,
            enters_submodules: !context.runs_nothing,
        };
        inspector.git = inspector.guard(git);
        inspector
    }

    /// The same for a worktree of the project inside this checkout.
    fn of_nested(&self, folder: &str) -> Self {
        let nested = Git::at(&self.git.folder().join(folder)).without_hooks();
        Self {
            git: self.guard(nested),
            filters_off: self.filters_off.clone(),
            enters_submodules: self.enters_submodules,
        }
    }

    /// Another git with the same filters off.
    fn guard(&self, mut git: Git) -> Git {
        for name in &self.filters_off {
            for (key, value) in [("clean", ""), ("process", ""), ("required", "false")] {
                git = git.with_config(&format!("filter.{name}.{key}"), value);
            }
        }
        git
    }

    pub fn status(&self, more: &[String]) -> Result<Status> {
        let mut options = vec![];
        if !self.enters_submodules {
            options.push("--ignore-submodules=dirty".into());
        }
        let status = self.git.status(&[&options, more].concat())?;
        Ok(status.without_litter(self.git.folder()))
    }

    /// Refuses files that would be recorded wrongly without their filter.
    fn require_unfiltered<'a>(&self, paths: impl Iterator<Item = &'a String>) -> Result<()> {
        if self.filters_off.is_empty() {
            return Ok(());
        }
        let input: String = paths.flat_map(|path| [path, "\0"]).collect();
        let command = self.git.command(&["check-attr", "--stdin", "-z", "filter"]);
        let output = Git::succeed(command, input.as_bytes())?;
        let output = String::from_utf8_lossy(&output);
        let words: Vec<&str> = output.split('\0').collect();
        let is_off = |answer: &&[&str]| self.filters_off.iter().any(|name| name == answer[2]);
        match words.chunks_exact(3).find(is_off) {
            Some(answer) => Code::Forbidden.fail(say::needs_filter(answer[0]), say::use_the_cli()),
            None => Ok(()),
        }
    }
}
