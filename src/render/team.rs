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
            "the ledger is already set up".into()
        } else {
            format!("wrote {}", files.join(", "))
        };
        format!(
            "{done}\nnext: {}",
            self.next.as_deref().unwrap_or("teamctl report new TITLE")
        )
    }
}

impl Present for SetUp {
    fn text(&self, _: &Look<'_>) -> String {
        let mut places: Vec<&str> = self
            .changed
            .iter()
            .map(|path| path.find("/teamctl/").map_or(&**path, |at| &path[..at + 9]))
            .collect();
        places.dedup();
        let done = match (places.is_empty(), self.removed) {
            (true, _) => "nothing to change".into(),
            (false, true) => format!("removed teamctl from {}", places.join(", ")),
            (false, false) => format!("wrote {}", places.join(", ")),
        };
        let steps: String = self
            .approvals
            .iter()
            .map(|step| format!("\n- {step}"))
            .collect();
        if steps.is_empty() {
            done
        } else {
            format!(
                "{done}\nleft for you:\n- Have `teamctl` on PATH, and commit these files so that worktrees get them.{steps}"
            )
        }
    }
}

impl Present for Briefing {
    fn text(&self, _: &Look<'_>) -> String {
        self.briefing.clone()
    }

    fn remarks(&self) -> Vec<String> {
        self.recovered
            .iter()
            .map(|handle| format!("took over {handle}"))
            .collect()
    }
}

fn seat_row(SeatState { seat, stale }: &SeatState) -> Vec<String> {
    let status = stale.as_ref().map_or(seat.status.to_string(), |silence| {
        format!("{}, stale for {silence}", seat.status)
    });
    let holder = seat
        .holder()
        .and_then(|holder| holder.name().map(String::from))
        .or(seat.replaced_by.as_ref().map(|name| format!("by {name}")));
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
            .map(|report| format!("{} is {}", report.handle(), report.status));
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
