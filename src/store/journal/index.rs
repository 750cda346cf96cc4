//! Where each file's latest entry is. A saved index spares a command all of the journal but its
//! end. It is never synced: one that is lost or torn only costs time.

use super::record::{self, Commit, Digest, Entry, State};
use crate::{
    format::layout,
    git::head::Position,
    model::{Status, Word},
};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

type Packed = [[u8; 8]; 3];

/// What is known of a file without reading its entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub offset: u64,
    pub digest: Digest,
    pub is_present: bool,
    pub is_shared: bool,
    /// The status that its folder suggests.
    pub folder: Option<Status>,
}

impl Slot {
    pub fn of(entry: &Entry) -> Option<Self> {
        (entry.state != State::Forgotten).then(|| Self {
            offset: entry.offset,
            digest: entry.digest,
            is_present: entry.state == State::Present,
            is_shared: entry.shared,
            folder: layout::folder_status(&entry.path),
        })
    }

    fn pack(self, key: u64) -> Packed {
        let folder = self.folder.map_or(0, |folder| folder as u64 + 1);
        let facts = self.offset << 8
            | folder << 2
            | u64::from(self.is_present) << 1
            | u64::from(self.is_shared);
        [key, facts, self.digest].map(u64::to_be_bytes)
    }

    fn unpack(packed: &Packed) -> (u64, Self) {
        let [key, facts, digest] = packed.map(u64::from_be_bytes);
        let folder = (facts as u8 as usize >> 2)
            .checked_sub(1)
            .and_then(|index| Status::ALL.get(index).copied());
        (
            key,
            Self {
                offset: facts >> 8,
                digest,
                is_present: facts & 2 != 0,
                is_shared: facts & 1 != 0,
                folder,
            },
        )
    }
}

pub fn hash(key: &str) -> u64 {
    xxh3_64(key.as_bytes())
}

/// What the commits up to some point add up to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Tells this journal from the one before a compaction.
    pub generation: u64,
    /// The end of the last whole commit.
    pub length: u64,
    /// The same, right after the last compaction.
    pub compacted: u64,
    /// The end of the last commit that went to the files too, and where the checkout stood then.
    pub filed: u64,
    pub position: Position,
    /// The first few keys of the last commit.
    pub latest: Vec<String>,
    /// The checksum of the saved slots.
    check: u64,
}

#[derive(Default)]
pub struct Index {
    pub progress: Progress,
    /// Sorted by the hash of their key.
    saved: Vec<u8>,
    /// The length of the journal that `saved` covers.
    pub saved_length: u64,
    /// Changes since then. `None` is a file that was forgotten.
    recent: HashMap<u64, Option<Slot>>,
}

impl Index {
    const LATEST_KEYS: usize = 8;

    /// The index of a journal that holds only its first line.
    pub fn empty(generation: u64, length: u64) -> Self {
        Self {
            progress: Progress {
                generation,
                length,
                ..Progress::default()
            },
            ..Self::default()
        }
    }

    pub fn parse(mut bytes: Vec<u8>) -> Option<Self> {
        let (progress, line_length): (Progress, u64) = record::unseal(&mut &bytes[..]).ok()?;
        bytes.drain(..line_length as usize);
        let is_whole = xxh3_64(&bytes) == progress.check;
        is_whole.then(|| Self {
            saved_length: progress.length,
            progress,
            saved: bytes,
            recent: HashMap::default(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut packed: Vec<Packed> = self.slots().map(|(key, slot)| slot.pack(key)).collect();
        packed.sort();
        let slots = packed.as_flattened().as_flattened();
        let progress = Progress {
            check: xxh3_64(slots),
            ..self.progress.clone()
        };
        [record::seal(&progress).as_bytes(), slots].concat()
    }

    fn packed(&self) -> &[Packed] {
        self.saved.as_chunks().0.as_chunks().0
    }

    pub fn get(&self, key: &str) -> Option<Slot> {
        let key = hash(key);
        self.recent.get(&key).copied().unwrap_or_else(|| {
            let found = self
                .packed()
                .binary_search_by_key(&key.to_be_bytes(), |packed| packed[0])
                .ok()?;
            Some(Slot::unpack(&self.packed()[found]).1)
        })
    }

    /// Each slot with the hash of its key, in no particular order.
    pub fn slots(&self) -> impl Iterator<Item = (u64, Slot)> {
        let saved = self
            .packed()
            .iter()
            .map(Slot::unpack)
            .filter(|(key, _)| !self.recent.contains_key(key));
        saved.chain(
            self.recent
                .iter()
                .filter_map(|(key, slot)| Some((*key, (*slot)?))),
        )
    }

    /// Takes in a commit that ends at `end`.
    pub fn add(&mut self, entries: &[Entry], commit: &Commit, end: u64) {
        let keys = entries.iter().map(|entry| layout::key(&entry.path));
        self.recent
            .extend(keys.clone().map(hash).zip(entries.iter().map(Slot::of)));
        let progress = &mut self.progress;
        progress.length = end;
        progress.latest = keys.rev().take(Self::LATEST_KEYS).map(Into::into).collect();
        if let Some(position) = &commit.filed {
            progress.filed = end;
            progress.position = position.clone();
        }
    }
}
