//! `restore`: writes the files that are behind the journal, or accepts them as they are.

use crate::{
    commands::Request,
    context::Context,
    format::{layout, queue, sections},
    model::{Code, Handle, ReportId, Result},
    query::Entry,
    store::{Filing, Transaction, transaction::Lagging},
    wording::{Suggestion, commands as say},
    workflow::{
        merging::{
            Picks, Side,
            ledger::Merger,
            versions::{self, Incoming, Versions},
        },
        ownership,
    },
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Winner {
    Journal,
    Files,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Restored {
    /// The report that was named, as restored or as the journal last knew it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Entry>,
    /// The ids of the reports that were behind, and the paths of other files.
    pub files: Vec<String>,
    pub forgotten: bool,
    /// Reports that were left, since someone has to pick a side. If there are any, the exit status is 3.
    pub conflicts: Vec<String>,
}

#[derive(clap::Args)]
pub struct Restore {
    /// Only this report; in a conflict, the journal's side wins
    pub id: Option<Handle>,
    /// Accept the files as they are instead; a claim only by its holder or Main Thread
    #[arg(long)]
    pub forget: bool,
}

impl Request for Restore {
    type Outcome = Restored;

    fn run(&self, context: &Context) -> Result<Restored> {
        let handle = self.id.as_ref();
        let winner = if self.forget {
            Winner::Files
        } else {
            Winner::Journal
        };
        let restored = context.write_here(|transaction| match handle {
            Some(handle) => restore_one(context, transaction, handle, winner),
            None => restore_all(transaction, winner),
        })?;
        if handle.is_none() && winner == Winner::Files && !context.dry_run {
            context.ledger.forget_sharing();
        }
        Ok(restored)
    }
}

fn restore_all(transaction: &mut Transaction<'_>, winner: Winner) -> Result<Restored> {
    let mut restored = Restored {
        forgotten: winner == Winner::Files,
        ..Restored::default()
    };
    transaction.set_filing(Filing::Now);
    for file in transaction.lagging() {
        match winner {
            Winner::Files => forget(transaction, &file)?,
            Winner::Journal if file.conflict.is_some() => {
                restored.conflicts.push(file.key);
                continue;
            }
            Winner::Journal => {}
        }
        restored.files.push(file.key);
    }
    if winner == Winner::Journal && has_conflict_in_table(transaction) {
        transaction.rebuild_queue = true;
        if !restored.files.iter().any(|key| key == layout::QUEUE) {
            restored.files.push(layout::QUEUE.into());
        }
    }
    Ok(restored)
}

/// The queue's rows are derived, so nobody has to pick a side there.
fn has_conflict_in_table(transaction: &Transaction<'_>) -> bool {
    let text = transaction.text(layout::QUEUE).ok().flatten();
    let text = text.unwrap_or_default();
    let places = queue::find(&text).zip(sections::conflict_marker(&text));
    places.is_some_and(|(table, marker)| table.contains(&marker))
}

fn restore_one(
    context: &Context,
    transaction: &mut Transaction<'_>,
    handle: &Handle,
    winner: Winner,
) -> Result<Restored> {
    let mut document = transaction.find(&Handle::latest(&handle.name))?;
    let id = document.report().id.clone();
    let file = transaction
        .lagging()
        .into_iter()
        .find(|file| file.key == *id);
    transaction.set_filing(Filing::Only(id.to_string()));
    match (&file, winner) {
        (None, _) => {
            return Code::NotFound.fail(
                say::nothing_to_restore(&id),
                say::see_what_waits(Suggestion::to("resume")),
            );
        }
        (Some(file), Winner::Files) => forget(transaction, file)?,
        (
            Some(Lagging {
                conflict: Some(versions),
                ..
            }),
            Winner::Journal,
        ) => {
            let kept = settle(transaction, &id, versions.clone())?;
            document = transaction.find(&Handle::latest(&kept))?;
        }
        (_, Winner::Journal) => {}
    }
    Ok(Restored {
        report: Some(context.entry(document.record)),
        files: file.into_iter().map(|file| file.key).collect(),
        forgotten: winner == Winner::Files,
        conflicts: vec![],
    })
}

/// Only its holder or Main Thread lets a claim go.
fn forget(transaction: &mut Transaction<'_>, file: &Lagging) -> Result<()> {
    let turn = transaction.turn;
    let read = |file| Some(versions::document(file, turn.settings)?.record.report);
    if let Some(known) = file
        .stands
        .as_ref()
        .and_then(read)
        .filter(|known| known.is_claimed())
    {
        let is_kept = file
            .found
            .iter()
            .filter_map(read)
            .all(|found| found.holder() == known.holder());
        if file.found.is_empty() || !is_kept {
            turn.actor.require_stated("take an issue from its owner")?;
            if !turn.actor.is_main() && !ownership::is_holder(&known, turn) {
                return Err(ownership::held(&known, turn));
            }
        }
    }
    transaction.accept(file)
}

/// Takes the journal's side, and gives the id that its report then has. The history keeps the other side.
fn settle(
    transaction: &mut Transaction<'_>,
    id: &ReportId,
    versions: Versions,
) -> Result<ReportId> {
    let merger = Merger {
        settings: transaction.turn.settings,
        picks: &Picks::new([(None, Side::Ours)].into_iter())?,
        is_taken: &|id| transaction.is_taken(id),
        published: Some(Side::Theirs),
        incoming: Incoming::Everything,
    };
    let merged = merger.unite([(layout::key(id).to_owned(), versions)].into())?;
    transaction.place_merged(&merged)?;
    Ok(merged.renamed.first().map_or(id, |[_, new]| new).clone())
}
