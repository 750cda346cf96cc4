//! Remembers how the ledger is shared. The settings are a tracked file, so an older branch or a stash
//! takes them back too, and a clone that stopped syncing unawares would give an issue a second owner.

use super::{disk, state};
use crate::{
    format::layout,
    git::{Git, head::Checkout},
    model::{
        Settings,
        settings::{Layout, SETTINGS_PATH, Sync},
    },
};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FILE: &str = "sharing";

#[derive(Serialize, Deserialize)]
struct Remembered {
    sync: Option<Sync>,
    ledger: Layout,
    /// Where the checkout stood when the settings first said so.
    branch: Option<String>,
    commit: Option<String>,
}

fn load(root: &Path) -> Option<Remembered> {
    serde_json::from_slice(&state::read(root, FILE)?).ok()
}

impl Remembered {
    /// Whether someone changed the settings since: in the file, or by a commit on top.
    fn was_changed_on_purpose(&self, root: &Path, checkout: &Checkout) -> bool {
        let git = Git::at(root);
        let says = |args: &[&str]| {
            git.text(&[args, &["--", SETTINGS_PATH]].concat())
                .is_ok_and(|said| !said.is_empty())
        };
        let is_edited =
            self.branch == checkout.branch() && says(&["status", "--porcelain", "--ignored"]);
        let commit = self
            .commit
            .as_deref()
            .filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let since = commit.map_or("HEAD".into(), |commit| format!("{commit}..HEAD"));
        let is_on_top = || commit.is_none_or(|commit| git.is_ancestor(commit, "HEAD"));
        is_edited
            || (is_on_top()
                && says(&[
                    "log",
                    "-1",
                    "--format=%H",
                    "-Gsync|remote|branch|ledger",
                    &since,
                ]))
    }
}

/// Puts back into `settings` what git has taken out of them, and says whether there was any.
pub fn recall(root: &Path, checkout: &Checkout, settings: &mut Settings) -> bool {
    let Some(remembered) = load(root) else {
        return false;
    };
    let has_lost_sync = remembered.sync.is_some() && remembered.sync != settings.sync;
    let has_lost_branch = remembered.ledger == Layout::Branch && settings.ledger != Layout::Branch;
    if !(has_lost_sync || has_lost_branch) || remembered.was_changed_on_purpose(root, checkout) {
        return false;
    }
    settings.sync = remembered.sync.or(settings.sync.take());
    if has_lost_branch {
        settings.ledger = Layout::Branch;
    }
    true
}

/// A clone that cannot write here cannot write the ledger either, so a failure does no harm.
pub fn remember(root: &Path, checkout: &Checkout, settings: &Settings) {
    let known = load(root).map_or((None, Layout::Tracked), |known| (known.sync, known.ledger));
    if (&known.0, known.1) == (&settings.sync, settings.ledger) {
        return;
    }
    let remembered = Remembered {
        sync: settings.sync.clone(),
        ledger: settings.ledger,
        branch: checkout.branch(),
        commit: checkout.commit(),
    };
    let text = serde_json::to_string(&remembered).expect("settings are plain data");
    let _ = state::make_private_folder(root, layout::STATE)
        .and_then(|()| disk::replace(root, &format!("{}/{FILE}", layout::STATE), &text));
}

pub fn forget(root: &Path) {
    let _ = std::fs::remove_file(state::path(root, FILE));
}
