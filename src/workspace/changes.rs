//! What has changed where an issue is worked on, and which of it is the issue's work. Paths are from
//! the top of the repository.

use super::{
    Inspector,
    bounds::{Bounds, Left},
};
use crate::{
    context::Context,
    format::record::Document,
    git::{
        Git,
        head::Checkout,
        litter::is_committed_litter,
        state::{State, outside_ledger},
        status::{Dirty, Hashing, is_repository},
        trees::{Blob, Difference},
    },
    model::{CommitId, Origin, ReportId, Result, Work},
    query::copies::Copies,
    store::{
        repository::{Repository, WORK_TRAILER},
        workplace::{Stamp, Workplace},
    },
};
use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path},
};

#[derive(Clone, Debug, Default)]
pub struct File {
    /// What it held before the work.
    pub before: Option<Blob>,
    /// What the checkout's commit has, if the worker has committed it.
    pub committed: Option<Option<Blob>>,
    pub dirty: Option<Dirty>,
    pub now: Option<Blob>,
    pub left: Option<Left>,
}

pub struct Changes {
    pub checkout: Checkout,
    pub workplace: Workplace,
    /// Whether nobody else works in the checkout.
    pub is_own: bool,
    pub branch: Option<String>,
    /// The checkout's commit, and the one from which the work counts. `None` before the first commit.
    pub head: Option<CommitId>,
    pub fork: Option<CommitId>,
    pub files: BTreeMap<String, File>,
    /// In a shared checkout: the files of each commit since the claim.
    pub commits: Vec<Vec<String>>,
    /// In the worker's own: what git ignores there, and the repositories that were made in it.
    pub ignored: Vec<String>,
    pub repositories: Vec<String>,
    /// As evidence names it.
    pub state: State,
    pub(super) inspector: Inspector,
}

/// Where the issue's work is: the caller's worktree, or else where it was started or claimed.
pub fn checkout_of(
    context: &Context,
    repository: &Repository<'_>,
    id: &ReportId,
) -> Option<Checkout> {
    let caller = context.location.checkout.as_ref()?;
    let is_teamctls = || {
        let folder = repository.worktrees().canonicalize();
        folder.is_ok_and(|folder| caller.top.starts_with(folder))
    };
    match repository.occupied(id) {
        Some((_, there)) if caller.top == repository.main.top || is_teamctls() => Some(there),
        _ if caller.is_linked() => repository.main.worktree_at(&caller.top),
        _ => Some(caller.clone()),
    }
}

impl Changes {
    /// `named` are the files that the worker says are the work, which only a shared checkout needs told.
    pub fn find(
        context: &Context,
        repository: &Repository<'_>,
        checkout: Checkout,
        document: &Document,
        named: Option<&[String]>,
    ) -> Result<Self> {
        let issue = document.report();
        let active = context.read()?.taken_issues()?;
        let inspector = Inspector::new(context, repository, &checkout);
        let workplace = match repository.workplace(&issue.id) {
            Some(workplace) if workplace.top == checkout.top => workplace,
            // It was claimed elsewhere, so what is not committed here is the user's own.
            Some(_) if checkout.top == repository.main.top => Workplace {
                baseline: super::baseline::take(context, repository, &checkout)?,
                ..unclaimed_workplace(&inspector.git, &checkout, document)
            },
            _ => unclaimed_workplace(&inspector.git, &checkout, document),
        };
        let is_company = |id: &ReportId| {
            let theirs = || repository.workplace(id);
            *id != issue.id && theirs().is_some_and(|theirs| theirs.top == checkout.top)
        };
        let is_own = workplace.started.is_some()
            || (checkout.top != repository.main.top
                && !active.iter().any(|other| is_company(&other.id)));
        let status = inspector.status(&if is_own {
            vec!["--ignored=matching".into()]
        } else {
            outside_ledger(&repository.prefix)
        })?;
        let mut changes = Self {
            state: State::of(&status, &repository.prefix),
            checkout,
            workplace,
            is_own,
            branch: status.branch,
            fork: status.commit.clone(),
            head: status.commit,
            files: BTreeMap::new(),
            commits: vec![],
            ignored: status.ignored,
            repositories: vec![],
            inspector,
        };
        changes.add_committed(repository)?;
        changes.add_dirty(status.dirty);
        changes.open_nested_repositories()?;
        let bounds = Bounds::new(repository, issue, &active);
        changes.sort_out(repository, &bounds, named.filter(|_| !is_own))?;
        Ok(changes)
    }

    pub fn taken(&self) -> impl Iterator<Item = (&String, &File)> + Clone {
        self.files.iter().filter(|(_, file)| file.left.is_none())
    }

    pub fn left(&self) -> impl Iterator<Item = (&String, &Left)> + Clone {
        let files = self.files.iter();
        files.filter_map(|(path, file)| Some((path, file.left.as_ref()?)))
    }

    fn add_committed(&mut self, repository: &Repository<'_>) -> Result<()> {
        let git = &self.inspector.git;
        let mut bases = self.workplace.bases.clone();
        let Some(head) = self.head.clone().filter(|head| bases.first() != Some(head)) else {
            return Ok(());
        };
        if self.checkout.top != repository.main.top {
            // What the main checkout has is not this worker's, even after a rebase.
            bases.extend(repository.main.head());
        }
        let fork = |bases: &[CommitId]| {
            let commits = [&head].into_iter().chain(bases).map(|commit| &**commit);
            git.id(&["merge-base"]
                .into_iter()
                .chain(commits)
                .collect::<Vec<_>>())
        };
        let fork = fork(&bases).or_else(|_| {
            bases.retain(|base| git.has_commit(base));
            fork(&bases)
        });
        let Ok(fork) = fork else {
            return Ok(());
        };
        let fork = self.rewritten_base(&fork, &head)?.unwrap_or(fork);
        let mut differences = git.differences(&fork, &head)?;
        if !self.is_own {
            self.commits = self.commits_since_claim(repository, &fork)?;
            let touched: std::collections::HashSet<_> = self.commits.iter().flatten().collect();
            differences.retain(|difference| touched.contains(&difference.path));
        }
        differences
            .retain(|it| it.old.is_some() || !is_committed_litter(&self.checkout.top, &it.path));
        for Difference { path, old, new } in differences {
            let file = File {
                before: old,
                committed: Some(new.clone()),
                now: new,
                ..File::default()
            };
            self.files.insert(path, file);
        }
        self.fork = Some(fork);
        Ok(())
    }

    /// The commit at which the work began, if the worker has amended it and so hidden it from git.
    fn rewritten_base(&self, fork: &CommitId, head: &CommitId) -> Result<Option<CommitId>> {
        let git = &self.inspector.git;
        let Some(base) = self
            .workplace
            .bases
            .first()
            .filter(|base| self.is_own && *base != fork)
        else {
            return Ok(None);
        };
        if !git.is_ancestor(fork, base) {
            return Ok(None);
        }
        let hidden = Work {
            base: fork.clone(),
            tip: base.clone(),
        };
        let found = Copies::of(git, &hidden, &[])?.is_partly_in(head)?;
        Ok(found.then(|| base.clone()))
    }

    /// Merges, older commits that a pull or a switch brought, and other issues' landings are left out.
    fn commits_since_claim(
        &self,
        repository: &Repository<'_>,
        fork: &CommitId,
    ) -> Result<Vec<Vec<String>>> {
        let git = &self.inspector.git;
        let since = format!("--max-age={}", self.workplace.since);
        let landings = format!("--grep=^{WORK_TRAILER}");
        let range = format!("{fork}..HEAD");
        let own = ["--first-parent", "--no-merges", "--invert-grep"];
        let commits = git.commits(&[&own[..], &[&landings, &since, &range]].concat(), &[])?;
        let each = git.differences_of_each(&commits, None, &outside_ledger(&repository.prefix))?;
        let paths = |differences: Vec<Difference>| differences.into_iter().map(|file| file.path);
        Ok(each
            .into_iter()
            .map(|(_, differences)| paths(differences).collect())
            .collect())
    }

    fn add_dirty(&mut self, dirty: BTreeMap<String, Dirty>) {
        for (path, dirty) in dirty {
            let file = self.files.entry(path).or_insert_with(|| File {
                before: dirty.committed.clone(),
                ..File::default()
            });
            file.dirty = Some(dirty);
        }
    }

    /// A scaffolder's repository would be committed as a bare pointer, so its files stand for it.
    fn open_nested_repositories(&mut self) -> Result<()> {
        let top = &self.checkout.top;
        let is_new_repository = |(path, file): &(&String, &File)| {
            let was_there = self.workplace.baseline.contains_key(*path);
            file.before.is_none() && !was_there && is_repository(&top.join(path))
        };
        let found = self.files.iter().filter(is_new_repository);
        let found: Vec<String> = found.map(|(path, _)| path.clone()).collect();
        if found.is_empty() {
            return Ok(());
        }
        let submodules = self.inspector.git.submodules();
        for path in found {
            let folder = path.trim_end_matches('/');
            if submodules.contains(&path) || top.join(folder).is_symlink() {
                continue;
            }
            self.files.remove(&path);
            self.repositories.push(format!("{folder}/.git"));
            // Another worktree of the project holds somebody else's work.
            if self.checkout.worktree_at(&top.join(folder)).is_some() {
                continue;
            }
            for inner in self.inspector.git.files_of_nested(folder)? {
                let file = self.files.entry(inner).or_default();
                file.dirty.get_or_insert_default();
            }
        }
        Ok(())
    }

    /// Decides of each file whether it is work, and forgets those that have not really changed.
    fn sort_out(
        &mut self,
        repository: &Repository<'_>,
        bounds: &Bounds<'_>,
        named: Option<&[String]>,
    ) -> Result<()> {
        let is_named = |path: &str| {
            let path = repository.project_path(path);
            named.map(|named| named.iter().any(|name| Path::new(&path).starts_with(name)))
        };
        let visited = self.workplace.left_by_worker.as_ref();
        for (path, file) in &mut self.files {
            let earlier = self.workplace.baseline.get(path);
            let is_untouched = earlier.is_some_and(|earlier| {
                path.ends_with('/') || earlier.stamp == Stamp::of(&self.checkout.top.join(path))
            });
            let is_visitors = file.before.is_none()
                && visited.is_some_and(|workers| self.is_own && !workers.contains(path));
            let is_prepared = self
                .workplace
                .started
                .as_ref()
                .is_some_and(|it| it.made.contains_key(path));
            file.left = match is_named(path) {
                _ if repository.is_own(path) => Some(Left::Own),
                _ if path.contains(char::REPLACEMENT_CHARACTER)
                    && !is_untouched
                    && !self.checkout.top.join(path).exists() =>
                {
                    Some(Left::BadName)
                }
                Some(true) => bounds.excludes(path).then_some(Left::Excluded),
                Some(false) => Some(Left::NotTheWorkers),
                None if is_untouched || is_visitors => Some(Left::NotTheWorkers),
                None if is_prepared && file.before.is_none() => Some(Left::Prepared),
                None => bounds.refuses(path),
            };
        }
        self.hash_dirty()?;
        self.files.retain(|_, file| {
            let is_edited = file.dirty.as_ref().is_some_and(|it| it.is_edited_submodule);
            let is_unhashed = matches!(file.left, Some(Left::NotTheWorkers | Left::BadName));
            file.now != file.before || is_edited || is_unhashed
        });
        for (path, earlier) in &self.workplace.baseline {
            let Some(file) = self.files.get_mut(path).filter(|_| earlier.blob.is_some()) else {
                continue;
            };
            if earlier.blob == file.now && is_named(path) != Some(true) {
                file.left = Some(Left::NotTheWorkers);
            } else if earlier.blob != file.now
                && earlier.is_stored
                && file.left != Some(Left::NotTheWorkers)
            {
                file.before.clone_from(&earlier.blob);
            }
        }
        self.leave_what_cannot_land(repository)
    }

    fn hash_dirty(&mut self) -> Result<()> {
        let wanted = self.files.iter().filter_map(|(path, file)| {
            let mode = file.dirty.as_ref()?.mode.as_deref();
            (file.left != Some(Left::NotTheWorkers)).then_some((path, mode))
        });
        for (path, now) in self.inspector.git.hash_files(wanted, Hashing::OnlyIds)? {
            self.files.entry(path).and_modify(|file| file.now = now);
        }
        Ok(())
    }

    fn leave_what_cannot_land(&mut self, repository: &Repository<'_>) -> Result<()> {
        let top = &self.checkout.top;
        let is_open =
            |file: &File| matches!(file.left, None | Some(Left::Outside(_) | Left::Excluded));
        let mut ignored = vec![];
        if *top != repository.main.top || !self.repositories.is_empty() {
            let new = self.files.iter().filter(|(_, file)| file.before.is_none());
            ignored = repository.git().ignored_among(new.map(|(path, _)| path))?;
        }
        for (path, file) in self.files.iter_mut().filter(|(_, file)| is_open(file)) {
            let mode = file.now.as_ref().map(|blob| &*blob.mode);
            if ignored.binary_search(path).is_ok() {
                file.left = Some(Left::Ignored);
            } else if mode == Some(Blob::LINK) && leaves(top, path) {
                file.left = Some(Left::LinkThatLeaves);
            } else if mode == Some(Blob::SUBMODULE) && !is_published(&top.join(path), file) {
                file.left = Some(Left::Submodule);
            }
        }
        Ok(())
    }
}

/// For a checkout in which the issue was not claimed, only the history says where the work began.
fn unclaimed_workplace(git: &Git, checkout: &Checkout, document: &Document) -> Workplace {
    let claimed_at = Origin::of(&document.steps_in_force()).commit;
    let base = claimed_at.and_then(|commit| git.id(&["rev-parse", "--verify", &commit]).ok());
    Workplace {
        top: checkout.top.clone(),
        bases: Vec::from_iter(base),
        ..Workplace::default()
    }
}

/// Whether a link would lead somewhere else from another checkout.
fn leaves(top: &Path, link: &str) -> bool {
    let target = fs::read_link(top.join(link)).unwrap_or_default();
    let mut depth = link.matches('/').count();
    target.components().any(|part| match part {
        Component::Normal(_) => {
            depth += 1;
            false
        }
        Component::ParentDir => depth.checked_sub(1).map(|less| depth = less).is_none(),
        Component::CurDir => false,
        Component::RootDir | Component::Prefix(_) => true,
    })
}

/// Whether a submodule stands, unedited, at a commit that its remote has.
fn is_published(folder: &Path, file: &File) -> bool {
    let unpushed = || Git::at(folder).commits(&["-1", "HEAD", "--not", "--remotes"], &[]);
    file.dirty.as_ref().is_none_or(|d| !d.is_edited_submodule)
        && (!is_repository(folder) || unpushed().is_ok_and(|commits| commits.is_empty()))
}
