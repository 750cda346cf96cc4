//! Some caches, such as Python's bytecode, know a file only by its size and the second in which it was
//! written. A checkout that replaces a file within that second would leave them running the old one.

use crate::{model::Result, store::disk::At};
use std::{
    fs::File,
    path::{Path, PathBuf},
    time::{Duration, UNIX_EPOCH},
};

struct Stamp {
    size: u64,
    second: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = path.symlink_metadata().ok().filter(|it| it.is_file())?;
        let written = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self {
            size: file.len(),
            second: written.as_secs(),
        })
    }
}

/// Files as they were before they were replaced.
pub struct Stamps(Vec<(PathBuf, Stamp)>);

impl Stamps {
    pub fn of(paths: impl Iterator<Item = PathBuf>) -> Self {
        let stamped = paths.filter_map(|path| Stamp::of(&path).map(|stamp| (path, stamp)));
        Self(stamped.collect())
    }

    /// Gives a later second to each file that could pass for an earlier one, and counts those.
    pub fn tell_apart(self) -> Result<usize> {
        let mut count = 0;
        for (path, old) in self.0 {
            let is_alike = |new: Stamp| new.size == old.size && new.second <= old.second;
            if Stamp::of(&path).is_some_and(is_alike) {
                let later = UNIX_EPOCH + Duration::from_secs(old.second + 1);
                let file = File::options().write(true).open(&path).at(&path)?;
                file.set_modified(later).at(&path)?;
                count += 1;
            }
        }
        Ok(count)
    }
}
