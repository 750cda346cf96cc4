//! Bringing one file up to what the journal has. Nothing here is synced, since the journal was.

use super::{
    disk::{self, At, Reader},
    journal::{self, Digest},
    state,
};
use crate::model::{Result, limits};
use std::{fs, io::Write, path::Path};

pub struct Replacement<'a> {
    /// The copies in the checkout.
    pub found: Vec<(String, Digest)>,
    pub wanted: Option<(&'a str, &'a str)>,
}

impl Replacement<'_> {
    /// A file that something else has changed since it was read is left for the next comparison.
    pub fn make(&self, root: &Path) -> Result<()> {
        let mut reader = Reader::new(root);
        let mut digest_of = |path: &str| {
            let bytes = reader
                .bytes(path, limits::FILE_BYTES)
                .at(&root.join(path))?;
            Result::Ok(bytes.map(|bytes| journal::digest(path, bytes)))
        };
        let mut others: Vec<&(String, Digest)> = self.found.iter().collect();
        if let Some((path, text)) = self.wanted {
            // A report that moves is replaced first and then renamed, so that exactly one copy always exists.
            let index = others
                .iter()
                .position(|(found, _)| found == path)
                .or(others.len().checked_sub(1));
            let old = index.map(|index| others.remove(index));
            let first = old.map_or(path, |(found, _)| found);
            if old != Some(&(path.into(), journal::digest(path, text.as_bytes()))) {
                disk::make_folder(root, disk::parent(path))?;
                let staged = stage(root, text, old.map(|_| first))?;
                if digest_of(first)? != old.map(|(_, digest)| *digest)
                    || (first != path && digest_of(path)?.is_some())
                {
                    return Ok(());
                }
                fs::rename(&staged, root.join(first)).at(&root.join(first))?;
                if first != path {
                    fs::rename(root.join(first), root.join(path)).at(&root.join(path))?;
                }
            }
        }
        for (path, digest) in others {
            if digest_of(path)? == Some(*digest) {
                disk::make_folder(root, disk::parent(path))?;
                fs::remove_file(root.join(path)).at(&root.join(path))?;
            }
        }
        Ok(())
    }
}

/// Writes `text` beside the journal, with the mode of the file that it is to replace.
fn stage(root: &Path, text: &str, replaced: Option<&str>) -> Result<std::path::PathBuf> {
    let path = state::path(root, state::STAGED);
    let create = || disk::options().write(true).create_new(true).open(&path);
    let write = || {
        // A crash leaves one behind.
        let mut file = create().or_else(|error| {
            fs::remove_file(&path)
                .map_err(|_| error)
                .and_then(|()| create())
        })?;
        if let Some(old) = replaced.and_then(|old| fs::metadata(root.join(old)).ok()) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())
    };
    write().at(&path).map(|()| path)
}
