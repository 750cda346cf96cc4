//! Lays a [`Situation`] out as a briefing that fits a budget.

use crate::{
    check::Severity,
    context::Context,
    model::{
        Result, Status,
        text::{gist, visible},
    },
    query::attention::{Group, Item, Situation, Topic},
    wording::{Suggestion, briefing as say, model::errors},
};
use std::fmt;

pub struct Layout {
    pub text: String,
    /// How many items did not fit.
    pub omitted: usize,
}

/// The text is at most `budget` bytes.
pub fn lay_out(context: &Context, situation: &Situation<'_>, budget: usize) -> Result<Layout> {
    let heading = if context.actor.is_main() {
        main_heading(situation)
    } else {
        worker_heading(context, situation)
    };
    Ok(fit(&heading, &situation.groups()?, budget))
}

fn main_heading(situation: &Situation<'_>) -> String {
    let issues = situation.issues();
    let [open, assigned, blocked] = [Status::Open, Status::Assigned, Status::Blocked]
        .map(|status| issues.iter().filter(|issue| issue.status == status).count());
    let waiting = situation.awaiting.records.len();
    let findings = || situation.inspection.findings.iter();
    let count = situation.awaiting.unreadable.len()
        + findings()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
    if count == 0 {
        return say::main_heading(open, assigned, blocked, waiting);
    }
    let remedy = if findings().any(|finding| finding.rule == "older-active-file") {
        say::first(Suggestion::to("migrate"))
    } else {
        Suggestion::to("validate").to_string()
    };
    say::main_heading_with_errors(open, assigned, blocked, waiting, errors(count), remedy)
}

fn worker_heading(context: &Context, situation: &Situation<'_>) -> String {
    let me = &context.actor.identity;
    let roles = &context.settings().roles;
    let resume = Suggestion::to("resume").by(me, roles);
    let seats = &situation.inspection.seats;
    let seat = seats
        .iter()
        .find(|seat| seat.role == me.role)
        .and_then(|seat| Some((seat.holder()?, situation.liveness.stale_seat(seat))));
    let seat = match seat {
        Some((holder, _)) if holder.is_held_by(me) => say::seat_is_yours(),
        Some((holder, None)) if holder.agent_id.is_some() && holder.agent_id == me.agent_id => {
            let thread = holder.thread_id.unwrap_or_default();
            say::seat_is_earlier_threads(resume.option("takeover", thread))
        }
        Some((holder, None)) => say::seat_stays(holder.name().unwrap_or_default()),
        _ => say::seat_is_free(resume),
    };
    let definition = roles.definition(&me.role);
    let mut heading = match definition.filter(|role| !role.duty().is_empty()) {
        Some(role) => say::you_are_with_duty(&me.role, gist(&role.duty(), 200), seat),
        None => say::you_are(&me.role, seat),
    };
    if let Some(role) = definition.filter(|role| !role.context.is_empty()) {
        heading += &format!("\n{}", say::read_first(role.context.join(", ")));
    }
    heading
}

impl Topic {
    pub fn title(self) -> String {
        match self {
            Self::Decisions => say::decisions(),
            Self::Yours => say::yours(),
            Self::Recovery => say::recovery(),
            Self::Verification => say::verification(),
            Self::Landing => say::landing(),
            Self::Ready => say::ready(),
            Self::Active => say::active(),
            Self::Risks => say::risks(),
            Self::Drift => say::drift(),
        }
    }

    fn left_out(self, count: usize, list: &str) -> String {
        match self {
            Self::Decisions => say::more_decisions(count, list),
            Self::Yours => say::more_yours(count, list),
            Self::Recovery => say::more_recovery(count, list),
            Self::Verification => say::more_verification(count, list),
            Self::Landing => say::more_landing(count, list),
            Self::Ready => say::more_ready(count, list),
            Self::Active => say::more_active(count, list),
            Self::Risks => say::more_risks(count, list),
            Self::Drift => say::more_drift(count, list),
        }
    }
}

impl Item {
    /// With only the first `depth` of its details.
    fn shown(&self, depth: usize) -> String {
        let mut text = format!("- {}", self.text.replace('\n', " "));
        for line in self.details.iter().take(depth).chain(&self.command) {
            text += &format!("\n  {line}");
        }
        text
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown(usize::MAX))
    }
}

impl Group {
    /// The most details that one item has.
    fn depth(&self) -> usize {
        let depths = self.items.iter().map(|item| item.details.len());
        depths.max().unwrap_or(0)
    }
}

/// The briefing with its first `room` parts. Group by group, a part is an item or, once all of those
/// are in, one more detail of each.
fn render(heading: &str, groups: &[Group], mut room: usize) -> Layout {
    let mut lines = vec![heading.to_owned()];
    let mut left_out = vec![];
    let mut omitted = 0;
    for group in groups {
        let shown = room.min(group.items.len());
        let depth = (room - shown).min(group.depth());
        room -= shown + depth;
        if shown > 0 {
            lines.push(say::titled(group.topic.title()));
            lines.extend(group.items[..shown].iter().map(|item| item.shown(depth)));
        }
        if shown < group.total {
            omitted += group.total - shown;
            left_out.push(group.topic.left_out(group.total - shown, &group.list));
        }
    }
    let mut items = groups.iter().flat_map(|group| &group.items);
    if !left_out.is_empty() {
        lines.push(say::not_shown(left_out.join(", ")));
    } else if groups.is_empty() {
        let new = Suggestion::to("new").positional("title", "TITLE");
        lines.push(say::nothing_waits(new));
    } else if items.all(|item| item.command.is_none()) {
        let claim = Suggestion::to("claim").flag("next").option("as", "ROLE");
        lines.push(say::read_or_take(Suggestion::to("show").id("ID"), claim));
    }
    let text = visible(&lines.join("\n")).into_owned();
    Layout { text, omitted }
}

/// The longest run of top-ranked parts that fits.
fn fit(heading: &str, groups: &[Group], budget: usize) -> Layout {
    // Showing everything needs no closing count, so it can fit where one item fewer does not.
    let whole = render(heading, groups, usize::MAX);
    if whole.text.len() <= budget {
        return whole;
    }
    let parts = groups.iter().map(|group| group.items.len() + group.depth());
    let rooms: Vec<usize> = (0..parts.sum()).collect();
    let too_many =
        rooms.partition_point(|room| render(heading, groups, *room).text.len() <= budget);
    if let Some(room) = too_many.checked_sub(1) {
        return render(heading, groups, room);
    }
    let omitted = groups.iter().map(|group| group.total).sum();
    let rest = say::not_shown(format!("{omitted} ({})", Suggestion::to("list")));
    let start = gist(&visible(heading), budget.saturating_sub(rest.len() + 1));
    let text = format!("{start}\n{rest}");
    Layout { text, omitted }
}
