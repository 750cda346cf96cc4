//! `stats`: how the work went and what it cost, from history lines alone.

use crate::{
    context::Context,
    format::{history, record::Record, sections::Body},
    model::{Event, Kind, Result, Role, Time, agent::Cost, proof::Grade, words::words},
    query::snapshot::may_be_issue,
    wording::{Suggestion, briefing as say},
    workflow::metrics::IssueMetrics,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

words!(Period, "period" { Day = "day", Week = "week", Month = "month" });

/// One row. `null` means that no history says; it never stands for zero.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Figures {
    pub name: String,
    /// Verified issues.
    pub done: usize,
    pub proof: Grades,
    /// Medians, over the verified issues whose history says.
    pub lead_seconds: Option<u64>,
    pub working_seconds: Option<u64>,
    pub waiting_seconds: Option<u64>,
    /// The share of those issues that never failed an attempt.
    pub first_pass_rate: Option<f64>,
    /// Over all issues with a history, finished or not.
    pub failed_attempts: Option<u64>,
    pub handoffs: Option<u64>,
    /// Calls that `teamctl run` made.
    pub calls: usize,
    pub tokens: Option<u64>,
    /// The calls that `tokens` leaves out.
    pub calls_without_tokens: usize,
    pub wall_seconds: Option<f64>,
}

/// How many of the verified issues have each grade.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Grades {
    pub proven: usize,
    pub passing: usize,
    pub tests_changed: usize,
    pub written: usize,
    pub ungraded: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Stats {
    pub total: Figures,
    pub by_role: Vec<Figures>,
    pub by_period: Vec<Figures>,
}

/// What one issue adds.
pub struct Sample {
    owner: Role,
    at: Time,
    is_done: bool,
    grade: Option<Grade>,
    course: Option<IssueMetrics>,
    calls: Vec<(Role, Time, Cost)>,
}

impl Sample {
    pub fn of(record: &Record, history: &[Event]) -> Option<Self> {
        let issue = Some(&record.report).filter(|report| report.kind == Kind::Issue)?;
        let has_history = history
            .iter()
            .any(|event| event.action != crate::model::Action::Migrated);
        let course = has_history
            .then(|| IssueMetrics::of(issue, &crate::model::history::in_force(history.to_vec())));
        let calls = history
            .iter()
            .filter_map(|event| Some((event.actor.role.clone(), event.at, event.cost()?)))
            .collect();
        let at = course
            .as_ref()
            .and_then(|course| course.done_at)
            .unwrap_or(issue.updated_at);
        Some(Self {
            owner: issue.owner.clone(),
            at,
            is_done: issue.is_verified(),
            grade: issue.proof,
            course,
            calls,
        })
    }
}

#[derive(Default)]
struct Bucket<'a> {
    issues: Vec<&'a Sample>,
    calls: Vec<&'a Cost>,
}

impl Bucket<'_> {
    fn figures(&self, name: String) -> Figures {
        let courses = || {
            self.issues
                .iter()
                .filter_map(|sample| sample.course.as_ref())
        };
        let median = |pick: fn(&IssueMetrics) -> Option<u64>| {
            let mut values: Vec<u64> = courses().filter_map(pick).collect();
            values.sort_unstable();
            values.get(values.len() / 2).copied()
        };
        let timed = courses().filter(|course| course.done_at.is_some());
        let (measured, clean) = (
            timed.clone().count(),
            timed.filter(|course| course.failures == 0).count(),
        );
        let done = self.issues.iter().filter(|sample| sample.is_done);
        let graded = |grade| done.clone().filter(|sample| sample.grade == grade).count();
        Figures {
            name,
            done: done.clone().count(),
            proof: Grades {
                proven: graded(Some(Grade::Proven)),
                passing: graded(Some(Grade::Passing)),
                tests_changed: graded(Some(Grade::TestsChanged)),
                written: graded(Some(Grade::Written)),
                ungraded: graded(None),
            },
            lead_seconds: median(|course| course.lead),
            working_seconds: median(|course| course.working),
            waiting_seconds: median(|course| Some(course.lead?.saturating_sub(course.working?))),
            first_pass_rate: (measured > 0).then(|| clean as f64 / measured as f64),
            failed_attempts: courses()
                .map(|course| course.failures)
                .reduce(u64::saturating_add),
            handoffs: courses()
                .map(|course| course.handoffs)
                .reduce(u64::saturating_add),
            calls: self.calls.len(),
            tokens: self
                .calls
                .iter()
                .filter_map(|cost| cost.tokens)
                .reduce(u64::saturating_add),
            calls_without_tokens: self
                .calls
                .iter()
                .filter(|cost| cost.tokens.is_none())
                .count(),
            wall_seconds: self
                .calls
                .iter()
                .map(|cost| cost.seconds)
                .reduce(|a, b| a + b),
        }
    }
}

impl Stats {
    pub fn of(samples: &[Sample], period: Period) -> Self {
        // Periods are in UTC, and a week is named by its Monday.
        let start = |at: Time| {
            let day = jiff::tz::Offset::UTC.to_datetime(at.instant()).date();
            (at != Time::default()).then(|| match period {
                Period::Day => day,
                Period::Week => day
                    .saturating_sub(jiff::Span::new().days(day.weekday().to_monday_zero_offset())),
                Period::Month => day.first_of_month(),
            })
        };
        let (mut total, mut roles, mut periods) = (
            Bucket::default(),
            BTreeMap::<_, Bucket<'_>>::new(),
            BTreeMap::<_, Bucket<'_>>::new(),
        );
        for sample in samples {
            for bucket in [
                &mut total,
                roles.entry(&sample.owner).or_default(),
                periods.entry(start(sample.at)).or_default(),
            ] {
                bucket.issues.push(sample);
            }
            for (role, at, cost) in &sample.calls {
                for bucket in [
                    &mut total,
                    roles.entry(role).or_default(),
                    periods.entry(start(*at)).or_default(),
                ] {
                    bucket.calls.push(cost);
                }
            }
        }
        Self {
            total: total.figures("all".into()),
            by_role: roles
                .iter()
                .map(|(role, bucket)| bucket.figures(role.to_string()))
                .collect(),
            by_period: periods
                .iter()
                .map(|(day, bucket)| {
                    bucket.figures(day.map_or("undated".into(), |day| day.to_string()))
                })
                .collect(),
        }
    }
}

pub fn stats(context: &Context, period: Period) -> Result<Stats> {
    let view = context.read()?;
    let mut paths = view.all_reports()?;
    paths.retain(|path| may_be_issue(path));
    let scan = view.scan(&paths, |record, text| {
        Sample::of(&record, &history::read(&Body::new(text, record.body_start)))
    });
    if let Some(file) = scan.unreadable.first() {
        context.remark(say::unreadable_left_out(
            &file.path,
            Suggestion::to("validate"),
        ));
    }
    Ok(Stats::of(&scan.items, period))
}
