//! The text of `diff` and `land`.

use super::{Look, Present};
use crate::{
    commands::{diff::Diffed, land::Landed},
    query::Entry,
    wording::workspace as say,
};

impl Present for Diffed {
    fn text(&self, _: &Look<'_>) -> String {
        self.patch.strip_suffix('\n').unwrap_or_default().into()
    }

    fn remarks(&self) -> Vec<String> {
        Vec::from_iter(
            self.work
                .is_none()
                .then(|| say::has_no_work(&self.report.id)),
        )
    }
}

impl Present for Landed {
    fn text(&self, look: &Look<'_>) -> String {
        let line = |issue: &Entry| match &issue.landed {
            Some(commit) if !look.context.dry_run => say::landed_as(issue.handle(), commit.short()),
            _ => say::would_land(issue.handle()),
        };
        let graded = |issue: &Entry| match issue.proof {
            Some(grade) => format!("{}; {}", line(issue), grade.explained()),
            None => line(issue),
        };
        let mut lines: Vec<String> = self.landed.iter().map(graded).collect();
        if lines.is_empty() {
            lines.push(say::nothing_landed());
        }
        lines.extend(
            self.ledger_commit
                .iter()
                .map(|it| say::ledger_follows(it.short())),
        );
        lines.join("\n")
    }

    fn exit_code(&self) -> u8 {
        self.refused
            .first()
            .map_or(0, |error| error.code.exit_code())
    }

    fn remarks(&self) -> Vec<String> {
        self.refused.iter().map(super::error_text).collect()
    }
}
