//! `report resolve`: closes the issue and writes its solution.

use crate::{
    commands::{Request, Written, runs::Runs, unblock, written::apply},
    context::Context,
    format::{record::Document, verdict::Outcome},
    git::head::Checkout,
    model::{
        Action, Code, Handle, Kind, Line, Object, Report, Result, Script, Text, credentials::mask,
    },
    query::ready,
    store::{Transaction, repository::Repository},
    wording::{self, Suggestion, commands as say},
    workflow::{
        Change,
        closing::{self, Resolution},
        evidence, proof,
    },
    workspace::{
        attachments,
        changes::{self, Changes},
        grading, judging, leftovers,
        recording::Recording,
        tampering, worktree,
    },
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashSet;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    #[arg(value_name = "ID@V", help = super::VERSIONED)]
    pub id: Handle,
    /// What changed
    #[arg(long, value_name = "TEXT")]
    pub result: Text,
    /// What you checked and saw
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub evidence: Vec<Text>,
    #[command(flatten)]
    #[serde(skip)]
    pub runs: Runs,
    /// Why there can be no evidence
    #[arg(long, value_name = "WHY")]
    pub unverifiable: Option<Text>,
    /// The root cause
    #[arg(long, value_name = "TEXT")]
    pub cause: Option<Text>,
    /// A changed file; default: what git shows, within the scope
    #[arg(long, value_name = "PATH")]
    pub changed: Option<Vec<Line>>,
    /// What could still go wrong
    #[arg(long, value_name = "TEXT")]
    pub risk: Option<Text>,
    /// Your git worktree, if you have one of your own
    #[arg(skip)]
    pub worktree: Option<String>,
}

impl Request for Resolve {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let handle = &self.id;
        let mut offer = self.runs.with(&self.evidence);
        let captures = offer.runs_commands() || !self.runs.attach.is_empty();
        if self.unverifiable.is_some() && (captures || !offer.written.is_empty()) {
            return Code::Usage.fail(say::unverifiable_with_evidence(), say::leave_one_out());
        }
        let mut proof = offer.given();
        let mut changed = context.project_paths(self.changed.as_deref().unwrap_or_default());
        let repository = context.repository();
        let mut recording = None;
        let mut there = context.clone();
        if captures || repository.is_some() {
            // Refuse what can be refused before anything slow is run.
            let document = context.load_before_write(handle)?;
            if let Err(refusal) = closing::may_resolve(document.report(), context.turn()) {
                return Err(ready::explain(&context.read()?, refusal));
            }
            offer.attached = attachments::keep(context, &document.report().id, &self.runs.attach)?;
            proof = offer.given();
            if let Some(repository) = &repository {
                recording = self.record(context, repository, &document)?;
            }
            if let Some(recording) = &recording {
                there = there.in_checkout(recording.changes.checkout.clone());
                offer.state = Some(recording.changes.state.clone());
            }
            if !self.runs.is_unattended {
                let top = recording.as_ref().map(|it| &*it.changes.checkout.top);
                tampering::require_same_checks(context, &document, top)?;
            }
            let issue = document.report();
            let work = recording.as_ref().and_then(|it| it.work.as_ref());
            match recording.as_ref().zip(repository.as_ref()) {
                Some((recording, repository)) if self.runs.is_unattended => {
                    let commands: Vec<&str> = offer.run.iter().map(Script::as_given).collect();
                    evidence::require_checks_among(issue, &commands, context.turn())?;
                    proof.captured =
                        judging::afresh(context, repository, issue, recording, &commands)?;
                    if work.is_none() && proof::needs_change(issue) {
                        let error = Code::Forbidden.error(wording::proof::needs_a_change(), "");
                        return Err(leftovers::with_what_was_left(&recording.changes, error));
                    }
                }
                _ if offer.runs_commands() => proof = offer.prove(&there, issue, true)?,
                _ => {}
            }
            if offer.runs_commands() {
                proof.grade = grading::grade(context, issue, work, self.runs.recall());
            }
        }
        let recorded = recording.as_ref().zip(repository.as_ref());
        if let Some((recording, repository)) = recorded {
            let named: HashSet<String> = changed.iter().cloned().collect();
            let files = recording.files(repository).into_iter();
            changed.extend(files.filter(|path| !named.contains(path)));
        }
        let resolution = Resolution {
            result: &self.result,
            proof: &proof,
            unverifiable: self.unverifiable.as_deref(),
            cause: self.cause.as_deref(),
            changed: &changed,
            work: recording
                .as_ref()
                .and_then(|recording| recording.work.as_ref()),
            landed: recorded.and_then(|(recording, repository)| recording.landed(repository)),
            risk: self.risk.as_deref(),
        };
        let origin = there.branch();
        let written = context.write(|transaction| {
            let document = transaction.load_versioned(handle)?;
            let (issue, turn) = (document.report(), transaction.turn);
            let earlier =
                solution_of(transaction, issue).or_else(|| undone_solution(transaction, issue));
            let blank = || {
                Report::new(
                    transaction.free_id(&issue.id.with_kind(Kind::Solution)),
                    Kind::Solution,
                    mask(&issue.title).into(),
                    turn.actor.role().clone(),
                )
            };
            let start = earlier
                .as_ref()
                .map_or_else(blank, |earlier| earlier.report().clone());
            let change = Change {
                object: Object::Origin(origin.clone()),
                ..closing::resolve(issue, &resolution, &start.id, turn)
                    .map_err(|refusal| ready::explain(transaction, refusal))?
            };
            let solution = closing::solution(&start, &change.report, &resolution, turn)?;
            let solution = match &earlier {
                Some(earlier) => transaction.change(earlier, solution)?,
                None => transaction.create(solution, "")?,
            };
            let mut written = apply(context, transaction, &document, change)?;
            written.unblocked = unblock::lift(transaction, &written.report)?;
            written.solution = Some(context.entry(solution.record));
            let artifacts = written
                .solution
                .iter()
                .map(|solution| solution.path.clone())
                .chain(changed.iter().cloned())
                .collect();
            if let Some((recording, repository)) = &recorded {
                recording.anchor(context, repository, issue)?;
            }
            Ok(written.concluding(Outcome::Pass, artifacts, &self.result))
        })?;
        if let Some((recording, repository)) = recorded {
            let remarks = recording.changes.remarks(repository, &written.report);
            remarks
                .into_iter()
                .for_each(|remark| context.remark(remark));
            recording.keep(context, repository, &written.report)?;
        }
        Ok(written)
    }
}

impl Resolve {
    fn record(
        &self,
        context: &Context,
        repository: &Repository<'_>,
        document: &Document,
    ) -> Result<Option<Recording>> {
        let issue = document.report();
        let checkout = match &self.worktree {
            Some(folder) => Some(named_worktree(context, repository, folder)?),
            None => changes::checkout_of(context, repository, &issue.id),
        };
        let Some(checkout) = checkout else {
            return Ok(None);
        };
        worktree::forget_visit(context, repository, &issue.id)?;
        let is_main = checkout.top == repository.main.top;
        let was_started = repository
            .workplace(&issue.id)
            .is_some_and(|it| it.started.is_some());
        if is_main && was_started && self.changed.is_none() {
            let start = Suggestion::to("start")
                .id(&issue.id)
                .by(&context.actor.identity, &context.settings().roles);
            let message = wording::workspace::worktree_is_gone(&issue.id);
            return Code::Git.fail(message, wording::workspace::start_or_name(start));
        }
        if self.worktree.is_none() && !context.cwd.starts_with(&checkout.top) {
            context.remark(wording::workspace::recorded_from(checkout.top.display()));
        }
        let named = self
            .changed
            .as_deref()
            .map(|paths| context.project_paths(paths));
        let changes = match Changes::find(context, repository, checkout, document, named.as_deref())
        {
            Err(error) if is_main && error.code == Code::Git => {
                context.remark(say::no_changed_files(error));
                return Ok(None);
            }
            found => found?,
        };
        changes.require_whole(repository, issue)?;
        changes.record(context, repository, issue).map(Some)
    }
}

fn named_worktree(
    context: &Context,
    repository: &Repository<'_>,
    folder: &str,
) -> Result<Checkout> {
    let path = context.cwd.join(folder).canonicalize().unwrap_or_default();
    let found = path
        .ancestors()
        .find_map(|top| repository.main.worktree_at(top));
    found.ok_or_else(|| {
        let message = wording::workspace::no_such_worktree(folder);
        Code::BadInput.error(message, wording::workspace::name_a_worktree())
    })
}

/// The issue's solution, if it has one that can be written.
pub(crate) fn solution_of(transaction: &Transaction<'_>, issue: &Report) -> Option<Document> {
    let solution = transaction.follow(issue.solution_report.as_ref()?).ok()??;
    (solution.report().kind == Kind::Solution && solution.record.require_writable().is_ok())
        .then_some(solution)
}

/// The solution that an undone resolving left behind.
fn undone_solution(transaction: &Transaction<'_>, issue: &Report) -> Option<Document> {
    let solution = transaction
        .get(&issue.id.with_kind(Kind::Solution))
        .ok()??;
    let was_undone = solution
        .history()
        .last()
        .is_some_and(|event| event.action == Action::Undid);
    (was_undone && solution.report().depends_on.contains(&issue.id)).then_some(solution)
}
