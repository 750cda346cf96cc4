//! Asking an agent, within the budgets, the retries and the host's limits.

use super::{Job, OrSetback, Setback};
use crate::{
    exec::Ending,
    format::verdict::{Outcome, Verdict},
    hosts::stream::{self, Reply},
    model::{
        Event, Report, Role, Span,
        agent::{Agent, Cost},
        credentials::mask,
        text::gist,
    },
    query::{self, brief::Mode},
    runner::{
        News, Stop,
        agent::{Answer, Call},
        is_ours,
    },
    store::live,
    wording::runner as say,
    workspace::{baseline::Glimpse, some_of},
};
use std::time::{Duration, Instant};

/// So many doubtful refusals in a row are not the host's doing.
const MOST_DOUBTS: u32 = 8;
/// A plain program that has run for longer has had time to work, and to spend.
const QUICK_REFUSAL_SECONDS: f64 = 5.0;

/// Whether a call goes on with the agent's thread.
#[derive(Clone, Copy, PartialEq)]
enum Thread {
    Same,
    New,
}

impl Job<'_> {
    /// Calls an agent, again if the program itself fails, and gives its result block.
    pub(super) fn ask(&self, role: &Role, agent: &Agent, addition: &str) -> OrSetback<Verdict> {
        let mut trouble = String::new();
        for retry in 0..=self.run.limits.retries {
            let wake = Instant::now() + Duration::from_millis(500) * ((1 << retry.min(7)) - 1);
            self.wait_until(|| Instant::now() >= wake)?;
            // A thread that the host has lost would fail every time, so a retry starts afresh.
            let thread = if retry == 0 {
                Thread::Same
            } else {
                Thread::New
            };
            let Answer {
                ending,
                reply,
                logs,
            } = self.get_through(role, agent, addition, thread)?;
            let verdict = Verdict::parse(&reply.text);
            if let Some(verdict) = &verdict {
                self.file_findings(&self.in_worktree(role), &verdict.findings);
            }
            let was_ended = matches!(ending, Ending::TimedOut | Ending::Stalled);
            let is_pass = verdict
                .as_ref()
                .is_some_and(|it| it.status == Outcome::Pass);
            if !reply.denied.is_empty() {
                let denied = say::was_denied(
                    role,
                    some_of(reply.denied.iter().map(|it| gist(&mask(it), 200))),
                );
                let is_review = verdict.is_some() && *role != self.task.role;
                if !is_pass && !is_review {
                    return Err(held_up_by(denied, verdict));
                }
                self.run.context.remark(format!("{}: {denied}", self.id()));
            }
            let reason = gist(&mask(reply.failure.as_deref().unwrap_or_default()), 400);
            match (ending, verdict) {
                _ if reply.is_capped => {
                    let capped = say::reached_your_cap(role, reason);
                    return Err(Setback::Blocked(capped.clone(), say::raise_it(capped)));
                }
                (_, Some(verdict)) if ending == Ending::Exited(0) || was_ended || !is_pass => {
                    return Ok(verdict);
                }
                (Ending::TimedOut, _) => {
                    return Err(Setback::Failed(say::timed_out(
                        role,
                        self.run.limits.timeout,
                    )));
                }
                (Ending::Stalled, _) => return Err(Setback::Failed(say::stalled(role))),
                (Ending::Exited(0), None) if reason.is_empty() => {
                    return Err(Setback::Failed(say::no_result_block(role)));
                }
                _ if reason.is_empty() => trouble = say::program_failed(role, ending, logs),
                _ => trouble = say::program_said(role, ending, reason, logs),
            }
        }
        Err(Setback::Blocked(
            trouble.clone(),
            say::mend_the_program(trouble),
        ))
    }

    pub(super) fn wait_until(&self, mut is_over: impl FnMut() -> bool) -> OrSetback<()> {
        while !is_over() {
            if self.is_cancelled() || self.run.tally().stopped.is_some() {
                return Err(Setback::Stopped(say::interrupted()));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }

    /// One call that the host does not turn away. A watching run waits for that, and a plain one ends.
    fn get_through(
        &self,
        role: &Role,
        agent: &Agent,
        addition: &str,
        thread: Thread,
    ) -> OrSetback<Answer> {
        let mut doubts = 0;
        let mut answers = self.run.pause().answers;
        loop {
            self.wait_until(|| self.run.pause().admits())?;
            let began = Instant::now();
            let answer = self.call(role, agent, addition, thread)?;
            let refusal = refusal_in(&answer).filter(|_| doubts < MOST_DOUBTS);
            let cost = &answer.reply.cost;
            let may_have_worked = agent.preset.is_none() && cost.seconds > QUICK_REFUSAL_SECONDS;
            if refusal.is_none() || may_have_worked || cost.tokens > Some(0) {
                self.record_cost(role, cost)?;
            }
            live::end_call(self.run.context.root(), self.id());
            let Some(reason) = refusal else {
                self.run.pause().answered(began);
                if answer.ending == Ending::Cancelled {
                    self.require_own_budget()?;
                    return Err(Setback::Overtaken);
                }
                return Ok(answer);
            };
            self.run.tally().charged -= u64::from(!may_have_worked);
            if !self.run.is_watching {
                let stop = Stop::Unavailable(reason);
                self.run.stop(stop.clone());
                return Err(Setback::Stopped(stop.to_string()));
            }
            let mut pause = self.run.pause();
            let others_got_through = pause.answers > std::mem::replace(&mut answers, pause.answers);
            doubts += u32::from(others_got_through || may_have_worked);
            let wait = pause.refused(&reason, began);
            drop(pause);
            if let Some(wait) = wait {
                (self.listener)(News::Remark(
                    &self.run.reader.speak(|| say::pausing(Span(wait), reason)),
                ));
            }
            self.tell(say::waiting_for_host);
        }
    }

    /// Whether the issue still needs what this role is doing.
    fn needs(&self, role: &Role, issue: &Report) -> bool {
        issue.awaits_verification() || (*role == self.task.role && is_ours(&self.run.name, issue))
    }

    fn call(
        &self,
        role: &Role,
        agent: &Agent,
        addition: &str,
        thread: Thread,
    ) -> OrSetback<Answer> {
        let context = self.in_worktree(role);
        let repository = self.run.integration.repository();
        let document = self.read()?;
        if !self.needs(role, document.report()) {
            return Err(Setback::Overtaken);
        }
        self.record_killed_call(role)?;
        let counted = self.require_own_budget()?.tokens.unwrap_or(0);
        let history = document.history();
        let own = history
            .iter()
            .filter(|event| event.actor.role == *role && thread == Thread::Same);
        let mut brief =
            query::brief::brief(&context, &self.handle, None, Mode::Managed)?.text + addition;
        if *role == self.task.role {
            let notes = self.unseen_notes(&document);
            brief.extend(
                notes
                    .iter()
                    .map(|note| say::new_note(&note.actor.role, &note.text)),
            );
            self.briefed.set(document.report().version);
        }
        let checks: Vec<&str> = self.task.commands.iter().map(|it| it.as_given()).collect();
        let call = Call {
            context: &context,
            id: self.id(),
            agent,
            brief: &(brief + "\n"),
            checks: &checks,
            earlier: own.filter_map(Event::cost).collect(),
            limits: &self.run.limits,
        };
        let spent = Cost::total(&history.iter().filter_map(Event::cost).collect::<Vec<_>>());
        let is_wanted = |reply: &Reply| {
            self.show(|at_work| {
                at_work.activity =
                    Some(mask(&reply.activity).into_owned()).filter(|it| !it.is_empty());
                at_work.tokens = [spent.tokens, reply.tokens_so_far]
                    .into_iter()
                    .flatten()
                    .reduce(u64::saturating_add);
                at_work.dollars = spent.dollars;
            });
            let tokens = counted.saturating_add(reply.tokens_so_far.unwrap_or(0));
            let is_affordable =
                reply.is_complete || self.issue_budget().tokens.is_none_or(|most| tokens < most);
            is_affordable
                && self
                    .read()
                    .map_or(true, |now| self.needs(role, now.report()))
        };
        let before = Glimpse::of(&context, repository)?;
        {
            let mut ran = self
                .run
                .may_call()
                .map_err(|stop| Setback::Stopped(stop.to_string()))?;
            ran.calls += 1;
            ran.charged += 1;
        }
        self.tell(|| match thread {
            Thread::Same => say::calling(role),
            Thread::New => say::retrying(role),
        });
        is_wanted(&Reply::default());
        live::begin_call(context.root(), self.id())?;
        // A program that cannot be started would fail for every issue.
        let answer = call.make(is_wanted).inspect_err(|error| {
            live::end_call(context.root(), self.id());
            self.run.tally().charged -= 1;
            self.run.stop(Stop::Failed(error.message.clone()));
        })?;
        let changed = before.changed_by(&Glimpse::of(&context, repository)?, repository)?;
        if !changed.is_empty() {
            context.remark(
                self.run
                    .reader
                    .speak(|| say::main_changed(self.id(), some_of(changed))),
            );
        }
        Ok(answer)
    }
}

/// A worker that was denied something and did not finish needs a person, who also hears what it said.
fn held_up_by(denied: String, verdict: Option<Verdict>) -> Setback {
    let said = verdict.map(|it| it.need_human_decision.unwrap_or(it.summary));
    let question = format!("{}\n{}", said.unwrap_or_default(), say::allow_it(&denied));
    Setback::Blocked(denied, question.trim().into())
}

/// The host's reason, if it turned the call away for one that is no issue's fault.
fn refusal_in(Answer { ending, reply, .. }: &Answer) -> Option<String> {
    // A host may go on trying until its time is up.
    let has_failed = !matches!(ending, Ending::Signalled | Ending::Cancelled) && !reply.is_capped;
    let reason = reply.failure.as_deref().filter(|_| has_failed)?;
    let is_refusal = stream::is_unavailable(reason) && Verdict::parse(&reply.text).is_none();
    is_refusal.then(|| gist(&mask(reason), 400))
}
