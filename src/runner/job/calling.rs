//! Asking an agent, within the run's budget  and its retries.

use super::{Job, OrSetback, Setback};
use crate::{
    commands,
    exec::Ending,
    format::verdict::{Outcome, Verdict},
    model::{
        Event, Role,
        agent::{Agent, Cost},
    },
    query::{self, brief::Mode},
    runner::agent,
    wording::runner as say,
    workspace::{baseline::Glimpse, some_of},
};
use std::{
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

impl Job<'_> {
    /// Calls an agent, again if the program itself fails, and gives its result block.
    pub(super) fn ask(&self, role: &Role, agent: &Agent, addition: &str) -> OrSetback<Verdict> {
        let context = self.in_worktree(role);
        let repository = self.run.integration.repository();
        let limits = &self.run.limits;
        let mut trouble = String::new();
        for retry in 0..=limits.retries {
            let wake = Instant::now() + Duration::from_millis(500) * ((1 << retry.min(7)) - 1);
            while Instant::now() < wake && !context.cancelled.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
            let mut ran = self.run.tally();
            if self.run.must_stop(&mut ran) {
                let why = ran.stopped.as_ref().map(ToString::to_string);
                return Err(Setback::Stopped(why.unwrap_or_default()));
            }
            ran.calls += 1;
            drop(ran);
            self.tell(|| {
                if retry == 0 {
                    say::calling(role)
                } else {
                    say::retrying(role)
                }
            });
            // A thread that the host has lost would fail every time, so a retry starts afresh.
            let earlier: Vec<Cost> = self
                .read()?
                .history()
                .iter()
                .filter(|event| event.actor.role == *role && retry == 0)
                .filter_map(Event::cost)
                .collect();
            let brief = query::brief::brief(&context, &self.handle, None, Mode::Managed)?.text
                + addition
                + "\n";
            let before = Glimpse::of(&context, repository)?;
            let answer = agent::call(
                &context,
                &self.task.issue.id,
                agent,
                &brief,
                &earlier,
                limits.timeout,
            )?;
            let mut ran = self.run.tally();
            ran.tokens = ran
                .tokens
                .into_iter()
                .chain(answer.cost.tokens)
                .reduce(u64::saturating_add);
            drop(ran);
            commands::attempt::record_call(&context, &self.handle, &answer.cost)?;
            let changed = before.changed_by(&Glimpse::of(&context, repository)?, repository)?;
            if !changed.is_empty() {
                let said = self
                    .run
                    .reader
                    .speak(|| say::main_changed(self.id(), some_of(changed)));
                context.remark(said);
            }
            let verdict = Verdict::parse(&answer.text);
            if let Some(verdict) = &verdict {
                self.file_findings(&context, &verdict.findings);
            }
            match (answer.ending, verdict) {
                (Ending::Cancelled, _) => return Err(Setback::Stopped(say::interrupted())),
                (Ending::TimedOut, _) => {
                    return Err(Setback::Failed(say::timed_out(role, limits.timeout)));
                }
                (ending, Some(verdict))
                    if ending == Ending::Exited(0) || verdict.status != Outcome::Pass =>
                {
                    return Ok(verdict);
                }
                (Ending::Exited(0), None) => {
                    return Err(Setback::Failed(say::no_result_block(role)));
                }
                (ending, _) => trouble = say::program_failed(role, ending, &answer.logs),
            }
        }
        Err(Setback::Blocked(trouble, say::is_it_set_up()))
    }
}
