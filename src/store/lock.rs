//! The ledger's OS lock: shared for readers, exclusive for a writer, and gone with its process.

use super::disk::{self, At};
use crate::{
    format::layout,
    model::{Code, Result},
};
use std::{
    fs::{File, TryLockError},
    path::Path,
    sync::mpsc,
    time::Duration,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Debug)]
pub struct Lock {
    _held: File,
}

/// On Unix the lock is on the reports folder itself. That needs no write access, and leaves no file
/// that `git clean` could remove from under its holder.
#[cfg(unix)]
fn open(root: &Path) -> Result<File> {
    let path = root.join(layout::REPORTS);
    File::open(&path).at(&path)
}

#[cfg(not(unix))]
fn open(root: &Path) -> Result<File> {
    open_named(root, "lock")
}

fn open_named(root: &Path, name: &str) -> Result<File> {
    let path = root.join(layout::STATE).join(name);
    disk::options().read(true).open(&path).or_else(|_| {
        disk::make_ignored_folder(root, layout::STATE)?;
        disk::options().append(true).read(true).create(true).open(&path).at(&path)
    })
}

impl Lock {
    pub const PATIENCE: Duration = Duration::from_secs(60);

    pub(super) fn take(root: &Path, access: Access) -> Result<Self> {
        Self::wait_for(open(root)?, root, access, Self::PATIENCE)
    }

    /// A lock of its own for work that takes turns without keeping anyone from the ledger.
    pub fn named(root: &Path, name: &str, patience: Duration) -> Result<Self> {
        Self::wait_for(open_named(root, name)?, root, Access::Write, patience)
    }

    fn wait_for(file: File, root: &Path, access: Access, patience: Duration) -> Result<Self> {
        let failed = |why: String| {
            Code::Lock.error(
                format!("the ledger at {} cannot be locked: {why}", root.display()),
                "look for a stopped teamctl process and end it, then repeat the command",
            )
        };
        match if access == Access::Read { file.try_lock_shared() } else { file.try_lock() } {
            Ok(()) => return Ok(Self { _held: file }),
            Err(TryLockError::Error(error)) => return Err(failed(error.to_string())),
            Err(TryLockError::WouldBlock) => {}
        }
        // The OS call has no time limit, so another thread makes it.
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            sender.send(if access == Access::Read { file.lock_shared() } else { file.lock() }.map(|()| file))
        });
        match receiver.recv_timeout(patience) {
            Ok(locked) => locked.map(|file| Self { _held: file }).map_err(|error| failed(error.to_string())),
            Err(_) => Err(failed(format!("another process has held it for {} seconds", patience.as_secs()))),
        }
    }
}
