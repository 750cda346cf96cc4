//! One issue's way from its claim to the integration branch. Each step is chosen from what the
//! ledger says now, and an agent's word is never taken as proof.

mod attempt;
mod blame;
mod calling;
mod integration;
mod review;
mod spending;

use super::{Listener, News, Run, is_agent_of, is_ours, locked, tasks::Task, was_ours};
use crate::{
    commands::{
        self, Request, assign::Assign, block::Block, release::Release, reopen::Reopen, runs::Runs,
        verify::Verify,
    },
    context::Context,
    format::record::Document,
    model::{
        Action, Code, Error, Event, Handle, ReportId, Result, Role, Status, Text,
        credentials::mask, text::gist,
    },
    store::live::AtWork,
    wording::runner as say,
    workflow::evidence,
};
use std::{
    cell::Cell,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

const FINDING_BYTES: usize = 4_000;

/// Why a step did not go through.
enum Setback {
    /// The attempt failed, with this finding for the worker.
    Failed(String),
    /// A person must decide: the reason, and the question.
    Blocked(String, String),
    /// The run is ending, or cannot go on with this issue.
    Stopped(String),
    /// Something failed that may fail without the work too.
    Doubtful(Box<Error>),
    /// Someone has added a note that the worker has not seen.
    Noted,
    /// Someone has dropped the issue, or taken it from the run.
    Overtaken,
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        if error.code == Code::SetupFailed || error.unstartable.is_some() {
            return Self::Doubtful(error.into());
        }
        error
            .finding
            .map_or(Self::Stopped(error.message), Self::Failed)
    }
}

type OrSetback<T> = std::result::Result<T, Setback>;

struct Job<'a> {
    run: &'a Run<'a>,
    task: &'a Task,
    handle: Handle,
    listener: Listener<'a>,
    /// Ends its calls and commands.
    cancelled: Arc<AtomicBool>,
    /// The issue's version when its worker was last briefed.
    briefed: Cell<u64>,
    /// The version on which its last step was chosen.
    seen: Cell<u64>,
}

/// Gives the last version of the issue that it has dealt with.
pub fn work(run: &Run<'_>, task: &Task, cancelled: Arc<AtomicBool>, listener: Listener<'_>) -> u64 {
    let id = &task.issue.id;
    let job = Job {
        run,
        task,
        handle: Handle::latest(id),
        listener,
        cancelled,
        briefed: Cell::new(last_briefed(run, task).unwrap_or(u64::MAX)),
        seen: Cell::new(task.issue.version),
    };
    job.show(|at_work| {
        (at_work.doing, at_work.since) = (run.reader.speak(say::starting), run.context.now())
    });
    let said = job.finish().unwrap_or_else(|why| job.give_up(&why));
    locked(&run.live)[0].agents.remove(&**id);
    listener(News::End(id, &said));
    job.seen.get()
}

/// The version at which an earlier job last called the worker. Notes just before the call's line in
/// the history came while it lasted.
fn last_briefed(run: &Run<'_>, task: &Task) -> Option<u64> {
    let history = run
        .context
        .read()
        .ok()?
        .get(&task.issue.id)
        .ok()??
        .history();
    let is_call = |event: &Event| event.action == Action::Ran && event.actor.role == task.role;
    let before = &history[..history.iter().rposition(is_call)?];
    let last = before.iter().rfind(|event| event.action != Action::Noted);
    last.map(|event| event.version)
}

/// Text from an agent or a log, made fit for a report.
fn text(raw: &str) -> Text {
    let mut safe = raw.replace('\0', "");
    if evidence::require_written(&safe).is_err() {
        safe = safe.replace('[', "(").replace(']', ")");
    }
    let safe = mask(&safe);
    Text::new(&safe[..safe.floor_char_boundary(FINDING_BYTES)])
        .or_else(|_| Text::new(say::nothing_said()))
        .expect("that is text")
}

impl Job<'_> {
    fn tell(&self, doing: impl FnOnce() -> String) {
        let doing = self.run.reader.speak(doing);
        (self.listener)(News::Step(self.id(), &doing));
        self.show(|at_work| {
            (at_work.doing, at_work.since) = (doing, self.run.context.now());
            at_work.activity = None;
        });
        self.run.show();
    }

    /// Changes what `status` shows of the issue.
    fn show(&self, change: impl FnOnce(&mut AtWork)) {
        let [live, _] = &mut *locked(&self.run.live);
        change(live.agents.entry(self.id().to_string()).or_default());
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The notes from outside the run since the worker was last briefed.
    fn unseen_notes(&self, document: &Document) -> Vec<Event> {
        let is_runs = |event: &Event| is_agent_of(&self.run.name, event.actor.agent_id.as_deref());
        let mut notes = document.steps_in_force();
        notes.retain(|event| {
            event.action == Action::Noted && event.version > self.briefed.get() && !is_runs(event)
        });
        notes
    }

    /// Blocks the issue, or gives it back if the trouble is the run's. Says how it has ended.
    fn give_up(&self, why: &str) -> String {
        let Self { run, task, .. } = self;
        let id = self.handle.clone();
        let worker = self.acting(&task.role);
        let why = gist(why, 300).replace(&format!("{}/", run.context.root().display()), "");
        let is_cut_off = run.tally().stopped.is_some() || self.is_cancelled();
        // Each of these is refused if the claim is no longer ours, which is as it should be.
        let _ = if !is_cut_off {
            run.tally().errors.push(format!("{}: {why}", self.id()));
            let ask = Some(text(&say::could_not_go_on(&why)));
            Block {
                id,
                reason: text(&why),
                on: None,
                ask,
            }
            .run(&worker)
        } else if task.issue.suggested_owner.as_ref().unwrap_or(&Role::DEV) == &task.role {
            Release { id }.run(&worker)
        } else {
            // Work that was assigned stays with its role.
            let reason = Some(text(&say::run_ended()));
            Assign {
                id,
                to: task.role.to_string(),
                reason,
            }
            .run(&worker)
        };
        self.seen
            .set(self.read().map_or(u64::MAX, |now| now.report().version));
        run.reader.speak(|| say::stopped(&why))
    }

    fn id(&self) -> &ReportId {
        &self.task.issue.id
    }

    fn acting(&self, role: &Role) -> Context {
        let mut context = self.run.acting(role, self.id());
        context.cancelled = self.cancelled.clone();
        context
    }

    fn read(&self) -> Result<Document> {
        self.run.context.read()?.find(&self.handle)
    }

    /// Takes steps until the issue needs nothing more from this run, and says how it ends, or why
    /// it cannot go on.
    fn finish(&self) -> std::result::Result<String, String> {
        let mut has_failed = false;
        loop {
            let issue = self.read().map_err(|error| error.message)?.record.report;
            self.seen.set(issue.version);
            if issue.dropped.is_some() {
                return Ok(self.run.reader.speak(say::was_dropped));
            }
            if (&issue.checks, &issue.scope, issue.gate)
                != (
                    &self.task.issue.checks,
                    &self.task.issue.scope,
                    self.task.issue.gate,
                )
            {
                return Err(say::changed_meanwhile());
            }
            let step = match issue.status {
                Status::Blocked => {
                    return Ok(self.run.reader.speak(|| match &issue.needs_human {
                        Some(question) => say::blocked(gist(question, 300)),
                        None => say::blocked_by_hand(),
                    }));
                }
                Status::Assigned if is_ours(&self.run.name, &issue) => {
                    self.attempt().map(|()| None)
                }
                _ if issue.awaits_verification() || issue.is_verified() => {
                    self.integrate(&issue).map(Some)
                }
                // Only our own failing of it may have left it unclaimed; anything else was someone's choice.
                _ if !std::mem::take(&mut has_failed) => {
                    // A watching run has another role's agent take it up.
                    if self.run.is_watching
                        && issue.status == Status::Assigned
                        && issue.owner != self.task.role
                    {
                        self.seen.set(self.task.issue.version);
                    }
                    return Ok(self
                        .run
                        .reader
                        .speak(|| say::left_to(issue.status, issue.worker())));
                }
                _ => match self.run.claim(self.task) {
                    Ok(_) => Ok(None),
                    Err(error) => {
                        return Ok(self
                            .run
                            .reader
                            .speak(|| say::left(gist(&error.message, 300))));
                    }
                },
            };
            let setback = match step {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => continue,
                Err(_) if self.is_cancelled() => return Err(say::interrupted()),
                Err(Setback::Doubtful(error)) => self.blame(*error),
                Err(setback) => setback,
            };
            has_failed = match setback {
                Setback::Stopped(why) => return Err(why),
                // Work that was done by hand is not the run's to send back.
                Setback::Failed(finding) if !was_ours(&self.run.name, &issue) => {
                    return Ok(self.run.reader.speak(|| say::left(gist(&finding, 300))));
                }
                setback => self.record(setback).map_err(|error| error.message)?,
            };
        }
    }

    /// Writes a setback into the ledger, and says whether that sent finished work back.
    fn record(&self, setback: Setback) -> Result<bool> {
        let issue = self.read()?.record.report;
        let judge = self.acting(if issue.gate.is_some() {
            &Role::MAIN
        } else {
            &self.task.judge
        });
        let is_ours = issue.status == Status::Assigned && is_ours(&self.run.name, &issue);
        match setback {
            Setback::Stopped(_) | Setback::Doubtful(_) | Setback::Overtaken => return Ok(false),
            _ if issue.dropped.is_some() || (issue.status.is_active() && !is_ours) => {}
            Setback::Noted => {
                self.tell(say::has_a_note);
                if issue.awaits_verification() {
                    commands::attempt::send_back(&judge, &self.handle, &say::has_a_note())?;
                }
            }
            Setback::Failed(finding) => {
                self.tell(|| say::failed(gist(&finding, 200)));
                let finding = text(&finding);
                match issue.status {
                    _ if issue.is_verified() => Reopen {
                        id: self.handle.clone(),
                        reason: finding,
                    }
                    .run(&judge)?,
                    Status::Resolved => {
                        Verify::new(self.handle.clone(), false, vec![finding], Runs::default())
                            .run(&judge)?
                    }
                    _ => commands::attempt::fail_attempt(
                        &self.acting(&self.task.role),
                        &self.handle,
                        &finding,
                    )?,
                };
            }
            Setback::Blocked(reason, question) => {
                let block = Block {
                    id: self.handle.clone(),
                    reason: text(&reason),
                    on: None,
                    ask: Some(text(&question)),
                };
                block.run(&self.acting(&self.task.role))?;
            }
        }
        Ok(!issue.status.is_active())
    }
}
