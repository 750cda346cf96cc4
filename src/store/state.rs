//! The folders that only this clone has, `.teamctl/state/` and `.agent-runs/`, and keeping git's
//! hands off them.

use super::disk::{self, At};
use crate::{format::layout, git::head::Checkout, model::Result};
use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub(super) const JOURNAL: &str = "journal";
pub(super) const INDEX: &str = "index";
/// A file on its way into place.
pub(super) const STAGED: &str = "staged";

pub(super) fn path(root: &Path, name: &str) -> PathBuf {
    root.join(layout::STATE).join(name)
}

pub(super) fn read(root: &Path, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut file = disk::options().read(true).open(path(root, name)).ok()?;
    file.read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// Writes a file that is only a shortcut, so that neither a failure nor a torn write matters.
pub(super) fn hint(root: &Path, name: &str, bytes: &[u8]) {
    let write = || {
        // Emptying it first would make ext4 flush it.
        let mut file = disk::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path(root, name))?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    };
    let _ = write();
}

pub fn has_journal(root: &Path) -> bool {
    path(root, JOURNAL).exists()
}

/// When the journal was last written.
pub(super) fn journal_time(root: &Path) -> Option<SystemTime> {
    fs::metadata(path(root, JOURNAL)).ok()?.modified().ok()
}

/// The paths of the logs, and of whatever was set aside beside the journal.
pub fn logs(root: &Path) -> Result<Vec<String>> {
    let mut paths = disk::list(root, layout::STATE)?;
    for entry in fs::read_dir(root.join(layout::RUNS))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name != "worktrees" && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            paths.extend(disk::list(root, &format!("{}/{name}", layout::RUNS))?);
        }
    }
    let own = [JOURNAL, INDEX].map(|name| format!("{}/{name}", layout::STATE));
    let is_file = |path: &String| {
        root.join(path)
            .symlink_metadata()
            .is_ok_and(|found| found.is_file())
    };
    paths.retain(|path| !own.contains(path) && !path.contains("/.git/") && is_file(path));
    Ok(paths)
}

/// Makes a folder that git ignores even where nobody has run `init`.
///
/// `git clean -x` and `git stash -a` remove ignored files but spare a repository, so the folder is
/// made an empty one. `git add -A` fails on that wherever it is not ignored from outside.
pub fn make_private_folder(root: &Path, folder: &str) -> Result<()> {
    disk::make_folder(root, folder)?;
    let inside = |name: &str| root.join(folder).join(name);
    let is_written =
        |name: &str| fs::symlink_metadata(inside(name)).is_ok_and(|found| found.len() > 0);
    let write = |name: &str, text: &str| {
        let file = disk::options().write(true).create(true).open(inside(name));
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .at(&inside(name))
    };
    if is_written(".git/HEAD") {
        return Ok(());
    }
    if !is_written(".gitignore") {
        write(".gitignore", "*\n")?;
    }
    let is_excluded = Checkout::containing(root)
        .is_some_and(|checkout| checkout.exclude(&format!("**/{folder}/")).is_ok());
    let ignored = disk::read_file(root, ".gitignore")
        .ok()
        .flatten()
        .unwrap_or_default();
    if is_excluded || ignored.lines().any(|line| line == format!("/{folder}/")) {
        for name in ["objects", "refs"] {
            disk::make_folder(root, &format!("{folder}/.git/{name}"))?;
        }
        write(".git/HEAD", "ref: refs/heads/main\n")?;
    }
    Ok(())
}
