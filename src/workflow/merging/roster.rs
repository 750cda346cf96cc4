//! Unites two rosters seat by seat. A seat owns no work, so the holder seen last simply keeps it.

use super::{Judge, Part, merge_text};
use crate::{
    format::roster::Roster,
    model::{ReportId, Result, Roles, Seat},
};
use std::collections::BTreeMap;

fn unite_seat(judge: &mut Judge<'_>, base: Option<&Seat>, sides: [&Seat; 2]) -> Seat {
    // A side that is behind the ancestor is an old checkout, not a change.
    let sides = sides.map(|side| {
        base.filter(|base| base.last_seen > side.last_seen)
            .unwrap_or(side)
    });
    let rank = |seat: &Seat| {
        (
            seat.holder().is_some() || base.is_some(),
            seat.last_seen,
            format!("{seat:?}"),
        )
    };
    let [earlier, later] = if rank(sides[0]) < rank(sides[1]) {
        sides
    } else {
        [sides[1], sides[0]]
    };
    let changed = |part: fn(&Seat) -> String| {
        if base.is_some_and(|base| part(base) == part(later)) {
            earlier
        } else {
            later
        }
    };
    let holding = changed(|seat| {
        format!(
            "{:?}",
            (
                seat.status,
                &seat.agent_id,
                &seat.thread_id,
                &seat.replaced_by
            )
        )
    });
    Seat {
        created_at: earlier.created_at.min(later.created_at),
        last_seen: earlier.last_seen.max(later.last_seen),
        handoff_source: changed(|seat| format!("{:?}", seat.handoff_source))
            .handoff_source
            .clone(),
        last_report: changed(|seat| format!("{:?}", seat.last_report))
            .last_report
            .clone(),
        rebuild_on_new_thread: changed(|seat| seat.rebuild_on_new_thread.to_string())
            .rebuild_on_new_thread,
        notes: judge.choose(
            Part::SeatNotes(later.role.clone()),
            Some(base.map_or(&None, |base| &base.notes)),
            sides.map(|side| side.notes.clone()),
            |notes| notes.clone().unwrap_or_default(),
        ),
        ..holding.clone()
    }
}

pub fn unite(
    judge: &mut Judge<'_>,
    base: Option<&str>,
    sides: [&str; 2],
    roles: &Roles,
) -> Result<String> {
    let parse = |text: &str| Roster::parse(text.into(), roles);
    let base = base.map(parse).transpose()?;
    let sides = [parse(sides[0])?, parse(sides[1])?];
    fn find<'a>(roster: &'a Roster, like: &Seat) -> Option<&'a Seat> {
        roster
            .records
            .iter()
            .map(|record| &record.seat)
            .find(|seat| seat.role == like.role)
    }
    let mut seats: Vec<Seat> = Vec::new();
    for seat in sides.iter().flat_map(Roster::seats) {
        if seats.iter().all(|known| known.role != seat.role) {
            let versions = [0, 1].map(|side| find(&sides[side], &seat).unwrap_or(&seat));
            seats.push(unite_seat(
                judge,
                base.as_ref().and_then(|base| find(base, &seat)),
                versions,
            ));
        }
    }
    seats.sort_by(|a, b| (a.created_at, &a.role).cmp(&(b.created_at, &b.role)));
    // With the same values in the same seats, the texts differ only in what people wrote by hand.
    let is_shared = |seat: &Seat| {
        sides
            .iter()
            .chain(&base)
            .all(|roster| find(roster, seat).is_some())
    };
    let fill = |roster: &Roster, is_added: &dyn Fn(&Seat) -> bool| {
        let own = roster.seats().into_iter().map(|own| {
            seats
                .iter()
                .find(|seat| seat.role == own.role)
                .cloned()
                .unwrap_or(own)
        });
        roster.with_seats(
            &own.chain(
                seats
                    .iter()
                    .filter(|seat| is_added(seat) && find(roster, seat).is_none())
                    .cloned(),
            )
            .collect::<Vec<_>>(),
            false,
        )
    };
    let level = |roster: &Roster| Result::Ok(fill(&parse(&roster.only(is_shared))?, &|_| false));
    let text = merge_text(
        judge,
        Part::Text,
        base.as_ref().map(level).transpose()?.as_deref(),
        [&level(&sides[0])?, &level(&sides[1])?],
    );
    Ok(fill(&parse(&text)?, &|_| true))
}

/// Whether `found` lacks a seat of `known`, or saw its holder last at an earlier time.
pub fn looks_earlier(found: &str, known: &str, roles: &Roles) -> bool {
    let seats =
        |text: &str| Roster::parse(text.into(), roles).map_or(vec![], |roster| roster.seats());
    let found = seats(found);
    let is_kept = |known: &Seat| {
        found
            .iter()
            .any(|seat| seat.role == known.role && seat.last_seen >= known.last_seen)
    };
    !seats(known).iter().all(is_kept)
}

/// The roster with its pointers to renamed reports changed.
pub fn follow(text: &str, renames: &BTreeMap<ReportId, ReportId>, roles: &Roles) -> String {
    let Ok(roster) = Roster::parse(text.into(), roles) else {
        return text.into();
    };
    let mut seats = roster.seats();
    for link in seats
        .iter_mut()
        .flat_map(|seat| seat.last_report.iter_mut().chain(&mut seat.handoff_source))
    {
        if let Some(new) = renames.get(&ReportId::named_by(link)) {
            *link = new.to_string();
        }
    }
    roster.with_seats(&seats, false)
}
