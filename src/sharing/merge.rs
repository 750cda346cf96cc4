//! `merge`: settles the ledger's conflicts after git has stopped on them.

use crate::{
    context::Context,
    format::{
        layout::{self, File},
        queue::Row,
        record::Document,
        splice,
    },
    git::{Git, objects::Tree},
    model::{ReportId, Result, Settings, settings::Layout},
    store::{Transaction, disk, state},
    wording::sharing as say,
    workflow::merging::{
        Picks,
        ledger::{Differences, Merger},
        versions::{self, Incoming, Versions},
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, JsonSchema)]
pub struct Settled {
    /// The ledger's files that were written or removed, and then staged.
    pub settled: Vec<String>,
    /// Old and new ids of reports that only shared a name with another.
    pub renamed: Vec<[ReportId; 2]>,
    pub next: String,
}

/// A tree's files by their key: the path, and the object's id.
pub(crate) type Keyed = BTreeMap<String, (String, String)>;

pub(crate) fn by_key(tree: Tree) -> Keyed {
    tree.into_iter()
        .filter(|(path, _)| layout::is_ledger_file(path))
        .map(|(path, object)| (layout::key(&path).to_owned(), (path, object)))
        .collect()
}

/// The texts of these objects, by their ids. One that is not text is left out.
pub(crate) fn texts<'a>(
    git: &Git,
    objects: impl Iterator<Item = &'a String>,
) -> Result<BTreeMap<String, String>> {
    let objects: BTreeSet<&String> = objects.collect();
    let blobs = git.blobs(objects.iter().copied())?;
    Ok(objects
        .into_iter()
        .zip(blobs)
        .filter_map(|(object, bytes)| {
            Some((object.clone(), disk::decode("", &bytes).ok()?.to_owned()))
        })
        .collect())
}

/// The files of some commits by their key. Git can leave one report in two folders.
type Copies = BTreeMap<String, Vec<(String, String)>>;

fn copies(git: &Git, commits: &[String]) -> Result<Copies> {
    let mut copies = Copies::new();
    for commit in commits {
        for (path, object) in git.ledger_tree(commit)? {
            if layout::is_ledger_file(&path) {
                copies
                    .entry(layout::key(&path).into())
                    .or_default()
                    .push((path, object));
            }
        }
    }
    Ok(copies)
}

/// One key's file in the ancestor and on each side. `None` if one is not text, or if two copies in one
/// commit cannot be united: those are left for a person.
fn versions_of(
    key: &str,
    trees: &[Copies; 3],
    texts: &BTreeMap<String, String>,
    settings: &Settings,
) -> Option<Versions> {
    let united = |tree: &Copies| {
        tree.get(key)
            .into_iter()
            .flatten()
            .try_fold(None, |united, (path, object)| {
                let copy = (path.clone(), texts.get(object)?.clone());
                let versions = Versions {
                    base: None,
                    sides: [united, Some(copy)],
                };
                versions::stands(key, versions, None, Incoming::Everything, settings).ok()
            })
    };
    Some(Versions {
        base: united(&trees[0])?,
        sides: [united(&trees[1])?, united(&trees[2])?],
    })
}

/// The ledger's paths that a `git diff` with these options lists.
fn listed(git: &Git, option: &str) -> Result<Vec<String>> {
    git.entries(&[
        "diff",
        option,
        "--name-only",
        "--no-renames",
        "--relative",
        "-z",
        "--",
        layout::REPORTS,
        layout::ROSTER,
    ])
}

/// Give it the caller's own checkout: that is where git has stopped.
pub fn merge(context: &Context, picks: &Picks) -> Result<Settled> {
    let git = Git::at(context.root());
    let stopped = git.stopped()?;
    let trees = [
        copies(&git, stopped.base.as_slice())?,
        copies(&git, &["HEAD".into()])?,
        copies(&git, &stopped.theirs)?,
    ];
    let unmerged = listed(&git, "--diff-filter=U")?;
    let touched = [listed(&git, "--cached")?, unmerged.clone()].concat();
    let is_different = |key: &&String| {
        !unmerged.is_empty()
            && trees
                .iter()
                .any(|tree| tree.get(*key) != trees[0].get(*key))
    };
    let keys: BTreeSet<&String> = trees
        .iter()
        .flat_map(BTreeMap::keys)
        .filter(is_different)
        .collect();
    let files = trees
        .iter()
        .flat_map(|tree| keys.iter().filter_map(|key| tree.get(*key)).flatten());
    let texts = texts(&git, files.map(|(_, object)| object))?;
    let by_git: BTreeSet<String> = touched
        .iter()
        .map(|path| layout::key(path).to_owned())
        .collect();

    let (mut settled, renamed) = context.write_past_journal(|transaction| {
        let mut differences = Differences::new();
        for key in &keys {
            let Some(mut versions) = versions_of(key, &trees, &texts, context.settings()) else {
                continue;
            };
            let present = transaction.present(key)?;
            if !by_git.contains(*key) && versions.base == versions.sides[1] {
                // Git left this one alone, so it may hold changes that are not committed.
                versions.sides[0] = present.into_iter().next();
            } else if versions.base == versions.sides[0]
                && unmerged.iter().all(|path| layout::key(path) != *key)
                && matches!(&present[..], [file] if versions::is_sound(file, context.settings()))
            {
                // Git took their side whole, and someone may have edited it since.
                versions.sides[1] = present.into_iter().next();
            } else if let Some(own) = settled_by_hand(transaction, present.clone(), &versions) {
                versions.sides = [Some(own.clone()), Some(own)];
            } else {
                present
                    .iter()
                    .try_for_each(|file| keep_if_typed_in(context, file, &texts))?;
            }
            differences.insert((*key).clone(), versions);
        }
        let states = differences
            .values()
            .flat_map(|versions| versions.sides.iter().chain([&versions.base]).flatten());
        transaction.replace_rows(
            states
                .filter_map(|file| Row::of(&versions::document(file, context.settings())?.record)),
        );
        transaction.rebuild_queue = true;
        let is_taken = |id: &ReportId| {
            transaction.is_taken(id) || trees.iter().any(|tree| tree.contains_key(&**id))
        };
        let merged = Merger {
            settings: context.settings(),
            picks,
            is_taken: &is_taken,
            published: None,
            incoming: if stopped.is_replaying {
                Incoming::OneCommit
            } else {
                Incoming::Everything
            },
        }
        .unite(differences)?;
        Ok((transaction.place_merged(&merged)?, merged.renamed))
    })?;
    settled.extend(
        touched
            .into_iter()
            .filter(|path| keys.contains(&layout::key(path).to_owned()))
            .chain([layout::QUEUE.into()]),
    );
    settled.sort();
    settled.dedup();
    if !context.dry_run {
        let paths: String = settled.iter().flat_map(|path| [path, "\0"]).collect();
        // A ledger that has moved to its own branch must not be tracked again.
        let staging: &[&str] = match context.settings().ledger {
            Layout::Tracked => &["--add", "--remove"],
            Layout::Branch => &["--force-remove"],
        };
        Git::succeed(
            git.command(&[&["update-index"], staging, &["-z", "--stdin"]].concat()),
            paths.as_bytes(),
        )?;
    }
    let others = git.entries(&["diff", "--diff-filter=U", "--name-only", "-z"])?;
    let next = match others.first() {
        Some(path) if !context.dry_run => say::settle_others_first(path, &stopped.next),
        _ => stopped.next,
    };
    Ok(Settled {
        settled,
        renamed,
        next,
    })
}

/// A file that both sides changed, and that a person has already made whole.
fn settled_by_hand(
    transaction: &Transaction<'_>,
    mut present: Vec<File>,
    versions: &Versions,
) -> Option<File> {
    let own = present
        .pop()
        .filter(|(_, text)| present.is_empty() && !splice::has_conflict(text))?;
    let is_new = |side: &Option<File>| {
        side.as_ref().is_some_and(|(_, text)| *text != own.1) && *side != versions.base
    };
    let parse = |(path, text): &File| {
        Document::parse(path, text.clone(), &transaction.ledger.settings.roles).ok()
    };
    let knows_both = || {
        let whole = parse(&own)?;
        let mut sides = versions.sides.iter().flatten().filter_map(parse);
        Some(sides.all(|side| side.history_missing_from(&whole).is_empty()))
    };
    (versions.sides.iter().all(is_new) && (!layout::is_report(&own.0) || knows_both()?))
        .then_some(own)
}

/// Sets aside a conflicted file that has a line which no side has.
fn keep_if_typed_in(
    context: &Context,
    (path, text): &File,
    texts: &BTreeMap<String, String>,
) -> Result<()> {
    let is_typed = |line: &str| {
        !line.starts_with(['<', '=', '>', '|']) && texts.values().all(|known| !known.contains(line))
    };
    if splice::has_conflict(text) && !context.dry_run && text.lines().any(is_typed) {
        let aside = format!("{}/before-merge/{}.txt", layout::STATE, layout::key(path));
        state::make_private_folder(context.root(), layout::STATE)
            .and_then(|()| disk::replace(context.root(), &aside, text))?;
        context.remark(say::edited_among_markers(path, &aside));
    }
    Ok(())
}
