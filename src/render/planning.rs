//! The text of `plan`, `brief` and `scope`.

use super::{Look, Present, some_of};
use crate::{
    import::plan::Imported, model::text::counted, query::brief::Briefed, workspace::scope::Compared,
};

const LINES_SHOWN: usize = 20;

fn capped(
    lines: impl ExactSizeIterator<Item = String>,
    noun: &str,
) -> impl Iterator<Item = String> {
    let more = (lines.len() > LINES_SHOWN).then(|| {
        format!(
            "and {}; --json has them all",
            counted(lines.len() - LINES_SHOWN, noun)
        )
    });
    lines.take(LINES_SHOWN).chain(more)
}

impl Present for Imported {
    fn text(&self, _: &Look<'_>) -> String {
        let mut lines = vec![format!(
            "{}: {} created, {} already there",
            counted(self.reports.len(), "task"),
            self.created,
            self.reports.len() - self.created
        )];
        let wave = |(index, wave): (usize, &Vec<_>)| {
            let ids: Vec<&str> = wave
                .iter()
                .map(|id: &crate::model::ReportId| &**id)
                .collect();
            format!("wave {}: {}", index + 1, some_of(&ids, 12))
        };
        lines.extend(capped(self.waves.iter().enumerate().map(wave), "more wave"));
        lines.extend(capped(
            self.overlaps
                .iter()
                .map(|[a, b]| format!("overlap: {a} and {b} share files, so they take turns")),
            "more overlap",
        ));
        lines.push("next: teamctl report claim --next --as ROLE".into());
        lines.join("\n")
    }

    fn remarks(&self) -> Vec<String> {
        capped(
            self.warnings
                .iter()
                .map(|warning| format!("warning: {warning}")),
            "more warning",
        )
        .collect()
    }
}

impl Present for Briefed {
    fn text(&self, _: &Look<'_>) -> String {
        self.text.clone()
    }
}

impl Present for Compared {
    fn text(&self, _: &Look<'_>) -> String {
        let id = &self.report.id;
        let mut lines = vec![format!(
            "{id}: {} in scope, {} outside",
            counted(self.inside.len(), "changed file"),
            self.outside.len()
        )];
        let outside = self.outside.iter().map(|file| match &file.held_by {
            Some(holder) => format!("outside: {} (held by {holder})", file.path),
            None => format!("outside: {}", file.path),
        });
        lines.extend(capped(outside, "more file"));
        if !self.outside.is_empty() {
            lines.push(format!("next: if those changes are yours, undo them and file the finding: teamctl report new TITLE --found-in {id} --file PATH"));
        }
        lines.join("\n")
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.outside.is_empty())
    }
}
