//! `log`: the latest steps, on one report or on all.

use crate::{
    context::Context,
    format::record::Document,
    model::{Event, Handle, ReportId, Result},
    store::View,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{cmp::Reverse, collections::HashMap};

pub const DEFAULT_LIMIT: usize = 20;

#[derive(Serialize, JsonSchema)]
pub struct LoggedStep {
    pub report_id: ReportId,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Serialize, JsonSchema)]
pub struct Log {
    /// The latest first.
    pub history: Vec<LoggedStep>,
    /// Whether there are earlier steps than these.
    pub more: bool,
}

/// Steps come from the reports, so that those which were pulled show too. The journal orders those of one second.
pub fn log(context: &Context, handle: Option<&Handle>, limit: Option<usize>) -> Result<Log> {
    let view = context.read()?;
    let (mut history, limit) = match handle {
        Some(handle) => (
            steps(&view.find(&Handle::latest(&handle.name))?),
            limit.unwrap_or(usize::MAX),
        ),
        None => {
            let limit = limit.unwrap_or(DEFAULT_LIMIT);
            (latest_steps(&view, limit)?, limit)
        }
    };
    let more = history.len() > limit;
    history.truncate(limit);
    Ok(Log { history, more })
}

fn steps(document: &Document) -> Vec<LoggedStep> {
    let step = |event| LoggedStep {
        report_id: document.report().id.clone(),
        event,
    };
    document.history().into_iter().rev().map(step).collect()
}

fn latest_steps(view: &View<'_>, limit: usize) -> Result<Vec<LoggedStep>> {
    let scan = view.scan(&view.all_reports()?, |record, _| {
        Some(Reverse((
            record.report.updated_at,
            view.last_write(&record.report.id),
            record.path,
        )))
    });
    let mut reports = scan.items;
    reports.sort_unstable();
    let mut ranked = Vec::new();
    for Reverse((.., path)) in reports.iter().take(limit.saturating_add(1)) {
        let Some(document) = view.document(path)? else {
            continue;
        };
        let written: HashMap<u64, u64> = view
            .versions_written(&document.report().id)
            .take(limit)
            .collect();
        // A step that came from elsewhere takes the place of the one before it.
        let mut place = 0;
        let latest: Vec<LoggedStep> = steps(&document)
            .into_iter()
            .take(limit.saturating_add(1))
            .collect();
        for step in latest.into_iter().rev() {
            place = written
                .get(&step.event.version)
                .map_or(place, |own| place.max(*own));
            ranked.push(((step.event.at, place, step.event.version), step));
        }
    }
    ranked.sort_by_key(|(rank, _)| Reverse(*rank));
    Ok(ranked.into_iter().map(|(_, step)| step).collect())
}
