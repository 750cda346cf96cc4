//! The text of the `report` commands.

use super::{Look, Present, some_of, table};
use crate::{
    commands::{Written, archive::Archived, show::Shown, summary::Summarized},
    model::{Kind, Word, proof::Grade, text::gist},
    query::{Entry, list::Listing, review},
    wording::{
        Suggestion,
        model::{files, issues, reports, with_hint},
        output as say,
    },
    workflow::advice,
};
use serde_json::Value;

pub(super) fn state(entry: &Entry, look: &Look<'_>) -> String {
    let who = advice::who(entry, &look.context.settings().roles);
    let grade = entry.proof.filter(|grade| *grade != Grade::Written);
    let facts = [
        Some(entry.status.to_string()),
        who,
        grade.map(|grade| grade.to_string()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn unanswered(criteria: &[usize]) -> Option<String> {
    (!criteria.is_empty()).then(|| crate::wording::review::unanswered(review::numbers(criteria)))
}

impl Present for Written {
    fn text(&self, look: &Look<'_>) -> String {
        let mut lines = vec![format!(
            "{} {} ({})",
            self.action,
            self.report.handle(),
            state(&self.report, look)
        )];
        lines.extend(
            self.unblocked
                .iter()
                .map(|handle| format!("unblocked {handle}")),
        );
        lines.extend(unanswered(&self.unanswered_criteria));
        lines.extend(self.worktree.iter().map(crate::wording::workspace::work_in));
        lines.extend(self.next.iter().map(say::next));
        lines.extend(self.result.iter().map(ToString::to_string));
        lines.extend(self.brief.iter().map(|brief| format!("\n{brief}")));
        lines.join("\n")
    }
}

impl Present for Listing {
    fn text(&self, look: &Look<'_>) -> String {
        let row = |entry: &Entry| {
            vec![
                entry.handle(),
                entry.priority.to_string(),
                state(entry, look),
                gist(&entry.title, 200),
            ]
        };
        table(self.reports.iter().map(row), look)
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.unreadable.is_empty())
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<String> = self
            .unreadable
            .iter()
            .take(10)
            .map(|error| with_hint(error, &error.hint))
            .collect();
        remarks
            .extend((self.unreadable.len() > 10).then(|| {
                say::unreadable(files(self.unreadable.len()), Suggestion::to("validate"))
            }));
        remarks.extend(self.reports.is_empty().then(say::no_match));
        remarks
    }
}

impl Present for Shown {
    fn text(&self, look: &Look<'_>) -> String {
        const IN_HEADING: [&str; 6] = [
            "schema_version",
            "report_id",
            "report_type",
            "status",
            "priority",
            "version",
        ];
        let report = &self.report;
        let mut text = format!(
            "{} [{}] ({})\npath: {}\n",
            report.handle(),
            report.priority,
            state(report, look),
            report.path
        );
        let one = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), |text| text.replace('\n', "\n    "))
        };
        for (key, value) in report
            .record
            .values()
            .iter()
            .filter(|(key, _)| !IN_HEADING.contains(&key.as_str()))
        {
            match value {
                Value::Null => {}
                Value::Array(items) if items.is_empty() => {}
                Value::Array(items) => {
                    text += &format!(
                        "{key}:{}\n",
                        items
                            .iter()
                            .map(|item| format!("\n  - {}", one(item)))
                            .collect::<String>()
                    )
                }
                single => text += &format!("{key}: {}\n", one(single)),
            }
        }
        text.extend(unanswered(&self.unanswered_criteria).map(|line| line + "\n"));
        let next = self
            .next
            .as_ref()
            .map(|next| format!("\n\n{}", say::next(next)));
        format!(
            "{text}\n{}{}",
            self.body.trim_matches('\n'),
            next.unwrap_or_default()
        )
    }
}

impl Present for Summarized {
    fn text(&self, _: &Look<'_>) -> String {
        let rest = match self.archived.len() {
            0 => say::next(Suggestion::to("archive").flag("all")),
            count => say::archived(reports(count)),
        };
        let created = say::summarized(self.report.handle(), issues(self.issues));
        format!("{created}\n{rest}")
    }
}

impl Present for Archived {
    fn text(&self, _: &Look<'_>) -> String {
        let line = |kind: Kind| {
            let handles: Vec<String> = self
                .archived
                .iter()
                .filter(|handle| handle.starts_with(kind.as_str()))
                .cloned()
                .collect();
            (!handles.is_empty()).then(|| format!("archived {}", some_of(&handles, 5)))
        };
        let lines: Vec<String> = [Kind::Issue, Kind::Solution, Kind::Summary]
            .into_iter()
            .filter_map(line)
            .collect();
        if lines.is_empty() {
            say::nothing_to_archive()
        } else {
            lines.join("\n")
        }
    }
}
