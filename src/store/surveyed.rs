//! How things stood when the files were last in step with the journal. The file that says so is never
//! synced: without it, the next write compares everything.

use super::{
    disk::Reader,
    journal::{self, Progress},
    state,
};
use crate::{format::layout, model::Status};
use serde::{Deserialize, Serialize};
use std::{fs, path::Path, time::SystemTime};

const FILE: &str = "surveyed";
/// A reader leaves this to say that the last survey missed something.
const DOUBT: &str = "survey-again";

#[derive(Serialize, Deserialize)]
pub struct Surveyed {
    /// The journal's generation and length.
    pub end: (u64, u64),
    pub began: SystemTime,
    folders: [Option<SystemTime>; 3],
    /// Files are not synced, so after a restart any of them may be cut short.
    boot: String,
}

fn folder_times(root: &Path) -> [Option<SystemTime>; 3] {
    let mut reader = Reader::new(root);
    [
        layout::REPORTS.into(),
        layout::folder(Status::Resolved),
        layout::folder(Status::Archived),
    ]
    .map(|folder| reader.changed_at(&folder))
}

/// Only Linux says. Elsewhere a file that is cut short is noticed when a command reads it.
fn boot() -> String {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default()
}

impl Surveyed {
    pub fn load(root: &Path) -> Option<Self> {
        journal::unseal(&mut &state::read(root, FILE)?[..])
            .ok()
            .map(|(surveyed, _)| surveyed)
    }

    pub fn save(root: &Path, end: (u64, u64), began: SystemTime) {
        let surveyed = Self {
            end,
            began,
            folders: folder_times(root),
            boot: boot(),
        };
        state::hint(root, FILE, journal::seal(&surveyed).as_bytes());
        let _ = fs::remove_file(state::path(root, DOUBT));
    }

    /// Whether the machine has started again since the last write, whose renames may so be lost.
    pub fn has_restarted(root: &Path) -> bool {
        Self::load(root).is_some_and(|last| last.boot != boot())
    }

    /// Has the next write compare every file.
    pub fn doubt(root: &Path) {
        state::hint(root, DOUBT, b"");
    }

    /// Whether a survey that begins `now` can build on this one.
    pub fn still_holds(&self, root: &Path, journal: &Progress, now: SystemTime) -> bool {
        let (generation, length) = self.end;
        generation == journal.generation
            && length <= journal.length
            && self.began <= now
            && self.boot == boot()
            && !state::path(root, DOUBT).exists()
    }

    pub fn has_closed_work_changed(&self, root: &Path) -> bool {
        self.folders != folder_times(root)
    }
}
