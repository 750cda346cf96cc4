//! The files in the checkout, compared with what the journal knows of them.
//!
//! Nothing is compared until a command looks at it, and a file that holds the journal's own bytes
//! costs one hash. Git is asked only about a file that is missing or looks older.

use super::{
    Ledger,
    disk::{self, Reader},
    journal::{self, Entry, Journal},
    surveyed::Surveyed,
};
use crate::{
    format::{
        layout::{self, File},
        splice,
    },
    git::{
        Git,
        head::{Checkout, Position},
        history::History,
    },
    model::{Code, Error, ReportId, limits, settings::Layout},
    wording::{Suggestion, store as say},
    workflow::merging::versions::{self, Incoming, Versions},
};
use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

/// One file of the checkout.
pub struct Found {
    pub path: String,
    pub digest: journal::Digest,
    /// `None` for what a crash left.
    pub text: Option<String>,
}

impl Found {
    pub fn file(&self) -> Option<File> {
        Some((self.path.clone(), self.text.clone()?))
    }
}

pub enum Verdict {
    InStep,
    /// The file is a later version, or was edited by hand.
    Ahead(String),
    /// The files cannot be read or are duplicates. They are shown as they are, and left alone.
    Unsound,
    /// The journal is to forget what it knew: a commit deleted the file, or `restore --forget` accepts it.
    Accepted {
        path: Option<String>,
        /// The highest version that the journal had.
        used: u64,
    },
    Behind(Box<Lag>),
}

/// The files lack something that the journal has.
pub struct Lag {
    pub found: Vec<Found>,
    /// What answers are given from.
    pub stands: Option<File>,
    /// False if the files are still as teamctl left them.
    pub is_taken_back: bool,
    pub conflict: Option<Conflict>,
}

/// The file and the journal both changed the same thing, so a person has to pick.
pub struct Conflict {
    pub why: String,
    pub versions: Versions,
}

impl Conflict {
    pub fn error(&self, key: &str) -> Error {
        Code::MergeConflict.error(
            say::journal_and_file_disagree(&self.why),
            say::take_a_side(Suggestion::to("restore").id(key)),
        )
    }
}

impl Verdict {
    pub fn lag(&self) -> Option<&Lag> {
        if let Self::Behind(lag) = self {
            Some(lag)
        } else {
            None
        }
    }
}

pub struct Comparison<'a> {
    pub ledger: &'a Ledger,
    pub journal: Journal,
    verdicts: Mutex<BTreeMap<String, Arc<Verdict>>>,
    position: OnceLock<Position>,
    /// What led to HEAD now, and to HEAD when the files were last written.
    history: OnceLock<History>,
    filed_history: OnceLock<History>,
    /// What led to the commit that a switch has left since then.
    left_history: OnceLock<History>,
    /// The path of each report that is not in one of the usual folders.
    misplaced: OnceLock<HashMap<String, String>>,
}

impl<'a> Comparison<'a> {
    pub fn new(ledger: &'a Ledger, journal: Journal) -> Self {
        Self {
            ledger,
            journal,
            verdicts: Mutex::default(),
            position: OnceLock::new(),
            history: OnceLock::new(),
            filed_history: OnceLock::new(),
            left_history: OnceLock::new(),
            misplaced: OnceLock::new(),
        }
    }

    pub fn position(&self) -> &Position {
        self.position.get_or_init(|| {
            self.ledger
                .checkout
                .as_ref()
                .map(|checkout| checkout.position())
                .unwrap_or_default()
        })
    }

    pub fn is_git_in_progress(&self) -> bool {
        self.ledger
            .checkout
            .as_ref()
            .is_some_and(|checkout| checkout.is_in_progress())
    }

    /// Whether git may yet put the files back as they were, as `stash pop` or `switch -` would.
    pub fn has_way_back(&self) -> bool {
        let earlier = &self.journal.progress().position;
        let can_return = |checkout: &Checkout| checkout.can_return(self.position(), earlier);
        self.is_git_in_progress() || self.ledger.checkout.as_ref().is_some_and(can_return)
    }

    /// Whether `switch -` would put this file back as teamctl left it. So it is when the file was
    /// committed on another branch, and the checkout has returned to the one on which it was written.
    /// A branch that only has what this one had too is merely an older one.
    pub fn is_on_branch_left(&self, key: &str) -> bool {
        let history = self.left_history.get_or_init(|| {
            let earlier = &self.journal.progress().position;
            let checkout = self.ledger.checkout.as_ref();
            let left = checkout.and_then(|checkout| checkout.left_since(earlier));
            let other = left.filter(|left| Some(left) != self.position().commit.as_ref());
            self.history_behind(other.as_deref())
        });
        self.filed_entry(key)
            .and_then(|entry| self.journal.file(&entry))
            .is_some_and(|file| history.ends_with(&file) && !self.history().has(&file))
    }

    /// Whether the last write ended before it had replaced all its files.
    pub fn was_interrupted(&self) -> bool {
        let progress = self.journal.progress();
        let is_finished = Surveyed::load(&self.ledger.root)
            .is_some_and(|last| last.end == (progress.generation, progress.length));
        self.journal.exists() && progress.filed == progress.length && !is_finished
    }

    fn has_head_moved(&self) -> bool {
        self.position().commit != self.journal.progress().position.commit
    }

    fn history_behind(&self, commit: Option<&str>) -> History {
        let prefix = self
            .ledger
            .checkout
            .as_ref()
            .map(|checkout| checkout.prefix(&self.ledger.root));
        History::behind(
            &Git::at(&self.ledger.root),
            commit,
            &prefix.unwrap_or_default(),
        )
    }

    /// The states that the commits behind HEAD hold.
    pub fn history(&self) -> &History {
        self.history
            .get_or_init(|| self.history_behind(self.position().commit.as_deref()))
    }

    pub(super) fn filed_history(&self) -> &History {
        if !self.has_head_moved() {
            return self.history();
        }
        self.filed_history
            .get_or_init(|| self.history_behind(self.journal.progress().position.commit.as_deref()))
    }

    /// Each verdict that has been reached so far.
    pub fn verdicts(&self) -> BTreeMap<String, Arc<Verdict>> {
        self.verdicts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// `None` for a file that the journal does not know.
    pub fn verdict(&self, key: &str) -> Option<Arc<Verdict>> {
        self.journal.slot(key)?;
        let verdicts = || self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(verdict) = verdicts().get(key) {
            return Some(verdict.clone());
        }
        let verdict = Arc::new(self.compare(key).unwrap_or(Verdict::Unsound));
        Some(verdicts().entry(key.into()).or_insert(verdict).clone())
    }

    /// Whether a verdict that has been reached says that the files are behind.
    pub fn is_found_behind(&self, key: &str) -> bool {
        let verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        verdicts
            .get(key)
            .is_some_and(|verdict| verdict.lag().is_some())
    }

    pub fn compare_all(&self) {
        for entry in self
            .journal
            .slots()
            .filter_map(|(_, slot)| self.journal.entry(slot.offset))
        {
            self.verdict(layout::key(&entry.path));
        }
    }

    /// The state in which teamctl last left the file.
    pub fn filed_entry(&self, key: &str) -> Option<Entry> {
        self.journal
            .past(key)
            .find(|entry| entry.offset < self.journal.progress().filed)
    }

    pub fn overrule(&self, key: &str, verdict: Verdict) {
        self.verdicts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key.into(), Arc::new(verdict));
    }

    /// Whether `bytes` are what the journal last recorded at `path`, or it does not know the file.
    pub fn accepts(&self, path: &str, bytes: Option<&[u8]>) -> bool {
        let Some(slot) = self.journal.slot(layout::key(path)) else {
            return true;
        };
        slot.is_present && bytes.is_some_and(|bytes| journal::digest(path, bytes) == slot.digest)
    }

    fn misplaced(&self, key: &str) -> Option<&String> {
        let list = || {
            let paths = disk::list(&self.ledger.root, layout::REPORTS).unwrap_or_default();
            let nested = paths.into_iter().filter(|path| {
                path.matches('/').count() > 2 || layout::folder_status(path).is_none()
            });
            nested
                .map(|path| (layout::key(&path).to_owned(), path))
                .collect()
        };
        self.misplaced.get_or_init(list).get(key)
    }

    /// The bytes of each file that has this key. `None` if one cannot be read.
    fn copies(&self, key: &str, known: &Entry) -> Option<Vec<(String, Vec<u8>)>> {
        let mut reader = Reader::new(&self.ledger.root);
        let mut read = |paths: Vec<String>| {
            let bytes = |path: String| {
                Ok(reader
                    .bytes(&path, limits::FILE_BYTES)?
                    .map(|bytes| (path.clone(), bytes.to_vec())))
            };
            paths
                .into_iter()
                .map(bytes)
                .filter_map(std::io::Result::transpose)
                .collect::<std::io::Result<Vec<_>>>()
        };
        let mut paths = layout::places_of(key);
        if !paths.contains(&known.path) {
            paths.push(known.path.clone());
        }
        let copies = read(paths).ok()?;
        if copies.is_empty() && layout::is_id(key) {
            return read(self.misplaced(key).cloned().into_iter().collect()).ok();
        }
        Some(copies)
    }

    fn compare(&self, key: &str) -> Option<Verdict> {
        let latest = self.journal.past(key).next()?;
        let copies = self.copies(key, &latest)?;
        let is_present = latest.state == journal::State::Present;
        match &copies[..] {
            [] if !is_present => return Some(Verdict::InStep),
            [(path, bytes)] if self.accepts(path, Some(bytes)) => return Some(Verdict::InStep),
            _ => {}
        }
        let known = if is_present {
            Some(self.journal.file(&latest)?)
        } else {
            None
        };
        let left = self
            .filed_entry(key)
            .and_then(|entry| self.journal.file(&entry));
        let mut found = Vec::new();
        for (path, bytes) in copies {
            // A queue that lacks its last rows is more likely an earlier one.
            let may_be_torn = key != layout::QUEUE || !bytes.ends_with(b"|\n");
            let is_cut_short = may_be_torn
                && known
                    .iter()
                    .chain(&left)
                    .any(|whole| versions::is_cut_short(&bytes, whole));
            // A report that moves is replaced first and renamed second.
            let is_half_moved = known
                .as_ref()
                .is_some_and(|known| known.0 != path && known.1.as_bytes() == bytes)
                && (self.was_interrupted() || Surveyed::has_restarted(&self.ledger.root));
            let text = if is_cut_short || is_half_moved {
                None
            } else {
                Some(disk::decode(&path, &bytes).ok()?.to_owned())
            };
            found.push(Found {
                digest: journal::digest(&path, &bytes),
                path,
                text,
            });
        }
        let Some(known) = known else {
            return Some(self.compare_removed(found, left.as_ref()));
        };
        if found.is_empty() && self.was_deleted(&known) {
            return Some(Verdict::Accepted {
                path: None,
                used: 0,
            });
        }
        self.compare_known(key, known, left.as_ref(), found)
    }

    /// Under `ledger = "branch"` a commit that deletes a report only stops tracking it.
    fn was_deleted(&self, known: &File) -> bool {
        let is_tracked =
            self.ledger.settings.ledger == Layout::Tracked && layout::is_report(&known.0);
        is_tracked && self.has_head_moved() && self.history().has_deleted(known)
    }

    /// A file that teamctl removed stays removed, unless it has come back with new content.
    fn compare_removed(&self, found: Vec<Found>, left: Option<&File>) -> Verdict {
        if let Some(new) = found
            .iter()
            .find(|copy| copy.file().is_some_and(|file| !self.journal.has_had(&file)))
        {
            return Verdict::Ahead(new.path.clone());
        }
        Verdict::Behind(Box::new(Lag {
            found,
            stands: None,
            is_taken_back: left.is_none(),
            conflict: None,
        }))
    }

    fn compare_known(
        &self,
        key: &str,
        known: File,
        left: Option<&File>,
        found: Vec<Found>,
    ) -> Option<Verdict> {
        let settings = &self.ledger.settings;
        let mut is_taken_back = found.is_empty() && left.is_some();
        // The copies that add something to the known one, with what stands then.
        let mut news = Vec::new();
        let mut has_known = false;
        for copy in &found {
            let Some(file) = copy.file() else { continue };
            if file.0 == known.0 && splice::whole(&file.1) == splice::whole(&known.1) {
                has_known = true;
                continue;
            }
            let (versions, stands) = self.decide(key, &known, &file);
            is_taken_back |=
                left.is_none_or(|left| !self.is_made_on(&file, versions.base.as_ref(), left));
            match stands {
                Ok(Some(stands)) if stands == known => {}
                _ if versions.base.as_ref() != Some(&known)
                    && !versions::is_sound(&file, settings) =>
                {
                    return None;
                }
                _ => news.push((file, versions, stands)),
            }
        }
        let lag = |found, stands, conflict| {
            Some(Verdict::Behind(Box::new(Lag {
                found,
                stands: Some(stands),
                is_taken_back,
                conflict,
            })))
        };
        if news.len() > usize::from(!has_known) {
            let edited = news
                .into_iter()
                .map(|(file, versions, _)| (versions.base, file));
            return lag(found, self.unite_copies(key, known, edited)?, None);
        }
        match news.pop() {
            None if has_known && found.len() == 1 => Some(Verdict::Ahead(known.0)),
            None => lag(found, known, None),
            Some((file, _, Ok(stands))) if found.len() == 1 && stands.as_ref() == Some(&file) => {
                Some(Verdict::Ahead(file.0))
            }
            Some((_, _, Ok(stands))) => lag(found, stands?, None),
            Some((file, versions, Err(_)))
                if versions.base.is_none() && self.was_renamed(&known) =>
            {
                Some(Verdict::Ahead(file.0))
            }
            Some((_, versions, Err(error))) => lag(
                found,
                known,
                Some(Conflict {
                    why: error.message,
                    versions,
                }),
            ),
        }
    }

    /// Git brings a report back to a folder that it has left, and either copy may then be edited. A copy
    /// that has moved from its base is a true duplicate, which is for a person to settle.
    fn unite_copies(
        &self,
        key: &str,
        known: File,
        mut copies: impl Iterator<Item = (Option<File>, File)>,
    ) -> Option<File> {
        copies.try_fold(known, |united, (base, copy)| {
            let versions = Versions {
                base: Some(base.filter(|base| base.0 == copy.0)?),
                sides: [Some(united), Some(copy)],
            };
            let settings = &self.ledger.settings;
            versions::stands(key, versions, None, Incoming::Everything, settings).ok()?
        })
    }

    fn is_made_on(&self, file: &File, base: Option<&File>, left: &File) -> bool {
        let read = |file| versions::document(file, &self.ledger.settings);
        match (read(file), read(left)) {
            (Some(found), Some(left_report))
                if base != Some(file) || found.report().version != left_report.report().version =>
            {
                versions::grew_from(&found, &left_report)
            }
            _ => base == Some(left) || splice::whole(&file.1) == splice::whole(&left.1),
        }
    }

    /// Whether `merge` gave the known report a new id, because another had the same.
    fn was_renamed(&self, known: &File) -> bool {
        let read = |file: &File| versions::document(file, &self.ledger.settings);
        let Some(known) = read(known) else {
            return false;
        };
        let sibling = |id: ReportId| {
            layout::places(&id).find_map(|path| {
                Some((
                    path.clone(),
                    disk::read_file(&self.ledger.root, &path).ok()??,
                ))
            })
        };
        let siblings = (2..).map_while(|number| sibling(known.report().id.numbered(number)));
        siblings.filter_map(|file| read(&file)).any(|other| {
            versions::is_same_report(&known, &other) && versions::grew_from(&other, &known)
        })
    }
}
