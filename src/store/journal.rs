//! Makes a set of file changes happen whole or not at all, across crashes.
//!
//! New texts are staged and synced first, so a full disk strikes before anything has changed. The
//! synced journal is the commit point. After it come only renames, each made once the file's bytes
//! have been seen to be those that were read. The same replay finishes a commit and recovers one.

use super::{
    disk::{self, At, Reader},
    parallel,
};
use crate::{
    format::layout,
    model::{Code, Result, limits},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::OnceLock,
};

const JOURNAL: &str = "journal.json";
const STAGED: &str = "staged-";
/// Files that are all written before any is synced share one flush. These two bound the open files.
const SYNC_RUN: usize = 48;
const SYNC_THREADS: usize = 4;

pub type Digest = u64;

pub fn digest(bytes: &[u8]) -> Digest {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// One file's change. A file that is created has no `from`, and one that is removed no `to`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub from: Option<(String, Digest)>,
    pub to: Option<(String, Digest)>,
}

impl Step {
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.from.iter().chain(&self.to).map(|(path, _)| path.as_str())
    }

    pub fn path(&self) -> &str {
        self.paths().last().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    Pending,
    /// Replaced in place, and not yet renamed into its new folder.
    ToMove,
    Done,
    /// Someone else has changed the file.
    Overtaken,
}

pub struct Journal<'a> {
    root: &'a Path,
    steps: Vec<Step>,
}

fn state(root: &Path, name: &str) -> PathBuf {
    root.join(layout::STATE).join(name)
}

fn digest_of(root: &Path, path: &str) -> Result<Option<Digest>> {
    Ok(Reader::new(root).bytes(path, limits::FILE_BYTES).at(&root.join(path))?.map(digest))
}

pub fn exists(root: &Path) -> bool {
    disk::exists(&state(root, JOURNAL)).unwrap_or(true)
}

impl<'a> Journal<'a> {
    /// Stages each step's text and reaches the commit point. On failure the ledger is untouched.
    pub fn write(root: &'a Path, steps: Vec<Step>, text: impl Fn(&str) -> &'a str + Sync) -> Result<Self> {
        let journal = Self { root, steps };
        disk::make_ignored_folder(root, layout::STATE)?;
        journal.make_folders()?;
        match journal.stage(text) {
            Ok(()) => Ok(journal),
            Err(error) => {
                let _ = discard(root);
                Err(error)
            }
        }
    }

    fn folders(&self) -> BTreeSet<&str> {
        self.steps.iter().flat_map(Step::paths).map(disk::parent).collect()
    }

    fn make_folders(&self) -> Result<()> {
        for folder in self.folders() {
            disk::make_folder(self.root, folder)?;
            // A rename that is bound to fail must not come after the commit point.
            disk::require_writable(&self.root.join(folder))?;
        }
        Ok(())
    }

    fn staged(&self, index: usize) -> PathBuf {
        state(self.root, &format!("{STAGED}{index}"))
    }

    fn stage(&self, text: impl Fn(&str) -> &'a str + Sync) -> Result<()> {
        let stage_run = |run: &[(usize, &Step)]| {
            let mut files = Vec::new();
            for (index, step) in run {
                let Some((to, _)) = &step.to else { continue };
                let mode = step
                    .from
                    .as_ref()
                    .and_then(|(from, _)| fs::metadata(self.root.join(from)).ok())
                    .map(|old| old.permissions());
                files.push((self.staged(*index), start_writing(&self.staged(*index), text(to).as_bytes(), mode)?));
            }
            files.iter().try_for_each(|(path, file)| file.sync_all().at(path))
        };
        let (steps, failure): (Vec<_>, _) = (self.steps.iter().enumerate().collect(), OnceLock::new());
        parallel::share(&steps, SYNC_RUN, steps.len().div_ceil(SYNC_RUN).min(SYNC_THREADS), |runs| {
            runs.take_while(|_| failure.get().is_none())
                .filter_map(|run| stage_run(run).err())
                .for_each(|error| _ = failure.set(error));
        });
        failure.into_inner().map_or(Ok(()), Err)?;
        let journal = state(self.root, JOURNAL);
        start_writing(&journal, &serde_json::to_vec(&self.steps).expect("steps are plain data"), None)?
            .sync_all()
            .at(&journal)?;
        disk::sync_folder(&self.root.join(layout::STATE))
    }

    /// The journal that a crash left. One that is cut short was never committed, and one that names
    /// anything but ledger files is not ours; both count as empty.
    pub fn load(root: &'a Path) -> Result<Self> {
        let (path, mut bytes) = (state(root, JOURNAL), Vec::new());
        if disk::metadata(&path)?.is_some_and(|found| found.is_file() && found.len() <= limits::FILE_BYTES as u64) {
            bytes = fs::read(&path).at(&path)?;
        }
        let steps: Vec<Step> = serde_json::from_slice(&bytes).unwrap_or_default();
        let is_ours = steps.iter().flat_map(Step::paths).all(layout::is_ledger_file);
        Ok(Self { root, steps: if is_ours { steps } else { vec![] } })
    }

    fn progress(&self, index: usize) -> Result<Progress> {
        let Step { from, to } = &self.steps[index];
        let holds = |path: &str, wanted: Digest| digest_of(self.root, path).map(|found| found == Some(wanted));
        let is_free = |path: &str| disk::exists(&self.root.join(path)).map(|exists| !exists);
        let is_staged = disk::metadata(&self.staged(index))?.is_some_and(|staged| staged.is_file());
        let when = |condition: bool, progress| if condition { progress } else { Progress::Overtaken };
        Ok(match (from, to) {
            (Some((from, _)), None) if is_free(from)? => Progress::Done,
            (Some((from, before)), None) => when(holds(from, *before)?, Progress::Pending),
            (None, Some((to, _))) if is_staged => when(is_free(to)?, Progress::Pending),
            (Some((from, before)), Some((to, _))) if is_staged => {
                when((from == to || is_free(to)?) && holds(from, *before)?, Progress::Pending)
            }
            (Some((from, _)), Some((to, after))) if from != to && !is_free(from)? => {
                when(is_free(to)? && holds(from, *after)?, Progress::ToMove)
            }
            _ => Progress::Done,
        })
    }

    /// Takes a step one file operation further.
    fn advance(&self, index: usize, progress: Progress) -> Result<Progress> {
        let step = &self.steps[index];
        let (first, last) = (self.root.join(step.paths().next().unwrap_or_default()), self.root.join(step.path()));
        match progress {
            Progress::Pending if step.to.is_none() => fs::remove_file(&first).at(&first).map(|()| Progress::Done),
            Progress::Pending => fs::rename(self.staged(index), &first)
                .at(&first)
                .map(|()| if first == last { Progress::Done } else { Progress::ToMove }),
            Progress::ToMove => fs::rename(&first, &last).at(&last).map(|()| Progress::Done),
            Progress::Done | Progress::Overtaken => Ok(progress),
        }
    }

    /// Where each step stands. If one is overtaken before any has begun, none is to be made.
    fn plan(&self) -> Result<Vec<Progress>> {
        let plan = (0..self.steps.len()).map(|index| self.progress(index)).collect::<Result<Vec<_>>>()?;
        let begun = plan.iter().any(|progress| matches!(progress, Progress::ToMove | Progress::Done));
        Ok(if !begun && plan.contains(&Progress::Overtaken) { vec![Progress::Overtaken; plan.len()] } else { plan })
    }

    /// Makes every step that can still be made, and gives the indexes of the others.
    fn replay(&self) -> Result<Vec<usize>> {
        let mut left = Vec::new();
        for (index, planned) in self.plan()?.into_iter().enumerate() {
            // The first step was looked at a moment ago; later ones may have changed since.
            let mut progress = if planned == Progress::Pending && index > 0 { self.progress(index)? } else { planned };
            while matches!(progress, Progress::Pending | Progress::ToMove) {
                progress = self.advance(index, progress)?;
            }
            left.extend((progress == Progress::Overtaken).then_some(index));
        }
        self.folders().into_iter().try_for_each(|folder| disk::sync_folder(&self.root.join(folder)))?;
        Ok(left)
    }

    /// Finishes the commit that was just written.
    pub fn finish(self) -> Result<()> {
        let left = self.replay().map_err(|mut error| {
            error.hint = "the change is committed, and the next teamctl command finishes it; check with `teamctl report list` before you repeat it".into();
            error
        })?;
        if left.is_empty() {
            // A journal that stays behind replays as done, so this cannot fail the commit.
            let _ = fs::remove_file(state(self.root, JOURNAL));
            return Ok(());
        }
        let changed = left
            .iter()
            .find(|index| self.progress(**index).is_ok_and(|now| now == Progress::Overtaken))
            .unwrap_or(&left[0]);
        let message = format!("{} was changed by something else during this write", self.steps[*changed].path());
        discard(self.root)?;
        match left.len() == self.steps.len() {
            true => Code::ChangedMeanwhile.fail(format!("{message}, so nothing was written"), "repeat the command"),
            false => Code::ChangedMeanwhile
                .fail(format!("{message}, and was left as it is"), "run `teamctl validate` to see what is out of step"),
        }
    }

    /// Finishes a commit that a crash interrupted. Text that can no longer be applied is set aside,
    /// and the remarks say where.
    pub fn recover(self) -> Result<Vec<String>> {
        disk::make_folder(self.root, layout::STATE)?;
        self.make_folders()?;
        let mut remarks = Vec::new();
        for index in self.replay()? {
            let Some((path, after)) = self.steps[index].to.as_ref().filter(|_| self.staged(index).is_file()) else {
                continue;
            };
            let aside = format!("unapplied-{after:016x}.txt");
            fs::rename(self.staged(index), state(self.root, &aside)).at(&self.staged(index))?;
            remarks.push(format!("an interrupted write to {path} was not applied, as files have changed since; its text is in {}/{aside}", layout::STATE));
        }
        discard(self.root)?;
        Ok(remarks)
    }

    /// What the files will hold once recovered, for a reader that cannot write.
    pub fn overlay(&self) -> Result<BTreeMap<String, Option<String>>> {
        let mut overlay = BTreeMap::new();
        for (index, (step, progress)) in self.steps.iter().zip(self.plan()?).enumerate() {
            let source = match progress {
                Progress::Pending => format!("{}/{STAGED}{index}", layout::STATE),
                Progress::ToMove => step.paths().next().unwrap_or_default().to_owned(),
                Progress::Done | Progress::Overtaken => continue,
            };
            overlay.extend(step.from.iter().map(|(from, _)| (from.clone(), None)));
            if let Some((to, _)) = &step.to {
                overlay.insert(to.clone(), disk::read_file(self.root, &source)?);
            }
        }
        Ok(overlay)
    }
}

/// Writes a new file and sets it on its way to the disk. It is not there until it has been synced.
fn start_writing(path: &Path, bytes: &[u8], mode: Option<fs::Permissions>) -> Result<fs::File> {
    let create = || disk::options().write(true).create_new(true).open(path);
    let write = || {
        // A crash before the commit point leaves staged files behind.
        let mut file = create().or_else(|error| fs::remove_file(path).map_err(|_| error).and_then(|()| create()))?;
        mode.map_or(Ok(()), |mode| file.set_permissions(mode))?;
        file.write_all(bytes)?;
        // On Linux this advice starts the writing back, and keeps pages that are still being written.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&file, 0, None, rustix::fs::Advice::DontNeed);
        std::io::Result::Ok(file)
    };
    write().at(path)
}

/// Removes the journal and then what it staged. In the other order its steps would look done.
fn discard(root: &Path) -> Result<()> {
    let journal = state(root, JOURNAL);
    if exists(root) {
        fs::remove_file(&journal).at(&journal)?;
    }
    let staged = format!("{}/{STAGED}", layout::STATE);
    disk::list(root, layout::STATE)?
        .iter()
        .filter(|path| path.starts_with(&staged))
        .try_for_each(|path| fs::remove_file(root.join(path)).at(&root.join(path)))
}

#[cfg(test)]
mod tests;
