//! A consistent reading of the ledger: whole commits only, for as long as the view lives.

use super::{
    Ledger, disk,
    journal::{self, Journal},
    lock::{Access, Lock},
};
use crate::{
    format::{
        layout,
        record::{Record, Unreadable},
        roster::Roster,
    },
    model::{Result, Status},
};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Below this many files, starting threads costs more than they save.
const PARALLEL_FROM: usize = 96;

pub struct View<'a> {
    pub ledger: &'a Ledger,
    /// Files that differ from the disk: staged by a transaction, or in a journal that a reader may
    /// not replay. `None` is a file that is gone.
    pub(super) overlay: BTreeMap<String, Option<String>>,
    _lock: Lock,
}

/// What a scan kept, and the files that it could not read.
pub struct Scan<T> {
    pub items: Vec<T>,
    pub unreadable: Vec<Unreadable>,
}

impl<T> Default for Scan<T> {
    fn default() -> Self {
        Self { items: vec![], unreadable: vec![] }
    }
}

impl<'a> View<'a> {
    pub fn open(ledger: &'a Ledger) -> Result<Self> {
        let lock = Lock::take(&ledger.root, Access::Read)?;
        if !journal::exists(&ledger.root) {
            return Ok(Self { ledger, overlay: BTreeMap::new(), _lock: lock });
        }
        drop(lock);
        Self::exclusive(ledger).or_else(|_| {
            let lock = Lock::take(&ledger.root, Access::Read)?;
            Ok(Self { ledger, overlay: Journal::load(&ledger.root)?.overlay()?, _lock: lock })
        })
    }

    /// A view that nobody shares, with any interrupted commit finished.
    pub(super) fn exclusive(ledger: &'a Ledger) -> Result<Self> {
        let lock = Lock::take(&ledger.root, Access::Write)?;
        if journal::exists(&ledger.root) {
            Journal::load(&ledger.root)?.recover()?.into_iter().for_each(|remark| ledger.remark(remark));
        }
        Ok(Self { ledger, overlay: BTreeMap::new(), _lock: lock })
    }

    fn read<'b>(&'b self, path: &str, buffer: &'b mut Vec<u8>) -> std::result::Result<Option<&'b str>, Unreadable> {
        match self.overlay.get(path) {
            Some(text) => Ok(text.as_deref()),
            None => disk::read_text(&self.ledger.root, path, buffer),
        }
    }

    pub fn text(&self, path: &str) -> std::result::Result<Option<String>, Unreadable> {
        Ok(self.read(path, &mut Vec::new())?.map(Into::into))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.overlay
            .get(path)
            .map_or_else(|| disk::exists(&self.ledger.root.join(path)).unwrap_or(true), Option::is_some)
    }

    /// Every file below a folder, in no particular order.
    pub fn files(&self, folder: &str) -> Result<Vec<String>> {
        self.files_where(folder, |_| true)
    }

    /// The same, for those whose name is wanted.
    pub fn files_where(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut paths = disk::list_where(&self.ledger.root, folder, &is_wanted)?;
        if !self.overlay.is_empty() {
            paths.retain(|path| !self.overlay.contains_key(path));
            let is_below =
                |path: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/') && is_wanted(rest));
            paths.extend(
                self.overlay
                    .iter()
                    .filter(|(path, text)| text.is_some() && is_below(path))
                    .map(|(path, _)| path.clone()),
            );
        }
        Ok(paths)
    }

    /// The reports in the folders of these statuses.
    pub fn reports_in(&self, statuses: &[Status]) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for folder in
            layout::FOLDERS.iter().filter(|folder| statuses.iter().any(|status| status.folder() == folder.folder()))
        {
            paths.append(&mut self.files(&layout::folder(*folder))?);
        }
        paths.retain(|path| layout::is_report(path));
        Ok(paths)
    }

    pub fn all_reports(&self) -> Result<Vec<String>> {
        Ok(self.files(layout::REPORTS)?.into_iter().filter(|path| layout::is_report(path)).collect())
    }

    /// Reads each file and keeps what `keep` makes of it. No text outlives its call.
    pub fn scan_texts<T: Send>(
        &self,
        paths: &[String],
        keep: impl Fn(&str, &str) -> std::result::Result<Option<T>, Unreadable> + Sync,
    ) -> Scan<T> {
        let read_all = |paths: &[String]| {
            let (mut scan, mut buffer) = (Scan::default(), Vec::new());
            for path in paths {
                match self.read(path, &mut buffer).and_then(|text| text.map_or(Ok(None), |text| keep(path, text))) {
                    Ok(item) => scan.items.extend(item),
                    Err(file) => scan.unreadable.push(file),
                }
            }
            scan
        };
        let parts: Vec<Scan<T>> = match paths.len() < PARALLEL_FROM {
            true => vec![read_all(paths)],
            false => paths.par_chunks(PARALLEL_FROM / 3).map(read_all).collect(),
        };
        let mut whole =
            Scan { items: Vec::with_capacity(parts.iter().map(|part| part.items.len()).sum()), unreadable: vec![] };
        for mut part in parts {
            whole.items.append(&mut part.items);
            whole.unreadable.append(&mut part.unreadable);
        }
        whole.unreadable.sort_by(|a, b| a.path.cmp(&b.path));
        whole
    }

    /// Parses each report and keeps what `keep` makes of it and its text.
    pub fn scan<T: Send>(&self, paths: &[String], keep: impl Fn(Record, &str) -> Option<T> + Sync) -> Scan<T> {
        self.scan_texts(paths, |path, text| Ok(keep(Record::parse(path, text, &self.ledger.settings.roles)?, text)))
    }

    /// Everything in `open/` and `assigned/`.
    pub fn active(&self) -> Result<Scan<Record>> {
        Ok(self.scan(&self.reports_in(&[Status::Open, Status::Assigned])?, |record, _| Some(record)))
    }

    /// A missing file reads as a roster with no text and no seats.
    pub fn roster(&self) -> std::result::Result<Roster, Unreadable> {
        Roster::parse(self.text(layout::ROSTER)?.unwrap_or_default(), &self.ledger.settings.roles)
    }
}
