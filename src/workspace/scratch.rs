//! The worktrees in which commits are made and checked. Nobody works there, so they alone are ever reset.
//! What git ignores stays from one use to the next, which keeps builds warm.

use super::{capture, folders, preparing, stamps::Stamps};
use crate::{
    context::Context,
    git::{Git, head::Checkout, state::State},
    model::{Code, CommitId, Report, ReportId, Result},
    store::{
        lock::Lock,
        repository::Repository,
        results::{self, Recall},
    },
    wording::workspace as say,
    workflow::evidence::Run,
};
use std::{
    cell::{Cell, RefCell},
    fs,
    sync::atomic::Ordering,
    time::Duration,
};

/// So many can be in use at once. A further one is made only when the others are busy.
const MOST: usize = 8;
const DAY: Duration = Duration::from_secs(24 * 3_600);

/// Commits go onto a branch one at a time.
pub fn take_merge_turn(context: &Context) -> Result<Lock> {
    Lock::named(context.root(), "merge-lock", DAY)
}

/// On whose behalf a commit is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Committer {
    /// Who may be asked for a passphrase.
    User,
    /// Which has a time limit, and teamctl's name where the user has none.
    Run,
}

pub struct Scratch<'a> {
    repository: &'a Repository<'a>,
    checkout: Checkout,
    /// The caller's context, standing in it.
    pub context: Context,
    /// The commit whose files it has, and whether it has been prepared with them.
    commit: RefCell<Option<CommitId>>,
    is_prepared: Cell<bool>,
    _turn: Lock,
}

impl<'a> Scratch<'a> {
    /// One that nobody else is using.
    pub fn open(context: &Context, repository: &'a Repository<'a>) -> Result<Self> {
        let (name, turn) = choose(context)?;
        repository.take_in_objects()?;
        let top = folders::top_of(repository, &name)?;
        let checkout = match repository.main.worktree_at(&top) {
            Some(checkout) if top.join(".git").exists() => checkout,
            _ => make(repository, &top)?,
        };
        // It is our turn, so a lock here is from a process that was killed.
        for lock in ["index.lock", "HEAD.lock"] {
            let _ = fs::remove_file(checkout.git_dir.join(lock));
        }
        Ok(Self {
            repository,
            context: context.clone().in_checkout(checkout.clone()),
            checkout,
            commit: RefCell::default(),
            is_prepared: Cell::default(),
            _turn: turn,
        })
    }

    /// Gives it the files of `tree`, staged on top of `parent`.
    pub fn put(&self, tree: &str, parent: &CommitId) -> Result<()> {
        self.commit.take();
        self.is_prepared.set(false);
        let git = self.repository.git_in(&self.checkout);
        git.text(&["update-ref", "--no-deref", "HEAD", parent])?;
        let changing = git.entries(&["diff-index", "--cached", "--name-only", "-z", tree, "--"]);
        let changing = changing.unwrap_or_default();
        let stamps = Stamps::of(changing.iter().map(|path| self.checkout.top.join(path)));
        git.text(&["read-tree", "--reset", "-u", tree])?;
        if stamps.tell_apart()? > 0 {
            git.text(&["update-index", "-q", "--refresh"])?;
        }
        git.text(&["clean", "--quiet", "-ffd"]).map(drop)
    }

    pub fn prepare(&self, id: &ReportId) -> Result<()> {
        preparing::update_submodules(&self.checkout)?;
        let files = preparing::files_to_copy(self.repository)?;
        for path in &files {
            let _ = fs::remove_file(self.checkout.top.join(path));
        }
        preparing::copy(self.repository, &self.checkout, files)?;
        preparing::set_up(&self.context, id)?;
        self.is_prepared.set(true);
        Ok(())
    }

    /// Makes it ready to run commands on `commit`.
    pub fn go_to(&self, commit: &CommitId, id: &ReportId) -> Result<()> {
        if self.commit.borrow().as_ref() != Some(commit) {
            self.put(commit, commit)?;
            self.commit.replace(Some(commit.clone()));
        }
        if self.is_prepared.get() {
            return Ok(());
        }
        self.prepare(id)
    }

    pub fn try_one(&self, commit: &CommitId, id: &ReportId, command: &str) -> Result<Run> {
        self.go_to(commit, id)?;
        let timeout = self.context.settings().check_timeout;
        let run = capture::run_one(&self.context, id, command, timeout, "check")?;
        self.context.beat();
        if self.context.cancelled.load(Ordering::Relaxed) {
            return Code::TimedOut.fail(run.ending, say::repeat_later());
        }
        let state = State {
            commit: Some(commit.to_string()),
            ..State::default()
        };
        Ok(Run {
            checkout: capture::describe(Some(state)),
            ..run
        })
    }

    /// Runs a command that has just failed once more, without what that failure wrote, such as a snapshot.
    pub fn try_again(&self, commit: &CommitId, id: &ReportId, command: &str) -> Result<Run> {
        if !self
            .repository
            .git_in(&self.checkout)
            .status(&[])?
            .dirty
            .is_empty()
        {
            self.commit.take();
        }
        self.try_one(commit, id, command)
    }

    /// Runs each command on `commit` until one fails, and remembers it if none does.
    pub fn run(&self, commit: &CommitId, issue: &Report, commands: &[&str]) -> Result<Vec<Run>> {
        let mut runs = vec![];
        for command in commands {
            runs.push(self.try_one(commit, &issue.id, command)?);
            if runs.iter().any(|run| !run.succeeded) {
                return Ok(runs);
            }
        }
        self.remember(commit, commands, &runs).map(|()| runs)
    }

    /// The passing runs of these commands on `commit`. A failure is an error.
    pub fn require(
        &self,
        commit: &CommitId,
        issue: &Report,
        commands: &[&str],
        recall: Recall,
    ) -> Result<Vec<Run>> {
        let have_passed = |runs: &Vec<Run>| runs.iter().all(|run| run.succeeded);
        if let Some(runs) = self.recall(commit, commands, recall)?.filter(have_passed) {
            return Ok(runs);
        }
        let runs = self.run(commit, issue, commands)?;
        match runs.iter().find(|run| !run.succeeded) {
            Some(run) => Err(capture::failure(&self.context, Code::CheckFailed, run)),
            None => Ok(runs),
        }
    }

    fn key(&self, commit: &CommitId, commands: &[&str]) -> Result<String> {
        let tree = self
            .repository
            .git()
            .text(&["rev-parse", &format!("{commit}^{{tree}}")])?;
        let workspace = &self.context.settings().workspace;
        let how = format!("{:?}", (commands, &workspace.setup, &workspace.copy));
        Ok(format!(
            "{tree}-{:x}",
            xxhash_rust::xxh3::xxh3_128(how.as_bytes())
        ))
    }

    pub fn recall(
        &self,
        commit: &CommitId,
        commands: &[&str],
        recall: Recall,
    ) -> Result<Option<Vec<Run>>> {
        if recall == Recall::Nothing || commands.is_empty() {
            return Ok(None);
        }
        Ok(results::recall(
            self.context.root(),
            &self.key(commit, commands)?,
            recall,
        ))
    }

    pub fn remember(&self, commit: &CommitId, commands: &[&str], runs: &[Run]) -> Result<()> {
        if !commands.is_empty() {
            results::remember(self.context.root(), &self.key(commit, commands)?, runs);
        }
        Ok(())
    }

    /// Whether a commit would run a hook, which may need what `prepare` makes.
    pub fn has_commit_hook(&self) -> bool {
        let hooks = std::path::PathBuf::from(folders::hooks(self.repository).unwrap_or_default());
        let names = ["pre-commit", "prepare-commit-msg", "commit-msg"];
        names.iter().any(|name| hooks.join(name).exists())
    }

    /// Commits what is staged, with the repository's hooks and the user's name and signing.
    pub fn commit(&self, id: &ReportId, message: &str, committer: Committer) -> Result<CommitId> {
        let mut git = folders::with_hooks(self.repository, &self.checkout)?;
        let mut timeout = None;
        if committer == Committer::Run {
            timeout = Some(self.context.settings().check_timeout);
            if git.text(&["var", "GIT_COMMITTER_IDENT"]).is_err() {
                git = git.as_teamctl();
            }
        }
        let mut command =
            git.command(&["commit", "--quiet", "--cleanup=whitespace", "-m", message]);
        command.env_remove("LC_ALL");
        let run = capture::logged(&self.context, id, "commit", command, timeout)?;
        if run.succeeded {
            return git
                .head()
                .inspect(|commit| _ = self.commit.replace(Some(commit.clone())));
        }
        // Git's own failures, such as a key that it cannot use, end with another status.
        if run.ending != "exit 1" {
            let failure = capture::failure(&self.context, Code::Git, &run);
            return Code::Git.fail(failure.message, failure.hint);
        }
        let failure = capture::failure(&self.context, Code::HookRefused, &run);
        Err(failure.with_finding(say::hook_refused(&run.log)))
    }
}

/// The name of the first that is free, with the lock on it.
fn choose(context: &Context) -> Result<(String, Lock)> {
    let name = |number: usize| {
        if number == 1 {
            "checks".into()
        } else {
            format!("checks-{number}")
        }
    };
    for name in (1..=MOST).map(name) {
        if let Some(turn) = Lock::if_free(context.root(), &format!("{name}-lock"))? {
            return Ok((name, turn));
        }
    }
    Ok((
        name(1),
        Lock::named(context.root(), &format!("{}-lock", name(1)), DAY)?,
    ))
}

fn make(repository: &Repository<'_>, top: &std::path::Path) -> Result<Checkout> {
    let _turn = folders::take_turn(repository)?;
    if repository
        .main
        .linked()
        .iter()
        .any(|known| known.top == top)
    {
        let _ = fs::remove_dir_all(top);
    }
    Git::at(&repository.main.top)
        .without_hooks()
        .add_worktree(top, None, "HEAD")?;
    let missing = || Code::Git.error(say::folder_is_taken(top.display()), say::move_the_folder());
    repository.main.worktree_at(top).ok_or_else(missing)
}
