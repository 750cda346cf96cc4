//! The ledger's OS lock: shared for readers, exclusive for a writer, and gone with its process.
//!
//! Everyone passes a gate on the way to it, and a writer keeps the gate shut while it waits. So a
//! writer waits only for the readers that had already begun.

use super::{
    disk::{self, At},
    state,
};
use crate::{
    format::layout,
    model::{Code, Result},
    wording::store as say,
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
    _gate: Option<File>,
}

/// The lock and its gate. On Unix they are the project's folder and the state folder, which needs no
/// write access, and which git never replaces.
#[cfg(unix)]
fn open(root: &Path) -> Result<(File, Option<File>)> {
    Ok((
        File::open(root).at(root)?,
        File::open(root.join(layout::STATE)).ok(),
    ))
}

#[cfg(not(unix))]
fn open(root: &Path) -> Result<(File, Option<File>)> {
    Ok((open_named(root, "lock")?, open_named(root, "gate").ok()))
}

fn open_named(root: &Path, name: &str) -> Result<File> {
    let path = state::path(root, name);
    disk::options().read(true).open(&path).or_else(|_| {
        state::make_private_folder(root, layout::STATE)?;
        disk::options()
            .append(true)
            .read(true)
            .create(true)
            .open(&path)
            .at(&path)
    })
}

impl Lock {
    pub const TIMEOUT: Duration = Duration::from_secs(60);

    pub(super) fn take(root: &Path, access: Access) -> Result<Self> {
        let (file, gate) = open(root)?;
        let gate = gate
            .map(|gate| wait_for(gate, root, Access::Write, Self::TIMEOUT))
            .transpose()?;
        let held = wait_for(file, root, access, Self::TIMEOUT)?;
        Ok(Self {
            _held: held,
            _gate: if access == Access::Write { gate } else { None },
        })
    }

    /// As `named`, but `None` at once if someone has it.
    pub fn if_free(root: &Path, name: &str) -> Result<Option<Self>> {
        let file = open_named(root, name)?;
        Ok(file.try_lock().ok().map(|()| Self {
            _held: file,
            _gate: None,
        }))
    }

    /// Whether someone has the lock of this name. Those who only ask do not count.
    pub fn is_held(root: &Path, name: &str) -> Result<bool> {
        Ok(open_named(root, name)?.try_lock_shared().is_err())
    }

    /// A lock of its own for work that takes turns without keeping anyone from the ledger.
    pub fn named(root: &Path, name: &str, timeout: Duration) -> Result<Self> {
        Ok(Self {
            _held: wait_for(open_named(root, name)?, root, Access::Write, timeout)?,
            _gate: None,
        })
    }
}

fn wait_for(file: File, root: &Path, access: Access, timeout: Duration) -> Result<File> {
    let failed = |why: String| {
        Code::Lock.error(
            say::cannot_lock(root.display(), why),
            say::end_stopped_process(),
        )
    };
    match if access == Access::Read {
        file.try_lock_shared()
    } else {
        file.try_lock()
    } {
        Ok(()) => return Ok(file),
        Err(TryLockError::Error(error)) => return Err(failed(error.to_string())),
        Err(TryLockError::WouldBlock) => {}
    }
    // The OS call has no time limit, so another thread makes it.
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        sender.send(
            if access == Access::Read {
                file.lock_shared()
            } else {
                file.lock()
            }
            .map(|()| file),
        )
    });
    match receiver.recv_timeout(timeout) {
        Ok(locked) => locked.map_err(|error| failed(error.to_string())),
        Err(_) => Err(failed(say::lock_held_for(timeout.as_secs()))),
    }
}
