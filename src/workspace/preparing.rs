//! Making a fresh checkout ready for use: submodules, the files to copy, and the set-up command.

use super::capture;
use crate::{
    context::Context,
    git::{Git, head::Checkout},
    model::{Code, ReportId, Result, credentials::mask},
    store::{disk::At, repository::Repository},
    wording::workspace as say,
};
use std::fs;

const INCLUDE: &str = ".worktreeinclude";

pub fn update_submodules(checkout: &Checkout) -> Result<()> {
    if checkout.top.join(".gitmodules").exists() {
        let update = ["submodule", "--quiet", "update", "--init", "--recursive"];
        Git::at(&checkout.top).without_hooks().text(&update)?;
    }
    Ok(())
}

/// The main checkout's untracked files that worktrees get, from the top of the repository.
pub fn files_to_copy(repository: &Repository<'_>) -> Result<Vec<String>> {
    let ledger = repository.ledger;
    let list = ["ls-files", "-z", "--others", "--full-name"];
    let mut files = vec![];
    if !ledger.settings.workspace.copy.is_empty() {
        let mut args = [&list[..], &["--"]].concat();
        args.extend(ledger.settings.workspace.copy.iter().map(String::as_str));
        files = Git::at(&ledger.root).without_hooks().entries(&args)?;
    }
    if repository.main.top.join(INCLUDE).is_file() {
        let git = repository.git();
        let included = git.entries(&[&list[..], &["--ignored", "-X", INCLUDE]].concat())?;
        files.extend(git.ignored_among(included.iter())?);
    }
    files.retain(|path| !repository.is_own(path) && repository.main.top.join(path).is_file());
    Ok(files)
}

/// Copies those of `files` that the checkout lacks, and gives them.
pub fn copy(
    repository: &Repository<'_>,
    checkout: &Checkout,
    mut files: Vec<String>,
) -> Result<Vec<String>> {
    files.retain(|path| checkout.top.join(path).symlink_metadata().is_err());
    for path in &files {
        let copy = checkout.top.join(path);
        let folder = copy.parent().unwrap_or(&checkout.top);
        fs::create_dir_all(folder).at(folder)?;
        fs::copy(repository.main.top.join(path), &copy).at(&copy)?;
    }
    Ok(files)
}

/// Runs `setup` where `there` stands.
pub fn set_up(there: &Context, id: &ReportId) -> Result<()> {
    let Some(command) = &there.settings().workspace.setup else {
        return Ok(());
    };
    (there.progress)(&say::setting_up(mask(command)));
    let run = capture::run_one(there, id, command, there.settings().check_timeout, "setup")?;
    if run.succeeded {
        return Ok(());
    }
    Err(capture::failure(there, Code::SetupFailed, &run))
}
