//! The only writes that do not pass the evidence gate. Each copies what some ledger already holds.

use super::Transaction;
use crate::{
    format::{
        layout::{self, File},
        redaction::Redaction,
        splice,
    },
    model::Result,
    workflow::merging::ledger::Merged,
};

impl Transaction<'_> {
    /// The files that hold this key now.
    pub fn present(&self, key: &str) -> Result<Vec<File>> {
        layout::places_of(key)
            .into_iter()
            .filter_map(|path| {
                self.text(&path)
                    .map(|text| Some((path, text?)))
                    .map_err(Into::into)
                    .transpose()
            })
            .collect()
    }

    /// Stages the result of a merge in place of what the ledger holds, and gives the paths that change.
    pub fn place_merged(&mut self, merged: &Merged) -> Result<Vec<String>> {
        let mut changed = Vec::new();
        for (key, wanted) in &merged.files {
            let mut present = self.present(key)?;
            let same_path = present
                .iter()
                .position(|(path, _)| Some(path) == wanted.as_ref().map(|(wanted, _)| wanted));
            let old = same_path
                .map(|index| present.swap_remove(index))
                .or_else(|| present.pop());
            for (path, text) in &present {
                self.put(Some((path, text)), None)?;
            }
            // A checkout may hold with CRLF what git and other clones hold with LF.
            let line_end = old
                .as_ref()
                .map_or("\n", |(_, text)| splice::line_end(text));
            let wanted = &wanted.clone().map(|(path, text)| {
                (
                    path,
                    if splice::line_end(&text) == "\n" {
                        text.replace('\n', line_end)
                    } else {
                        text
                    },
                )
            });
            if old != *wanted {
                self.put(
                    old.as_ref().map(|(path, text)| (&**path, &**text)),
                    wanted.as_ref().map(|(path, text)| (&**path, text.clone())),
                )?;
                present.extend(old.into_iter().chain(wanted.clone()));
            }
            changed.extend(present.into_iter().map(|(path, _)| path));
        }
        self.reload_roster();
        for issue in &merged.unblocked {
            self.seat_follows(issue);
            changed.push(layout::ROSTER.into());
        }
        Ok(changed)
    }

    /// Moves a file that is no report to the legacy folder, and gives its new path.
    pub fn set_aside(&mut self, path: &str) -> Result<Option<String>> {
        let Some(text) = self.text(path)? else {
            return Ok(None);
        };
        let aside = path.replacen(layout::REPORTS, layout::LEGACY, 1);
        self.put(Some((path, &text)), Some((&aside, text.clone())))?;
        Ok(Some(aside))
    }

    /// Redacts a file that cannot record a step.
    pub fn redact_file(&mut self, path: &str, redaction: &Redaction) -> Result<()> {
        let text = self.text(path)?.unwrap_or_default();
        let Some(clean) = redaction.apply(&text) else {
            return Ok(());
        };
        self.put(Some((path, &text)), Some((path, clean)))?;
        if path == layout::ROSTER {
            self.reload_roster();
        }
        Ok(())
    }
}
