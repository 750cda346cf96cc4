//! The only writer. It bumps versions, appends history, keeps seats true and derives the queue, so
//! that no operation can forget to.

use super::{
    Ledger, View, beats, disk,
    journal::{Step, digest},
    prepared::Prepared,
    rows::Rows,
};
use crate::{
    format::{
        layout, prose,
        queue::{self, Row},
        record::{Document, Generation, Record, Unreadable},
        rewrite::{self, BodyEdit, Revision},
        roster::Roster,
        template::Template,
    },
    model::{Actor, Code, Event, Kind, Report, ReportId, Result, Role, Seat, Status, Time},
    workflow::{Change, Turn, evidence, liveness::Liveness, seats},
};
use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Deref,
};

pub struct Transaction<'a> {
    view: View<'a>,
    pub turn: Turn<'a>,
    /// `open/` and `assigned/` as they were when the lock was taken.
    found: Rows,
    /// What this transaction has put in those folders.
    staged: BTreeMap<String, Row>,
    steps: Vec<Step>,
    /// Which step writes a path.
    step_of: HashMap<String, usize>,
    /// A roster that cannot be read stops only a write that would change it.
    roster: std::result::Result<Roster, Unreadable>,
    pub seats: Vec<Seat>,
    /// Roles whose work changed status, and whose seats may so be blocked or freed.
    moved: BTreeSet<Role>,
    /// The path of each staged report that is claimed, and `None` for each claim that has ended.
    claims: BTreeMap<ReportId, Option<String>>,
    liveness: OnceCell<Liveness<'a>>,
    templates: HashMap<Kind, String>,
    /// Also rewrite the roster's values in the protocol's spelling.
    pub tidy_roster: bool,
    /// Derive the queue even if nothing else changes.
    pub refresh_queue: bool,
    /// Whether an issue goes to another worker or to none.
    pub changes_owner: bool,
}

impl<'a> Deref for Transaction<'a> {
    type Target = View<'a>;
    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl<'a> Transaction<'a> {
    /// Takes the lock, and only then reads the clock and the files.
    pub fn begin(ledger: &'a Ledger, actor: &'a Actor, clock: impl FnOnce() -> Time) -> Result<Self> {
        let view = View::exclusive(ledger)?;
        let roster = view.roster();
        Ok(Self {
            turn: Turn { actor, now: clock(), settings: &ledger.settings },
            found: Rows::read(&view)?,
            seats: roster.as_ref().map_or(vec![], Roster::seats),
            view,
            roster,
            staged: BTreeMap::new(),
            steps: vec![],
            step_of: HashMap::new(),
            moved: BTreeSet::new(),
            claims: BTreeMap::new(),
            liveness: OnceCell::new(),
            templates: HashMap::new(),
            tidy_roster: false,
            refresh_queue: false,
            changes_owner: false,
        })
    }

    /// A row for each active issue, with this transaction's changes.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.found.iter().filter(|row| !self.view.overlay.contains_key(&row.path)).chain(self.staged.values())
    }

    /// Reads the active issues whose row is wanted, and gives them in the order of their ids.
    pub fn issues(&self, is_wanted: impl Fn(&Row) -> bool) -> Vec<Report> {
        let paths: Vec<String> = self.rows().filter(|row| is_wanted(row)).map(|row| row.path.clone()).collect();
        let mut issues = self.scan(&paths, |record, _| Some(record.report)).items;
        issues.sort_by_cached_key(|issue| issue.id.clone());
        issues
    }

    /// Reads the seats again, after the roster's text has been staged whole.
    pub fn reload_roster(&mut self) {
        self.roster = self.view.roster();
        self.seats = self.roster.as_ref().map_or(vec![], Roster::seats);
    }

    pub fn liveness(&self) -> &Liveness<'a> {
        self.liveness.get_or_init(|| Liveness { beats: beats::read(&self.ledger.root), turn: self.turn })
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
            change.body.insert(0, BodyEdit::Description(description.into()));
        }
        change.report.created_at = self.turn.now;
        self.stage(None, change, |revision, settings| rewrite::create(&skeleton, revision, settings))
    }

    pub fn change(&mut self, document: &Document, change: Change) -> Result<Document> {
        self.stage(Some(document), change, |revision, settings| rewrite::update(document, revision, settings))
    }

    /// Stages a report whose new text `write` makes from the finished revision.
    pub fn stage(
        &mut self,
        before: Option<&Document>,
        mut change: Change,
        write: impl FnOnce(&Revision<'_>, &crate::model::Settings) -> Result<Document>,
    ) -> Result<Document> {
        let (turn, report) = (self.turn, &mut change.report);
        // A file that only changes format keeps its place in time.
        let is_upgrade = before.is_some_and(|before| before.record.generation != Generation::Current);
        (report.version, report.updated_at) =
            (report.version + 1, if is_upgrade { report.updated_at } else { turn.now });
        let old = before.map(Document::report);
        evidence::gate(old, report)?;
        let event = Event {
            version: report.version,
            at: turn.now,
            actor: turn.actor.identity.clone(),
            action: change.action,
            object: change.object,
            text: change.text,
        };
        let after =
            write(&Revision { report, body: &change.body, event: &event, respell: &change.respell }, turn.settings)?;
        self.put(
            before.map(|before| (&*before.record.path, &*before.text)),
            Some((&after.record.path, after.text.clone())),
        )?;

        let holding = |issue: &Report| (issue.worker(), issue.claimed_at, issue.dropped.is_some());
        self.changes_owner |= report.kind == Kind::Issue && old.is_some_and(|old| holding(old) != holding(report));
        if (report.is_claimed() || old.is_some_and(Report::is_claimed))
            && self.lost_claim(&report.id, Some(&after)).is_none()
        {
            self.remember_claim(&report.id, report.is_claimed().then_some(&after.record.path));
        }
        let mut seats = std::mem::take(&mut self.seats);
        seats::after_write(&mut seats, old, report, turn, |seat| self.liveness().stale_seat(seat).is_some());
        self.seats = seats;
        if old.is_some_and(|old| {
            (old.status, old.holder()) != (report.status, report.holder()) || old.owner != report.owner
        }) {
            self.moved.extend(old.into_iter().chain([&*report]).map(|report| report.owner.clone()));
        }
        Ok(after)
    }

    /// Has the commit keep a copy of the claimed report staged at `path`, or with `None` drop its copy.
    pub fn remember_claim(&mut self, id: &ReportId, path: Option<&str>) {
        self.claims.insert(id.clone(), path.map(Into::into));
    }

    /// Stages one file as it is: `from` is a path with the text that was read there.
    pub fn put(&mut self, from: Option<(&str, &str)>, to: Option<(&str, String)>) -> Result<()> {
        if let Some((path, _)) =
            to.as_ref().filter(|(path, _)| from.is_none_or(|(old, _)| old != *path) && self.exists(path))
        {
            return Code::Duplicate.fail(
                format!("{path} already exists"),
                "remove or rename the wrong copy, then run `teamctl validate`",
            );
        }
        if let Some(path) = from
            .iter()
            .map(|(path, _)| *path)
            .chain(to.iter().map(|(path, _)| *path))
            .find(|path| !layout::is_ledger_file(path))
        {
            return Code::Forbidden.fail(format!("{path} is not a file that the ledger may hold"), "rename it by hand");
        }
        let index = from.and_then(|(path, _)| self.step_of.remove(path)).unwrap_or_else(|| {
            self.steps.push(Step { from: from.map(|(path, text)| (path.into(), digest(text.as_bytes()))), to: None });
            self.steps.len() - 1
        });
        self.steps[index].to = to.as_ref().map(|(path, text)| (path.to_string(), digest(text.as_bytes())));
        if let Some((path, _)) = from {
            self.staged.remove(path);
            self.view.overlay.insert(path.into(), None);
        }
        if let Some((path, text)) = to {
            if layout::is_report(path) && layout::folder_status(path).is_some_and(Status::is_active) {
                self.staged.extend(
                    Row::of(&Record::parse(path, &text, &self.ledger.settings.roles)?).map(|row| (path.into(), row)),
                );
            }
            self.step_of.insert(path.into(), index);
            self.view.overlay.insert(path.into(), Some(text));
        }
        Ok(())
    }

    /// Stages `path` as `derive` makes it from its present text, if that differs.
    fn derive(&mut self, path: &str, derive: impl FnOnce(&Self, &str) -> String) -> Result<()> {
        let old = self.text(path)?;
        let new = derive(self, old.as_deref().unwrap_or_default());
        if old.as_deref().unwrap_or_default() == new {
            Ok(())
        } else {
            self.put(old.as_deref().map(|old| (path, old)), Some((path, new)))
        }
    }

    /// Adds the roster and then the queue to the staged reports. `commit` does this itself.
    pub fn complete(&mut self) -> Result<()> {
        let is_any_blocked = !self.moved.is_empty() && self.rows().any(|row| row.status == Status::Blocked);
        let taken = self.issues(|row| is_any_blocked && row.is_taken());
        for seat in self.seats.iter_mut().filter(|seat| self.moved.contains(&seat.role)) {
            seats::follow_blocks(seat, taken.iter());
        }
        if self.tidy_roster || self.seats != self.roster.as_ref().map_or(vec![], Roster::seats) {
            let old = self.roster.clone()?;
            let text = old.with_seats(&self.seats, self.tidy_roster);
            let roster = Roster::parse(text.clone(), &self.ledger.settings.roles)?;
            if roster.seats() != self.seats {
                let message = format!("{} would not read back as it was meant", layout::ROSTER);
                return Code::InvalidFile.fail(message, "run `teamctl validate` and correct what it finds");
            }
            self.roster = Ok(roster);
            let old = old.text;
            if old != text {
                self.put(self.exists(layout::ROSTER).then_some((layout::ROSTER, &old)), Some((layout::ROSTER, text)))?;
            }
        }
        if self.refresh_queue || !self.steps.is_empty() {
            let unreadable = self.found.unreadable(|path| !self.view.overlay.contains_key(path));
            self.derive(layout::QUEUE, |this, text| queue::derive(text, this.rows(), &unreadable))?;
        }
        Ok(())
    }

    /// The finished changes, and the view that holds the lock.
    fn finish(mut self) -> Result<(Prepared, View<'a>)> {
        self.complete()?;
        self.found.save(&self.view);
        let overlay = std::mem::take(&mut self.view.overlay);
        Ok((Prepared { steps: self.steps, overlay, claims: self.claims }, self.view))
    }

    pub fn commit(self) -> Result<()> {
        let (prepared, view) = self.finish()?;
        prepared.write(&view)
    }

    /// Lets go of the lock, for a change that must be pushed before it is made.
    pub fn prepare(self) -> Result<Prepared> {
        self.finish().map(|(prepared, _)| prepared)
    }

    /// What `commit` would change, as a unified diff.
    pub fn preview(mut self) -> Result<String> {
        self.complete()?;
        let mut whole = String::new();
        for Step { from, to } in &self.steps {
            let old = from
                .as_ref()
                .map(|(path, _)| disk::read_file(&self.ledger.root, path).map(|text| (path, text.unwrap_or_default())))
                .transpose()?;
            let new = to.as_ref().map(|(path, _)| (&**path, self.view.overlay[path].as_deref().unwrap_or_default()));
            whole += &diff(old.as_ref().map(|(path, text)| (&***path, &**text)), new);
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
