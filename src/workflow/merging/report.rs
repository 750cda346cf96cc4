//! Unites two versions of one report.

use super::{Judge, Side, body, versions::Incoming};
use crate::{
    format::{
        front,
        record::{Document, Record},
        rewrite::{self, Revision},
        splice,
    },
    model::{Action, Event, Identity, Report, Result, Role, Settings, Status},
};

/// Where the work stands and who has it. These keys only make sense together, so they move as one.
#[derive(Clone, PartialEq)]
struct Stage(Report);

impl Stage {
    fn of(report: &Report) -> Self {
        let mut stage = Report::new(report.id.clone(), report.kind, String::new(), Role::MAIN);
        Self::copy(report, &mut stage);
        Self(stage)
    }

    fn copy(from: &Report, to: &mut Report) {
        let from = from.clone();
        (
            to.status,
            to.owner,
            to.agent_id,
            to.thread_id,
            to.claimed_at,
        ) = (
            from.status,
            from.owner,
            from.agent_id,
            from.thread_id,
            from.claimed_at,
        );
        (to.verification, to.evidence, to.verifier, to.verified_by) = (
            from.verification,
            from.evidence,
            from.verifier,
            from.verified_by,
        );
        (to.attempts, to.needs_human, to.dropped) = (from.attempts, from.needs_human, from.dropped);
        (to.superseded_by, to.solution_report) = (from.superseded_by, from.solution_report);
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
        let (a, b) = (&first.0, &second.0);
        let mut joined = b.clone();
        (joined.claimed_at, joined.attempts, joined.evidence) =
            (a.claimed_at, a.attempts, a.evidence.clone());
        if joined == *a && a.is_claimed() == b.is_claimed() {
            (joined.claimed_at, joined.attempts) =
                (a.claimed_at.min(b.claimed_at), a.attempts.max(b.attempts));
            joined.evidence = unite_lists(&[], &a.evidence, &b.evidence);
            return Some(Self(joined));
        }
        [(first, second), (second, first)]
            .into_iter()
            .find(|(a, b)| only_names_role(&a.0, &b.0))
            .map(|(_, further)| further.clone())
    }

    fn describe(&self) -> String {
        let relation = if self.0.is_claimed() {
            "held by"
        } else {
            "with"
        };
        format!(
            "{}, {relation} {} (verification {})",
            self.0.status,
            self.0.worker(),
            self.0.verification
        )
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
    let (first, mut united) = (sides[1 - lead], sides[lead].clone());
    let (stages, before) = (sides.map(Stage::of), base.map(Stage::of));
    let both_moved = before
        .as_ref()
        .is_none_or(|before| !stages.contains(before));
    let agreed = both_moved
        .then(|| Stage::reconcile(&stages[1 - lead], &stages[lead]))
        .flatten();
    let what = if sides[0].worker() == sides[1].worker() {
        "its status"
    } else {
        "its holder"
    };
    Stage::copy(
        &agreed
            .unwrap_or_else(|| judge.choose(what, before.as_ref(), stages, Stage::describe))
            .0,
        &mut united,
    );
    macro_rules! values {
        ($($field:ident),+) => {$(
            let show = |value: &_| serde_json::json!(value).to_string();
            united.$field = judge.choose(concat!("`", stringify!($field), "`"), base.map(|base| &base.$field), sides.map(|side| side.$field.clone()), show);
        )+};
    }
    macro_rules! lists {
        ($($field:ident),+) => {$(
            united.$field = unite_lists(base.map_or(&[], |base| &base.$field), &first.$field, &united.$field);
        )+};
    }
    values!(
        title,
        priority,
        created_by,
        suggested_owner,
        gate,
        found_in,
        task_id,
        task_type
    );
    lists!(depends_on, related_files, scope, checks);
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
    let (stage, checks, gate) = judge.choose(
        "one side closed it, and the other asks for more proof",
        None,
        demands,
        |(stage, checks, _)| {
            format!(
                "{}, with the checks {}",
                stage.describe(),
                serde_json::json!(checks)
            )
        },
    );
    Stage::copy(&stage.0, united);
    united.checks = checks;
    united.gate = gate;
}

/// The text with `\n` line ends and the given title, and where its body starts.
fn plain(document: &Document, title: &str) -> (String, usize) {
    let (text, start) = (&document.text, document.record.body_start);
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

    let (before, texts) = (
        base.map(|base| plain(base, &report.title)),
        sides.map(|side| plain(side, &report.title)),
    );
    let (before, texts) = (
        before.as_ref().map(|(text, start)| (&**text, *start)),
        [0, 1].map(|side| (&*texts[side].0, texts[side].1)),
    );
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
        record: Record::parse(&sides[lead].record.path, &text, &settings.roles)?,
        text,
    };
    // A hand edit takes no version of its own, wherever it is made.
    let has_same_steps =
        ours.report().version == theirs.report().version && ours.history() == theirs.history();
    if (ahead.is_some() || has_same_steps) && judge.set_aside.is_empty() {
        return rewrite::set_values(&united, &report, settings);
    }
    report.version = ours.report().version.max(theirs.report().version) + 1;
    report.updated_at = ours.report().updated_at.max(theirs.report().updated_at);
    write(&united, &report, judge.set_aside.join("\n\n"), settings)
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
        Document::parse(&now.record.path, text, &settings.roles)?,
    ))
}

/// Writes a merged report. Neither the clock nor the caller shows, so that everyone derives the same bytes.
pub(super) fn write(
    document: &Document,
    report: &Report,
    text: String,
    settings: &Settings,
) -> Result<Document> {
    let actor = Identity::of(Role::MAIN);
    let event = Event {
        version: report.version,
        at: report.updated_at,
        actor,
        action: Action::Merged,
        object: String::new(),
        text,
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
