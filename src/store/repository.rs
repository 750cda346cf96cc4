//! The git repository around a ledger: the names that teamctl uses in it, and where objects go when a
//! sandbox keeps `.git` read-only.

use super::{
    Ledger,
    disk::{self, At},
    lock::Lock,
    state,
};
use crate::{
    format::layout,
    git::{Git, head::Checkout},
    model::{CommitId, Report, ReportId, Result, credentials::mask, text::gist},
};
use std::{fs, path::PathBuf};

/// The objects that a sandbox made, until a command that may write `.git` takes them in.
const SANDBOX_OBJECTS: &str = "objects";
/// A line of the commits that teamctl makes, which tells one attempt at an issue from another.
pub const WORK_TRAILER: &str = "Work: ";

#[derive(Clone)]
pub struct Repository<'a> {
    pub ledger: &'a Ledger,
    /// The checkout that holds the ledger.
    pub main: &'a Checkout,
    /// The way from the top to the project, with a final `/` unless it is empty.
    pub prefix: String,
}

impl<'a> Repository<'a> {
    pub fn of(ledger: &'a Ledger) -> Option<Self> {
        let main = ledger.checkout.as_ref()?;
        Some(Self {
            ledger,
            main,
            prefix: main.prefix(&ledger.root),
        })
    }

    /// Starts each name, so that two ledgers of one repository never meet.
    pub fn place(&self) -> String {
        if self.prefix.is_empty() {
            return String::new();
        }
        let spelled = |c: char| match c {
            '/' => "+".into(),
            _ if c.is_alphanumeric() || "-_".contains(c) => c.to_string(),
            _ => format!("%{:02x}", u32::from(c)),
        };
        let folder = self.prefix.trim_end_matches('/');
        format!("in-{}/", folder.chars().map(spelled).collect::<String>())
    }

    pub fn branch_for(&self, id: &ReportId) -> String {
        format!("teamctl/{}{id}", self.place())
    }

    pub fn integration_branch(&self) -> String {
        let chosen = self.ledger.settings.run.branch.clone();
        chosen.unwrap_or_else(|| format!("teamctl/{}integration", self.place()))
    }

    /// Whether teamctl makes this branch, and may make it anew or delete it.
    pub fn is_own_branch(&self, branch: &str) -> bool {
        branch == self.integration_branch()
            || branch.starts_with(&format!("teamctl/{}issue-", self.place()))
    }

    /// Whether the main checkout is at a commit that only teamctl's branches keep. The user is looking
    /// at work then, and has not taken it.
    pub fn is_visiting(&self) -> bool {
        if let Some(branch) = self.main.branch() {
            return self.is_own_branch(&branch);
        }
        let list = [
            "for-each-ref",
            "--contains=HEAD",
            "--format=%(refname:lstrip=2)",
            "refs/heads",
        ];
        let keepers = self.git().text(&list).unwrap_or_default();
        !keepers.is_empty() && keepers.lines().all(|branch| self.is_own_branch(branch))
    }

    pub fn own_ref(&self, name: &str) -> String {
        format!("refs/teamctl/{}{name}", self.place())
    }

    pub fn work_ref(&self, id: &ReportId) -> String {
        self.own_ref(&format!("work/{id}"))
    }

    /// The trailer by which a commit says that it has this issue's work.
    pub fn issue_trailer(&self, id: &ReportId) -> String {
        format!("Issue: {}{id}", self.prefix)
    }

    /// The two lines by which a commit says that it has this very work.
    pub fn trailers(&self, id: &ReportId, work: &CommitId) -> String {
        format!("{}\n{WORK_TRAILER}{}", self.issue_trailer(id), work.short())
    }

    pub fn commit_message(&self, issue: &Report, work: &CommitId) -> String {
        let subject = gist(&mask(&issue.title), 200);
        format!("{subject}\n\n{}\n", self.trailers(&issue.id, work))
    }

    /// The folder for this ledger's worktrees.
    pub fn worktrees(&self) -> PathBuf {
        let folder = match &self.ledger.settings.workspace.dir {
            Some(dir) => self.ledger.root.join(dir),
            None => self.main.top.with_file_name(format!(
                "{}-worktrees",
                self.main.top.file_name().unwrap_or_default().display()
            )),
        };
        folder.join(self.place())
    }

    /// Whether a path from the top of the repository is teamctl's own, and so no part of any work.
    pub fn is_own(&self, path: &str) -> bool {
        path.strip_prefix(&self.prefix).is_some_and(layout::is_own)
    }

    /// A path from the top of the repository, as reports hold it: from the project's root.
    pub fn project_path(&self, path: &str) -> String {
        match path.strip_prefix(&self.prefix) {
            Some(inside) => inside.into(),
            None => "../".repeat(self.prefix.matches('/').count()) + path,
        }
    }

    /// Git for reading, at the top of the main checkout.
    pub fn git(&self) -> Git {
        self.git_in(self.main)
    }

    /// Git at the top of a checkout. It runs no hook, and sees what a sandbox recorded.
    pub fn git_in(&self, checkout: &Checkout) -> Git {
        let git = Git::in_checkout(checkout).without_hooks();
        let aside = self.sandbox_objects();
        if aside.is_dir() {
            git.borrowing_from(&aside)
        } else {
            git
        }
    }

    fn sandbox_objects(&self) -> PathBuf {
        state::path(&self.ledger.root, SANDBOX_OBJECTS)
    }

    pub fn is_writable(&self) -> bool {
        disk::require_writable(&self.main.common_dir.join("objects")).is_ok()
    }

    /// Runs `write` with a git that can make objects, even in a sandbox.
    pub fn writing_objects<T>(
        &self,
        checkout: &Checkout,
        write: impl FnOnce(Git) -> Result<T>,
    ) -> Result<T> {
        if self.is_writable() {
            self.take_in_objects()?;
            return write(self.git_in(checkout));
        }
        let _turn = Lock::named(&self.ledger.root, "objects-lock", Lock::TIMEOUT)?;
        let packs = format!("{}/{SANDBOX_OBJECTS}/pack", layout::STATE);
        disk::make_folder(&self.ledger.root, &packs)?;
        let git = self.git_in(checkout);
        write(
            git.borrowing_from(&self.main.common_dir.join("objects"))
                .with_env("GIT_OBJECT_DIRECTORY", self.sandbox_objects()),
        )
    }

    /// Moves what a sandbox recorded into the repository, as must happen before a branch refers to it.
    pub fn take_in_objects(&self) -> Result<()> {
        let aside = self.sandbox_objects();
        if !aside.is_dir() {
            return Ok(());
        }
        let _turn = Lock::named(&self.ledger.root, "objects-lock", Lock::TIMEOUT)?;
        if !aside.is_dir() {
            return Ok(());
        }
        let git = Git::in_checkout(self.main).without_hooks();
        let theirs = git.clone().with_env("GIT_OBJECT_DIRECTORY", &aside);
        let list = ["--batch-all-objects", "--batch-check=%(objectname)"];
        let ids = Git::succeed(theirs.command(&[&["cat-file"], &list[..]].concat()), &[])?;
        let pack = Git::succeed(theirs.command(&["pack-objects", "-q", "--stdout"]), &ids)?;
        Git::succeed(git.command(&["unpack-objects", "-q"]), &pack)?;
        for (id, workplace) in self.workplaces() {
            if let Some(recorded) = workplace.recorded {
                let _ = self.point(&self.work_ref(&id), &recorded.work);
            }
        }
        fs::remove_dir_all(&aside).at(&aside)
    }

    /// Points a ref at a commit. Its log keeps what it pointed at before.
    pub fn point(&self, name: &str, commit: &CommitId) -> Result<()> {
        let args = ["update-ref", "--create-reflog", name, commit];
        self.git().text(&args).map(drop)
    }

    /// Keeps a commit that nothing else may lead to, and gives the ref.
    pub fn save(&self, id: &ReportId, commit: &CommitId) -> Result<String> {
        let name = self.own_ref(&format!("saved/{id}/{}", commit.short()));
        self.point(&name, commit).map(|()| name)
    }
}
