//! What checks gave on a tree, so that they need not run on it again. It is only a shortcut.

use super::{disk, state};
use crate::workflow::evidence::Run;
use serde::{Deserialize, Serialize};
use std::{io::Write, path::Path, sync::LazyLock};

const FILE: &str = "results";
/// Past this size the file starts afresh.
const MOST_BYTES: u64 = 1 << 20;

/// Tells this process's results from those of another time, and from any that a worker wrote.
static PROCESS: LazyLock<u64> = LazyLock::new(|| fastrand::u64(..));

#[derive(Clone, Copy, PartialEq)]
pub enum Recall {
    Nothing,
    ThisProcess,
    Anything,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    key: String,
    process: u64,
    runs: Vec<Run>,
}

pub fn recall(root: &Path, key: &str, recall: Recall) -> Option<Vec<Run>> {
    let bytes = state::read(root, FILE)?;
    let text = String::from_utf8_lossy(&bytes);
    let line = text.lines().rfind(|line| line.contains(key))?;
    let found: Remembered = serde_json::from_str(line).ok()?;
    (recall == Recall::Anything || found.process == *PROCESS).then_some(found.runs)
}

pub fn remember(root: &Path, key: &str, runs: &[Run]) {
    let remembered = Remembered {
        key: key.into(),
        process: *PROCESS,
        runs: runs.into(),
    };
    let write = || {
        let mut options = disk::options();
        let mut file = options
            .append(true)
            .create(true)
            .open(state::path(root, FILE))?;
        if file.metadata()?.len() > MOST_BYTES {
            file.set_len(0)?;
        }
        file.write_all((serde_json::to_string(&remembered)? + "\n").as_bytes())
    };
    let _ = write();
}
