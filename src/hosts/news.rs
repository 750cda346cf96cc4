//! What others have said on a worker's claims since it took them. Each thing is told once.

use super::{caller::Caller, strays};
use crate::{
    model::{Action, Event, Report, Result},
    query::progress,
    store::{lock::Lock, marks::Mark},
    wording::briefing as say,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Hosts cut a hook's answer at 10,000 bytes. The rest waits for the next event.
const MOST_BYTES: usize = 4_000;

/// The version of an issue up to which its holder has been told.
#[derive(Serialize, Deserialize)]
struct Told(u64);

impl Mark for Told {
    const KIND: &str = "told";
}

pub fn on(caller: &Caller<'_>, claims: &[Report]) -> Result<Vec<String>> {
    let context = caller.context;
    let mut lines: Vec<String> = vec![];
    if claims.is_empty() {
        return Ok(lines);
    }
    // A host's parallel tool calls each have their hook.
    let _turn = Lock::named(context.root(), "news-lock", Duration::from_secs(2))?;
    for issue in claims {
        lines.extend(strays::into_scope_of(context, issue)?);
        let key = format!("{} {}", issue.id, issue.worker());
        let told = Told::read(context.root(), &key).map_or(0, |told| told.0);
        let mut last = None;
        for event in since_claim(caller, issue)? {
            if event.version > told && lines.iter().map(String::len).sum::<usize>() < MOST_BYTES {
                lines.push(say::news(issue.handle(), progress::news(&event)));
                last = Some(Told(event.version));
            }
        }
        if let Some(last) = last {
            last.write(context.root(), &key)?;
        }
    }
    Ok(lines)
}

/// The notes and answers that the caller did not write itself.
fn since_claim(caller: &Caller<'_>, issue: &Report) -> Result<Vec<Event>> {
    let document = caller.context.read()?.get(&issue.id)?;
    let mut history = document.map_or(vec![], |document| document.steps_in_force());
    let is_claim = |event: &Event| matches!(event.action, Action::Claimed | Action::Recovered);
    history.drain(..history.iter().rposition(is_claim).unwrap_or(0));
    let is_own = |event: &Event| {
        let is_from_here = event
            .actor
            .thread_id
            .iter()
            .any(|it| caller.threads.contains(it));
        let is_main_thread = event.actor.role.is_main() && caller.sub_agent.is_none();
        issue.worker().is_held_by(&event.actor) || (is_from_here && is_main_thread)
    };
    history.retain(|event| {
        matches!(event.action, Action::Noted | Action::Unblocked) && !is_own(event)
    });
    Ok(history)
}
