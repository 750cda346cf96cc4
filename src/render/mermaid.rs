//! A listing as a Mermaid graph, for a pull request.

use super::{Look, Present};
use crate::{model::text::gist, query::list::Listing, workflow::graph::Graph};

#[derive(serde::Serialize)]
pub struct Mermaid(pub Listing);

/// Anything that Mermaid or HTML could read as syntax becomes a numeric entity.
fn label(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_alphanumeric() || " -.,".contains(c) {
                c.into()
            } else {
                format!("#{};", c as u32)
            }
        })
        .collect()
}

impl Present for Mermaid {
    fn text(&self, _: &Look<'_>) -> String {
        let reports = || self.0.reports.iter().map(|entry| &entry.record.report);
        let mut text = String::from("flowchart LR");
        for (node, report) in reports().enumerate() {
            text += &format!(
                "\n  n{node}[\"{}<br>{}, {}\"]",
                label(&gist(&report.title, 80)),
                label(&report.id),
                report.status
            );
        }
        for (node, dependencies) in Graph::of(reports()).0.iter().enumerate() {
            text.extend(
                dependencies
                    .iter()
                    .map(|dependency| format!("\n  n{dependency} --> n{node}")),
            );
        }
        text
    }

    fn exit_code(&self) -> u8 {
        self.0.exit_code()
    }

    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }
}
