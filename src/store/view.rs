//! A consistent reading of the ledger: whole commits only, for as long as the view lives.

use super::{
    Ledger,
    comparison::{Comparison, Verdict},
    disk::{self, Reader},
    journal::{self, Journal},
    lock::{Access, Lock},
    released,
    survey::Survey,
    surveyed::Surveyed,
};
use crate::{
    check::Behind,
    format::{
        layout,
        record::{Record, Unreadable},
        roster::Roster,
    },
    model::{Report, Result, Status},
    wording::{Suggestion, store as say},
};
use foldhash::HashSet;
use rayon::prelude::*;
use std::{
    borrow::Cow,
    cell::LazyCell,
    collections::BTreeMap,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

/// A thread costs about as much as reading this many files.
const FILES_PER_THREAD: usize = 64;
const MOST_THREADS: usize = 8;

/// The threads that share a large scan. There are none where the system allows no more.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS));
    builder.build().ok()
});

fn lag_remark() -> String {
    say::files_went_backwards(Suggestion::to("restore"))
}

pub struct View<'a> {
    pub ledger: &'a Ledger,
    /// What a transaction has staged. `None` is a file that is gone.
    pub(super) overlay: BTreeMap<String, Option<String>>,
    pub(super) comparison: Comparison<'a>,
    /// Whether the staged changes include all that the files lack.
    is_catching_up: AtomicBool,
    access: Access,
    _lock: Lock,
}

/// What a scan kept, and the files that it could not read.
pub struct Scan<T> {
    pub items: Vec<T>,
    pub unreadable: Vec<Unreadable>,
}

impl<T> Default for Scan<T> {
    fn default() -> Self {
        Self {
            items: vec![],
            unreadable: vec![],
        }
    }
}

impl<'a> View<'a> {
    fn new(ledger: &'a Ledger, journal: Journal, access: Access, lock: Lock) -> Self {
        Self {
            ledger,
            overlay: BTreeMap::new(),
            comparison: Comparison::new(ledger, journal),
            is_catching_up: AtomicBool::new(false),
            access,
            _lock: lock,
        }
    }

    pub(super) fn shared(ledger: &'a Ledger) -> Result<Self> {
        let lock = Lock::take(&ledger.root, Access::Read)?;
        let view = Self::new(ledger, Journal::open(&ledger.root)?, Access::Read, lock);
        // Whatever takes the files back nearly always takes the last commit.
        for key in view
            .comparison
            .journal
            .progress()
            .latest
            .iter()
            .filter(|key| *key != layout::QUEUE)
        {
            view.comparison.verdict(key);
        }
        Ok(view)
    }

    /// A view that nobody shares, in which each file that may have changed has been compared.
    pub(super) fn exclusive(ledger: &'a Ledger) -> Result<(Self, Survey)> {
        let lock = Lock::take(&ledger.root, Access::Write)?;
        if released::is_waiting(&ledger.root) {
            released::take_over(ledger)?;
        }
        let mut journal = Journal::open(&ledger.root)?;
        if journal.needs_compacting() {
            // A full disk must not keep a small write from trying.
            journal = journal.compact().or_else(|_| Journal::open(&ledger.root))?;
        }
        let view = Self::new(ledger, journal, Access::Write, lock);
        let survey = Survey::take(&view.comparison)?;
        Ok((view, survey))
    }

    /// The files as they are, whatever the journal says.
    pub fn of_files(ledger: &'a Ledger, access: Access) -> Result<Self> {
        Ok(Self::new(
            ledger,
            Journal::default(),
            access,
            Lock::take(&ledger.root, access)?,
        ))
    }

    /// Whether a write has to leave the files alone, so that git can still put them back.
    pub fn is_held(&self) -> bool {
        let verdicts = self.comparison.verdicts();
        let mut lags = verdicts
            .iter()
            .filter_map(|(key, verdict)| Some((key, verdict.lag()?)))
            .peekable();
        let has_way_back = LazyCell::new(|| self.comparison.has_way_back());
        let can_return = |key: &str| *has_way_back || self.comparison.is_on_branch_left(key);
        lags.peek().is_some()
            && (self.comparison.is_git_in_progress()
                || lags.any(|(key, lag)| lag.is_taken_back && can_return(key)))
    }

    /// The files that have been found to be behind, apart from those in conflict.
    pub fn behind(&self) -> Option<Behind> {
        if self.is_catching_up.load(Ordering::Relaxed) {
            return None;
        }
        let path = |(key, verdict): (&String, &std::sync::Arc<Verdict>)| {
            let lag = verdict
                .lag()
                .filter(|lag| lag.conflict.is_none() && self.counts(key, lag))?;
            lag.stands
                .as_ref()
                .map(|(path, _)| path)
                .or(lag.found.first().map(|copy| &copy.path))
                .cloned()
        };
        let paths: Vec<String> = self.comparison.verdicts().iter().filter_map(path).collect();
        (!paths.is_empty()).then(|| Behind {
            paths,
            is_held: self.is_held(),
        })
    }

    /// Each file that has been found to be in conflict with the journal, and why.
    pub fn conflicts(&self) -> Vec<(String, String)> {
        let conflict = |(key, verdict): (&String, &std::sync::Arc<Verdict>)| {
            let lag = verdict.lag()?;
            Some((
                lag.found.first()?.path.clone(),
                lag.conflict.as_ref()?.error(key).message,
            ))
        };
        self.comparison
            .verdicts()
            .iter()
            .filter_map(conflict)
            .collect()
    }

    /// To a reader, an old queue is an ordinary finding, unless git or a crash is to blame.
    fn counts(&self, key: &str, lag: &super::comparison::Lag) -> bool {
        key != layout::QUEUE
            || self.access == Access::Write
            || lag.found.iter().any(|copy| copy.text.is_none())
            || self.comparison.has_way_back()
    }

    pub(super) fn catch_up(&self) {
        self.is_catching_up.store(true, Ordering::Relaxed);
        self.ledger.withdraw_remark(&lag_remark());
    }

    /// What the journal has at `path`, if the files are behind it.
    fn kept(&self, path: &str) -> Option<Option<String>> {
        let key = layout::key(path);
        let verdict = self.comparison.verdict(key)?;
        let lag = verdict.lag().filter(|lag| self.counts(key, lag))?;
        Some(
            lag.stands
                .as_ref()
                .filter(|(place, _)| place == path)
                .map(|(_, text)| text.clone()),
        )
    }

    fn read<'b>(
        &'b self,
        path: &str,
        reader: &'b mut Reader<'_>,
    ) -> std::result::Result<Option<Cow<'b, str>>, Unreadable> {
        if let Some(text) = self.overlay.get(path) {
            return Ok(text.as_deref().map(Cow::Borrowed));
        }
        let found = reader.text(path);
        let bytes = found.as_ref().ok().and_then(|text| text.map(str::as_bytes));
        // The journal's own text may yet lack an edit that was made in another copy.
        let is_current = self.comparison.accepts(path, bytes)
            && !self.comparison.is_found_behind(layout::key(path));
        let kept = if is_current { None } else { self.kept(path) };
        kept.map_or_else(
            || found.map(|text| text.map(Cow::Borrowed)),
            |kept| Ok(kept.map(Cow::Owned)),
        )
    }

    pub fn text(&self, path: &str) -> std::result::Result<Option<String>, Unreadable> {
        Ok(self
            .read(path, &mut Reader::new(&self.ledger.root))?
            .map(Cow::into_owned))
    }

    pub fn exists(&self, path: &str) -> bool {
        let known = self
            .overlay
            .get(path)
            .map(Option::is_some)
            .or_else(|| Some(self.kept(path)?.is_some()));
        known.unwrap_or_else(|| disk::exists(&self.ledger.root.join(path)).unwrap_or(true))
    }

    /// Every file below `agent-reports/` or one of its folders, in no particular order. One that git has
    /// brought back may be among them, and reads as absent.
    pub fn files(&self, folder: &str) -> Result<Vec<String>> {
        let mut paths = disk::list(&self.ledger.root, folder)?;
        let is_below = |path: &str| {
            path.strip_prefix(folder)
                .is_some_and(|rest| rest.starts_with('/'))
        };
        let journal = &self.comparison.journal;
        for path in &paths {
            let key = layout::key(path);
            let slot = journal.slot(key);
            if slot.is_some_and(|slot| slot.folder != layout::folder_status(path)) {
                self.comparison.verdict(key);
            }
        }
        let status = layout::folder_status(&format!("{folder}/"));
        let mut expected = journal
            .slots()
            .filter(|(_, slot)| slot.is_present && (status.is_none() || slot.folder == status))
            .peekable();
        if expected.peek().is_some() {
            let listed: HashSet<_> = paths
                .iter()
                .map(|path| {
                    (
                        journal::hash(layout::key(path)),
                        layout::folder_status(path),
                    )
                })
                .collect();
            for entry in expected
                .filter(|(key, slot)| !listed.contains(&(*key, slot.folder)))
                .filter_map(|(_, slot)| journal.entry(slot.offset))
            {
                self.comparison.verdict(layout::key(&entry.path));
            }
        }
        let verdicts = self.comparison.verdicts();
        let kept = verdicts
            .values()
            .filter_map(|verdict| verdict.lag()?.stands.as_ref())
            .map(|(path, _)| path);
        let added: Vec<&String> = kept
            .filter(|path| is_below(path) && !self.overlay.contains_key(*path))
            .collect();
        if !added.is_empty() || !self.overlay.is_empty() {
            let known: HashSet<&String> =
                added.iter().copied().chain(self.overlay.keys()).collect();
            paths.retain(|path| !known.contains(path));
            let staged = self
                .overlay
                .iter()
                .filter(|(path, text)| text.is_some() && is_below(path))
                .map(|(path, _)| path);
            paths.extend(staged.chain(added).cloned());
        }
        Ok(paths)
    }

    /// The reports in the folders of these statuses.
    pub fn reports_in(&self, statuses: &[Status]) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for folder in layout::FOLDERS.iter().filter(|folder| {
            statuses
                .iter()
                .any(|status| status.folder() == folder.folder())
        }) {
            paths.append(&mut self.files(&layout::folder(*folder))?);
        }
        paths.retain(|path| layout::is_report(path));
        Ok(paths)
    }

    pub fn all_reports(&self) -> Result<Vec<String>> {
        Ok(self
            .files(layout::REPORTS)?
            .into_iter()
            .filter(|path| layout::is_report(path))
            .collect())
    }

    /// Reads each file and keeps what `keep` makes of it, in no particular order. No text outlives its call.
    pub fn scan_texts<T: Send>(
        &self,
        paths: &[String],
        keep: impl Fn(&str, &str) -> std::result::Result<Option<T>, Unreadable> + Sync,
    ) -> Scan<T> {
        let scan = |paths: &[String]| {
            let mut part = Scan::default();
            let mut reader = Reader::new(&self.ledger.root);
            for path in paths {
                let text = self.read(path, &mut reader);
                match text.and_then(|text| text.map_or(Ok(None), |text| keep(path, &text))) {
                    Ok(item) => part.items.extend(item),
                    Err(file) => part.unreadable.push(file),
                }
            }
            part
        };
        let mut whole = if paths.len() >= 2 * FILES_PER_THREAD
            && let Some(pool) = &*POOL
        {
            let parts = paths.par_chunks(FILES_PER_THREAD).map(scan);
            pool.install(|| {
                parts.reduce(Scan::default, |mut whole, part| {
                    whole.items.extend(part.items);
                    whole.unreadable.extend(part.unreadable);
                    whole
                })
            })
        } else {
            scan(paths)
        };
        whole.unreadable.sort_by(|a, b| a.path.cmp(&b.path));
        whole
    }

    /// Parses each report and keeps what `keep` makes of it and its text.
    pub fn scan<T: Send>(
        &self,
        paths: &[String],
        keep: impl Fn(Record, &str) -> Option<T> + Sync,
    ) -> Scan<T> {
        self.scan_texts(paths, |path, text| {
            Ok(keep(
                Record::parse(path, text, &self.ledger.settings.roles)?,
                text,
            ))
        })
    }

    /// Everything in `open/` and `assigned/`.
    pub fn active(&self) -> Result<Scan<Record>> {
        Ok(self.scan(
            &self.reports_in(&[Status::Open, Status::Assigned])?,
            |record, _| Some(record),
        ))
    }

    fn issues_in(&self, statuses: &[Status]) -> Result<Vec<Report>> {
        let issue = |record: Record, _: &str| Some(record.report).filter(Report::is_active_issue);
        let mut issues = self.scan(&self.reports_in(statuses)?, issue).items;
        issues.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        Ok(issues)
    }

    /// The active issues that can be read, in the order of their ids.
    pub fn active_issues(&self) -> Result<Vec<Report>> {
        self.issues_in(&[Status::Open, Status::Assigned])
    }

    /// Those of them that a role has accepted.
    pub fn taken_issues(&self) -> Result<Vec<Report>> {
        self.issues_in(&[Status::Assigned])
    }

    /// A missing file reads as a roster with no text and no seats.
    pub fn roster(&self) -> std::result::Result<Roster, Unreadable> {
        Roster::parse(
            self.text(layout::ROSTER)?.unwrap_or_default(),
            &self.ledger.settings.roles,
        )
    }
}

impl Drop for View<'_> {
    /// Files that stay behind are made known, to the caller and to the next write.
    fn drop(&mut self) {
        let is_behind = |(key, verdict): (&String, &std::sync::Arc<Verdict>)| {
            verdict.lag().is_some_and(|lag| self.counts(key, lag))
        };
        if !self.is_catching_up.load(Ordering::Relaxed)
            && self.comparison.verdicts().iter().any(is_behind)
        {
            self.ledger.remark(lag_remark());
            if self.access == Access::Read {
                Surveyed::doubt(&self.ledger.root);
            }
        }
    }
}
