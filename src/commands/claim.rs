//! `report claim` and `report release`.

use crate::{
    commands::{Written, written::apply},
    context::Context,
    format::record::Document,
    model::{Code, Handle, Report, Result, Status, Text, text::counted},
    query::ready::Readiness,
    store::Transaction,
    workflow::{ownership, readiness},
};

const REASONS_SHOWN: usize = 5;

/// Claims the named issue, or with `None` the next one that is ready for the actor.
pub fn claim(context: &Context, handle: Option<&Handle>, anyway: Option<&Text>) -> Result<Written> {
    context.actor.require_stated("claim")?;
    let origin = context.origin();
    context.write(|transaction| {
        let named = handle.map(|handle| transaction.load(handle)).transpose()?;
        // For a named issue, another claim matters only if their scopes meet or its worker has no name.
        let issues = match &named {
            None => transaction.active_issues()?,
            Some(named) if named.report().scope.is_empty() && context.actor.identity.agent_id.is_some() => vec![],
            Some(_) => transaction.taken_issues()?,
        };
        let readiness = Readiness::new(transaction, issues.iter());
        let document = named.map_or_else(|| next(transaction, issues.iter().collect(), &readiness), Ok)?;
        let (issue, turn) = (document.report(), transaction.turn);
        let change =
            ownership::claim(issue, readiness.obstacle(issue).as_ref(), anyway.map(|why| &**why), &origin, turn)?;
        let twin = issues.iter().find(|other| other.agent_id.is_none() && ownership::is_holder(other, turn));
        if let Some(twin) = twin.filter(|_| turn.actor.identity.agent_id.is_none()) {
            context.remark(format!(
                "teamctl cannot tell you from the holder of {}; workers that share a role each need --agent NAME",
                twin.id
            ));
        }
        drop(readiness);
        apply(context, transaction, &document, change)
    })
}

fn next(
    transaction: &Transaction<'_>,
    mut issues: Vec<&Report>,
    readiness: &Readiness<'_>,
) -> Result<Document> {
    let role = transaction.turn.actor.role();
    issues.sort_unstable_by_key(|issue| issue.urgency());
    let ready = issues
        .iter()
        .filter(|issue| readiness::is_for(issue, role) && readiness.is_ready(issue));
    if let Some(document) = ready
        .into_iter()
        .find_map(|issue| transaction.load(&Handle::latest(&issue.id)).ok())
    {
        return Ok(document);
    }
    issues.sort_by_key(|issue| !(readiness::is_free(issue) && readiness::is_for(issue, role)));
    let mut message = format!("nothing is ready for {role}");
    for issue in issues.iter().take(REASONS_SHOWN) {
        let why = match (
            transaction.load(&Handle::latest(&issue.id)),
            readiness.obstacle(issue),
        ) {
            _ if issue.status == Status::Blocked => "it is blocked".into(),
            _ if issue.is_claimed() => format!("it is held by {}", issue.worker()),
            _ if !readiness::is_for(issue, role) && issue.status != Status::Open => {
                format!("it is for {}", issue.owner)
            }
            _ if !readiness::is_for(issue, role) => {
                format!(
                    "it is for {}",
                    issue.suggested_owner.as_ref().unwrap_or(role)
                )
            }
            (Err(error), _) => format!("{error}; {}", error.hint),
            (_, obstacle) => obstacle.map_or_else(String::new, |obstacle| obstacle.to_string()),
        };
        message += &format!("\n  {}: {why}", issue.id);
    }
    match issues.len() {
        0 => message += ": there is no active issue",
        count if count > REASONS_SHOWN => {
            message += &format!(
                "\n  and {}: teamctl report list",
                counted(count - REASONS_SHOWN, "more issue")
            )
        }
        _ => {}
    }
    Code::NothingReady.fail(
        message,
        format!(
            "sleep until there is work: teamctl wait --as {}",
            transaction.turn.settings.roles.short(role)
        ),
    )
}

pub fn release(context: &Context, handle: &Handle) -> Result<Written> {
    context.write(|transaction| {
        let document = transaction.load_versioned(handle)?;
        let change = ownership::release(document.report(), transaction.turn)?;
        apply(context, transaction, &document, change)
    })
}
