//! `report list`.

use crate::{
    context::Context,
    format::record::{Record, Unreadable},
    model::{Code, Error, Kind, Line, Priority, Report, Result, Status},
    query::{Entry, ready::Readiness},
    workflow::scope::Scope,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, clap::Args, Deserialize, JsonSchema)]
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
    #[arg(long, value_name = "REGEX")]
    pub grep: Option<String>,
    /// Only reports that name this file or have it in scope
    #[arg(long, value_name = "PATH")]
    pub file: Option<Line>,
    /// Only the first so many
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    pub reports: Vec<Entry>,
    /// The files that could not be read. If there are any, the exit status is 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<Error>,
}

fn pattern(source: &str) -> Result<regex::Regex> {
    // As in most search tools, a pattern with no capital matches either case.
    let built = regex::RegexBuilder::new(source)
        .case_insensitive(!source.contains(char::is_uppercase))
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
        Code::BadInput.error(
            format!("--grep is not a regular expression: {cause}"),
            "put a backslash before ( ) [ ] and other syntax",
        )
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

pub fn list(context: &Context, filter: &Filter) -> Result<Listing> {
    let owner = filter
        .owner
        .as_deref()
        .map(|role| context.role(role))
        .transpose()?;
    let grep = filter.grep.as_deref().map(pattern).transpose()?;
    let file = filter
        .file
        .as_deref()
        .map(|path| context.project_path(path));
    let is_everything = filter.all || filter.kind.is_some_and(|kind| kind != Kind::Issue);
    let statuses: &[Status] = match () {
        () if !filter.status.is_empty() => &filter.status,
        () if filter.to_verify => &[Status::Resolved],
        () if is_everything && !filter.ready => <Status as crate::model::Word>::ALL,
        () => &[Status::Open, Status::Assigned, Status::Blocked],
    };
    let is_wanted = |report: &Report| {
        statuses.contains(&report.status)
            && owner.as_ref().is_none_or(|owner| report.owner == *owner)
            && (filter.priority.is_empty() || filter.priority.contains(&report.priority))
            && filter.kind.is_none_or(|kind| report.kind == kind)
            && (!filter.to_verify || report.awaits_verification())
            && file.as_deref().is_none_or(|path| touches(report, path))
    };

    let view = context.read()?;
    let paths = match () {
        () if filter.ready => view.reports_in(&[Status::Open, Status::Assigned])?,
        () if statuses.contains(&Status::Archived) => view.all_reports()?,
        () => view.reports_in(statuses)?,
    };
    // Readiness depends on issues that the filter leaves out.
    let scan = view.scan_texts(&paths, |path, text| -> std::result::Result<_, Unreadable> {
        let is_found = grep.as_ref().is_none_or(|grep| grep.is_match(text));
        if !is_found && !filter.ready {
            return Ok(None);
        }
        let record = Record::parse(path, text, &context.settings().roles)?;
        let is_kept = is_found && is_wanted(&record.report);
        Ok((is_kept || filter.ready).then(|| (is_kept, Box::new(record))))
    });
    let mut items = scan.items;
    if filter.ready {
        let readiness = Readiness::new(&view, items.iter().map(|(_, record)| &record.report));
        let ready: Vec<bool> = items
            .iter()
            .map(|(is_kept, record)| *is_kept && readiness.is_ready(&record.report))
            .collect();
        items
            .iter_mut()
            .zip(ready)
            .for_each(|((is_kept, _), is_ready)| *is_kept = is_ready);
        items.retain(|(is_kept, _)| *is_kept);
    }
    items.sort_unstable_by(|(_, a), (_, b)| order(a, b));
    items.truncate(filter.limit.unwrap_or(usize::MAX));
    Ok(Listing {
        reports: items
            .into_iter()
            .map(|(_, record)| context.entry(record))
            .collect(),
        unreadable: scan.unreadable.into_iter().map(Into::into).collect(),
    })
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
