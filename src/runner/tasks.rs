//! What a run will do, fixed before it starts so that no worker can change it.

use super::{is_ours, was_ours};
use crate::{
    context::Context,
    model::{Code, Handle, Report, ReportId, Result, Role, Script, Status, agent::Agent},
    query::list,
    wording::runner as say,
    workflow::{readiness, require_issue},
    workspace::earlier::Finished,
};
use std::{collections::BTreeMap, sync::Arc};

pub struct Task {
    pub role: Role,
    /// Work that is already done needs none.
    worker: Option<Agent>,
    /// The role that judges the work, and the agent that reviews for it if one is set.
    pub judge: Role,
    pub reviewer: Option<Agent>,
    pub commands: Vec<Script>,
    pub issue: Report,
}

pub type Tasks = BTreeMap<ReportId, Arc<Task>>;

impl Task {
    pub fn worker(&self) -> Result<&Agent> {
        let missing = || Code::BadSettings.error(say::no_agent(&self.role), say::set_an_agent());
        self.worker.as_ref().ok_or_else(missing)
    }

    pub fn of(context: &Context, issue: Report) -> Result<Self> {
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
            .cloned();
        let commands = issue
            .checks
            .iter()
            .map(|check| Script::new(settings.command(check)?))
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
        let task = Self {
            reviewer: settings.agent(&judge).cloned().map(placed),
            role,
            worker: worker.map(placed),
            judge,
            commands,
            issue,
        };
        if task.issue.status.is_active() {
            task.worker()?;
        }
        Ok(task)
    }
}

/// A finding that nobody has triaged is not run unasked, and Main Thread is not an agent to call.
pub fn is_wanted(issue: &Report) -> bool {
    match issue.status {
        Status::Open => issue.found_in.is_none() && issue.suggested_owner != Some(Role::MAIN),
        _ => !issue.owner.is_main(),
    }
}

/// The named issues, or else all that are free or that the run of this `name` has begun, with the
/// verified work that is `unmerged`.
pub fn choose(
    context: &Context,
    named: &[Handle],
    unmerged: Vec<Report>,
    name: &str,
) -> Result<Tasks> {
    let mut issues: Vec<Report> = vec![];
    if named.is_empty() {
        // An earlier run left it blocked, and an answer may come while this one lasts.
        let awaits_answer = |issue: &Report| {
            !issue.is_claimed()
                && context
                    .repository()
                    .is_some_and(|it| it.started_in(&issue.id).is_some())
        };
        let active = list::matching(context, &list::Filter::default())?
            .reports
            .into_iter()
            .map(|entry| entry.record.report);
        issues.extend(active.filter(|issue| {
            issue.version > 0
                && (is_ours(name, issue)
                    || (is_wanted(issue) && (readiness::is_free(issue) || awaits_answer(issue))))
        }));
        let awaiting = list::Filter {
            to_verify: true,
            ..list::Filter::default()
        };
        let awaiting = list::matching(context, &awaiting)?.reports.into_iter();
        issues.extend(
            awaiting
                .map(|entry| entry.record.report)
                .filter(|issue| was_ours(name, issue)),
        );
    }
    let view = context.read()?;
    for handle in named {
        let issue = view.load(handle)?.record.report;
        require_issue(&issue)?;
        issues.push(issue);
    }
    issues
        .into_iter()
        .chain(unmerged)
        .map(|issue| Ok((issue.id.clone(), Task::of(context, issue)?.into())))
        .collect()
}

/// The finished issues whose checks these tasks could break, or any task if they are not known yet.
/// `merged` are on the integration branch.
pub fn at_risk(
    context: &Context,
    tasks: Option<&Tasks>,
    merged: &[Report],
) -> Result<Vec<Finished>> {
    let mut finished = Finished::all(context)?;
    finished.retain(|other| {
        let could_break = |task: &Arc<Task>| other.could_be_broken_within(&task.issue.scope);
        !other.issue.is_unlanded() && tasks.is_none_or(|tasks| tasks.values().any(could_break))
    });
    let merged = merged
        .iter()
        .map(|issue| Finished::of(context, issue.clone()).in_same_run());
    Ok(merged.chain(finished).collect())
}
