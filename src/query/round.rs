//! The round that is under way: what `resolved/` holds, and what a summary of it says.

use crate::{
    context::Context,
    format::{
        layout, prose,
        record::{Document, Generation, Record},
        rewrite::BodyEdit,
        sections::{Body, Section},
    },
    git::state::State,
    model::{
        Action, Handle, Kind, Report, ReportId, Result, Seat, Status, Verification,
        credentials::mask, text::gist,
    },
    query::snapshot::Snapshot,
    store::{Transaction, View},
    wording::{
        Suggestion, briefing as say,
        model::{files, reports},
    },
    workflow::{Change, Turn, closing::NOT_STATED},
};
use std::collections::{HashMap, HashSet};

/// Ids that take this much leave the rest of the 256 KiB of front matter free.
const COVER_BYTES: usize = 200 << 10;
const LINES_SHOWN: usize = 50;
/// Summaries that `archive` writes have the time in their id, so the latest is known unread.
const AUTOMATIC: &str = "integration-summary-round-";
const STAMP: &str = "%Y%m%d-%H%M%S";
const STAMP_BYTES: usize = 15;

pub struct Closed {
    pub record: Record,
    /// An issue's remaining risk.
    risk: Option<String>,
    /// The handles that a summary lists as closed.
    listed: Vec<Handle>,
}

pub struct Round {
    pub closed: Vec<Closed>,
    position: HashMap<ReportId, usize>,
    /// Each covered report, with the version at which it was, if a summary says.
    covered: HashMap<ReportId, u64>,
}

impl Round {
    pub fn read(view: &View<'_>) -> Result<Self> {
        let mut scan = view.scan(&view.reports_in(&[Status::Resolved])?, |record, text| {
            let body = Body::new(text, record.body_start);
            let risk = body
                .lead(Section::Risk)
                .filter(|risk| record.report.kind == Kind::Issue && !NOT_STATED.contains(&&**risk));
            let listed = body
                .lead(Section::Closed)
                .filter(|_| record.report.kind == Kind::Summary)
                .unwrap_or_default();
            let listed = prose::items(&listed)
                .iter()
                .filter_map(|item| Handle::parse(item.split([':', ' ']).next()?).ok())
                .collect();
            Some(Closed {
                record,
                risk: risk.map(|risk| gist(prose::unguard(&risk), 300)),
                listed,
            })
        });
        scan.items
            .sort_by_cached_key(|closed| closed.record.path.clone());
        let older = scan
            .items
            .iter()
            .filter(|closed| closed.record.generation != Generation::Current)
            .count();
        if older + scan.unreadable.len() > 0 {
            let count = reports(older + scan.unreadable.len());
            view.ledger
                .remark(say::stay_in_resolved(count, Suggestion::to("validate")));
        }
        scan.items.retain(|closed| {
            closed.record.generation == Generation::Current
                && closed.record.report.status == Status::Resolved
        });
        let mut covered = HashMap::new();
        for summary in scan
            .items
            .iter()
            .filter(|closed| closed.record.report.kind == Kind::Summary)
        {
            let versions: HashMap<_, _> = summary
                .listed
                .iter()
                .map(|handle| (&handle.name, handle.expected))
                .collect();
            for id in &summary.record.report.depends_on {
                let version =
                    if let Some(crate::model::Expected::Version(version)) = versions.get(id) {
                        *version
                    } else {
                        u64::MAX
                    };
                covered
                    .entry(id.clone())
                    .and_modify(|known: &mut u64| *known = version.max(*known))
                    .or_insert(version);
            }
        }
        let position = scan
            .items
            .iter()
            .enumerate()
            .map(|(index, closed)| (closed.record.report.id.clone(), index))
            .collect();
        Ok(Self {
            closed: scan.items,
            position,
            covered,
        })
    }

    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.closed.iter().map(|closed| &closed.record.report)
    }

    pub fn get(&self, id: &ReportId) -> Option<&Report> {
        self.position
            .get(id)
            .map(|index| &self.closed[*index].record.report)
    }

    /// The issues that are ready to be summed up and archived.
    pub fn verified(&self) -> impl Iterator<Item = &Report> {
        self.reports()
            .filter(|report| report.kind == Kind::Issue && report.is_verified())
    }

    /// Each solution, by the issue that it belongs to.
    pub fn solutions(&self) -> HashMap<&ReportId, Vec<&ReportId>> {
        let mut solutions: HashMap<&ReportId, Vec<&ReportId>> = HashMap::new();
        let stated = self
            .reports()
            .filter_map(|issue| Some((&issue.id, &self.get(issue.solution_report.as_ref()?)?.id)));
        let implied = self
            .reports()
            .filter(|report| report.kind == Kind::Solution)
            .filter_map(|solution| Some((solution.depends_on.first()?, &solution.id)));
        let mut seen = HashSet::new();
        stated
            .chain(implied)
            .filter(|(_, solution)| seen.insert(*solution))
            .for_each(|(issue, solution)| solutions.entry(issue).or_default().push(solution));
        solutions
    }

    /// An issue that was reopened and resolved again since its summary needs another.
    pub fn is_covered(&self, view: &View<'_>, report: &Report) -> bool {
        self.covered.get(&report.id).is_some_and(|version| {
            let was_redone = |now: Document| {
                now.steps_in_force()
                    .iter()
                    .any(|event| event.version > *version && event.action == Action::Resolved)
            };
            report.version <= *version
                || !view.get(&report.id).ok().flatten().is_some_and(was_redone)
        })
    }

    /// Stages the summary of `work`, or several if one could not name it all.
    pub fn summarize(
        &self,
        transaction: &mut Transaction<'_>,
        work: &[&Report],
        title: Option<&str>,
        body: &str,
        git: Option<&State>,
    ) -> Result<Vec<Document>> {
        let turn = transaction.turn;
        let language = turn.settings.language;
        let solutions = self.solutions();
        let with_solutions = |report: &Report| {
            solutions
                .get(&report.id)
                .into_iter()
                .flatten()
                .map(|id| (*id).clone())
                .chain([report.id.clone()])
                .rev()
                .collect::<Vec<_>>()
        };
        let (mut parts, mut bytes) = (vec![vec![]], 0);
        for report in work {
            bytes += with_solutions(report)
                .iter()
                .map(|id| id.len() + 5)
                .sum::<usize>();
            if bytes > COVER_BYTES {
                bytes = 0;
                parts.push(vec![]);
            }
            parts
                .last_mut()
                .expect("there is a first part")
                .push(*report);
        }
        let previous = last_summary(transaction, &transaction.reports_in(&[Status::Resolved])?)?;
        let shared = self.surroundings(transaction, previous.as_ref(), git)?;
        // A round that closed nothing has settled none of the last one's risks.
        let carried = if work.is_empty() {
            listed(previous.as_ref(), Section::Risk)
        } else {
            vec![]
        };
        let stamp = turn.now.instant().strftime(STAMP);
        let wanted = title.map_or_else(
            || ReportId::named_by(&format!("{AUTOMATIC}{stamp}")),
            |title| ReportId::from_title(Kind::Summary, title),
        );
        let title = title.map_or_else(
            || language.speak(|| say::round_closed(turn.now)),
            Into::into,
        );
        let mut summaries = Vec::new();
        for part in parts {
            let mut summary = Report::new(
                transaction.free_id(&wanted),
                Kind::Summary,
                title.clone(),
                turn.actor.role().clone(),
            );
            let passed = part
                .iter()
                .filter(|report| report.verification == Verification::Passed)
                .count();
            let tally = language.speak(|| say::tally(passed, part.len()));
            summary.status = Status::Resolved;
            summary.owner = turn.actor.role().clone();
            summary.verification = if passed == part.len() && passed > 0 {
                Verification::Passed
            } else {
                Verification::NotApplicable
            };
            summary.evidence = vec![tally.clone()];
            summary.depends_on = part
                .iter()
                .flat_map(|report| with_solutions(report))
                .collect();
            let line = |report: &&Report| {
                let grade = report.proof.map(|grade| format!(" (proof: {grade})"));
                let title = gist(&report.title, 200);
                format!("{}: {title}{}", report.handle(), grade.unwrap_or_default())
            };
            let closed = part.iter().map(line).collect();
            let risk = |report: &&Report| {
                Some(format!(
                    "{}: {}",
                    report.id,
                    self.closed[*self.position.get(&report.id)?].risk.as_ref()?
                ))
            };
            let mut change = Change::new(&summary, Action::Created);
            change.body = vec![
                list(Section::Closed, closed, turn),
                list(Section::Verification, vec![tally], turn),
                list(
                    Section::Risk,
                    part.iter()
                        .filter_map(risk)
                        .chain(carried.clone())
                        .collect(),
                    turn,
                ),
            ];
            change.body.extend(shared.iter().cloned());
            summaries.push(transaction.create(change, body)?);
        }
        Ok(summaries)
    }

    /// The sections that do not depend on which issues a summary covers.
    fn surroundings(
        &self,
        transaction: &Transaction<'_>,
        previous: Option<&Document>,
        git: Option<&State>,
    ) -> Result<Vec<BodyEdit>> {
        let turn = transaction.turn;
        let earlier = |section| listed(previous, section);
        let language = turn.settings.language;
        let active = Snapshot::active(transaction)?;
        let mut open: Vec<&Report> = active
            .reports()
            .filter(|report| report.is_active_issue())
            .chain(self.reports().filter(|report| report.awaits_verification()))
            .collect();
        open.sort_by_key(|issue| issue.urgency());
        let state = |issue: &Report| {
            if issue.awaits_verification() {
                language.speak(say::awaits_verification)
            } else {
                issue.status.to_string()
            }
        };
        let open = capped(open.iter().map(|issue| {
            format!(
                "{} ({}, {}): {}",
                issue.id,
                state(issue),
                issue.owner,
                gist(&issue.title, 200)
            )
        }));
        Ok(vec![
            list(
                Section::Seats,
                language.speak(|| seat_lines(transaction.seats(), &earlier(Section::Seats))),
                turn,
            ),
            list(Section::StillOpen, open, turn),
            list(
                Section::Git,
                language.speak(|| git_lines(git, &earlier(Section::Git))),
                turn,
            ),
        ])
    }
}

/// The items of one of a summary's sections.
pub fn listed(summary: Option<&Document>, section: Section) -> Vec<String> {
    let lead = summary
        .and_then(|summary| summary.body().lead(section))
        .filter(|lead| !NOT_STATED.contains(&&**lead));
    prose::items(&lead.unwrap_or_default())
}

/// A summary's section. Its items come from other files, which may have been edited by hand.
fn list(section: Section, items: Vec<String>, turn: Turn<'_>) -> BodyEdit {
    let items: Vec<String> = items.iter().map(|item| mask(item).into()).collect();
    let nothing = if section == Section::Risk {
        say::no_risk_stated
    } else {
        say::none
    };
    if items.is_empty() {
        BodyEdit::prose(section, &turn.settings.language.speak(nothing))
    } else {
        BodyEdit::List(section, items)
    }
}

fn capped(lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = lines
        .len()
        .checked_sub(LINES_SHOWN)
        .filter(|more| *more > 0)
        .map(|more| format!("… +{more}"));
    lines.take(LINES_SHOWN).chain(more).collect()
}

/// Every seat, so that the next summary can tell what changed, and what each was in the last one.
fn seat_lines(seats: &[Seat], earlier: &[String]) -> Vec<String> {
    let line = |seat: &Seat| {
        let holder = seat
            .holder()
            .and_then(|holder| holder.name().map(|name| format!(", {name}")))
            .unwrap_or_default();
        let now = format!("{}{holder}", seat.status);
        let was = earlier.iter().find_map(|line| {
            line.strip_prefix(&*seat.role)?
                .strip_prefix(": ")?
                .rsplit_once(" [")
                .map(|(state, _)| state)
        });
        let change = match was {
            Some(was) if was == now => say::seat_unchanged(),
            Some(was) => say::seat_was(was.replace(" [", " ")),
            None => say::seat_new(),
        };
        format!("{}: {now} [{change}]", seat.role)
    };
    seats.iter().map(line).collect()
}

fn git_lines(state: Option<&State>, earlier: &[String]) -> Vec<String> {
    let Some(state) = state else {
        return vec![format!("commit: {}", say::no_checkout())];
    };
    let baseline = earlier
        .iter()
        .find_map(|line| line.strip_prefix("commit: "))
        .filter(|commit| !commit.starts_with("none"));
    let mut lines = vec![
        format!(
            "branch: {}",
            state.branch.clone().unwrap_or_else(say::detached)
        ),
        format!(
            "baseline: {}",
            baseline.map_or_else(say::no_baseline, String::from)
        ),
        format!(
            "commit: {}",
            state.commit.clone().unwrap_or_else(say::no_commit)
        ),
    ];
    // Their names are the user's own business, and a summary is a tracked file.
    if !state.uncommitted.is_empty() {
        lines.push(format!("uncommitted: {}", files(state.uncommitted.len())));
    }
    lines
}

/// The state of the caller's checkout. Read it before taking the lock.
pub fn git_state(context: &Context) -> Option<State> {
    context
        .location
        .checkout
        .as_ref()
        .and_then(|_| context.git().state().ok())
}

/// The latest summary, given the paths in `resolved/`. Of `archived/` only names and summaries are read.
pub fn last_summary(view: &View<'_>, resolved: &[String]) -> Result<Option<Document>> {
    let archived = view.files(&layout::folder(Status::Archived))?;
    let paths = resolved
        .iter()
        .chain(&archived)
        .filter(|path| path.contains("integration-summary"))
        .filter(|path| !path.contains(layout::MIGRATION_SUMMARY))
        .cloned();
    let is_automatic = |path: &String| {
        ReportId::named_by(path)
            .strip_prefix(AUTOMATIC)
            .and_then(|rest| rest.get(..STAMP_BYTES))
            .is_some_and(|stamp| jiff::civil::DateTime::strptime(STAMP, stamp).is_ok())
    };
    let (automatic, mut titled): (Vec<String>, Vec<String>) = paths.partition(is_automatic);
    let by_name = |path: &String| {
        let id = ReportId::named_by(path);
        (
            id.get(..AUTOMATIC.len() + STAMP_BYTES).map(String::from),
            id.len(),
            id,
        )
    };
    titled.extend(automatic.into_iter().max_by_key(by_name));
    let scan = view.scan(&titled, |record, _| {
        (record.report.kind == Kind::Summary).then_some((
            record.report.created_at,
            record.report.id,
            record.path,
        ))
    });
    let latest = scan.items.iter().map(|(created, ..)| *created).max();
    // Times are whole seconds. Within one, the journal knows which summary came first.
    let first_write = |id: &str| view.versions_written(id).last().map(|(_, place)| place);
    scan.items
        .into_iter()
        .filter(|(created, ..)| Some(*created) == latest)
        .map(|(_, id, path)| (first_write(&id), path.len(), path))
        .max()
        .map_or(Ok(None), |(.., path)| view.document(&path))
}
