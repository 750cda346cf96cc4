//! Validation: a snapshot in, findings with their repairs out. No rule reads or writes a file.

mod changes;
mod file;
mod journal;
mod links;
mod queue;
mod roster;
mod rules;

pub use changes::Pair;
pub use rules::RULES;

use crate::{
    format::{
        record::{Generation, Record, Unreadable},
        roster::Roster,
    },
    model::{Identity, Report, Role, Settings, Span, Time, words::words},
    wording::{Suggestion, check as say},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{collections::HashSet, fmt};

words!(Severity, "severity" { Error = "error", Warning = "warning" });

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: Wording,
    pub remedy: Wording,
    check: Check,
}

/// Text of the rule table, put into the reader's language when it is shown.
pub struct Wording(fn() -> String);

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0())
    }
}

impl Serialize for Wording {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

/// The command that makes every repair.
pub fn fix_command() -> Suggestion {
    Suggestion::to("validate").flag("fix")
}

fn run_fix() -> String {
    say::rules::run(fix_command())
}

enum Check {
    /// One schema 1 report, with its text.
    File(fn(&File<'_>) -> Vec<Hit>),
    /// Needs only active work, the roster and the queue.
    Active(fn(&Snapshot<'_>) -> Vec<Hit>),
    /// Needs every report.
    Whole(fn(&Snapshot<'_>) -> Vec<Hit>),
    /// One report now and at an earlier revision.
    Change(fn(&Pair) -> Option<Hit>),
}

pub struct File<'a> {
    pub record: &'a Record,
    pub text: &'a str,
    pub settings: &'a Settings,
}

pub struct Snapshot<'a> {
    pub settings: &'a Settings,
    pub records: &'a [Record],
    pub unreadable: &'a [Unreadable],
    /// Markdown among the reports that is not one.
    pub strays: &'a [String],
    pub roster: &'a Result<Roster, Unreadable>,
    pub queue: &'a Result<Option<String>, Unreadable>,
    /// Claims whose holder has gone silent, by index into `records`.
    pub stale: &'a [(usize, Span)],
    pub behind: Option<&'a Behind>,
    /// Each file that disagrees with the journal in a way that only a person can settle, and why.
    pub conflicts: &'a [(String, String)],
}

/// The files that lack what the journal has.
pub struct Behind {
    pub paths: Vec<String>,
    /// Whether writes leave them as they are, so that git can still go back.
    pub is_held: bool,
}

/// A change that an authoritative file determines.
#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    Respell(Vec<String>),
    Move,
    TidyRoster,
    AddSeat(Role),
    FillSeat(Identity, Time),
    DeriveQueue,
    /// Any write does this.
    CatchUp,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub path: String,
    pub line: usize,
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// Whether `validate --fix` mends it.
    pub fixable: bool,
    /// The front matter key whose line this is, while that line is still to be looked up.
    #[serde(skip)]
    pub key: Option<&'static str>,
    #[serde(skip)]
    pub repair: Option<Repair>,
}

/// What a rule saw. The table adds the rest.
#[derive(Default)]
struct Hit {
    path: String,
    line: usize,
    key: Option<&'static str>,
    message: String,
    hint: Option<String>,
    repair: Option<Repair>,
    /// The report whose own errors would explain this one.
    follows: Option<String>,
}

impl Hit {
    fn at(path: &str, line: usize, message: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            line,
            message: message.into(),
            ..Self::default()
        }
    }

    fn key(record: &Record, key: &'static str, message: impl Into<String>) -> Self {
        Self {
            key: Some(key),
            ..Self::at(&record.path, 1, message)
        }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    fn repair(self, repair: Option<Repair>) -> Self {
        Self { repair, ..self }
    }

    fn following(self, id: &str) -> Self {
        Self {
            follows: Some(id.into()),
            ..self
        }
    }
}

impl Rule {
    fn finding(
        &self,
        Hit {
            path,
            line,
            key,
            message,
            hint,
            repair,
            ..
        }: Hit,
    ) -> Finding {
        let fixable = repair.is_some();
        let hint = if fixable {
            run_fix()
        } else {
            hint.unwrap_or_else(self.remedy.0)
        };
        Finding {
            rule: self.name,
            severity: self.severity,
            path,
            line,
            message,
            hint,
            fixable,
            key,
            repair,
        }
    }
}

impl Snapshot<'_> {
    fn current(&self) -> impl Iterator<Item = &Record> {
        self.records
            .iter()
            .filter(|record| record.generation == Generation::Current)
    }

    fn issues(&self) -> impl Iterator<Item = (&Record, &Report)> {
        self.current()
            .map(|record| (record, &record.report))
            .filter(|(_, report)| report.is_active_issue())
    }
}

pub fn check_file(file: &File<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if file.record.generation == Generation::Current {
        for rule in RULES {
            if let Check::File(check) = rule.check {
                findings.extend(check(file).into_iter().map(|hit| rule.finding(hit)));
            }
        }
    }
    findings
}

/// Adds what only the ledger together shows to `findings`, which holds those of single files.
/// Without `whole`, the snapshot has only the active folders.
pub fn check_ledger(snapshot: &Snapshot<'_>, whole: bool, findings: &mut Vec<Finding>) {
    let in_error = |finding: &Finding| {
        (finding.severity == Severity::Error)
            .then(|| crate::model::ReportId::named_by(&finding.path).to_string())
    };
    let mut explained: HashSet<String> = findings.iter().filter_map(in_error).collect();
    for rule in RULES {
        let hits = match rule.check {
            Check::Active(check) => check(snapshot),
            Check::Whole(check) if whole => check(snapshot),
            Check::Whole(_) | Check::File(_) | Check::Change(_) => continue,
        };
        let first = findings.len();
        let is_new = |hit: &Hit| {
            hit.follows
                .as_ref()
                .is_none_or(|id| !explained.contains(id))
        };
        findings.extend(hits.into_iter().filter(is_new).map(|hit| rule.finding(hit)));
        explained.extend(findings[first..].iter().filter_map(in_error));
    }
    links::spare_duplicates(snapshot, findings);
}

/// The first rule that a change breaks; the later ones would only repeat it.
pub fn check_change(pair: &Pair) -> Option<Finding> {
    RULES.iter().find_map(|rule| match rule.check {
        Check::Change(check) => check(pair).map(|hit| rule.finding(hit)),
        _ => None,
    })
}
