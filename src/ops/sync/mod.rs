//! `sync`, and how a write reaches other clones. With `[sync]` set a write is pushed before it is
//! made here, so git's atomic ref update picks the winner of a race. The ledger's lock is never held
//! while the network is used.

mod pull;

use super::Context;
use crate::{
    format::{layout, splice},
    git::{Git, remote::Remote},
    model::{Code, ReportId, Result},
    store::{Transaction, disk, lock::Lock},
    workflow::merging::Picks,
};
use pull::{Pulled, pull};
use schemars::JsonSchema;
use serde::Serialize;
use std::time::Duration;

/// Each lost race means that another clone's write went through.
const TRIES: usize = 40;
/// Holds the commit whose files this clone last took in.
const BASE: &str = "sync-base";
/// Exists from before a push until its files are here too.
const PENDING: &str = "sync-pending";

#[derive(Default, Serialize, JsonSchema)]
pub struct Synced {
    /// How many files changed here.
    pub pulled: usize,
    /// How many changed on the remote.
    pub pushed: usize,
    /// Old and new ids of local reports whose id another clone had taken.
    pub renamed: Vec<[ReportId; 2]>,
}

fn state(name: &str) -> String {
    format!("{}/{name}", layout::STATE)
}

fn remote(context: &Context) -> Option<Remote<'_>> {
    context.settings().sync.as_ref().map(|settings| Remote { git: Git::at(context.root()), settings })
}

/// Makes the exchanges of one clone take turns.
fn take_turn(context: &Context, patience: Duration) -> Result<Lock> {
    Lock::named(context.root(), "sync-lock", patience)
}

fn settle(context: &Context, commit: Option<&str>) -> Result<()> {
    let is_known =
        |commit: &&str| disk::read_file(context.root(), &state(BASE)).is_ok_and(|base| base.as_deref() == Some(commit));
    commit
        .filter(|commit| !is_known(commit))
        .map_or(Ok(()), |commit| disk::replace(context.root(), &state(BASE), commit))?;
    if context.root().join(state(PENDING)).exists() { disk::remove(context.root(), &state(PENDING)) } else { Ok(()) }
}

fn busy() -> crate::model::Error {
    Code::RemoteUnreachable.error("other clones kept moving the shared branch first", "repeat the command")
}

pub fn sync(context: &Context, picks: &Picks) -> Result<Synced> {
    let hint = "put `[sync]` with `remote = \"origin\"` in .teamctl/config.toml";
    let remote = remote(context)
        .ok_or_else(|| Code::BadSettings.error("no remote is set, so there is nothing to sync with", hint))?;
    let (_turn, mut synced) = (take_turn(context, Lock::PATIENCE)?, Synced::default());
    for _ in 0..TRIES {
        let Pulled { head, changed, renamed, outgoing } = pull(context, &remote, picks)?;
        (synced.pulled, synced.pushed) = (synced.pulled + changed, outgoing.len());
        synced.renamed.extend(renamed);
        if outgoing.is_empty() || context.dry_run {
            return Ok(synced);
        }
        let commit = remote.commit(head.as_deref(), "Sync the ledger", outgoing.iter())?;
        if remote.push(&commit)? {
            return settle(context, Some(&commit)).map(|()| synced);
        }
    }
    Err(busy())
}

impl Context {
    /// Takes in what other clones have done, where that can be done at once.
    pub fn catch_up(&self) {
        if let Some(remote) = remote(self).filter(|_| !self.dry_run)
            && let Ok(_turn) = take_turn(self, Duration::ZERO)
            && let Err(error) = pull(self, &remote, &Picks::default())
        {
            self.remark(format!("this clone may be behind: {error}"));
        }
    }

    /// Brings in a write that was pushed by a process that did not live to make it here.
    pub(super) fn finish_pending_push(&self) {
        if self.settings().sync.is_some() && self.root().join(state(PENDING)).exists() {
            self.catch_up();
        }
    }

    pub(super) fn write_shared<T>(&self, decide: &dyn Fn(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        let Some(remote) = remote(self).filter(|_| !self.dry_run) else { return self.write_here(decide) };
        let alone = |why: crate::model::Error| {
            self.write_here(|transaction| {
                let outcome = decide(transaction)?;
                if transaction.changes_owner {
                    return Err(why.clone());
                }
                self.remark(format!("written here only, until the next `teamctl sync`: {why}"));
                Ok(outcome)
            })
        };
        // What could be written without the remote does not queue long behind a slow exchange.
        let needs_remote =
            || self.begin().and_then(|mut trial| decide(&mut trial).map(|_| trial.changes_owner)).unwrap_or(true);
        let _turn = match take_turn(self, Duration::from_secs(1))
            .or_else(|error| if needs_remote() { take_turn(self, Lock::PATIENCE) } else { Err(error) })
        {
            Ok(turn) => turn,
            Err(error) => return alone(error),
        };
        for _ in 0..TRIES {
            let Pulled { head, mut outgoing, renamed, .. } = match pull(self, &remote, &Picks::default()) {
                Ok(pulled) => pulled,
                Err(error) => return alone(error),
            };
            // The caller's id may now name another clone's report.
            if let Some([old, new]) = renamed.first() {
                let message = format!("another clone had taken the id {old}, so the one made here is now {new}");
                return Code::Duplicate.fail(message, "repeat the command with the id that you mean");
            }
            let mut transaction = self.begin()?;
            let outcome = decide(&mut transaction)?;
            let (changes_owner, prepared) = (transaction.changes_owner, transaction.prepare()?);
            outgoing.extend(
                prepared
                    .files()
                    .filter(|(path, _)| pull::is_shared(path))
                    .map(|(path, text)| (path.clone(), text.as_deref().map(splice::whole))),
            );
            if outgoing.is_empty() {
                return prepared.commit(&self.ledger).map(|()| outcome);
            }
            let commit =
                remote.commit(head.as_deref(), &format!("Write as {}", self.actor.identity), outgoing.iter())?;
            disk::replace(self.root(), &state(PENDING), &commit)?;
            match remote.push(&commit) {
                Ok(false) => continue,
                Ok(true) => match prepared.commit(&self.ledger) {
                    Ok(()) => settle(self, Some(&commit))?,
                    // The write counts, since it is pushed. What changed here meanwhile is merged with it.
                    Err(_) => drop(pull(self, &remote, &Picks::default())?),
                },
                Err(error) if changes_owner => return Err(error),
                Err(error) => {
                    prepared.commit(&self.ledger)?;
                    settle(self, None)?;
                    self.remark(format!("written here only, until the next `teamctl sync`: {error}"));
                }
            }
            return Ok(outcome);
        }
        alone(busy())
    }
}
