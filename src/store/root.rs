//! Finds the ledger that a command means, from files alone: starting git would cost more than most
//! commands do.

use super::disk::At;
use crate::{
    format::layout,
    model::{Code, Result},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug)]
pub struct Location {
    /// The folder that holds `agent-reports/`.
    pub root: PathBuf,
}

fn has_ledger(folder: &Path) -> bool {
    folder.join(layout::REPORTS).is_dir()
}

/// Sandboxes put empty `.git` placeholders in writable folders, so existence proves nothing.
fn is_checkout(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    dot_git.join("HEAD").is_file() || fs::read_to_string(dot_git).is_ok_and(|text| text.starts_with("gitdir:"))
}

/// `cwd` and the folders above it, not leaving its git checkout.
fn upward(cwd: &Path) -> Vec<&Path> {
    let top = cwd.ancestors().position(is_checkout).map_or(usize::MAX, |index| index + 1);
    cwd.ancestors().take(top).collect()
}

pub fn find(cwd: &Path, named: Option<&Path>) -> Result<Location> {
    let location = for_init(cwd, named)?;
    if has_ledger(&location.root) {
        return Ok(location);
    }
    Code::NoLedger.fail(
        format!("there is no ledger in {}", location.root.display()),
        "run `teamctl init`, or name a project with --root DIR",
    )
}

/// Where the ledger is, or else where a new one belongs: the top of the checkout.
pub fn for_init(cwd: &Path, named: Option<&Path>) -> Result<Location> {
    if let Some(named) = named {
        let root = cwd.join(named);
        return Ok(Location { root: if root.exists() { root.canonicalize().at(&root)? } else { root } });
    }
    let folders = upward(cwd);
    let top = folders.last().copied().filter(|top| is_checkout(top));
    Ok(Location { root: folders.into_iter().find(|folder| has_ledger(folder)).or(top).unwrap_or(cwd).into() })
}
