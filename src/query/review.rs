//! What a reviewer is shown first, and which criteria a verifier has answered.

use super::{parts::Parts, presence};
use crate::{
    context::Context,
    format::{prose, record::Document, sections::Section, verdict::Answer},
    git::trees::Difference,
    model::{Action, Report, Result, Work},
    store::repository::Repository,
    wording::{self, review as say},
};

const FILES_NAMED: usize = 20;

pub fn criteria(document: &Document) -> Vec<String> {
    let body = document.body();
    let part = body.part(Section::Criteria);
    part.map_or(vec![], |part| prose::items(&body.content(part)))
}

/// The numbers of those of `criteria` that are not among the `answered`.
pub fn skipped(criteria: usize, answered: impl Iterator<Item = usize>) -> Vec<usize> {
    let answered: Vec<usize> = answered.collect();
    (1..=criteria).filter(|it| !answered.contains(it)).collect()
}

pub fn numbers(numbers: &[usize]) -> String {
    let each: Vec<String> = numbers.iter().map(ToString::to_string).collect();
    each.join(", ")
}

/// The criteria of a verified issue that its verifier's evidence says nothing of.
pub fn unanswered(document: &Document) -> Vec<usize> {
    let criteria = criteria(document).len();
    if criteria == 0 || !document.report().is_verified() {
        return vec![];
    }
    let steps = document.steps_in_force();
    let mut since_resolved = steps
        .iter()
        .rev()
        .take_while(|it| it.action != Action::Resolved);
    let verdict = since_resolved.find(|step| step.action == Action::Verified);
    verdict.map_or(vec![], |verdict| {
        skipped(criteria, verdict.text.lines().filter_map(Answer::number_in))
    })
}

/// The tests in the work and what steers them: what was changed or deleted, then what was added.
pub fn tests_in(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    work: &Work,
) -> Result<Vec<Difference>> {
    let commands = issue.checks.iter();
    let commands = commands.filter_map(|check| context.settings().command(check).ok());
    let parts = Parts::of(repository, work, &commands.collect::<Vec<_>>())?;
    let mut tests: Vec<Difference> = parts.suspects().chain(&parts.needed).cloned().collect();
    tests.sort_by_key(|file| file.old.is_none());
    Ok(tests)
}

/// The opening of a reviewer's brief.
pub fn lead(context: &Context, issue: &Report) -> Vec<String> {
    let mut lines = Vec::from_iter(what_changed(context, issue));
    lines.push(
        issue
            .proof
            .map_or_else(say::has_no_grade, |it| it.explained()),
    );
    lines.push(say::be_sceptical());
    lines
}

fn what_changed(context: &Context, issue: &Report) -> Option<String> {
    let repository = context.repository()?;
    repository.main.head()?;
    if issue.work.is_none() {
        return Some(say::changed_nothing());
    }
    let work = presence::known_work(&repository, issue);
    let Some(tests) = work.and_then(|work| tests_in(context, &repository, issue, &work).ok())
    else {
        return Some(say::tests_unknown());
    };
    if tests.is_empty() {
        return Some(say::no_test_changed());
    }
    let line = |file: &Difference| {
        let path = repository.project_path(&file.path);
        match (&file.old, &file.new) {
            (None, _) => say::added(path),
            (_, None) => say::deleted(path),
            _ => say::changed(path),
        }
    };
    let shown: Vec<String> = tests.iter().take(FILES_NAMED).map(line).collect();
    let shown = shown.join("\n  - ");
    Some(say::read_tests_first(
        match tests.len().saturating_sub(FILES_NAMED) {
            0 => shown,
            more => wording::output::and_more(shown, more),
        },
    ))
}
