//! The worktree in which commits are made and checked. Nobody works there, so it alone is ever reset.
//! What git ignores stays from one use to the next, which keeps builds warm.

use super::{capture, folders, preparing};
use crate::{
    context::Context,
    git::{Git, head::Checkout},
    model::{Code, CommitId, ReportId, Result},
    store::{lock::Lock, repository::Repository},
    wording::workspace as say,
};
use std::{fs, time::Duration};

const NAME: &str = "checks";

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
    _turn: Lock,
}

impl<'a> Scratch<'a> {
    /// Waits until nobody else is using it.
    pub fn open(context: &Context, repository: &'a Repository<'a>) -> Result<Self> {
        let day = Duration::from_secs(24 * 3_600);
        let turn = Lock::named(context.root(), "scratch-lock", day)?;
        repository.take_in_objects()?;
        let top = folders::top_of(repository, NAME)?;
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
            _turn: turn,
        })
    }

    /// Gives it the files of `tree`, staged on top of `parent`.
    pub fn put(&self, tree: &str, parent: &CommitId) -> Result<()> {
        let git = self.repository.git_in(&self.checkout);
        git.text(&["update-ref", "--no-deref", "HEAD", parent])?;
        git.text(&["read-tree", "--reset", "-u", tree])?;
        git.text(&["clean", "--quiet", "-ffd"]).map(drop)
    }

    pub fn prepare(&self, id: &ReportId) -> Result<()> {
        preparing::update_submodules(&self.checkout)?;
        let files = preparing::files_to_copy(self.repository)?;
        for path in &files {
            let _ = fs::remove_file(self.checkout.top.join(path));
        }
        preparing::copy(self.repository, &self.checkout, files)?;
        preparing::set_up(&self.context, id)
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
            return git.head();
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
