//! The only writer. It bumps versions, appends history, and keeps seats and the queue's rows true, so
//! that no operation can forget to.

use super::{
    Filing, Ledger, Shared, View, commit::Changes, comparison::Verdict, heartbeats,
    journal::digest, lock::Access, survey::Survey,
};
use crate::{
    format::{
        layout::{self, File},
        prose,
        queue::Row,
        record::{Document, Generation, Record, Unreadable},
        rewrite::{self, BodyEdit, Revision},
        roster::Roster,
        template::Template,
    },
    model::{Actor, Code, Event, Kind, Report, Result, Role, Seat, Status, Time},
    wording::{Suggestion, store as say},
    workflow::{
        Change, Turn, evidence,
        liveness::Liveness,
        merging::versions::{self, Versions},
        seats,
    },
};
use std::{
    cell::OnceCell,
    collections::{BTreeMap, HashMap},
    ops::Deref,
};

pub struct Transaction<'a> {
    view: View<'a>,
    /// `None` if this transaction goes past the journal.
    survey: Option<Survey>,
    pub turn: Turn<'a>,
    changes: Changes,
    /// The path that each staged file had when it was read.
    origins: HashMap<String, String>,
    /// The queue's rows for the reports that were replaced.
    replaced_rows: Vec<Row>,
    /// A roster that cannot be read stops only a write that would change it.
    roster: std::result::Result<Roster, Unreadable>,
    seats: Vec<Seat>,
    /// Roles whose work changed status, and whose seats may so be blocked or freed. Each has its claim
    /// that can go on, if the change left one.
    moved: BTreeMap<Role, Option<Report>>,
    liveness: OnceCell<Liveness<'a>>,
    templates: HashMap<Kind, String>,
    /// Also rewrite the roster's values in the protocol's spelling.
    pub tidy_roster: bool,
    /// Derive every row of the queue, and not only those of the reports that change.
    pub rebuild_queue: bool,
    /// Whether an issue goes to another worker or to none.
    pub changes_owner: bool,
}

impl<'a> Deref for Transaction<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

/// A file that is behind the journal.
pub struct Lagging {
    pub key: String,
    pub stands: Option<File>,
    pub found: Vec<File>,
    /// What a person has to pick from, if the two cannot be merged.
    pub conflict: Option<Versions>,
}

impl<'a> Transaction<'a> {
    /// Takes the lock, and only then reads the clock and the files.
    pub fn begin(
        ledger: &'a Ledger,
        actor: &'a Actor,
        clock: impl FnOnce() -> Time,
    ) -> Result<Self> {
        let (view, survey) = View::exclusive(ledger)?;
        Ok(Self::new(view, Some(survey), actor, clock()))
    }

    /// The same on the files as they are, for a merge in which git has stopped.
    pub fn begin_past_journal(
        ledger: &'a Ledger,
        actor: &'a Actor,
        clock: impl FnOnce() -> Time,
    ) -> Result<Self> {
        let view = View::of_files(ledger, Access::Write)?;
        Ok(Self::new(view, None, actor, clock()))
    }

    fn new(view: View<'a>, survey: Option<Survey>, actor: &'a Actor, now: Time) -> Self {
        let roster = view.roster();
        Self {
            turn: Turn {
                actor,
                now,
                settings: &view.ledger.settings,
            },
            seats: roster.as_ref().map_or(vec![], Roster::seats),
            view,
            survey,
            roster,
            changes: Changes {
                actor: Some(actor.identity.clone()),
                ..Changes::default()
            },
            origins: HashMap::new(),
            replaced_rows: vec![],
            moved: BTreeMap::new(),
            liveness: OnceCell::new(),
            templates: HashMap::new(),
            tidy_roster: false,
            rebuild_queue: false,
            changes_owner: false,
        }
    }

    pub fn set_filing(&mut self, filing: Filing) {
        self.changes.filing = filing;
    }

    /// Tells the queue of further rows that teamctl wrote, so that they are not taken for typed ones.
    pub fn replace_rows(&mut self, rows: impl Iterator<Item = Row>) {
        self.replaced_rows.extend(rows);
    }

    /// Makes a change of the seats the actor's last step, so that `undo` does not reach past it.
    pub fn count_seats_as_step(&mut self) {
        self.changes.steps.insert(layout::ROSTER.into(), 0);
    }

    /// Has the journal keep this file, although nothing changes it.
    pub fn keep(&mut self, path: &str) {
        self.changes.met.push(path.into());
    }

    /// Has the journal remember a state that the ledger's branch holds.
    pub fn mark_shared(&mut self, key: &str, shared: Shared) {
        self.changes.shared.insert(key.into(), shared);
    }

    /// Compares every file that the journal knows, and gives those that are behind it.
    pub fn lagging(&self) -> Vec<Lagging> {
        self.view.comparison.compare_all();
        let lagging = |(key, verdict): (String, std::sync::Arc<Verdict>)| {
            let lag = verdict.lag()?;
            let found = lag.found.iter().filter_map(|copy| copy.file()).collect();
            let conflict = lag
                .conflict
                .as_ref()
                .map(|conflict| conflict.versions.clone());
            Some(Lagging {
                key,
                stands: lag.stands.clone(),
                found,
                conflict,
            })
        };
        self.view
            .comparison
            .verdicts()
            .into_iter()
            .filter_map(lagging)
            .collect()
    }

    /// Lets a file that is behind stand as it is. Of two copies, the journal's own goes.
    pub fn accept(
        &mut self,
        Lagging {
            key, stands, found, ..
        }: &Lagging,
    ) -> Result<()> {
        let own = found
            .iter()
            .find(|file| found.len() > 1 && Some(*file) == stands.as_ref());
        let path = found
            .iter()
            .find(|file| Some(*file) != own)
            .map(|(path, _)| path.clone());
        let known = stands
            .as_ref()
            .and_then(|file| versions::document(file, self.turn.settings));
        let used = known.map_or(0, |known| known.report().version);
        self.view
            .comparison
            .overrule(key, Verdict::Accepted { path, used });
        self.reload_roster();
        own.map_or(Ok(()), |(path, text)| self.put(Some((path, text)), None))
    }

    /// Reads the seats again, after the roster's text has been staged whole.
    pub(super) fn reload_roster(&mut self) {
        self.roster = self.view.roster();
        self.seats = self.roster.as_ref().map_or(vec![], Roster::seats);
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The role's seat, which is added if the roster has none.
    pub fn seat_of(&mut self, role: &Role) -> &mut Seat {
        seats::seat_of(&mut self.seats, role, self.turn.now)
    }

    pub fn replace_queue(&mut self, old: Option<&str>, new: String) -> Result<()> {
        self.put(
            old.map(|old| (layout::QUEUE, old)),
            Some((layout::QUEUE, new)),
        )
    }

    pub fn liveness(&self) -> &Liveness<'a> {
        self.liveness.get_or_init(|| Liveness {
            beats: heartbeats::read(&self.ledger.root),
            turn: self.turn,
        })
    }

    /// Stages a new report. `description` goes under its title.
    pub fn create(&mut self, mut change: Change, description: &str) -> Result<Document> {
        let kind = change.report.kind;
        let template = match kind {
            Kind::Issue => Template::Issue,
            Kind::Solution => Template::Solution,
            Kind::Summary => Template::Summary,
        };
        if !self.templates.contains_key(&kind) {
            self.templates.insert(kind, self.ledger.template(template)?);
        }
        let body = prose::description(description);
        let values = serde_json::json!({ "id": change.report.id, "title": change.report.title, "body": body });
        let skeleton = template.render(&self.templates[&kind], &values)?;
        if !skeleton.contains(&body) {
            change
                .body
                .insert(0, BodyEdit::Description(description.into()));
        }
        change.report.created_at = self.turn.now;
        self.stage(None, change, |revision, settings| {
            rewrite::create(&skeleton, revision, settings)
        })
    }

    pub fn change(&mut self, document: &Document, change: Change) -> Result<Document> {
        self.stage(Some(document), change, |revision, settings| {
            rewrite::update(document, revision, settings)
        })
    }

    /// Stages a report whose new text `write` makes from the finished revision.
    pub fn stage(
        &mut self,
        before: Option<&Document>,
        mut change: Change,
        write: impl FnOnce(&Revision<'_>, &crate::model::Settings) -> Result<Document>,
    ) -> Result<Document> {
        let turn = self.turn;
        let report = &mut change.report;
        report.version = report.version.max(self.highest_version(&report.id)) + 1;
        // A file that only changes format keeps its place in time.
        if before.is_none_or(|before| before.record.generation == Generation::Current) {
            report.updated_at = turn.now;
        }
        let old = before.map(Document::report);
        let event = Event {
            version: report.version,
            at: turn.now,
            actor: turn.actor.identity.clone(),
            action: change.action,
            object: change.object,
            text: change.text,
        };
        let after = write(
            &Revision {
                report,
                body: &change.body,
                event: &event,
                respell: &change.respell,
            },
            turn.settings,
        )?;
        // On the text that is written, so that no `write` can go round it.
        evidence::gate(old, after.report())?;
        self.put(
            before.map(|before| (&*before.record.path, &*before.text)),
            Some((&after.record.path, after.text.clone())),
        )?;
        self.changes
            .steps
            .insert(layout::key(&after.record.path).into(), report.version);

        let holding = |issue: &Report| (issue.worker(), issue.claimed_at, issue.dropped.is_some());
        self.changes_owner |=
            report.kind == Kind::Issue && old.is_some_and(|old| holding(old) != holding(report));
        let mut seats = std::mem::take(&mut self.seats);
        seats::after_write(&mut seats, old, report, turn, |seat| {
            self.liveness().stale_seat(seat).is_some()
        });
        self.seats = seats;
        let stage = |issue: &Report| (issue.status, issue.holder(), issue.owner.clone());
        if let Some(old) = old.filter(|old| stage(old) != stage(report)) {
            self.moved.insert(old.owner.clone(), None);
            self.seat_follows(report);
        }
        Ok(after)
    }

    /// Has the owner's seat blocked or freed, now that this issue has moved.
    pub(super) fn seat_follows(&mut self, issue: &Report) {
        let can_go_on = issue.status == Status::Assigned && issue.is_claimed();
        self.moved
            .insert(issue.owner.clone(), can_go_on.then(|| issue.clone()));
    }

    /// Stages one file as it is: `from` is a path with the text that was read there.
    pub(super) fn put(
        &mut self,
        from: Option<(&str, &str)>,
        to: Option<(&str, String)>,
    ) -> Result<()> {
        let old_path = from.map(|(path, _)| path);
        let new_path = to.as_ref().map(|(path, _)| *path);
        if let Some(path) = new_path.filter(|path| old_path != Some(path) && self.exists(path)) {
            return Code::Duplicate.fail(
                say::already_exists(path),
                say::remove_wrong_copy(Suggestion::to("validate")),
            );
        }
        if let Some(path) = old_path
            .into_iter()
            .chain(new_path)
            .find(|path| !layout::is_ledger_file(path))
        {
            return Code::Forbidden.fail(say::not_a_ledger_file(path), say::rename_by_hand());
        }
        let mut origin = None;
        if let Some((path, text)) = from {
            let is_staged = self.view.overlay.insert(path.into(), None).is_some();
            origin = if is_staged {
                self.origins.remove(path)
            } else {
                Some(path.to_owned())
            };
            self.changes
                .read
                .entry(path.into())
                .or_insert_with(|| Some(digest(path, text.as_bytes())));
            if layout::folder_status(path).is_some_and(Status::is_active) {
                let record = Record::parse(path, text, &self.turn.settings.roles).ok();
                self.replaced_rows.extend(record.as_ref().and_then(Row::of));
            }
        }
        if let Some((path, text)) = to {
            self.changes.read.entry(path.into()).or_insert(None);
            self.origins
                .extend(origin.map(|origin| (path.into(), origin)));
            self.view.overlay.insert(path.into(), Some(text));
        }
        Ok(())
    }

    fn complete_roster(&mut self) -> Result<()> {
        let taken = OnceCell::new();
        for seat in self.seats.iter_mut().filter(|seat| seat.holder().is_some()) {
            match self.moved.get(&seat.role) {
                Some(Some(claim)) => seats::follow_blocks(seat, [claim].into_iter()),
                Some(None) => seats::follow_blocks(
                    seat,
                    taken
                        .get_or_init(|| self.view.taken_issues())
                        .clone()?
                        .iter(),
                ),
                None => {}
            }
        }
        if !self.tidy_roster && self.seats == self.roster.as_ref().map_or(vec![], Roster::seats) {
            return Ok(());
        }
        let old = self.roster.clone()?;
        let text = old.with_seats(&self.seats, self.tidy_roster);
        let roster = Roster::parse(text.clone(), &self.ledger.settings.roles)?;
        if roster.seats() != self.seats {
            let message = say::would_not_read_back(layout::ROSTER);
            return Code::InvalidFile.fail(
                message,
                say::validate_and_correct(Suggestion::to("validate")),
            );
        }
        self.roster = Ok(roster);
        if old.text != text {
            self.put(
                self.exists(layout::ROSTER)
                    .then_some((layout::ROSTER, &old.text)),
                Some((layout::ROSTER, text)),
            )?;
        }
        Ok(())
    }

    fn complete_queue(&mut self) -> Result<()> {
        let is_any_changed = |verdict: &std::sync::Arc<Verdict>| {
            matches!(**verdict, Verdict::Behind(_) | Verdict::Accepted { .. })
        };
        if !self.rebuild_queue
            && self.view.overlay.is_empty()
            && !self.view.comparison.verdicts().values().any(is_any_changed)
        {
            return Ok(());
        }
        let old = self.text(layout::QUEUE)?;
        let mut new =
            self.updated_queue(old.as_deref().unwrap_or_default(), &self.replaced_rows)?;
        if self.rebuild_queue {
            new = self.rebuilt_queue(&new)?;
        }
        if old.as_ref() == Some(&new) {
            return Ok(());
        }
        self.replace_queue(old.as_deref(), new)
    }

    /// Adds the roster and then the queue to the staged reports. `commit` does this itself.
    pub fn complete(&mut self) -> Result<()> {
        self.complete_roster()?;
        if self.changes.filing == Filing::WhenSafe && !self.is_held() {
            self.view.catch_up();
        }
        self.complete_queue()
    }

    fn finish(&mut self) -> Result<Changes> {
        self.complete()?;
        Ok(Changes {
            files: std::mem::take(&mut self.view.overlay),
            ..std::mem::take(&mut self.changes)
        })
    }

    pub fn commit(mut self) -> Result<()> {
        self.write()
    }

    fn write(&mut self) -> Result<()> {
        let changes = self.finish()?;
        match &self.survey {
            Some(survey) => changes.write(&self.view, survey),
            None => changes.write_past_journal(&self.view),
        }
    }

    /// Commits, and then passes every text that the journal has ever held through `change`.
    pub fn commit_redacting(mut self, change: &dyn Fn(&str) -> Option<String>) -> Result<()> {
        self.write()?;
        let root = &self.ledger.root;
        let journal = super::journal::Journal::open(root)?.redact(change)?;
        self.ledger
            .checkout
            .iter()
            .for_each(|checkout| super::spare::keep(checkout, root));
        let progress = journal.progress();
        self.survey
            .iter()
            .for_each(|survey| survey.finish(root, (progress.generation, progress.length)));
        Ok(())
    }

    /// Lets go of the lock, for a change that must be pushed before it is made.
    pub fn prepare(mut self) -> Result<Changes> {
        self.finish()
    }

    /// What `commit` would change in the ledger, as a unified diff.
    pub fn preview(mut self) -> Result<String> {
        let changes = self.finish()?;
        let moved: std::collections::HashSet<&String> = self.origins.values().collect();
        let mut files: Vec<_> = changes
            .files()
            .filter(|(path, text)| text.is_some() || !moved.contains(path))
            .collect();
        files.sort_by_key(|(path, _)| (*path == layout::QUEUE, *path == layout::ROSTER));
        let mut whole = String::new();
        for (path, text) in files {
            let origin = if text.is_some() {
                self.origins.get(path)
            } else {
                Some(path)
            };
            let old = origin
                .map(|origin| self.text(origin))
                .transpose()?
                .flatten();
            let old = origin.map(String::as_str).zip(old.as_deref());
            if old.is_some() || text.is_some() {
                whole += &diff(old, text.as_deref().map(|text| (&**path, text)));
            }
        }
        Ok(whole)
    }
}

/// A unified diff between two files, each a path with its text.
pub fn diff(old: Option<(&str, &str)>, new: Option<(&str, &str)>) -> String {
    let side = |prefix: &str, file: Option<(&str, &str)>| {
        file.map_or("/dev/null".into(), |(path, _)| format!("{prefix}/{path}"))
    };
    let hunks = similar::TextDiff::from_lines(old.unwrap_or_default().1, new.unwrap_or_default().1)
        .unified_diff()
        .context_radius(1)
        .to_string();
    format!("--- {}\n+++ {}\n{hunks}", side("a", old), side("b", new))
}
