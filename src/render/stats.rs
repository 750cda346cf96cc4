//! The text of `stats`.

use super::{Look, Present, table};
use crate::{
    model::{Span, proof::Grade},
    query::stats::{Figures, Grades, Stats},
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

fn grades(grades: &Grades) -> Option<String> {
    let counts = [
        (grades.proven, Grade::Proven.to_string()),
        (grades.passing, Grade::Passing.to_string()),
        (grades.tests_changed, Grade::TestsChanged.to_string()),
        (grades.written, Grade::Written.to_string()),
        (grades.ungraded, crate::wording::review::ungraded()),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let each: Vec<String> = counts
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    (!each.is_empty()).then(|| format!("\n\nproof: {}", each.join(", ")))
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
        ) + &grades(&self.total.proof).unwrap_or_default()
    }
}
