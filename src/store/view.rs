//! A consistent reading of the ledger: whole commits only, for as long as the view lives.

use super::{
    Ledger,
    disk::{self, Reader},
    journal::{self, Journal},
    lock::{Access, Lock},
    parallel,
};
use crate::{
    format::{
        layout,
        record::{Record, Unreadable},
        roster::Roster,
    },
    model::{Result, Status},
};
use std::{
    collections::BTreeMap,
    sync::{LazyLock, Mutex, PoisonError},
};

/// A thread costs about as much as reading this many files.
const FILES_PER_THREAD: usize = 64;
const RUN: usize = 16;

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

    fn read<'b>(&'b self, path: &str, reader: &'b mut Reader<'_>) -> std::result::Result<Option<&'b str>, Unreadable> {
        match self.overlay.get(path) {
            Some(text) => Ok(text.as_deref()),
            None => reader.text(path),
        }
    }

    pub fn text(&self, path: &str) -> std::result::Result<Option<String>, Unreadable> {
        Ok(self.read(path, &mut Reader::new(&self.ledger.root))?.map(Into::into))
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

    /// Reads each file and keeps what `keep` makes of it, in no particular order. No text outlives its call.
    pub fn scan_texts<T: Send>(
        &self,
        paths: &[String],
        keep: impl Fn(&str, &str) -> std::result::Result<Option<T>, Unreadable> + Sync,
    ) -> Scan<T> {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8)));
        let threads =
            Some(paths.len() / FILES_PER_THREAD).filter(|wanted| *wanted > 1).map_or(1, |wanted| wanted.min(*CORES));
        let whole = Mutex::new(Scan { items: Vec::with_capacity(paths.len()), unreadable: vec![] });
        parallel::share(paths, RUN, threads, |runs| {
            let (mut part, mut reader) = (Scan::default(), Reader::new(&self.ledger.root));
            for run in runs {
                for path in run {
                    match self.read(path, &mut reader).and_then(|text| text.map_or(Ok(None), |text| keep(path, text))) {
                        Ok(item) => part.items.extend(item),
                        Err(file) => part.unreadable.push(file),
                    }
                }
                let mut whole = whole.lock().unwrap_or_else(PoisonError::into_inner);
                whole.items.append(&mut part.items);
                whole.unreadable.append(&mut part.unreadable);
            }
        });
        let mut whole = whole.into_inner().unwrap_or_else(PoisonError::into_inner);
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
