//! `migrate`: brings a whole ledger to schema 1 in one transaction.

use crate::{
    context::Context,
    format::{
        layout,
        record::{Generation, Record, Unreadable},
    },
    git::Git,
    import::repair::repair,
    model::{Action, Code, Kind, Report, ReportId, Result, Status, Time, Verification},
    store::Transaction,
    wording::{Suggestion, import as say},
    workflow::{
        Change,
        migration::{self, Names, OldQueue},
    },
};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;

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
    /// Schema 1 files whose links, priority or verification changed.
    pub mended: usize,
    /// What `validate --fix` then mended.
    pub fixed: usize,
    /// Read-me files and templates, now under `.teamctl/legacy/`.
    pub moved: Vec<String>,
    /// The archived summary that holds the old queue.
    pub summary: Option<ReportId>,
    pub judgements: Vec<Judgement>,
}

/// Turns the local times of older files into instants.
struct Clocks {
    stated: Option<TimeZone>,
    /// When git first saw each file, by its name, in its author's zone.
    added: HashMap<ReportId, jiff::ZonedDateTime>,
    /// The same by its path, for files that share a name.
    added_at_path: HashMap<String, jiff::ZonedDateTime>,
}

impl Clocks {
    fn read(context: &Context, zone: Option<&str>) -> Result<Self> {
        let unknown =
            |zone| Code::BadInput.error(say::not_a_time_zone(zone), say::give_a_time_zone());
        let parser = jiff::fmt::temporal::DateTimeParser::new();
        let stated = zone
            .map(|zone| parser.parse_time_zone(zone).map_err(|_| unknown(zone)))
            .transpose()?;
        let log = [
            "log",
            "--diff-filter=A",
            "--no-renames",
            "--relative",
            "--name-only",
            "--format=/%ai",
            "-z",
            "--",
            layout::REPORTS,
        ];
        let mut clocks = Self {
            stated,
            added: HashMap::new(),
            added_at_path: HashMap::new(),
        };
        let mut when = None;
        for entry in Git::at(context.root()).entries(&log).unwrap_or_default() {
            let entry = entry.trim_start();
            if let Some(date) = entry.strip_prefix('/') {
                when = jiff::ZonedDateTime::strptime("%Y-%m-%d %H:%M:%S %z", date).ok();
            } else if let Some(when) = &when {
                clocks.added.insert(ReportId::named_by(entry), when.clone());
                clocks.added_at_path.insert(entry.into(), when.clone());
            }
        }
        Ok(clocks)
    }

    fn times(&self, record: &Record, names: &Names, now: Time) -> Result<[Time; 2]> {
        let added = if names.is_shared(record) {
            self.added_at_path.get(&record.path)
        } else {
            self.added.get(&record.report.id)
        };
        let read = |key: &str, stated: Time| {
            let Some(local) = record.local_time(key) else {
                return Ok(record.flaw(key).is_none().then_some(stated));
            };
            let latest = || {
                self.added
                    .values()
                    .max()
                    .map(jiff::ZonedDateTime::time_zone)
            };
            let zone = self
                .stated
                .as_ref()
                .or(added.map(jiff::ZonedDateTime::time_zone))
                .or_else(latest)
                .ok_or_else(|| {
                    let message = say::zone_is_unknown(&record.path);
                    Code::Usage.error(
                        message,
                        say::say_the_zone(
                            Suggestion::to("migrate").option("timezone", "Asia/Shanghai"),
                        ),
                    )
                })?;
            Result::Ok(Time::read_local(&local, zone))
        };
        let created = read("created_at", record.report.created_at)?;
        let updated = read("updated_at", record.report.updated_at)?;
        let created = created
            .or(updated)
            .or(added.map(|added| Time::new(added.timestamp())))
            .unwrap_or(now);
        Ok([created, updated.unwrap_or(created)])
    }
}

/// `progress` hears how many reports are done, and of how many.
pub fn migrate(
    context: &Context,
    zone: Option<&str>,
    progress: &dyn Fn(usize, usize),
) -> Result<Migrated> {
    let clocks = Clocks::read(context, zone)?;
    context.write_here(|transaction| {
        let mut files = transaction.files(layout::REPORTS)?;
        files.sort_unstable();
        let (reports, others): (Vec<String>, Vec<String>) =
            files.into_iter().partition(|path| layout::is_report(path));
        let mut scan = transaction.scan(&reports, |record, _| Some(record));
        scan.items.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        for file in &scan.unreadable {
            context.remark(say::left_as_it_is(&file.path, file.line, &file.message));
        }
        let names = Names::assign(&scan.items, &scan.unreadable)?;
        let queue_text = transaction.text(layout::QUEUE)?.unwrap_or_default();
        let old_queue = OldQueue(&queue_text);
        let priorities = old_queue.priorities(&names);
        // Renamed files go first, since a file that keeps a shared name may belong where one of them is.
        scan.items
            .sort_by_cached_key(|record| *names.id_of(record) == record.report.id);
        let mut outcome = Migrated::default();
        let mut archived = vec![];

        for (index, record) in scan.items.iter().enumerate() {
            progress(index, scan.items.len());
            let is_older = record.generation != Generation::Current;
            if !is_older && record.require_writable().is_err() {
                continue;
            }
            let Some(document) = transaction.document(&record.path)? else {
                continue;
            };
            let id = names.id_of(record);
            let queued = priorities.get(id).copied();
            let upgrade = if is_older {
                let times = clocks.times(record, &names, transaction.turn.now)?;
                migration::upgrade(&document, &names, queued, times, context.settings())
            } else {
                migration::mend(&document, &names, queued)
            };
            for message in upgrade.judgements {
                outcome.judgements.push(Judgement {
                    report: id.clone(),
                    message,
                });
            }
            if !upgrade.is_needed {
                continue;
            }
            let write = if is_older {
                migration::write_upgraded
            } else {
                migration::write_mended
            };
            let written =
                transaction.stage(Some(&document), upgrade.change, |revision, settings| {
                    write(&document, revision, &upgrade.loose_links, settings)
                })?;
            if is_older {
                outcome.upgraded += 1;
            } else {
                outcome.mended += 1;
            }
            outcome.unverified += usize::from(upgrade.is_unverified);
            if is_older
                && written.report().status == Status::Archived
                && written.report().kind != Kind::Summary
            {
                archived.push(id.clone());
            }
        }
        outcome.judgements.sort_by(|a, b| a.report.cmp(&b.report));
        archived.sort_unstable();
        for path in others.iter().filter(|path| layout::looks_like_report(path)) {
            outcome.moved.extend(transaction.set_aside(path)?);
        }
        let is_migrating = outcome.upgraded + outcome.mended + outcome.moved.len() > 0
            || old_queue.is_only_prose();
        if is_migrating {
            let mut batches = archived.chunks(COVERED_BY_ONE);
            if !old_queue.is_empty() {
                let covered = batches.next().unwrap_or_default();
                outcome.summary = Some(keep_old_queue(
                    transaction,
                    &old_queue,
                    covered,
                    &scan.unreadable,
                )?);
            }
            for covered in batches {
                summarize(transaction, covered, "")?;
            }
            transaction.complete()?;
            outcome.fixed = repair(transaction)?.len();
        }
        Ok(outcome)
    })
}

/// Moves the whole queue into a summary, and gives that summary's id.
fn keep_old_queue(
    transaction: &mut Transaction<'_>,
    old: &OldQueue<'_>,
    covered: &[ReportId],
    unreadable: &[Unreadable],
) -> Result<ReportId> {
    transaction.replace_queue(Some(old.0), old.afresh(unreadable))?;
    summarize(transaction, covered, old.0)
}

/// Stages an archived summary that covers reports which were migrated as archived.
fn summarize(
    transaction: &mut Transaction<'_>,
    covered: &[ReportId],
    description: &str,
) -> Result<ReportId> {
    let turn = transaction.turn;
    let id = transaction.free_id(&ReportId::named_by(layout::MIGRATION_SUMMARY));
    let title = turn.settings.language.speak(say::migration_title);
    let mut summary = Report::new(id, Kind::Summary, title, turn.actor.role().clone());
    summary.status = Status::Archived;
    summary.verification = Verification::NotApplicable;
    summary.depends_on = covered.into();
    transaction.create(Change::new(&summary, Action::Created), description)?;
    Ok(summary.id)
}
