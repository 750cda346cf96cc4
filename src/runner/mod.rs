//! `run`: drives issues through agents to verified, merged work. The ledger and git are its only
//! state, so the next run carries on wherever this one ends.

mod agent;
mod job;
mod tasks;

use crate::{
    commands::{Request, claim::Claim, summary::Summary},
    context::Context,
    format::layout,
    model::{
        Actor, Code, Handle, Identity, Line, Report, ReportId, Result, Role, Status, Text,
        agent::RunLimits,
    },
    query::ready::{Place, Readiness},
    store::{disk, lock::Lock},
    wording::{Language, Suggestion, model::issues, runner as say},
    workspace::{
        earlier::Finished,
        folders,
        integration::{Integration, Waiting},
        released, tidying,
    },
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
    integration: Integration<'a>,
    /// The work that is already on the integration branch.
    earlier: Vec<Report>,
    /// Verified work that will not be on it, and so cannot be built on.
    left_out: BTreeSet<ReportId>,
    /// Starts the agent id of each claim, and tells this clone's runs from another's.
    name: String,
    /// The language of progress lines. Jobs word all else in the ledger's, since it may be stored.
    reader: Language,
    ran: Mutex<Ran>,
    /// The finished issues whose checks were in the opening question, and those of this run.
    finished: Mutex<Vec<Finished>>,

    _alone: Lock,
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
    pub fn prepare(context: &'a Context, named: &[Handle], limits: RunLimits) -> Result<Self> {
        let integration = Integration::of(context)?;
        let alone = Lock::named(context.root(), "run-lock", Duration::from_millis(200)).map_err(
            |error| match error.code {
                Code::Lock => Code::Held.error(say::another_run(), say::wait_or_end_it()),
                _ => error,
            },
        )?;
        released::take_over(context)?;
        let name = own_name(context)?;
        let Waiting {
            merged,
            unmerged,
            held_back,
        } = integration.waiting()?;
        tidying::tidy(context, integration.repository());
        let tasks = tasks::choose(context, named, unmerged, &name)?;
        if tasks.is_empty() && !integration.has_more_than(&merged) {
            return Err(nothing_to_run());
        }
        let ran = Mutex::new(Ran {
            branch: integration.branch.clone(),
            ..Ran::default()
        });
        Ok(Self {
            finished: Mutex::new(tasks::at_risk(context, &tasks, &merged)?),
            context,
            limits,
            tasks,
            integration,
            earlier: merged,
            left_out: held_back.into_iter().map(|issue| issue.id).collect(),
            name,
            reader: Language::current(),
            ran,

            _alone: alone,
        })
    }

    pub fn describe(&self) -> Result<String> {
        tasks::describe(
            self.context,
            &self.tasks,
            &self.finished(),
            &self.integration,
        )
    }

    fn finished(&self) -> MutexGuard<'_, Vec<Finished>> {
        self.finished.lock().unwrap_or_else(PoisonError::into_inner)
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
        let mut context = self.context.acting_as(Actor::stated(Identity {
            agent_id,
            ..Identity::of(role.clone())
        }));
        // The opening question has shown every command.
        context.progress = |_| {};
        context
    }

    fn claim(&self, task: &tasks::Task) -> Result<()> {
        let id = &task.issue.id;
        let place = Place::Worktree(&self.integration.tip()?);
        Claim::of(Handle::latest(id))
            .take(&self.acting(&task.role, id), place)
            .map(drop)
    }

    /// Claims and gives up to `room` issues that can go on now, of those not yet `started`.
    fn take(&self, started: &BTreeSet<ReportId>, room: usize) -> Result<Vec<ReportId>> {
        let merged: BTreeSet<ReportId> = self.tally().merged.iter().cloned().collect();
        // A dependency counts once its work is on the branch that this one starts from.
        let is_lacking = |id: &ReportId| {
            self.left_out.contains(id) || (self.tasks.contains_key(id) && !merged.contains(id))
        };
        let mut waiting: Vec<&tasks::Task> = self
            .tasks
            .values()
            .filter(|task| !started.contains(&task.issue.id))
            .filter(|task| !task.issue.depends_on.iter().any(is_lacking))
            .collect();
        waiting.sort_by_key(|task| task.issue.urgency());
        let ready = self.ready()?;
        let mut taken = vec![];
        for task in waiting {
            let issue = &task.issue;
            if taken.len() == room {
                break;
            }
            if is_ours(&self.name, issue) || issue.awaits_verification() || issue.is_unlanded() {
                taken.push(issue.id.clone());
            } else if ready.contains(&issue.id) && !self.must_stop(&mut self.tally()) {
                match self.claim(task) {
                    Err(error) if error.code.exit_code() == 6 && taken.is_empty() => {
                        return Err(error);
                    }
                    claimed => taken.extend(claimed.ok().map(|()| issue.id.clone())),
                }
            }
        }
        Ok(taken)
    }

    fn ready(&self) -> Result<BTreeSet<ReportId>> {
        let view = self.context.read()?;
        let active = view.active_issues()?;
        let readiness = Readiness::new(&view, active.iter()).at(Place::Anywhere);
        let ready = active.iter().filter(|issue| readiness.is_ready(issue));
        Ok(ready.map(|issue| issue.id.clone()).collect())
    }

    pub fn go(mut self, jobs: usize, listener: Listener<'_>) -> Result<Ran> {
        folders::require_room(self.integration.repository())?;
        for misfit in self.integration.rebuild(&self.earlier)? {
            self.context
                .remark(say::no_longer_fits(&misfit.id, Suggestion::to("run")));
            self.left_out.insert(misfit.id);
        }
        if self.tasks.is_empty() {
            return Err(nothing_to_run());
        }
        crate::store::state::make_private_folder(self.context.root(), layout::RUNS)?;
        let mut started = BTreeSet::new();
        let mut running = BTreeSet::new();
        let (sender, ended) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                let taken = match self.take(&started, jobs - running.len()) {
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
        tidying::tidy(self.context, self.integration.repository());
        let merged = std::mem::take(&mut ran.merged);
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
                Some(_) if merged.contains(id) => &mut ran.merged,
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
            let tip = self.integration.tip()?;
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

/// Whether the issue's last worker was the run of this name.
fn was_ours(name: &str, issue: &Report) -> bool {
    issue
        .agent_id
        .as_ref()
        .is_some_and(|agent| agent.starts_with(name))
}

fn is_ours(name: &str, issue: &Report) -> bool {
    issue.is_claimed() && was_ours(name, issue)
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
