//! What this clone still has of recorded work: in its objects, its history and a checkout's files.

use super::Inspector;
use crate::{
    context::Context,
    git::{
        head::Checkout,
        status::Hashing,
        trees::{Blob, Contents, Difference},
    },
    model::{Code, CommitId, Report, Result, Work},
    query::{copies::Copies, presence},
    store::repository::Repository,
    wording::workspace as say,
};

const MOST_VISITED: usize = 200;

/// The issue's work, or an error that says where to get it.
pub fn require_work(repository: &Repository<'_>, issue: &Report) -> Result<Work> {
    presence::known_work(repository, issue).ok_or_else(|| {
        let name = repository.work_ref(&issue.id);
        Code::Forbidden.error(say::work_is_not_here(&issue.id), say::fetch_the_work(name))
    })
}

/// The work without the part that its worker had committed, if the main checkout has had that part.
pub(super) fn rest_of(repository: &Repository<'_>, work: Work, onto: &CommitId) -> Result<Work> {
    let git = repository.git();
    let parent = git.id(&["rev-parse", &format!("{}^", work.tip)])?;
    if parent == work.base || !git.is_ancestor(&work.base, &parent) {
        return Ok(work);
    }
    let part = Work {
        base: work.base.clone(),
        tip: parent.clone(),
    };
    let copies = Copies::of(&git, &part, &[])?;
    let mut commits = copies.candidates(&[onto])?;
    commits.extend(visited_commits(repository, &part.base, 0)?);
    Ok(match copies.first_whole(&commits)? {
        Some(_) => Work {
            base: parent,
            ..work
        },
        None => work,
    })
}

/// The commits newer than `base` that the main checkout has had on a branch of the user's, from the
/// second `since` on.
pub(super) fn visited_commits(
    repository: &Repository<'_>,
    base: &CommitId,
    since: u64,
) -> Result<Vec<String>> {
    let git = repository.git();
    let count = format!("-{MOST_VISITED}");
    let log = [
        "log",
        "-g",
        "--no-show-signature",
        "--date=unix",
        "--format=%H %gd %gs",
        &count,
        "HEAD",
    ];
    let log = git.text(&log).unwrap_or_default();
    let is_users =
        |branch: &str| !repository.is_own_branch(branch) && CommitId::read(branch).is_none();
    let mut is_on_users = repository.main.branch().is_some_and(|it| is_users(&it));
    let mut visited = vec![];
    let entries = log.lines().filter_map(|line| {
        let (commit, rest) = line.split_once(" HEAD@{")?;
        let (at, what) = rest.split_once("} ")?;
        (at.parse::<u64>().ok()? >= since).then_some((commit, what))
    });
    for (commit, what) in entries {
        match what.strip_prefix("checkout: moving from ") {
            Some(names) => is_on_users = is_users(names.split(' ').next().unwrap_or_default()),
            None if is_on_users => visited.push(commit),
            None => {}
        }
    }
    let older = format!("^{base}");
    visited.push(&older);
    let mut commits = git.commits(&[&[count.as_str()], &visited[..]].concat(), &[])?;
    commits.reverse();
    Ok(commits)
}

/// What the checkout's files hold at the paths of a change.
pub(super) fn files_now(
    context: &Context,
    repository: &Repository<'_>,
    checkout: &Checkout,
    copies: &Copies<'_>,
) -> Result<Contents> {
    let files = copies.files.iter().map(|file| {
        let blob = file.new.as_ref().or(file.old.as_ref());
        (
            &file.path,
            blob.map(|blob| &*blob.mode)
                .filter(|mode| *mode == Blob::SUBMODULE),
        )
    });
    let inspector = Inspector::new(context, repository, checkout);
    inspector.git.hash_files(files, Hashing::OnlyIds)
}

/// The change's files that are again as they were before it.
pub(super) fn taken_back(
    context: &Context,
    repository: &Repository<'_>,
    checkout: &Checkout,
    copies: &Copies<'_>,
) -> Result<Vec<String>> {
    let now = files_now(context, repository, checkout, copies)?;
    let id = |blob: &Option<Blob>| blob.as_ref().map(|blob| blob.id.clone());
    let is_back = |file: &&Difference| {
        id(&file.old) != id(&file.new) && id(&now[&file.path]) == id(&file.old)
    };
    Ok(copies
        .files
        .iter()
        .filter(is_back)
        .map(|file| file.path.clone())
        .collect())
}
