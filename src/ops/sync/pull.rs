//! Takes the shared branch into this clone's files, and works out what the branch still lacks.
//! Neither side can delete a report or take it back to an earlier version.

use super::{BASE, settle, state};
use crate::{
    format::{
        layout,
        record::{Document, Generation},
        roster::Roster,
        sections, splice,
    },
    git::{Git, objects::Tree, remote::Remote},
    model::{ReportId, Result, Settings, limits},
    ops::{Context, merge},
    store::{Transaction, disk},
    workflow::merging::{
        Picks, Side,
        ledger::{self, Differences, File, Merger, Versions},
    },
};
use std::collections::{BTreeMap, BTreeSet};

/// By key in a merge: a path, and the id of its object.
type Keyed = BTreeMap<String, (String, String)>;

pub struct Pulled {
    pub head: Option<String>,
    pub changed: usize,
    pub renamed: Vec<[ReportId; 2]>,
    /// The files to write or remove on the branch.
    pub outgoing: BTreeMap<String, Option<String>>,
}

/// The roster and the reports in their folders. The queue is derived in each clone.
pub fn is_shared(path: &str) -> bool {
    let id = ReportId::named_by(path);
    let is_placed = layout::FOLDERS.iter().any(|status| layout::path(*status, &id) == path);
    path == layout::ROSTER || (is_placed && id.kind().is_some_and(|kind| id.is_well_formed(kind)))
}

fn document((path, text): &File, settings: &Settings) -> Option<Document> {
    Document::parse(path, text.clone(), &settings.roles)
        .ok()
        .filter(|document| document.record.generation == Generation::Current)
}

fn is_sound(file: &File, settings: &Settings) -> bool {
    let is_readable = if file.0 == layout::ROSTER {
        Roster::parse(file.1.clone(), &settings.roles).is_ok()
    } else {
        document(file, settings).is_some()
    };
    is_readable && file.1.len() <= limits::REPORT_BYTES && sections::conflict_marker(&file.1).is_none()
}

fn shared(mut tree: Tree) -> Keyed {
    tree.retain(|path, _| is_shared(path));
    merge::by_key(tree)
}

fn local_tree(transaction: &Transaction<'_>, git: &Git) -> Result<Keyed> {
    let root = &transaction.ledger.root;
    let mut paths = transaction.all_reports()?;
    paths.push(layout::ROSTER.into());
    paths.retain(|path| is_shared(path) && root.join(path).symlink_metadata().is_ok_and(|found| found.is_file()));
    let prefix = if root.join(".git").exists() { String::new() } else { git.text(&["rev-parse", "--show-prefix"])? };
    let listed: String = paths.iter().flat_map(|path| [&prefix, path, "\n"]).collect();
    let objects = Git::succeed(git.command(&["hash-object", "--no-filters", "--stdin-paths"]), listed.as_bytes())?;
    Ok(merge::by_key(paths.into_iter().zip(String::from_utf8_lossy(&objects).lines().map(Into::into)).collect()))
}

pub fn pull(context: &Context, remote: &Remote<'_>, picks: &Picks) -> Result<Pulled> {
    let head = remote.fetch()?;
    let theirs = head.as_deref().map(|head| remote.tree(head)).transpose()?.map(shared).unwrap_or_default();
    let last = disk::read_file(context.root(), &state(BASE))
        .ok()
        .flatten()
        .filter(|last| last.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let base = if last == head {
        theirs.clone()
    } else {
        last.and_then(|last| remote.tree(&last).ok()).map(shared).unwrap_or_default()
    };
    let pulled = context.write_here(|transaction| {
        let ours = local_tree(transaction, &remote.git)?;
        let differences = differences(transaction, remote, head.as_deref(), picks, [&base, &ours, &theirs])?;
        let published: BTreeMap<String, Option<File>> =
            differences.iter().map(|(key, versions)| (key.clone(), versions.sides[1].clone())).collect();
        let is_taken = |id: &ReportId| transaction.is_taken(id) || theirs.contains_key(&**id);
        let merged = Merger {
            settings: context.settings(),
            picks,
            is_taken: &is_taken,
            published: Some(Side::Theirs),
            replaying: false,
        }
        .unite(differences)?;
        let changed: BTreeSet<String> =
            merge::place(transaction, &merged)?.iter().map(|path| ledger::key(path)).collect();
        let mut outgoing = BTreeMap::new();
        for (key, file) in merged.files.into_iter().filter(|(key, file)| published.get(key) != Some(file)) {
            outgoing.extend(theirs.get(&key).map(|(path, _)| (path.clone(), None)));
            outgoing.extend(file.map(|(path, text)| (path, Some(text))));
        }
        Ok(Pulled { head: head.clone(), changed: changed.len(), renamed: merged.renamed, outgoing })
    })?;
    if !context.dry_run {
        settle(context, head.as_deref())?;
    }
    Ok(pulled)
}

fn differences(
    transaction: &Transaction<'_>,
    remote: &Remote<'_>,
    head: Option<&str>,
    picks: &Picks,
    [base, ours, theirs]: [&Keyed; 3],
) -> Result<Differences> {
    let settings = &transaction.ledger.settings;
    let keys: BTreeSet<&String> =
        ours.keys().chain(theirs.keys()).filter(|key| ours.get(*key) != theirs.get(*key)).collect();
    // A file that changed here may be new work or an old checkout. The branch's past tells which.
    let is_in_doubt = |key: &String| {
        keys.contains(key) && ours.contains_key(key) && theirs.contains_key(key) && ours.get(key) != base.get(key)
    };
    let mut past: BTreeMap<String, Vec<(String, String)>> = BTreeMap::new();
    for version in head
        .filter(|_| keys.iter().any(|key| is_in_doubt(key)))
        .map(|head| remote.versions(head))
        .transpose()?
        .unwrap_or_default()
    {
        let key = ledger::key(&version.0);
        if is_in_doubt(&key) {
            past.entry(key).or_default().push(version);
        }
    }
    let of_reports = past
        .iter()
        .filter(|(key, versions)| *key != layout::ROSTER && !versions.contains(&ours[*key]))
        .flat_map(|(_, versions)| versions);
    let first_roster = past.get(layout::ROSTER).and_then(|versions| versions.first());
    let wanted = keys
        .iter()
        .flat_map(|key| theirs.get(*key).into_iter().chain(base.get(*key)))
        .chain(of_reports)
        .chain(first_roster);
    let texts = merge::texts(&remote.git, wanted.map(|(_, object)| object))?;
    let file = |(path, object): &(String, String)| Some((path.clone(), texts.get(object)?.clone()));

    let mut differences = Differences::new();
    for key in keys {
        let own = match merge::present(transaction, key) {
            Ok(mut files) if files.len() < 2 && files.iter().all(|file| is_sound(file, settings)) => {
                files.pop().map(|(path, text)| (path, splice::whole(&text)))
            }
            _ => {
                transaction.ledger.remark(format!("{key} is not shared until `teamctl validate` passes it"));
                continue;
            }
        };
        let other = theirs.get(key).and_then(file).filter(|file| is_sound(file, settings));
        if other.is_none() && theirs.contains_key(key) {
            transaction.ledger.remark(format!("the remote's {key} cannot be read, and was not taken"));
        }
        let (known, versions) = (base.get(key).and_then(file), past.get(key).map_or(&[][..], |versions| versions));
        let ancestor = match (&own, &other) {
            (Some(own), Some(other)) if is_behind(other, own, settings) && versions.is_empty() => Some(other.clone()),
            // A hand edit that was undone looks just like an old checkout, so the user must say which it is.
            (Some(own), Some(other))
                if versions.contains(&ours[key])
                    && base.get(key) == theirs.get(key)
                    && !is_behind(own, other, settings)
                    && key != layout::ROSTER =>
            {
                if picks.side(key) != Some(Side::Ours) {
                    transaction.ledger.remark(format!("{key} was as it had been before a hand edit, which is now back; to undo that edit, repeat yours and run `teamctl sync --ours {key}`"));
                }
                Some(if picks.side(key) == Some(Side::Ours) { other } else { own }.clone())
            }
            (Some(_), Some(_)) if ours.get(key) == base.get(key) || versions.contains(&ours[key]) => own.clone(),
            (Some(_), Some(_)) if key == layout::ROSTER => known.or(first_roster.and_then(file)),
            (Some(own), Some(_)) => latest_ancestor(own, known, versions.iter().filter_map(file), settings),
            _ => None,
        };
        differences.insert(key.clone(), Versions { base: ancestor, sides: [own, other] });
    }
    Ok(differences)
}

/// Whether `file` lacks steps that `other` has, and has none of its own.
fn is_behind(file: &File, other: &File, settings: &Settings) -> bool {
    let both = document(file, settings).zip(document(other, settings));
    both.is_some_and(|(file, other)| {
        file.report().version < other.report().version && file.history_missing_from(&other).is_empty()
    })
}

/// Of the versions that `own` has grown from, the first with the highest number. `known` is the one
/// that this clone last took in.
fn latest_ancestor(
    own: &File,
    known: Option<File>,
    past: impl DoubleEndedIterator<Item = File>,
    settings: &Settings,
) -> Option<File> {
    let own = document(own, settings)?;
    let is_ancestor = |other: &Document| {
        other.report().created_at == own.report().created_at
            && other.report().version <= own.report().version
            && other.history_missing_from(&own).is_empty()
    };
    let past =
        past.rev().filter_map(|file| document(&file, settings)).filter(|other| ledger::is_same_report(other, &own));
    let ancestors = past.chain(known.and_then(|file| document(&file, settings))).filter(is_ancestor);
    ancestors.max_by_key(|ancestor| ancestor.report().version).map(|ancestor| (ancestor.record.path, ancestor.text))
}
