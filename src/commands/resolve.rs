//! `report resolve`: closes the issue and writes its solution.

use crate::{
    commands::{Written, block, written::apply},
    context::Context,
    format::{record::Document, verdict::Outcome},
    model::{Action, Code, Handle, Kind, Line, Report, Result, Text, credentials::mask},
    store::Transaction,
    workflow::{
        Change,
        closing::{self, Resolution},
        scope::Scope,
    },
    workspace::{capture::Offer, scope},
};

#[derive(Debug)]
pub struct Resolve {
    pub handle: Handle,
    pub result: Text,
    pub offer: Offer,
    pub unverifiable: Option<Text>,
    pub cause: Option<Text>,
    /// With `None`, git is asked.
    pub changed: Option<Vec<Line>>,
    pub risk: Option<Text>,
}

pub fn resolve(context: &Context, request: &Resolve) -> Result<Written> {
    let Resolve { handle, offer, .. } = request;
    if request.unverifiable.is_some() && (offer.runs_commands() || !offer.written.is_empty()) {
        return Code::Usage.fail(
            "work is either unverifiable or has evidence",
            "leave out --unverifiable, or the evidence",
        );
    }
    let (mut proof, mut changed) = (
        offer.given(),
        context.project_paths(request.changed.as_deref().unwrap_or_default()),
    );
    let asks_git = request.changed.is_none() && context.location.checkout.is_some();
    if offer.runs_commands() || asks_git {
        // Refuse what can be refused before anything slow is run.
        let document = context.load_before_write(handle)?;
        closing::may_resolve(document.report(), context.turn())?;
        if asks_git {
            changed = changed_in_scope(context, &document);
        }
        if offer.runs_commands() {
            proof = offer.prove(context, document.report(), true)?;
        }
    }
    let resolution = Resolution {
        result: &request.result,
        proof: &proof,
        unverifiable: request.unverifiable.as_deref(),
        cause: request.cause.as_deref(),
        changed: &changed,
        risk: request.risk.as_deref(),
    };
    let origin = context.branch();
    context.write(|transaction| {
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
            object: origin.to_string(),
            ..closing::resolve(issue, &resolution, &start.id, turn)?
        };
        let solution = closing::solution(&start, &change.report, &resolution, turn)?;
        let solution = match &earlier {
            Some(earlier) => transaction.change(earlier, solution)?,
            None => transaction.create(solution, "")?,
        };
        let mut written = apply(context, transaction, &document, change)?;
        written.unblocked = block::lift(transaction, &written.report)?;
        written.solution = Some(context.entry(solution.record));
        let artifacts = written
            .solution
            .iter()
            .map(|solution| solution.path.clone())
            .chain(changed.iter().cloned())
            .collect();
        Ok(written.concluding(Outcome::Pass, artifacts, &request.result))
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

fn changed_in_scope(context: &Context, document: &Document) -> Vec<String> {
    let mut changed = scope::changed_files(context, document).unwrap_or_else(|error| {
        context.remark(format!("no changed files are recorded, because {error}"));
        vec![]
    });
    let globs = &document.report().scope;
    if !globs.is_empty() {
        let scope = Scope::new(globs);
        changed.retain(|path| scope.covers(path));
    }
    changed
}
