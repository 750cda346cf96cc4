//! One issue's way from its claim to the integration branch. Each step is chosen from what the
//! ledger says now, and an agent's word is never taken as proof.

use super::{Listener, Run, agent, is_ours, lineup::Task};
use crate::{
    exec::Ending,
    format::{
        layout,
        record::Document,
        verdict::{Outcome, Verdict},
    },
    git::workshop::Bench,
    model::{
        Handle, Line, Report, Result, Role, Status, Text,
        agent::{Agent, Cost},
        text::gist,
    },
    ops::{
        self, Context,
        brief::Mode,
        capture::{self, Offer},
    },
    store::disk::At,
    workflow::{
        evidence::{self, Run as Check},
        scope::Scope,
    },
};
use std::{
    io::Write,
    sync::{PoisonError, atomic::Ordering},
    time::{Duration, Instant},
};

const FINDING_BYTES: usize = 4_000;
const FINDINGS_FILED: usize = 10;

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
        .and_then(|bench| Job { run, task, handle: handle.clone(), bench, listener }.finish());
    let said = ending.unwrap_or_else(|(Setback::Failed(why) | Setback::Blocked(why, _) | Setback::Stopped(why))| {
        let (worker, why) =
            (run.acting(&task.role, id), gist(&why, 300).replace(&format!("{}/", run.context.root().display()), ""));
        let is_cut_off = run.tally().stopped.is_some() || run.context.cancelled.load(Ordering::Relaxed);
        // Each of these is refused if the claim is no longer ours, which is as it should be.
        let _ = if !is_cut_off {
            run.tally().errors.push(format!("{id}: {why}"));
            ops::block::block(
                &worker,
                &handle,
                &text(&why),
                None,
                Some(&text(&format!("The run could not go on with it: {why}"))),
            )
        } else if task.issue.suggested_owner.as_ref().unwrap_or(&Role::DEV) == &task.role {
            ops::claim::release(&worker, &handle)
        } else {
            // Work that was assigned stays with its role.
            ops::assign::assign(&worker, &handle, &task.role, Some(&text("the run ended")))
        };
        format!("stopped: {why}")
    });
    listener(id, &said, true);
}

/// Text from an agent or a log, made fit for a report.
fn text(raw: &str) -> Text {
    let mut safe = raw.replace('\0', "");
    if evidence::require_written(&safe).is_err() {
        safe = safe.replace('[', "(").replace(']', ")");
    }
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
        self.run.acting(role, &self.task.issue.id).in_checkout(self.bench.checkout.clone())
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
                != (&self.task.issue.checks, &self.task.issue.scope, self.task.issue.gate)
            {
                return Err(Setback::Stopped("its checks, scope or gate changed after the run began".into()));
            }
            let step = match issue.status {
                Status::Blocked => {
                    return Ok(format!("blocked: {}", gist(issue.needs_human.as_deref().unwrap_or("by hand"), 300)));
                }
                Status::Assigned if is_ours(&self.run.name, &issue) => self.attempt().map(|()| None),
                _ if issue.awaits_verification() || issue.is_verified() => self.integrate(&issue).map(Some),
                // Only our own failing of it may have left it unclaimed; anything else was someone's choice.
                _ if !std::mem::take(&mut has_failed) => {
                    return Ok(format!("left: it is {} for {}", issue.status, issue.worker()));
                }
                _ => match ops::claim::claim(&self.acting(&self.task.role), Some(&self.handle), None) {
                    Ok(_) => Ok(None),
                    Err(error) => return Ok(format!("left: {}", gist(&error.message, 300))),
                },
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
        let judge = self.acting(if issue.gate.is_some() { &Role::MAIN } else { &self.task.judge });
        let is_ours = issue.status == Status::Assigned && is_ours(&self.run.name, &issue);
        match setback {
            stopped @ Setback::Stopped(_) => return Err(stopped),
            _ if issue.status.is_active() && !is_ours => {}
            Setback::Failed(finding) => {
                self.tell(&format!("failed: {}", gist(&finding, 200)));
                let finding = text(&finding);
                match issue.status {
                    _ if issue.is_verified() => ops::reopen::reopen(&judge, &self.handle, &finding)?,
                    Status::Resolved => ops::verify::verify(
                        &judge,
                        &self.handle,
                        false,
                        &Offer { written: vec![finding], ..Offer::default() },
                    )?,
                    _ => ops::attempt::fail_attempt(&self.acting(&self.task.role), &self.handle, &finding)?,
                };
            }
            Setback::Blocked(reason, question) => drop(ops::block::block(
                &self.acting(&self.task.role),
                &self.handle,
                &text(&reason),
                None,
                Some(&text(&question)),
            )?),
        }
        Ok(!issue.status.is_active())
    }

    /// Calls an agent, again if the program itself fails, and gives its result block.
    fn ask(&self, role: &Role, agent: &Agent, addition: &str) -> Step<Verdict> {
        let (context, limits) = (self.acting(role), &self.run.limits);
        let mut trouble = String::new();
        for retry in 0..=limits.retries {
            let wake = Instant::now() + Duration::from_millis(500) * ((1 << retry.min(7)) - 1);
            while Instant::now() < wake && !context.cancelled.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
            let mut ran = self.run.tally();
            if self.run.must_stop(&mut ran) {
                return Err(Setback::Stopped(ran.stopped.clone().unwrap_or_default()));
            }
            ran.calls += 1;
            drop(ran);
            self.tell(&format!("{} {role}", if retry == 0 { "calling" } else { "retrying" }));
            // A thread that the host has lost would fail every time, so a retry starts afresh.
            let earlier: Vec<Cost> = self
                .read()?
                .history()
                .iter()
                .filter(|event| event.actor.role == *role && retry == 0)
                .filter_map(Cost::of)
                .collect();
            let brief = ops::brief::brief(&context, &self.handle, None, Mode::Managed)?.text + addition + "\n";
            let answer = agent::call(&context, &self.task.issue.id, agent, &brief, &earlier, limits.timeout)?;
            let mut ran = self.run.tally();
            ran.tokens = ran.tokens.into_iter().chain(answer.cost.tokens).reduce(u64::saturating_add);
            drop(ran);
            ops::attempt::record_call(&context, &self.handle, &answer.cost)?;
            if self.bench.come_home()? {
                return Err(Setback::Failed(format!(
                    "{role} left the issue's branch, so its changes were dropped; stay on that branch"
                )));
            }
            let verdict = Verdict::parse(&answer.text);
            verdict
                .iter()
                .flat_map(|verdict| &verdict.findings)
                .take(FINDINGS_FILED)
                .for_each(|title| self.file(&context, title));
            match (answer.ending, verdict) {
                (Ending::Cancelled, _) => return Err(Setback::Stopped("interrupted".into())),
                (Ending::TimedOut, _) => {
                    return Err(Setback::Failed(format!("{role} did not finish within {}", limits.timeout)));
                }
                (ending, Some(verdict)) if ending == Ending::Exited(0) || verdict.status != Outcome::Pass => {
                    return Ok(verdict);
                }
                (Ending::Exited(0), None) => {
                    return Err(Setback::Failed(format!("{role} gave no result block; end with a STATUS line")));
                }
                (ending, _) => {
                    trouble = format!("the program of {role} failed ({ending}); see {}errors.txt", answer.logs)
                }
            }
        }
        Err(Setback::Blocked(trouble, "Is the agent program set up and signed in?".into()))
    }

    fn file(&self, context: &Context, title: &str) {
        let details = ops::new::Details {
            found_in: Some(self.handle.clone()),
            body: Some(text(title)).filter(|_| title.len() > 200),
            ..Default::default()
        };
        // A finding that is already filed is refused as a twin, which is as it should be.
        if let Ok(filed) = Line::new(gist(title, 200)).and_then(|title| ops::new::new(context, &title, &details)) {
            self.tell(&format!("filed {} for triage", filed.report.id));
        }
    }

    fn check(&self) -> Step<Vec<Check>> {
        let commands: Vec<&str> = self.task.commands.iter().map(String::as_str).collect();
        let runs = capture::run_all(
            &self.acting(&self.task.role),
            &self.task.issue,
            &commands,
            self.run.context.settings().check_timeout,
            true,
        );
        if !commands.is_empty() {
            self.bench.reset("HEAD", false)?;
        }
        let runs = runs?;
        match runs.iter().find(|run| !run.succeeded) {
            // A log can hold secrets, so the tracked finding names it and does not quote it.
            Some(run) => {
                Err(Setback::Failed(format!("`{}` failed ({}); its output is in {}", run.command, run.ending, run.log)))
            }
            None => Ok(runs),
        }
    }

    /// The files that differ from `base`. If any is not the issue's to change, it is put back.
    fn keep_to_scope(&self, base: &str) -> Step<Vec<String>> {
        let (issue, worker) = (&self.task.issue, self.acting(&self.task.role));
        let (scope, prefix) = (Scope::new(&issue.scope), worker.location.prefix());
        let is_allowed = |path: &String| match path.strip_prefix(&prefix) {
            Some(path) => !layout::is_own(path) && (issue.scope.is_empty() || scope.covers(path)),
            None => issue.scope.is_empty(),
        };
        let (inside, outside): (Vec<String>, Vec<String>) = self.bench.changed(base)?.into_iter().partition(is_allowed);
        if outside.is_empty() {
            return Ok(inside);
        }
        let (patch, (name, mut file)) =
            (self.bench.restore(base, &outside)?, capture::new_log(&worker, &issue.id, "undone.patch")?);
        file.write_all(&patch).at(name.as_ref())?;
        Err(Setback::Failed(format!(
            "changes outside the scope were undone: {}; they are kept in {name}",
            gist(&outside.join(", "), 1_000)
        )))
    }

    fn attempt(&self) -> Step<()> {
        let (issue, worker) = (&self.task.issue, self.acting(&self.task.role));
        let (base, prefix) = (self.bench.catch_up(&self.run.workshop.tip()?)?, worker.location.prefix());
        let logs = format!("\n\nPaths that start with {}/ are under {}.", layout::RUNS, worker.root().display());
        let verdict = self.ask(&self.task.role, &self.task.worker, &logs)?;
        let inside = self.keep_to_scope(&base)?;
        match verdict.status {
            Outcome::Blocked => {
                return Err(Setback::Blocked(
                    verdict.summary.clone(),
                    verdict.need_human_decision.unwrap_or(verdict.summary),
                ));
            }
            Outcome::Fail => return Err(Setback::Failed(format!("the worker gave up: {}", verdict.summary))),
            Outcome::Pass => {}
        }
        if let conflicted @ [_, ..] = &self.bench.conflicted(&inside)[..] {
            return Err(Setback::Failed(format!("conflict markers remain in {}", conflicted.join(", "))));
        }
        self.bench.commit(&format!("{}\n\nIssue: {}\n", gist(&issue.title, 72), issue.id))?;
        let captured = self.check()?;
        let unverifiable =
            captured.is_empty().then(|| text("the issue has no checks, and an agent's word is not proof"));
        let changed =
            Some(inside.iter().filter_map(|path| Line::new(path.strip_prefix(&prefix).unwrap_or(path)).ok()).collect());
        let offer = Offer { captured, ..Offer::default() };
        // A worker may have resolved it itself. Verification checks that all the same.
        if is_ours(&self.run.name, self.read()?.report()) {
            ops::resolve::resolve(
                &worker,
                &ops::resolve::Resolve {
                    handle: self.handle.clone(),
                    result: text(&verdict.summary),
                    offer,
                    unverifiable,
                    cause: None,
                    changed,
                    risk: None,
                },
            )?;
        }
        Ok(())
    }

    /// Merges the integration branch into the work, and gives the commit that it was at.
    fn merge(&self) -> Step<String> {
        let tip = self.run.workshop.tip()?;
        let conflicts = self.bench.merge(&tip)?;
        if conflicts.is_empty() {
            return Ok(tip);
        }
        self.bench.reset("HEAD", false)?;
        Err(Setback::Failed(format!(
            "it conflicts with verified work in {}; settle the markers that you find there",
            gist(&conflicts.join(", "), 1_000)
        )))
    }

    fn integrate(&self, issue: &Report) -> Step<String> {
        let waits =
            |why: &str| Ok(format!("waits for a person ({why}); the work is in {}", self.bench.checkout.top.display()));
        let mut written = vec![];
        // A person may have touched up the work before passing it.
        if issue.is_verified() {
            self.bench.commit("Keep changes made during verification")?;
        } else if self.task.issue.awaits_verification()
            && issue.version == self.task.issue.version
            && (issue.gate.is_some() || !self.task.can_verify())
        {
            return waits("as before");
        } else {
            self.bench.reset("HEAD", false)?;
        }
        if let Some(reviewer) = self.task.reviewer.as_ref().filter(|_| !issue.is_verified()) {
            let (base, reviewed) = (self.merge()?, self.bench.head()?);
            let verdict = self.ask(&self.task.judge, reviewer, &format!("\n\nSee the work with: git diff {base} HEAD"));
            self.bench.reset(&reviewed, false)?;
            match verdict {
                Ok(Verdict { status: Outcome::Pass, summary, .. }) => written.push(text(&format!("Review: {summary}"))),
                Ok(Verdict { status: Outcome::Fail, summary, .. }) => return Err(Setback::Failed(summary)),
                // A reviewer's own trouble is no fault of the worker's.
                Ok(Verdict { summary: why, .. }) | Err(Setback::Failed(why) | Setback::Blocked(why, _)) => {
                    return waits(&gist(&why, 200));
                }
                Err(stopped) => return Err(stopped),
            }
        }
        let turn = self.run.merging.lock().unwrap_or_else(PoisonError::into_inner);
        self.tell("merging and checking");
        let tip = self.merge()?;
        if !issue.is_verified() {
            self.keep_to_scope(&tip)?;
        }
        // What git ignores is not merged, so the checks must pass without it.
        self.bench.reset("HEAD", !self.task.commands.is_empty())?;
        let captured = self.check().map_err(|setback| match setback {
            Setback::Failed(finding) => Setback::Failed(format!("once merged, and without ignored files, {finding}")),
            other => other,
        })?;
        match issue.is_verified() {
            true => {}
            false if issue.gate.is_some() => return waits("it has a human gate"),
            false if !self.task.can_verify() => return waits("it has no checks and no reviewer"),
            false => drop(ops::verify::verify(
                &self.acting(&self.task.judge),
                &self.handle,
                true,
                &Offer { written, captured, ..Offer::default() },
            )?),
        }
        self.run.workshop.advance(&tip, &self.bench)?;
        drop(turn);
        self.run.workshop.clear(&issue.id, &self.bench)?;
        Ok("verified and merged".into())
    }
}
