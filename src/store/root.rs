//! Finds the ledger that a command means.

use super::{disk::At, read_settings, spare, state};
use crate::{
    format::layout,
    git::{Git, head::Checkout},
    model::{
        Code, Result,
        settings::{Layout, Worktrees},
        words::words,
    },
    wording::{Suggestion, store as say},
};
use std::path::{Path, PathBuf};

words!(Reason, "reason" {
    Named = "named", Nearest = "nearest", MainCheckout = "main-checkout", Separate = "separate",
});

#[derive(Clone, Debug)]
pub struct Location {
    /// The folder that holds `agent-reports/`.
    pub root: PathBuf,
    /// The same folder in the caller's own checkout, where its code is.
    pub work: PathBuf,
    pub checkout: Option<Checkout>,
    pub reason: Reason,
}

impl Location {
    /// The way from the top of the repository to the project, with a final `/` unless it is empty.
    pub fn prefix(&self) -> String {
        self.checkout
            .as_ref()
            .map(|checkout| checkout.prefix(&self.work))
            .unwrap_or_default()
    }
}

/// Git may have removed the files, or on a ledger with a branch of its own never checked them out.
pub fn has_ledger(folder: &Path) -> bool {
    let has_spare = || {
        folder.join(".git").exists()
            && Checkout::containing(folder)
                .is_some_and(|checkout| spare::is_all_that_is_left(&checkout, folder))
    };
    folder.join(layout::REPORTS).is_dir()
        || state::has_journal(folder)
        || read_settings(folder).is_ok_and(|settings| settings.ledger == Layout::Branch)
        || has_spare()
}

/// The top of the main checkout. A bare repository has none.
fn main_top(checkout: &Checkout) -> Option<PathBuf> {
    let common = &checkout.common_dir;
    let config = std::fs::read_to_string(common.join("config")).unwrap_or_default();
    if common.ends_with(".git") && !config.contains("bare = true") {
        return common.parent().map(Into::into);
    }
    // A submodule's repository names its checkout.
    let named = Git::at(&checkout.top)
        .text(&[
            "config",
            "--file",
            common.join("config").to_str()?,
            "core.worktree",
        ])
        .ok()?;
    common.join(named).canonicalize().ok()
}

pub fn find(cwd: &Path, named: Option<&Path>) -> Result<Location> {
    let location = for_init(cwd, named)?;
    if has_ledger(&location.root) {
        return Ok(location);
    }
    let root = location.root.display();
    let message = if location.reason == Reason::MainCheckout {
        say::no_ledger_in_main_checkout(root)
    } else {
        say::no_ledger(root)
    };
    Code::NoLedger.fail(message, say::init_or_name_root(Suggestion::to("init")))
}

/// Where the ledger is, or else where a new one belongs: the top of the checkout.
pub fn for_init(cwd: &Path, named: Option<&Path>) -> Result<Location> {
    let checkout = Checkout::containing(cwd);
    if let Some(named) = named {
        let root = cwd.join(named);
        let root = if root.exists() {
            root.canonicalize().at(&root)?
        } else {
            root
        };
        return Ok(named_from(root, checkout));
    }
    let top = checkout.as_ref().map(|checkout| &*checkout.top);
    let upward = || {
        cwd.ancestors()
            .take_while(|folder| top.is_none_or(|top| folder.starts_with(top)))
    };
    let nearest = upward().find(|folder| has_ledger(folder));
    let own: PathBuf = nearest.or(top).unwrap_or(cwd).into();
    let Some(linked) = checkout.as_ref().filter(|checkout| checkout.is_linked()) else {
        return Ok(Location {
            work: own.clone(),
            root: own,
            checkout,
            reason: Reason::Nearest,
        });
    };
    let main = main_top(linked);
    let in_main = |folder: &Path| {
        Some(
            main.as_ref()?
                .join(folder.strip_prefix(&linked.top).ok()?)
                .components()
                .collect::<PathBuf>(),
        )
    };
    let shared = upward()
        .find_map(|folder| Some((folder, in_main(folder).filter(|root| has_ledger(root))?)));
    // The main checkout's settings decide, so that one worktree cannot opt out alone.
    let deciding = shared.as_ref().map_or(&own, |(_, root)| root);
    if read_settings(deciding)?.worktrees == Worktrees::Separate {
        return Ok(Location {
            work: own.clone(),
            root: own,
            checkout,
            reason: Reason::Separate,
        });
    }
    let Some((work, root)) = shared.or_else(|| Some((&*own, in_main(&own)?))) else {
        return Code::NoLedger.fail(
            say::no_main_checkout(),
            say::choose_a_worktree(Suggestion::to("init").option("root", "DIR")),
        );
    };
    Ok(Location {
        root,
        work: work.into(),
        checkout,
        reason: Reason::MainCheckout,
    })
}

/// A caller in another worktree of the named root's repository still has its code in its own.
fn named_from(root: PathBuf, caller: Option<Checkout>) -> Location {
    let home = Checkout::containing(&root);
    let related = caller
        .zip(home.as_ref())
        .filter(|(caller, home)| caller.common_dir == home.common_dir);
    let work = related
        .as_ref()
        .and_then(|(caller, home)| Some(caller.top.join(root.strip_prefix(&home.top).ok()?)));
    let checkout = related.map(|(caller, _)| caller).or(home);
    Location {
        work: work.map_or(root.clone(), |work| work.components().collect()),
        root,
        checkout,
        reason: Reason::Named,
    }
}
