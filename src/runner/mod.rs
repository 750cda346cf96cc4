//! `run`: drives issues through agents to verified, merged work. The ledger and git are its only
//! state, so the next run carries on wherever this one ends.

mod agent;
mod ending;
mod job;
mod opening;
mod outcome;
mod pause;
mod schedule;
mod tasks;

pub use outcome::{Ran, Stop};

use crate::{
    commands::claim::Claim,
    context::Context,
    format::layout,
    model::{
        Actor, Code, Handle, Identity, Report, ReportId, Result, Role, agent::RunLimits, text::gist,
    },
    query::ready::Place,
    store::{
        disk,
        live::{self, Live},
        lock::Lock,
        state,
    },
    wording::{Language, Suggestion, runner as say},
    workflow::budget::{Budget, Spent},
    workspace::{
        earlier::Finished, folders, integration::Integration, released, scratch::Scratch, tidying,
    },
};
use pause::Pause;
use schedule::Schedule;
use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tasks::Tasks;

pub enum News<'a> {
    /// What an issue is doing now.
    Step(&'a ReportId, &'a str),
    /// How it has ended.
    End(&'a ReportId, &'a str),
    Remark(&'a str),
}

pub type Listener<'a> = &'a (dyn Fn(News<'_>) + Sync);

pub struct Plan<'a> {
    /// Only these issues, unless there are none.
    pub named: &'a [Handle],
    pub limits: RunLimits,
    /// Whether to go on until asked to stop.
    pub is_watching: bool,
}

pub struct Run<'a> {
    context: &'a Context,
    limits: RunLimits,
    is_watching: bool,
    takes_new_work: bool,
    /// The issues of the opening question, and its checks.
    tasks: Tasks,
    agreed: BTreeSet<String>,
    integration: Integration<'a>,
    /// The work that was on the integration branch when the run began.
    earlier: Vec<Report>,
    /// Starts the agent id of each claim, and tells this clone's runs from another's.
    name: String,
    /// The language of progress lines. Jobs word all else in the ledger's, since it may be stored.
    reader: Language,
    ran: Mutex<Ran>,
    pause: Mutex<Pause>,
    on_branch: Mutex<BTreeSet<ReportId>>,
    /// The finished issues whose checks were in the opening question, and those of this run.
    finished: Mutex<Vec<Finished>>,
    /// What other terminals are to see, and what they last could.
    live: Mutex<[Live; 2]>,
    /// A watching run finds the same things at each look, and says each once.
    remarked: Mutex<BTreeSet<String>>,
    _alone: Lock,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn nothing_to_run() -> crate::model::Error {
    let plan = Suggestion::to("plan").positional("file", "FILE");
    Code::NothingReady.error(say::nothing_to_run(), say::import_or_name(plan))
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
    pub fn prepare(context: &'a Context, plan: Plan<'_>) -> Result<Self> {
        let Plan {
            named,
            limits,
            is_watching,
        } = plan;
        let integration = Integration::of(context)?;
        let alone = live::begin(context.root()).map_err(|error| match error.code {
            Code::Lock => Code::Held.error(
                say::another_run(),
                say::wait_or_end_it(Suggestion::to("stop")),
            ),
            _ => error,
        })?;
        released::take_over(context)?;
        let name = own_name(context)?;
        let waiting = integration.waiting()?;
        tidying::tidy(context, integration.repository());
        let tasks = tasks::choose(context, named, waiting.unmerged, &name)?;
        if tasks.is_empty() && !is_watching && !integration.has_more_than(&waiting.merged) {
            return Err(nothing_to_run());
        }
        if is_watching && context.settings().agents.is_empty() {
            return Code::BadSettings.fail(say::no_agent(Role::DEV), say::set_an_agent());
        }
        let takes_new_work = is_watching && named.is_empty();
        let ran = Ran {
            branch: integration.branch.clone(),
            ..Ran::default()
        };
        let live = Live {
            since: context.now(),
            is_watching,
            ..Live::default()
        };
        let known = (!takes_new_work).then_some(&tasks);
        Ok(Self {
            finished: Mutex::new(tasks::at_risk(context, known, &waiting.merged)?),
            agreed: opening::agreed_checks(context, &tasks, is_watching),
            context,
            limits,
            is_watching,
            takes_new_work,
            tasks,
            integration,
            earlier: waiting.merged,
            name,
            reader: Language::current(),
            ran: Mutex::new(ran),
            pause: Mutex::default(),
            on_branch: Mutex::default(),
            live: Mutex::new([live, Live::default()]),
            remarked: Mutex::default(),
            _alone: alone,
        })
    }

    pub fn go(self, jobs: usize, listener: Listener<'_>) -> Result<Ran> {
        folders::require_room(self.integration.repository())?;
        self.publish(listener);
        tidying::tidy_merged(self.context, self.integration.repository(), &self.earlier)?;
        self.rebuild(&self.earlier)?;
        if self.tasks.is_empty() && !self.is_watching {
            return Err(nothing_to_run());
        }
        state::make_private_folder(self.context.root(), layout::RUNS)?;
        // Without it every issue would cost a call, and then fail.
        drop(Scratch::open(&self.quiet(), self.integration.repository())?);
        let mut schedule = Schedule::new(&self, jobs);
        schedule.follow(listener)?;
        self.conclude(&schedule.tasks, !schedule.rested.is_empty())
    }

    /// Gives the issues whose work no longer fits on the user's commit.
    fn rebuild(&self, merged: &[Report]) -> Result<Vec<ReportId>> {
        let misfits = self.integration.rebuild(merged)?;
        let mut fitting: BTreeSet<ReportId> = merged.iter().map(|issue| issue.id.clone()).collect();
        for misfit in &misfits {
            fitting.remove(&misfit.id);
            self.context
                .remark(say::no_longer_fits(&misfit.id, Suggestion::to("run")));
        }
        *locked(&self.on_branch) = fitting;
        Ok(misfits.into_iter().map(|issue| issue.id).collect())
    }

    fn finished(&self) -> MutexGuard<'_, Vec<Finished>> {
        locked(&self.finished)
    }

    fn tally(&self) -> MutexGuard<'_, Ran> {
        locked(&self.ran)
    }

    fn pause(&self) -> MutexGuard<'_, Pause> {
        locked(&self.pause)
    }

    fn on_branch(&self) -> BTreeSet<ReportId> {
        locked(&self.on_branch).clone()
    }

    /// Shows the run to other terminals.
    fn show(&self) {
        let paused = self.pause().reason.clone();
        let [live, shown] = &mut *locked(&self.live);
        let ran = self.tally();
        (live.paused, live.merged, live.calls) = (paused, ran.merged.len(), ran.calls);
        (live.tokens, live.dollars) = (ran.tokens, ran.dollars);
        drop(ran);
        if live != shown {
            live::publish(self.context.root(), live);
            shown.clone_from(live);
        }
    }

    /// Shows the run, and passes on what there is to remark.
    fn publish(&self, listener: Listener<'_>) {
        self.show();
        if self.is_watching {
            for remark in self.context.ledger.take_remarks() {
                if locked(&self.remarked).insert(remark.clone()) {
                    listener(News::Remark(&remark));
                }
            }
        }
    }

    /// Has the run start nothing more. The first reason stands.
    fn stop(&self, why: Stop) {
        self.tally().stopped.get_or_insert(why);
    }

    /// Refuses if no further call may start.
    fn may_call(&self) -> std::result::Result<MutexGuard<'_, Ran>, Stop> {
        let budget = Budget {
            tokens: self.limits.max_tokens,
            dollars: self.limits.max_cost,
        };
        let mut ran = self.tally();
        let is_last = (ran.charged >= self.limits.max_calls).then_some(Spent::Wholly);
        if let Some(spent) = is_last.or(budget.spent_by(&ran.costs)) {
            ran.stopped.get_or_insert(Stop::Budget(spent));
        }
        ran.stopped.clone().map_or(Ok(ran), Err)
    }

    /// The opening question has shown every command, so this prints none.
    fn quiet(&self) -> Context {
        let mut context = self.context.clone();
        context.progress = |_| {};
        context
    }

    fn acting(&self, role: &Role, id: &ReportId) -> Context {
        self.quiet().acting_as(Actor::stated(Identity {
            agent_id: Some(gist(&format!("{}-{}", self.name, id.slug()), 200)),
            ..Identity::of(role.clone())
        }))
    }

    fn claim(&self, task: &tasks::Task) -> Result<()> {
        let id = &task.issue.id;
        let place = Place::Worktree(&self.integration.tip()?);
        Claim::of(Handle::latest(id))
            .take(&self.acting(&task.role, id), place)
            .map(drop)
    }
}

/// Whether the run of this name gave out the agent id.
fn is_agent_of(name: &str, agent_id: Option<&str>) -> bool {
    agent_id.is_some_and(|agent| agent.starts_with(name))
}

/// Whether the issue's last worker was the run of this name.
fn was_ours(name: &str, issue: &Report) -> bool {
    is_agent_of(name, issue.agent_id.as_deref())
}

fn is_ours(name: &str, issue: &Report) -> bool {
    issue.is_claimed() && was_ours(name, issue)
}
