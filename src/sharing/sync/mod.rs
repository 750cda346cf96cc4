//! `sync`, and how a write reaches other clones. With `[sync]` set a write is pushed before it is
//! made here, so git's atomic ref update picks the winner of a race. The ledger's lock is never held
//! while the network is used.

mod pull;

use crate::{
    context::Context,
    format::{layout, record::Document, rewrite, splice},
    git::{Git, ledger_branch::LedgerBranch},
    model::{
        Action, Code, Error, Handle, Object, ReportId, Result,
        settings::{LEDGER_BRANCH, Layout},
    },
    store::{Transaction, disk, lock::Lock, state},
    wording::{Suggestion, model::with_hint, sharing as say},
    workflow::{
        Change,
        merging::{Picks, Side, versions},
    },
};
use pull::{Pulled, is_exchanged, pull};
use schemars::JsonSchema;
use serde::Serialize;
use std::time::Duration;

/// Each lost race means that another clone's write went through.
const TRIES: u32 = 40;
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Exists from before a push until its files are here too.
const PENDING: &str = "sync-pending";
/// Exists once this clone has taken in the ledger's own branch.
const TAKEN_IN: &str = "branch-taken-in";

#[derive(Default, Serialize, JsonSchema)]
pub struct Synced {
    /// How many files changed here.
    pub pulled: usize,
    /// How many changed on the ledger's branch.
    pub pushed: usize,
    /// Old and new ids of local reports whose id another clone had taken.
    pub renamed: Vec<[ReportId; 2]>,
    /// Without `[sync]`: the command that publishes the branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

fn marker(name: &str) -> String {
    format!("{}/{name}", layout::STATE)
}

/// Makes the exchanges of one clone take turns.
fn take_turn(context: &Context, timeout: Duration) -> Result<Lock> {
    Lock::named(context.root(), "sync-lock", timeout)
}

/// Numbers the tries of one exchange, and waits longer before each, so that racing clones drift apart.
fn tries() -> impl Iterator<Item = u32> {
    (0..TRIES).inspect(|number| {
        if let Some(lost) = number.checked_sub(1) {
            let most = FIRST_PAUSE
                .saturating_mul(1 << lost.min(16))
                .min(LONGEST_PAUSE);
            std::thread::sleep(most.mul_f64(0.5 + fastrand::f64() / 2.0));
        }
    })
}

/// The command that makes this clone's file the one that stands.
fn take_ours(key: &str) -> Suggestion {
    Suggestion::to("sync").option("ours", key)
}

fn busy() -> Error {
    Code::RemoteUnreachable.error(say::branch_is_busy(), say::repeat_it())
}

pub fn sync(context: &Context, picks: &Picks) -> Result<Synced> {
    let is_on_branch = context.settings().ledger == Layout::Branch;
    let branch = context
        .remote_branch()
        .or_else(|| is_on_branch.then(|| context.local_branch()))
        .ok_or_else(|| Code::BadSettings.error(say::no_remote(), say::set_a_remote()))?;
    context.write_here(|transaction| take_undone_edits(transaction, picks))?;
    exchange(context, &branch, picks)
}

fn exchange(context: &Context, branch: &LedgerBranch<'_>, picks: &Picks) -> Result<Synced> {
    let _turn = take_turn(context, Lock::TIMEOUT)?;
    let mut synced = Synced {
        next: branch.push_command(),
        ..Synced::default()
    };
    for _ in tries() {
        let Pulled {
            parents,
            changed,
            renamed,
            outgoing,
            ..
        } = context.pull(branch, picks)?;
        synced.pulled += changed;
        synced.pushed = outgoing.len();
        synced.renamed.extend(renamed);
        if context.dry_run {
            return Ok(synced);
        }
        if outgoing.is_empty() && parents.len() < 2 {
            parents.iter().for_each(|head| branch.follow(head));
            return Ok(synced);
        }
        if branch.push(&branch.commit(&parents, "Sync the ledger", &outgoing)?)? {
            let mut changes = context.begin()?.prepare()?;
            changes.mark_shared(&outgoing);
            return changes.commit(&context.ledger).map(|()| synced);
        }
    }
    Err(busy())
}

/// A hand edit that was undone looks just like an old checkout, so `--ours ID` has to say that it is
/// meant. It becomes a new version, which other clones cannot take for an old one.
fn take_undone_edits(transaction: &mut Transaction<'_>, picks: &Picks) -> Result<()> {
    let settings = transaction.turn.settings;
    for file in transaction.lagging() {
        let ([found], Some(known)) = (&file.found[..], &file.stands) else {
            continue;
        };
        let (Some(found), Some(known)) = (
            versions::document(found, settings),
            versions::document(known, settings),
        ) else {
            continue;
        };
        if file.conflict.is_some()
            || found.history() != known.history()
            || found.report().version != known.report().version
        {
            continue;
        }
        if picks.side(&file.key) == Some(Side::Ours) {
            let change = Change {
                object: Object::HandEdit,
                ..Change::new(found.report(), Action::Edited)
            };
            transaction.stage(Some(&known), change, |revision, settings| {
                rewrite::update(&found, revision, settings)
            })?;
        } else if transaction.is_shared(&known.record.path, &known.text) && !transaction.is_held() {
            let key = &file.key;
            transaction
                .ledger
                .remark(say::hand_edit_is_back(key, take_ours(key)));
        }
    }
    Ok(())
}

impl Context {
    fn branch_called<'a>(&'a self, name: &'a str, remote: Option<&'a str>) -> LedgerBranch<'a> {
        let prefix = self
            .ledger
            .checkout
            .as_ref()
            .map(|checkout| checkout.prefix(self.root()));
        let is_kept_here = self.settings().ledger == Layout::Branch;
        LedgerBranch {
            git: Git::at(self.root()),
            prefix: prefix.unwrap_or_default(),
            name,
            remote,
            is_kept_here,
        }
    }

    fn remote_branch(&self) -> Option<LedgerBranch<'_>> {
        self.settings()
            .sync
            .as_ref()
            .map(|sync| self.branch_called(&sync.branch, Some(&sync.remote)))
    }

    /// The branch as this clone has it, with what git has fetched of it.
    fn local_branch(&self) -> LedgerBranch<'_> {
        self.branch_called(
            self.settings()
                .sync
                .as_ref()
                .map_or(LEDGER_BRANCH, |sync| &sync.branch),
            None,
        )
    }

    fn pull(&self, branch: &LedgerBranch<'_>, picks: &Picks) -> Result<Pulled> {
        let pulled = pull(self, branch, picks)?;
        if !self.dry_run && branch.remote.is_some() {
            self.clear_pending()?;
        }
        Ok(pulled)
    }

    fn clear_pending(&self) -> Result<()> {
        if self.root().join(marker(PENDING)).exists() {
            disk::remove(self.root(), &marker(PENDING))
        } else {
            Ok(())
        }
    }

    /// Puts the files on the ledger's own branch, where it has one and no write does that.
    pub(crate) fn save_to_branch(&self) -> Result<()> {
        if self.settings().ledger != Layout::Branch || self.dry_run {
            return Ok(());
        }
        exchange(self, &self.local_branch(), &Picks::default()).map(drop)
    }

    /// Gives a fresh clone the files of a ledger that has its own branch.
    pub(crate) fn take_in_branch(&self) -> Result<()> {
        if self.settings().ledger != Layout::Branch
            || self.ledger.checkout.is_none()
            || self.root().join(marker(TAKEN_IN)).exists()
        {
            return Ok(());
        }
        let context = Self {
            dry_run: false,
            ..self.clone()
        };
        let is_empty =
            !state::has_journal(self.root()) && !self.root().join(layout::REPORTS).exists();
        let local = context.local_branch();
        let branch = if !local.fetch()?.is_empty() {
            Some(local)
        } else if is_empty {
            context.remote_branch()
        } else {
            None
        };
        let name = context.local_branch().name.to_owned();
        let missing =
            || Code::NoLedger.error(say::branch_is_missing(&name), say::fetch_the_branch(&name));
        let take_in = |branch: LedgerBranch<'_>| {
            let _turn = take_turn(&context, Lock::TIMEOUT)?;
            if branch.fetch()?.is_empty() {
                return Err(missing());
            }
            context.pull(&branch, &Picks::default())?;
            disk::replace(context.root(), &marker(TAKEN_IN), "")
        };
        match branch.ok_or_else(missing).and_then(take_in) {
            Err(error) if !is_empty => {
                self.remark(say::may_be_behind(with_hint(&error, &error.hint)));
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Takes in what other clones have done, where that can be done at once.
    pub fn catch_up(&self) {
        if !self.dry_run
            && let Some(branch) = self.remote_branch()
            && let Ok(_turn) = take_turn(self, Duration::ZERO)
            && let Err(error) = self.pull(&branch, &Picks::default())
        {
            self.remark(say::may_be_behind(&error));
        }
    }

    /// A first look at a report that is about to be written. The caller may know a version that only
    /// another clone has yet.
    pub(crate) fn load_before_write(&self, handle: &Handle) -> Result<Document> {
        let load = || self.read()?.load_versioned(handle);
        load().or_else(|_| {
            self.catch_up();
            load()
        })
    }

    /// Brings in a write that was pushed by a process that did not live to make it here.
    pub(crate) fn finish_pending_push(&self) {
        if self.settings().sync.is_some() && self.root().join(marker(PENDING)).exists() {
            self.catch_up();
        }
    }

    /// Decides under the lock and commits, or under `--dry-run` only collects the diff. With sync
    /// on, `decide` runs again each time that another clone gets in first.
    pub fn write<T>(&self, decide: impl Fn(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.write_shared(&decide)
    }

    /// Not generic over the closure, so that the program holds it once for each outcome.
    fn write_shared<T>(&self, decide: &dyn Fn(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        let branch = match self.remote_branch() {
            Some(branch) if !self.dry_run => branch,
            _ => return self.write_here(decide),
        };
        let alone = |error: Error| {
            self.write_here(|transaction| {
                let outcome = decide(transaction)?;
                if transaction.changes_owner {
                    return Err(error.clone());
                }
                self.remark(say::written_here_only(Suggestion::to("sync"), &error));
                Ok(outcome)
            })
        };
        // What could be written without the remote does not queue long behind a slow exchange.
        let needs_remote = || {
            self.begin()
                .and_then(|mut trial| decide(&mut trial).map(|_| trial.changes_owner))
                .unwrap_or(true)
        };
        let turn = take_turn(self, Duration::from_secs(1));
        let _turn = match turn.or_else(|error| {
            if needs_remote() {
                take_turn(self, Lock::TIMEOUT)
            } else {
                Err(error)
            }
        }) {
            Ok(turn) => turn,
            Err(error) => return alone(error),
        };
        for _ in tries() {
            let Pulled {
                parents,
                mut outgoing,
                renamed,
                unreadable,
                ..
            } = match self.pull(&branch, &Picks::default()) {
                Ok(pulled) => pulled,
                Err(error) => return alone(error),
            };
            // The caller's id may now name another clone's report.
            if let Some([old, new]) = renamed.first() {
                let message = say::id_was_taken(old, new);
                return Code::Duplicate.fail(message, say::repeat_with_id());
            }
            let mut transaction = self.begin()?;
            let outcome = decide(&mut transaction)?;
            let changes_owner = transaction.changes_owner;
            let mut changes = transaction.prepare()?;
            let exchanged = changes
                .files()
                .filter(|(path, _)| is_exchanged(path, self.settings()));
            outgoing.extend(
                exchanged.map(|(path, text)| (path.clone(), text.as_deref().map(splice::whole))),
            );
            let damaged = outgoing
                .keys()
                .map(|path| layout::key(path))
                .find(|key| layout::is_id(key) && unreadable.contains(*key));
            if changes_owner && let Some(id) = damaged {
                return Code::InvalidFile.fail(
                    say::holder_is_unknown(id),
                    say::correct_the_remote(branch.name, take_ours(id)),
                );
            }
            outgoing.retain(|path, _| !unreadable.contains(layout::key(path)));
            if outgoing.is_empty() {
                return changes.commit(&self.ledger).map(|()| outcome);
            }
            let commit = branch.commit(
                &parents,
                &format!("Write as {}", self.actor.identity),
                &outgoing,
            )?;
            disk::replace(self.root(), &marker(PENDING), &commit)?;
            match branch.push(&commit) {
                Ok(false) => continue,
                Ok(true) => {
                    changes.mark_shared(&outgoing);
                    // The write counts, since it is pushed. What changed here meanwhile is merged with it.
                    if changes.commit(&self.ledger).is_err() {
                        self.pull(&branch, &Picks::default())?;
                    }
                }
                Err(error) if changes_owner => return Err(error),
                Err(error) => {
                    changes.commit(&self.ledger)?;
                    self.remark(say::written_here_only(Suggestion::to("sync"), &error));
                }
            }
            return self.clear_pending().map(|()| outcome);
        }
        alone(busy())
    }
}
