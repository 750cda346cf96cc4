//! `run`: drives issues through agents to verified, merged work. The ledger and git are its only
//! state, so the next run carries on wherever this one ends.

mod agent;
mod job;
mod lineup;

use crate::{
    commands,
    context::Context,
    format::layout,
    git::workshop::Workshop,
    model::{
        Actor, Code, Handle, Identity, Line, Report, ReportId, Result, Role, Status, Text,
        agent::RunLimits, text::counted,
    },
    query,
    store::{disk, lock::Lock},
};
use lineup::Lineup;
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard, PoisonError, atomic::Ordering, mpsc},
    time::Duration,
};

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Ran {
    /// Verified, and merged into `branch`.
    pub merged: Vec<ReportId>,
    /// Finished, and waiting for a person to verify.
    pub waiting: Vec<ReportId>,
    /// If there are any, or the run was stopped, the exit status is 1.
    pub blocked: Vec<ReportId>,
    /// Not ready, held by someone else, or cut off.
    pub unfinished: Vec<ReportId>,
    /// Why the run ended early.
    pub stopped: Option<String>,
    /// What kept the run from going on with single issues. These too give exit status 1.
    pub errors: Vec<String>,
    pub calls: u64,
    /// Over the calls that reported any.
    pub tokens: Option<u64>,
    pub branch: String,
    pub summary: Option<String>,
}

/// Hears what an issue is doing now, and whether that is its end.
pub type Listener<'a> = &'a (dyn Fn(&ReportId, &str, bool) + Sync);

pub struct Run<'a> {
    context: &'a Context,
    limits: RunLimits,
    lineup: Lineup,
    workshop: Workshop,
    /// Starts the agent id of each claim, and tells this clone's runs from another's.
    name: String,
    ran: Mutex<Ran>,
    /// Work is merged and checked one issue at a time.
    merging: Mutex<()>,
    _alone: Lock,
}

fn own_name(context: &Context) -> Result<String> {
    let path = format!("{}/runner", layout::STATE);
    if let Some(name) = disk::read_file(context.root(), &path)? {
        return Ok(name);
    }
    let name = format!(
        "run-{:06x}",
        getrandom::u32().unwrap_or(std::process::id()) >> 8
    );
    disk::replace(context.root(), &path, &name).map(|()| name)
}

impl<'a> Run<'a> {
    /// Works out what would run, and starts nothing.
    pub fn prepare(context: &'a Context, named: &[Handle], limits: RunLimits) -> Result<Self> {
        let workshop = Workshop::new(
            &context.git(),
            context.root().join(layout::RUNS).join("worktrees"),
            &limits.branch,
        )?;
        let alone = Lock::named(context.root(), "run-lock", Duration::from_millis(200)).map_err(
            |error| match error.code {
                Code::Lock => Code::Held.error(
                    "another run is under way in this ledger",
                    "wait for it, or end it",
                ),
                _ => error,
            },
        )?;
        let name = own_name(context)?;
        let lineup = lineup::choose(context, named, &workshop.unmerged()?, &|issue| {
            is_ours(&name, issue)
        })?;
        if lineup.is_empty() {
            return Code::NothingReady.fail(
                "there is no issue to run",
                "import some with `teamctl plan FILE`, or name one",
            );
        }
        let ran = Mutex::new(Ran {
            branch: limits.branch.clone(),
            ..Ran::default()
        });
        Ok(Self {
            context,
            limits,
            lineup,
            workshop,
            name,
            ran,
            merging: Mutex::new(()),
            _alone: alone,
        })
    }

    pub fn describe(&self) -> String {
        lineup::describe(&self.lineup, &self.limits.branch)
    }

    fn tally(&self) -> MutexGuard<'_, Ran> {
        self.ran.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the run must start nothing more, in which case `stopped` says why.
    fn must_stop(&self, ran: &mut Ran) -> bool {
        if self.context.cancelled.load(Ordering::Relaxed) {
            ran.stopped = Some("it was interrupted".into());
        } else if ran.calls >= self.limits.max_calls
            || self
                .limits
                .max_tokens
                .is_some_and(|most| ran.tokens.unwrap_or(0) >= most)
        {
            ran.stopped = Some("its budget is spent".into());
        }
        ran.stopped.is_some()
    }

    fn acting(&self, role: &Role, id: &ReportId) -> Context {
        let agent_id = Some(crate::model::text::gist(
            &format!("{}-{}", self.name, id.slug()),
            200,
        ));
        self.context.acting_as(Actor::stated(Identity {
            agent_id,
            ..Identity::of(role.clone())
        }))
    }

    /// Claims and gives up to `room` issues that can go on now, of those not yet `started`.
    fn take(
        &self,
        started: &BTreeSet<ReportId>,
        running: &BTreeSet<ReportId>,
        room: usize,
    ) -> Result<Vec<ReportId>> {
        let unmerged = self.workshop.unmerged()?;
        let mut waiting: Vec<&lineup::Task> = self
            .lineup
            .values()
            .filter(|task| !started.contains(&task.issue.id))
            .collect();
        waiting.sort_by_key(|task| task.issue.urgency());
        let ready = query::list::list(
            self.context,
            &query::list::Filter {
                ready: true,
                ..Default::default()
            },
        )?
        .reports;
        let mut taken = vec![];
        for lineup::Task { issue, role, .. } in waiting {
            // A dependency counts once its work is on the branch that this one starts from.
            if taken.len() == room
                || issue
                    .depends_on
                    .iter()
                    .any(|id| unmerged.contains(id) || running.contains(id))
            {
                continue;
            }
            let is_begun = is_ours(&self.name, issue)
                || (!issue.status.is_active() && unmerged.contains(&issue.id));
            let may_claim = !is_begun
                && ready.iter().any(|entry| entry.id == issue.id)
                && !self.must_stop(&mut self.tally());
            match may_claim.then(|| {
                commands::claim::claim(
                    &self.acting(role, &issue.id),
                    Some(&Handle::latest(&issue.id)),
                    None,
                )
            }) {
                Some(Err(error)) if error.code.exit_code() == 6 && taken.is_empty() => {
                    return Err(error);
                }
                Some(Ok(_)) => taken.push(issue.id.clone()),
                _ => taken.extend(is_begun.then(|| issue.id.clone())),
            }
        }
        Ok(taken)
    }

    pub fn go(self, jobs: usize, listener: Listener<'_>) -> Result<Ran> {
        self.workshop.open()?;
        crate::store::state::make_private_folder(self.context.root(), layout::RUNS)?;
        let (mut started, mut running, (sender, ended)) =
            (BTreeSet::new(), BTreeSet::new(), mpsc::channel());
        std::thread::scope(|scope| {
            loop {
                let taken = match self.take(&started, &running, jobs - running.len()) {
                    Err(error) if started.is_empty() => return Err(error),
                    taken => taken,
                };
                for id in taken
                    .inspect_err(|error| self.tally().stopped = Some(error.to_string()))
                    .unwrap_or_default()
                {
                    started.insert(id.clone());
                    running.insert(id.clone());
                    let (run, sender) = (&self, sender.clone());
                    scope.spawn(move || {
                        job::work(run, &run.lineup[&id], listener);
                        sender.send(id)
                    });
                }
                if running.is_empty() {
                    return Ok(());
                }
                for id in ended.recv().into_iter().chain(ended.try_iter()) {
                    running.remove(&id);
                }
            }
        })?;
        self.conclude(!started.is_empty())
    }

    fn conclude(&self, has_worked: bool) -> Result<Ran> {
        let (mut ran, unmerged, view) = (
            std::mem::take(&mut *self.tally()),
            self.workshop.unmerged()?,
            self.context.read()?,
        );
        if self.context.cancelled.load(Ordering::Relaxed) {
            self.must_stop(&mut ran);
        }
        for id in self.lineup.keys() {
            let list = match view
                .get(id)
                .ok()
                .flatten()
                .map(|document| document.record.report)
            {
                Some(issue) if issue.status == Status::Blocked => &mut ran.blocked,
                Some(issue) if issue.awaits_verification() => &mut ran.waiting,
                Some(issue) if issue.is_verified() && !unmerged.contains(id) => &mut ran.merged,
                _ => &mut ran.unfinished,
            };
            list.push(id.clone());
        }
        drop(view);
        if !has_worked && ran.blocked.is_empty() && ran.stopped.is_none() {
            return Code::NothingReady.fail(
                format!("none of {} can start", counted(self.lineup.len(), "issue")),
                "see why with `teamctl resume`",
            );
        }
        if ran.calls > 0 || !ran.merged.is_empty() {
            let (turn, main) = (
                self.context.turn(),
                self.context
                    .acting_as(Actor::stated(Identity::of(Role::MAIN))),
            );
            let title = Line::new(format!("{} {}", turn.say("Run", "运行"), turn.now))?;
            let body = Text::new(format!(
                "{}\n\n{} is at {}.",
                ran.tally(),
                ran.branch,
                self.workshop.tip()?
            ))?;
            ran.summary = Some(
                commands::summary::summary(
                    &main,
                    &title,
                    Some(&body),
                    commands::summary::Closing::EndOfRun,
                )?
                .report
                .handle(),
            );
        }
        Ok(ran)
    }
}

fn is_ours(name: &str, issue: &Report) -> bool {
    issue
        .holder()
        .and_then(|holder| holder.agent_id)
        .is_some_and(|agent| agent.starts_with(name))
}

impl Ran {
    pub fn tally(&self) -> String {
        let tokens = self
            .tokens
            .map_or("unknown".into(), |tokens| tokens.to_string());
        let stopped = self
            .stopped
            .as_ref()
            .map(|why| format!(" The run stopped early: {why}."))
            .unwrap_or_default();
        format!(
            "{} merged, {} waiting for a person, {} blocked, {} unfinished; {}, {tokens} tokens.{stopped}",
            self.merged.len(),
            self.waiting.len(),
            self.blocked.len(),
            self.unfinished.len(),
            counted(self.calls as usize, "call")
        )
    }
}
