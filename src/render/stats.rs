//! The text of `stats`.

use super::{Look, Present, table};
use crate::{
    model::Span,
    query::stats::{Figures, Stats},
    wording::output as say,
};

const PERIODS_SHOWN: usize = 12;

fn known<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or_else(say::unknown, show)
}

fn row(figures: &Figures) -> Vec<String> {
    let span = |seconds| known(seconds, |seconds| Span::seconds(seconds).to_string());
    let count = |count: Option<u64>| known(count, |count| count.to_string());
    let more = if figures.calls_without_tokens > 0 {
        format!("+{}", say::unknown())
    } else {
        String::new()
    };
    vec![
        figures.name.clone(),
        figures.done.to_string(),
        span(figures.lead_seconds),
        span(figures.working_seconds),
        span(figures.waiting_seconds),
        known(figures.first_pass_rate, |rate| {
            format!("{:.0}%", rate * 100.0)
        }),
        count(figures.failed_attempts),
        count(figures.handoffs),
        known(figures.tokens, |tokens| format!("{tokens}{more}")),
        span(figures.wall_seconds.map(|seconds| seconds.round() as u64)),
    ]
}

impl Present for Stats {
    fn text(&self, look: &Look<'_>) -> String {
        let header = [
            String::new(),
            say::done_column(),
            say::lead_column(),
            say::working_column(),
            say::waiting_column(),
            say::first_pass_column(),
            say::failures_column(),
            say::handoffs_column(),
            say::tokens_column(),
            say::wall_column(),
        ]
        .into();
        let periods = &self.by_period[self.by_period.len().saturating_sub(PERIODS_SHOWN)..];
        let rows = [&self.total]
            .into_iter()
            .chain(&self.by_role)
            .chain(periods)
            .map(row);
        table(
            [header].into_iter().chain(rows),
            &Look {
                terminal: true,
                ..*look
            },
        )
    }
}
