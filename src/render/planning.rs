//! The text of `plan`, `brief` and `scope`.

use super::{Look, Present, some_of};
use crate::{
    import::plan::Imported,
    query::brief::Briefed,
    wording::{Suggestion, output as say},
    workspace::scope::Compared,
};

const LINES_SHOWN: usize = 20;

fn capped(
    lines: impl ExactSizeIterator<Item = String>,
    count: fn(usize) -> String,
) -> impl Iterator<Item = String> {
    let more =
        (lines.len() > LINES_SHOWN).then(|| say::rest_in_json(count(lines.len() - LINES_SHOWN)));
    lines.take(LINES_SHOWN).chain(more)
}

impl Present for Imported {
    fn text(&self, _: &Look<'_>) -> String {
        let mut lines = vec![say::imported(
            say::tasks(self.reports.len()),
            self.created,
            self.reports.len() - self.created,
        )];
        let wave = |(index, wave): (usize, &Vec<_>)| {
            let ids: Vec<&str> = wave
                .iter()
                .map(|id: &crate::model::ReportId| &**id)
                .collect();
            say::wave(index + 1, some_of(&ids, 12))
        };
        lines.extend(capped(
            self.waves.iter().enumerate().map(wave),
            say::more_waves,
        ));
        lines.extend(capped(
            self.overlaps.iter().map(|[a, b]| say::overlap(a, b)),
            say::more_overlaps,
        ));
        let claim = Suggestion::to("claim").flag("next").option("as", "ROLE");
        lines.push(say::next(claim));
        lines.join("\n")
    }

    fn remarks(&self) -> Vec<String> {
        capped(self.warnings.iter().map(say::warning), say::more_warnings).collect()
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
        let mut lines = vec![say::compared(
            id,
            say::changed_files(self.inside.len()),
            self.outside.len(),
        )];
        let outside = self.outside.iter().map(say::outside);
        lines.extend(capped(outside, say::more_files));
        if !self.outside.is_empty() {
            let file_it = Suggestion::to("new")
                .positional("title", "TITLE")
                .option("found-in", id)
                .option("file", "PATH");
            lines.push(say::next(say::undo_and_file(file_it)));
        }
        lines.join("\n")
    }

    fn exit_code(&self) -> u8 {
        u8::from(!self.outside.is_empty())
    }
}
