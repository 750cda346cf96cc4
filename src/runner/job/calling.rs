//! Asking an agent, within the run's budget and its patience.

use super::{Job, Setback, Step, text};
use crate::{
    commands,
    context::Context,
    exec::Ending,
    format::verdict::{Outcome, Verdict},
    model::{
        Line, Role,
        agent::{Agent, Cost},
        text::gist,
    },
    query::{self, brief::Mode},
    runner::agent,
};
use std::{
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

const FINDINGS_FILED: usize = 10;

impl Job<'_> {
    /// Calls an agent, again if the program itself fails, and gives its result block.
    pub(super) fn ask(&self, role: &Role, agent: &Agent, addition: &str) -> Step<Verdict> {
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
            self.tell(&format!(
                "{} {role}",
                if retry == 0 { "calling" } else { "retrying" }
            ));
            // A thread that the host has lost would fail every time, so a retry starts afresh.
            let earlier: Vec<Cost> = self
                .read()?
                .history()
                .iter()
                .filter(|event| event.actor.role == *role && retry == 0)
                .filter_map(Cost::of)
                .collect();
            let brief = query::brief::brief(&context, &self.handle, None, Mode::Managed)?.text
                + addition
                + "\n";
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
                    return Err(Setback::Failed(format!(
                        "{role} did not finish within {}",
                        limits.timeout
                    )));
                }
                (ending, Some(verdict))
                    if ending == Ending::Exited(0) || verdict.status != Outcome::Pass =>
                {
                    return Ok(verdict);
                }
                (Ending::Exited(0), None) => {
                    return Err(Setback::Failed(format!(
                        "{role} gave no result block; end with a STATUS line"
                    )));
                }
                (ending, _) => {
                    trouble = format!(
                        "the program of {role} failed ({ending}); see {}errors.txt",
                        answer.logs
                    )
                }
            }
        }
        Err(Setback::Blocked(
            trouble,
            "Is the agent program set up and signed in?".into(),
        ))
    }

    fn file(&self, context: &Context, title: &str) {
        let details = commands::new::Details {
            found_in: Some(self.handle.clone()),
            body: Some(text(title)).filter(|_| title.len() > 200),
            ..Default::default()
        };
        // A finding that is already filed is refused as a twin, which is as it should be.
        if let Ok(filed) = Line::new(gist(title, 200))
            .and_then(|title| commands::new::new(context, &title, &details))
        {
            self.tell(&format!("filed {} for triage", filed.report.id));
        }
    }
}
