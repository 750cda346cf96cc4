//! Which issue a run takes up when, until there is nothing left or it is stopped.

use super::{
    Listener, Run, Stop, is_ours, job,
    tasks::{self, Task, Tasks},
};
use crate::{
    model::{Action, CommitId, Report, ReportId, Result, Status},
    query::ready::{Place, Readiness},
    store::live,
    wording::{Suggestion, runner as say},
    workspace::tidying,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(100);
/// Hand edits, pulls and other clones leave no mark in the journal, so it looks this often regardless.
const LOOK_ANYWAY: Duration = Duration::from_secs(10);

pub struct Schedule<'a> {
    run: &'a Run<'a>,
    jobs: usize,
    pub tasks: Tasks,
    /// Each with the flag that ends it.
    running: BTreeMap<ReportId, Arc<AtomicBool>>,
    /// The version at which each issue's job ended. Only a change after that brings it back, and no note does.
    pub rested: BTreeMap<ReportId, u64>,
    /// The user's commit that the branch was last built from.
    built_from: Option<CommitId>,
    began_on_a_branch: bool,
}

impl<'a> Schedule<'a> {
    pub fn new(run: &'a Run<'a>, jobs: usize) -> Self {
        let main = run.integration.repository().main;
        Self {
            run,
            jobs,
            tasks: run.tasks.clone(),
            running: BTreeMap::new(),
            rested: BTreeMap::new(),
            built_from: main.head(),
            began_on_a_branch: main.branch().is_some(),
        }
    }

    pub fn follow(&mut self, listener: Listener<'a>) -> Result<()> {
        let run = self.run;
        let (sender, ended) = mpsc::channel();
        let mut seen = None;
        let mut looked = Instant::now();
        std::thread::scope(|scope| {
            loop {
                self.heed_requests();
                if looked.elapsed() >= LOOK_ANYWAY {
                    looked = Instant::now();
                    seen = None;
                    run.context.catch_up();
                }
                let state = Some((live::last_write(run.context.root()), self.running.len()));
                if state != seen && self.running.len() < self.jobs && !run.pause().is_waiting() {
                    seen = state;
                    let taken = match self.take() {
                        Err(error) if self.rested.is_empty() && self.running.is_empty() => {
                            return Err(error);
                        }
                        taken => taken,
                    };
                    for task in taken
                        .map_err(|error| run.stop(Stop::Failed(error.message)))
                        .unwrap_or_default()
                    {
                        let cancelled = Arc::new(AtomicBool::new(false));
                        self.running
                            .insert(task.issue.id.clone(), cancelled.clone());
                        let sender = sender.clone();
                        scope.spawn(move || {
                            let language = run.context.settings().language;
                            let version =
                                language.speak(|| job::work(run, &task, cancelled, listener));
                            sender.send((task.issue.id.clone(), version))
                        });
                    }
                }
                run.publish(listener);
                if self.running.is_empty() && (!run.is_watching || run.tally().stopped.is_some()) {
                    return Ok(());
                }
                for (id, version) in ended.recv_timeout(TICK).into_iter().chain(ended.try_iter()) {
                    self.running.remove(&id);
                    self.rested.insert(id, version);
                    seen = None;
                }
            }
        })
    }

    fn heed_requests(&self) {
        let run = self.run;
        let mut requests = live::take_requests(run.context.root());
        if requests.contains(&None) {
            run.stop(Stop::Asked);
        }
        if run.context.cancelled.load(Ordering::Relaxed) {
            run.stop(Stop::Interrupted);
            requests.push(None);
        }
        for (id, cancelled) in &self.running {
            if requests
                .iter()
                .any(|named| named.as_ref().is_none_or(|it| it == id))
            {
                cancelled.store(true, Ordering::Relaxed);
            }
        }
    }

    /// Claims and gives the issues that can go on now, as many as there is room for.
    fn take(&mut self) -> Result<Vec<Arc<Task>>> {
        let run = self.run;
        if run.tally().stopped.is_some() {
            return Ok(vec![]);
        }
        if run.is_watching && self.running.is_empty() && !self.is_user_elsewhere() {
            self.catch_up()?;
        }
        let mut taken = vec![];
        for issue in self.candidates()? {
            if taken.len() + self.running.len() == self.jobs {
                break;
            }
            if !self.can_build_on(&issue)? {
                continue;
            }
            let needs_claim = issue.status.is_active() && !is_ours(&run.name, &issue);
            let Some(task) = self.task_for(issue) else {
                continue;
            };
            if !needs_claim {
                taken.push(task);
            } else if run.may_call().is_ok() {
                match run.claim(&task) {
                    Err(error) if error.code.exit_code() == 6 && taken.is_empty() => {
                        return Err(error);
                    }
                    claimed => taken.extend(claimed.ok().map(|()| task)),
                }
            }
        }
        Ok(taken)
    }

    /// The issues that the run could do something about, the most urgent first.
    fn candidates(&self) -> Result<Vec<Report>> {
        let run = self.run;
        let view = run.context.read()?;
        let active = view.active_issues()?;
        let readiness = Readiness::new(&view, active.iter()).at(Place::Anywhere);
        let is_wanted = |issue: &Report| {
            self.tasks.contains_key(&issue.id) || (run.takes_new_work && tasks::is_wanted(issue))
        };
        let can_go_on = |issue: &&Report| {
            (is_ours(&run.name, issue) && issue.status == Status::Assigned)
                || readiness.is_ready(issue)
        };
        let mut issues: Vec<Report> = active
            .iter()
            .filter(|it| is_wanted(it))
            .filter(can_go_on)
            .cloned()
            .collect();
        let active: BTreeSet<&ReportId> = active.iter().map(|issue| &issue.id).collect();
        let merged = run.on_branch();
        for id in self
            .tasks
            .keys()
            .filter(|id| !active.contains(id) && !merged.contains(id))
        {
            let issue = view.get(id).ok().flatten().map(|it| it.record.report);
            // Work that waits for a person is offered once, and again when they have passed it.
            let is_new = !self.rested.contains_key(id);
            issues.extend(
                issue.filter(|it| it.is_unlanded() || (is_new && it.awaits_verification())),
            );
        }
        let has_only_notes_since = |issue: &Report, version: u64| {
            let document = view.get(&issue.id).ok().flatten();
            let mut later = document.map(|it| it.history()).unwrap_or_default();
            later.retain(|event| event.version > version);
            !later.is_empty() && later.iter().all(|event| event.action == Action::Noted)
        };
        issues.retain(|issue| {
            let is_changed = self
                .rested
                .get(&issue.id)
                .is_none_or(|at| issue.version > *at && !has_only_notes_since(issue, *at));
            is_changed && !self.running.contains_key(&issue.id)
        });
        issues.sort_by(|a, b| a.urgency().cmp(&b.urgency()));
        Ok(issues)
    }

    /// A dependency counts once its work is on the branch that this issue starts from.
    fn can_build_on(&self, issue: &Report) -> Result<bool> {
        let view = self.run.context.read()?;
        let merged = self.run.on_branch();
        Ok(!issue.depends_on.iter().any(|id| {
            let is_unlanded = || {
                view.follow(id)
                    .is_ok_and(|it| it.is_some_and(|it| it.report().is_unlanded()))
            };
            !merged.contains(id) && (self.running.contains_key(id) || is_unlanded())
        }))
    }

    /// An issue is taken as it now is only where a person has had a hand in it since the run began, and
    /// only with checks that they agreed to then.
    fn task_for(&mut self, issue: Report) -> Option<Arc<Task>> {
        let run = self.run;
        let id = issue.id.clone();
        let known = self.tasks.get(&id).cloned();
        if !run.is_watching && !self.rested.contains_key(&id) {
            return known;
        }
        let version = issue.version;
        let is_begun = is_ours(&run.name, &issue);
        let why = match Task::of(run.context, issue) {
            Ok(task) => match task
                .commands
                .iter()
                .find(|it| !run.agreed.contains(it.as_given()))
            {
                Some(command) => say::not_agreed(command.as_given(), Suggestion::to("run").id(&id)),
                None => {
                    self.tasks.insert(id.clone(), task.into());
                    return self.tasks.get(&id).cloned();
                }
            },
            Err(error) => error.message,
        };
        // Its job blocks an issue that the run holds, and so asks the person.
        if is_begun && known.is_some() {
            return known;
        }
        run.context.remark(format!("{id}: {}", say::left(why)));
        self.rested.insert(id, version);
        None
    }

    /// Whether the user is in the middle of a git command, or is only looking at a commit.
    fn is_user_elsewhere(&self) -> bool {
        let integration = &self.run.integration;
        let main = integration.repository().main;
        let is_looking = match main.branch() {
            Some(branch) => integration.repository().is_own_branch(&branch),
            None => self.began_on_a_branch,
        };
        is_looking || main.is_in_progress() || integration.is_checked_out()
    }

    /// Takes in what the user has committed, landed or verified by hand while the run had nothing to do.
    fn catch_up(&mut self) -> Result<()> {
        let run = self.run;
        let waiting = run.integration.waiting()?;
        tidying::tidy(run.context, run.integration.repository());
        let head = run.integration.repository().main.head();
        if head != self.built_from || run.integration.has_more_than(&waiting.merged) {
            self.built_from = head;
            for misfit in run.rebuild(&waiting.merged)? {
                self.rested.remove(&misfit);
            }
        }
        for issue in waiting.unmerged {
            if !self.tasks.contains_key(&issue.id) && !self.rested.contains_key(&issue.id) {
                self.task_for(issue);
            }
        }
        Ok(())
    }
}
