//! What only this clone knows of an issue's work: where it is being done, and what was there before.

use super::{
    disk::{self, At},
    repository::Repository,
    state,
};
use crate::{
    format::layout,
    git::{
        head::{Checkout, Position},
        trees::Blob,
    },
    model::{CommitId, ReportId, Result},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::SystemTime,
};

const FOLDER: &str = "work";
const LAST_BASELINE: &str = "baseline";
const LAST_LOOK: &str = "last-look";

/// Where the main checkout stood when a run last looked for what the user had done with verified work.
#[derive(Serialize, Deserialize)]
pub struct Look {
    pub position: Position,
    /// The trailers of the work that was held back.
    pub doubtful: Vec<String>,
}

/// Paths are from the top of the repository.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Workplace {
    /// The top of the checkout.
    pub top: PathBuf,
    /// When the work began there, in seconds of the clock that git uses.
    pub since: u64,
    /// Commits that are no part of the work: the one at which it began, then any others.
    pub bases: Vec<CommitId>,
    /// Files that are no part of the work unless they change.
    pub baseline: Baseline,
    /// While the worker is away: the new files that it left. Others are a visitor's.
    pub left_by_worker: Option<BTreeSet<String>>,
    pub recorded: Option<Recorded>,
    /// Present if teamctl made the worktree.
    pub started: Option<Started>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    pub work: CommitId,
    /// Where the checkout stood.
    pub branch: Option<String>,
    pub head: CommitId,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Started {
    /// Whether anyone has been told to work there.
    pub is_handed_over: bool,
    pub is_prepared: bool,
    /// What `copy` and `setup` made: files, and folders with a final `/`.
    pub made: BTreeMap<String, Option<Stamp>>,
    pub prepared_at: Option<SystemTime>,
    /// The files that were given conflict markers to settle.
    pub conflicts: Vec<String>,
}

impl Started {
    /// Whether a file of the worktree at `top` is as `copy` or `setup` made it.
    pub fn has_made(&self, top: &Path, path: &str) -> bool {
        let now = Stamp::of(&top.join(path));
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
        let is_older = now.is_some_and(|now| Some(now.modified) <= self.prepared_at);
        self.made.get(path) == Some(&now)
            || (is_older && folders.any(|folder| self.made.contains_key(folder)))
    }
}

pub type Baseline = BTreeMap<String, Fingerprint>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    /// `None` for a file that was deleted.
    pub stamp: Option<Stamp>,
    /// `None` also for a file that was too large to hash.
    pub blob: Option<Blob>,
    /// Whether the repository has `blob`, so that later changes can be told from it.
    pub is_stored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: u64,
    modified: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let found = fs::symlink_metadata(path).ok()?;
        Some(Self {
            bytes: found.len(),
            modified: found.modified().ok()?.max(SystemTime::UNIX_EPOCH),
        })
    }
}

impl Workplace {
    /// Whether this is where `work` was recorded, on the branch that it was recorded on.
    pub fn has_recorded(&self, work: &CommitId, checkout: &Checkout) -> bool {
        let is_unmoved = |recorded: &Recorded| {
            recorded.branch == checkout.branch()
                && (recorded.branch.is_some() || checkout.head().as_ref() == Some(&recorded.head))
        };
        let recorded = self.recorded.as_ref();
        self.top == checkout.top
            && recorded.is_some_and(|recorded| recorded.work == *work && is_unmoved(recorded))
    }
}

fn name_of(id: &ReportId) -> String {
    format!("{FOLDER}/{id}.json")
}

impl Repository<'_> {
    fn read_state<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&state::read(&self.ledger.root, name)?).ok()
    }

    pub fn workplace(&self, id: &ReportId) -> Option<Workplace> {
        self.read_state(&name_of(id))
    }

    pub fn workplaces(&self) -> Vec<(ReportId, Workplace)> {
        let read = |entry: fs::DirEntry| {
            let id = ReportId::named_by(entry.file_name().to_str()?.strip_suffix(".json")?);
            let workplace = self.workplace(&id)?;
            Some((id, workplace))
        };
        let entries = fs::read_dir(state::path(&self.ledger.root, FOLDER));
        let entries = entries.into_iter().flatten().flatten();
        entries.filter_map(read).collect()
    }

    /// The workplace with its checkout, if that is still there.
    pub fn occupied(&self, id: &ReportId) -> Option<(Workplace, Checkout)> {
        let workplace = self.workplace(id)?;
        let checkout = self.main.worktree_at(&workplace.top)?;
        Some((workplace, checkout))
    }

    /// The project's folder in the worktree that `start` made for the issue, if that is there.
    pub fn started_in(&self, id: &ReportId) -> Option<String> {
        let workplace = self
            .workplace(id)
            .filter(|it| it.started.is_some() && it.top.is_dir())?;
        let folder: PathBuf = workplace.top.join(&self.prefix).components().collect();
        Some(folder.display().to_string())
    }

    /// Whole or not at all, but without the sync that would double the time of a claim.
    pub fn keep_workplace(&self, id: &ReportId, workplace: &Workplace) -> Result<()> {
        let root = &self.ledger.root;
        disk::make_folder(root, &format!("{}/{FOLDER}", layout::STATE))?;
        let path = state::path(root, &name_of(id));
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(state::path(root, FOLDER))?;
            file.write_all(&serde_json::to_vec(workplace)?)?;
            file.persist(&path).map(drop).map_err(std::io::Error::from)
        };
        write().at(&path)
    }

    pub fn forget_workplace(&self, id: &ReportId) {
        let _ = fs::remove_file(state::path(&self.ledger.root, &name_of(id)));
    }

    /// The baseline that was last taken, if the files had this digest then.
    pub fn last_baseline(&self, digest: u64) -> Option<Baseline> {
        let (known, baseline): (u64, Baseline) = self.read_state(LAST_BASELINE)?;
        (known == digest).then_some(baseline)
    }

    pub fn keep_last_baseline(&self, digest: u64, baseline: &Baseline) {
        let json = serde_json::to_vec(&(digest, baseline)).unwrap_or_default();
        state::hint(&self.ledger.root, LAST_BASELINE, &json);
    }

    pub fn last_look(&self) -> Option<Look> {
        self.read_state(LAST_LOOK)
    }

    pub fn keep_last_look(&self, look: &Look) {
        let json = serde_json::to_vec(look).unwrap_or_default();
        state::hint(&self.ledger.root, LAST_LOOK, &json);
    }
}
