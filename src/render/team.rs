//! The text of the commands about the team and its ledger.

use super::{Look, Present, table};
use crate::{
    commands::{
        init::Initialized,
        resume::Briefing,
        seat::{SeatSet, Seats},
        wait::Woken,
    },
    hosts::setup::SetUp,
    model::text::gist,
    query::seats::SeatState,
    wording::{Suggestion, output as say},
};

impl Present for Initialized {
    fn text(&self, _: &Look<'_>) -> String {
        let files: Vec<&str> = self
            .changed
            .iter()
            .map(|path| {
                if path.ends_with(".gitkeep") {
                    "agent-reports/"
                } else {
                    path
                }
            })
            .fold(vec![], |mut files, path| {
                files.extend((!files.contains(&path)).then_some(path));
                files
            });
        let done = if files.is_empty() {
            say::already_set_up()
        } else {
            say::wrote(files.join(", "))
        };
        let first_issue = || {
            Suggestion::to("new")
                .positional("title", "TITLE")
                .to_string()
        };
        let next = self.next.clone().unwrap_or_else(first_issue);
        format!("{done}\n{}", say::next(next))
    }
}

impl Present for SetUp {
    fn text(&self, _: &Look<'_>) -> String {
        let mut places: Vec<&str> = self
            .changed
            .iter()
            .map(|path| crate::hosts::setup::place_of(path))
            .collect();
        places.dedup();
        let done = match (places.is_empty(), self.removed) {
            (true, _) => say::nothing_to_change(),
            (false, true) => say::removed_from(places.join(", ")),
            (false, false) => say::wrote(places.join(", ")),
        };
        let steps: String = self
            .approvals
            .iter()
            .map(|step| format!("\n- {step}"))
            .collect();
        if steps.is_empty() {
            done
        } else {
            format!("{done}\n{}", say::left_for_you(&steps))
        }
    }
}

impl Present for Briefing {
    fn text(&self, _: &Look<'_>) -> String {
        self.briefing.clone()
    }

    fn remarks(&self) -> Vec<String> {
        self.recovered.iter().map(say::took_over).collect()
    }
}

fn seat_row(SeatState { seat, stale }: &SeatState) -> Vec<String> {
    let status = stale.as_ref().map_or(seat.status.to_string(), |silence| {
        say::stale(seat.status, silence)
    });
    let holder = seat
        .holder()
        .and_then(|holder| holder.name().map(String::from))
        .or(seat.replaced_by.as_ref().map(say::replaced_by));
    vec![
        seat.role.to_string(),
        status,
        gist(holder.as_deref().unwrap_or("-"), 200),
        gist(seat.notes.as_deref().unwrap_or("-"), 200),
    ]
}

impl Present for Seats {
    fn text(&self, look: &Look<'_>) -> String {
        table(self.seats.iter().map(seat_row), look)
    }
}

impl Present for SeatSet {
    fn text(&self, _: &Look<'_>) -> String {
        seat_row(&self.seat).join("  ")
    }
}

impl Present for Woken {
    fn text(&self, _: &Look<'_>) -> String {
        let report = self
            .report
            .iter()
            .map(|report| say::has_status(report.handle(), report.status));
        let events = self
            .history
            .iter()
            .map(|event| format!("  v{} {}: {}", event.version, event.actor, event.gist(400)));
        report
            .chain(events)
            .chain(self.needs.iter().map(ToString::to_string))
            .collect::<Vec<_>>()
            .join("\n")
    }
}
