//! How staged changes become real: one append to the journal and one sync, and then the files.
//!
//! While git may still put the files back as they were, they are left alone, and the write goes to
//! the journal only.

use super::{
    Ledger, View,
    comparison::Verdict,
    disk::{self, At},
    journal::{self, Appender, Digest},
    recorder::{Recorder, Shared, Task},
    spare, state,
    survey::Survey,
};
use crate::{
    format::layout,
    model::{Code, Identity, Result},
    wording::{Suggestion, store as say},
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::Path,
    sync::Arc,
};

/// When files that are behind the journal are written.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Filing {
    /// Unless that would bar git's way back.
    #[default]
    WhenSafe,
    Now,
    /// The report with this key and the queue now. The others wait, if a report is among them.
    Only(String),
}

/// A transaction's finished changes.
#[derive(Default)]
pub struct Changes {
    /// Each path that changes, with its text, or `None` if it goes.
    pub(super) files: BTreeMap<String, Option<String>>,
    /// What each of those paths held when it was read.
    pub(super) read: HashMap<String, Option<Digest>>,
    /// The new version of each report on which the actor took a step.
    pub(super) steps: HashMap<String, u64>,
    pub(super) actor: Option<Identity>,
    pub(super) filing: Filing,
    pub(super) shared: BTreeMap<String, Shared>,
    /// Paths of files to record although nothing changes them.
    pub(super) met: Vec<String>,
}

impl Changes {
    pub fn files(&self) -> impl Iterator<Item = (&String, &Option<String>)> {
        self.files.iter()
    }

    /// Notes that the ledger's branch now holds these files. Those that this commit does not write were
    /// read before the push, and may have changed since.
    pub fn mark_shared(&mut self, pushed: &BTreeMap<String, Option<String>>) {
        for (path, text) in pushed
            .iter()
            .filter_map(|(path, text)| Some((path, text.as_ref()?)))
        {
            let is_written = self.files.contains_key(path);
            let shared = if is_written {
                Shared::Result
            } else {
                Shared::Other((path.clone(), text.clone()))
            };
            self.shared.insert(layout::key(path).into(), shared);
            self.met.push(path.clone());
        }
    }

    /// Takes the lock again. If any of the files has changed since, nothing is written.
    pub fn commit(self, ledger: &Ledger) -> Result<()> {
        let (view, survey) = View::exclusive(ledger)?;
        self.write(&view, &survey)
    }

    fn require_unchanged(&self, view: &View<'_>) -> Result<()> {
        for (path, read) in &self.read {
            if view
                .text(path)?
                .map(|text| journal::digest(path, text.as_bytes()))
                != *read
            {
                let message = say::changed_meanwhile(path);
                return Code::ChangedMeanwhile.fail(message, say::repeat());
            }
        }
        Ok(())
    }

    /// A rename that is bound to fail must not come after the commit point.
    fn require_writable(&self, root: &Path) -> Result<()> {
        let folders: BTreeSet<&str> = self.files.keys().map(|path| disk::parent(path)).collect();
        for folder in folders {
            disk::make_folder(root, folder)?;
            disk::require_writable(&root.join(folder))?;
        }
        Ok(())
    }

    fn tasks<'a>(
        &'a self,
        survey: &'a Survey,
        verdicts: &'a BTreeMap<String, Arc<Verdict>>,
    ) -> BTreeMap<&'a str, Task<'a>> {
        let mut tasks: BTreeMap<&str, Task<'_>> = BTreeMap::new();
        for (path, text) in &self.files {
            tasks
                .entry(layout::key(path))
                .or_default()
                .staged
                .push((path, text.as_deref()));
        }
        for path in self.met.iter().chain(&survey.unknown) {
            tasks.entry(layout::key(path)).or_default().met.push(path);
        }
        for (key, shared) in &self.shared {
            tasks.entry(key).or_default().shared = Some(shared);
        }
        for (key, verdict) in verdicts {
            if tasks.contains_key(&**key)
                || !matches!(**verdict, Verdict::InStep | Verdict::Unsound)
            {
                tasks.entry(key).or_default().verdict = Some(verdict);
            }
        }
        for (key, version) in &self.steps {
            tasks.entry(key).or_default().step = Some(*version);
        }
        tasks
    }

    /// `view` must hold the write lock, and have nothing staged.
    pub(super) fn write(&self, view: &View<'_>, survey: &Survey) -> Result<()> {
        let root = &view.ledger.root;
        let comparison = &view.comparison;
        self.require_unchanged(view)?;
        for path in self.files.keys().chain(&self.met) {
            comparison.verdict(layout::key(path));
        }
        let verdicts = comparison.verdicts();
        let is_held = match &self.filing {
            Filing::WhenSafe => view.is_held(),
            Filing::Now => false,
            Filing::Only(only) => verdicts
                .iter()
                .any(|(key, verdict)| key != only && layout::is_id(key) && verdict.lag().is_some()),
        };
        let is_named = |key: &str| matches!(&self.filing, Filing::Only(only) if key == only || key == layout::QUEUE);
        let is_filed = |key: &str| !is_held || is_named(key);
        if !is_held {
            self.require_writable(root)?;
        }

        state::make_private_folder(root, layout::STATE)?;
        let mut appender =
            Appender::open(&comparison.journal, |remark| view.ledger.remark(remark))?;
        let mut replacements = Vec::new();
        for (key, mut task) in self.tasks(survey, &verdicts) {
            let conflict = task
                .verdict
                .and_then(Verdict::lag)
                .and_then(|lag| lag.conflict.as_ref());
            match conflict {
                Some(_) if task.staged.is_empty() => continue,
                Some(conflict) if !is_held && !is_named(key) => return Err(conflict.error(key)),
                // The journal keeps the queue only as the checkout had it: its rows follow from the reports.
                _ if key == layout::QUEUE && !is_filed(key) => continue,
                _ => {}
            }
            task.is_filed = is_filed(key);
            let replacement = Recorder::new(comparison, &mut appender, key).record(&task)?;
            if is_filed(key) {
                replacements.extend(replacement.map(|replacement| (key, replacement)));
            }
        }
        let progress = comparison.journal.progress();
        // Files that are only brought back add no entry, but the way back starts from here.
        let has_moved = !replacements.is_empty() && *comparison.position() != progress.position;
        let catches_up = !is_held && (progress.filed != progress.length || has_moved);
        let end = if appender.is_empty() && !catches_up {
            drop(appender);
            (progress.generation, progress.length)
        } else {
            let filed = if is_held {
                None
            } else {
                Some(comparison.position().clone())
            };
            appender.commit(
                root,
                journal::Commit {
                    actor: self.actor.clone(),
                    filed,
                },
            )?
        };
        if let Some(checkout) = &view.ledger.checkout {
            spare::keep(checkout, root);
        }

        // The protocol's order: reports, then the roster, then the queue.
        replacements.sort_by_key(|(key, _)| (*key == layout::QUEUE, *key == layout::ROSTER));
        match replacements
            .iter()
            .try_for_each(|(_, replacement)| replacement.make(root))
        {
            Ok(()) if is_held => {}
            Ok(()) => {
                survey.finish(root, end);
                view.catch_up();
                let is_brought_back = |verdict: &&Arc<Verdict>| {
                    verdict
                        .lag()
                        .is_some_and(|lag| lag.is_taken_back && lag.conflict.is_none())
                };
                let count = verdicts.values().filter(is_brought_back).count();
                if count > 0 && self.filing == Filing::WhenSafe {
                    view.ledger
                        .remark(say::brought_back(crate::wording::model::files(count)));
                }
            }
            Err(error) if self.filing == Filing::WhenSafe => view
                .ledger
                .remark(say::not_yet_in_files(error, Suggestion::to("restore"))),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// For files that git is in the middle of merging. The journal meets them once they are settled.
    pub(super) fn write_past_journal(&self, view: &View<'_>) -> Result<()> {
        let root = &view.ledger.root;
        self.require_unchanged(view)?;
        self.require_writable(root)?;
        for (path, text) in &self.files {
            text.iter()
                .try_for_each(|text| disk::replace(root, path, text))?;
        }
        let mut removed = self
            .files
            .iter()
            .filter(|(path, text)| text.is_none() && root.join(path).exists());
        removed.try_for_each(|(path, _)| fs::remove_file(root.join(path)).at(&root.join(path)))
    }
}
