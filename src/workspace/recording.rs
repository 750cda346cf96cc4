//! Making commits of an issue's work, without touching the checkout's index, branch or files.

use super::{
    bounds::Left,
    changes::{Changes, File},
    some_of,
};
use crate::{
    context::Context,
    format::splice,
    git::{status::Hashing, trees::Contents},
    model::{Code, CommitId, Report, Result, Work},
    store::{
        repository::Repository,
        workplace::{Fingerprint, Recorded, Stamp},
    },
    wording::{Suggestion, workspace as say},
    workflow::scope::{self, Scope},
};

pub struct Recording {
    pub changes: Changes,
    /// `None` if nothing has changed.
    pub work: Option<Work>,
}

impl Changes {
    /// Refuses work that would be judged without a part of it.
    pub fn require_whole(&self, repository: &Repository<'_>, issue: &Report) -> Result<()> {
        let named = |paths: &[(&String, &Left)]| {
            let describe =
                |(path, left): &(&String, &Left)| left.describe(&repository.project_path(path));
            some_of(paths.iter().map(describe))
        };
        let is_excluded = |(_, left): &(&String, &Left)| **left == Left::Excluded;
        let excluded: Vec<_> = self.left().filter(is_excluded).collect();
        if !excluded.is_empty() {
            let widen = Suggestion::to("edit").id(issue.handle());
            let widen = widen.option("scope", "GLOB").option("as", "main");
            let hint = if self.is_own {
                say::undo_or_widen(widen)
            } else {
                say::undo_or_name_yours(widen)
            };
            let error = Code::OutOfScope.error(say::scope_excludes(named(&excluded)), hint);
            return Err(error.blaming_the_work());
        }
        let is_taken = |path: &String| self.files.get(path).is_some_and(|f| f.left.is_none());
        let came_with_work = |path: &String| {
            let mut commits = self.commits.iter();
            commits.any(|files| files.contains(path) && files.iter().any(is_taken))
        };
        let is_stray = |(path, left): &(&String, &Left)| match left {
            Left::Outside(holder) => self.is_own || (holder.is_none() && came_with_work(path)),
            _ => false,
        };
        let strays: Vec<_> = self.left().filter(is_stray).collect();
        if !strays.is_empty() {
            let widen = Suggestion::to("edit").id(issue.handle());
            let widen = widen.option("scope", "GLOB").option("as", "main");
            let hint = if self.is_own {
                say::undo_or_widen(widen)
            } else {
                say::name_yours_or_widen(widen)
            };
            let error = Code::OutOfScope.error(say::outside_the_scope(named(&strays)), hint);
            return Err(error.blaming_the_work());
        }
        let in_submodule = |(_, left): &(&String, &Left)| self.is_own && **left == Left::Submodule;
        let submodules: Vec<_> = self.left().filter(in_submodule).collect();
        if !submodules.is_empty() {
            let message = say::cannot_be_recorded(named(&submodules));
            let error = Code::Forbidden.error(message, say::push_the_submodule());
            return Err(error.blaming_the_work());
        }
        let has_markers = |path: &&String| {
            let text = std::fs::read(self.checkout.top.join(path)).unwrap_or_default();
            splice::has_conflict(&String::from_utf8_lossy(&text))
        };
        let conflicts = self.workplace.started.iter().flat_map(|it| &it.conflicts);
        let unsettled: Vec<_> = conflicts.filter(has_markers).collect();
        if !unsettled.is_empty() {
            let message = say::markers_remain(some_of(unsettled));
            let error = Code::MergeConflict.error(message, say::settle_the_markers());
            return Err(error.blaming_the_work());
        }
        Ok(())
    }

    /// What the worker should hear of: new files that no scope asked for, and what stays behind.
    pub fn remarks(&self, repository: &Repository<'_>, issue: &Report) -> Vec<String> {
        let new = self.taken().filter(|(_, file)| file.before.is_none());
        let new: Vec<_> = new.map(|(path, _)| repository.project_path(path)).collect();
        let is_told = |(_, left): &(&String, &Left)| match left {
            Left::NotTheWorkers | Left::Outside(Some(_)) => false,
            Left::Own => self.is_own,
            _ => true,
        };
        let describe =
            |(path, left): (&String, &Left)| left.describe(&repository.project_path(path));
        let left: Vec<_> = self.left().filter(is_told).map(describe).collect();
        let mut remarks = vec![];
        if scope::is_open(&issue.scope) && !new.is_empty() {
            remarks.push(say::takes_new_files(some_of(new)));
        }
        if !left.is_empty() {
            remarks.push(say::not_in_the_work(some_of(left)));
        }
        if self.workplace.started.is_some() && self.taken().next().is_none() {
            remarks.push(say::nothing_changed_in(self.checkout.top.display()));
        }
        remarks
    }

    /// Commits for the files that `is_wanted` picks. Where the worker has committed a part, that part
    /// is the tip's parent.
    pub fn commit(
        &self,
        context: &Context,
        repository: &Repository<'_>,
        message: &str,
        is_wanted: fn(&File) -> bool,
    ) -> Result<Option<Work>> {
        let files: Vec<_> = self.files.iter().filter(|(_, f)| is_wanted(f)).collect();
        let (Some(head), Some(fork), false) = (&self.head, &self.fork, files.is_empty()) else {
            return Ok(None);
        };
        let has_commits = files.iter().any(|(_, file)| file.committed.is_some());
        let fork = if self.is_own || has_commits {
            fork
        } else {
            head
        };
        let dirty = files.iter().filter_map(|(path, file)| {
            let mode = file.now.as_ref().map(|blob| &*blob.mode);
            file.dirty.as_ref().map(|_| (*path, mode))
        });
        self.inspector
            .require_unfiltered(dirty.clone().map(|(path, _)| path))?;
        repository.writing_objects(&self.checkout, |git| {
            let git = self.inspector.guard(git);
            let commit = |parent: &CommitId, contents: &Contents, message: &str| {
                git.commit_contents(parent, contents, message, context.now())
            };
            let mut since_fork = git.differences(fork, head)?;
            let mut before = Contents::new();
            let mut committed = Contents::new();
            for (path, file) in &files {
                let at = since_fork.binary_search_by(|other| other.path.cmp(path));
                let at_fork = match at {
                    Ok(at) => since_fork.remove(at).old,
                    Err(_) => file.dirty.as_ref().and_then(|it| it.committed.clone()),
                };
                if file.before != at_fork {
                    before.insert((*path).clone(), file.before.clone());
                }
                if let Some(blob) = &file.committed {
                    committed.insert((*path).clone(), blob.clone());
                }
            }
            let is_all_work = since_fork.is_empty() && before.is_empty();
            if !self.is_own {
                before.extend(since_fork.into_iter().map(|file| (file.path, file.new)));
            }
            let base = commit(fork, &before, "What was there before the work")?;
            let middle = match has_commits && is_all_work {
                true => head.clone(),
                false => commit(&base, &committed, "What was committed of the work")?,
            };
            let tip = commit(&middle, &git.hash_files(dirty, Hashing::Store)?, message)?;
            Ok(Some(Work { base, tip }))
        })
    }

    pub fn record(
        self,
        context: &Context,
        repository: &Repository<'_>,
        issue: &Report,
    ) -> Result<Recording> {
        let message = format!("The work of {}", issue.id);
        let work = match context.dry_run {
            true => None,
            false => self.commit(context, repository, &message, |file| file.left.is_none())?,
        };
        Ok(Recording {
            changes: self,
            work,
        })
    }
}

impl Recording {
    /// From the project's root.
    pub fn files(&self, repository: &Repository<'_>) -> Vec<String> {
        let taken = self.changes.taken();
        taken
            .map(|(path, _)| repository.project_path(path))
            .collect()
    }

    /// The main checkout's commit, if all of the work is committed there.
    pub fn landed(&self, repository: &Repository<'_>) -> Option<&CommitId> {
        let is_landed = self.work.is_some()
            && self.changes.checkout.top == repository.main.top
            && self.changes.taken().all(|(_, file)| file.dirty.is_none());
        self.changes.head.as_ref().filter(|_| is_landed)
    }

    /// Keeps git from collecting the work. It comes just before the ledger names the work, so that
    /// no crash leaves a report whose work no ref reaches.
    pub fn anchor(
        &self,
        context: &Context,
        repository: &Repository<'_>,
        issue: &Report,
    ) -> Result<()> {
        let is_wanted = !context.dry_run && repository.is_writable();
        let Some(work) = self.work.as_ref().filter(|_| is_wanted) else {
            return Ok(());
        };
        // Until then the report names the work that a touch-up replaces.
        if let Some(replaced) = issue.work.as_ref().filter(|_| issue.awaits_verification()) {
            repository.save(&issue.id, replaced)?;
        }
        repository.point(&repository.work_ref(&issue.id), &work.tip)
    }

    /// Once the ledger names the work: notes where it was made.
    pub fn keep(
        &self,
        context: &Context,
        repository: &Repository<'_>,
        issue: &Report,
    ) -> Result<()> {
        if context.dry_run {
            return Ok(());
        }
        let changes = &self.changes;
        let mut workplace = changes.workplace.clone();
        workplace.left_by_worker = Some(changes.taken().map(|(path, _)| path.clone()).collect());
        workplace.recorded = None;
        if let (Some(work), Some(head)) = (&self.work, &changes.head) {
            workplace.recorded = Some(Recorded {
                work: work.tip.clone(),
                branch: changes.branch.clone(),
                head: head.clone(),
            });
        }
        repository.keep_workplace(&issue.id, &workplace)?;
        if self.work.is_some() && !changes.is_own {
            self.tell_the_others(context, repository)?;
        }
        Ok(())
    }

    /// Adds the work to the baseline of each other claim in the checkout, which must not take it too.
    fn tell_the_others(&self, context: &Context, repository: &Repository<'_>) -> Result<()> {
        let top = &self.changes.checkout.top;
        let others = context.read()?.taken_issues()?;
        for other in others {
            let theirs = repository.workplace(&other.id);
            let Some(mut theirs) = theirs.filter(|theirs| theirs.top == *top) else {
                continue;
            };
            let scope = Scope::new(&other.scope);
            for (path, file) in self.changes.taken() {
                if !scope.covers(&repository.project_path(path)) {
                    let fingerprint = Fingerprint {
                        stamp: Stamp::of(&top.join(path)),
                        blob: file.now.clone(),
                        is_stored: file.now.is_some(),
                    };
                    theirs.baseline.insert(path.clone(), fingerprint);
                }
            }
            repository.keep_workplace(&other.id, &theirs)?;
        }
        Ok(())
    }
}
