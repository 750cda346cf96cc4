//! A second name for the journal, inside git's own folder, where no git command removes it. It is kept
//! wherever that folder can be written.

use super::{
    disk::At,
    journal::Journal,
    state::{self, JOURNAL},
};
use crate::{
    format::layout,
    git::{Git, head::Checkout},
    model::Result,
};
use std::{
    fs,
    path::{Path, PathBuf},
};

fn path(checkout: &Checkout, root: &Path) -> PathBuf {
    checkout
        .git_dir
        .join("teamctl")
        .join(checkout.prefix(root))
        .join(JOURNAL)
}

/// Has the spare name lead to the journal, and git ignore the state folder, if either is new.
pub fn keep(checkout: &Checkout, root: &Path) {
    let spare = path(checkout, root);
    let journal = state::path(root, JOURNAL);
    let facts = |path: &Path| {
        fs::symlink_metadata(path)
            .and_then(|found| Ok((found.len(), found.modified()?)))
            .ok()
    };
    if facts(&spare) == facts(&journal) {
        return;
    }
    for folder in [layout::STATE, layout::RUNS] {
        let _ = checkout.exclude(&format!("**/{folder}/"));
    }
    let _ = fs::create_dir_all(spare.parent().expect("it is in git's folder"));
    let _ = fs::remove_file(&spare);
    let _ = fs::hard_link(journal, &spare);
}

/// Whether the journal is gone, and its spare name is not.
pub fn is_all_that_is_left(checkout: &Checkout, root: &Path) -> bool {
    !state::has_journal(root) && path(checkout, root).is_file()
}

/// Whether git took the journal, as `git clean -ff` and a sparse checkout do, and with it the only copy
/// of a report. Someone who removes only the state folder means to start afresh from the files.
fn was_swept_away(checkout: &Checkout, root: &Path) -> Result<bool> {
    if checkout.has_been_sparse() {
        return Ok(true);
    }
    let git = Git::at(root);
    if !git
        .entries(&["ls-files", "--others", "-z", "--", layout::REPORTS])?
        .is_empty()
    {
        return Ok(false);
    }
    let journal = Journal::open_at(root, &path(checkout, root))?;
    let newest = journal
        .slots()
        .filter_map(|(_, slot)| journal.file(&journal.entry(slot.offset)?));
    let texts: Vec<String> = newest
        .filter(|(path, _)| layout::is_report(path))
        .map(|(_, text)| text)
        .collect();
    Ok(!git.has_blobs(&texts)?)
}

/// Brings back a journal that git removed with its folder.
pub fn recover(checkout: &Checkout, root: &Path) -> Result<()> {
    if !is_all_that_is_left(checkout, root) || !was_swept_away(checkout, root)? {
        return Ok(());
    }
    state::make_private_folder(root, layout::STATE)?;
    let journal = state::path(root, JOURNAL);
    match fs::hard_link(path(checkout, root), &journal) {
        Err(_) if journal.exists() => Ok(()),
        outcome => outcome.at(&journal),
    }
}
