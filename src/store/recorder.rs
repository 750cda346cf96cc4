//! The entries that a commit adds for one file: what was found, and then what is to stand. So
//! nothing is replaced that the journal could not give back.

use super::{
    comparison::{Comparison, Lag, Verdict},
    disk::Reader,
    journal::{self, Appender, Digest, Entry, State},
    replacement::Replacement,
};
use crate::{format::layout::File, model::Result, workflow::merging::versions};
use std::collections::BTreeSet;

/// What a commit has to do with one key.
#[derive(Default)]
pub struct Task<'a> {
    pub verdict: Option<&'a Verdict>,
    /// Each path that changes, with its text, or `None` if it goes.
    pub staged: Vec<(&'a str, Option<&'a str>)>,
    /// Paths to record although nothing changes them.
    pub met: Vec<&'a str>,
    /// The report's new version, if the actor took a step on it.
    pub step: Option<u64>,
    pub shared: Option<&'a Shared>,
    /// Whether the files are then replaced.
    pub is_filed: bool,
}

/// A state that the ledger's branch holds.
pub enum Shared {
    /// The one that this commit leaves.
    Result,
    Other(File),
}

pub struct Recorder<'r, 'j> {
    comparison: &'r Comparison<'r>,
    appender: &'r mut Appender<'j>,
    key: &'r str,
    /// The text of the latest entry, where that has been at hand.
    latest_text: Option<String>,
    /// The copies in the checkout that are to be replaced.
    found: Vec<(String, Digest)>,
}

impl<'r, 'j> Recorder<'r, 'j> {
    pub fn new(
        comparison: &'r Comparison<'r>,
        appender: &'r mut Appender<'j>,
        key: &'r str,
    ) -> Self {
        Self {
            comparison,
            appender,
            key,
            latest_text: None,
            found: vec![],
        }
    }

    /// Gives what is then to be done to the files, if anything.
    pub fn record<'a>(mut self, task: &Task<'a>) -> Result<Option<Replacement<'a>>> {
        let known_path = self
            .comparison
            .journal
            .past(self.key)
            .next()
            .map(|entry| entry.path);
        let mut last = Entry {
            shared: matches!(task.shared, Some(Shared::Result)),
            ..Entry::default()
        };
        let before = match task.verdict {
            // Once recorded, the file's side of a conflict would pass for an earlier state.
            Some(Verdict::Behind(lag)) if lag.conflict.is_some() && !task.is_filed => {
                lag.stands.iter().cloned().collect()
            }
            Some(Verdict::Behind(lag)) => self.meet_lag(lag)?,
            Some(Verdict::Accepted { path, used }) => {
                self.end(known_path, State::Forgotten)?;
                last.used = *used;
                self.meet_files(task, path.as_deref())?
            }
            Some(Verdict::Ahead(path)) => self.meet_files(task, Some(path))?,
            Some(Verdict::InStep | Verdict::Unsound) | None => {
                self.meet_files(task, known_path.as_deref())?
            }
        };
        if let Some(Shared::Other((path, text))) = task.shared {
            self.add(
                path,
                text,
                Entry {
                    shared: true,
                    ..Entry::default()
                },
            )?;
        }
        let written = task
            .staged
            .iter()
            .find_map(|(path, text)| Some((*path, (*text)?)));
        let is_staged = |path: &str| task.staged.iter().any(|(staged, _)| *staged == path);
        let staying = before.iter().find(|(path, _)| !is_staged(path));
        match (written, staying) {
            (Some((path, text)), _) => {
                // `undo` finds the state before a step in the entry before it.
                if task.step.is_some()
                    && let Some((path, text)) = before.last()
                {
                    self.add(path, text, Entry::default())?;
                }
                self.add(
                    path,
                    text,
                    Entry {
                        step: task.step,
                        ..last
                    },
                )?;
            }
            (None, Some((path, text))) => self.add(path, text, last)?,
            (None, None) => self.end(
                task.staged.first().map(|(path, _)| path.to_string()),
                State::Removed,
            )?,
        }
        let lag = task.verdict.and_then(Verdict::lag);
        let standing = lag
            .and_then(|lag| lag.stands.as_ref())
            .filter(|(path, _)| !is_staged(path));
        let wanted = written.or(standing.map(|(path, text)| (&**path, &**text)));
        let has_work = lag.is_some() || !task.staged.is_empty();
        Ok(has_work.then_some(Replacement {
            found: self.found,
            wanted,
        }))
    }

    /// Records the copies that are new to the journal, and gives what stands.
    fn meet_lag(&mut self, lag: &Lag) -> Result<Vec<File>> {
        for copy in &lag.found {
            self.found.push((copy.path.clone(), copy.digest));
            if let Some((path, text)) = copy
                .file()
                .filter(|file| !self.comparison.journal.has_had(file))
            {
                self.add(&path, &text, Entry::default())?;
            }
        }
        Ok(lag.stands.iter().cloned().collect())
    }

    /// Records and gives the files that the task names, and the one at `own`.
    fn meet_files(&mut self, task: &Task<'_>, own: Option<&str>) -> Result<Vec<File>> {
        let ledger = self.comparison.ledger;
        let staged: BTreeSet<&str> = task.staged.iter().map(|(path, _)| *path).collect();
        let paths: BTreeSet<&str> = staged.iter().chain(&task.met).copied().chain(own).collect();
        let mut reader = Reader::new(&ledger.root);
        let mut files = Vec::new();
        for path in paths {
            let text = match reader.text(path) {
                Ok(Some(text)) => text,
                // A file that is not seen here would not be replaced after the commit point.
                Err(unreadable) if staged.contains(path) => return Err(unreadable.into()),
                _ => continue,
            };
            let file = (path.to_owned(), text.to_owned());
            if staged.contains(path) {
                self.found
                    .push((path.into(), journal::digest(path, text.as_bytes())));
                self.add(path, text, Entry::default())?;
            } else if !versions::is_sound(&file, &ledger.settings) {
                continue;
            }
            files.push(file);
        }
        Ok(files)
    }

    /// Makes this the latest state, unless it is already.
    fn add(&mut self, path: &str, text: &str, entry: Entry) -> Result<()> {
        let digest = journal::digest(path, text.as_bytes());
        let is_latest = self.appender.slot(self.key).is_some_and(|slot| {
            slot.is_present && slot.digest == digest && (slot.is_shared || !entry.shared)
        });
        if !is_latest {
            self.appender.add(
                Entry {
                    path: path.into(),
                    digest,
                    ..entry
                },
                text,
                self.latest_text.as_deref(),
            )?;
        }
        self.latest_text = Some(text.into());
        Ok(())
    }

    fn end(&mut self, path: Option<String>, state: State) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        self.latest_text = None;
        self.appender.add(
            Entry {
                path,
                state,
                ..Entry::default()
            },
            "",
            None,
        )
    }
}
