//! What Claude Code leaves in a checkout without git ignoring it: its own worktrees, and the
//! placeholders that its sandbox mounts over. Paths are from the top of the checkout.

use super::status::Status;
use std::{fs, path::Path};

const WORKTREES: &str = ".claude/worktrees/";

/// As version 2.1.358 makes them, in the folder where it was started.
const PLACEHOLDERS: &str = ".bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile \
    .ripgreprc .vscode .zprofile .zshrc .claude/agents .claude/commands .claude/hooks \
    .claude/launch.json .claude/loop.md .claude/output-styles .claude/routines \
    .claude/scheduled_tasks.json .claude/settings.json .claude/settings.local.json \
    .claude/skills .claude/workflows";

/// Inside the sandbox a placeholder is a device, and outside it an empty file.
fn is_empty(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|it| it.len() == 0 && !it.is_dir() && !it.is_symlink())
}

fn is_placeholder(top: &Path, path: &str) -> bool {
    // Further down, one empty dotfile alone is more likely a test's fixture.
    let is_sandboxed = |folder: &str| {
        let has = |name| is_empty(&top.join(folder).join(name));
        folder.is_empty() || (folder.ends_with('/') && has(".ripgreprc") && has(".zprofile"))
    };
    let mut folders = PLACEHOLDERS
        .split(' ')
        .filter_map(|name| path.strip_suffix(name));
    folders.any(is_sandboxed) && is_empty(&top.join(path))
}

/// Only for a path that the checkout did not track before.
pub fn is_litter(top: &Path, path: &str) -> bool {
    path.starts_with(WORKTREES) || is_placeholder(top, path)
}

/// The sandbox makes its placeholders together, so one that is committed by itself is meant.
pub fn is_committed_litter(top: &Path, path: &str) -> bool {
    let present = PLACEHOLDERS
        .split(' ')
        .filter(|name| is_empty(&top.join(name)));
    path.starts_with(WORKTREES) || (is_placeholder(top, path) && present.count() > 2)
}

/// All that is where Claude Code puts its worktrees.
pub fn worktrees(top: &Path) -> Vec<String> {
    let entries = top
        .join(WORKTREES)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    entries
        .map(|entry| format!("{WORKTREES}{}", entry.file_name().display()))
        .collect()
}

impl Status {
    pub fn without_litter(mut self, top: &Path) -> Self {
        self.dirty
            .retain(|path, file| file.committed.is_some() || !is_litter(top, path));
        self.ignored.retain(|path| !is_litter(top, path));
        self
    }
}
