//! The text of `diff`, `land` and `audit`.

use super::{Look, Present};
use crate::{
    commands::{audit::Audited, diff::Diffed, land::Landed},
    query::Entry,
    wording::{Suggestion, proof, workspace as say},
    workspace::some_of,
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

impl Present for Audited {
    fn text(&self, _: &Look<'_>) -> String {
        let mut lines = vec![];
        for broken in &self.broken {
            let [failure, cause] = broken.describe(&self.commit);
            let issues = proof::is_check_of(some_of(&broken.issues));
            lines.extend([failure, format!("  {issues}"), format!("  {cause}")]);
        }
        lines.extend(self.flaky.iter().map(proof::is_flaky));
        let commit = self.commit.short();
        lines.push(proof::audited(
            commit,
            self.issues,
            self.commands,
            self.broken.len(),
        ));
        if !self.reopened.is_empty() {
            lines.push(proof::were_reopened(some_of(&self.reopened)));
        } else if !self.broken.is_empty() {
            let reopen = Suggestion::to("audit").flag("reopen");
            let retire = Suggestion::to("edit").id("ID@V").option("clear", "check");
            lines.push(proof::reopen_or_retire(reopen, retire.option("as", "main")));
        }
        lines.join("\n")
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.broken.is_empty())
    }

    fn remarks(&self) -> Vec<String> {
        let absent = (!self.absent.is_empty()).then(|| some_of(&self.absent));
        Vec::from_iter(absent.map(proof::not_audited))
    }
}
