//! `claim`: makes the actor the one holder of an issue.

use super::{Request, Written, written::apply};
use crate::{
    context::Context,
    format::record::Document,
    model::{Code, Handle, Origin, Report, Result, Status, Text},
    query::ready::{Place, Readiness},
    store::Transaction,
    wording::{self, Suggestion, commands as say},
    workflow::{ownership, readiness},
    workspace::baseline,
};
use schemars::JsonSchema;
use serde::Deserialize;

const REASONS_SHOWN: usize = 5;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(group = clap::ArgGroup::new("which").args(["id", "next"]).required(true))]
pub struct Claim {
    #[arg(help = super::ID)]
    pub id: Option<Handle>,
    /// The most urgent ready issue for your role
    #[arg(long)]
    pub next: bool,
    /// Claim it although it is not ready
    #[arg(long, value_name = "REASON", conflicts_with = "next")]
    pub anyway: Option<Text>,
    /// Print its brief too
    #[arg(long)]
    pub brief: bool,
}

impl Claim {
    pub fn of(id: Handle) -> Self {
        Self {
            id: Some(id),
            ..Self::default()
        }
    }
}

impl Request for Claim {
    type Outcome = Written;

    fn run(&self, context: &Context) -> Result<Written> {
        let mut written = self.take(context, Place::Checkout)?;
        written.worktree = context
            .repository()
            .and_then(|it| it.started_in(&written.report.id));
        Ok(if self.brief && !context.dry_run {
            written.with_brief(context)
        } else {
            written
        })
    }
}

impl Claim {
    /// Claims for work that will be done in `place`.
    pub(crate) fn take(&self, context: &Context, place: Place<'_>) -> Result<Written> {
        context.actor.require_stated("claim")?;
        let origin = |issue: &Report| match (place, context.repository()) {
            (Place::Worktree(commit), Some(repository)) => Origin {
                branch: Some(repository.branch_for(&issue.id)),
                commit: Some(commit.to_string()),
            },
            _ => context.origin(),
        };
        let is_anonymous = context.actor.identity.agent_id.is_none();
        let (before, written) = context.write(|transaction| {
            let named = self
                .id
                .as_ref()
                .map(|id| transaction.load(id))
                .transpose()?;
            // For a named issue, another claim matters only if their scopes meet or its worker has no name.
            let issues = match &named {
                None => transaction.active_issues()?,
                Some(named) if named.report().scope.is_empty() && !is_anonymous => vec![],
                Some(_) => transaction.taken_issues()?,
            };
            let readiness = Readiness::new(transaction, issues.iter()).at(place);
            let document = named.map_or_else(
                || next(transaction, issues.iter().collect(), &readiness),
                Ok,
            )?;
            let turn = transaction.turn;
            let obstacle = readiness.obstacle(document.report());
            drop(readiness);
            let change = ownership::claim(
                document.report(),
                obstacle.as_ref(),
                self.anyway.as_deref(),
                &origin(document.report()),
                turn,
            )?;
            let is_twin = |other: &&Report| {
                is_anonymous && other.agent_id.is_none() && ownership::is_holder(other, turn)
            };
            if let Some(twin) = issues.iter().find(is_twin) {
                context.remark(say::holder_alike(&twin.id));
            }
            let written = apply(context, transaction, &document, change)?;
            Ok((document.record.report, written))
        })?;
        // Where git cannot say what is there, `resolve` cannot record work either, and says so.
        if matches!(place, Place::Checkout) && !context.dry_run {
            let _ = baseline::note_claim(context, &before);
        }
        Ok(written)
    }
}

fn next(
    transaction: &Transaction<'_>,
    mut issues: Vec<&Report>,
    readiness: &Readiness<'_>,
) -> Result<Document> {
    let role = transaction.turn.actor.role();
    let load = |issue: &Report| transaction.load(&Handle::latest(&issue.id));
    issues.sort_unstable_by_key(|issue| issue.urgency());
    let mut ready = issues
        .iter()
        .filter(|issue| readiness::is_for(issue, role) && readiness.is_ready(issue));
    if let Some(document) = ready.find_map(|issue| load(issue).ok()) {
        return Ok(document);
    }
    issues.sort_by_key(|issue| !(readiness::is_free(issue) && readiness::is_for(issue, role)));
    let mut message = if issues.is_empty() {
        say::nothing_active(role)
    } else {
        say::nothing_ready(role)
    };
    for issue in issues.iter().take(REASONS_SHOWN) {
        let why = match (load(issue), readiness.obstacle(issue)) {
            _ if issue.status == Status::Blocked => say::it_is_blocked(),
            _ if issue.is_claimed() => say::it_is_held(issue.worker()),
            _ if !readiness::is_for(issue, role) && issue.status != Status::Open => {
                say::it_is_for(&issue.owner)
            }
            _ if !readiness::is_for(issue, role) => {
                say::it_is_for(issue.suggested_owner.as_ref().unwrap_or(role))
            }
            (Err(error), _) => wording::model::with_hint(&error, &error.hint),
            (_, obstacle) => obstacle.map_or_else(String::new, |obstacle| obstacle.to_string()),
        };
        message += &format!("\n  {}: {why}", issue.id);
    }
    if issues.len() > REASONS_SHOWN {
        let more = say::more_issues(issues.len() - REASONS_SHOWN);
        message += &format!("\n  {}", say::and_more(more, Suggestion::to("list")));
    }
    let wait = Suggestion::to("wait").by_role(role, &transaction.turn.settings.roles);
    Code::NothingReady.fail(message, say::sleep_until_work(wait))
}
