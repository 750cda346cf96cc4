//! What a host's hooks remember between events, one small git-ignored file for each key.

use super::{
    disk::{self, At},
    journal, state,
};
use crate::{format::layout, model::Result};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fs,
    io::{self, Write},
    path::Path,
    time::{Duration, SystemTime},
};

const KEPT_FOR: Duration = Duration::from_secs(90 * 86_400);

pub trait Mark: Serialize + DeserializeOwned {
    const KIND: &str;

    /// A mark that cannot be read counts as absent.
    fn read(root: &Path, key: &str) -> Option<Self> {
        serde_json::from_str(&disk::read_file(root, &path(Self::KIND, key)).ok()??).ok()
    }

    fn written_at(root: &Path, key: &str) -> Option<SystemTime> {
        disk::Reader::new(root).changed_at(&path(Self::KIND, key))
    }

    /// Readers see it whole or not at all. Nothing waits for the disk.
    fn write(&self, root: &Path, key: &str) -> Result<()> {
        state::make_private_folder(root, layout::STATE)?;
        disk::make_folder(root, &folder())?;
        let target = root.join(path(Self::KIND, key));
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(root.join(folder()))?;
            file.write_all(serde_json::json!(self).to_string().as_bytes())?;
            file.persist(&target).map(drop).map_err(io::Error::from)
        };
        write().at(&target)
    }
}

fn folder() -> String {
    format!("{}/hooks", layout::STATE)
}

fn path(kind: &str, key: &str) -> String {
    format!("{}/{kind}-{:016x}", folder(), journal::hash(key))
}

/// Removes the marks that have not been written for months.
pub fn prune(root: &Path) {
    for path in disk::list(root, &folder()).unwrap_or_default() {
        let path = root.join(path);
        let written = fs::symlink_metadata(&path).and_then(|found| found.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            let _ = fs::remove_file(path);
        }
    }
}
