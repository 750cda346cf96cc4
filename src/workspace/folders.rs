//! Where teamctl's worktrees go, and git's records of them.

use super::capture;
use crate::{
    context::Context,
    git::{Git, head::Checkout},
    model::{Code, CommitId, ReportId, Result},
    store::{lock::Lock, repository::Repository},
    wording::workspace as say,
};
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

/// Git trips over a worktree that is only half added or removed.
pub(super) fn take_turn(repository: &Repository<'_>) -> Result<Lock> {
    let timeout = Duration::from_secs(3_600);
    Lock::named(&repository.ledger.root, "worktrees-lock", timeout)
}

/// The main checkout's folder of hooks.
pub(super) fn hooks(repository: &Repository<'_>) -> Result<String> {
    Git::at(&repository.main.top).text(&[
        "rev-parse",
        "--path-format=absolute",
        "--git-path",
        "hooks",
    ])
}

/// Git in a checkout as the user's own would be, but with the main checkout's hooks.
pub(super) fn with_hooks(repository: &Repository<'_>, checkout: &Checkout) -> Result<Git> {
    Ok(Git::at(&checkout.top).with_config("core.hooksPath", hooks(repository)?))
}

/// The place of one of this ledger's worktrees, spelled as git will.
pub(super) fn top_of(repository: &Repository<'_>, name: &str) -> Result<PathBuf> {
    let folder = repository.worktrees();
    let made = fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
    let failed = |error| Code::Io.error(say::no_folder(folder.display(), error), say::choose_dir());
    Ok(made.map_err(failed)?.join(name))
}

/// Refuses, before anything is claimed, where no worktree could be made.
pub fn require_room(repository: &Repository<'_>) -> Result<()> {
    crate::store::disk::require_writable(&repository.main.common_dir)?;
    top_of(repository, "").map(drop)
}

/// Refuses where something other than the worktree is in its place.
pub fn require_place(repository: &Repository<'_>, id: &ReportId) -> Result<()> {
    let top = top_of(repository, id)?;
    // The folder comes first, since another `start` notes the workplace before it fills the folder.
    let vacancy = require_vacant(&top);
    match repository.workplace(id) {
        Some(workplace) if workplace.top == top => Ok(()),
        _ => vacancy,
    }
}

pub(super) fn require_vacant(top: &Path) -> Result<()> {
    if fs::read_dir(top).is_ok_and(|mut entries| entries.next().is_some()) {
        return Code::Git.fail(say::folder_is_taken(top.display()), say::move_the_folder());
    }
    Ok(())
}

pub(super) fn remove(git: &Git, top: &Path) -> Result<()> {
    let mut command = git.command(&["worktree", "remove", "--force", "--force"]);
    command.arg(top);
    Git::succeed(command, &[]).map(drop)
}

/// Saves the branch if it has commits that `head` does not.
pub(super) fn save_branch(
    repository: &Repository<'_>,
    id: &ReportId,
    head: &CommitId,
) -> Result<()> {
    let git = repository.git();
    let branch = format!("refs/heads/{}", repository.branch_for(id));
    match git.id(&["rev-parse", "--verify", "--quiet", &branch]) {
        Ok(tip) if !git.is_ancestor(&tip, head) => repository.save(id, &tip).map(drop),
        _ => Ok(()),
    }
}

/// Has git forget a worktree whose folder is gone, once the commits that only it has are saved.
pub(super) fn forget_deleted(
    context: &Context,
    repository: &Repository<'_>,
    id: &ReportId,
    top: &Path,
) -> Result<()> {
    let mut linked = repository.main.linked().into_iter();
    let Some(deleted) = linked.find(|known| known.top == top && !top.exists()) else {
        return Ok(());
    };
    if let (None, Some(head)) = (deleted.branch(), deleted.head()) {
        let _ = repository.save(id, &head);
    }
    save_submodules(context, id, &deleted.git_dir.join("modules"))?;
    remove(&repository.git(), top)
}

/// Keeps as patches the unpushed commits of the clones below `folder`. A worktree has its own clone
/// of each submodule, which goes with git's record of the worktree.
fn save_submodules(context: &Context, id: &ReportId, folder: &Path) -> Result<()> {
    if !folder.join("HEAD").is_file() {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        return entries.try_for_each(|entry| save_submodules(context, id, &entry.path()));
    }
    let git = Git::at(folder)
        .with_env("GIT_DIR", folder)
        .with_env("GIT_WORK_TREE", folder);
    let log = ["log", "--patch", "--binary", "--format=email", "--reverse"];
    let plain = ["--no-color", "--no-textconv", "--no-show-signature"];
    let unpushed = ["--all", "--not", "--remotes", "--"];
    let patch = Git::succeed(git.command(&[&log[..], &plain, &unpushed].concat()), &[])?;
    if !patch.is_empty() {
        let name = capture::keep_patch(context, id, "submodule.patch", &patch)?;
        context.remark(say::work_is_saved(id, name));
    }
    save_submodules(context, id, &folder.join("modules"))
}
