//! What every operation runs in: a ledger, an actor, a clock, and the one way to write.

use crate::{
    format::layout,
    git::{Git, head::Checkout},
    model::{Actor, Origin, Result, Role, Settings, Time},
    store::{
        Ledger, Transaction, View, disk, heartbeats,
        repository::Repository,
        root::{self, Location},
        sessions,
        transaction::diff,
    },
    wording::store as say,
    workflow::{Turn, liveness::Heartbeat},
};
use std::{
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, atomic::AtomicBool},
};

/// What a front end knows about its caller.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub cwd: PathBuf,
    pub root: Option<PathBuf>,
    pub role: Option<String>,
    pub agent: Option<String>,
    pub thread: Option<String>,
    /// The Claude Code session within which the caller runs.
    pub session: Option<String>,
    /// The issue for which `teamctl run` started the caller.
    pub managed: Option<String>,
    /// A fixed time in place of the clock.
    pub now: Option<Time>,
    pub dry_run: bool,
    /// The caller is in a sandbox and teamctl is not, so nothing that a file names may run.
    pub runs_nothing: bool,
}

#[derive(Clone)]
pub struct Context {
    pub ledger: Arc<Ledger>,
    pub location: Location,
    pub actor: Actor,
    pub cwd: PathBuf,
    pub managed: Option<String>,
    pub dry_run: bool,
    pub runs_nothing: bool,
    /// Ends the commands that this context runs.
    pub cancelled: Arc<AtomicBool>,
    /// Hears of a long step before it starts.
    pub progress: fn(&str),
    pub(crate) now: Option<Time>,
    pub(crate) diff: Arc<Mutex<String>>,
}

impl Context {
    pub fn open(options: &Options) -> Result<Self> {
        let context = Self::at(root::find(&options.cwd, options.root.as_deref())?, options)?;
        context.take_in_branch().map(|()| context)
    }

    /// The caller's own copy of the ledger, even in a worktree that otherwise shares one.
    pub fn in_own_checkout(options: &Options) -> Result<Self> {
        let location = root::for_init(&options.cwd, options.root.as_deref())?;
        // Git stops at the top of the repository, although the ledger may be further down.
        let below = || {
            let unmerged = Git::at(&location.work)
                .entries(&["diff", "--name-only", "--diff-filter=U", "--relative", "-z"])
                .ok()?;
            let folder = unmerged
                .iter()
                .find_map(|path| Some(path.split_once(&format!("/{}/", layout::REPORTS))?.0))?;
            root::find(&location.work, Some(folder.as_ref())).ok()
        };
        Self::at(
            root::find(&options.cwd, Some(&location.work)).or_else(|error| below().ok_or(error))?,
            options,
        )
    }

    pub fn at(location: Location, options: &Options) -> Result<Self> {
        let mut ledger = Ledger::at(&location.root)?;
        ledger.caller.clone_from(&location.checkout);
        ledger.settings.language.choose();
        let role = options
            .role
            .as_deref()
            .filter(|role| !role.trim().is_empty());
        let role = role
            .map(|role| ledger.settings.roles.parse(role))
            .transpose()?;
        let thread = match (&options.session, &options.thread) {
            (Some(session), Some(given)) => Some(sessions::thread(&location.root, session, given)),
            (_, given) => given.clone(),
        };
        Ok(Self {
            actor: Actor::new(role, options.agent.as_deref(), thread.as_deref())?,
            ledger: Arc::new(ledger),
            location,
            cwd: options.cwd.clone(),
            managed: options.managed.clone(),
            dry_run: options.dry_run,
            runs_nothing: options.runs_nothing,
            cancelled: Arc::default(),
            progress: |_| {},
            now: options.now,
            diff: Arc::default(),
        })
    }

    pub fn acting_as(&self, actor: Actor) -> Self {
        Self {
            actor,
            ..self.clone()
        }
    }

    /// The same ledger, seen from another worktree.
    pub fn in_checkout(mut self, checkout: Checkout) -> Self {
        self.cwd = checkout
            .top
            .join(self.location.prefix())
            .components()
            .collect();
        self.location.work = self.cwd.clone();
        self.location.checkout = Some(checkout);
        self
    }

    pub fn now(&self) -> Time {
        self.now
            .unwrap_or_else(|| Time::new(jiff::Timestamp::now()))
    }

    pub fn root(&self) -> &Path {
        &self.location.root
    }

    pub fn settings(&self) -> &Settings {
        &self.ledger.settings
    }

    pub fn role(&self, name: &str) -> Result<Role> {
        self.settings().roles.parse(name)
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn {
            actor: &self.actor,
            now: self.now(),
            settings: self.settings(),
        }
    }

    /// Git in the caller's own checkout.
    pub fn git(&self) -> Git {
        Git::at(&self.location.work)
    }

    /// `None` outside git.
    pub fn repository(&self) -> Option<Repository<'_>> {
        Repository::of(&self.ledger)
    }

    pub fn origin(&self) -> Origin {
        let checkout = self.location.checkout.as_ref();
        checkout.map_or_else(Origin::default, |checkout| Origin {
            branch: checkout.branch(),
            commit: checkout.commit(),
        })
    }

    /// The same without the commit, which takes further reads to find.
    pub fn branch(&self) -> Origin {
        Origin {
            branch: self.location.checkout.as_ref().and_then(Checkout::branch),
            commit: None,
        }
    }

    /// What precedes any command: a sign of life, and a look at what may have gone astray.
    pub fn arrive(&self, thorough: bool) {
        self.beat();
        self.watch_over_state();
        self.finish_pending_push();
        self.watch_over_copy(thorough);
    }

    fn watch_over_state(&self) {
        if self.ledger.has_recalled_sharing {
            self.remark(say::settings_are_older());
        } else if !self.dry_run {
            self.ledger.remember_sharing();
        }
    }

    /// Renews the actor's liveness.
    pub fn beat(&self) {
        let me = self.actor.identity.clone();
        if !self.dry_run && (self.actor.stated || me.thread_id.is_some()) {
            let role = self.actor.stated.then_some(me.role);
            heartbeats::record(
                self.root(),
                &Heartbeat {
                    role,
                    agent_id: me.agent_id,
                    thread_id: me.thread_id,
                    at: self.now(),
                },
            );
        }
    }

    pub fn read(&self) -> Result<View<'_>> {
        self.ledger.read()
    }

    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        Transaction::begin(&self.ledger, &self.actor, || self.now())
    }

    /// Writes without any remote.
    pub(crate) fn write_here<T>(
        &self,
        decide: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        self.conclude(self.begin()?, decide)
    }

    /// Writes the files as they are, while git is in the middle of merging them.
    pub(crate) fn write_past_journal<T>(
        &self,
        decide: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        self.conclude(
            Transaction::begin_past_journal(&self.ledger, &self.actor, || self.now())?,
            decide,
        )
    }

    fn conclude<T>(
        &self,
        mut transaction: Transaction<'_>,
        decide: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        let outcome = decide(&mut transaction)?;
        match self.dry_run {
            true => self.add_diff(&transaction.preview()?),
            false => transaction.commit()?,
        }
        Ok(outcome)
    }

    /// Writes or removes a file that is not the ledger's, such as AGENTS.md. `old` is what it holds.
    pub fn put_file(&self, path: &str, old: Option<&str>, new: Option<&str>) -> Result<()> {
        match new {
            _ if self.dry_run => self.add_diff(&diff(
                old.map(|old| (path, old)),
                new.map(|new| (path, new)),
            )),
            Some(new) => disk::replace(self.root(), path, new)?,
            None => disk::remove(self.root(), path)?,
        }
        Ok(())
    }

    pub fn add_diff(&self, diff: &str) {
        self.diff
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push_str(diff);
    }

    /// What a dry run would have changed.
    pub fn take_diff(&self) -> String {
        std::mem::take(&mut self.diff.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn remark(&self, remark: impl Into<String>) {
        self.ledger.remark(remark.into());
    }

    /// A path of the ledger, written so that it opens from where the caller stands.
    pub fn shown(&self, path: &str) -> String {
        if self.cwd == self.root() {
            path.into()
        } else {
            self.root().join(path).display().to_string()
        }
    }

    /// A path or glob that the caller gave, as tracked files hold it: from the project root, with `/`.
    /// It starts where the caller stands if it exists there. A glob is judged by its folder before the
    /// first wildcard.
    pub fn project_path(&self, given: &str) -> String {
        let fixed = match given.find(['*', '?', '[', '{']) {
            Some(wildcard) => given[..wildcard]
                .rsplit_once('/')
                .map_or("", |(folder, _)| folder),
            None => given,
        };
        let is_here = self.cwd != self.location.work && self.cwd.join(fixed).exists();
        if (is_here || Path::new(given).is_absolute())
            && let Some(inside) = self.below_top(&self.cwd.join(given))
            && !inside.is_empty()
        {
            return inside;
        }
        match given.strip_prefix("./") {
            None | Some("") => given.into(),
            Some(rest) => rest.into(),
        }
    }

    /// An absolute path from the top of the project, if it is inside.
    fn below_top(&self, path: &Path) -> Option<String> {
        let mut tidy = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                tidy.pop();
            } else {
                tidy.push(part);
            }
        }
        let tops = [&self.location.work, &self.location.root];
        let below = tops.iter().find_map(|top| tidy.strip_prefix(top).ok())?;
        let names: Vec<_> = below.iter().map(|name| name.to_string_lossy()).collect();
        Some(names.join("/"))
    }

    /// The same for a scope, whose exclusions keep their `!`.
    pub fn project_globs(&self, given: &[crate::model::Line]) -> Vec<String> {
        let convert = |glob: &crate::model::Line| match glob.strip_prefix('!') {
            Some("") | None => self.project_path(glob),
            Some(excluded) => format!("!{}", self.project_path(excluded)),
        };
        given.iter().map(convert).collect()
    }

    pub fn project_paths(&self, given: &[crate::model::Line]) -> Vec<String> {
        given.iter().map(|path| self.project_path(path)).collect()
    }
}
