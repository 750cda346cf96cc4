//! What needs whom, ranked. Briefings, `wait` and the board all draw on this.

use crate::{
    check::Severity,
    format::{
        record::{self, Record},
        sections::Section,
    },
    model::{
        Action, Event, Origin, Report, Result, Role, Span, Status,
        text::{counted, gist},
        words::words,
    },
    query::{
        inspect::{Inspection, inspect},
        ready::Readiness,
        round,
    },
    store::{View, beats},
    workflow::{
        Turn, advice,
        liveness::Liveness,
        ownership,
        readiness::{self, Obstacle, Standing},
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

words!(Topic, "topic" {
    Decisions = "decisions", Yours = "yours", Recovery = "recovery", Verification = "verification",
    Ready = "ready", Active = "active", Risks = "risks", Drift = "drift",
});

const TITLE_BYTES: usize = 120;
const DETAIL_BYTES: usize = 240;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Item {
    /// The id of the report that it is about.
    pub report: Option<String>,
    pub text: String,
    /// The command that deals with it.
    pub command: Option<String>,
    /// Whether it is the actor's turn to do something about it.
    #[serde(skip)]
    pub calls: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Group {
    pub topic: Topic,
    /// How many there are; `items` may hold only the first.
    pub total: usize,
    pub items: Vec<Item>,
    /// The command that lists them all.
    pub list: String,
}

pub struct Situation<'a> {
    view: &'a View<'a>,
    turn: Turn<'a>,
    pub liveness: Liveness<'a>,
    pub inspection: Inspection,
    pub awaiting: Vec<Record>,
    resolved: Vec<String>,
    /// No group holds more items than this.
    most: usize,
}

impl<'a> Situation<'a> {
    pub fn read(view: &'a View<'a>, turn: Turn<'a>, most: usize) -> Result<Self> {
        let liveness = Liveness {
            beats: beats::read(&view.ledger.root),
            turn,
        };
        let inspection = inspect(view, &liveness, false)?;
        let resolved = view.reports_in(&[Status::Resolved])?;
        let waiting = view.scan_texts(&resolved, |path, text| {
            let record = record::may_await_verification(text)
                .then(|| Record::parse(path, text, &turn.settings.roles))
                .transpose()?;
            Ok(record.filter(|record| record.report.awaits_verification()))
        });
        let mut awaiting = waiting.items;
        awaiting.sort_unstable_by(|a, b| a.report.urgency().cmp(&b.report.urgency()));
        Ok(Self {
            view,
            turn,
            liveness,
            inspection,
            awaiting,
            resolved,
            most,
        })
    }

    /// The active issues, the most urgent first.
    pub fn issues(&self) -> Vec<&Report> {
        let mut issues: Vec<&Report> = self
            .inspection
            .records
            .iter()
            .map(|record| &record.report)
            .filter(|issue| issue.is_active_issue())
            .collect();
        issues.sort_unstable_by_key(|issue| issue.urgency());
        issues
    }

    /// The roles that own active work while nobody live holds their seat, each with that work's size.
    pub fn unseated(&self) -> BTreeMap<&Role, usize> {
        let mut needed = BTreeMap::new();
        let owners = self
            .inspection
            .records
            .iter()
            .map(|record| &record.report)
            .filter(|issue| issue.is_active_issue())
            .map(|issue| &issue.owner);
        owners.for_each(|role| *needed.entry(role).or_default() += 1);
        let is_live = |role: &Role| {
            self.inspection
                .seats
                .iter()
                .any(|seat| seat.role == *role && self.liveness.is_live_seat(seat))
        };
        needed.retain(|role, _| {
            !role.is_main() && self.turn.settings.roles.definition(role).is_some() && !is_live(role)
        });
        needed
    }

    /// What the actor should know, the most pressing first.
    pub fn groups(&self) -> Result<Vec<Group>> {
        let (role, issues) = (self.turn.actor.role(), self.issues());
        let readiness = Readiness::new(self.view, issues.iter().copied());
        let is_ready = |issue: &Report| readiness::is_for(issue, role) && readiness.is_ready(issue);
        let picked = |keep: &dyn Fn(&Report) -> bool| {
            issues
                .iter()
                .copied()
                .filter(|issue| keep(issue))
                .collect::<Vec<_>>()
        };
        let mut groups = Vec::new();
        if role.is_main() {
            let active = |issue: &&Report| Item {
                calls: is_ready(issue),
                ..self.item(issue, &self.state(issue, &readiness), None)
            };
            let stranded = |issue: &Report| match (issue.status == Status::Blocked)
                .then(|| readiness.obstacle(issue))?
            {
                Some(obstacle @ Obstacle::Dependency(_, Standing::Dropped | Standing::Missing)) => {
                    Some(format!("blocked for good: {obstacle}"))
                }
                _ => None,
            };
            let question = |issue: &Report| issue.needs_human.clone().or_else(|| stranded(issue));
            groups.push(self.decisions(picked(&|issue| question(issue).is_some()), &question));
            groups.extend([self.recovery(), self.verification()]);
            groups.push(self.group(
                Topic::Active,
                "report list",
                picked(&|issue| question(issue).is_none()),
                active,
            ));
            groups.extend([self.risks()?, self.drift()]);
        } else {
            let is_mine = |issue: &Report| ownership::is_holder(issue, self.turn);
            let of_role = format!(
                "report list --owner {}",
                self.turn.settings.roles.short(role)
            );
            let flags = self.turn.actor.identity.flags(&self.turn.settings.roles);
            let claim = |issue: &&Report| Item {
                calls: true,
                ..self.item(
                    issue,
                    "",
                    Some(format!("teamctl report claim {} {flags}", issue.id)),
                )
            };
            let is_other =
                |issue: &Report| issue.owner == *role && !is_mine(issue) && !is_ready(issue);
            groups.push(
                self.group(Topic::Yours, &of_role, picked(&is_mine), |issue| {
                    self.own(issue)
                }),
            );
            groups.extend([self.recovery(), self.verification()]);
            groups.push(self.group(
                Topic::Ready,
                "report list --ready",
                picked(&is_ready),
                claim,
            ));
            groups.push(
                self.group(Topic::Active, &of_role, picked(&is_other), |issue| {
                    self.item(issue, &self.state(issue, &readiness), None)
                }),
            );
        }
        groups.retain(|group| group.total > 0);
        Ok(groups)
    }

    fn group<T>(&self, topic: Topic, list: &str, all: Vec<T>, item: impl Fn(&T) -> Item) -> Group {
        Group {
            topic,
            total: all.len(),
            items: all.iter().take(self.most).map(item).collect(),
            list: format!("teamctl {list}"),
        }
    }

    fn item(&self, issue: &Report, detail: &str, command: Option<String>) -> Item {
        let detail = if detail.is_empty() {
            String::new()
        } else {
            format!(" ({detail})")
        };
        let text = format!(
            "{} [{}] {}{detail}",
            issue.handle(),
            issue.priority,
            gist(&issue.title, TITLE_BYTES)
        );
        Item {
            report: Some(issue.id.to_string()),
            text,
            command,
            calls: false,
        }
    }

    fn next_step(&self, issue: &Report) -> Option<String> {
        advice::next_step(issue, &self.turn.settings.roles)
    }

    fn history(&self, issue: &Report) -> Vec<Event> {
        self.view
            .get(&issue.id)
            .ok()
            .flatten()
            .map_or(vec![], |document| document.steps_in_force())
    }

    fn state(&self, issue: &Report, readiness: &Readiness<'_>) -> String {
        let who = advice::who(issue, &self.turn.settings.roles)
            .map_or_else(String::new, |who| format!(", {who}"));
        let obstacle = readiness::is_free(issue)
            .then(|| readiness.obstacle(issue))
            .flatten();
        format!(
            "{}{who}{}",
            issue.status,
            obstacle.map_or_else(String::new, |obstacle| format!("; {obstacle}"))
        )
    }

    fn decisions(
        &self,
        issues: Vec<&Report>,
        question: &dyn Fn(&Report) -> Option<String>,
    ) -> Group {
        self.group(
            Topic::Decisions,
            "report list --status blocked",
            issues,
            |issue| {
                let question = gist(&question(issue).unwrap_or_default(), 2 * DETAIL_BYTES);
                Item {
                    calls: true,
                    ..self.item(issue, &question, self.next_step(issue))
                }
            },
        )
    }

    /// A claim of the actor's, with the last thing that was said on it.
    fn own(&self, issue: &Report) -> Item {
        let history = self.history(issue);
        let said = history
            .iter()
            .rfind(|event| !event.text.is_empty())
            .map(|event| format!("; {}", event.gist(DETAIL_BYTES)));
        let came_back = history
            .last()
            .is_some_and(|event| matches!(event.action, Action::Rejected | Action::Unblocked));
        let command = self
            .next_step(issue)
            .filter(|_| issue.status == Status::Assigned);
        let calls = came_back && issue.status == Status::Assigned;
        Item {
            calls,
            ..self.item(
                issue,
                &format!("{}{}", issue.status, said.unwrap_or_default()),
                command,
            )
        }
    }

    /// Seats that need an agent, and claims that have gone stale.
    fn recovery(&self) -> Group {
        let (me, roles) = (self.turn.actor.role(), &self.turn.settings.roles);
        let is_mine = |role: &Role| me.is_main() || role == me;
        let mut items = Vec::new();
        for (role, count) in self.unseated().into_iter().filter(|_| me.is_main()) {
            let (text, command) = (
                format!("{role} has {} and no live agent", counted(count, "issue")),
                format!("teamctl resume --as {}", roles.short(role)),
            );
            items.push(Item {
                report: None,
                text,
                command: Some(command),
                calls: false,
            });
        }
        let mut stale: Vec<(&Report, Span)> = self
            .inspection
            .stale
            .iter()
            .map(|(index, silence)| (&self.inspection.records[*index].report, *silence))
            .collect();
        stale.retain(|(issue, _)| is_mine(&issue.owner));
        stale.sort_unstable_by_key(|(issue, _)| issue.urgency());
        let mut group = self.group(Topic::Recovery, "validate", stale, |(issue, silence)| {
            let history = self.history(issue);
            let branch = Origin::of(&history)
                .branch
                .map(|branch| format!(", branch {branch}"))
                .unwrap_or_default();
            let note = history
                .iter()
                .rfind(|event| event.action == Action::Noted)
                .map(|note| format!(", last note: {}", gist(&note.text, DETAIL_BYTES)));
            let detail = format!(
                "stale: {} silent for {silence}{branch}{}",
                advice::who(issue, roles).unwrap_or_default(),
                note.unwrap_or_default()
            );
            Item {
                calls: true,
                ..self.item(issue, &detail, Some(advice::takeover(issue, roles)))
            }
        });
        group.total += items.len();
        group.items.splice(0..0, items);
        group
    }

    /// Main Thread sees all of it, its own first.
    fn verification(&self) -> Group {
        let me = self.turn.actor.role();
        let is_mine = |issue: &Report| issue.verifier.as_ref() == Some(me);
        let mut waiting: Vec<&Report> = self
            .awaiting
            .iter()
            .map(|record| &record.report)
            .filter(|issue| me.is_main() || is_mine(issue))
            .collect();
        waiting.sort_by_key(|issue| !is_mine(issue));
        self.group(
            Topic::Verification,
            "report list --to-verify",
            waiting,
            |issue| Item {
                calls: is_mine(issue),
                ..self.item(issue, "", self.next_step(issue))
            },
        )
    }

    fn risks(&self) -> Result<Group> {
        let summary = round::last_summary(self.view, &self.resolved)?;
        let id = summary
            .as_ref()
            .map(|summary| summary.report().id.to_string());
        let list = format!("report show {}", id.as_deref().unwrap_or_default());
        let item = |risk: &String| Item {
            report: id.clone(),
            text: gist(risk, DETAIL_BYTES),
            command: None,
            calls: false,
        };
        Ok(self.group(
            Topic::Risks,
            &list,
            round::listed(summary.as_ref(), Section::Risk),
            item,
        ))
    }

    /// One item for each rule that active work, the roster or the queue breaks.
    fn drift(&self) -> Group {
        let mut by_rule = BTreeMap::new();
        for finding in self
            .inspection
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
        {
            let (first, count) = by_rule.entry(finding.rule).or_insert((finding, 0));
            *count += 1;
            if (&finding.path, &finding.message) < (&first.path, &first.message) {
                *first = finding;
            }
        }
        self.group(
            Topic::Drift,
            "validate",
            by_rule.into_values().collect(),
            |(finding, count)| {
                let command = match finding.rule {
                    "older-active-file" => "teamctl migrate",
                    "journal-conflict" => "teamctl restore",
                    _ if finding.fixable => "teamctl validate --fix",
                    _ => "teamctl validate",
                };
                let text = format!(
                    "{count} × {}, as in {}: {}",
                    finding.rule,
                    finding.path,
                    gist(&finding.message, DETAIL_BYTES)
                );
                Item {
                    report: None,
                    text,
                    command: Some(command.into()),
                    calls: false,
                }
            },
        )
    }
}
