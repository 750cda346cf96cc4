//! `undo`: takes back the actor's last step, with all that the same write did.

use crate::{
    commands::{Request, edit},
    context::Context,
    format::{layout, record::Document, rewrite},
    model::{Action, Code, Event, Handle, Kind, Report, ReportId, Result, Status},
    query::{Entry, ready},
    store::{Step, Transaction},
    wording::{Suggestion, commands as say},
    workflow::{
        merging::versions,
        readiness::Claims,
        undoing::{self, built_on},
    },
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Undone {
    pub report: Entry,
    /// The step that was taken back.
    pub undone: Event,
    /// The handles of the other reports that the same write had changed.
    pub also: Vec<String>,
    /// The command that usually comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// A step, with its report before it, after it and now.
struct Taken {
    event: Event,
    before: Option<Document>,
    after: Document,
    now: Document,
}

impl Taken {
    /// `None` if the step no longer counts.
    fn read(transaction: &Transaction<'_>, step: &Step) -> Result<Option<Self>> {
        let read = |file| versions::document(file, transaction.turn.settings);
        let Some(after) = read(&step.after) else {
            return Ok(None);
        };
        let Some(now) = transaction.get(&after.report().id)? else {
            return Ok(None);
        };
        let event = undoing::step_in_force(&now, step.version);
        if let Some(new) = renamed(transaction, &after, &now) {
            return Code::ChangedMeanwhile.fail(
                say::undo_renamed(&new),
                say::note_instead(Suggestion::to("note").id(&new).positional("text", "TEXT")),
            );
        }
        Ok(event.map(|event| Self {
            event,
            before: step.before.as_ref().and_then(read),
            after,
            now,
        }))
    }

    fn id(&self) -> &ReportId {
        &self.now.report().id
    }
}

/// The id that a merge gave `own`, if its old one now means a namesake.
fn renamed(transaction: &Transaction<'_>, own: &Document, now: &Document) -> Option<ReportId> {
    if versions::is_same_report(own, now) {
        return None;
    }
    let mut siblings =
        (2..).map_while(|number| transaction.get(&own.report().id.numbered(number)).ok()?);
    siblings
        .find(|sibling| versions::is_same_report(own, sibling))
        .map(|sibling| sibling.record.report.id)
}

#[derive(clap::Args)]
pub struct Undo {
    /// Your last step on this report
    pub id: Option<Handle>,
}

impl Request for Undo {
    type Outcome = Undone;

    fn run(&self, context: &Context) -> Result<Undone> {
        let handle = self.id.as_ref();
        context.write(|transaction| {
            let named = handle.map(|handle| transaction.load(handle)).transpose()?;
            let steps = last_write(transaction, named.as_ref().map(Document::report))?;
            require_nothing_built_on(transaction, &steps)?;
            let mut written = Vec::new();
            for Taken {
                event,
                before,
                after,
                now,
            } in &steps
            {
                now.record.require_writable()?;
                let (change, text) =
                    undoing::undo(event, before.as_ref(), after, now, context.settings())?;
                written.push(transaction.stage(Some(now), change, |revision, settings| {
                    rewrite::update(&text, revision, settings)
                })?);
            }
            for (step, document) in steps.iter().zip(&written) {
                require_free_scope(transaction, step, document.report())?;
                edit::require_no_new_cycle(transaction, step.now.report(), document.report())?;
            }
            let first = written.remove(0);
            // Taking back a reopening makes the issue verified again.
            let unblocked = super::unblock::lift(transaction, first.report())?;
            Ok(Undone {
                next: ready::next_step(transaction, first.report()),
                report: context.entry(first.record),
                undone: steps[0].event.clone(),
                also: written
                    .iter()
                    .map(|document| document.report().handle())
                    .chain(unblocked)
                    .collect(),
            })
        })
    }
}

/// The steps of the actor's latest write that still count, the main one first.
fn last_write(transaction: &Transaction<'_>, named: Option<&Report>) -> Result<Vec<Taken>> {
    let me = &transaction.turn.actor.identity;
    for write in transaction.writes(|actor| undoing::is_own(actor, me)) {
        if named.is_some_and(|named| {
            write
                .iter()
                .all(|step| ReportId::named_by(&step.after.0) != named.id)
        }) {
            continue;
        }
        if write.iter().any(|step| step.after.0 == layout::ROSTER) {
            return Code::Forbidden.fail(
                say::undo_seat(),
                say::set_seat_or_name(Suggestion::to("undo").id("ID")),
            );
        }
        let read = write
            .iter()
            .filter_map(|step| Taken::read(transaction, step).transpose());
        let mut steps = read.collect::<Result<Vec<Taken>>>()?;
        let is_named = |step: &Taken| named.is_some_and(|named| named.id == *step.id());
        steps.sort_by_key(|step| {
            (
                !is_named(step),
                step.now.report().kind != Kind::Issue,
                step.event.action == Action::Unblocked,
            )
        });
        let Some(first) = steps
            .first()
            .filter(|first| named.is_none() || is_named(first))
        else {
            continue;
        };
        // Of a plan or an archiving, only what was named goes back.
        if let Some(named) =
            named.filter(|_| matches!(first.event.action, Action::Created | Action::Archived))
        {
            let belongs =
                |step: &Taken| is_named(step) || named.solution_report.as_ref() == Some(step.id());
            if named.kind == Kind::Issue {
                steps.retain(belongs);
            }
        }
        return Ok(steps);
    }
    let message = match named {
        Some(named) => say::no_step_on(me, &named.id),
        None => say::no_step(me),
    };
    Code::NotFound.fail(message, say::give_same_actor(Suggestion::to("log")))
}

fn require_nothing_built_on(transaction: &Transaction<'_>, steps: &[Taken]) -> Result<()> {
    let paths = transaction.reports_in(&[Status::Open, Status::Assigned, Status::Resolved])?;
    let own: std::collections::HashSet<&ReportId> = steps.iter().map(Taken::id).collect();
    let is_other = |report: &Report| report.kind != Kind::Solution && !own.contains(&report.id);
    let links_here = |report: &Report| report.links().any(|(_, id)| own.contains(id));
    let others = transaction.scan(&paths, |record, _| {
        Some(record.report).filter(|other| is_other(other) && links_here(other))
    });
    for other in &others.items {
        for Taken {
            event,
            before,
            after,
            now,
        } in steps
        {
            if undoing::rests_on(
                other,
                event,
                before.as_ref().map(Document::report),
                after.report(),
            ) {
                return Err(built_on(now.report(), event, &say::builds_on_it(&other.id)));
            }
        }
    }
    Ok(())
}

/// A claim that comes back must not meet one that was made meanwhile.
fn require_free_scope(transaction: &Transaction<'_>, step: &Taken, undone: &Report) -> Result<()> {
    let now = step.now.report();
    if !undone.is_claimed() || (now.is_claimed() && now.scope == undone.scope) {
        return Ok(());
    }
    match Claims::new(transaction.taken_issues()?.iter()).overlapping(undone) {
        Some(other) => Err(built_on(
            now,
            &step.event,
            &say::scope_now_held(other.worker(), &other.id),
        )),
        None => Ok(()),
    }
}
