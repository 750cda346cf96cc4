//! Unites two versions of a ledger, for `merge` and `sync` alike. The result does not depend on
//! which side is ours, and what cannot be derived is never guessed.

mod body;
pub mod ledger;
pub mod report;
mod roster;
pub mod versions;

use super::{Conflict, Part, Refusal, Result};
use crate::model::{self, Handle, Language, words::words};

words!(Side, "side" { Ours = "ours", Theirs = "theirs" });

/// How much of their side comes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incoming {
    Everything,
    /// One commit is replayed, so only the steps that it added.
    OneCommit,
}

/// The user's answers to conflicts: for one report each, or with no name for all the rest.
#[derive(Debug, Default)]
pub struct Picks(std::collections::HashMap<Option<String>, Side>);

impl Picks {
    pub fn new<'a>(picks: impl Iterator<Item = (Option<&'a str>, Side)>) -> model::Result<Self> {
        let mut sides = Self::default();
        for (name, side) in picks {
            let name = name
                .map(Handle::parse)
                .transpose()?
                .map(|handle| handle.name.slug().to_owned());
            if sides
                .0
                .insert(name, side)
                .is_some_and(|other| other != side)
            {
                return Err(Refusal::PickedTwice.into());
            }
        }
        Ok(sides)
    }

    /// A solution goes the way of its issue.
    pub fn side(&self, key: &str) -> Option<Side> {
        let name = crate::model::ReportId::named_by(key).slug().to_owned();
        self.0.get(&Some(name)).or(self.0.get(&None)).copied()
    }
}

/// Decides between two versions of one value, and keeps a record of what a pick set aside.
struct Judge<'a> {
    subject: &'a str,
    pick: Option<Side>,
    conflicts: Vec<Conflict>,
    set_aside: Vec<String>,
    /// With no ancestor, a text that only adds lines to the other side's stands.
    keeps_additions: bool,
}

impl<'a> Judge<'a> {
    fn new(subject: &'a str, pick: Option<Side>) -> Self {
        Self {
            subject,
            pick,
            conflicts: vec![],
            set_aside: vec![],
            keeps_additions: false,
        }
    }

    /// The side that changed the value, or else the one that was picked.
    fn choose<T: PartialEq>(
        &mut self,
        part: Part,
        base: Option<&T>,
        [ours, theirs]: [T; 2],
        show: impl Fn(&T) -> String,
    ) -> T {
        if ours == theirs || base == Some(&theirs) {
            return ours;
        }
        if base == Some(&ours) {
            return theirs;
        }
        let (kept, lost) = if self.pick == Some(Side::Theirs) {
            (theirs, ours)
        } else {
            (ours, theirs)
        };
        match self.pick {
            // This goes into the history, which is always in English.
            Some(_) => self.set_aside.push(
                Language::English.speak(|| format!("{part} on the other side: {}", show(&lost))),
            ),
            None => self.conflicts.push(Conflict {
                subject: self.subject.into(),
                part,
                ours: show(&kept),
                theirs: show(&lost),
            }),
        }
        kept
    }

    fn verdict(&self) -> Result<()> {
        if self.conflicts.is_empty() {
            Ok(())
        } else {
            Err(Refusal::Conflicts(self.conflicts.clone()))
        }
    }
}

/// Three-way by lines. Where both sides changed the same lines, the judge decides.
fn merge_text(
    judge: &mut Judge<'_>,
    part: Part,
    base: Option<&str>,
    [ours, theirs]: [&str; 2],
) -> String {
    let shorter = [[ours, theirs], [theirs, ours]]
        .into_iter()
        .find(|[short, long]| judge.keeps_additions && only_adds_lines(short, long))
        .map(|[short, _]| short);
    let base = base.or(shorter);
    if let Some(base) = base.filter(|base| ours != theirs && ![ours, theirs].contains(base)) {
        let merge = similar::TextMerge::from_lines(base, ours, theirs);
        if !merge.is_conflicted() {
            return merge.to_string();
        }
    }
    judge
        .choose(part, base.as_ref(), [ours, theirs], |text| text.to_string())
        .to_owned()
}

fn only_adds_lines(before: &str, after: &str) -> bool {
    let mut lines = after.lines();
    before.lines().all(|line| lines.any(|other| other == line))
}
