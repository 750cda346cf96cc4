//! `audit`: runs finished issues' checks on the main checkout's commit, and finds what broke them.

use super::reopen::withdraw_solution;
use crate::{
    context::Context,
    model::{CommitId, Report, ReportId, Result, credentials::mask, text::gist},
    query::presence,
    store::repository::Repository,
    wording::proof as say,
    workflow::closing,
    workspace::{self, bisecting::Mainline, capture, earlier::Finished, scratch::Scratch},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    collections::{BTreeMap, HashSet},
    sync::atomic::Ordering,
};

#[derive(clap::Args)]
pub struct Audit {
    /// Reopen the issues whose checks fail
    #[arg(long)]
    pub reopen: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Audited {
    pub commit: CommitId,
    /// How many issues were audited, and how many distinct commands they have.
    pub issues: usize,
    pub commands: usize,
    /// If there are any, the exit status is 1.
    pub broken: Vec<Broken>,
    /// Commands that failed and then passed.
    pub flaky: Vec<String>,
    /// Finished issues whose work the commit does not have.
    pub absent: Vec<ReportId>,
    pub reopened: Vec<ReportId>,
}

/// A command that failed twice.
#[derive(Serialize, JsonSchema)]
pub struct Broken {
    pub command: String,
    /// The finished issues that have it as a check.
    pub issues: Vec<ReportId>,
    pub ending: String,
    pub log: String,
    /// Null if no earlier commit was found on which it passes.
    pub broken_by: Option<Breaker>,
}

#[derive(Serialize, JsonSchema)]
pub struct Breaker {
    pub commit: CommitId,
    pub subject: String,
    /// From its `Issue:` trailer.
    pub issue: Option<String>,
}

/// What an audit is about to run.
pub struct Agenda<'a> {
    context: &'a Context,
    repository: Repository<'a>,
    commit: CommitId,
    /// The latest first. `landed` is a commit of this history, if the issue has work.
    issues: Vec<Report>,
    /// Each with the positions of its issues.
    commands: BTreeMap<String, Vec<usize>>,
    absent: Vec<ReportId>,
}

impl<'a> Agenda<'a> {
    pub fn of(context: &'a Context) -> Result<Self> {
        let repository = workspace::require_repository(context)?;
        let commit = repository.git().head()?;
        let history = repository.git().text(&["rev-list", &commit])?;
        let history: HashSet<&str> = history.lines().collect();
        let mut agenda = Self {
            context,
            repository,
            commit,
            issues: vec![],
            commands: BTreeMap::new(),
            absent: vec![],
        };
        for Finished {
            mut issue,
            commands,
            ..
        } in Finished::all(context)?
        {
            issue.landed = match issue.landed.as_ref().filter(|it| history.contains(&it[..])) {
                Some(landed) => Some(landed.clone()),
                None if issue.work.is_none() => None,
                None => presence::find(&agenda.repository, &issue, &agenda.commit, &[])?,
            };
            if issue.work.is_some() && issue.landed.is_none() {
                agenda.absent.push(issue.id);
            } else {
                agenda.add(issue, commands);
            }
        }
        Ok(agenda)
    }

    fn add(&mut self, issue: Report, commands: Vec<String>) {
        for check in &issue.checks {
            if self.context.settings().command(check).is_err() {
                self.context.remark(say::check_is_gone(check, &issue.id));
            }
        }
        for command in HashSet::<String>::from_iter(commands) {
            self.commands
                .entry(command)
                .or_default()
                .push(self.issues.len());
        }
        self.issues.push(issue);
    }

    /// The commands, whole, for someone to approve. `None` if nothing would run.
    pub fn describe(&self) -> Option<String> {
        let setup = &self.context.settings().workspace.setup;
        let commands = setup.iter().chain(self.commands.keys());
        let mut lines = vec![say::audit_runs(self.commit.short())];
        lines.extend(commands.map(|command| format!("  {command}")));
        (!self.commands.is_empty()).then(|| lines.join("\n"))
    }

    fn check_all(&self, audited: &mut Audited) -> Result<()> {
        if self.commands.is_empty() {
            return Ok(());
        }
        let scratch = Scratch::open(self.context, &self.repository)?;
        let mut failures = vec![];
        for (command, positions) in &self.commands {
            capture::announce(self.context, &[command]);
            let id = &self.issues[positions[0]].id;
            if scratch.try_one(&self.commit, id, command)?.succeeded {
                continue;
            }
            match scratch.try_again(&self.commit, id, command)? {
                again if again.succeeded => audited.flaky.push(mask(command).into()),
                again => failures.push((again, positions)),
            }
        }
        for (run, positions) in failures {
            let issues: Vec<&Report> = positions.iter().map(|at| &self.issues[*at]).collect();
            let command = mask(&run.command).into_owned();
            let broken_by = match self.bisect(&scratch, &run.command, &issues) {
                // The setup may fail on an old commit, which must not hide the failure.
                Err(error) if !self.context.cancelled.load(Ordering::Relaxed) => {
                    self.context.remark(say::not_bisected(&command, error));
                    None
                }
                found => found?,
            };
            audited.broken.push(Broken {
                command,
                issues: issues.iter().map(|issue| issue.id.clone()).collect(),
                ending: run.ending,
                log: run.log,
                broken_by,
            });
        }
        Ok(())
    }

    fn bisect(
        &self,
        scratch: &Scratch<'_>,
        command: &str,
        issues: &[&Report],
    ) -> Result<Option<Breaker>> {
        let git = self.repository.git();
        let mainline = Mainline::behind(&git, &self.commit)?;
        let landings: Vec<_> = issues.iter().flat_map(|issue| &issue.landed).collect();
        let passes = |commit: &CommitId| {
            let run = scratch.try_one(commit, &issues[0].id, command)?;
            Ok(run.succeeded)
        };
        let Some(commit) = mainline.breaker(&landings, passes)? else {
            return Ok(None);
        };
        let format = "--format=%s%n%(trailers:key=Issue,valueonly)";
        let message = git.text(&["rev-list", "-1", "--no-commit-header", format, commit])?;
        let mut lines = message.lines().map(|line| gist(&mask(line), 200));
        Ok(Some(Breaker {
            commit: commit.clone(),
            subject: lines.next().unwrap_or_default(),
            issue: lines.find(|line| !line.is_empty()),
        }))
    }
}

impl Audit {
    pub fn run(&self, agenda: &Agenda<'_>) -> Result<Audited> {
        let mut audited = Audited {
            commit: agenda.commit.clone(),
            issues: agenda.issues.len(),
            commands: agenda.commands.len(),
            broken: vec![],
            flaky: vec![],
            absent: agenda.absent.clone(),
            reopened: vec![],
        };
        agenda.check_all(&mut audited)?;
        if self.reopen && !audited.broken.is_empty() {
            audited.reopened = reopen(agenda.context, &audited)?;
        }
        Ok(audited)
    }
}

impl Broken {
    /// What fails and what broke it. It names the log and quotes none of it.
    pub fn describe(&self, commit: &CommitId) -> [String; 2] {
        let failure = say::fails_on(&self.command, commit.short(), &self.ending, &self.log);
        let cause = match &self.broken_by {
            None => say::never_passed(),
            Some(by) => match &by.issue {
                Some(id) => say::broken_by_issue(by.commit.short(), &by.subject, id),
                None => say::broken_by(by.commit.short(), &by.subject),
            },
        };
        [failure, cause]
    }

    /// An issue may have been reopened, or its check retired, while the commands ran.
    fn still_concerns(&self, context: &Context, issue: &Report) -> bool {
        let commands = Finished::of(context, issue.clone()).commands;
        issue.is_verified() && commands.iter().any(|it| mask(it) == self.command)
    }
}

fn reopen(context: &Context, audited: &Audited) -> Result<Vec<ReportId>> {
    context.write(|transaction| {
        let mut reopened = vec![];
        for broken in &audited.broken {
            let language = context.settings().language;
            let reason = language.speak(|| broken.describe(&audited.commit).join("; "));
            for id in &broken.issues {
                let document = transaction.get(id)?;
                let document = document.filter(|it| broken.still_concerns(context, it.report()));
                let Some(document) = document else { continue };
                document.record.require_writable()?;
                let change = closing::reopen(document.report(), &reason, transaction.turn)?;
                transaction.change(&document, change)?;
                withdraw_solution(transaction, document.report())?;
                reopened.push(id.clone());
            }
        }
        Ok(reopened)
    })
}
