//! What a run will do, fixed before it starts so that no worker can change it.

use super::{agent, is_ours, was_ours};
use crate::{
    context::Context,
    model::{Code, Handle, Report, ReportId, Result, Role, Script, Status, agent::Agent},
    query::list,
    wording::{model::issues, runner as say, shell_word},
    workflow::{readiness, require_issue},
    workspace::{baseline::Glimpse, earlier::Finished, integration::Integration, some_of},
};
use std::collections::{BTreeMap, BTreeSet};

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

pub type Tasks = BTreeMap<ReportId, Task>;

impl Task {
    pub fn worker(&self) -> Result<&Agent> {
        let missing = || Code::BadSettings.error(say::no_agent(&self.role), say::set_an_agent());
        self.worker.as_ref().ok_or_else(missing)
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
                && (is_ours(name, issue) || (is_wanted(issue) && readiness::is_free(issue)))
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
        .map(|issue| Ok((issue.id.clone(), Task::of(context, issue)?)))
        .collect()
}

/// The finished issues whose checks these tasks could break. `merged` are on the integration branch.
pub fn at_risk(context: &Context, tasks: &Tasks, merged: &[Report]) -> Result<Vec<Finished>> {
    let mut finished = Finished::all(context)?;
    finished.retain(|other| {
        let mut scopes = tasks.values().map(|task| &task.issue.scope);
        !other.issue.is_unlanded() && scopes.any(|scope| other.could_be_broken_within(scope))
    });
    let merged = merged
        .iter()
        .map(|issue| Finished::of(context, issue.clone()).close());
    Ok(merged.chain(finished).collect())
}

/// Every command that the run may start, for a person to approve.
pub fn describe(
    context: &Context,
    tasks: &Tasks,
    finished: &[Finished],
    integration: &Integration<'_>,
) -> Result<String> {
    let command = |agent: &Agent| {
        let words = agent::arguments(agent, None);
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut lines = BTreeSet::new();
    let setup = context.settings().workspace.setup.iter();
    lines.extend(setup.map(|command| say::setup_line(command.replace('\n', "\n         "))));
    let repository = integration.repository();
    let main = Glimpse::of(context, repository)?;
    for task in tasks.values() {
        if task.issue.status.is_active() {
            let document = context.read()?.find(&Handle::latest(&task.issue.id))?;
            let missing = main.uncommitted_inputs(repository, &document)?;
            if !missing.is_empty() {
                lines.insert(say::uncommitted_line(&task.issue.id, some_of(missing)));
            }
        }
        lines.extend(
            task.worker
                .iter()
                .map(|worker| say::agent_line(&task.role, command(worker))),
        );
        lines.extend(
            task.reviewer
                .iter()
                .map(|reviewer| say::reviewer_line(&task.judge, command(reviewer))),
        );
        lines.extend(
            task.commands
                .iter()
                .map(|command| say::check_line(command.as_given().replace('\n', "\n         "))),
        );
    }
    let own: BTreeSet<&str> = tasks
        .values()
        .flat_map(|task| &task.commands)
        .map(Script::as_given)
        .collect();
    let earlier = finished.iter().flat_map(|other| &other.commands);
    let earlier = earlier.filter(|command| !own.contains(command.as_str()));
    lines.extend(earlier.map(|command| say::earlier_line(command.replace('\n', "\n         "))));
    Ok(say::to_run(
        issues(tasks.len()),
        &integration.branch,
        lines.into_iter().collect::<Vec<_>>().join("\n"),
    ))
}
