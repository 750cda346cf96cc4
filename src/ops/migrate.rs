//! `migrate`: brings a whole ledger to schema 1 in one transaction.

use super::{Context, validate};
use crate::{
    format::{
        layout, queue,
        record::{Document, Generation, Record},
    },
    git::Git,
    model::{Action, Code, Kind, Report, ReportId, Result, Status, Time, Verification},
    store::Transaction,
    workflow::{
        Change,
        migration::{self, Names},
    },
};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// This many ids fit one summary's front matter, however long they are.
const COVERED_BY_ONE: usize = 1_000;

#[derive(Serialize, JsonSchema)]
pub struct Judgement {
    pub report: ReportId,
    pub message: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Migrated {
    /// Older files that are now schema 1.
    pub upgraded: usize,
    /// How many of those said nothing about verification, and so claim none.
    pub unverified: usize,
    /// Schema 1 files whose links or verification changed.
    pub mended: usize,
    /// What `validate --fix` then mended.
    pub fixed: usize,
    /// Read-me files and templates, now under `.teamctl/legacy/`.
    pub moved: Vec<String>,
    /// The archived summary that holds the old queue's prose.
    pub summary: Option<ReportId>,
    pub judgements: Vec<Judgement>,
}

/// Turns the local times of older files into instants.
struct Clocks {
    stated: Option<TimeZone>,
    /// When git first saw each file, by its name, in its author's zone.
    added: HashMap<ReportId, jiff::ZonedDateTime>,
}

impl Clocks {
    fn read(context: &Context, zone: Option<&str>) -> Result<Self> {
        let unknown = |zone| {
            Code::BadInput.error(
                format!("`{zone}` is not a time zone"),
                "give a name such as Asia/Shanghai, or an offset such as +08:00",
            )
        };
        let parser = jiff::fmt::temporal::DateTimeParser::new();
        let stated = zone.map(|zone| parser.parse_time_zone(zone).map_err(|_| unknown(zone))).transpose()?;
        let log =
            ["log", "--diff-filter=A", "--no-renames", "--name-only", "--format=/%ai", "-z", "--", layout::REPORTS];
        let (mut added, mut when) = (HashMap::new(), None);
        for entry in Git::at(context.root()).entries(&log).unwrap_or_default() {
            match entry.trim_start().strip_prefix('/') {
                Some(date) => when = jiff::ZonedDateTime::strptime("%Y-%m-%d %H:%M:%S %z", date).ok(),
                None => added.extend(when.clone().map(|when| (ReportId::named_by(&entry), when))),
            }
        }
        Ok(Self { stated, added })
    }

    fn times(&self, record: &Record, now: Time) -> Result<[Time; 2]> {
        let added = self.added.get(&record.report.id);
        let read = |key: &str, stated: Time| {
            let Some(local) = record.local_time(key) else { return Ok(record.flaw(key).is_none().then_some(stated)) };
            let latest = || self.added.values().max().map(jiff::ZonedDateTime::time_zone);
            let zone = self.stated.as_ref().or(added.map(jiff::ZonedDateTime::time_zone)).or_else(latest).ok_or_else(
                || {
                    let message =
                        format!("{} has a local time, and there is no git history to take its zone from", record.path);
                    Code::Usage.error(message, "say where it was written: teamctl migrate --timezone Asia/Shanghai")
                },
            )?;
            Result::Ok(Time::read_local(&local, zone))
        };
        let (created, updated) =
            (read("created_at", record.report.created_at)?, read("updated_at", record.report.updated_at)?);
        let created = created.or(updated).or(added.map(|added| Time::new(added.timestamp()))).unwrap_or(now);
        Ok([created, updated.unwrap_or(created)])
    }
}

/// `progress` hears how many reports are done, and of how many.
pub fn migrate(context: &Context, zone: Option<&str>, progress: &dyn Fn(usize, usize)) -> Result<Migrated> {
    let clocks = Clocks::read(context, zone)?;
    context.write_here(|transaction| {
        let mut files = transaction.files(layout::REPORTS)?;
        files.sort_unstable();
        let (reports, others): (Vec<String>, Vec<String>) = files.into_iter().partition(|path| layout::is_report(path));
        let mut scan = transaction.scan(&reports, |record, _| Some(Box::new(record)));
        scan.items.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        for file in &scan.unreadable {
            context.remark(format!("{}:{} was left as it is: {}", file.path, file.line, file.message));
        }
        let names = names(transaction, &scan.items)?;
        let (mut outcome, mut archived) = (Migrated::default(), vec![]);
        for (index, record) in scan.items.iter().enumerate() {
            progress(index, scan.items.len());
            let is_older = record.generation != Generation::Current;
            let upgrade = match is_older {
                true => Some(migration::upgrade(
                    record,
                    &names,
                    clocks.times(record, transaction.turn.now)?,
                    context.settings(),
                )),
                false => migration::mend(record, &names).filter(|_| record.require_writable().is_ok()),
            };
            let Some(upgrade) = upgrade else { continue };
            let Some(document) = transaction.document(&record.path)? else { continue };
            let write = if is_older { migration::write_upgraded } else { migration::write_mended };
            let Document { record: Record { report, .. }, .. } =
                transaction.stage(Some(&document), upgrade.change, |revision, settings| {
                    write(&document, revision, &names, settings)
                })?;
            *(if is_older { &mut outcome.upgraded } else { &mut outcome.mended }) += 1;
            outcome.unverified += usize::from(upgrade.is_unverified);
            outcome
                .judgements
                .extend(upgrade.judgements.into_iter().map(|message| Judgement { report: report.id.clone(), message }));
            archived.extend(
                (is_older && report.status == Status::Archived && report.kind != Kind::Summary).then_some(report.id),
            );
        }
        for path in others.iter().filter(|path| layout::looks_like_report(path)) {
            let Some(text) = transaction.text(path)? else { continue };
            let aside = path.replacen(layout::REPORTS, layout::LEGACY, 1);
            transaction.put(Some((path, &text)), Some((&aside, text.clone())))?;
            outcome.moved.push(aside);
        }
        outcome.summary = keep_old_queue(transaction, &archived, outcome.upgraded > 0)?;
        if outcome.upgraded + outcome.mended + outcome.moved.len() > 0 || outcome.summary.is_some() {
            transaction.complete()?;
            outcome.fixed = validate::repair(transaction)?.len();
        }
        Ok(outcome)
    })
}

fn names(transaction: &Transaction<'_>, records: &[Box<Record>]) -> Result<Names> {
    let (mut names, mut given) = (Names::default(), HashSet::new());
    for Record { report, generation, path, .. } in records.iter().map(|record| &**record) {
        let wanted =
            if *generation == Generation::Current { report.id.clone() } else { report.id.migrated(report.kind) };
        let is_free = |id: &ReportId| *id == report.id || !(given.contains(id) || transaction.is_taken(id));
        let id = wanted.first_free(is_free);
        given.extend((id != report.id).then(|| id.clone()));
        names.extend(
            report
                .migrated_from
                .as_deref()
                .map(|old| (ReportId::named_by(old), id.clone()))
                .filter(|(old, _)| *old != report.id),
        );
        if names.insert(report.id.clone(), id).is_some() {
            return Code::Duplicate.fail(
                format!("{path} has the same name as another report"),
                "remove or rename the wrong copy; `teamctl validate` lists both",
            );
        }
    }
    Ok(names)
}

/// Moves the queue's prose into an archived summary, which also covers what was migrated as archived.
fn keep_old_queue(
    transaction: &mut Transaction<'_>,
    archived: &[ReportId],
    is_migrating: bool,
) -> Result<Option<ReportId>> {
    let old = transaction.text(layout::QUEUE)?.unwrap_or_default();
    let table = queue::find(&old);
    let prose = table.clone().map_or(old.clone(), |table| [&old[..table.start], &old[table.end..]].concat());
    let has_prose =
        (is_migrating || table.is_none()) && prose.lines().filter(|line| !line.trim().is_empty()).count() > 1;
    if has_prose {
        transaction.put(
            Some((layout::QUEUE, &old)),
            Some((layout::QUEUE, table.map_or(String::new(), |table| format!("# Queue\n\n{}\n", &old[table])))),
        )?;
    }
    let mut first = None;
    for covered in archived.chunks(COVERED_BY_ONE).chain((has_prose && archived.is_empty()).then_some(archived)) {
        let (turn, id) = (transaction.turn, transaction.free_id(&ReportId::named_by(layout::MIGRATION_SUMMARY)));
        let mut summary = Report::new(
            id,
            Kind::Summary,
            turn.say("The ledger before migration", "迁移前的台账").into(),
            turn.actor.role().clone(),
        );
        (summary.status, summary.verification, summary.depends_on) =
            (Status::Archived, Verification::NotApplicable, covered.into());
        let written = transaction
            .create(Change::new(&summary, Action::Created), if has_prose && first.is_none() { &prose } else { "" })?;
        first = first.or(Some(written.record.report.id));
    }
    Ok(first)
}
