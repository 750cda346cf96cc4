//! The question that opens a run: each issue, and every command that the run may start.

use super::{Run, tasks::Tasks};
use crate::{
    context::Context,
    hosts::presets::{self, Needs},
    model::{Handle, Result, Script, agent::Agent, text::gist},
    store::results::Recall,
    wording::{model::issues, runner as say, shell_word},
    workspace::{baseline::Glimpse, scratch::Scratch, some_of},
};
use std::collections::{BTreeMap, BTreeSet};

/// The checks that a person agrees to by starting the run. A watching run adds the settings' named ones.
pub fn agreed_checks(context: &Context, tasks: &Tasks, is_watching: bool) -> BTreeSet<String> {
    let own = tasks
        .values()
        .flat_map(|task| &task.commands)
        .map(Script::as_given);
    let named = context.settings().checks.values().filter(|_| is_watching);
    own.map(String::from).chain(named.cloned()).collect()
}

fn indented(command: &str) -> String {
    command.replace('\n', "\n         ")
}

fn command_line(agent: &Agent) -> String {
    let words = presets::arguments(agent, &Needs::default());
    let words: Vec<String> = words.iter().map(|word| shell_word(word)).collect();
    words.join(" ")
}

impl Run<'_> {
    pub fn describe(&self) -> Result<String> {
        let context = self.context;
        let settings = context.settings();
        let repository = self.integration.repository();
        let main = Glimpse::of(context, repository)?;
        let mut lines = vec![];
        let mut agents = BTreeSet::new();
        for task in self.tasks.values() {
            let issue = &task.issue;
            lines.push(format!("  {}: {}", issue.id, gist(&issue.title, 100)));
            if issue.status.is_active() {
                let document = context.read()?.find(&Handle::latest(&issue.id))?;
                let missing = main.uncommitted_inputs(repository, &document)?;
                lines
                    .extend((!missing.is_empty()).then(|| say::uncommitted_line(some_of(missing))));
            }
            agents.extend(
                task.worker()
                    .map(|it| say::agent_line(&task.role, command_line(it))),
            );
            let reviewer = task.reviewer.iter();
            agents.extend(reviewer.map(|it| say::reviewer_line(&task.judge, command_line(it))));
        }
        if self.is_watching {
            lines.push(say::watching_line());
            let all = settings.agents.iter();
            agents = all
                .map(|(name, agent)| say::agent_line(name, command_line(agent)))
                .collect();
        }
        lines.extend(agents);
        lines.extend(
            settings
                .workspace
                .setup
                .iter()
                .map(|it| say::setup_line(indented(it))),
        );
        lines.extend(
            self.agreed
                .iter()
                .map(|command| say::check_line(indented(command))),
        );
        let finished = self.finished();
        let earlier: BTreeSet<&String> = finished.iter().flat_map(|it| &it.commands).collect();
        let earlier = earlier
            .into_iter()
            .filter(|command| !self.agreed.contains(*command));
        lines.extend(earlier.map(|command| say::earlier_line(indented(command))));
        let branch = &self.integration.branch;
        Ok(say::to_run(
            issues(self.tasks.len()),
            branch,
            lines.join("\n"),
        ))
    }

    /// Runs the named checks that the issues use on the user's commit, and gives a line for each that
    /// fails. That takes the person's consent, so it follows the question.
    pub fn failing_already(&self) -> Result<Vec<String>> {
        let mut named = BTreeMap::new();
        for task in self
            .tasks
            .values()
            .filter(|task| task.issue.status.is_active())
        {
            for (check, command) in task.issue.checks.iter().zip(&task.commands) {
                if check.starts_with('@') {
                    named
                        .entry(check)
                        .or_insert((command.as_given(), &task.issue));
                }
            }
        }
        if named.is_empty() {
            return Ok(vec![]);
        }
        self.show();
        let repository = self.integration.repository();
        let head = repository.git().head()?;
        let scratch = Scratch::open(&self.quiet(), repository)?;
        let mut lines = vec![];
        for (name, (command, issue)) in named {
            match scratch.require(&head, issue, &[command], Recall::ThisProcess) {
                Err(error) if error.code == crate::model::Code::CheckFailed => {
                    lines.push(say::fails_already(name, error.finding.unwrap_or_default()));
                }
                outcome => drop(outcome?),
            }
        }
        Ok(lines)
    }
}
