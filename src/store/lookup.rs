//! Finding one report by what someone called it, without reading any other.

use super::View;
use crate::{
    format::{layout, record::Document},
    model::{
        Action, Code, Error, Event, Expected, Handle, Kind, Report, ReportId, Result, Word,
        text::gist,
    },
    workflow::readiness::Standing,
};

const EVENTS_SHOWN: usize = 10;

impl View<'_> {
    pub fn is_taken(&self, id: &ReportId) -> bool {
        layout::places(id).any(|path| self.exists(&path))
    }

    /// `id`, or the first of `id-2`, `id-3`… that no file has.
    pub fn free_id(&self, id: &ReportId) -> ReportId {
        id.first_free(|id| !self.is_taken(id))
    }

    pub fn document(&self, path: &str) -> Result<Option<Document>> {
        Ok(self
            .text(path)?
            .map(|text| Document::parse(path, text, &self.ledger.settings.roles))
            .transpose()?)
    }

    /// The report with exactly this id.
    pub fn get(&self, id: &ReportId) -> Result<Option<Document>> {
        match &layout::places(id)
            .filter(|path| self.exists(path))
            .collect::<Vec<_>>()[..]
        {
            [] => Ok(None),
            [path] => self.document(path),
            [first, second, ..] => Code::Duplicate.fail(
                format!("{id} exists twice: {first} and {second}"),
                "remove or rename the wrong copy, then run `teamctl validate --fix`",
            ),
        }
    }

    /// The report that a link means: by its id, or by the name that it had before `migrate`.
    pub fn follow(&self, link: &ReportId) -> Result<Option<Document>> {
        if let Some(found) = self.get(link)? {
            return Ok(Some(found));
        }
        for renamed in Kind::ALL
            .iter()
            .map(|kind| link.migrated(*kind))
            .filter(|renamed| renamed != link)
        {
            for id in (1..)
                .map(|number| renamed.numbered(number))
                .take_while(|id| self.is_taken(id))
            {
                let was_link = |found: &Document| {
                    found
                        .report()
                        .migrated_from
                        .as_deref()
                        .is_some_and(|old| ReportId::named_by(old) == *link)
                };
                if let Some(found) = self.get(&id)?.filter(was_link) {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    pub fn standing(&self, id: &ReportId) -> Standing {
        match self.follow(id) {
            Ok(Some(found)) => Standing::of(found.report()),
            Ok(None) => Standing::Missing,
            Err(_) => Standing::Unreadable,
        }
    }

    /// The report that a caller names, at the version that the caller expects.
    pub fn find(&self, handle: &Handle) -> Result<Document> {
        let name = &handle.name;
        let found = match self.follow(name)? {
            None => self.get(&name.with_issue_prefix())?,
            found => found,
        };
        let document = found.map_or_else(|| self.search(name), Ok)?;
        match handle.expected {
            Expected::Version(version)
                if version != document.report().version && document.report().version != 0 =>
            {
                Err(stale(&document, version))
            }
            _ => Ok(document),
        }
    }

    /// A report that is about to be written.
    pub fn load(&self, handle: &Handle) -> Result<Document> {
        let document = self.find(handle)?;
        document.record.require_writable()?;

        Ok(document)
    }

    /// The same, for a step that could overwrite what the caller has not seen.
    pub fn load_versioned(&self, handle: &Handle) -> Result<Document> {
        let document = self.load(handle)?;
        require_version(handle, document.report())?;
        Ok(document)
    }

    /// Looks through every file name: for a report in an unusual folder, or else for near misses.
    fn search(&self, name: &ReportId) -> Result<Document> {
        let paths = self.all_reports()?;
        if let Some(found) = paths
            .iter()
            .find(|path| ReportId::named_by(path) == *name)
            .map(|path| self.document(path))
            .transpose()?
            .flatten()
        {
            return Ok(found);
        }
        let wanted = crate::model::id::slug(name.slug(), 200);
        let closeness = |id: &ReportId| match id.slug().contains(&wanted) && !wanted.is_empty() {
            true => 0.8 + 0.2 * wanted.len() as f64 / id.slug().len() as f64,
            false if id.slug().len().abs_diff(wanted.len()) > 8 => 0.0,
            false => strsim::normalized_levenshtein(id.slug(), &wanted),
        };
        let mut near: Vec<(f64, ReportId)> = paths
            .iter()
            .map(|path| ReportId::named_by(path))
            .map(|id| (closeness(&id), id))
            .filter(|(score, _)| *score > 0.6)
            .collect();
        near.sort_by(|a, b| {
            b.0.total_cmp(&a.0)
                .then_with(|| (a.1.kind(), &a.1).cmp(&(b.1.kind(), &b.1)))
        });
        let near: Vec<&str> = near.iter().take(3).map(|(_, id)| &**id).collect();
        let hint = if near.is_empty() {
            "list the ids with `teamctl report list --all`".into()
        } else {
            format!("did you mean {}?", near.join(" or "))
        };
        Code::NotFound.fail(format!("no report is called {}", gist(name, 100)), hint)
    }
}

fn stale(document: &Document, had: u64) -> Error {
    let report = document.report();
    let since: Vec<Event> = document
        .history()
        .into_iter()
        .filter(|event| event.version > had)
        .collect();
    let mut message = format!(
        "{} is at version {}; you had {had}",
        report.id, report.version
    );
    if since.len() > EVENTS_SHOWN {
        message += &format!(
            "\n  ({} earlier changes: teamctl report show {})",
            since.len() - EVENTS_SHOWN,
            report.id
        );
    }
    for event in &since[since.len().saturating_sub(EVENTS_SHOWN)..] {
        message += &format!(
            "\n  v{} {}: {}",
            event.version,
            event.actor,
            event.gist(200)
        );
    }
    let moved = since
        .iter()
        .any(|event| matches!(event.action, Action::Recovered | Action::Reassigned));
    let warning = if moved {
        format!(
            "it now belongs to {}, so an earlier holder should stop; otherwise, ",
            report.worker()
        )
    } else {
        String::new()
    };
    Code::StaleVersion.error(
        message,
        format!(
            "{warning}if your change still holds, repeat it with {}",
            report.handle()
        ),
    )
}

pub fn require_version(handle: &Handle, report: &Report) -> Result<()> {
    if handle.expected != Expected::Unstated {
        return Ok(());
    }
    let hint = format!(
        "read it with `teamctl report show {}`, then repeat this with {}",
        report.id,
        report.handle()
    );
    Code::VersionRequired.fail(
        format!("this step needs the version of {} that you read", report.id),
        hint,
    )
}
