//! A git-ignored copy of each claimed report. A branch switch, stash or reset can take the tracked
//! file back to before its claim; the copy is how teamctl notices, and what it restores.

use super::{View, disk};
use crate::{
    format::{layout, record::Document},
    model::{Code, Error, Report, ReportId, Result},
};
use foldhash::HashMap;
use std::{collections::BTreeSet, fs, io::Write, path::Path};

fn folder() -> String {
    format!("{}/claims", layout::STATE)
}

fn path(id: &ReportId) -> String {
    format!("{}/{id}.md", folder())
}

/// Keeps or, with `None`, forgets a copy. One that is lost or outdated harms nothing, so this is
/// neither synced nor able to fail the commit that it follows.
pub(super) fn remember(root: &Path, id: &ReportId, text: Option<&str>) {
    let (file, partial) = (root.join(path(id)), root.join(folder()).join("partial"));
    let Some(text) = text else {
        if fs::symlink_metadata(&file).is_ok() && disk::make_folder(root, &folder()).is_ok() {
            let _ = fs::remove_file(&file);
        }
        return;
    };
    if disk::make_folder(root, &folder()).is_ok() {
        let written = disk::options().write(true).create(true).truncate(true).open(&partial);
        let _ = written.and_then(|mut copy| copy.write_all(text.as_bytes())).and_then(|()| {
            // Renaming over a file makes ext4 flush the new one first, which a copy is not worth.
            let _ = fs::remove_file(&file);
            fs::rename(&partial, &file)
        });
    }
}

impl View<'_> {
    /// The remembered claim on `id`, if the tracked file, `now`, has gone back to before it.
    pub fn lost_claim(&self, id: &ReportId, now: Option<&Document>) -> Option<Document> {
        let text = disk::read_file(&self.ledger.root, &path(id)).ok()??;
        if now.is_some_and(|now| now.text == text) {
            return None;
        }
        let mut kept = Document::parse(&path(id), text, &self.ledger.settings.roles).ok()?;
        kept.record.path = layout::path_of(kept.report());
        let is_lost = now.is_none_or(|now| {
            now.report().holder() != kept.report().holder() && !kept.history_missing_from(now).is_empty()
        });
        is_lost.then_some(kept)
    }

    /// Every lost claim, with the error that explains it. `active` has each active issue's id, and
    /// whether it is claimed.
    pub fn lost_claims<'r>(&self, active: impl Iterator<Item = (&'r str, bool)>) -> Vec<(Report, Error)> {
        // A claim whose only file still has a holder has lost nothing that lets a second one in.
        let mut is_held: HashMap<&str, bool> = HashMap::default();
        active.for_each(|(id, is_claimed)| *is_held.entry(id).or_insert(true) &= is_claimed);
        let lost = |id: ReportId| {
            let now = self.get(&id);
            let kept = self.lost_claim(&id, now.as_ref().ok().and_then(Option::as_ref))?;
            let error = now.map_or_else(|error| error, |now| went_backwards(&kept, now.as_ref()));
            Some((kept.record.report, error))
        };
        self.remembered().into_iter().filter(|id| is_held.get(&**id) != Some(&true)).filter_map(lost).collect()
    }

    /// The ids of all remembered claims.
    pub fn remembered(&self) -> BTreeSet<ReportId> {
        let paths = disk::list(&self.ledger.root, &folder()).unwrap_or_default();
        paths.iter().filter(|path| path.ends_with(".md")).map(|path| ReportId::named_by(path)).collect()
    }

    pub fn require_no_lost_claim(&self, id: &ReportId, now: Option<&Document>) -> Result<()> {
        self.lost_claim(id, now).map_or(Ok(()), |kept| Err(went_backwards(&kept, now)))
    }
}

pub fn went_backwards(kept: &Document, now: Option<&Document>) -> Error {
    let (id, claimed) = (&kept.report().id, kept.report());
    let state = now.map_or("is gone".into(), |now| format!("is at version {}", now.report().version));
    Code::WentBackwards.error(
        format!(
            "{id} went backwards: {} held it at version {}, but the file {state}, as after a branch switch, stash or reset",
            claimed.worker(),
            claimed.version
        ),
        format!("bring the claim back with `teamctl report restore {id}`, or let it go with `teamctl report restore {id} --forget --as main`"),
    )
}
