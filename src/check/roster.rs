//! Rules about the seats, and about drift between them and the reports.

use super::{Hit, Repair, Snapshot};
use crate::{
    format::{
        fields::{Flaw, FlawKind},
        layout::ROSTER,
        record::Record,
        roster::{SeatRecord, is_repairable},
    },
    model::{ReportId, Role, SeatStatus},
    wording::{self, check as say},
    workflow::advice,
};
use std::collections::BTreeMap;

fn seats<'a>(snapshot: &'a Snapshot<'_>) -> &'a [SeatRecord] {
    snapshot
        .roster
        .as_ref()
        .map_or(&[], |roster| &roster.records)
}

pub fn empty(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    match snapshot.roster {
        Ok(roster) if roster.records.is_empty() => {
            vec![Hit::at(ROSTER, 1, say::no_seats()).repair(Some(Repair::AddSeat(Role::DEV)))]
        }
        _ => vec![],
    }
}

fn is_cosmetic(flaw: &Flaw) -> bool {
    matches!(flaw.kind, FlawKind::Spelling | FlawKind::YamlAmbiguous)
}

fn flaws(record: &SeatRecord, cosmetic: bool) -> impl Iterator<Item = Hit> {
    record
        .flaws
        .iter()
        .filter(move |flaw| is_cosmetic(flaw) == cosmetic)
        .map(|flaw| {
            let hit = Hit::at(
                ROSTER,
                flaw.line,
                say::in_seat(&record.seat.role, &flaw.message),
            );
            hit.repair(is_repairable(flaw).then_some(Repair::TidyRoster))
        })
}

pub fn bad_seats(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let of_block = snapshot
        .roster
        .iter()
        .flat_map(|roster| &roster.flaws)
        .filter(|flaw| !is_cosmetic(flaw));
    let mut hits: Vec<Hit> = of_block
        .map(|flaw| Hit::at(ROSTER, flaw.line, &flaw.message).hint(say::start_with_schema()))
        .collect();
    for record @ SeatRecord { seat, line, .. } in seats(snapshot) {
        hits.extend(flaws(record, false));
        if seat.role.is_main() {
            hits.push(
                Hit::at(ROSTER, *line, wording::workflow::main_has_no_seat())
                    .hint(say::remove_seat()),
            );
        } else if seat.status == SeatStatus::Replaced && seat.replaced_by.is_none() {
            hits.push(Hit::at(ROSTER, *line, say::replaced_by_nobody(&seat.role)));
        }
    }
    hits
}

pub fn spelling(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    seats(snapshot)
        .iter()
        .flat_map(|record| flaws(record, true))
        .collect()
}

pub fn duplicates(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let seats = seats(snapshot);
    let hit = |(index, record): (usize, &SeatRecord)| {
        let first = seats[..index]
            .iter()
            .find(|other| other.seat.role == record.seat.role)?;
        Some(Hit::at(
            ROSTER,
            record.line,
            say::second_seat(&record.seat.role, first.line),
        ))
    };
    seats.iter().enumerate().filter_map(hit).collect()
}

/// The active issues of each role that needs a seat.
fn work<'a>(snapshot: &'a Snapshot<'_>) -> BTreeMap<&'a Role, Vec<&'a Record>> {
    let mut work: BTreeMap<&Role, Vec<&Record>> = BTreeMap::new();
    for (record, issue) in snapshot
        .issues()
        .filter(|(record, issue)| !issue.owner.is_main() && record.flaw("owner").is_none())
    {
        work.entry(&issue.owner).or_default().push(record);
    }
    work.values_mut()
        .for_each(|records| records.sort_by_key(|record| &record.path));
    work
}

/// Fills a seat from the role's claims, if they all have one holder.
fn fill(records: &[&Record]) -> Option<Repair> {
    let mut claims = records
        .iter()
        .map(|record| &record.report)
        .filter(|issue| issue.is_claimed());
    let first = claims.next()?;
    let repair = Repair::FillSeat(first.worker(), first.claimed_at.unwrap_or(first.updated_at));
    claims
        .all(|other| other.worker() == first.worker())
        .then_some(repair)
}

pub fn owners(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let seats = seats(snapshot);
    let unseated = work(snapshot).into_iter().filter(|(role, _)| {
        !seats.is_empty() && seats.iter().all(|record| record.seat.role != **role)
    });
    let hit = |(role, records): (&Role, Vec<&Record>)| {
        let hit = Hit::key(records[0], "owner", say::owner_without_seat(role, ROSTER));
        hit.repair(fill(&records).or(Some(Repair::AddSeat(role.clone()))))
            .following(&records[0].report.id)
    };
    unseated.map(hit).collect()
}

pub fn claims(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let hit = |(role, records): (&Role, Vec<&Record>)| {
        let SeatRecord {
            seat, line, flaws, ..
        } = seats(snapshot)
            .iter()
            .find(|record| record.seat.role == *role)?;
        let is_absent = seat.is_absent()
            && flaws
                .iter()
                .all(|flaw| flaw.key != "status" || is_cosmetic(flaw));
        let claim = records
            .iter()
            .find(|record| is_absent && record.report.is_claimed())?;
        let message = say::claim_without_seat(role, seat.status, &claim.report.id);
        Some(Hit::at(ROSTER, *line, message).repair(fill(&records)))
    };
    work(snapshot).into_iter().filter_map(hit).collect()
}

pub fn dangling(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let exists = |id: &ReportId| {
        let was_called = |record: &Record| {
            record
                .report
                .migrated_from
                .as_deref()
                .is_some_and(|old| ReportId::named_by(old) == *id)
        };
        snapshot
            .records
            .iter()
            .any(|record| record.report.id == *id || was_called(record))
            || snapshot.unreadable.iter().any(|file| file.id() == *id)
    };
    let hit = |SeatRecord { seat, line, .. }: &SeatRecord| {
        // People also write prose or a thread's name in these keys.
        let is_link = |text: &&String| {
            text.ends_with(".md")
                || (ReportId::named_by(text).kind().is_some() && !text.contains(' '))
        };
        let mut links = seat
            .last_report
            .iter()
            .chain(&seat.handoff_source)
            .filter(is_link)
            .map(|text| ReportId::named_by(text));
        let id = links.find(|id| !exists(id))?;
        Some(Hit::at(ROSTER, *line, say::seat_dangling(&seat.role, id)))
    };
    seats(snapshot).iter().filter_map(hit).collect()
}

pub fn stale(snapshot: &Snapshot<'_>) -> Vec<Hit> {
    let hit = |(index, silence): &(usize, crate::model::Span)| {
        let record = &snapshot.records[*index];
        let issue = &snapshot.records[*index].report;
        let hit = Hit::key(record, "owner", say::silent(issue.worker(), silence));
        hit.hint(say::if_gone(advice::takeover(
            issue,
            &snapshot.settings.roles,
        )))
        .following(&issue.id)
    };
    snapshot.stale.iter().map(hit).collect()
}
