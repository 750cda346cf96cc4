//! Unites two versions of one report.

use super::{Incoming, Judge, Part, Result, Side, body};
use crate::{
    format::{
        front,
        record::{Document, Record},
        rewrite::{self, Revision},
        splice,
    },
    model::{self, Action, Error, Event, Identity, Report, Role, Settings, Status},
    wording::workflow as say,
    workflow::Change,
};

/// Makes `copy_stage` and `unite_each` from a list that has to name every field of a report.
macro_rules! merges {
    ($($field:ident: $how:ident,)+) => {
        fn copy_stage(from: &Report, to: &mut Report) {
            $(if stringify!($how) == "stage" {
                to.$field.clone_from(&from.$field);
            })+
        }

        fn unite_each(fields: &mut Fields<'_, '_>, united: &mut Report) {
            let Report { $($field),+ } = united;
            $(fields.$how(stringify!($field), $field, |report| &report.$field);)+
        }
    };
}

// How each field merges, as a method of `Fields`. A field that is not here does not compile.
merges! {
    schema_version: lead,
    id: lead,
    kind: lead,
    version: lead,
    created_at: lead,
    updated_at: lead,
    migrated_from: lead,
    status: stage,
    owner: stage,
    agent_id: stage,
    thread_id: stage,
    claimed_at: stage,
    verification: stage,
    evidence: stage,
    verifier: stage,
    verified_by: stage,
    base: stage,
    work: stage,
    landed: stage,
    proof: stage,
    attempts: stage,
    blocked_on: stage,
    needs_human: stage,
    dropped: stage,
    superseded_by: stage,
    solution_report: stage,
    title: value,
    priority: value,
    created_by: value,
    suggested_owner: value,
    gate: value,
    found_in: value,
    task_id: value,
    task_type: value,
    depends_on: list,
    related_files: list,
    scope: list,
    checks: list,
    check_digests: list,
}

/// The versions that a report's fields are united from.
struct Fields<'a, 'j> {
    judge: &'a mut Judge<'j>,
    base: Option<&'a Report>,
    sides: [&'a Report; 2],
    /// The side that was written last.
    lead: usize,
    stage: Stage,
}

impl Fields<'_, '_> {
    /// That of the side that was written last.
    fn lead<T: Clone>(&self, _: &str, united: &mut T, of: fn(&Report) -> &T) {
        united.clone_from(of(self.sides[self.lead]));
    }

    /// That of the stage that stands.
    fn stage<T: Clone>(&self, _: &str, united: &mut T, of: fn(&Report) -> &T) {
        united.clone_from(of(&self.stage.0));
    }

    /// That of the side that changed it, and a conflict if both did.
    fn value<T: Clone + PartialEq + serde::Serialize>(
        &mut self,
        key: &str,
        united: &mut T,
        of: fn(&Report) -> &T,
    ) {
        let sides = self.sides.map(|side| of(side).clone());
        let show = |value: &T| serde_json::json!(value).to_string();
        *united = self
            .judge
            .choose(Part::Key(key.into()), self.base.map(of), sides, show);
    }

    /// With the additions and removals of both sides.
    fn list<T: Clone + PartialEq>(&self, _: &str, united: &mut Vec<T>, of: fn(&Report) -> &Vec<T>) {
        let base = self.base.map_or(&[][..], |base| of(base));
        *united = unite_lists(
            base,
            of(self.sides[1 - self.lead]),
            of(self.sides[self.lead]),
        );
    }
}

/// Where the work stands and who has it. These keys only make sense together, so they move as one.
#[derive(Clone, PartialEq)]
struct Stage(Report);

impl Stage {
    fn of(report: &Report) -> Self {
        let mut stage = Report::new(report.id.clone(), report.kind, String::new(), Role::MAIN);
        copy_stage(report, &mut stage);
        Self(stage)
    }

    /// Both sides moved, but nothing has to be guessed: they agree, or one only named the role.
    fn reconcile(first: &Self, second: &Self) -> Option<Self> {
        let only_names_role = |a: &Report, b: &Report| {
            a.status == Status::Assigned
                && !a.is_claimed()
                && a.attempts == 0
                && a.owner == b.owner
                && b.is_claimed()
        };
        let a = &first.0;
        let b = &second.0;
        let mut joined = b.clone();
        joined.claimed_at = a.claimed_at;
        joined.attempts = a.attempts;
        joined.evidence = a.evidence.clone();
        if joined == *a && a.is_claimed() == b.is_claimed() {
            joined.claimed_at = a.claimed_at.min(b.claimed_at);
            joined.attempts = a.attempts.max(b.attempts);
            joined.evidence = unite_lists(&[], &a.evidence, &b.evidence);
            return Some(Self(joined));
        }
        [(first, second), (second, first)]
            .into_iter()
            .find(|(a, b)| only_names_role(&a.0, &b.0))
            .map(|(_, further)| further.clone())
    }

    fn describe(&self) -> String {
        let Self(stage) = self;
        if stage.is_claimed() {
            say::stage_held(stage.status, stage.worker(), stage.verification)
        } else {
            say::stage_unheld(stage.status, stage.worker(), stage.verification)
        }
    }
}

/// Everything that either side has, less what either side removed.
fn unite_lists<T: Clone + PartialEq>(base: &[T], first: &[T], second: &[T]) -> Vec<T> {
    let all = first
        .iter()
        .chain(second.iter().filter(|item| !first.contains(item)));
    all.filter(|item| !base.contains(item) || (first.contains(item) && second.contains(item)))
        .cloned()
        .collect()
}

fn unite_fields(
    judge: &mut Judge<'_>,
    base: Option<&Report>,
    sides: [&Report; 2],
    lead: usize,
) -> Report {
    let stages = sides.map(Stage::of);
    let before = base.map(Stage::of);
    let both_moved = before
        .as_ref()
        .is_none_or(|before| !stages.contains(before));
    let agreed = both_moved
        .then(|| Stage::reconcile(&stages[1 - lead], &stages[lead]))
        .flatten();
    let part = if sides[0].worker() == sides[1].worker() {
        Part::Status
    } else {
        Part::Holder
    };
    let stage =
        agreed.unwrap_or_else(|| judge.choose(part, before.as_ref(), stages, Stage::describe));
    let mut united = sides[lead].clone();
    unite_each(
        &mut Fields {
            judge,
            base,
            sides,
            lead,
            stage,
        },
        &mut united,
    );
    keep_proof_true(judge, sides, &mut united);
    united
}

/// Work that one side closed has not run a check, or met a gate, that the other side added meanwhile.
fn keep_proof_true(judge: &mut Judge<'_>, sides: [&Report; 2], united: &mut Report) {
    let is_done = |report: &Report| !report.status.is_active() && report.dropped.is_none();
    let has_met_all = |side: &Report| {
        is_done(side)
            && (side.is_verified() || !united.is_verified())
            && united
                .checks
                .iter()
                .all(|check| side.checks.contains(check))
            && side.gate >= united.gate
    };
    if !is_done(united) || sides.into_iter().any(has_met_all) {
        return;
    }
    let demands = sides.map(|side| (Stage::of(side), side.checks.clone(), side.gate));
    let (stage, checks, gate) = judge.choose(Part::Proof, None, demands, |(stage, checks, _)| {
        say::stage_with_checks(stage.describe(), serde_json::json!(checks))
    });
    copy_stage(&stage.0, united);
    united.checks = checks;
    united.gate = gate;
}

/// The text with `\n` line ends and the given title, and where its body starts.
fn plain(document: &Document, title: &str) -> (String, usize) {
    let text = &document.text;
    let start = document.record.body_start;
    let front = splice::plain(text, 0..start);
    let mut whole = splice::whole(text);
    if let Some(old) = crate::format::sections::title(&whole, front.len()) {
        whole.replace_range(old, title);
    }
    (whole, front.len())
}

/// One report with all that both sides know, at a version above both. Where one commit is replayed, steps of
/// the ancestor that our side never took stay behind.
pub fn unite(
    base: Option<&Document>,
    sides: [&Document; 2],
    pick: Option<Side>,
    incoming: Incoming,
    settings: &Settings,
) -> Result<Document> {
    let [ours, theirs] = sides;
    let skips_steps = incoming == Incoming::OneCommit
        && base.is_some_and(|base| !base.history_missing_from(ours).is_empty());
    // A side that has seen all the other's steps has the last word on fields.
    let has_seen = |side: usize| {
        sides[side].report().version > sides[1 - side].report().version
            && !sides[1 - side].history().is_empty()
            && sides[1 - side].history_missing_from(sides[side]).is_empty()
    };
    let ahead = (0..2).find(|side| !skips_steps && has_seen(*side));
    // A stash that is popped on an older branch has a base that our side never had. What only the base
    // has was not removed here.
    let base = base.filter(|base| ahead != Some(1) || base.history_missing_from(ours).is_empty());
    let rank = |side: &Document| {
        (
            side.report().updated_at,
            side.report().version,
            side.text.clone(),
        )
    };
    let lead = ahead.unwrap_or(usize::from(rank(theirs) > rank(ours)));
    let mut judge = Judge::new(&ours.report().id, pick);
    // Unless the side that is behind was edited by hand, which shows against a base of its own version.
    let was_edited = |behind: &Document| {
        base.is_some_and(|base| {
            base.report().version == behind.report().version && base.text != behind.text
        })
    };
    let last_word = ahead.filter(|side| !was_edited(sides[1 - side]));
    let mut report = match last_word {
        Some(side) => sides[side].report().clone(),
        None => unite_fields(
            &mut judge,
            base.map(Document::report),
            sides.map(Document::report),
            lead,
        ),
    };
    judge.pick = last_word
        .map(|side| [Side::Ours, Side::Theirs][side])
        .or(pick);
    // Where no step changed the text, a line that the side ahead lacks was typed into the other.
    judge.keeps_additions = last_word.is_some_and(|side| {
        let mut steps = sides[side].history().into_iter();
        !steps.any(|step| {
            step.version > sides[1 - side].report().version
                && matches!(
                    step.action,
                    Action::Edited | Action::Redacted | Action::Undid
                )
        })
    });

    let before = base.map(|base| plain(base, &report.title));
    let texts = sides.map(|side| plain(side, &report.title));
    let before = before.as_ref().map(|(text, start)| (&**text, *start));
    let texts = [0, 1].map(|side| (&*texts[side].0, texts[side].1));
    let known: Vec<String> = sides
        .iter()
        .copied()
        .chain(base)
        .flat_map(|side| front::values(side.report()).into_iter().map(|(key, _)| key))
        .collect();
    let front = body::unite_front(
        &mut judge,
        before.map(|(text, _)| text),
        texts,
        lead,
        &|key| known.iter().any(|known| known == key),
    );
    let text = front + &body::unite(&mut judge, before, texts, lead, skips_steps);
    judge.verdict()?;
    if ahead.is_some()
        && report == *sides[lead].report()
        && text.split_whitespace().eq(texts[lead].0.split_whitespace())
    {
        return Ok(sides[lead].clone());
    }

    let text = text.replace('\n', splice::line_end(&sides[lead].text));
    let united = Document {
        record: Record::parse(&sides[lead].record.path, &text, &settings.roles)
            .map_err(Error::from)?,
        text,
    };
    // A hand edit takes no version of its own, wherever it is made.
    let has_same_steps =
        ours.report().version == theirs.report().version && ours.history() == theirs.history();
    if (ahead.is_some() || has_same_steps) && judge.set_aside.is_empty() {
        return Ok(rewrite::set_values(&united, &report, settings)?);
    }
    report.version = ours.report().version.max(theirs.report().version) + 1;
    report.updated_at = ours.report().updated_at.max(theirs.report().updated_at);
    let change = Change::new(&report, Action::Merged).because(&judge.set_aside.join("\n\n"));
    Ok(write(&united, change, settings)?)
}

/// `now` without what took `before` to `after`: its values, and the text to write them into.
pub fn revert(
    before: &Document,
    after: &Document,
    now: &Document,
    settings: &Settings,
) -> Result<(Report, Document)> {
    let mut judge = Judge::new(&now.report().id, None);
    let report = unite_fields(
        &mut judge,
        Some(after.report()),
        [now.report(), before.report()],
        0,
    );
    let texts = [before, after, now].map(|document| plain(document, &now.report().title));
    let [before, after, current] = texts.each_ref().map(|(text, start)| (&**text, *start));
    let mut text = now.text.clone();
    if !body::is_same_prose([before, after]) {
        let body = body::unite(&mut judge, Some(after), [current, before], 0, false);
        text.replace_range(
            now.record.body_start..,
            &body.replace('\n', splice::line_end(&now.text)),
        );
    }
    judge.verdict()?;
    Ok((
        report,
        Document::parse(&now.record.path, text, &settings.roles).map_err(Error::from)?,
    ))
}

/// Writes a merged report. Neither the clock nor the caller shows, so that everyone derives the same bytes.
pub(super) fn write(
    document: &Document,
    change: Change,
    settings: &Settings,
) -> model::Result<Document> {
    let report = &change.report;
    let event = Event {
        version: report.version,
        at: report.updated_at,
        actor: Identity::of(Role::MAIN),
        action: change.action,
        object: change.object,
        text: change.text,
    };
    rewrite::update(
        document,
        &Revision {
            report,
            body: &[],
            event: &event,
            respell: &[],
        },
        settings,
    )
}
