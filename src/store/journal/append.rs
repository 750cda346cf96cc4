//! Adding to the journal. Only the holder of the ledger's write lock does.

use super::{
    FORMAT, Heading, Journal,
    index::{Index, Slot},
    record::{self, Commit, Entry, Patch, Record, State},
};
use crate::{
    format::layout,
    model::Result,
    store::{
        disk::{self, At},
        state,
    },
    wording::store as say,
};
use std::{
    collections::HashMap,
    fs,
    io::{self, BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

/// The index is saved again once this much has been added.
const UNINDEXED_BYTES: u64 = 64 << 10;
/// Reading a text never takes more patches than this.
const PATCH_DEPTH: usize = 128;

/// Entries on their way into a journal. They count only once a commit follows them.
pub struct Appender<'a> {
    /// What the new entries follow, unless they start a file of their own.
    journal: Option<&'a Journal>,
    path: PathBuf,
    sink: BufWriter<fs::File>,
    start: u64,
    offset: u64,
    /// The last entry that was written for each key.
    written: HashMap<String, Entry>,
}

/// The part of `new` that differs from `old`, if that is worth a patch.
fn difference<'t>(old: &[u8], new: &'t [u8], depth: usize) -> Option<(Patch, &'t [u8])> {
    let start = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| old == new)
        .count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let middle = &new[start..new.len() - end];
    (depth <= PATCH_DEPTH && middle.len() < new.len() / 2)
        .then_some((Patch { start, end, depth }, middle))
}

impl<'a> Appender<'a> {
    /// Starts a journal at `path`, in place of any that is there.
    pub(super) fn create(path: &Path) -> Result<Self> {
        if path.is_symlink() {
            fs::remove_file(path).at(path)?;
        }
        let file = disk::options()
            .write(true)
            .create(true)
            .truncate(true)
            .open(path)
            .at(path)?;
        let heading = record::seal(&Heading {
            teamctl_journal: FORMAT,
            generation: fastrand::u64(..),
        });
        let mut sink = BufWriter::new(file);
        sink.write_all(heading.as_bytes()).at(path)?;
        Ok(Self {
            journal: None,
            path: path.into(),
            sink,
            start: 0,
            offset: heading.len() as u64,
            written: HashMap::new(),
        })
    }

    /// Goes on after the last whole commit. What is damaged beyond it is kept aside, and `remark` hears where.
    pub fn open(journal: &'a Journal, remark: impl FnOnce(String)) -> Result<Self> {
        let path = state::path(&journal.root, state::JOURNAL);
        if journal.is_damaged {
            let aside = format!("{}-damaged-{:08x}", state::JOURNAL, fastrand::u32(..));
            fs::copy(&path, state::path(&journal.root, &aside)).at(&path)?;
            remark(say::journal_was_damaged(layout::STATE, &aside));
        }
        if !journal.exists() {
            return Self::create(&path);
        }
        if !journal.is_indexed() {
            // An index from before the journal was cut short would seem to fit once it has grown again.
            let _ = fs::remove_file(state::path(&journal.root, state::INDEX));
        }
        let start = journal.progress().length;
        let open = || {
            let mut file = disk::options().write(true).open(&path)?;
            if file.seek(SeekFrom::End(0))? != start {
                file.set_len(start)?;
                file.seek(SeekFrom::Start(start))?;
            }
            io::Result::Ok(BufWriter::with_capacity(64 << 10, file))
        };
        Ok(Self {
            journal: Some(journal),
            sink: open().at(&path)?,
            path,
            start,
            offset: start,
            written: HashMap::new(),
        })
    }

    /// The latest state of a file, with what was written here.
    pub fn slot(&self, key: &str) -> Option<Slot> {
        self.written
            .get(key)
            .map_or_else(|| self.journal?.slot(key), Slot::of)
    }

    fn latest(&self, key: &str) -> Option<Entry> {
        self.written
            .get(key)
            .cloned()
            .or_else(|| self.journal?.past(key).next())
    }

    /// Adds a state of a file. `before` is the text of its latest state, if that is at hand.
    pub fn add(&mut self, mut entry: Entry, text: &str, before: Option<&str>) -> Result<()> {
        let key = layout::key(&entry.path).to_owned();
        let latest = self
            .latest(&key)
            .filter(|latest| latest.state != State::Forgotten);
        let patched = latest.as_ref().zip(before).and_then(|(latest, before)| {
            difference(
                before.as_bytes(),
                text.as_bytes(),
                latest.patch.map_or(1, |patch| patch.depth + 1),
            )
        });
        entry.previous = latest.map(|latest| latest.offset);
        entry.patch = patched.map(|(patch, _)| patch);
        entry.offset = self.offset;
        let bytes = patched.map_or(text.as_bytes(), |(_, bytes)| bytes);
        self.offset += record::write_entry(&mut self.sink, &entry, bytes).at(&self.path)?;
        self.written.insert(key, entry);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    pub(super) fn end_commit(&mut self, commit: Commit) -> Result<()> {
        let line = record::seal(&Record::Commit(commit));
        self.offset += line.len() as u64;
        self.sink.write_all(line.as_bytes()).at(&self.path)
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        self.sink
            .flush()
            .and_then(|()| self.sink.get_ref().sync_data())
            .at(&self.path)?;
        if self.journal.is_none() {
            disk::sync_folder(self.path.parent().expect("the journal is in a folder"))?;
        }
        self.start = self.offset;
        Ok(())
    }

    /// The commit point. Gives the journal's generation and new length. On failure nothing has been added.
    pub fn commit(mut self, root: &Path, commit: Commit) -> Result<(u64, u64)> {
        self.end_commit(commit)?;
        self.sync()?;
        let kept = self
            .journal
            .filter(|journal| journal.is_indexed())
            .filter(|journal| self.offset - journal.recent_start() < UNINDEXED_BYTES);
        let generation = match kept {
            Some(journal) => journal.progress().generation,
            None => Journal::open(root).map_or(0, |journal| save_index(root, &journal.index)),
        };
        Ok((generation, self.offset))
    }
}

/// Gives the generation that the index is of.
pub(super) fn save_index(root: &Path, index: &Index) -> u64 {
    state::hint(root, state::INDEX, &index.to_bytes());
    index.progress.generation
}

impl Drop for Appender<'_> {
    /// Takes back what was not synced: a commit that was reported as failed must not count later.
    fn drop(&mut self) {
        if self.offset != self.start {
            let _ = self.sink.flush();
            let _ = self.sink.get_ref().set_len(self.start);
        }
    }
}
