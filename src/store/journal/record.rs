//! How the journal's records are spelled: a line with a checksum and JSON, then for an entry its text.

use crate::{
    format::layout,
    git::head::Position,
    model::{Identity, limits},
    wording::store as say,
};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, ErrorKind, Read, Write};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const LINE_BYTES: u64 = 16 << 10;

/// Stands for a text at a path.
pub type Digest = u64;

pub fn digest(path: &str, bytes: &[u8]) -> Digest {
    xxh3_64_with_seed(bytes, xxh3_64(path.as_bytes()))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Present,
    /// teamctl took the file away, as `migrate` does to an old name.
    Removed,
    /// The journal no longer speaks for this file.
    Forgotten,
}

/// A text that is stored as the part that differs from the entry before.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Patch {
    /// How many bytes stay at the start, and at the end.
    pub start: usize,
    pub end: usize,
    /// How many entries back the last whole text is.
    pub depth: usize,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One state of one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub state: State,
    /// Of the file as it was, even once `redact` has changed the text.
    pub digest: Digest,
    /// The report's version, if this state is a step that the commit's actor took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u64>,
    /// The highest version that was given out, where `restore --forget` accepted a lower one.
    #[serde(skip_serializing_if = "is_default")]
    pub used: u64,
    /// Whether the ledger's branch is known to have held this state.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    /// Where the file's entry before this one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Patch>,
    /// The length and checksum of the bytes that follow.
    pub length: usize,
    pub check: u64,
    /// Where this entry is.
    #[serde(skip)]
    pub offset: u64,
}

/// Makes the entries before it count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Commit {
    pub actor: Option<Identity>,
    /// Where the checkout stood, if the files were to be brought up to this commit.
    pub filed: Option<Position>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Entry(Entry),
    Commit(Commit),
}

pub fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, say::journal_is_damaged())
}

/// One line that vouches for itself.
pub fn seal(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("records are plain data");
    format!("{:016x} {json}\n", xxh3_64(json.as_bytes()))
}

/// Reads what [`seal`] wrote, and gives its length too.
pub fn unseal<T: serde::de::DeserializeOwned>(source: &mut impl BufRead) -> io::Result<(T, u64)> {
    let mut line = Vec::new();
    source.take(LINE_BYTES).read_until(b'\n', &mut line)?;
    let sealed = line.strip_suffix(b"\n").ok_or(ErrorKind::UnexpectedEof)?;
    let (check, json) = sealed.split_at_checked(17).ok_or_else(damaged)?;
    if check != format!("{:016x} ", xxh3_64(json)).as_bytes() {
        return Err(damaged());
    }
    Ok((
        serde_json::from_slice(json).map_err(|_| damaged())?,
        line.len() as u64,
    ))
}

impl Record {
    /// Reads the record at `offset` and its stored bytes, and gives where the next one starts.
    pub fn read(
        source: &mut impl BufRead,
        offset: u64,
        bytes: &mut Vec<u8>,
    ) -> io::Result<(Self, u64)> {
        let (record, line_length) = unseal(source)?;
        let Self::Entry(entry) = record else {
            return Ok((record, offset + line_length));
        };
        let points_back = entry.previous.is_none_or(|previous| previous < offset);
        if !layout::is_ledger_file(&entry.path) || entry.length > limits::FILE_BYTES || !points_back
        {
            return Err(damaged());
        }
        bytes.resize(entry.length + 1, 0);
        source.read_exact(bytes)?;
        if bytes.pop() != Some(b'\n') || xxh3_64(bytes) != entry.check {
            return Err(damaged());
        }
        let next = offset + line_length + entry.length as u64 + 1;
        Ok((Self::Entry(Entry { offset, ..entry }), next))
    }
}

/// Writes an entry with `bytes`, and gives the length of both.
pub fn write_entry(sink: &mut impl Write, entry: &Entry, bytes: &[u8]) -> io::Result<u64> {
    let line = seal(&Record::Entry(Entry {
        length: bytes.len(),
        check: xxh3_64(bytes),
        ..entry.clone()
    }));
    for part in [line.as_bytes(), bytes, b"\n"] {
        sink.write_all(part)?;
    }
    Ok((line.len() + bytes.len() + 1) as u64)
}
