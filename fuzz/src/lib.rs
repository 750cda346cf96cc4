//! What must hold of each parser for any text: no panic, no hang, and no edit outside its range.

use teamctl::{
    format::{
        front, history, queue,
        record::Document,
        rewrite::{self, BodyEdit, Revision},
        roster::Roster,
        sections::Section,
        verdict::Verdict,
    },
    model::{
        Action, Event, Identity, Kind, Priority, Report, ReportId, Role, Roles, Seat, Settings,
        Time,
    },
};

const PATH: &str = "agent-reports/open/issue-a.md";

fn event(text: &str) -> Event {
    let (actor, text) = (Identity::of(Role::DEV), text.into());
    Event {
        version: 2,
        at: Time::default(),
        actor,
        action: Action::Noted,
        object: Default::default(),
        text,
    }
}

/// A sound report with this body.
fn report_with(body: &str) -> Document {
    let report = Report {
        version: 1,
        ..Report::new(
            ReportId::named_by(PATH),
            Kind::Issue,
            String::new(),
            Role::MAIN,
        )
    };
    let text = format!(
        "---\n{}---\n{body}",
        front::render(&front::values(&report), 0)
    );
    Document::parse(PATH, text, &Roles::default()).expect("no body makes a report unreadable")
}

/// A write may be refused, but one that is made must be right.
fn revise(before: &Document, report: &Report, body: &[BodyEdit], note: &str) -> Option<Document> {
    rewrite::update(
        before,
        &Revision {
            report,
            body,
            event: &event(note),
            respell: &[],
        },
        &Settings::default(),
    )
    .ok()
}

/// Every line of `old` that `may_change` rejects is still in `new`, in order.
fn assert_kept(old: &str, new: &str, may_change: impl Fn(usize) -> bool) {
    let (mut rest, mut start) = (new, 0);
    for line in old.split_inclusive('\n') {
        let content = line
            .trim_end_matches(['\r', '\n'])
            .trim_start_matches('\u{feff}');
        if !may_change(start) && !content.trim().is_empty() {
            rest = rest
                .split_once(content)
                .unwrap_or_else(|| panic!("{content:?} was lost"))
                .1;
        }
        start += line.len();
    }
}

pub fn front_matter(text: &str) {
    let Ok(before) = Document::parse(PATH, text.into(), &Roles::default()) else {
        return;
    };
    before.record.values();
    let report = Report {
        priority: Priority::Critical,
        attempts: 7,
        ..before.report().clone()
    };
    let Some(after) = before
        .record
        .require_writable()
        .ok()
        .and_then(|()| revise(&before, &report, &[], ""))
    else {
        return;
    };
    let entries = front::find(text)
        .ok()
        .flatten()
        .map_or(vec![], |front| front.entries);
    let edited: Vec<_> = entries
        .iter()
        .filter(|entry| ["priority", "attempts", "updated_at"].contains(&&*entry.key))
        .collect();
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    assert_kept(text, &after.text, |at| {
        edited
            .iter()
            .any(|entry| (line_start(entry.span.start)..entry.span.end).contains(&at))
    });
}

pub fn sections(text: &str) {
    let (body, given) = text.split_once('\0').unwrap_or((text, "text"));
    let (before, given) = (report_with(body), given.trim());
    if given.is_empty() {
        return;
    }
    let placeholder = before
        .body()
        .part(Section::Result)
        .map(|part| part.content.clone())
        .filter(|content| content.len() < 32);
    if let Some(after) = revise(
        &before,
        before.report(),
        &[BodyEdit::prose(Section::Result, given)],
        "",
    ) {
        assert_kept(&before.text, &after.text, |at| {
            placeholder
                .as_ref()
                .is_some_and(|content| content.contains(&at))
        });
        assert_eq!(after.history().len(), before.history().len() + 1);
    }
    let plain = report_with("\n# Title\n");
    let described = revise(
        &plain,
        plain.report(),
        &[BodyEdit::Description(given.into())],
        "",
    )
    .expect("any text can be a description");
    assert_eq!(
        (&*described.body().description(), described.history().len()),
        (given, 1)
    );
}

pub fn history(text: &str) {
    let (body, note) = text.split_once('\0').unwrap_or((text, "note"));
    history::parse_line(body);
    let before = report_with(body);
    let Some(after) =
        revise(&before, before.report(), &[], note).filter(|_| !note.trim().is_empty())
    else {
        return;
    };
    assert_kept(&before.text, &after.text, |_| false);
    assert_eq!(
        (after.history().len(), after.history().pop()),
        (before.history().len() + 1, Some(event(note)))
    );
}

pub fn roster(text: &str) {
    let Ok(before) = Roster::parse(text.into(), &Roles::default()) else {
        return;
    };
    let mut seats = before.seats();
    assert_eq!(before.with_seats(&seats, false), text);
    before.with_seats(&seats, true);
    before.only(|_| false);
    seats.push(Seat::missing(Role::TEST, Time::default()));
    let after = before.with_seats(&seats, false);
    if !before.records.is_empty() {
        assert_kept(text, &after, |_| false);
    }
}

pub fn queue(text: &str) {
    let (text, title) = text.split_once('\0').unwrap_or((text, "title"));
    let mut record = report_with("").record;
    record.report.title = title.into();
    let row = queue::Row::of(&record);
    let change = queue::RowChange {
        id: record.report.id.clone(),
        earlier: vec![],
        now: row.clone(),
    };
    if let Some(updated) = queue::update(text, &[change], &Roles::default()) {
        let others = |text| {
            queue::rows(text)
                .filter(|(id, _)| *id != record.report.id)
                .map(|(_, line)| line.text)
                .collect::<Vec<_>>()
        };
        assert_eq!(others(&updated), others(text));
    }
    let rebuild = |text: &str| {
        queue::rebuild(
            text,
            row.iter().cloned().collect(),
            &[],
            &|_| None,
            &Roles::default(),
        )
    };
    let (table, derived) = (queue::find(text).unwrap_or_default(), rebuild(text));
    assert_kept(text, &derived, |at| {
        (table.start.saturating_sub(3)..table.end).contains(&at) && !table.is_empty()
    });
    let rows: Vec<_> = queue::rows(&derived)
        .map(|(id, line)| (id, queue::cells(line.text).count()))
        .collect();
    assert_eq!(rows, [(record.report.id.clone(), queue::COLUMNS.len())]);
    assert_eq!(rebuild(&derived), derived);
}

pub fn result_block(text: &str) {
    let Some(verdict) = Verdict::parse(text) else {
        return;
    };
    let again = Verdict::parse(&verdict.to_string()).expect("a printed block can be read");
    assert_eq!((again.status, again.findings), (verdict.status, vec![]));
}
