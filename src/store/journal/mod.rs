//! The kept journal: the newest text of every file that this clone wrote, synced or met in a write,
//! and some of its past. A commit is one append and one sync. The files can be written again from it.
//!
//! Reading stops at the first record that fails its checksum, so a commit counts whole or not at all.

mod append;
mod compact;
mod index;
mod record;

pub use append::Appender;
pub use index::{Progress, Slot, hash};
pub use record::{Commit, Digest, Entry, State, digest, seal, unseal};

use super::{
    disk::{self, At},
    state,
};
use crate::{format::layout::File, model::Result, wording::store as say};
use index::Index;
use record::Record;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    io::{self, BufReader, ErrorKind, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

const FORMAT: u64 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
struct Heading {
    teamctl_journal: u64,
    generation: u64,
}

#[derive(Default)]
pub struct Journal {
    root: PathBuf,
    /// `None` until the first commit.
    file: Option<Mutex<fs::File>>,
    index: Index,
    /// Whether something other than a commit that was cut short follows the last whole one.
    is_damaged: bool,
}

impl Journal {
    pub fn open(root: &Path) -> Result<Self> {
        Self::open_at(root, &state::path(root, state::JOURNAL))
    }

    pub fn open_at(root: &Path, path: &Path) -> Result<Self> {
        let mut journal = Self {
            root: root.into(),
            ..Self::default()
        };
        if !disk::metadata(path)?.is_some_and(|found| found.is_file()) {
            return Ok(journal);
        }
        let file = disk::options().read(true).open(path).at(path)?;
        let length = file.metadata().at(path)?.len();
        let (heading, start): (Heading, u64) =
            match unseal(&mut BufReader::with_capacity(256, &file)) {
                Ok(found) => found,
                Err(error) => return journal.stop_at(error).at(path).map(|()| journal),
            };
        if heading.teamctl_journal != FORMAT {
            let message = say::written_by_newer(path.display());
            return crate::model::Code::InvalidFile.fail(message, say::upgrade());
        }
        let saved = state::read(root, state::INDEX).and_then(Index::parse);
        let fits = |index: &Index| {
            index.progress.generation == heading.generation && index.progress.length <= length
        };
        let mut index = saved
            .filter(fits)
            .unwrap_or_else(|| Index::empty(heading.generation, start));
        journal.file = Some(Mutex::new(file));
        let ending = journal.read_commits(index.progress.length, |entries, commit, end| {
            index.add(&entries, &commit, end)
        });
        journal.index = index;
        journal.stop_at(ending).at(path)?;
        Ok(journal)
    }

    /// Accepts the reason why reading ended, unless the disk failed.
    fn stop_at(&mut self, ending: io::Error) -> io::Result<()> {
        self.is_damaged = ending.kind() == ErrorKind::InvalidData;
        if self.is_damaged || ending.kind() == ErrorKind::UnexpectedEof {
            Ok(())
        } else {
            Err(ending)
        }
    }

    fn at<T>(&self, offset: u64, read: impl FnOnce(&fs::File) -> io::Result<T>) -> io::Result<T> {
        let file = self.file.as_ref().ok_or(ErrorKind::UnexpectedEof)?;
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        read(&file)
    }

    /// Gives `take` each whole commit from `offset` on, with where it ends. Returns what ended the reading.
    fn read_commits(
        &self,
        mut offset: u64,
        mut take: impl FnMut(Vec<Entry>, Commit, u64),
    ) -> io::Error {
        let read = self.at(offset, |file| -> io::Result<std::convert::Infallible> {
            let mut source = BufReader::with_capacity(64 << 10, file);
            let mut entries = Vec::new();
            let mut bytes = Vec::new();
            loop {
                let (record, next) = Record::read(&mut source, offset, &mut bytes)?;
                offset = next;
                match record {
                    Record::Entry(entry) => entries.push(entry),
                    Record::Commit(commit) => take(std::mem::take(&mut entries), commit, next),
                }
            }
        });
        let Err(ending) = read;
        ending
    }

    /// Every commit that is kept, oldest first, with its entries.
    pub fn commits(&self) -> Vec<(Commit, Vec<Entry>)> {
        let mut commits = Vec::new();
        let mut read = 0;
        if let Ok((_, start)) = self.at(0, |file| unseal::<Heading>(&mut BufReader::new(file))) {
            self.read_commits(start, |entries, commit, end| {
                commits.push((commit, entries));
                read = end;
            });
        }
        if read < self.progress().length {
            commits.extend(self.salvage(read));
        }
        commits
    }

    /// The entries beyond a damaged record that the index still leads to. They make two commits
    /// without an actor: what went to the files, and what did not.
    fn salvage(&self, start: u64) -> Vec<(Commit, Vec<Entry>)> {
        let chain = |(_, slot): (u64, Slot)| {
            std::iter::successors(self.entry(slot.offset), |entry| self.entry(entry.previous?))
                .take_while(|entry| entry.offset >= start)
        };
        let mut entries: Vec<Entry> = self.slots().flat_map(chain).collect();
        entries.sort_by_key(|entry| entry.offset);
        let progress = self.progress();
        let (filed, unfiled) = entries
            .into_iter()
            .partition(|entry| entry.offset < progress.filed);
        let filing = Commit {
            actor: None,
            filed: Some(progress.position.clone()),
        };
        vec![(filing, filed), (Commit::default(), unfiled)]
    }

    pub fn exists(&self) -> bool {
        self.file.is_some()
    }

    pub fn progress(&self) -> &Progress {
        &self.index.progress
    }

    /// Whether the saved index was found to be this journal's.
    fn is_indexed(&self) -> bool {
        self.index.saved_length > 0
    }

    /// Entries from here on are recent enough not to be in the saved index.
    pub fn recent_start(&self) -> u64 {
        self.index.saved_length
    }

    pub fn slot(&self, key: &str) -> Option<Slot> {
        self.index.get(key)
    }

    /// The slot of each known file, with the [`hash`] of its key.
    pub fn slots(&self) -> impl Iterator<Item = (u64, Slot)> {
        self.index.slots()
    }

    fn stored(&self, offset: u64) -> Option<(Entry, Vec<u8>)> {
        let mut bytes = Vec::new();
        match self
            .at(offset, |file| {
                Record::read(&mut BufReader::new(file), offset, &mut bytes)
            })
            .ok()?
        {
            (Record::Entry(entry), _) => Some((entry, bytes)),
            (Record::Commit(_), _) => None,
        }
    }

    /// `None` where the journal is damaged.
    pub fn entry(&self, offset: u64) -> Option<Entry> {
        self.stored(offset).map(|(entry, _)| entry)
    }

    /// The entries of one file, the latest first.
    pub fn past(&self, key: &str) -> impl Iterator<Item = Entry> + use<'_> {
        let latest = self.slot(key).and_then(|slot| self.entry(slot.offset));
        std::iter::successors(latest, |entry| self.entry(entry.previous?))
    }

    /// `None` if the entry holds no text, or is damaged.
    pub fn file(&self, entry: &Entry) -> Option<File> {
        if entry.state != State::Present {
            return None;
        }
        let mut patches = Vec::new();
        let mut offset = entry.offset;
        let mut text = loop {
            let (entry, bytes) = self.stored(offset)?;
            let Some(patch) = entry.patch else {
                break bytes;
            };
            patches.push((patch, bytes));
            offset = entry.previous?;
        };
        for (patch, bytes) in patches.into_iter().rev() {
            let end = text
                .len()
                .checked_sub(patch.end)
                .filter(|end| *end >= patch.start)?;
            text.splice(patch.start..end, bytes);
        }
        Some((entry.path.clone(), String::from_utf8(text).ok()?))
    }

    /// Whether the file has had this text, whatever its line ends.
    pub fn has_had(&self, (path, text): &File) -> bool {
        let plain = crate::format::splice::whole(text);
        let digests =
            [text, &plain, &plain.replace('\n', "\r\n")].map(|text| digest(path, text.as_bytes()));
        self.past(crate::format::layout::key(path))
            .any(|entry| digests.contains(&entry.digest))
    }
}

#[cfg(test)]
mod tests;
