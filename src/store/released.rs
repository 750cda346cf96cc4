//! Takes over what teamctl 0.1 kept under `.teamctl/state/`: an interrupted commit, the copies of
//! claimed reports, and the commit that `sync` last took in. They become the journal's first commit.

use super::{
    Ledger, disk,
    journal::{self, Appender, Commit, Entry, Journal, State},
    state,
};
use crate::{
    format::{
        layout::{self, File},
        record::Record,
        roster::Roster,
    },
    git::{Git, head::Position},
    model::{Report, Result},
    workflow::{merging::versions, seats},
};
use serde::Deserialize;
use std::{collections::HashMap, fs, path::Path};

const COMMIT: &str = "journal.json";
const CLAIMS: &str = "claims";
const SYNC_BASE: &str = "sync-base";
const ROWS: &str = "rows";

/// One file's change, each side a path and a hash of its bytes.
#[derive(Deserialize)]
struct Step {
    from: Option<(String, u64)>,
    to: Option<(String, u64)>,
}

pub fn is_waiting(root: &Path) -> bool {
    let has_leftovers = [COMMIT, CLAIMS, SYNC_BASE]
        .iter()
        .any(|name| state::path(root, name).exists());
    // An attempt that failed or was killed leaves a journal without a commit.
    has_leftovers && Journal::open(root).is_ok_and(|journal| journal.progress().filed == 0)
}

fn text(root: &Path, name: &str) -> Option<String> {
    String::from_utf8(state::read(root, name)?).ok()
}

fn synced_files(ledger: &Ledger) -> Option<Vec<File>> {
    let commit = text(&ledger.root, SYNC_BASE)
        .filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    let git = Git::at(&ledger.root);
    let tree = git
        .tree(&["ls-tree", "-r", "-z", "--full-tree", &commit])
        .ok()?;
    let blobs = git.blobs(tree.values()).ok()?;
    let files = tree
        .into_keys()
        .zip(blobs)
        .filter_map(|(path, bytes)| Some((path, String::from_utf8(bytes).ok()?)));
    Some(
        files
            .filter(|file| layout::is_shared(&file.0) && versions::is_sound(file, &ledger.settings))
            .collect(),
    )
}

/// The copy of each claimed report.
fn claims(ledger: &Ledger) -> Vec<(File, Report)> {
    let claim = |path: String| {
        let text = disk::read_file(&ledger.root, &path).ok()??;
        let report = Record::parse(&path, &text, &ledger.settings.roles)
            .ok()?
            .report;
        Some(((layout::path_of(&report), text), report))
    };
    let paths =
        disk::list(&ledger.root, &format!("{}/{CLAIMS}", layout::STATE)).unwrap_or_default();
    paths
        .into_iter()
        .filter(|path| path.ends_with(".md"))
        .filter_map(claim)
        .collect()
}

fn checked_out(ledger: &Ledger, path: String) -> Option<File> {
    let text = disk::read_file(&ledger.root, &path).ok()??;
    Some((path, text))
}

/// The roster as it is, and then with the seats that git took back together with these claims.
/// `None` if it lacks no such seat.
fn reseated(ledger: &Ledger, claims: &[(File, Report)]) -> Option<[String; 2]> {
    let is_outdated = |claim: &Report| {
        layout::places(&claim.id)
            .filter_map(|path| versions::document(&checked_out(ledger, path)?, &ledger.settings))
            .any(|found| found.report().version > claim.version)
    };
    let (_, text) = checked_out(ledger, layout::ROSTER.into())?;
    let roster = Roster::parse(text, &ledger.settings.roles).ok()?;
    let mut seats = roster.seats();
    for (_, claim) in claims.iter().filter(|(_, claim)| !is_outdated(claim)) {
        let Some(holder) = claim.holder().filter(|holder| !holder.role.is_main()) else {
            continue;
        };
        let claimed_at = claim.claimed_at.unwrap_or(claim.updated_at);
        let seat = seats::seat_of(&mut seats, &holder.role, claimed_at);
        if seat.is_absent() {
            seat.bind(&holder, claimed_at);
        }
    }
    (seats != roster.seats()).then(|| [roster.text.clone(), roster.with_seats(&seats, false)])
}

/// The reports that a stash or a clean would take. Only a ledger's first commit looks for them.
fn uncommitted(ledger: &Ledger) -> Vec<File> {
    if ledger.checkout.is_none() {
        return vec![];
    }
    Git::at(&ledger.root)
        .uncommitted_reports()
        .into_iter()
        .filter_map(|path| checked_out(ledger, path))
        .filter(|file| versions::is_sound(file, &ledger.settings))
        .collect()
}

/// The states that an interrupted commit went from and to, in order. A removed file has no text.
fn interrupted(root: &Path) -> Vec<(String, Option<String>)> {
    let steps: Vec<Step> = text(root, COMMIT)
        .and_then(|json| serde_json::from_str(&json).ok())
        .unwrap_or_default();
    let mut states = Vec::new();
    for (index, Step { from, to }) in steps.iter().enumerate() {
        let places: Vec<String> = from
            .iter()
            .chain(to)
            .map(|(path, _)| path.clone())
            .collect();
        if !places.iter().all(|path| layout::is_ledger_file(path)) {
            return vec![];
        }
        let with_hash = |hash: &u64| {
            let paths = places
                .iter()
                .cloned()
                .chain([format!("{}/staged-{index}", layout::STATE)]);
            let mut texts = paths.filter_map(|path| disk::read_file(root, &path).ok()?);
            texts.find(|text| xxhash_rust::xxh3::xxh3_64(text.as_bytes()) == *hash)
        };
        let new = to
            .as_ref()
            .and_then(|(path, hash)| Some((path.clone(), Some(with_hash(hash)?))));
        if let Some((path, hash)) = from {
            // The new text may be in the old place, with only the rename still to come.
            let old = with_hash(hash).or_else(|| with_hash(&to.as_ref()?.1));
            states.extend(old.map(|text| (path.clone(), Some(text))));
            if to
                .as_ref()
                .is_none_or(|(to, _)| layout::key(to) != layout::key(path))
            {
                states.push((path.clone(), None));
            }
        }
        states.extend(new);
    }
    states
}

/// The caller holds the write lock.
pub fn take_over(ledger: &Ledger) -> Result<()> {
    let root = &ledger.root;
    state::make_private_folder(root, layout::STATE)?;
    let journal = Journal::open(root)?;
    let mut appender = Appender::open(&journal, |remark| ledger.remark(remark))?;
    let add = |appender: &mut Appender<'_>, path: &str, text: Option<&str>, shared: bool| {
        let state = if text.is_some() {
            State::Present
        } else {
            State::Removed
        };
        let text = text.unwrap_or_default();
        let entry = Entry {
            path: path.into(),
            state,
            digest: journal::digest(path, text.as_bytes()),
            shared,
            ..Entry::default()
        };
        appender.add(entry, text, None)
    };
    let mut synced_versions = HashMap::new();
    for file in synced_files(ledger).unwrap_or_default() {
        add(&mut appender, &file.0, Some(&file.1), true)?;
        let version = versions::document(&file, &ledger.settings)
            .map_or(0, |document| document.report().version);
        synced_versions.insert(layout::key(&file.0).to_owned(), version);
    }
    let claims = claims(ledger);
    for ((path, text), claim) in &claims {
        if synced_versions
            .get(layout::key(path))
            .is_none_or(|synced| claim.version > *synced)
        {
            add(&mut appender, path, Some(text), false)?;
        }
    }
    for (path, text) in interrupted(root) {
        add(&mut appender, &path, text.as_deref(), false)?;
    }
    if appender.slot(layout::ROSTER).is_none() {
        for text in reseated(ledger, &claims).into_iter().flatten() {
            add(&mut appender, layout::ROSTER, Some(&text), false)?;
        }
    }
    for (path, text) in uncommitted(ledger) {
        if appender.slot(layout::key(&path)).is_none() {
            add(&mut appender, &path, Some(&text), false)?;
        }
    }
    // Any stash may be the one that took a claim away.
    let position = ledger.checkout.as_ref().map(|checkout| Position {
        stash: None,
        ..checkout.position()
    });
    appender.commit(
        root,
        Commit {
            actor: None,
            filed: Some(position.unwrap_or_default()),
        },
    )?;

    let _ = fs::remove_dir_all(state::path(root, CLAIMS));
    for path in disk::list(root, layout::STATE)? {
        let name = &path[layout::STATE.len() + 1..];
        if [COMMIT, SYNC_BASE, ROWS].contains(&name) || name.starts_with("staged-") {
            let _ = fs::remove_file(root.join(&path));
        }
    }
    Ok(())
}
