//! The ledger as a person looks over it: what is under way now, and what has been done.

use crate::{
    context::Context,
    format::{history, record::Record, sections::Body},
    model::{
        Action, Kind, Priority, Report, ReportId, Result, Role, Roles, Status, Time, text::gist,
    },
    query::seats::SeatState,
    query::{
        attention::{Group, Situation, Topic},
        list::Filter,
        ready::Readiness,
        stats::{Period, Sample, Stats},
    },
    wording::briefing as say,
    workflow::{advice, graph::Graph, readiness},
};
use serde::Serialize;

const NEEDS_SHOWN: usize = 30;
const HANDOFFS_SHOWN: usize = 36;
const HANDOFFS: [Action; 9] = [
    Action::Created,
    Action::Assigned,
    Action::Reassigned,
    Action::Claimed,
    Action::Recovered,
    Action::Resolved,
    Action::Rejected,
    Action::Verified,
    Action::Reopened,
];

#[derive(Clone, Serialize)]
pub struct Card {
    pub id: ReportId,
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    pub priority: Priority,
    /// The role that has it, or is meant to.
    pub role: Role,
    pub who: Option<String>,
    /// Why it is not moving.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stuck: Option<String>,
    /// The active issues that it waits for, and its wave among them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<ReportId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wave: Option<usize>,
}

impl Card {
    pub fn of(report: &Report, roles: &Roles) -> Self {
        Self {
            id: report.id.clone(),
            kind: report.kind,
            title: gist(
                if report.title.is_empty() {
                    &report.id
                } else {
                    &report.title
                },
                200,
            ),
            status: report.status,
            priority: report.priority,
            role: match &report.suggested_owner {
                Some(role) if report.status == Status::Open => role.clone(),
                _ => report.owner.clone(),
            },
            who: advice::who(report, roles),
            stuck: None,
            after: vec![],
            wave: None,
        }
    }
}

#[derive(Serialize)]
pub struct Overview {
    pub project: String,
    pub at: Time,
    pub roles: Vec<Role>,
    /// What needs a person, each group under its title.
    pub needs: Vec<(String, Group)>,
    /// Active issues, then those that wait for verification.
    pub cards: Vec<Card>,
    pub seats: Vec<SeatState>,
}

/// Give it Main Thread's context.
pub fn present(context: &Context) -> Result<Overview> {
    let view = context.read()?;
    let roles = &context.settings().roles;
    let situation = Situation::read(&view, context.turn(), NEEDS_SHOWN)?;
    let issues = situation.issues();
    let readiness = Readiness::new(&view, issues.iter().copied());
    let graph = Graph::of(issues.iter().copied());
    let stale: std::collections::HashMap<_, _> = situation
        .inspection
        .stale
        .iter()
        .map(|(index, silence)| (&situation.inspection.records[*index].report.id, silence))
        .collect();
    let card = |(issue, after): (&&Report, &Vec<usize>)| {
        let obstacle = || {
            if !readiness::is_free(issue) && issue.status != Status::Blocked {
                return None;
            }
            Some(readiness.obstacle(issue)?.to_string())
        };
        let stuck = issue
            .needs_human
            .as_deref()
            .map(|question| gist(question, 160))
            .or(stale.get(&issue.id).map(say::silent));
        Card {
            stuck: stuck.or_else(obstacle),
            after: after
                .iter()
                .map(|other| issues[*other].id.clone())
                .collect(),
            ..Card::of(issue, roles)
        }
    };
    let mut cards: Vec<Card> = issues.iter().zip(&graph.0).map(card).collect();
    for (number, wave) in graph.waves().into_iter().enumerate() {
        wave.into_iter()
            .for_each(|index| cards[index].wave = Some(number));
    }
    cards.extend(
        situation
            .awaiting
            .reports()
            .map(|issue| Card::of(issue, roles)),
    );
    let is_need = |group: &Group| {
        matches!(
            group.topic,
            Topic::Decisions | Topic::Recovery | Topic::Verification | Topic::Drift
        )
    };
    Ok(Overview {
        project: context
            .root()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        at: context.now(),
        roles: roles.iter().map(|known| known.role.clone()).collect(),
        needs: situation
            .groups()?
            .into_iter()
            .filter(is_need)
            .map(|group| (group.topic.title(), group))
            .collect(),
        seats: situation
            .inspection
            .seats
            .iter()
            .map(|seat| SeatState::of(seat.clone(), &situation.liveness))
            .collect(),
        cards,
    })
}

/// One step by which an issue went from hand to hand.
#[derive(Serialize)]
pub struct Handoff {
    pub at: Time,
    pub id: ReportId,
    pub version: u64,
    pub role: Role,
    pub action: Action,
}

#[derive(Serialize)]
pub struct Past {
    /// One page of the closed reports that match, the latest first, and how many match in all.
    pub closed: Vec<Card>,
    pub total: usize,
    /// The latest steps, oldest first.
    pub timeline: Vec<Handoff>,
    pub stats: Stats,
}

pub fn past(context: &Context, filter: &Filter, page: std::ops::Range<usize>) -> Result<Past> {
    let matcher = filter.matcher(context)?;
    let view = context.read()?;
    let scan = view.scan(&view.all_reports()?, |record: Record, text| {
        let report = &record.report;
        let events = if report.kind == Kind::Issue {
            history::read(&Body::new(text, record.body_start))
        } else {
            vec![]
        };
        let is_listed = !report.status.is_active()
            && !report.awaits_verification()
            && matcher.accepts(report)
            && matcher.accepts_text(text);
        let card = is_listed.then(|| {
            (
                report.updated_at,
                Card::of(report, &context.settings().roles),
            )
        });
        let step = |event: &crate::model::Event| Handoff {
            at: event.at,
            id: report.id.clone(),
            version: event.version,
            role: event.actor.role.clone(),
            action: event.action,
        };
        let steps: Vec<Handoff> = events
            .iter()
            .rev()
            .filter(|event| HANDOFFS.contains(&event.action))
            .take(HANDOFFS_SHOWN)
            .map(step)
            .collect();
        Some((card, Sample::of(&record, &events), steps))
    });
    let (mut closed, mut samples, mut timeline) = (vec![], vec![], vec![]);
    for (card, sample, steps) in scan.items {
        closed.extend(card);
        samples.extend(sample);
        timeline.extend(steps);
    }
    closed.sort_unstable_by(|(a, left), (b, right)| b.cmp(a).then_with(|| left.id.cmp(&right.id)));
    timeline.sort_unstable_by(|a, b| (a.at, a.version, &a.id).cmp(&(b.at, b.version, &b.id)));
    Ok(Past {
        total: closed.len(),
        closed: closed
            .into_iter()
            .skip(page.start)
            .take(page.len())
            .map(|(_, card)| card)
            .collect(),
        timeline: timeline.split_off(timeline.len().saturating_sub(HANDOFFS_SHOWN)),
        stats: Stats::of(&samples, Period::Week),
    })
}
