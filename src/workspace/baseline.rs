//! What a checkout held before the work began, which is no part of it.

use super::Inspector;
use crate::{
    context::Context,
    format::{layout, record::Document},
    git::{
        head::Checkout,
        state::outside_ledger,
        status::{Dirty, Hashing},
    },
    model::{CommitId, Report, Result, Status},
    store::{
        repository::Repository,
        workplace::{Baseline, Fingerprint, Stamp, Workplace},
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    hash::{Hash, Hasher},
    path::Path,
    time::SystemTime,
};

/// Past these, a file is known only by its size and time.
const MOST_HASHED: usize = 500;
const HASHED_BYTES: u64 = 4 << 20;
/// Looking at this many files costs less than starting git.
const MOST_WALKED: usize = 300;

pub fn seconds_now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |time| time.as_secs())
}

/// Notes where a claim was made. `issue` is as it was before the claim.
pub fn note_claim(context: &Context, issue: &Report) -> Result<()> {
    let (Some(repository), Some(checkout)) = (context.repository(), &context.location.checkout)
    else {
        return Ok(());
    };
    // What an earlier holder left is still this issue's work, where it can be told from other edits.
    let goes_on = issue.status != Status::Open
        || issue.work.is_some()
        || !crate::workflow::scope::is_open(&issue.scope);
    if let Some((earlier, _)) = repository.occupied(&issue.id)
        && (earlier.started.is_some() || (goes_on && earlier.top == checkout.top))
    {
        return Ok(());
    }
    let workplace = Workplace {
        top: checkout.top.clone(),
        since: seconds_now(),
        bases: Vec::from_iter(checkout.head()),
        baseline: take(context, &repository, checkout)?,
        ..Workplace::default()
    };
    repository.keep_workplace(&issue.id, &workplace)
}

/// The project's files that are not committed now.
pub fn take(
    context: &Context,
    repository: &Repository<'_>,
    checkout: &Checkout,
) -> Result<Baseline> {
    let digest = digest(repository, checkout);
    if let Some(same) = digest.and_then(|digest| repository.last_baseline(digest)) {
        return Ok(same);
    }
    let inspector = Inspector::new(context, repository, checkout);
    let status = inspector.status(&outside_ledger(&repository.prefix))?;
    let baseline = fingerprints(repository, &inspector, checkout, status.dirty)?;
    if let Some(digest) = digest {
        repository.keep_last_baseline(digest, &baseline);
    }
    Ok(baseline)
}

/// Stands for all that decides a small project's baseline. Git would also read its index, which grows
/// with the ledger.
fn digest(repository: &Repository<'_>, checkout: &Checkout) -> Option<u64> {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    (&checkout.top, checkout.commit()?, checkout.index_time()).hash(&mut hasher);
    let project = checkout.top.join(&repository.prefix);
    let mut folders = vec![project.clone()];
    let mut room = MOST_WALKED;
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).ok()? {
            let entry = entry.ok()?;
            let name = entry.file_name();
            room = room.checked_sub(1)?;
            if name == ".git" || (folder == project && layout::is_own(name.to_str()?)) {
                continue;
            }
            if entry.file_type().ok()?.is_dir() {
                folders.push(entry.path());
            } else {
                (entry.path(), Stamp::of(&entry.path())).hash(&mut hasher);
            }
        }
    }
    Some(hasher.finish())
}

/// Tracked files are stored, so that a worker's edit can later be told from one that was there.
pub(super) fn fingerprints(
    repository: &Repository<'_>,
    inspector: &Inspector,
    checkout: &Checkout,
    dirty: BTreeMap<String, Dirty>,
) -> Result<Baseline> {
    let fingerprint = |path: &String| Fingerprint {
        stamp: Stamp::of(&checkout.top.join(path)),
        blob: None,
        is_stored: false,
    };
    let mut baseline: Baseline = dirty
        .keys()
        .filter(|path| !repository.is_own(path))
        .map(|path| (path.clone(), fingerprint(path)))
        .collect();
    let is_small = |path: &String| {
        let stamp = baseline.get(path).and_then(|file| file.stamp);
        stamp.is_some_and(|stamp| stamp.bytes <= HASHED_BYTES)
    };
    let small = dirty.iter().filter(|(path, _)| is_small(path));
    let (tracked, new): (Vec<_>, Vec<_>) = small.partition(|(_, file)| file.committed.is_some());
    for (files, hashing) in [(tracked, Hashing::Store), (new, Hashing::OnlyIds)] {
        if files.is_empty() {
            continue;
        }
        let files = files.into_iter().take(MOST_HASHED);
        let files = files.map(|(path, file)| (path, file.mode.as_deref()));
        // A file that cannot be read keeps its stamp.
        let hashed = repository.writing_objects(checkout, |git| {
            Ok(inspector.guard(git).hash_files(files, hashing))
        })?;
        for (path, blob) in hashed.unwrap_or_default() {
            baseline.entry(path).and_modify(|file| {
                file.is_stored = hashing == Hashing::Store && blob.is_some();
                file.blob = blob;
            });
        }
    }
    Ok(baseline)
}

/// The main checkout at one moment.
pub struct Glimpse {
    head: Option<CommitId>,
    dirty: Baseline,
}

impl Glimpse {
    pub fn of(context: &Context, repository: &Repository<'_>) -> Result<Self> {
        Ok(Self {
            head: repository.main.head(),
            dirty: take(context, repository, repository.main)?,
        })
    }

    /// The files that have changed by a later one, from the project's root.
    pub fn changed_by(&self, later: &Self, repository: &Repository<'_>) -> Result<Vec<String>> {
        let is_same = |path: &&String| match (self.dirty.get(*path), later.dirty.get(*path)) {
            (Some(old), Some(new)) => old.stamp == new.stamp,
            _ => false,
        };
        let dirty = self.dirty.keys().chain(later.dirty.keys());
        let mut paths: BTreeSet<String> = dirty.filter(|path| !is_same(path)).cloned().collect();
        if let (Some(old), Some(new)) = (&self.head, &later.head) {
            paths.extend(
                repository
                    .git()
                    .differences(old, new)?
                    .into_iter()
                    .map(|file| file.path),
            );
        }
        paths.retain(|path| !repository.is_own(path));
        Ok(paths
            .iter()
            .map(|path| repository.project_path(path))
            .collect())
    }

    /// The files that an issue names and that a worktree would lack, or have otherwise.
    pub fn uncommitted_inputs(
        &self,
        repository: &Repository<'_>,
        document: &Document,
    ) -> Result<Vec<String>> {
        let issue = document.report();
        let text = format!(
            "{} {} {}",
            issue.title,
            document.body().description(),
            issue.checks.join(" ")
        );
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
        let words = text
            .split(|c| !is_in_path(c))
            .map(|word| word.trim_end_matches('.'));
        let words = words.filter(|word| word.contains('.'));
        let named: BTreeSet<String> = issue
            .related_files
            .iter()
            .map(String::as_str)
            .chain(words)
            .map(|name| format!("{}{}", repository.prefix, name.trim_start_matches("./")))
            .filter(|path| {
                layout::is_contained(path.trim_end_matches('/')) && !repository.is_own(path)
            })
            .filter(|path| repository.main.top.join(path).exists())
            .collect();
        let is_named = |path: &&String| named.iter().any(|name| Path::new(path).starts_with(name));
        let mut missing: Vec<String> = self.dirty.keys().filter(is_named).cloned().collect();
        missing.extend(repository.git().ignored_among(named.iter())?);
        if !missing.is_empty() {
            let copied = super::preparing::files_to_copy(repository)?;
            missing.retain(|path| !copied.contains(path));
        }
        Ok(missing
            .iter()
            .map(|path| repository.project_path(path))
            .collect())
    }
}
