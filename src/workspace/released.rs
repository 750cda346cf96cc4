//! Takes over the work that `run` of teamctl 0.1 left waiting: its worktrees become their issues', and
//! finished work gets its `base` and `work`. Each step can be repeated, so a kill loses nothing.

use super::{bounds::Left, changes::Changes, folders, some_of};
use crate::{
    context::Context,
    format::{layout, record::Document},
    git::{Git, head::Checkout, trees::AUTHOR},
    model::{Action, CommitId, Expected, Handle, Origin, Report, ReportId, Result, Status, Work},
    query::snapshot::Snapshot,
    store::{
        disk::{self, At},
        lock::Lock,
        repository::Repository,
        workplace::{Recorded, Started, Workplace},
    },
    wording::workspace as say,
    workflow::Change,
};
use std::{fs, path::PathBuf};

const INTEGRATION: &str = "teamctl/integration";
/// The subject of the commits that brought the user's branch into the integration branch.
const USERS_MERGE: &str = "Merge the project's latest commits";

struct Takeover<'a> {
    context: &'a Context,
    repository: Repository<'a>,
    /// Where the worktrees were.
    folder: PathBuf,
}

/// Takes the work over, and moves the worktrees to where they now belong.
pub fn take_over(context: &Context) -> Result<()> {
    let Some((takeover, _turn)) = Takeover::begin(context)? else {
        return Ok(());
    };
    takeover.record()?;
    takeover.move_worktrees()
}

/// The same for a command that moves nothing. A handle that was current is raised with its report.
pub fn take_over_in_place(context: &Context, handle: &Handle) -> Result<Handle> {
    let mut handle = handle.clone();
    let Some((takeover, _turn)) = Takeover::begin(context)? else {
        return Ok(handle);
    };
    let before = context.read()?.load(&handle);
    takeover.record()?;
    if let (Ok(before), Expected::Version(_)) = (before, handle.expected) {
        let after = context.read()?.find(&Handle::latest(&before.report().id))?;
        let steps = after.history_missing_from(&before);
        if steps.iter().all(|step| step.action == Action::Migrated) {
            handle = Handle::parse(&after.report().handle())?;
        }
    }
    Ok(handle)
}

fn marker(context: &Context) -> PathBuf {
    context.root().join(layout::STATE).join("work-taken-over")
}

fn old_branch(id: &ReportId) -> String {
    format!("teamctl/{id}")
}

impl<'a> Takeover<'a> {
    /// `None` if there is nothing to do, or it cannot be done from here.
    fn begin(context: &'a Context) -> Result<Option<(Self, Lock)>> {
        let folder = context.root().join(layout::RUNS).join("worktrees");
        let is_done = marker(context).exists() && !folder.exists();
        if is_done || context.dry_run {
            return Ok(None);
        }
        let Some(repository) = context.repository().filter(Repository::is_writable) else {
            return Ok(None);
        };
        let turn = Lock::named(context.root(), "takeover-lock", Lock::TIMEOUT)?;
        let takeover = Self {
            context,
            repository,
            folder,
        };
        Ok(Some((takeover, turn)))
    }

    fn record(&self) -> Result<()> {
        let settings = self.context.settings();
        let integration = settings.run.branch.as_deref().unwrap_or(INTEGRATION);
        let integration = format!("refs/heads/{integration}");
        let format = "--format=%(objectname) %(refname)";
        let list = ["for-each-ref", format, "refs/heads/teamctl", &integration];
        // Where git cannot be used, the commands that do not need it go on.
        let Ok(listing) = self.repository.git().text(&list) else {
            return Ok(());
        };
        let branches: Vec<(CommitId, &str)> = listing
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter_map(|(tip, name)| Some((CommitId::read(tip)?, name)))
            .collect();
        let merged = branches.iter().find(|(_, name)| *name == integration);
        let merged = merged.map(|(tip, _)| tip);
        if let Some(tip) = merged {
            self.record_merged(&integration, tip)?;
        }
        for (tip, name) in &branches {
            let id = ReportId::named_by(name);
            let names = [old_branch(&id), self.repository.branch_for(&id)];
            let branch = name.trim_start_matches("refs/heads/");
            let found = self.context.read()?.get(&id);
            if let (true, Ok(Some(document))) = (names.iter().any(|it| it == branch), found) {
                self.record_branch(&document, branch, tip, merged)?;
            }
        }
        let marker = marker(self.context);
        let made = disk::options().write(true).create(true).open(&marker);
        made.map(drop).at(&marker)
    }

    /// Each move of the integration branch was one issue's work, or brought in the user's commits. If
    /// that accounts for all that the user has not taken, `run` may rebuild the branch.
    fn record_merged(&self, branch: &str, tip: &CommitId) -> Result<()> {
        let git = self.repository.git();
        let built = self.repository.own_ref("built");
        let untaken = git.commits(&[tip, "^HEAD"], &[]).unwrap_or_default();
        if untaken.is_empty() || git.has_commit(&built) {
            return Ok(());
        }
        let issues = self.verified_in_runs()?;
        let format = "--format=%H%x00%gs%x00%s";
        let log = git.text(&["log", "-g", "--no-show-signature", format, branch, "--"])?;
        let moves: Vec<Vec<&str>> = log
            .lines()
            .rev()
            .map(|it| it.split('\0').collect())
            .collect();
        let mut is_accounted_for = moves.len() > 1;
        let mut found: Vec<(&Report, Work)> = vec![];
        for pair in moves.windows(2) {
            let ([old, ..], [new, how, subject]) = (&pair[0][..], &pair[1][..]) else {
                continue;
            };
            let is_untaken = untaken.iter().any(|commit| commit == new);
            if !is_untaken || *subject == USERS_MERGE {
                continue;
            }
            let work = CommitId::read(old).zip(CommitId::read(new));
            // Git's own commands say in the log what they did.
            let work = work.filter(|_| how.is_empty());
            let work = work.map(|(base, tip)| Work { base, tip });
            match work.and_then(|work| Some((self.maker(&issues, &work)?, work))) {
                Some((issue, work)) => is_accounted_for &= self.append(&mut found, issue, work)?,
                None => is_accounted_for = false,
            }
        }
        found.retain(|(issue, _)| issue.work.is_none());
        for (issue, work) in &found {
            let workplace = self.repository.workplace(&issue.id).unwrap_or_default();
            self.keep(issue, work, workplace)?;
        }
        let is_still_used = branch.ends_with(&self.repository.integration_branch());
        if is_accounted_for && is_still_used {
            self.repository.point(&built, tip)?;
        } else if !is_accounted_for && !found.is_empty() {
            let name = branch.trim_start_matches("refs/heads/");
            self.context.remark(say::has_other_commits(name));
        }
        Ok(())
    }

    fn verified_in_runs(&self) -> Result<Vec<Report>> {
        let view = self.context.read()?;
        let closed = view.reports_in(&[Status::Resolved, Status::Archived])?;
        let verified = Snapshot::issues(&view, &closed, Report::is_verified).records;
        let was_run = |issue: &Report| {
            let steps = view.get(&issue.id).ok().flatten().map(|it| it.history());
            Origin::of_result(&steps.unwrap_or_default()) == Some(&old_branch(&issue.id))
        };
        let issues = verified.into_iter().map(|record| record.report);
        Ok(issues.filter(was_run).collect())
    }

    /// The issue that one of the work's commits names or, where the agent made them all, whose checks
    /// ran on one.
    fn maker<'r>(&self, issues: &'r [Report], work: &Work) -> Option<&'r Report> {
        let git = self.repository.git();
        let range = format!("{}..{}", work.base, work.tip);
        let trailers = "--format=%(trailers:key=Issue,valueonly)";
        let own = format!("--committer={}", AUTHOR[1]);
        let named = git.text(&["rev-list", trailers, &own, &range]).ok()?;
        let commits = git.commits(&[&range], &[]).ok()?;
        let is_named = |issue: &&Report| named.lines().any(|line| line == &*issue.id);
        let was_checked = |issue: &&Report| {
            let mut evidence = issue.evidence.iter();
            evidence.any(|entry| commits.iter().any(|commit| entry.contains(&commit[..12])))
        };
        let found = issues.iter().find(is_named);
        found.or_else(|| issues.iter().find(was_checked))
    }

    /// Puts the work on top of the last, by which it lands after it, or joins it to the same issue's
    /// earlier work. Says whether the issue's work is whole.
    fn append<'r>(
        &self,
        found: &mut Vec<(&'r Report, Work)>,
        issue: &'r Report,
        work: Work,
    ) -> Result<bool> {
        let git = self.repository.git();
        let on_top_of = |below: &Work| {
            if below.tip == work.base {
                return Ok(Some(work.tip.clone()));
            }
            let picked = git.pick(&work, &below.tip)?;
            let message = format!("The work of {}", issue.id);
            let commit = || git.commit_tree(&picked.tree, &[&below.tip], &message);
            picked.conflicts.is_empty().then(commit).transpose()
        };
        if let Some((_, earlier)) = found.iter_mut().find(|(other, _)| other.id == issue.id) {
            let joined = on_top_of(earlier)?;
            return Ok(joined.map(|tip| earlier.tip = tip).is_some());
        }
        let mut moved = None;
        if let Some((_, last)) = found.last() {
            let base = last.tip.clone();
            moved = on_top_of(last)?.map(|tip| Work { base, tip });
        }
        found.push((issue, moved.unwrap_or(work)));
        Ok(true)
    }

    /// Makes an issue's branch and worktree its own, and records what is finished there.
    fn record_branch(
        &self,
        document: &Document,
        branch: &str,
        tip: &CommitId,
        merged: Option<&CommitId>,
    ) -> Result<()> {
        let repository = &self.repository;
        let issue = document.report();
        let top = self.folder.join(&*issue.id);
        let checkout = repository.main.worktree_at(&top);
        let known = repository.workplace(&issue.id);
        let is_elsewhere = |it: &Workplace| it.top != top && it.top != PathBuf::new();
        let has_branch = |it: &Checkout| it.top.exists() && it.branch().as_deref() == Some(branch);
        // Two ledgers of one repository used the same names.
        let was_run = || document.history().iter().any(|it| it.action == Action::Ran);
        let is_ours =
            checkout.is_some() || (was_run() && !repository.main.linked().iter().any(has_branch));
        if !is_ours || known.as_ref().is_some_and(is_elsewhere) {
            return Ok(());
        }
        let mut workplace = known.unwrap_or_default();
        if workplace.started.is_none() {
            let conflicts = checkout.as_ref().map(|it| self.end_merge(issue, it, tip));
            workplace.started = Some(Started {
                is_handed_over: true,
                conflicts: conflicts.transpose()?.unwrap_or_default(),
                ..Started::default()
            });
            workplace.top = top;
            workplace.bases = Vec::from_iter(self.fork(branch, merged));
            repository.keep_workplace(&issue.id, &workplace)?;
        }
        let new_name = repository.branch_for(&issue.id);
        if branch != new_name {
            folders::forget_deleted(self.context, repository, &issue.id, &workplace.top)?;
            repository
                .git()
                .text(&["branch", "-m", branch, &new_name])?;
        }
        if issue.work.is_some() || !(issue.awaits_verification() || issue.is_verified()) {
            return Ok(());
        }
        let Some(checkout) = checkout else {
            let base = workplace.bases.first().filter(|base| *base != tip);
            let work = base.cloned().map(|base| Work {
                base,
                tip: tip.clone(),
            });
            return work.map_or(Ok(()), |work| self.keep(issue, &work, workplace));
        };
        self.record_worktree(document, checkout)
    }

    /// What was committed passed the scope then. Later edits are a verifier's touch-up, but its new
    /// files are not.
    fn record_worktree(&self, document: &Document, checkout: Checkout) -> Result<()> {
        let (context, repository) = (self.context, &self.repository);
        let issue = document.report();
        let mut changes = Changes::find(context, repository, checkout, document, None)?;
        for file in changes.files.values_mut() {
            match (&file.committed, &file.left) {
                (Some(_), Some(Left::Outside(_))) => file.left = None,
                (None, None) if file.before.is_none() => file.left = Some(Left::NotTheWorkers),
                _ => {}
            }
        }
        let touched = changes.taken().filter(|(_, file)| file.dirty.is_some());
        let touched: Vec<_> = touched.map(|(it, _)| repository.project_path(it)).collect();
        if !touched.is_empty() {
            context.remark(say::took_edits(&issue.id, some_of(touched)));
        }
        let recording = changes.record(context, repository, issue)?;
        recording.anchor(context, repository, issue)?;
        recording.keep(context, repository, issue)?;
        recording.work.map_or(Ok(()), |it| self.write(issue, &it))
    }

    /// Ends a merge that stopped, leaving its files as they are, and gives those that conflict.
    fn end_merge(
        &self,
        issue: &Report,
        checkout: &Checkout,
        tip: &CommitId,
    ) -> Result<Vec<String>> {
        if !checkout.git_dir.join("MERGE_HEAD").exists() {
            return Ok(vec![]);
        }
        let git = self.repository.git_in(checkout);
        let conflicts = git.entries(&["diff", "--name-only", "--diff-filter=U", "-z"])?;
        self.repository.save(&issue.id, tip)?;
        let merging = git.id(&["rev-parse", "MERGE_HEAD"])?;
        git.text(&["reset", "--quiet", &merging])?;
        Ok(conflicts)
    }

    /// The last commit of the branch that is not the issue's own. The branch's log knows it even if the
    /// user has squashed the integration branch and deleted it.
    fn fork(&self, branch: &str, merged: Option<&CommitId>) -> Option<CommitId> {
        let git = self.repository.git();
        let branch = format!("refs/heads/{branch}");
        let log = ["log", "-g", "--no-show-signature", "--format=%H %P%x00%gs"];
        let log = git.text(&[&log[..], &[&branch, "--"]].concat()).ok()?;
        let mut others = vec!["merge-base", &branch, "HEAD"];
        others.extend(merged.map(|tip| &**tip));
        for (commits, how) in log.lines().filter_map(|line| line.split_once('\0')) {
            let mut commits = commits.split(' ');
            // It was made without a message, and then merged into or committed onto.
            let is_theirs = how.is_empty() || how.ends_with("Fast-forward");
            others.extend(commits.nth(if is_theirs { 0 } else { 2 }));
        }
        git.id(&others).ok()
    }

    /// Records work that no worktree holds.
    fn keep(&self, issue: &Report, work: &Work, mut workplace: Workplace) -> Result<()> {
        workplace.recorded = Some(Recorded {
            work: work.tip.clone(),
            branch: None,
            head: work.tip.clone(),
        });
        let name = self.repository.work_ref(&issue.id);
        self.repository.point(&name, &work.tip)?;
        self.repository.keep_workplace(&issue.id, &workplace)?;
        self.write(issue, work)
    }

    fn write(&self, issue: &Report, work: &Work) -> Result<()> {
        self.context.write(|transaction| {
            let document = transaction.load(&Handle::latest(&issue.id))?;
            let mut change = Change::new(document.report(), Action::Migrated);
            change.report.set_work(Some(work));
            transaction.change(&document, change).map(drop)
        })
    }

    /// One that the caller stands in, or that git will not move, stays and is used where it is.
    fn move_worktrees(&self) -> Result<()> {
        let repository = &self.repository;
        for (id, mut workplace) in repository.workplaces() {
            let old = self.folder.join(&*id);
            if workplace.top != old || self.context.cwd.starts_with(&old) {
                continue;
            }
            let new = folders::top_of(repository, &id)?;
            let _turn = folders::take_turn(repository)?;
            if !new.exists() {
                let mut command = repository.git().command(&["worktree", "move"]);
                command.arg(&old).arg(&new);
                Git::attempt(command, &[])?;
            }
            if !old.exists() && repository.main.worktree_at(&new).is_some() {
                self.context.remark(say::has_moved(&id, new.display()));
                workplace.top = new;
                repository.keep_workplace(&id, &workplace)?;
            }
        }
        let _ = fs::remove_dir(&self.folder);
        Ok(())
    }
}
