//! ROSTER.md: the seats in its first fenced `yaml` block. Text around the block is never touched.

use super::{
    fields::{Fields, Flaw, FlawKind},
    front, layout,
    mapping::{self, Entry, Fault},
    record::Unreadable,
    sections::Fences,
    splice::{self, Edit},
};
use crate::{
    model::{Role, Roles, Seat, SeatStatus, report::SCHEMA_VERSION},
    wording::format as say,
};
use std::ops::Range;

/// Where the dash of each seat stands in the protocol's spelling.
const DASH_INDENT: usize = 2;

#[derive(Clone, Debug)]
pub struct SeatRecord {
    pub seat: Seat,
    pub line: usize,
    pub flaws: Vec<Flaw>,
    /// From the seat's first key to the start of the line after its last.
    span: Range<usize>,
    indent: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub text: String,
    pub records: Vec<SeatRecord>,
    /// Flaws of the block itself rather than of a seat.
    pub flaws: Vec<Flaw>,
    /// The `roles:` entry, when the file has a block.
    list: Option<Range<usize>>,
    dash_indent: usize,
}

fn find_block(text: &str) -> Result<Option<Range<usize>>, Fault> {
    let mut fences = Fences::default();
    let mut start = None;
    for line in splice::lines(text, 0..text.len()) {
        let was_open = fences.unclosed().is_some();
        fences.hides(line.text);
        let language = line
            .text
            .trim()
            .trim_start_matches(['`', '~'])
            .trim()
            .to_ascii_lowercase();
        match (start, was_open, fences.unclosed().is_some()) {
            _ if splice::is_conflict_marker(line.text) => return Err(Fault::conflict(line.start)),
            (None, false, true) if matches!(&*language, "yaml" | "yml") => start = Some(line.next),
            (Some(start), _, false) => return Ok(Some(start..line.start)),
            _ => {}
        }
    }
    start.map_or(Ok(None), |start| {
        Err(Fault::syntax(start - 1, say::yaml_block_unclosed()))
    })
}

impl Roster {
    pub fn parse(text: String, roles: &Roles) -> Result<Self, Unreadable> {
        match Self::read(&text, roles) {
            Ok(roster) => Ok(Self { text, ..roster }),
            Err(fault) => Err(Unreadable::from_fault(layout::ROSTER, &text, fault)),
        }
    }

    fn read(text: &str, roles: &Roles) -> Result<Self, Fault> {
        let mut roster = Self {
            dash_indent: DASH_INDENT,
            ..Self::default()
        };
        if text.contains("yaml\r") && !text.contains('\n') {
            return Err(Fault::syntax(0, say::cr_alone()));
        }
        let Some(block) = find_block(text)? else {
            return Ok(roster);
        };
        let entries = mapping::scan(text, block.clone(), 0)?;
        let list = entries
            .iter()
            .find(|entry| entry.key == "roles")
            .ok_or_else(|| Fault::syntax(block.start, say::no_roles_key()))?;
        let mut fields = Fields::new(text, &entries);
        if fields
            .number("schema_version", 1)
            .is_some_and(|version| version != SCHEMA_VERSION)
        {
            return Err(Fault::syntax(
                block.start,
                say::other_roster_schema(SCHEMA_VERSION),
            ));
        }
        roster.flaws = fields.flaws;
        roster.list = Some(list.span.clone());
        if !(list.inline.is_empty() || list.inline.starts_with('#') || list.inline == "[]") {
            return Err(Fault::syntax(list.span.start, say::write_each_seat()));
        }
        let mut dashes = splice::lines(text, list.below())
            .filter(|line| mapping::list_item(line.text).is_some())
            .peekable();
        roster.dash_indent = dashes
            .peek()
            .map_or(DASH_INDENT, |line| mapping::indent_of(line.text));
        let dashes: Vec<_> = dashes
            .filter(|line| mapping::indent_of(line.text) == roster.dash_indent)
            .collect();
        for (index, line) in dashes.iter().enumerate() {
            let end = dashes
                .get(index + 1)
                .map_or(list.span.end, |next| next.start);
            let after_dash = line.start + roster.dash_indent + 1;
            let start = end - text[after_dash..end].trim_start().len();
            let indent = start - text[..start].rfind('\n').map_or(0, |at| at + 1);
            roster.records.push(read_seat(
                text,
                &mapping::scan(text, start..end, indent)?,
                line.start,
                indent,
                roles,
            )?);
        }
        Ok(roster)
    }

    pub fn seats(&self) -> Vec<Seat> {
        self.records
            .iter()
            .map(|record| record.seat.clone())
            .collect()
    }

    /// The file's text with only the seats that `keep` accepts.
    pub fn only(&self, keep: impl Fn(&Seat) -> bool) -> String {
        let line_start = |at: usize| self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let others = self.records.iter().filter(|record| !keep(&record.seat));
        splice::apply(
            &self.text,
            others
                .map(|record| Edit::replace(line_start(record.span.start)..record.span.end, ""))
                .collect(),
        )
    }

    /// The file's text with `seats` in it: those it has, in order, then any new ones. With `tidy`,
    /// values that were understood are also rewritten in the protocol's spelling.
    pub fn with_seats(&self, seats: &[Seat], tidy: bool) -> String {
        let mut edits = Vec::new();
        for (record, seat) in self.records.iter().zip(seats) {
            let before = front::values(&record.seat);
            let after = front::values(seat);
            let is_wanted = |flaw: &&Flaw| tidy && is_repairable(flaw);
            let respell: Vec<String> = record
                .flaws
                .iter()
                .filter(is_wanted)
                .map(|flaw| flaw.key.clone())
                .collect();
            if let Ok(entries) = mapping::scan(&self.text, record.span.clone(), record.indent) {
                edits.extend(front::edits(
                    &entries,
                    (&before, &after),
                    &respell,
                    record.span.end,
                    record.indent,
                ));
            }
        }
        let added: String = seats
            .iter()
            .skip(self.records.len())
            .map(|seat| render_seat(seat, self.dash_indent))
            .collect();
        match (&self.list, self.records.last()) {
            _ if added.is_empty() => {}
            (Some(_), Some(last)) => edits.push(Edit::insert(last.span.end, added)),
            (Some(list), None) => edits.push(Edit::replace(
                list.clone(),
                format!("roles:\n{}", added.trim_end()),
            )),
            (None, _) => {
                let heading = if self.text.trim().is_empty() {
                    "# Roster\n\n"
                } else {
                    ""
                };
                edits.push(super::sections::append_outside_code(
                    &self.text,
                    &format!(
                        "{heading}```yaml\nschema_version: {SCHEMA_VERSION}\nroles:\n{added}```"
                    ),
                ));
            }
        }
        splice::apply(&self.text, edits)
    }
}

/// Whether rewriting the key as it was read mends the flaw without inventing anything.
pub fn is_repairable(flaw: &Flaw) -> bool {
    match flaw.kind {
        FlawKind::Spelling | FlawKind::YamlAmbiguous => true,
        FlawKind::MissingKey => [
            "agent_id",
            "thread_id",
            "handoff_source",
            "last_report",
            "replaced_by",
            "notes",
        ]
        .contains(&&*flaw.key),
        FlawKind::BadValue | FlawKind::UnknownRole | FlawKind::Contradiction => false,
    }
}

fn read_seat(
    text: &str,
    entries: &[Entry<'_>],
    at: usize,
    indent: usize,
    roles: &Roles,
) -> Result<SeatRecord, Fault> {
    let mut fields = Fields::new(text, entries);
    let role: Role = fields
        .role("role", roles)
        .ok_or_else(|| Fault::syntax(at, say::seat_without_role()))?;
    let seat = Seat {
        role,
        status: fields.word("status").unwrap_or(SeatStatus::Missing),
        agent_id: fields.text("agent_id"),
        thread_id: fields.text("thread_id"),
        created_at: fields.time("created_at").unwrap_or_default(),
        last_seen: fields.time("last_seen").unwrap_or_default(),
        handoff_source: fields.text("handoff_source"),
        last_report: fields.text("last_report"),
        rebuild_on_new_thread: fields.flag("rebuild_on_new_thread").unwrap_or(true),
        replaced_by: fields.text("replaced_by"),
        notes: fields.text("notes"),
    };
    let start = entries[0].span.start;
    let last = entries[entries.len() - 1].span.end;
    let end = text[last..]
        .find('\n')
        .map_or(text.len(), |length| last + length + 1);
    Ok(SeatRecord {
        seat,
        line: splice::line_number(text, at),
        flaws: fields.finish()?.0,
        span: start..end,
        indent,
    })
}

fn render_seat(seat: &Seat, dash_indent: usize) -> String {
    format!(
        "{:dash_indent$}- {}",
        "",
        front::render(&front::values(seat), dash_indent + 2).trim_start()
    )
}
