//! What needs whom, ranked. Briefings, `wait` and the board all draw on this.

use crate::{
    check::Severity,
    format::{
        record::{Record, Unreadable},
        sections::Section,
    },
    model::{
        Action, Event, Origin, Report, Result, Role, Span, Status, proof::Grade, text::gist,
        words::words,
    },
    query::{
        inspect::{Inspection, inspect},
        presence,
        progress::Progress,
        ready::Readiness,
        round,
        snapshot::Snapshot,
    },
    store::{View, heartbeats, repository::Repository},
    wording::{Suggestion, briefing as say, model as count},
    workflow::{
        Turn, advice, closing,
        liveness::Liveness,
        ownership,
        readiness::{self, Obstacle, Standing},
    },
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

words!(Topic, "topic" {
    Decisions = "decisions", Yours = "yours", Recovery = "recovery", Verification = "verification", Landing = "landing",
    Ready = "ready", Active = "active", Risks = "risks", Drift = "drift",
});

const TITLE_BYTES: usize = 120;
const DETAIL_BYTES: usize = 240;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Item {
    /// The id of the report that it is about.
    pub report: Option<String>,
    pub text: String,
    /// For a claim of the actor's, what it takes to carry on, the most important first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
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
    /// The work that awaits verification, and the files of `resolved/` that may.
    pub awaiting: Snapshot,
    unlanded: Vec<Record>,
    resolved: Vec<String>,
    /// No group holds more items than this.
    most: usize,
}

impl<'a> Situation<'a> {
    pub fn read(view: &'a View<'a>, turn: Turn<'a>, most: usize) -> Result<Self> {
        let liveness = Liveness {
            beats: heartbeats::read(&view.ledger.root),
            turn,
        };
        let inspection = inspect(view, &liveness, false)?;
        let resolved = view.reports_in(&[Status::Resolved])?;
        let is_pending = |issue: &Report| issue.awaits_verification() || issue.is_unlanded();
        let mut awaiting = Snapshot::issues(view, &resolved, is_pending);
        let unlanded = awaiting
            .records
            .extract_if(.., |record| record.report.is_unlanded())
            .collect();
        Ok(Self {
            view,
            turn,
            liveness,
            inspection,
            awaiting,
            unlanded,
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
        let role = self.turn.actor.role();
        let roles = &self.turn.settings.roles;
        let issues = self.issues();
        let readiness = Readiness::new(self.view, issues.iter().copied());
        let is_ready = |issue: &Report| readiness::is_for(issue, role) && readiness.is_ready(issue);
        let picked = |keep: &dyn Fn(&Report) -> bool| {
            issues
                .iter()
                .copied()
                .filter(|issue| keep(issue))
                .collect::<Vec<_>>()
        };
        let is_mine = |issue: &Report| ownership::is_holder(issue, self.turn);
        let of_role = || Suggestion::to("list").option("owner", roles.short(role));
        let yours = |claims| {
            self.group(Topic::Yours, of_role(), claims, |issue: &&Report| {
                self.own(issue)
            })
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
                    Some(say::blocked_for_good(obstacle))
                }
                _ => None,
            };
            let question = |issue: &Report| issue.needs_human.clone().or_else(|| stranded(issue));
            groups.push(self.decisions(picked(&|issue| question(issue).is_some()), &question));
            groups.push(yours(picked(&|issue| {
                question(issue).is_none() && is_mine(issue)
            })));
            groups.extend([self.recovery(), self.verification(), self.landing()]);
            groups.push(self.group(
                Topic::Active,
                Suggestion::to("list"),
                picked(&|issue| question(issue).is_none() && !is_mine(issue)),
                active,
            ));
            groups.extend([self.risks()?, self.drift()]);
        } else {
            let claim = |issue: &&Report| {
                let command = self.by_actor(Suggestion::to("claim").id(&issue.id));
                Item {
                    calls: true,
                    ..self.item(issue, "", Some(command))
                }
            };
            let is_other =
                |issue: &Report| issue.owner == *role && !is_mine(issue) && !is_ready(issue);
            groups.push(yours(picked(&is_mine)));
            groups.extend([self.recovery(), self.verification()]);
            groups.push(self.group(
                Topic::Ready,
                Suggestion::to("list").flag("ready"),
                picked(&is_ready),
                claim,
            ));
            groups.push(
                self.group(Topic::Active, of_role(), picked(&is_other), |issue| {
                    self.item(issue, &self.state(issue, &readiness), None)
                }),
            );
            let unreadable = self
                .inspection
                .unreadable
                .iter()
                .chain(&self.awaiting.unreadable);
            groups.push(self.unreadable(unreadable.collect()));
        }
        groups.retain(|group| group.total > 0);
        Ok(groups)
    }

    fn group<T>(
        &self,
        topic: Topic,
        list: Suggestion,
        all: Vec<T>,
        item: impl Fn(&T) -> Item,
    ) -> Group {
        Group {
            topic,
            total: all.len(),
            items: all.iter().take(self.most).map(item).collect(),
            list: list.to_string(),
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
            ..Item::default()
        }
    }

    fn by_actor(&self, command: Suggestion) -> String {
        command
            .by(&self.turn.actor.identity, &self.turn.settings.roles)
            .to_string()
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
            Suggestion::to("list").option("status", Status::Blocked),
            issues,
            |issue| {
                let question = gist(&question(issue).unwrap_or_default(), 2 * DETAIL_BYTES);
                Item {
                    calls: true,
                    ..self.item(issue, &question, Some(advice::unblock(issue).to_string()))
                }
            },
        )
    }

    /// A claim of the actor's, with all that it takes to carry on.
    fn own(&self, issue: &Report) -> Item {
        let history = self.history(issue);
        let progress = Progress::of(&history);
        let state = match progress.last_word() {
            Some(event) => format!("{}; {}", issue.status, event.gist(DETAIL_BYTES)),
            None => issue.status.to_string(),
        };
        // The brief has all the rest, so it is the last detail to give way.
        let brief = self.by_actor(Suggestion::to("brief").id(&issue.id));
        let mut item = self.item(issue, &state, None);
        let worktree = Repository::of(self.view.ledger).and_then(|it| it.started_in(&issue.id));
        item.details = vec![say::whole_brief(brief)];
        item.details.extend(worktree.map(say::work_in));
        item.details.extend(progress.lines());
        if issue.status == Status::Assigned {
            item.command = self.next_step(issue);
            item.calls = progress.has_come_back();
        }
        item
    }

    /// Seats that need an agent, and claims that have gone stale.
    fn recovery(&self) -> Group {
        let me = self.turn.actor.role();
        let roles = &self.turn.settings.roles;
        let mut stale: Vec<(&Report, Span)> = self
            .inspection
            .stale
            .iter()
            .map(|(index, silence)| (&self.inspection.records[*index].report, *silence))
            .collect();
        stale.retain(|(issue, _)| me.is_main() || issue.owner == *me);
        stale.sort_unstable_by_key(|(issue, _)| issue.urgency());
        let item = |(issue, silence): &(&Report, Span)| {
            let history = self.history(issue);
            let who = advice::who(issue, roles).unwrap_or_default();
            let note = history.iter().rfind(|event| event.action == Action::Noted);
            let mut facts = vec![say::stale(who, silence)];
            facts.extend(Origin::of(&history).branch.map(say::branch));
            facts.extend(note.map(|note| say::last_note(gist(&note.text, DETAIL_BYTES))));
            Item {
                calls: true,
                ..self.item(
                    issue,
                    &facts.join(", "),
                    Some(advice::takeover(issue, roles)),
                )
            }
        };
        let mut group = self.group(Topic::Recovery, Suggestion::to("validate"), stale, item);
        if me.is_main() {
            let unseated = self.unseated();
            group.total += unseated.len();
            let items = unseated.into_iter().map(|(role, issues)| Item {
                text: say::no_live_agent(role, count::issues(issues)),
                command: Some(Suggestion::to("resume").by_role(role, roles).to_string()),
                ..Item::default()
            });
            group.items.splice(0..0, items);
        }
        group
    }

    /// Main Thread sees all of it, and another role all that it may verify. Each has its own first.
    fn verification(&self) -> Group {
        let me = self.turn.actor.role();
        let is_mine = |issue: &Report| issue.verifier.as_ref() == Some(me);
        let mut waiting: Vec<&Report> = self
            .awaiting
            .reports()
            .filter(|issue| me.is_main() || closing::may_verify(issue, self.turn).is_ok())
            .collect();
        waiting.sort_by_key(|issue| !is_mine(issue));
        let item = |issue: &&Report| {
            let command = if me.is_main() || issue.version == 0 {
                self.next_step(issue)
            } else {
                let pass = Suggestion::to("verify").id(issue.handle()).flag("pass");
                Some(self.by_actor(with_proof(pass, issue)))
            };
            let grade = issue.proof.map(|grade| match grade {
                Grade::TestsChanged => crate::wording::review::see_tests_first(
                    grade,
                    Suggestion::to("diff").id(&issue.id),
                ),
                _ => grade.to_string(),
            });
            Item {
                calls: is_mine(issue) || !me.is_main(),
                ..self.item(issue, &grade.unwrap_or_default(), command)
            }
        };
        self.group(
            Topic::Verification,
            Suggestion::to("list").flag("to-verify"),
            waiting,
            item,
        )
    }

    /// Verified work that no commit of the main checkout is known to have.
    fn landing(&self) -> Group {
        let item = |record: &&Record| {
            let issue = &record.report;
            let history = self.history(issue);
            let branch = Origin::of_result(&history).map(say::branch);
            let land = Suggestion::to("land").id(&issue.id).to_string();
            let is_in_place = Repository::of(self.view.ledger).is_none_or(|repository| {
                presence::was_recorded_in(&repository, issue, repository.main)
            });
            Item {
                calls: !is_in_place,
                ..self.item(issue, &branch.unwrap_or_default(), Some(land))
            }
        };
        let list = Suggestion::to("land").flag("all").flag("dry-run");
        self.group(Topic::Landing, list, self.unlanded.iter().collect(), item)
    }

    fn risks(&self) -> Result<Group> {
        let summary = round::last_summary(self.view, &self.resolved)?;
        let id = summary
            .as_ref()
            .map(|summary| summary.report().id.to_string());
        let list = Suggestion::to("show").id(id.as_deref().unwrap_or_default());
        let item = |risk: &String| Item {
            report: id.clone(),
            text: gist(risk, DETAIL_BYTES),
            ..Item::default()
        };
        let risks = round::listed(summary.as_ref(), Section::Risk);
        Ok(self.group(Topic::Risks, list, risks, item))
    }

    fn unreadable(&self, files: Vec<&Unreadable>) -> Group {
        self.group(Topic::Drift, Suggestion::to("validate"), files, |file| {
            Item {
                text: say::unreadable(&file.path, gist(&file.message, DETAIL_BYTES)),
                command: Some(Suggestion::to("validate").to_string()),
                ..Item::default()
            }
        })
    }

    /// One item for each rule that active work, the roster or the queue breaks, then one for each
    /// issue in `resolved/` that cannot be read.
    fn drift(&self) -> Group {
        let mut by_rule = BTreeMap::new();
        let findings = self.inspection.findings.iter();
        for finding in findings.filter(|finding| finding.severity == Severity::Error) {
            let (first, count) = by_rule.entry(finding.rule).or_insert((finding, 0));
            *count += 1;
            if (&finding.path, &finding.message) < (&first.path, &first.message) {
                *first = finding;
            }
        }
        let mut group = self.unreadable(self.awaiting.unreadable.iter().collect());
        group.total += by_rule.len();
        let items = by_rule.into_values().map(|(finding, count)| {
            let command = match finding.rule {
                "older-active-file" => Suggestion::to("migrate"),
                "journal-conflict" => Suggestion::to("restore"),
                _ if finding.fixable => Suggestion::to("validate").flag("fix"),
                _ => Suggestion::to("validate"),
            };
            let message = gist(&finding.message, DETAIL_BYTES);
            Item {
                text: say::broken_rule(count, finding.rule, &finding.path, message),
                command: Some(command.to_string()),
                ..Item::default()
            }
        });
        group.items.splice(0..0, items);
        group
    }
}

/// The command with the proof that this issue asks for.
pub(super) fn with_proof(command: Suggestion, issue: &Report) -> Suggestion {
    if issue.checks.is_empty() {
        command.option("evidence", "TEXT")
    } else {
        command.flag("run-checks")
    }
}
