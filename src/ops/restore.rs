//! `report restore`: brings back, or lets go of, a claim that a checkout took away.

use super::{Context, Entry};
use crate::{
    format::layout,
    model::{Action, Code, Handle, Result},
    workflow::{
        Change,
        merging::{self, ledger::Merged},
        ownership,
    },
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
        let names = [handle.name.clone(), handle.name.with_issue_prefix()];
        let id = names.iter().find(|id| transaction.remembered().contains(id)).unwrap_or(&handle.name);
        let copies = layout::places(id)
            .filter_map(|path| transaction.document(&path).transpose())
            .collect::<Result<Vec<_>>>()?;
        let Some(kept) = transaction.lost_claim(id, copies.first()) else {
            return Code::NotFound
                .fail(format!("no claim on {id} has gone missing"), "see what needs attention with `teamctl resume`");
        };
        if forget {
            context.actor.require_stated("take an issue from its owner")?;
            if !context.actor.is_main() && !ownership::is_holder(kept.report(), transaction.turn) {
                return Err(ownership::held(kept.report(), transaction.turn));
            }
            for leftover in copies.iter().skip(1).filter(|copy| copy.text == kept.text) {
                transaction.put(Some((&leftover.record.path, &leftover.text)), None)?;
            }
            transaction.remember_claim(id, None);
            return Ok(Restored { report: context.entry(kept.record), forgotten: true });
        }
        // What the files gained on their own way is united with the copy, not overwritten.
        let mut whole = kept;
        for copy in &copies {
            if copy.text != whole.text {
                whole =
                    merging::report::unite(None, [&whole, copy], Some(merging::Side::Ours), false, context.settings())?;
            }
        }
        let files = [(id.to_string(), Some((layout::path_of(whole.report()), whole.text.clone())))].into();
        super::merge::place(transaction, &Merged { files, renamed: vec![] })?;
        let whole = transaction.find(&Handle::latest(id))?;
        let restored = transaction.change(&whole, Change::new(whole.report(), Action::Restored))?;
        Ok(Restored { report: context.entry(restored.record), forgotten: false })
    })
}
