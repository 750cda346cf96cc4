//! `resume`: recovers a seat and its claims, then briefs the actor within a budget.

use crate::{
    context::Context,
    model::{
        Code, Handle, Identity, Report, ReportId, Result, Role, SeatStatus, Status, text::gist,
    },
    query::{attention::Situation, briefing, ready},
    store::{Transaction, heartbeats},
    wording::{self, Suggestion, briefing as say},
    workflow::{ownership, readiness, seats},
};
use schemars::JsonSchema;
use serde::Serialize;

pub const DEFAULT_BUDGET: usize = 4_000;
const LEAST_BUDGET: usize = 100;
/// No item is shorter, which bounds how many a budget can hold.
const LEAST_ITEM_BYTES: usize = 20;

#[derive(Debug, Default, clap::Args, serde::Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Resume {
    /// Take over from this agent id, thread id or issue
    #[arg(long, value_name = "HOLDER")]
    pub takeover: Option<String>,
    /// The most that the briefing may take; default: 4000
    #[arg(long, value_name = "BYTES")]
    pub budget: Option<usize>,
    /// Only brief; write nothing
    #[arg(long)]
    pub peek: bool,
}

impl super::Request for Resume {
    type Outcome = Briefing;

    fn arrive(&self, context: &Context) {
        if !self.peek {
            context.arrive(true);
        }
    }

    fn run(&self, context: &Context) -> Result<Briefing> {
        resume(context, self)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Briefing {
    /// With a final newline it is no longer than the budget.
    pub briefing: String,
    /// How many items did not fit.
    pub omitted: usize,
    /// The handles of the claims that moved to the actor.
    pub recovered: Vec<String>,
}

pub fn resume(context: &Context, request: &Resume) -> Result<Briefing> {
    let budget = request.budget.unwrap_or(DEFAULT_BUDGET);
    if budget < LEAST_BUDGET {
        return Code::BadInput.fail(say::budget_too_small(LEAST_BUDGET), say::raise_budget());
    }
    let takeover = request.takeover.as_deref();
    if takeover.is_some() {
        context.actor.require_stated("take over")?;
    }
    if takeover.is_some() && request.peek {
        return Code::Usage.fail(say::peek_cannot_take_over(), say::leave_one_out());
    }
    let mut recovered = vec![];
    if !request.peek && (!context.actor.is_main() || takeover.is_some()) {
        match context.write(|transaction| recover(context, transaction, takeover)) {
            Err(error) if takeover.is_none() => {
                context.remark(say::seat_not_taken(&error, &error.hint))
            }
            outcome => recovered = outcome?,
        }
    } else if !request.peek {
        context.catch_up();
    }
    if !request.peek {
        super::unblock::lift_overdue(context);
        if context.actor.is_main() {
            super::archive::look_at_work(context, crate::workspace::noticing::Among::Local);
        }
    }
    let view = context.read()?;
    let situation = Situation::read(&view, context.turn(), budget / LEAST_ITEM_BYTES)?;
    let layout = briefing::lay_out(context, &situation, budget - 1)?;
    let is_stale = |role: &&Role| {
        situation
            .inspection
            .seats
            .iter()
            .any(|seat| seat.role == **role && seat.holder().is_some())
    };
    let stale: Vec<Role> = situation
        .unseated()
        .into_keys()
        .filter(is_stale)
        .cloned()
        .collect();
    drop(situation);
    drop(view);
    if context.actor.is_main() && !request.peek {
        mark_rebuilding(context, &stale);
    }
    Ok(Briefing {
        briefing: layout.text,
        omitted: layout.omitted,
        recovered,
    })
}

fn mark_rebuilding(context: &Context, roles: &[Role]) {
    if !context.dry_run {
        heartbeats::prune(
            context.root(),
            context.now(),
            context.settings().stale_after,
        );
    }
    if roles.is_empty() || !context.settings().sees_liveness() {
        return;
    }
    let marked = context.write(|transaction| {
        for role in roles {
            let seat = transaction.seats().iter().find(|seat| seat.role == *role);
            if seat.is_some_and(|seat| transaction.liveness().stale_seat(seat).is_some()) {
                transaction.seat_of(role).status = SeatStatus::Rebuilding;
            }
        }
        Ok(())
    });
    if let Err(error) = marked {
        context.remark(say::seats_not_marked(error));
    }
}

/// Binds the actor to its seat and moves claims to it.
fn recover(
    context: &Context,
    transaction: &mut Transaction<'_>,
    takeover: Option<&str>,
) -> Result<Vec<String>> {
    let turn = transaction.turn;
    let me = &context.actor.identity;
    let named = takeover
        .and_then(|name| transaction.find(&Handle::parse(name).ok()?).ok())
        .map(|document| document.record.report);
    let is_named = |issue: &Report| {
        takeover.is_some_and(|name| issue.worker().answers_to(name))
            || named.as_ref().is_some_and(|named| named.id == issue.id)
    };
    let is_abandoned = |issue: &Report| {
        let history = || {
            transaction
                .get(&issue.id)
                .ok()
                .flatten()
                .map_or(vec![], |document| document.history())
        };
        turn.settings.sees_liveness()
            && me.agent_id.is_some()
            && issue.agent_id == me.agent_id
            && !ownership::is_holder(issue, turn)
            && transaction
                .liveness()
                .stale_claim(issue, transaction.seats(), history)
                .is_some()
    };
    let taken = if takeover.is_some() || me.agent_id.is_some() {
        transaction.taken_issues()?
    } else {
        vec![]
    };
    let claims = taken
        .iter()
        .filter(|issue| issue.is_claimed() && issue.owner == me.role);
    let moving: Vec<(ReportId, Identity)> = claims
        .filter(|issue| is_named(issue) || is_abandoned(issue))
        .map(|issue| (issue.id.clone(), issue.worker()))
        .collect();
    let seated = transaction
        .seats()
        .iter()
        .find(|seat| seat.role == me.role)
        .and_then(|seat| seat.holder());
    let ousts = seated.is_some_and(|holder| {
        takeover.is_some_and(|name| {
            holder.answers_to(name) || moving.iter().any(|(_, old)| holder.is_held_by(old))
        })
    });
    if let Some(name) = takeover
        && moving.is_empty()
        && !ousts
    {
        return Err(nothing_to_take(
            name,
            named
                .as_ref()
                .or(taken.iter().find(|issue| is_named(issue))),
            transaction,
        ));
    }
    if !me.role.is_main() {
        let seat = transaction.seat_of(&me.role).clone();
        let gives_way = ousts || transaction.liveness().stale_seat(&seat).is_some();
        seats::sit(transaction.seat_of(&me.role), turn, |_| gives_way);
    }
    let mut recovered = vec![];
    let origin = context.origin();
    for (id, _) in moving.iter().filter(|(_, old)| old != me) {
        let document = transaction.load(&Handle::latest(id))?;
        let change = ownership::recover(document.report(), &origin, turn)?;
        recovered.push(transaction.change(&document, change)?.report().handle());
    }
    Ok(recovered)
}

fn nothing_to_take(
    name: &str,
    issue: Option<&Report>,
    transaction: &Transaction<'_>,
) -> crate::model::Error {
    let me = &transaction.turn.actor.identity;
    let roles = &transaction.turn.settings.roles;
    match issue {
        Some(issue) if issue.is_claimed() => {
            let assign = Suggestion::to("assign")
                .id(issue.handle())
                .option("to", "ROLE")
                .option("reason", "TEXT")
                .by_role(&Role::MAIN, roles);
            Code::Forbidden.error(
                say::held_by_other_role(&issue.id, issue.worker()),
                say::main_can_move(assign),
            )
        }
        Some(issue) => {
            let may_claim = readiness::is_free(issue)
                && (issue.status == Status::Open || issue.owner == me.role)
                && ready::obstacle(transaction, issue).is_none();
            let hint = if may_claim {
                say::claim_it(Suggestion::to("claim").id(&issue.id).by(me, roles))
            } else {
                wording::workflow::see_where(Suggestion::to("show").id(&issue.id))
            };
            Code::NotFound.error(say::nobody_holds(&issue.id), hint)
        }
        None => Code::NotFound.error(
            say::unknown_holder(&me.role, gist(name, 100)),
            say::name_a_holder(Suggestion::to("seat list")),
        ),
    }
}
