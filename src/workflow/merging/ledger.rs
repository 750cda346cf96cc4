//! Unites the files in which two ledgers differ, by report id and whatever their folders.

use super::{
    Picks, Refusal, Side, report, roster,
    versions::{self, Incoming, Versions, is_same_report},
};
use crate::{
    format::{
        event,
        layout::{self, File},
        record::Document,
    },
    model::{Action, Kind, Report, ReportId, Result, Settings, Verification},
    wording::Suggestion,
    workflow::{Change, pausing},
};
use std::collections::{BTreeMap, BTreeSet};

/// The versions that were found under each key.
pub type Differences = BTreeMap<String, Versions>;

pub struct Merger<'a> {
    pub settings: &'a Settings,
    pub picks: &'a Picks,
    /// Whether any side has a report with this id.
    pub is_taken: &'a dyn Fn(&ReportId) -> bool,
    /// The side whose ids others already know, and which is therefore never the one renamed.
    pub published: Option<Side>,
    pub incoming: Incoming,
}

#[derive(Debug, Default)]
pub struct Merged {
    /// What each key is to hold, if anything.
    pub files: BTreeMap<String, Option<File>>,
    /// Old and new ids.
    pub renamed: Vec<[ReportId; 2]>,
    /// The issues whose block was lifted.
    pub unblocked: Vec<Report>,
}

impl Merger<'_> {
    pub fn unite(&self, mut differences: Differences) -> Result<Merged> {
        self.follow_earlier_renames(&mut differences)?;
        let mut merged = Merged {
            renamed: self.separate_namesakes(&mut differences)?,
            ..Merged::default()
        };
        let mut conflicts = Vec::new();
        for (key, versions) in differences {
            match versions::decide(
                &key,
                versions,
                self.picks.side(&key),
                self.incoming,
                self.settings,
            ) {
                Ok(file) => drop(merged.files.insert(key, file)),
                Err(refusal @ (Refusal::Conflicts(_) | Refusal::Namesakes { .. })) => {
                    conflicts.push(refusal)
                }
                Err(refusal) => return Err(refusal.into()),
            }
        }
        if conflicts.is_empty() {
            self.withdraw_solutions(&mut merged)?;
            self.lift_blocks(&mut merged)?;
            return Ok(merged);
        }
        let command = Suggestion::to(if self.published.is_some() {
            "sync"
        } else {
            "merge"
        });
        Err(Refusal::Unmerged { conflicts, command }.into())
    }

    fn document(&self, file: Option<&File>) -> Option<Document> {
        versions::document(file?, self.settings)
    }

    /// A solution stops claiming `passed` where the side that had not resolved its issue was picked.
    fn withdraw_solutions(&self, merged: &mut Merged) -> Result<()> {
        let read = |key: &str| self.document(merged.files.get(key)?.as_ref());
        let is_unfounded = |solution: &Document| {
            let issue = solution.report().depends_on.first().and_then(|id| read(id));
            solution.report().verification == Verification::Passed
                && issue.is_some_and(|issue| issue.report().is_active_issue())
        };
        let solutions = merged
            .files
            .keys()
            .filter(|key| Kind::leading(key) == Some(Kind::Solution));
        let unfounded: Vec<Document> = solutions
            .filter_map(|key| read(key))
            .filter(is_unfounded)
            .collect();
        for solution in unfounded {
            let mut change =
                Change::new(solution.report(), Action::Merged).because("its issue is not resolved");
            change.report.verification = Verification::NotApplicable;
            self.add_step(merged, &solution, change)?;
        }
        Ok(())
    }

    /// Lifts each block that one side made on an issue which the other side verified.
    fn lift_blocks(&self, merged: &mut Merged) -> Result<()> {
        let read = |key: &str| self.document(merged.files.get(key)?.as_ref());
        let lift = |waiter: Document| {
            let issue = pausing::with_blocker(&waiter);
            let blocker = read(issue.blocked_on.as_ref()?)?.record.report;
            let mut change = pausing::lift(&issue, &blocker.id)?;
            change.report.updated_at = issue.updated_at.max(blocker.updated_at);
            blocker.is_verified().then_some((waiter, change))
        };
        let lifts: Vec<_> = merged
            .files
            .keys()
            .filter_map(|key| lift(read(key)?))
            .collect();
        for (waiter, change) in lifts {
            merged.unblocked.push(change.report.clone());
            self.add_step(merged, &waiter, change)?;
        }
        Ok(())
    }

    fn add_step(&self, merged: &mut Merged, to: &Document, mut change: Change) -> Result<()> {
        change.report.version += 1;
        let Document { record, text } = report::write(to, change, self.settings)?;
        merged
            .files
            .insert(record.report.id.to_string(), Some((record.path, text)));
        Ok(())
    }

    /// Gives a new id to one of each two reports that only share a name, and mends that side's links.
    fn separate_namesakes(&self, differences: &mut Differences) -> Result<Vec<[ReportId; 2]>> {
        let mut renames: [BTreeMap<ReportId, ReportId>; 2] = Default::default();
        let mut given = BTreeSet::new();
        for Versions { sides, .. } in differences
            .values()
            .filter(|versions| versions.base.is_none())
        {
            let (Some(ours), Some(theirs)) = (
                self.document(sides[0].as_ref()),
                self.document(sides[1].as_ref()),
            ) else {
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
                    .is_some_and(|issue| {
                        id.kind() != issue.kind() && renames[*side].contains_key(issue)
                    })
            });
            let is_theirs_later =
                (theirs.report().created_at, &theirs.text) > (ours.report().created_at, &ours.text);
            let side = self
                .published
                .map(|side| usize::from(side == Side::Ours))
                .or(with_issue)
                .unwrap_or(usize::from(is_theirs_later));
            let is_free = |id: &ReportId| {
                !(self.is_taken)(id) && !differences.contains_key(&**id) && !given.contains(id)
            };
            // Another clone may have met the same two first.
            let has_same = |id: &ReportId| {
                let known = differences
                    .get(&**id)
                    .and_then(|versions| self.document(versions.sides[1 - side].as_ref()));
                known.is_some_and(|known| is_same_report(&known, [&ours, &theirs][side]))
            };
            let new = id.first_free(|new| new != id && (has_same(new) || is_free(new)));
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
                let now = self.document(versions.sides[side].as_ref().filter(|(_, text)| {
                    versions.base.is_none() && event::may_record_rename(text)
                }))?;
                let new = &now.report().id;
                let old = now
                    .history()
                    .iter()
                    .find_map(|step| step.renamed_from(new))?;
                let before = self.document(differences.get(&*old)?.base.as_ref())?;
                is_same_report(&before, &now).then(|| (old, new.clone()))
            };
            let renames = differences.values().filter_map(earlier).collect();
            self.rename(differences, &renames, |versions| &mut versions.base)?;
            self.rename(differences, &renames, |versions| {
                &mut versions.sides[1 - side]
            })?;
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
        if renames.is_empty() {
            return Ok(());
        }
        let mut moved = Vec::new();
        for (key, slot) in differences
            .iter_mut()
            .map(|(key, versions)| (key, version(versions)))
        {
            if let Some((_, text)) = slot
                && key == layout::ROSTER
            {
                *text = roster::follow(text, renames, &self.settings.roles);
            } else if let Some(after) = self
                .document(slot.as_ref())
                .map(|document| self.follow(&document, renames))
                .transpose()?
                .flatten()
            {
                *slot = None;
                moved.push(after);
            }
        }
        for Document { record, text } in moved {
            *version(differences.entry(record.report.id.to_string()).or_default()) =
                Some((record.path, text));
        }
        Ok(())
    }

    /// The report with its id and links renamed, if any is.
    fn follow(
        &self,
        document: &Document,
        renames: &BTreeMap<ReportId, ReportId>,
    ) -> Result<Option<Document>> {
        let mut report = pausing::with_blocker(document);
        let mut moves = Vec::new();
        let mut rename = |link: &mut ReportId| {
            if let Some(new) = renames.get(link) {
                moves.push([std::mem::replace(link, new.clone()), new.clone()]);
            }
        };
        rename(&mut report.id);
        report.links_mut().for_each(rename);
        if moves.is_empty() {
            return Ok(None);
        }
        report.version += 1;
        let change = Change::new(&report, Action::Merged).because(&event::renames_text(moves));
        report::write(document, change, self.settings).map(Some)
    }
}
