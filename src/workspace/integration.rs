//! The integration branch: the user's commit, and one commit for each verified issue that has not landed.

use super::{
    earlier::Finished,
    folders,
    landing::{Checked, Trial},
    noticing::{self, Among},
    scratch::{self, Committer, Scratch},
};
use crate::{
    context::Context,
    git::{Git, head::Position},
    model::{Code, CommitId, Report, Result, Work},
    query::{copies::Copies, presence},
    store::{repository::Repository, workplace::Look},
    wording::{Suggestion, workspace as say},
};
use std::collections::HashSet;

pub struct Integration<'a> {
    context: &'a Context,
    repository: Repository<'a>,
    pub branch: String,
}

/// The verified work that has not landed, each list in the order in which it lands.
#[derive(Default)]
pub struct Waiting {
    /// What an earlier run put on the branch.
    pub merged: Vec<Report>,
    pub unmerged: Vec<Report>,
    /// What the user seems not to want as it is.
    pub held_back: Vec<Report>,
}

impl<'a> Integration<'a> {
    pub fn of(context: &'a Context) -> Result<Self> {
        let repository = super::require_repository(context)?;
        let integration = Self {
            context,
            branch: repository.integration_branch(),
            repository,
        };
        integration.require_unused().map(|()| integration)
    }

    pub fn repository(&self) -> &Repository<'a> {
        &self.repository
    }

    fn name(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    /// Where teamctl last left the branch, while all of its commits were teamctl's.
    fn built(&self) -> String {
        self.repository.own_ref("built")
    }

    pub fn is_checked_out(&self) -> bool {
        let linked = self.repository.main.linked();
        let mut checkouts = linked
            .iter()
            .filter(|it| it.top.exists())
            .chain([self.repository.main]);
        checkouts.any(|checkout| checkout.branch().as_ref() == Some(&self.branch))
    }

    fn require_unused(&self) -> Result<()> {
        if self.is_checked_out() {
            return Code::Git.fail(
                say::branch_is_checked_out(&self.branch),
                say::switch_branch(),
            );
        }
        Ok(())
    }

    fn resolve(&self, name: &str) -> Result<CommitId> {
        self.repository.main.commit_of(name)
    }

    pub fn tip(&self) -> Result<CommitId> {
        self.resolve(&self.name())
    }

    pub fn waiting(&self) -> Result<Waiting> {
        let (context, repository) = (self.context, &self.repository);
        let tip = self.tip().ok();
        let mut waiting = Waiting::default();
        let position = repository.main.position();
        let undisturbed = self.undisturbed(&position)?;
        let trailers = |issue: &Report| Some(repository.trailers(&issue.id, issue.work.as_ref()?));
        let is_undisturbed = |issue: &Report| {
            // Work in place also goes by the files, which change while the checkout stands still.
            trailers(issue).is_some_and(|it| undisturbed.contains(&it))
                && !presence::was_recorded_in(repository, issue, repository.main)
        };
        for issue in noticing::notice_except(context, repository, Among::All, is_undisturbed)? {
            if is_undisturbed(&issue) {
                waiting.merged.push(issue);
            } else if let Some(why) = noticing::held_back(context, repository, &issue)? {
                let land = Suggestion::to("land").id(&issue.id);
                context.remark(say::is_held_back(why, land));
                waiting.held_back.push(issue);
            } else if tip
                .as_ref()
                .is_some_and(|it| presence::is_in_commit(repository, &issue, it))
            {
                waiting.merged.push(issue);
            } else {
                waiting.unmerged.push(issue);
            }
        }
        if !context.dry_run {
            let doubtful = waiting.held_back.iter();
            repository.keep_last_look(&Look {
                position,
                doubtful: doubtful.filter_map(trailers).collect(),
            });
        }
        Ok(waiting)
    }

    /// The trailers of the work on the branch that the user cannot have taken or turned down, since their
    /// checkout has stood still since the last look. Looking costs a dozen git commands for each issue.
    fn undisturbed(&self, position: &Position) -> Result<HashSet<String>> {
        // Only the reflog shows a checkout that has moved and come back.
        let is_current = |look: &Look| look.position == *position && position.reflog.is_some();
        let (Some(look), Ok(tip)) = (self.repository.last_look().filter(is_current), self.tip())
        else {
            return Ok(HashSet::new());
        };
        let list = ["rev-list", "--no-commit-header", "--format=%b%x00"];
        let range = format!("HEAD..{tip}");
        let git = self.repository.git();
        let bodies = git.entries(&[&list[..], &[&range, "--"]].concat())?;
        let mut trailers = HashSet::new();
        for body in bodies {
            let lines: Vec<&str> = body.lines().collect();
            trailers.extend(lines.windows(2).map(|pair| pair.join("\n")));
        }
        trailers.retain(|it| !look.doubtful.contains(it));
        Ok(trailers)
    }

    /// Makes the branch anew from the user's commit and `merged`, and gives those that no longer fit.
    /// A branch that someone else has committed onto gets the user's commit merged in instead.
    pub fn rebuild(&self, merged: &[Report]) -> Result<Vec<Report>> {
        let git = self.repository.git();
        let head = git.head()?;
        let Ok(old) = self.tip() else {
            self.start_at(&head, "")?;
            return Ok(vec![]);
        };
        let is_ours = self.resolve(&self.built()).is_ok_and(|built| built == old);
        if !is_ours && !self.is_taken(&old, &head)? {
            self.context.remark(say::merges_instead(&self.branch));
            return self.merge_in(&old, &head).map(|()| vec![]);
        }
        let commits = git.commits(&["--reverse", &format!("{head}..{old}")], &[])?;
        if is_ours && git.is_ancestor(&head, &old) && commits.len() == merged.len() {
            return Ok(vec![]);
        }
        let place = |issue: &&Report| {
            let commit = presence::with_trailer(&self.repository, issue, &old).ok()??;
            commits.iter().position(|other| *other == *commit)
        };
        let mut merged: Vec<&Report> = merged.iter().collect();
        merged.sort_by_cached_key(place);
        let mut tip = head;
        let mut misfits = vec![];
        for issue in merged {
            let scratch = Scratch::open(self.context, &self.repository)?;
            match self
                .trial(self.context, &scratch)
                .commit_and_check(issue, &tip, &[])
            {
                Ok(checked) => tip = checked.commit,
                Err(error) if error.finding.is_none() && error.code != Code::NotReady => {
                    return Err(error);
                }
                Err(_) => misfits.push(issue.clone()),
            }
        }
        self.start_at(&tip, &old).map(|()| misfits)
    }

    /// Whether the branch has commits of teamctl's beside those of `merged`, such as a dropped issue's.
    pub fn has_more_than(&self, merged: &[Report]) -> bool {
        let own = format!("HEAD..{}", self.built());
        let commits = self.repository.git().commits(&[&own], &[]);
        self.tip().ok() == self.resolve(&self.built()).ok()
            && commits.is_ok_and(|commits| commits.len() > merged.len())
    }

    /// Whether the user's branch has all that the integration branch does, if only squashed.
    fn is_taken(&self, tip: &CommitId, head: &CommitId) -> Result<bool> {
        let git = self.repository.git();
        let Ok(base) = git.id(&["merge-base", tip, head]) else {
            return Ok(false);
        };
        let tip = tip.clone();
        let copies = Copies::of(&git, &Work { base, tip }, &[])?;
        Ok(copies.files.is_empty() || copies.first_whole(&copies.candidates(&[head])?)?.is_some())
    }

    fn merge_in(&self, tip: &CommitId, head: &CommitId) -> Result<()> {
        let git = self.repository.git();
        if git.is_ancestor(head, tip) {
            return Ok(());
        }
        let merged = git.merge_trees(tip, head)?;
        if !merged.conflicts.is_empty() {
            return Code::MergeConflict
                .fail(say::commits_conflict(&self.branch), say::merge_it_first());
        }
        let message = "Merge the project's latest commits";
        let commit = git.commit_tree(&merged.tree, &[tip, head], message)?;
        self.update(&[format!("{} {commit} {tip}", self.name())])
    }

    fn start_at(&self, commit: &CommitId, old: &str) -> Result<()> {
        let branch = format!("{} {commit} {old}", self.name());
        self.update(&[branch, format!("{} {commit}", self.built())])
    }

    /// Each of `moves` is a ref, its new commit and perhaps its old one. All are made or none.
    fn update(&self, moves: &[String]) -> Result<()> {
        let _turn = folders::take_turn(&self.repository)?;
        self.require_unused()?;
        let input: String = moves
            .iter()
            .map(|it| format!("update {}\n", it.trim_end()))
            .collect();
        let update = ["update-ref", "--create-reflog", "--stdin"];
        Git::succeed(self.repository.git().command(&update), input.as_bytes()).map(drop)
    }

    fn trial<'t>(&'t self, context: &'t Context, scratch: &'t Scratch<'t>) -> Trial<'t> {
        Trial {
            context,
            repository: &self.repository,
            scratch,
            committer: Committer::Run,
            finished: &[],
        }
    }

    /// Commits and checks the issue's work on the branch's tip, one issue at a time. The branch moves
    /// there if `accept` then agrees.
    pub fn offer(
        &self,
        judge: &Context,
        issue: &Report,
        commands: &[&str],
        finished: impl FnOnce() -> Vec<Finished>,
        accept: impl FnOnce(Checked) -> Result<bool>,
    ) -> Result<bool> {
        let _turn = scratch::take_merge_turn(judge)?;
        let scratch = Scratch::open(judge, &self.repository)?;
        let tip = self.tip()?;
        let trial = Trial {
            finished: &finished(),
            ..self.trial(judge, &scratch)
        };
        let checked = trial.commit_and_check(issue, &tip, commands)?;
        let commit = checked.commit.clone();
        if !accept(checked)? {
            return Ok(false);
        }
        let mut moves = vec![format!("{} {commit} {tip}", self.name())];
        if self.resolve(&self.built()).is_ok_and(|built| built == tip) {
            moves.push(format!("{} {commit}", self.built()));
        }
        self.update(&moves).map(|()| true)
    }
}
