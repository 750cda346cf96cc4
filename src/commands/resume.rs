//! `resume`: recovers a seat and its claims, then briefs the actor within a budget.

use crate::{
    context::Context,
    model::{
        Code, Handle, Identity, Report, ReportId, Result, Role, SeatStatus, Status,
        text::{counted, gist, visible},
    },
    query::attention::{Group, Item, Situation, Topic},
    store::{Transaction, beats},
    workflow::{ownership, seats},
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
        return Code::BadInput.fail(
            format!("a briefing needs at least {LEAST_BUDGET} bytes"),
            "raise --budget",
        );
    }
    let takeover = request.takeover.as_deref();
    if takeover.is_some() {
        context.actor.require_stated("take over")?;
    }
    if takeover.is_some() && request.peek {
        return Code::Usage.fail(
            "--peek writes nothing, so it cannot take over",
            "leave one of them out",
        );
    }
    let mut recovered = vec![];
    if !request.peek && (!context.actor.is_main() || takeover.is_some()) {
        match context.write(|transaction| recover(context, transaction, takeover)) {
            Err(error) if takeover.is_none() => {
                context.remark(format!("the seat was not taken: {error}; {}", error.hint))
            }
            outcome => recovered = outcome?,
        }
    } else if !request.peek {
        context.catch_up();
    }
    let view = context.read()?;
    let situation = Situation::read(&view, context.turn(), budget / LEAST_ITEM_BYTES)?;
    let (briefing, omitted) = fit(
        &heading(context, &situation),
        &situation.groups()?,
        budget - 1,
    );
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
        briefing,
        omitted,
        recovered,
    })
}

fn mark_rebuilding(context: &Context, roles: &[Role]) {
    if !context.dry_run {
        beats::prune(
            context.root(),
            context.now(),
            context.settings().stale_after,
        );
    }
    if roles.is_empty() || !context.settings().sees_liveness() {
        return;
    }
    let marked = context.write(|transaction| {
        for index in 0..transaction.seats.len() {
            let seat = &transaction.seats[index];
            if roles.contains(&seat.role) && transaction.liveness().stale_seat(seat).is_some() {
                transaction.seats[index].status = SeatStatus::Rebuilding;
            }
        }
        Ok(())
    });
    if let Err(error) = marked {
        context.remark(format!("stale seats were not marked: {error}"));
    }
}

/// Binds the actor to its seat and moves claims to it.
fn recover(
    context: &Context,
    transaction: &mut Transaction<'_>,
    takeover: Option<&str>,
) -> Result<Vec<String>> {
    let (turn, me) = (transaction.turn, &context.actor.identity);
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
                .stale_claim(issue, &transaction.seats, history)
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
        .seats
        .iter()
        .find(|seat| seat.role == me.role)
        .and_then(|seat| seat.holder());
    let ousts = seated.is_some_and(|holder| {
        takeover.is_some_and(|name| {
            holder.answers_to(name) || moving.iter().any(|(_, old)| holder.is_held_by(old))
        })
    });
    if let Some(name) = takeover.filter(|_| moving.is_empty() && !ousts) {
        return Err(nothing_to_take(
            name,
            named
                .as_ref()
                .or(taken.iter().find(|issue| is_named(issue))),
            context,
        ));
    }
    if !me.role.is_main() {
        let mut all = std::mem::take(&mut transaction.seats);
        seats::sit(seats::seat_of(&mut all, &me.role, turn.now), turn, |seat| {
            ousts || transaction.liveness().stale_seat(seat).is_some()
        });
        transaction.seats = all;
    }
    let (mut recovered, origin) = (vec![], context.origin());
    for (id, _) in moving.iter().filter(|(_, old)| old != me) {
        let document = transaction.load(&Handle::latest(id))?;
        let change = ownership::recover(document.report(), &origin, turn)?;
        recovered.push(transaction.change(&document, change)?.report().handle());
    }
    Ok(recovered)
}

fn nothing_to_take(name: &str, issue: Option<&Report>, context: &Context) -> crate::model::Error {
    let role = context.actor.role();
    match issue {
        Some(issue) if issue.is_claimed() => Code::Forbidden.error(
            format!("{} is held by {}, and a takeover stays within one role", issue.id, issue.worker()),
            format!(
                "Main Thread can move it: teamctl report assign {} --to ROLE --reason TEXT --as main",
                issue.handle()
            ),
        ),
        Some(issue) => Code::NotFound.error(
            format!("nobody holds {}", issue.id),
            format!("claim it: teamctl report claim {} {}", issue.id, context.flags()),
        ),
        None => Code::NotFound.error(
            format!("no {role} is known as {}", gist(name, 100)),
            "name an agent id, a thread id or an issue; see `teamctl seat list`",
        ),
    }
}

fn heading(context: &Context, situation: &Situation<'_>) -> String {
    let (me, issues) = (&context.actor.identity, situation.issues());
    if me.role.is_main() {
        let count = |status: Status| issues.iter().filter(|issue| issue.status == status).count();
        let (open, assigned, blocked) = (
            count(Status::Open),
            count(Status::Assigned),
            count(Status::Blocked),
        );
        let errors = situation
            .inspection
            .findings
            .iter()
            .filter(|finding| finding.severity == crate::check::Severity::Error)
            .count();
        let is_older = situation
            .inspection
            .findings
            .iter()
            .any(|finding| finding.rule == "older-active-file");
        let remedy = if is_older {
            "first: teamctl migrate"
        } else {
            "teamctl validate"
        };
        let drift = if errors == 0 {
            String::new()
        } else {
            format!("; {} ({remedy})", counted(errors, "error"))
        };
        return format!(
            "Main Thread: {open} open, {assigned} assigned, {blocked} blocked, {} to verify{drift}.",
            situation.awaiting.len()
        );
    }
    let seat = situation
        .inspection
        .seats
        .iter()
        .find(|seat| seat.role == me.role);
    let seat = match seat
        .and_then(|seat| Some((seat.holder()?, situation.liveness.stale_seat(seat))))
    {
        Some((holder, _)) if holder.is_held_by(me) => "The seat is yours.".into(),
        Some((holder, None)) if holder.agent_id.is_some() && holder.agent_id == me.agent_id => {
            let name =
                crate::model::text::shell_word(holder.thread_id.as_deref().unwrap_or_default());
            format!(
                "Your earlier thread still has the seat; if it has ended: teamctl resume {} --takeover {name}",
                context.flags()
            )
        }
        Some((holder, None)) => {
            format!(
                "The seat stays with {}; you can work beside it.",
                holder.name().unwrap_or_default()
            )
        }
        _ => format!("The seat is free: teamctl resume {}", context.flags()),
    };
    let definition = context.settings().roles.definition(&me.role);
    let duty = definition
        .filter(|role| !role.duty().is_empty())
        .map(|role| format!(" ({})", gist(&role.duty(), 200)))
        .unwrap_or_default();
    let files = definition
        .filter(|role| !role.context.is_empty())
        .map(|role| format!("\nRead first: {}", role.context.join(", ")))
        .unwrap_or_default();
    format!("You are {}{duty}. {seat}{files}", me.role)
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Decisions => "Decisions for a person",
            Self::Yours => "Your claims",
            Self::Recovery => "To recover",
            Self::Verification => "To verify",
            Self::Ready => "Ready to claim",
            Self::Active => "Active issues",
            Self::Risks => "Open risks of the last round",
            Self::Drift => "Drift",
        }
    }
}

impl std::fmt::Display for Item {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "- {}", self.text.replace('\n', " "))?;
        self.command
            .iter()
            .try_for_each(|command| write!(f, "\n  {command}"))
    }
}

/// The longest run of top-ranked items that fits, and how many that leaves out.
fn fit(heading: &str, groups: &[Group], budget: usize) -> (String, usize) {
    let total: usize = groups.iter().map(|group| group.total).sum();
    let render = |mut room: usize| {
        let (mut text, mut left_out) = (heading.to_owned(), vec![]);
        for group in groups {
            let shown = room.min(group.items.len());
            room -= shown;
            if shown > 0 {
                text += &format!("\n{}:", group.topic.title());
                group.items[..shown]
                    .iter()
                    .for_each(|item| text += &format!("\n{item}"));
            }
            left_out.extend(
                (shown < group.total)
                    .then(|| format!("{} {} ({})", group.total - shown, group.topic, group.list)),
            );
        }
        if !left_out.is_empty() {
            text += &format!("\nNot shown: {}", left_out.join(", "));
        } else if groups.is_empty() {
            text += "\nNothing is waiting. File what you find: teamctl report new TITLE";
        } else if groups
            .iter()
            .flat_map(|group| &group.items)
            .all(|item| item.command.is_none())
        {
            text += "\nRead one: teamctl report show ID. Take one: teamctl report claim --next --as ROLE";
        }
        visible(&text).into_owned()
    };
    let available: usize = groups.iter().map(|group| group.items.len()).sum();
    let counts: Vec<usize> = (0..available).collect();
    // Showing everything needs no closing count, so it can fit where one item fewer does not.
    let shown = if render(available).len() <= budget {
        Some(available)
    } else {
        counts
            .partition_point(|count| render(*count).len() <= budget)
            .checked_sub(1)
    };
    match shown {
        Some(shown) => (render(shown), total - shown),
        None => {
            let rest = format!("\nNot shown: {total} (teamctl report list)");
            (gist(&visible(heading), budget - rest.len()) + &rest, total)
        }
    }
}
