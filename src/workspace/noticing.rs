//! Seeing what the user has done with verified work by means of git alone.

use super::{
    Inspector,
    traces::{rest_of, taken_back, visited_commits},
};
use crate::{
    context::Context,
    git::trees::Difference,
    model::{CommitId, Handle, Report, ReportId, Result, Status},
    query::{copies::Copies, presence, snapshot::Snapshot},
    store::repository::{Repository, WORK_TRAILER},
    wording::workspace as say,
    workflow::landing,
};
use std::collections::BTreeMap;

/// Which issues to look at.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    /// Those whose work was recorded in this clone, which costs nothing for the rest of the ledger.
    Local,
    All,
}

/// Records `landed` for the work that the main checkout's commit has, and gives the rest, in order.
pub fn notice(context: &Context, repository: &Repository<'_>, among: Among) -> Result<Vec<Report>> {
    notice_except(context, repository, among, |_| false)
}

/// The same, without looking for the work that is known not to be there.
pub fn notice_except(
    context: &Context,
    repository: &Repository<'_>,
    among: Among,
    is_absent: impl Fn(&Report) -> bool,
) -> Result<Vec<Report>> {
    let mut unlanded = BTreeMap::new();
    let view = context.read()?;
    if among == Among::All {
        let resolved = view.reports_in(&[Status::Resolved])?;
        let found = Snapshot::issues(&view, &resolved, Report::is_unlanded).records;
        unlanded.extend(
            found
                .into_iter()
                .map(|it| (it.report.id.clone(), it.report)),
        );
    }
    for (id, workplace) in repository.workplaces() {
        if workplace.recorded.is_some()
            && let Ok(Some(document)) = view.get(&id)
            && document.report().is_unlanded()
        {
            unlanded.insert(id, document.record.report);
        }
    }
    drop(view);
    let mut found = vec![];
    if let Some(head) = repository.main.head() {
        let later = std::cell::LazyCell::new(|| later_changes(repository, &unlanded, &head));
        for issue in unlanded.values() {
            if issue.base.as_ref() != Some(&head) && !is_absent(issue) {
                let commit = committed_at(context, repository, issue, &head, &later)?;
                found.extend(commit.map(|commit| (issue.clone(), commit)));
            }
        }
    }
    if !found.is_empty() && !context.dry_run && !repository.is_visiting() {
        mark_landed(context, &found)?;
    }
    for (issue, _) in &found {
        unlanded.remove(&issue.id);
    }
    Ok(landing::in_order(unlanded.into_values().collect()))
}

/// Passes over an issue that has been given other work meanwhile.
pub fn mark_landed(context: &Context, found: &[(Report, CommitId)]) -> Result<()> {
    context.write(|transaction| {
        for (issue, commit) in found {
            let document = transaction.load(&Handle::latest(&issue.id))?;
            let now = document.report();
            if now.work == issue.work && now.landed.as_ref() != Some(commit) {
                let mut change = landing::landed(now, commit);
                change.report.proof = issue.proof.or(now.proof);
                transaction.change(&document, change)?;
            }
        }
        Ok(())
    })
}

/// The changes of all waiting work, each by itself and as the integration branch has it.
fn later_changes(
    repository: &Repository<'_>,
    unlanded: &BTreeMap<ReportId, Report>,
    head: &CommitId,
) -> Vec<Difference> {
    if unlanded.len() < 2 {
        return vec![];
    }
    let git = repository.git();
    let range = format!("{head}..refs/heads/{}", repository.integration_branch());
    let mut commits = git.commits(&[&range], &[]).unwrap_or_default();
    let works = unlanded.values().filter_map(Report::recorded_work);
    let is_here = |issue: &&Report| repository.workplace(&issue.id).is_some();
    let here: Vec<_> = unlanded
        .values()
        .filter(is_here)
        .filter_map(|it| it.work.clone())
        .collect();
    let works = works.filter(|work| here.contains(&work.tip));
    commits.extend(works.map(|work| format!("{} {}", work.tip, work.base)));
    let each = git.differences_of_each(&commits, None, &[]);
    let each = each.unwrap_or_default().into_iter();
    each.flat_map(|(_, differences)| differences).collect()
}

/// The commit of the main checkout that has the work. Work in place may have been tidied on the way.
pub fn committed_at(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
    head: &CommitId,
    later: &[Difference],
) -> Result<Option<CommitId>> {
    let found = presence::find(repository, issue, head, later)?;
    if found.is_some() || !presence::was_recorded_in(repository, issue, repository.main) {
        return Ok(found);
    }
    let recorded = repository.workplace(&issue.id).and_then(|it| it.recorded);
    let (Some(work), Some(recorded)) = (presence::known_work(repository, issue), recorded) else {
        return Ok(None);
    };
    let git = repository.git();
    let copies = Copies::of(&git, &rest_of(repository, work, head)?, &[])?;
    let since = git.differences(&recorded.head, head).unwrap_or_default();
    let is_committed = |file: &Difference| since.iter().any(|other| other.path == file.path);
    if !copies.files.iter().all(is_committed) {
        return Ok(None);
    }
    let inspector = Inspector::new(context, repository, repository.main);
    let dirty = inspector.status(&copies.pathspecs())?.dirty;
    if copies
        .files
        .iter()
        .any(|file| dirty.contains_key(&file.path))
    {
        return Ok(None);
    }
    let commits = made_by_hand(&copies, head)?;
    Ok(commits.last().and_then(|commit| CommitId::read(commit)))
}

/// The commits that touch the change's files, apart from teamctl's landings.
fn made_by_hand(copies: &Copies<'_>, head: &CommitId) -> Result<Vec<String>> {
    copies.candidates(&["--invert-grep", &format!("--grep=^{WORK_TRAILER}"), head])
}

/// Why work that has not landed should land only if it is named: the user seems not to want it as it is.
pub fn held_back(
    context: &Context,
    repository: &Repository<'_>,
    issue: &Report,
) -> Result<Option<String>> {
    let git = repository.git();
    let (Some(work), Some(head)) = (
        presence::known_work(repository, issue),
        repository.main.head(),
    ) else {
        return Ok(Some(say::work_is_not_here(&issue.id)));
    };
    let work = rest_of(repository, work, &head)?;
    let copies = Copies::of(&git, &work, &[])?;
    if presence::was_recorded_in(repository, issue, repository.main)
        && !taken_back(context, repository, repository.main, &copies)?.is_empty()
    {
        return Ok(Some(say::was_taken_back(&issue.id)));
    }
    // A change that another branch had before the work began is being ported, not brought back.
    let began = repository.workplace(&issue.id).map_or(0, |it| it.since);
    if let Some(commit) = copies.first_whole(&visited_commits(repository, &work.base, began)?)? {
        return Ok(Some(say::was_in_commit(&issue.id, commit.short())));
    }
    let part = copies.first_part(&made_by_hand(&copies, &head)?)?;
    Ok(part.map(|commit| say::is_partly_in(&issue.id, commit.short())))
}
