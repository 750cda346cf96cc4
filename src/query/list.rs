//! `report list`, and the one filter that every reader uses.

use crate::{
    context::Context,
    format::{layout, record::Record},
    model::{Code, Error, Kind, Line, Priority, Report, Result, Role, Status, Word},
    query::{
        Entry,
        ready::Readiness,
        snapshot::{ACTIVE, Snapshot},
    },
    store::View,
    wording::{Suggestion, briefing as say},
    workflow::scope::Scope,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many files of `resolved/` a plain listing looks at for work that awaits verification.
const RECENT_FILES: usize = 32;

#[derive(Debug, Default, PartialEq, clap::Args, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Only this status
    #[arg(long)]
    pub status: Vec<Status>,
    /// Only this role's
    #[arg(long, value_name = "ROLE")]
    pub owner: Option<String>,
    /// Only this type
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    /// Only this priority
    #[arg(long)]
    pub priority: Vec<Priority>,
    /// Only issues that can be claimed now
    #[arg(long)]
    pub ready: bool,
    /// Only resolved issues that wait for their verifier
    #[arg(long)]
    pub to_verify: bool,
    /// Closed reports too
    #[arg(long)]
    pub all: bool,
    /// Only reports whose text matches; without capitals, in any case
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub grep: Option<String>,
    /// Only reports that name this file or have it in scope
    #[arg(long, value_name = "PATH")]
    pub file: Option<Line>,
    /// Only the first so many
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// The board's search: only reports whose id or title has this in it, in any case.
    #[arg(skip)]
    #[serde(skip)]
    pub named: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    pub reports: Vec<Entry>,
    /// The files that could not be read. If there are any, the exit status is 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<Error>,
}

/// Whether the pattern asks for a capital letter. Those of escapes such as `\W` and `\p{Han}` are syntax.
fn has_capital(pattern: &str) -> bool {
    let mut rest = pattern.chars();
    while let Some(next) = rest.next() {
        if next.is_uppercase() {
            return true;
        }
        if next == '\\' && matches!(rest.next(), Some('p' | 'P')) && rest.next() == Some('{') {
            rest.find(|inner| *inner == '}');
        }
    }
    false
}

fn pattern(source: &str) -> Result<regex::Regex> {
    // As in most search tools, a pattern with no capital matches either case.
    let built = regex::RegexBuilder::new(source)
        .case_insensitive(!has_capital(source))
        .multi_line(true)
        .crlf(true)
        .build();
    built.map_err(|error| {
        let cause = error
            .to_string()
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .to_owned();
        Code::BadInput.error(say::bad_pattern(cause), say::escape_syntax())
    })
}

fn touches(report: &Report, path: &str) -> bool {
    let is_within = |inner: &str, outer: &str| {
        inner
            .strip_prefix(outer.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    report
        .related_files
        .iter()
        .any(|file| is_within(file, path) || is_within(path, file))
        || Scope::new(&report.scope).covers(path)
}

/// A [`Filter`] whose values have been read. It leaves readiness and the limit to the caller.
pub struct Matcher<'a> {
    filter: &'a Filter,
    owner: Option<Role>,
    grep: Option<regex::Regex>,
    file: Option<String>,
    named: Option<String>,
}

impl Filter {
    pub fn matcher(&self, context: &Context) -> Result<Matcher<'_>> {
        Ok(Matcher {
            filter: self,
            owner: self
                .owner
                .as_deref()
                .map(|role| context.role(role))
                .transpose()?,
            grep: self.grep.as_deref().map(pattern).transpose()?,
            file: self.file.as_deref().map(|path| context.project_path(path)),
            named: self.named.as_deref().map(str::to_lowercase),
        })
    }

    fn statuses(&self) -> &[Status] {
        let is_everything = self.all || self.kind.is_some_and(|kind| kind != Kind::Issue);
        if !self.status.is_empty() {
            &self.status
        } else if self.to_verify {
            &[Status::Resolved]
        } else if is_everything && !self.ready {
            Status::ALL
        } else {
            &ACTIVE
        }
    }
}

impl Matcher<'_> {
    pub fn accepts_text(&self, text: &str) -> bool {
        self.grep.as_ref().is_none_or(|grep| grep.is_match(text))
    }

    pub fn accepts(&self, report: &Report) -> bool {
        let filter = self.filter;
        let is_named =
            |part: &str| report.id.contains(part) || report.title.to_lowercase().contains(part);
        filter.statuses().contains(&report.status)
            && self
                .owner
                .as_ref()
                .is_none_or(|owner| report.owner == *owner)
            && (filter.priority.is_empty() || filter.priority.contains(&report.priority))
            && filter.kind.is_none_or(|kind| report.kind == kind)
            && (!filter.to_verify || report.awaits_verification())
            && self
                .file
                .as_deref()
                .is_none_or(|path| touches(report, path))
            && self.named.as_deref().is_none_or(is_named)
    }
}

/// With no filter, it also remarks on work that awaits verification.
pub fn list(context: &Context, filter: &Filter) -> Result<Listing> {
    let view = context.read()?;
    let plain = Filter {
        limit: filter.limit,
        ..Filter::default()
    };
    if *filter == plain {
        let mut recent = view.recent_files(Status::Resolved, RECENT_FILES);
        recent.retain(|path| layout::is_report(path));
        if let Some(issue) = Snapshot::awaiting(&view, &recent).reports().next() {
            let command = Suggestion::to("list").flag("to-verify");
            context.remark(say::work_awaits(&issue.id, command));
        }
    }
    listing(context, &view, filter)
}

/// The same listing, without the remark.
pub fn matching(context: &Context, filter: &Filter) -> Result<Listing> {
    listing(context, &context.read()?, filter)
}

fn listing(context: &Context, view: &View<'_>, filter: &Filter) -> Result<Listing> {
    let matcher = filter.matcher(context)?;
    let Snapshot {
        mut records,
        unreadable,
    } = if filter.ready {
        ready(view, &matcher)?
    } else {
        let paths = if filter.statuses().contains(&Status::Archived) {
            view.all_reports()?
        } else {
            view.reports_in(filter.statuses())?
        };
        Snapshot::select(
            view,
            &paths,
            |text| matcher.accepts_text(text),
            |record, _| matcher.accepts(&record.report),
        )
    };
    records.sort_unstable_by(order);
    records.truncate(filter.limit.unwrap_or(usize::MAX));
    Ok(Listing {
        reports: records
            .into_iter()
            .map(|record| context.entry(record))
            .collect(),
        unreadable: unreadable.into_iter().map(Into::into).collect(),
    })
}

/// Readiness depends on issues that the filter leaves out, so this loads them all.
fn ready(view: &View<'_>, matcher: &Matcher<'_>) -> Result<Snapshot> {
    let mut active = Snapshot::active(view)?;
    let readiness = Readiness::new(view, active.reports());
    let is_found = |path: &str| {
        matcher.grep.is_none()
            || matches!(view.text(path), Ok(Some(text)) if matcher.accepts_text(&text))
    };
    let is_kept = |record: &Record| {
        matcher.accepts(&record.report)
            && readiness.is_ready(&record.report)
            && is_found(&record.path)
    };
    let kept: Vec<bool> = active.records.iter().map(is_kept).collect();
    drop(readiness);
    let mut kept = kept.into_iter();
    active.records.retain(|_| kept.next() == Some(true));
    Ok(active)
}

/// Active issues by urgency, then closed reports, the latest first.
fn order(left: &Record, right: &Record) -> std::cmp::Ordering {
    let (a, b) = (&left.report, &right.report);
    let by_state = match (a.status.is_active(), b.status.is_active()) {
        (true, true) => a.urgency().cmp(&b.urgency()),
        (false, false) => b.updated_at.cmp(&a.updated_at),
        (a, b) => b.cmp(&a),
    };
    by_state.then_with(|| left.path.cmp(&right.path))
}
