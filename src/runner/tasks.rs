//! What a run will do, fixed before it starts so that no worker can change it.

use super::agent;
use crate::{
    context::Context,
    model::{Code, Handle, Report, ReportId, Result, Role, Status, agent::Agent},
    query::list,
    wording::{model::issues, runner as say, shell_word},
    workflow::{readiness, require_issue},
};
use std::collections::{BTreeMap, BTreeSet};

pub struct Task {
    pub role: Role,
    pub worker: Agent,
    /// The role that judges the work, and the agent that reviews for it if one is set.
    pub judge: Role,
    pub reviewer: Option<Agent>,
    pub commands: Vec<String>,
    pub issue: Report,
}

pub type Tasks = BTreeMap<ReportId, Task>;

impl Task {
    /// Whether anything but a person can say that the work is right.
    pub fn can_verify(&self) -> bool {
        !self.commands.is_empty() || self.reviewer.is_some()
    }

    fn of(context: &Context, issue: Report) -> Result<Self> {
        let settings = context.settings();
        let role = if issue.status == Status::Open {
            issue.suggested_owner.clone().unwrap_or(Role::DEV)
        } else {
            issue.owner.clone()
        };
        let judge = if role == Role::TEST {
            Role::MAIN
        } else {
            Role::TEST
        };
        let worker = settings
            .agent(&role)
            .or(settings.agents.get("default"))
            .cloned()
            .ok_or_else(|| Code::BadSettings.error(say::no_agent(&role), say::set_an_agent()))?;
        let commands = issue
            .checks
            .iter()
            .map(|check| settings.command(check).map(Into::into))
            .collect::<Result<_>>()?;
        // A program's path is from the user's checkout, where no worker can replace it.
        let placed = |mut agent: Agent| {
            if let Some(program) = agent
                .command
                .first_mut()
                .filter(|program| program.contains('/'))
            {
                *program = context
                    .location
                    .work
                    .join(&program)
                    .components()
                    .collect::<std::path::PathBuf>()
                    .display()
                    .to_string();
            }
            agent
        };
        Ok(Self {
            reviewer: settings.agent(&judge).cloned().map(placed),
            role,
            worker: placed(worker),
            judge,
            commands,
            issue,
        })
    }
}

/// The named issues, or else all that are free, with whatever an earlier run left `unmerged`.
/// `is_ours` knows that run's claims.
pub fn choose(
    context: &Context,
    named: &[Handle],
    unmerged: &[ReportId],
    is_ours: &dyn Fn(&Report) -> bool,
) -> Result<Tasks> {
    let mut issues: Vec<Report> = vec![];
    if named.is_empty() {
        // A finding that nobody has triaged is not run unasked, and Main Thread is not an agent to call.
        let is_wanted = |issue: &Report| match issue.status {
            Status::Open => issue.found_in.is_none() && issue.suggested_owner != Some(Role::MAIN),
            _ => !issue.owner.is_main(),
        };
        let active = list::matching(context, &list::Filter::default())?
            .reports
            .into_iter()
            .map(|entry| entry.record.report);
        issues.extend(active.filter(|issue| {
            issue.version > 0
                && (is_ours(issue)
                    || (is_wanted(issue)
                        && (readiness::is_free(issue) || unmerged.contains(&issue.id))))
        }));
    }
    let view = context.read()?;
    for handle in named {
        let issue = view.load(handle)?.record.report;
        require_issue(&issue)?;
        issues.push(issue);
    }
    let finished = unmerged
        .iter()
        .filter_map(|id| view.get(id).ok()?)
        .map(|document| document.record.report);
    issues.extend(
        finished.filter(|issue| {
            issue.is_verified() || (named.is_empty() && issue.awaits_verification())
        }),
    );
    issues
        .into_iter()
        .map(|issue| Ok((issue.id.clone(), Task::of(context, issue)?)))
        .collect()
}

/// Every command that the run may start, for a person to approve.
pub fn describe(tasks: &Tasks, branch: &str) -> String {
    let command = |agent: &Agent| {
        let words = agent::arguments(agent, None);
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut lines = BTreeSet::new();
    for task in tasks.values() {
        lines.insert(say::agent_line(&task.role, command(&task.worker)));
        lines.extend(
            task.reviewer
                .iter()
                .map(|reviewer| say::reviewer_line(&task.judge, command(reviewer))),
        );
        lines.extend(
            task.commands
                .iter()
                .map(|command| say::check_line(command.replace('\n', "\n         "))),
        );
    }
    say::to_run(
        issues(tasks.len()),
        branch,
        lines.into_iter().collect::<Vec<_>>().join("\n"),
    )
}
