//! `run`: drives issues through agents to verified, merged work. The ledger and git are its only
//! state, so the next run carries on wherever this one ends.

mod agent;
mod job;
mod tasks;

use crate::{
    commands::{Request, claim::Claim, summary::Summary},
    context::Context,
    format::layout,
    git::worktrees::Worktrees,
    model::{
        Actor, Code, Handle, Identity, Line, Report, ReportId, Result, Role, Status, Text,
        agent::RunLimits,
    },
    query,
    store::{disk, lock::Lock},
    wording::{Language, Suggestion, model::issues, runner as say},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::BTreeSet,
    fmt,
    sync::{Mutex, MutexGuard, PoisonError, atomic::Ordering, mpsc},
    time::Duration,
};
use tasks::Tasks;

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
    #[schemars(with = "Option<String>")]
    pub stopped: Option<Stop>,
    /// What kept the run from going on with single issues. These too give exit status 1.
    pub errors: Vec<String>,
    pub calls: u64,
    /// Over the calls that reported any.
    pub tokens: Option<u64>,
    pub branch: String,
    pub summary: Option<String>,
}

/// Why a run ends early. It is worded both for the reader and for the summary.
#[derive(Clone, Debug)]
pub enum Stop {
    Interrupted,
    BudgetSpent,
    Failed(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Interrupted => say::was_interrupted(),
            Self::BudgetSpent => say::budget_is_spent(),
            Self::Failed(why) => why.clone(),
        })
    }
}

impl Serialize for Stop {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

/// Hears what an issue is doing now, and whether that is its end.
pub type Listener<'a> = &'a (dyn Fn(&ReportId, &str, bool) + Sync);

pub struct Run<'a> {
    context: &'a Context,
    limits: RunLimits,
    tasks: Tasks,
    worktrees: Worktrees,
    /// Starts the agent id of each claim, and tells this clone's runs from another's.
    name: String,
    /// The language of progress lines. Jobs word all else in the ledger's, since it may be stored.
    reader: Language,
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
        let worktrees = Worktrees::new(
            &context.git(),
            context.root().join(layout::RUNS).join("worktrees"),
            &limits.branch,
        )?;
        let alone = Lock::named(context.root(), "run-lock", Duration::from_millis(200)).map_err(
            |error| match error.code {
                Code::Lock => Code::Held.error(say::another_run(), say::wait_or_end_it()),
                _ => error,
            },
        )?;
        let name = own_name(context)?;
        let tasks = tasks::choose(context, named, &worktrees.unmerged()?, &|issue| {
            is_ours(&name, issue)
        })?;
        if tasks.is_empty() {
            return Code::NothingReady.fail(
                say::nothing_to_run(),
                say::import_or_name(Suggestion::to("plan").positional("file", "FILE")),
            );
        }
        let ran = Mutex::new(Ran {
            branch: limits.branch.clone(),
            ..Ran::default()
        });
        Ok(Self {
            context,
            limits,
            tasks,
            worktrees,
            name,
            reader: Language::current(),
            ran,
            merging: Mutex::new(()),
            _alone: alone,
        })
    }

    pub fn describe(&self) -> String {
        tasks::describe(&self.tasks, &self.limits.branch)
    }

    fn tally(&self) -> MutexGuard<'_, Ran> {
        self.ran.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the run must start nothing more, in which case `stopped` says why.
    fn must_stop(&self, ran: &mut Ran) -> bool {
        if self.context.cancelled.load(Ordering::Relaxed) {
            ran.stopped = Some(Stop::Interrupted);
        } else if ran.calls >= self.limits.max_calls
            || self
                .limits
                .max_tokens
                .is_some_and(|most| ran.tokens.unwrap_or(0) >= most)
        {
            ran.stopped = Some(Stop::BudgetSpent);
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
        let unmerged = self.worktrees.unmerged()?;
        let mut waiting: Vec<&tasks::Task> = self
            .tasks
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
        for tasks::Task { issue, role, .. } in waiting {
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
            match may_claim
                .then(|| Claim::of(Handle::latest(&issue.id)).run(&self.acting(role, &issue.id)))
            {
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
        self.worktrees.open()?;
        crate::store::state::make_private_folder(self.context.root(), layout::RUNS)?;
        let mut started = BTreeSet::new();
        let mut running = BTreeSet::new();
        let (sender, ended) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                let taken = match self.take(&started, &running, jobs - running.len()) {
                    Err(error) if started.is_empty() => return Err(error),
                    taken => taken,
                };
                for id in taken
                    .inspect_err(|error| {
                        self.tally().stopped = Some(Stop::Failed(error.message.clone()))
                    })
                    .unwrap_or_default()
                {
                    started.insert(id.clone());
                    running.insert(id.clone());
                    let run = &self;
                    let sender = sender.clone();
                    scope.spawn(move || {
                        let language = run.context.settings().language;
                        language.speak(|| job::work(run, &run.tasks[&id], listener));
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
        let mut ran = std::mem::take(&mut *self.tally());
        let unmerged = self.worktrees.unmerged()?;
        let view = self.context.read()?;
        if self.context.cancelled.load(Ordering::Relaxed) {
            self.must_stop(&mut ran);
        }
        for id in self.tasks.keys() {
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
                say::none_can_start(issues(self.tasks.len())),
                say::see_why(Suggestion::to("resume")),
            );
        }
        if ran.calls > 0 || !ran.merged.is_empty() {
            let main = self
                .context
                .acting_as(Actor::stated(Identity::of(Role::MAIN)));
            let language = self.context.settings().language;
            let tip = self.worktrees.tip()?;
            let title = Line::new(language.speak(|| say::summary_title(self.context.now())))?;
            let body =
                Text::new(language.speak(|| say::summary_body(ran.tally(), &ran.branch, tip)))?;
            let summary = Summary {
                title,
                body: Some(body),
                archive: false,
                is_automatic: true,
            };
            ran.summary = Some(summary.run(&main)?.report.handle());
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
        let tokens = self.tokens.map_or_else(say::unknown_tokens, say::tokens);
        let stopped = self
            .stopped
            .as_ref()
            .map(say::stopped_early)
            .unwrap_or_default();
        say::tally(
            self.merged.len(),
            self.waiting.len(),
            self.blocked.len(),
            self.unfinished.len(),
            say::calls(self.calls as usize),
            &tokens,
            &stopped,
        )
    }
}
