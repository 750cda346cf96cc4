//! One issue's way from its claim to the integration branch. Each step is chosen from what the
//! ledger says now, and an agent's word is never taken as proof.

mod attempt;
mod calling;
mod integration;

use super::{Listener, Run, is_ours, lineup::Task};
use crate::{
    commands,
    context::Context,
    format::record::Document,
    git::workshop::Bench,
    model::{Handle, Result, Role, Status, Text, credentials::mask, text::gist},
    workflow::evidence,
    workspace::capture::Offer,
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
        Self::Stopped(error.message)
    }
}

type Step<T> = std::result::Result<T, Setback>;

struct Job<'a> {
    run: &'a Run<'a>,
    task: &'a Task,
    handle: Handle,
    bench: Bench,
    listener: Listener<'a>,
}

pub fn work<'a>(run: &'a Run<'a>, task: &'a Task, listener: Listener<'a>) {
    let (id, handle) = (&task.issue.id, Handle::latest(&task.issue.id));
    let ending = run
        .workshop
        .bench(id)
        .map_err(Setback::from)
        .and_then(|bench| {
            Job {
                run,
                task,
                handle: handle.clone(),
                bench,
                listener,
            }
            .finish()
        });
    let said = ending.unwrap_or_else(
        |(Setback::Failed(why) | Setback::Blocked(why, _) | Setback::Stopped(why))| {
            let (worker, why) = (
                run.acting(&task.role, id),
                gist(&why, 300).replace(&format!("{}/", run.context.root().display()), ""),
            );
            let is_cut_off =
                run.tally().stopped.is_some() || run.context.cancelled.load(Ordering::Relaxed);
            // Each of these is refused if the claim is no longer ours, which is as it should be.
            let _ = if !is_cut_off {
                run.tally().errors.push(format!("{id}: {why}"));
                commands::block::block(
                    &worker,
                    &handle,
                    &text(&why),
                    None,
                    Some(&text(&format!("The run could not go on with it: {why}"))),
                )
            } else if task.issue.suggested_owner.as_ref().unwrap_or(&Role::DEV) == &task.role {
                commands::claim::release(&worker, &handle)
            } else {
                // Work that was assigned stays with its role.
                commands::assign::assign(&worker, &handle, &task.role, Some(&text("the run ended")))
            };
            format!("stopped: {why}")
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
        .or_else(|_| Text::new("(nothing was said)"))
        .expect("that is text")
}

impl Job<'_> {
    fn tell(&self, doing: &str) {
        (self.listener)(&self.task.issue.id, doing, false);
    }

    /// The role's context, standing in the issue's worktree.
    fn acting(&self, role: &Role) -> Context {
        self.run
            .acting(role, &self.task.issue.id)
            .in_checkout(self.bench.checkout.clone())
    }

    fn read(&self) -> Result<Document> {
        self.run.context.read()?.find(&self.handle)
    }

    /// Takes steps until the issue needs nothing more from this run, and says how it ends.
    fn finish(&self) -> Step<String> {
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
                return Err(Setback::Stopped(
                    "its checks, scope or gate changed after the run began".into(),
                ));
            }
            let step = match issue.status {
                Status::Blocked => {
                    return Ok(format!(
                        "blocked: {}",
                        gist(issue.needs_human.as_deref().unwrap_or("by hand"), 300)
                    ));
                }
                Status::Assigned if is_ours(&self.run.name, &issue) => {
                    self.attempt().map(|()| None)
                }
                _ if issue.awaits_verification() || issue.is_verified() => {
                    self.integrate(&issue).map(Some)
                }
                // Only our own failing of it may have left it unclaimed; anything else was someone's choice.
                _ if !std::mem::take(&mut has_failed) => {
                    return Ok(format!(
                        "left: it is {} for {}",
                        issue.status,
                        issue.worker()
                    ));
                }
                _ => {
                    match commands::claim::claim(
                        &self.acting(&self.task.role),
                        Some(&self.handle),
                        None,
                    ) {
                        Ok(_) => Ok(None),
                        Err(error) => return Ok(format!("left: {}", gist(&error.message, 300))),
                    }
                }
            };
            match step {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => {}
                Err(_) if self.run.context.cancelled.load(Ordering::Relaxed) => {
                    return Err(Setback::Stopped("interrupted".into()));
                }
                Err(setback) => has_failed = self.record(setback)?,
            }
        }
    }

    /// Writes a setback into the ledger, and says whether that sent finished work back.
    fn record(&self, setback: Setback) -> Step<bool> {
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
                self.tell(&format!("failed: {}", gist(&finding, 200)));
                let finding = text(&finding);
                match issue.status {
                    _ if issue.is_verified() => {
                        commands::reopen::reopen(&judge, &self.handle, &finding)?
                    }
                    Status::Resolved => commands::verify::verify(
                        &judge,
                        &self.handle,
                        false,
                        &Offer {
                            written: vec![finding],
                            ..Offer::default()
                        },
                    )?,
                    _ => commands::attempt::fail_attempt(
                        &self.acting(&self.task.role),
                        &self.handle,
                        &finding,
                    )?,
                };
            }
            Setback::Blocked(reason, question) => drop(commands::block::block(
                &self.acting(&self.task.role),
                &self.handle,
                &text(&reason),
                None,
                Some(&text(&question)),
            )?),
        }
        Ok(!issue.status.is_active())
    }
}
