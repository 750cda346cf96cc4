//! Unites the files in which two ledgers differ, by report id and whatever their folders.

use super::{Judge, Picks, Side, merge_text, report, roster};
use crate::{
    format::{
        layout, queue,
        record::{Document, Generation},
    },
    model::{Action, Code, ReportId, Result, Settings},
};
use std::collections::{BTreeMap, BTreeSet};

/// A path and its text.
pub type File = (String, String);

/// One report, or the roster or the queue, in the common ancestor and on each side.
#[derive(Clone, Debug, Default)]
pub struct Versions {
    pub base: Option<File>,
    pub sides: [Option<File>; 2],
}

/// What [`key`] gives for a path, with the versions found under it.
pub type Differences = BTreeMap<String, Versions>;

/// A report is known by its id, and any other file by its path.
pub fn key(path: &str) -> String {
    if layout::is_report(path) { ReportId::named_by(path).to_string() } else { path.into() }
}

pub struct Merger<'a> {
    pub settings: &'a Settings,
    pub picks: &'a Picks,
    /// Whether any side has a report with this id.
    pub is_taken: &'a dyn Fn(&ReportId) -> bool,
    /// The side whose ids others already know, and which is therefore never the one renamed.
    pub published: Option<Side>,
    /// Whether their side is one commit that is replayed, so that only its own steps come over.
    pub replaying: bool,
}

#[derive(Debug, Default)]
pub struct Merged {
    /// What each key is to hold, if anything.
    pub files: BTreeMap<String, Option<File>>,
    /// Old and new ids.
    pub renamed: Vec<[ReportId; 2]>,
}

impl Merger<'_> {
    pub fn unite(&self, mut differences: Differences) -> Result<Merged> {
        self.follow_earlier_renames(&mut differences)?;
        let mut merged = Merged { renamed: self.separate_namesakes(&mut differences)?, ..Merged::default() };
        let mut conflicts = Vec::new();
        for (key, versions) in differences {
            match self.unite_one(&key, versions) {
                Ok(file) => drop(merged.files.insert(key, file)),
                Err(error) if error.code == Code::MergeConflict => conflicts.push(error.message),
                Err(error) => return Err(error),
            }
        }
        if conflicts.is_empty() {
            return Ok(merged);
        }
        let command = if self.published.is_some() { "teamctl sync" } else { "teamctl merge" };
        Code::MergeConflict.fail(
            format!("both sides changed the same thing, so nothing was written\n{}", conflicts.join("\n")),
            format!("pick for each with `{command} --ours ID` or `--theirs ID`; without an ID the flag picks for all"),
        )
    }

    fn document(&self, file: Option<&File>) -> Option<Document> {
        let (path, text) = file.filter(|(path, _)| layout::is_report(path))?;
        let document = Document::parse(path, text.clone(), &self.settings.roles).ok()?;
        (document.record.generation == Generation::Current).then_some(document)
    }

    fn unite_one(&self, key: &str, Versions { base, sides: [ours, theirs] }: Versions) -> Result<Option<File>> {
        let (ours, theirs) = match (ours, theirs) {
            (ours, theirs) if ours == theirs || theirs == base => return Ok(ours),
            (ours, theirs) if ours == base => return Ok(theirs),
            (Some(ours), Some(theirs)) => (ours, theirs),
            // A change outweighs a deletion.
            (ours, theirs) => return Ok(ours.or(theirs)),
        };
        let pick = self.picks.side(key);
        if let (Some(a), Some(b)) = (self.document(Some(&ours)), self.document(Some(&theirs))) {
            let united =
                report::unite(self.document(base.as_ref()).as_ref(), [&a, &b], pick, self.replaying, self.settings)?;
            return Ok(Some((united.record.path, united.text)));
        }
        let mut judge = Judge::new(key, pick);
        let (before, texts) = (base.as_ref().map(|(_, text)| &**text), [&*ours.1, &*theirs.1]);
        let text = match key {
            layout::ROSTER => roster::unite(&mut judge, before, texts, &self.settings.roles)?,
            // The table is derived again, so only the prose around it is merged.
            layout::QUEUE => {
                let bare = |text: &str| queue::derive(text, std::iter::empty(), &[]);
                merge_text(
                    &mut judge,
                    "the text around the table",
                    Some(&bare(before.unwrap_or_default())),
                    [&bare(texts[0]), &bare(texts[1])],
                )
            }
            _ => merge_text(&mut judge, "its text", before, texts),
        };
        let path = judge.choose("its folder", base.as_ref().map(|(path, _)| path), [ours.0, theirs.0], String::clone);
        judge.verdict().map(|()| Some((path, text)))
    }

    /// Gives a new id to one of each two reports that only share a name, and mends that side's links.
    fn separate_namesakes(&self, differences: &mut Differences) -> Result<Vec<[ReportId; 2]>> {
        let mut renames: [BTreeMap<ReportId, ReportId>; 2] = Default::default();
        let mut given = BTreeSet::new();
        for Versions { sides, .. } in differences.values().filter(|versions| versions.base.is_none()) {
            let (Some(ours), Some(theirs)) = (self.document(sides[0].as_ref()), self.document(sides[1].as_ref()))
            else {
                continue;
            };
            if is_same_report(&ours, &theirs) {
                continue;
            }
            let id = &ours.report().id;
            // A solution follows its issue to the same side.
            let with_issue = (0..2).find(|side| {
                [&ours, &theirs][*side]
                    .report()
                    .depends_on
                    .first()
                    .is_some_and(|issue| id.kind() != issue.kind() && renames[*side].contains_key(issue))
            });
            let is_theirs_later = (theirs.report().created_at, &theirs.text) > (ours.report().created_at, &ours.text);
            let side = self
                .published
                .map(|side| usize::from(side == Side::Ours))
                .or(with_issue)
                .unwrap_or(usize::from(is_theirs_later));
            let is_free =
                |id: &ReportId| !(self.is_taken)(id) && !differences.contains_key(&**id) && !given.contains(id);
            let new = id.first_free(is_free);
            given.insert(new.clone());
            renames[side].insert(id.clone(), new);
        }
        for (side, renames) in renames.iter().enumerate() {
            self.rename(differences, renames, |versions| &mut versions.sides[side])?;
        }
        Ok(renames.into_iter().flatten().map(Into::into).collect())
    }

    /// An earlier merge may have renamed a report on one side, which the ancestor and the other side
    /// still know by the id that now means its namesake.
    fn follow_earlier_renames(&self, differences: &mut Differences) -> Result<()> {
        for side in 0..2 {
            let earlier = |versions: &Versions| {
                let now = self.document(
                    versions.sides[side]
                        .as_ref()
                        .filter(|(_, text)| versions.base.is_none() && text.contains(" is now ")),
                )?;
                let (new, history) = (&now.report().id, now.history());
                let moves = history
                    .iter()
                    .filter(|event| event.action == Action::Merged)
                    .flat_map(|event| event.text.split("; "));
                let old = ReportId::named_by(
                    moves.filter_map(|line| line.split_once(" is now ")).find(|(_, to)| *to == &**new)?.0,
                );
                let before = self.document(differences.get(&*old)?.base.as_ref())?;
                is_same_report(&before, &now).then(|| (old, new.clone()))
            };
            let renames = differences.values().filter_map(earlier).collect();
            self.rename(differences, &renames, |versions| &mut versions.base)?;
            self.rename(differences, &renames, |versions| &mut versions.sides[1 - side])?;
        }
        Ok(())
    }

    /// Renames reports, and the links to them, in one version of the ledger.
    fn rename(
        &self,
        differences: &mut Differences,
        renames: &BTreeMap<ReportId, ReportId>,
        version: impl Fn(&mut Versions) -> &mut Option<File>,
    ) -> Result<()> {
        let mut moved = Vec::new();
        for (key, slot) in
            differences.iter_mut().filter(|_| !renames.is_empty()).map(|(key, versions)| (key, version(versions)))
        {
            if let Some((_, text)) = slot.as_mut().filter(|_| key == layout::ROSTER) {
                *text = roster::follow(text, renames, &self.settings.roles);
            } else if let Some(after) =
                self.document(slot.as_ref()).map(|document| self.follow(&document, renames)).transpose()?.flatten()
            {
                *slot = None;
                moved.push(after);
            }
        }
        for Document { record, text } in moved {
            *version(differences.entry(record.report.id.to_string()).or_default()) = Some((record.path, text));
        }
        Ok(())
    }

    /// The report with its id and links renamed, if any is.
    fn follow(&self, document: &Document, renames: &BTreeMap<ReportId, ReportId>) -> Result<Option<Document>> {
        let (mut report, mut moves) = (document.report().clone(), BTreeSet::new());
        let mut rename = |link: &mut ReportId| {
            if let Some(new) = renames.get(link) {
                moves.insert(format!("{} is now {new}", std::mem::replace(link, new.clone())));
            }
        };
        rename(&mut report.id);
        report.links_mut().for_each(rename);
        if moves.is_empty() {
            return Ok(None);
        }
        report.version += 1;
        report::write(document, &report, moves.into_iter().collect::<Vec<_>>().join("; "), self.settings).map(Some)
    }
}

/// With no common ancestor, two files are one report only if they began as one.
pub fn is_same_report(ours: &Document, theirs: &Document) -> bool {
    let histories = [ours.history(), theirs.history()];
    let was_edited = histories.iter().flatten().any(|event| event.action == Action::Edited);
    let asked = |side: &Document| (side.report().title.clone(), side.body().description());
    let was_migrated_alike =
        ours.report().migrated_from.is_some() && ours.report().migrated_from == theirs.report().migrated_from;
    was_migrated_alike
        || (ours.report().created_at == theirs.report().created_at
            && histories[0].first() == histories[1].first()
            && (was_edited || asked(ours) == asked(theirs)))
}
