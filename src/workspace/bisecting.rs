//! Finding the commit that broke a check, along first parents.

use crate::{
    git::Git,
    model::{CommitId, Result},
};

/// So many landings, and then so many commits, are tried one by one. After that the steps double.
const NEAR: usize = 8;

/// A commit and its first parents, the latest first.
pub struct Mainline<'a> {
    git: &'a Git,
    commits: Vec<CommitId>,
}

impl<'a> Mainline<'a> {
    pub fn behind(git: &'a Git, head: &CommitId) -> Result<Self> {
        let listed = git.text(&["rev-list", "--first-parent", head])?;
        let commits = listed.lines().filter_map(CommitId::read).collect();
        Ok(Self { git, commits })
    }

    /// The position of the commit itself, or of the merge that brought it.
    fn arrival_of(&self, commit: &CommitId) -> usize {
        let has_it = |later: &CommitId| self.git.is_ancestor(commit, later);
        let own = self.commits.iter().position(|it| it == commit);
        own.unwrap_or_else(|| self.commits.partition_point(has_it).saturating_sub(1))
    }

    /// A commit on which the check fails although it passes on the parent. It fails on the latest.
    /// `landings` are where it is expected to pass, the latest first.
    pub fn breaker(
        &self,
        landings: &[&CommitId],
        mut passes: impl FnMut(&CommitId) -> Result<bool>,
    ) -> Result<Option<&CommitId>> {
        let expected = spread(landings.len()).map(|index| self.arrival_of(landings[index]));
        let mut failing = vec![0];
        let mut passing = None;
        for position in expected.chain(spread(self.commits.len())) {
            if failing.contains(&position) {
                continue;
            }
            if passes(&self.commits[position])? {
                passing = Some(position);
                break;
            }
            failing.push(position);
        }
        let Some(mut good) = passing else {
            return Ok(None);
        };
        let later = failing.into_iter().filter(|position| *position < good);
        let mut bad = later.max().unwrap_or(0);
        while good - bad > 1 {
            let middle = bad.midpoint(good);
            if passes(&self.commits[middle])? {
                good = middle;
            } else {
                bad = middle;
            }
        }
        Ok(Some(&self.commits[bad]))
    }
}

/// Positions in a list of this length: the first few, then ever fewer, then the last.
fn spread(length: usize) -> impl Iterator<Item = usize> {
    let next = move |&at: &usize| {
        let further = if at < NEAR { at + 1 } else { at * 2 };
        (at + 1 < length).then(|| further.min(length - 1))
    };
    std::iter::successors((length > 0).then_some(0), next)
}
