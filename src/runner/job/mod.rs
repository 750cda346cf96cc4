//! One issue's way from its claim to the integration branch. Each step is chosen from what the
//! ledger says now, and an agent's word is never taken as proof.

mod attempt;
mod calling;
mod integration;
mod review;

use super::{Listener, Run, is_ours, tasks::Task, was_ours};
use crate::{
    commands::{
        self, Request, assign::Assign, block::Block, release::Release, reopen::Reopen, runs::Runs,
        verify::Verify,
    },
    context::Context,
    format::record::Document,
    model::{Handle, ReportId, Result, Role, Status, Text, credentials::mask, text::gist},
    wording::runner as say,
    workflow::evidence,
};
use std::sync::atomic::Ordering;

const FINDING_BYTES: usize = 4_000;

/// Why a step did not go through.
enum Setback {
    /// The attempt failed, with this finding for the worker.
    Failed(String),
    /// A person must decide: the reason, and the question.
    Blocked(String, String),
    /// The run is ending, or cannot go on with this issue.
    Stopped(String),
}

impl From<crate::model::Error> for Setback {
    fn from(error: crate::model::Error) -> Self {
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
}

pub fn work<'a>(run: &'a Run<'a>, task: &'a Task, listener: Listener<'a>) {
    let id = &task.issue.id;
    let handle = Handle::latest(id);
    let job = Job {
        run,
        task,
        handle: handle.clone(),
        listener,
    };
    let said = job.finish().unwrap_or_else(
        |(Setback::Failed(why) | Setback::Blocked(why, _) | Setback::Stopped(why))| {
            let worker = run.acting(&task.role, id);
            let why = gist(&why, 300).replace(&format!("{}/", run.context.root().display()), "");
            let is_cut_off =
                run.tally().stopped.is_some() || run.context.cancelled.load(Ordering::Relaxed);
            // Each of these is refused if the claim is no longer ours, which is as it should be.
            let _ = if !is_cut_off {
                run.tally().errors.push(format!("{id}: {why}"));
                Block {
                    id: handle,
                    reason: text(&why),
                    on: None,
                    ask: Some(text(&say::could_not_go_on(&why))),
                }
                .run(&worker)
            } else if task.issue.suggested_owner.as_ref().unwrap_or(&Role::DEV) == &task.role {
                Release { id: handle }.run(&worker)
            } else {
                // Work that was assigned stays with its role.
                Assign {
                    id: handle,
                    to: task.role.to_string(),
                    reason: Some(text(&say::run_ended())),
                }
                .run(&worker)
            };
            run.reader.speak(|| say::stopped(&why))
        },
    );
    listener(id, &said, true);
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
        (self.listener)(&self.task.issue.id, &self.run.reader.speak(doing), false);
    }

    fn id(&self) -> &ReportId {
        &self.task.issue.id
    }

    fn acting(&self, role: &Role) -> Context {
        self.run.acting(role, self.id())
    }

    fn read(&self) -> Result<Document> {
        self.run.context.read()?.find(&self.handle)
    }

    /// Takes steps until the issue needs nothing more from this run, and says how it ends.
    fn finish(&self) -> OrSetback<String> {
        let mut has_failed = false;
        loop {
            let issue = self.read()?.record.report;
            if (&issue.checks, &issue.scope, issue.gate)
                != (
                    &self.task.issue.checks,
                    &self.task.issue.scope,
                    self.task.issue.gate,
                )
            {
                return Err(Setback::Stopped(say::changed_meanwhile()));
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
            match step {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => {}
                Err(_) if self.run.context.cancelled.load(Ordering::Relaxed) => {
                    return Err(Setback::Stopped(say::interrupted()));
                }
                // Work that was done by hand is not the run's to send back.
                Err(Setback::Failed(finding)) if !was_ours(&self.run.name, &issue) => {
                    return Ok(self.run.reader.speak(|| say::left(gist(&finding, 300))));
                }
                Err(setback) => has_failed = self.record(setback)?,
            }
        }
    }

    /// Writes a setback into the ledger, and says whether that sent finished work back.
    fn record(&self, setback: Setback) -> OrSetback<bool> {
        let issue = self.read()?.record.report;
        let judge = self.acting(if issue.gate.is_some() {
            &Role::MAIN
        } else {
            &self.task.judge
        });
        let is_ours = issue.status == Status::Assigned && is_ours(&self.run.name, &issue);
        match setback {
            stopped @ Setback::Stopped(_) => return Err(stopped),
            _ if issue.status.is_active() && !is_ours => {}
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
