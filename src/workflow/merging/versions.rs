//! Which of two versions of a file stands: the one rule for the working tree, `merge` and `sync`.
//!
//! [`ancestor`] finds what the two grew from, where git does not say, and [`stands`] decides. The
//! ledger only moves forward, so an earlier state never replaces a later one.

pub use super::Incoming;
use super::{Judge, Part, Refusal, Result, Side, merge_text, only_adds_lines, report, roster};
use crate::{
    format::{
        layout::{self, File},
        queue,
        record::{Document, Generation},
        redaction::{self, MARK, Redaction},
        roster::Roster,
        sections, splice,
    },
    model::{self, Action, Settings, limits},
};

/// One report, or the roster or the queue, in the common ancestor and on each side.
#[derive(Clone, Debug, Default)]
pub struct Versions {
    pub base: Option<File>,
    pub sides: [Option<File>; 2],
}

/// What the journal and git remember of one file. Our side is the known one, and theirs the found.
pub trait Past {
    /// Whether `file` is an earlier state of that side.
    fn precedes(&self, file: &File, side: Side) -> bool;
    /// The states in the journal that both sides may have grown from, the likeliest first.
    fn kept(&self) -> impl Iterator<Item = File>;
    /// Further ones, mostly from git. They are asked for only if none of the first will do.
    fn committed(&self) -> Vec<File>;
}

/// The file as a schema 1 report.
pub fn document((path, text): &File, settings: &Settings) -> Option<Document> {
    if !layout::is_report(path) {
        return None;
    }
    let document = Document::parse(path, text.clone(), &settings.roles).ok()?;
    (document.record.generation == Generation::Current).then_some(document)
}

/// Whether the file can be compared with another, and is fit to keep or to share.
pub fn is_sound(file: &File, settings: &Settings) -> bool {
    let (path, text) = file;
    let is_readable = match layout::key(path) {
        layout::ROSTER => Roster::parse(text.clone(), &settings.roles).is_ok(),
        _ if layout::is_report(path) => {
            text.len() <= limits::REPORT_BYTES && document(file, settings).is_some()
        }
        _ => true,
    };
    is_readable && sections::conflict_marker(text).is_none()
}

/// Whether `found` is what a power cut leaves of `known`: its start, and perhaps zeros.
pub fn is_cut_short(found: &[u8], (path, known): &File) -> bool {
    let start = &found[..found
        .iter()
        .rposition(|byte| *byte != 0)
        .map_or(0, |last| last + 1)];
    let Some(lost) = known.as_bytes().strip_prefix(start) else {
        return false;
    };
    // Editors drop a final newline, and people remove the prose that ends the roster or the queue.
    let lost_text = String::from_utf8_lossy(lost);
    let is_prose = || {
        let has_own_lines = lost_text
            .lines()
            .any(|line| queue::is_row(line) || line.starts_with("```"));
        !layout::is_report(path) && start.ends_with(b"\n") && !has_own_lines
    };
    start.len() < found.len() || !(lost_text.trim().is_empty() || is_prose())
}

/// Whether `side` was made on `base`. Steps compare by version, time and actor. Their text only tells
/// apart two that one worker took in the same second, in different clones.
pub fn grew_from(side: &Document, base: &Document) -> bool {
    let steps = side.history();
    let base_steps = base.history();
    let (Some(last), Some(_)) = (base_steps.last(), steps.last()) else {
        return side.report().version >= base.report().version;
    };
    let is_latest = steps.iter().all(|step| step.version <= last.version);
    steps
        .iter()
        .any(|step| step.is_same_step(last) && (is_latest || step.says_the_same(last)))
}

/// Whether `found` looks older than `known`, which is a reason to ask git about it.
pub fn looks_earlier(found: &File, known: &File, settings: &Settings) -> bool {
    if found.0 == layout::ROSTER {
        return roster::looks_earlier(&found.1, &known.1, &settings.roles);
    }
    match (document(found, settings), document(known, settings)) {
        (Some(found), Some(known)) => !grew_from(&found, &known),
        (found, known) => found.is_none() && known.is_some(),
    }
}

/// The latest state that both sides grew from.
pub fn ancestor([known, found]: [&File; 2], past: &impl Past, settings: &Settings) -> Option<File> {
    if past.precedes(found, Side::Ours) {
        return Some(found.clone());
    }
    if past.precedes(known, Side::Theirs) {
        return Some(known.clone());
    }
    let (Some(known), Some(found)) = (document(known, settings), document(found, settings)) else {
        return past
            .kept()
            .next()
            .or_else(|| past.committed().into_iter().next());
    };
    let highest_possible = known.report().version.min(found.report().version);
    let latest = |states: &mut dyn Iterator<Item = File>| {
        let mut best: Option<Document> = None;
        for state in states.filter_map(|state| document(&state, settings)) {
            let is_better = best
                .as_ref()
                .is_none_or(|best| state.report().version > best.report().version);
            if is_better && grew_from(&known, &state) && grew_from(&found, &state) {
                if state.report().version >= highest_possible {
                    return Some(state);
                }
                best = Some(state);
            }
        }
        best
    };
    let base = latest(&mut past.kept()).or_else(|| latest(&mut past.committed().into_iter()))?;
    Some((base.record.path, base.text))
}

/// With no common ancestor, two files are one report only if they began as one.
pub fn is_same_report(ours: &Document, theirs: &Document) -> bool {
    let histories = [ours.history(), theirs.history()];
    let was_edited = histories
        .iter()
        .flatten()
        .any(|event| matches!(event.action, Action::Edited | Action::Redacted));
    let asked = [ours, theirs].map(|side| side.body().description());
    let was_added_to =
        |before: &str, after: &str| !before.is_empty() && only_adds_lines(before, after);
    let asks_the_same = ours.report().title == theirs.report().title
        && (asked[0] == asked[1]
            || was_added_to(&asked[0], &asked[1])
            || was_added_to(&asked[1], &asked[0]));
    let was_migrated_alike = ours.report().migrated_from.is_some()
        && ours.report().migrated_from == theirs.report().migrated_from;
    let began_alike = match (histories[0].first(), histories[1].first()) {
        (Some(ours), Some(theirs)) => ours.is_same_step(theirs),
        (ours, theirs) => ours == theirs,
    };
    was_migrated_alike
        || (ours.report().created_at == theirs.report().created_at
            && began_alike
            && (was_edited || asks_the_same))
}

/// What the file is to hold, if anything. What cannot be derived is a conflict, unless `pick` settles it.
pub fn stands(
    key: &str,
    versions: Versions,
    pick: Option<Side>,
    incoming: Incoming,
    settings: &Settings,
) -> model::Result<Option<File>> {
    Ok(decide(key, versions, pick, incoming, settings)?)
}

/// [`stands`], with its refusal as a value.
pub(super) fn decide(
    key: &str,
    Versions { base, sides }: Versions,
    pick: Option<Side>,
    incoming: Incoming,
    settings: &Settings,
) -> Result<Option<File>> {
    let (unchanged, changed) = match sides {
        [ours, theirs] if ours == theirs => return Ok(ours),
        [unchanged, changed] | [changed, unchanged] if unchanged == base => (unchanged, changed),
        [Some(ours), Some(theirs)] => {
            return unite(key, base, [ours, theirs], pick, incoming, settings).map(Some);
        }
        // A change outweighs a deletion.
        [ours, theirs] => return Ok(ours.or(theirs)),
    };
    let read = |file: &Option<File>| document(file.as_ref()?, settings);
    let went_back = read(&changed)
        .zip(read(&unchanged))
        .is_some_and(|(changed, base)| {
            changed.report().version < base.report().version
                && !grew_from(&changed, &base)
                && grew_from(&base, &changed)
        });
    Ok(if went_back { unchanged } else { changed })
}

/// What one side has redacted and the other has not heard of. A redaction wins, whichever side made it.
fn redactions(base: Option<&File>, sides: &[File; 2], settings: &Settings) -> Vec<Redaction> {
    let mut found = Vec::new();
    for (own, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
        if !own.1.contains(MARK) {
            continue;
        }
        let is_news = match (document(own, settings), document(other, settings)) {
            (Some(own), Some(other)) => own
                .history_missing_from(&other)
                .iter()
                .any(|step| step.action == Action::Redacted),
            _ => true,
        };
        if is_news {
            let (_, before) = base.unwrap_or(other);
            found.extend(redaction::hidden(&own.1, before));
            // The journal's copy of the ancestor may have been redacted too.
            found.extend(redaction::hidden(before, &other.1));
        }
    }
    found
}

fn unite(
    key: &str,
    mut base: Option<File>,
    mut sides: [File; 2],
    pick: Option<Side>,
    incoming: Incoming,
    settings: &Settings,
) -> Result<File> {
    for redaction in redactions(base.as_ref(), &sides, settings) {
        for (_, text) in sides.iter_mut().chain(&mut base) {
            *text = redaction
                .apply(text)
                .unwrap_or_else(|| std::mem::take(text));
        }
    }
    let [ours, theirs] = sides;
    if let (Some(ours), Some(theirs)) = (document(&ours, settings), document(&theirs, settings)) {
        let base = base.and_then(|base| document(&base, settings));
        if base.is_none() && !is_same_report(&ours, &theirs) {
            return Err(Refusal::Namesakes { key: key.into() });
        }
        let united = report::unite(base.as_ref(), [&ours, &theirs], pick, incoming, settings)?;
        return Ok((united.record.path, united.text));
    }
    let mut judge = Judge::new(key, pick);
    let before = base.as_ref().map(|(_, text)| splice::whole(text));
    let texts = [splice::whole(&ours.1), splice::whole(&theirs.1)];
    let text = match key {
        layout::ROSTER => roster::unite(
            &mut judge,
            before.as_deref(),
            [&texts[0], &texts[1]],
            &settings.roles,
        )?,
        layout::QUEUE => {
            let before = before.unwrap_or_default();
            let [ours, theirs] = texts.each_ref().map(|text| queue::without_rows(text));
            let prose = merge_text(
                &mut judge,
                Part::TextAroundTable,
                Some(&queue::without_rows(&before)),
                [&ours, &theirs],
            );
            queue::with_table(
                &prose,
                &queue::unite_tables(&before, [&texts[0], &texts[1]]),
            )
        }
        _ => merge_text(
            &mut judge,
            Part::Text,
            before.as_deref(),
            [&texts[0], &texts[1]],
        ),
    };
    let text = text.replace('\n', splice::line_end(&ours.1));
    let path = judge.choose(
        Part::Folder,
        base.as_ref().map(|(path, _)| path),
        [ours.0, theirs.0],
        String::clone,
    );
    judge.verdict().map(|()| (path, text))
}

#[cfg(test)]
mod tests;
