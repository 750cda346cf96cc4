//! The end of a run: where each issue stands, its claims and seats, and its summary.

use super::{Ran, Run, is_agent_of, is_ours, tasks::Tasks};
use crate::{
    commands::{Request, release::Release, summary::Summary},
    model::{Actor, Code, Handle, Identity, Line, Result, Role, Seat, Status, Text},
    wording::{Suggestion, model::issues, runner as say},
    workspace::tidying,
};

impl Run<'_> {
    pub(super) fn conclude(&self, tasks: &Tasks, has_worked: bool) -> Result<Ran> {
        let mut ran = std::mem::take(&mut *self.tally());
        tidying::tidy(self.context, self.integration.repository());
        let merged = std::mem::take(&mut ran.merged);
        for id in tasks.keys() {
            let found = self.context.read()?.get(id).ok().flatten();
            let list = match found.map(|document| document.record.report) {
                Some(issue) if issue.status == Status::Blocked => {
                    // It stays blocked, with its worktree, for whoever takes it up after the answer.
                    if is_ours(&self.name, &issue) {
                        let release = Release {
                            id: Handle::latest(id),
                        };
                        release.run(&self.acting(&issue.owner, id))?;
                    }
                    &mut ran.blocked
                }
                Some(issue) if issue.awaits_verification() => &mut ran.waiting,
                Some(issue) if issue.dropped.is_some() => continue,
                Some(_) if merged.contains(id) => &mut ran.merged,
                _ => &mut ran.unfinished,
            };
            list.push(id.clone());
        }
        self.free_seats()?;
        if !has_worked && ran.blocked.is_empty() && ran.stopped.is_none() {
            let why = say::see_why(Suggestion::to("resume"));
            return Code::NothingReady.fail(say::none_can_start(issues(tasks.len())), why);
        }
        if ran.charged > 0 || !ran.merged.is_empty() {
            ran.summary = Some(self.summarize(&ran)?);
        }
        Ok(ran)
    }

    fn as_main(&self) -> crate::context::Context {
        self.context
            .acting_as(Actor::stated(Identity::of(Role::MAIN)))
    }

    fn free_seats(&self) -> Result<()> {
        let is_runs = |seat: &&Seat| is_agent_of(&self.name, seat.agent_id.as_deref());
        if !self
            .context
            .read()?
            .roster()?
            .seats()
            .iter()
            .any(|seat| is_runs(&seat))
        {
            return Ok(());
        }
        self.as_main().write(|transaction| {
            let seats = transaction.seats().iter().filter(is_runs);
            for role in seats.map(|seat| seat.role.clone()).collect::<Vec<_>>() {
                transaction.seat_of(&role).vacate();
            }
            Ok(())
        })
    }

    fn summarize(&self, ran: &Ran) -> Result<String> {
        let language = self.context.settings().language;
        let tip = self.integration.tip()?;
        let title = language.speak(|| say::summary_title(self.context.now()));
        let body = language.speak(|| say::summary_body(ran.tally(), &ran.branch, tip));
        let summary = Summary {
            title: Line::new(title)?,
            body: Some(Text::new(crate::model::credentials::mask(&body))?),
            archive: false,
            is_automatic: true,
        };
        Ok(summary.run(&self.as_main())?.report.handle())
    }
}
