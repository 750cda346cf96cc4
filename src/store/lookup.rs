//! Finding one report by what someone called it. An id is found without reading any other report.

use super::View;
use crate::{
    format::{layout, record::Document},
    model::{
        Action, Code, Error, Event, Expected, Handle, Kind, Report, ReportId, Result, Word,
        text::gist,
    },
    wording::{Suggestion, store as say},
};

const EVENTS_SHOWN: usize = 10;
/// A longer name is too long for a file, and can only be a title.
const ID_BYTES: usize = 240;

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
                say::exists_twice(id, first, second),
                say::remove_wrong_copy(Suggestion::to("validate").flag("fix")),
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

    /// The report that a caller names, at the version that the caller expects.
    pub fn find(&self, handle: &Handle) -> Result<Document> {
        let name = &handle.name;
        let found = if name.len() > ID_BYTES {
            None
        } else if let Some(found) = self.follow(name)? {
            Some(found)
        } else {
            self.get(&name.with_issue_prefix())?
        };
        let document = found.map_or_else(|| self.search(handle), Ok)?;
        match handle.expected_of(&document.report().title) {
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

    /// The report whose title a handle is. An issue comes before its solution, and active work before closed.
    fn titled(&self, handle: &Handle, paths: &[String]) -> Result<Option<Document>> {
        let scan = self.scan(paths, |record, _| {
            let report = record.report;
            let rank = (
                handle.matches_title(&report.title)?,
                report.kind,
                !report.status.is_active(),
            );
            Some((rank, report.id, record.path))
        });
        let mut found = scan.items;
        found.sort();
        match found.chunk_by(|a, b| a.0 == b.0).next() {
            None => Ok(None),
            Some([(_, _, path)]) => self.document(path),
            Some(equals) => {
                let ids: Vec<&str> = equals.iter().map(|(_, id, _)| &**id).collect();
                Code::Duplicate.fail(
                    say::ambiguous_title(gist(&handle.typed_name(), 100)),
                    say::use_one_id(ids.join(", ")),
                )
            }
        }
    }

    /// Looks through every report: for one in an unusual folder, for a title, or else for near misses.
    fn search(&self, handle: &Handle) -> Result<Document> {
        let name = &handle.name;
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
        if let Some(found) = self.titled(handle, &paths)? {
            return Ok(found);
        }
        if let Some((id, version)) = name.rsplit_once('@')
            && ReportId::named_by(id)
                .with_issue_prefix()
                .is_well_formed(Kind::Issue)
        {
            return Code::BadInput.fail(say::not_a_version(version), say::write_a_version());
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
            say::list_the_ids(Suggestion::to("list").flag("all"))
        } else {
            say::did_you_mean(near.join(&say::or()))
        };
        Code::NotFound.fail(say::no_such_report(gist(&handle.typed_name(), 100)), hint)
    }
}

fn stale(document: &Document, had: u64) -> Error {
    let report = document.report();
    let since: Vec<Event> = document
        .history()
        .into_iter()
        .filter(|event| event.version > had)
        .collect();
    let mut message = say::stale_version(&report.id, report.version, had);
    if since.len() > EVENTS_SHOWN {
        let show = Suggestion::to("show").id(&report.id);
        message += "\n  ";
        message += &say::earlier_changes(since.len() - EVENTS_SHOWN, show);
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
    let hint = if moved {
        say::stop_or_repeat(report.worker(), report.handle())
    } else {
        say::repeat_if_it_holds(report.handle())
    };
    Code::StaleVersion.error(message, hint)
}

pub fn require_version(handle: &Handle, report: &Report) -> Result<()> {
    if handle.expected_of(&report.title) != Expected::Unstated {
        return Ok(());
    }
    let hint = say::read_then_repeat(Suggestion::to("show").id(&report.id), report.handle());
    Code::VersionRequired.fail(say::version_required(&report.id), hint)
}
