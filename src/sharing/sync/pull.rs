//! Takes the ledger's branch into this clone, and works out what the branch still lacks.
//! Neither side can delete a report or take it back to an earlier version.

use crate::{
    context::Context,
    format::{
        layout::{self, File},
        queue, splice,
    },
    git::{
        history::History,
        ledger_branch::{LedgerBranch, Source},
        objects::blob_id,
    },
    model::{ReportId, Result, Settings, settings::Layout},
    sharing::merge,
    store::{Shared, SharedPast, Transaction},
    wording::{Suggestion, sharing as say},
    workflow::merging::{
        Picks, Side,
        ledger::{Differences, Merged, Merger},
        versions::{self, Incoming, Versions},
    },
};
use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
};

/// The files to write or, with `None`, to remove on the branch.
pub type Outgoing = BTreeMap<String, Option<String>>;

#[derive(Default)]
pub struct Pulled {
    /// What the next commit follows, the one whose files it changes first.
    pub parents: Vec<String>,
    pub changed: usize,
    pub renamed: Vec<[ReportId; 2]>,
    pub outgoing: Outgoing,
    /// The keys of the branch's files that cannot be read, and so must not be overwritten.
    pub unreadable: BTreeSet<String>,
}

/// Where the branch is the only place that versions the ledger, it has the queue too.
pub fn is_exchanged(path: &str, settings: &Settings) -> bool {
    layout::is_shared(path) || (path == layout::QUEUE && settings.ledger == Layout::Branch)
}

pub fn pull(context: &Context, branch: &LedgerBranch<'_>, picks: &Picks) -> Result<Pulled> {
    let mut sources = branch.fetch()?;
    if let Some(released) = sources.last().and_then(|last| {
        branch.released_place(last, || context.read().is_ok_and(|view| view.has_shared()))
    }) {
        sources.insert(0, released);
    }
    let mut pulled = Pulled::default();
    if sources.is_empty() {
        pulled.take_in(context, branch, None, picks)?;
    }
    for source in &sources {
        pulled.take_in(context, branch, Some(source), picks)?;
    }
    pulled.parents = sources
        .into_iter()
        .rev()
        .map(|source| source.commit)
        .collect();
    pulled.parents.dedup();
    Ok(pulled)
}

impl Pulled {
    fn take_in(
        &mut self,
        context: &Context,
        branch: &LedgerBranch<'_>,
        source: Option<&Source>,
        picks: &Picks,
    ) -> Result<()> {
        let settings = context.settings();
        let mut tree = source
            .map(|source| branch.tree(source))
            .transpose()?
            .unwrap_or_default();
        tree.retain(|path, _| is_exchanged(path, settings));
        let theirs = merge::by_key(tree);
        context.write_here(|transaction| {
            let keys = differing(transaction, &theirs)?;
            let published = published(branch, &theirs, &keys, settings)?;
            let history = LazyCell::new(|| branch.history(source));
            let mut differences = Differences::new();
            self.unreadable.clear();
            for key in keys {
                let found = published.get(&key).cloned();
                if found.is_none()
                    && theirs.contains_key(&key)
                    && picks.side(&key) != Some(Side::Ours)
                {
                    context.remark(say::remote_is_unreadable(&key, super::take_ours(&key)));
                    self.unreadable.insert(key);
                } else if let Some(versions) = compare(transaction, &key, found, &history)? {
                    differences.insert(key, versions);
                }
            }
            let merger = Merger {
                settings,
                picks,
                is_taken: &|id| transaction.is_taken(id) || theirs.contains_key(&**id),
                published: Some(Side::Theirs),
                incoming: Incoming::Everything,
            };
            let mut merged = merger.unite(differences)?;
            keep_own_rows(transaction, &mut merged)?;
            let placed = transaction.place_merged(&merged)?;
            self.changed += placed
                .iter()
                .map(|path| layout::key(path))
                .collect::<BTreeSet<_>>()
                .len();
            self.renamed.append(&mut merged.renamed);
            transaction.complete()?;
            let derived = [
                (layout::QUEUE, is_exchanged(layout::QUEUE, settings)),
                (layout::ROSTER, !merged.unblocked.is_empty()),
            ];
            for (path, _) in derived.into_iter().filter(|(_, goes_out)| *goes_out) {
                let file = transaction
                    .text(path)?
                    .map(|text| (path.into(), splice::whole(&text)));
                merged.files.insert(path.into(), file);
            }
            self.outgoing = outgoing(transaction, merged, &theirs, published);
            Ok(())
        })
    }
}

/// Whether the branch holds this very file.
fn is_there(theirs: &merge::Keyed, path: &str, text: &str) -> bool {
    theirs
        .get(layout::key(path))
        .is_some_and(|(own, blob)| own == path && *blob == blob_id(&splice::whole(text), blob))
}

/// The branch's files under these keys, where they can be read.
fn published(
    branch: &LedgerBranch<'_>,
    theirs: &merge::Keyed,
    keys: &BTreeSet<String>,
    settings: &Settings,
) -> Result<BTreeMap<String, File>> {
    let wanted = || theirs.iter().filter(|(key, _)| keys.contains(*key));
    let texts = merge::texts(&branch.git, wanted().map(|(_, (_, blob))| blob))?;
    let files = wanted().filter_map(|(key, (path, blob))| {
        Some((key.clone(), (path.clone(), texts.get(blob)?.clone())))
    });
    Ok(files
        .filter(|(_, file)| versions::is_sound(file, settings))
        .collect())
}

/// What the branch lacks of `merged`. The journal notes what it has.
fn outgoing(
    transaction: &mut Transaction<'_>,
    merged: Merged,
    theirs: &merge::Keyed,
    mut published: BTreeMap<String, File>,
) -> Outgoing {
    let their_prose = published
        .get(layout::QUEUE)
        .map(|(_, text)| queue::without_rows(text));
    let mut outgoing = Outgoing::new();
    for (key, (path, text)) in merged
        .files
        .into_iter()
        .filter_map(|(key, file)| Some((key, file?)))
    {
        if is_there(theirs, &path, &text) {
            transaction.mark_shared(&key, Shared::Result);
            continue;
        }
        outgoing.extend(theirs.get(&key).map(|(path, _)| (path.clone(), None)));
        outgoing.insert(path, Some(text));
        if let Some(found) = published.remove(&key) {
            transaction.mark_shared(&key, Shared::Other(found));
        }
    }
    // Clones may disagree about a row for good, so rows go out only with a report.
    let own_prose = outgoing
        .get(layout::QUEUE)
        .and_then(|text| Some(queue::without_rows(text.as_ref()?)));
    if outgoing.len() == 1 && own_prose.is_some() && own_prose == their_prose {
        outgoing.clear();
    }
    outgoing
}

/// The keys under which the two sides differ. Of the others the journal notes that they are shared.
fn differing(transaction: &mut Transaction<'_>, theirs: &merge::Keyed) -> Result<BTreeSet<String>> {
    let mut paths = transaction.all_reports()?;
    paths.extend([layout::ROSTER.into(), layout::QUEUE.into()]);
    paths.retain(|path| is_exchanged(path, transaction.turn.settings));
    let view = &**transaction;
    let scan = view.scan_texts(&paths, |path, text| {
        Ok(Some((
            path.to_owned(),
            is_there(theirs, path, text),
            view.is_shared(path, text),
        )))
    });
    let mut keys: BTreeSet<String> = theirs.keys().cloned().collect();
    let (same, different): (Vec<_>, Vec<_>) =
        scan.items.into_iter().partition(|(_, is_same, _)| *is_same);
    for (path, _, is_noted) in same {
        keys.remove(layout::key(&path));
        if !is_noted {
            transaction.keep(&path);
            transaction.mark_shared(layout::key(&path), Shared::Result);
        }
    }
    keys.extend(different.iter().map(|(path, ..)| layout::key(path).into()));
    Ok(keys)
}

/// The two sides of one file and their ancestor, or `None` if ours is not fit to share.
fn compare(
    transaction: &mut Transaction<'_>,
    key: &str,
    found: Option<File>,
    history: &LazyCell<History, impl FnOnce() -> History>,
) -> Result<Option<Versions>> {
    let settings = transaction.turn.settings;
    let own = match transaction.present(key) {
        Ok(mut files)
            if files.len() < 2 && files.iter().all(|file| versions::is_sound(file, settings)) =>
        {
            files.pop()
        }
        _ => {
            transaction
                .ledger
                .remark(say::not_shared_until_valid(key, Suggestion::to("validate")));
            return Ok(None);
        }
    };
    if let Some((path, _)) = &own {
        transaction.keep(path);
    }
    let own = own.map(|(path, text)| (path, splice::whole(&text)));
    let base = own.as_ref().zip(found.as_ref()).and_then(|(ours, found)| {
        versions::ancestor(
            [ours, found],
            &SharedPast {
                view: transaction,
                ours,
                theirs: found,
                branch: history,
            },
            settings,
        )
    });
    Ok(Some(Versions {
        base,
        sides: [own, found],
    }))
}

/// Only the prose around the queue's table comes over: each clone keeps its own rows true.
fn keep_own_rows(transaction: &Transaction<'_>, merged: &mut Merged) -> Result<()> {
    if let Some(Some((_, text))) = merged.files.get_mut(layout::QUEUE)
        && let Some(own) = transaction
            .text(layout::QUEUE)?
            .map(|own| splice::whole(&own))
        && let Some(table) = queue::find(&own)
    {
        *text = queue::with_table(text, &own[table]);
    }
    Ok(())
}
