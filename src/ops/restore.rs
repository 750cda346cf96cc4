//! `report restore`: brings back, or lets go of, a claim that a checkout took away.

use super::{Context, Entry};
use crate::{
    format::layout,
    model::{Action, Code, Handle, ReportId, Result},
    workflow::{Change, merging, ownership},
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Restored {
    /// The claimed report, as restored or as it was last known.
    pub report: Entry,
    pub forgotten: bool,
}

pub fn restore(context: &Context, handle: &Handle, forget: bool) -> Result<Restored> {
    context.write(|transaction| {
        let names = [handle.name.clone(), ReportId::named_by(&format!("issue-{}", handle.name))];
        let id = names.iter().find(|id| transaction.remembered().contains(id)).unwrap_or(&handle.name);
        let now = transaction.get(id)?;
        let Some(kept) = transaction.lost_claim(id, now.as_ref()) else {
            return Code::NotFound
                .fail(format!("no claim on {id} has gone missing"), "see what needs attention with `teamctl resume`");
        };
        if forget {
            context.actor.require_stated("take an issue from its owner")?;
            if !context.actor.is_main() && !ownership::is_holder(kept.report(), transaction.turn) {
                return Err(ownership::held(kept.report(), transaction.turn));
            }
            transaction.remember_claim(id, None);
            return Ok(Restored { report: context.entry(kept.record), forgotten: true });
        }
        // What the file gained on its own way is united with the copy, not overwritten.
        let whole = match &now {
            Some(now) => merging::report::unite(None, &kept, now, Some(merging::Side::Ours), context.settings())?,
            None => kept,
        };
        let from = now.as_ref().map(|now| (&*now.record.path, &*now.text));
        transaction.put(from, Some((&layout::path_of(whole.report()), whole.text.clone())))?;
        let restored = transaction.change(&whole, Change::new(whole.report(), Action::Restored))?;
        Ok(Restored { report: context.entry(restored.record), forgotten: false })
    })
}
