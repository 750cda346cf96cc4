//! Finding a change in other commits, after a squash, a rebase or a cherry-pick has given it a new id.

use crate::{
    git::{
        Git,
        trees::{Blob, Difference, pathspecs},
    },
    model::{CommitId, Result, Work},
    workflow::landing,
};

/// Of the commits that touch a change's files, only so many are looked into.
const MOST_COMMITS: usize = 300;

pub struct Copies<'a> {
    git: &'a Git,
    base: CommitId,
    pub files: Vec<Difference>,
    /// Changes that were made on top of others. A squash of both shows only the later one's file.
    later: &'a [Difference],
}

impl<'a> Copies<'a> {
    pub fn of(git: &'a Git, work: &Work, later: &'a [Difference]) -> Result<Self> {
        Ok(Self {
            git,
            base: work.base.clone(),
            files: git.differences(&work.base, &work.tip)?,
            later,
        })
    }

    pub fn pathspecs(&self) -> Vec<String> {
        pathspecs(self.files.iter().map(|file| &file.path))
    }

    /// The commits since the base that touch the files, the oldest first. `limits` are for `rev-list`.
    pub fn candidates(&self, limits: &[&str]) -> Result<Vec<String>> {
        let since = format!("^{}", self.base);
        let args = [&["--reverse", "--full-history", &since], limits].concat();
        let mut commits = self.git.commits(&args, &self.pathspecs())?;
        if commits.len() > MOST_COMMITS {
            commits.drain(MOST_COMMITS - 1..commits.len() - 1);
        }
        Ok(commits)
    }

    /// The first of `commits` that has the whole change.
    pub fn first_whole(&self, commits: &[String]) -> Result<Option<CommitId>> {
        let has_all = |changes: &[Difference]| {
            changes.len() >= self.files.len()
                && self.files.iter().all(|file| self.is_among(file, changes))
        };
        self.first(commits, has_all)
    }

    /// The first of `commits` that has one of the files just as the change left it.
    pub fn first_part(&self, commits: &[String]) -> Result<Option<CommitId>> {
        self.first(commits, |changes| {
            let mut files = self.files.iter();
            files.any(|file| version_in(changes, &file.path) == Some(&file.new))
        })
    }

    /// Whether `commit` has the change to any one of the files.
    pub fn is_partly_in(&self, commit: &CommitId) -> Result<bool> {
        let has_any =
            |changes: &[Difference]| self.files.iter().any(|file| self.is_among(file, changes));
        Ok(self.first(&[commit.to_string()], has_any)?.is_some())
    }

    fn is_among(&self, file: &Difference, changes: &[Difference]) -> bool {
        version_in(changes, &file.path).is_some_and(|version| self.is_in(file, version))
    }

    fn first(
        &self,
        commits: &[String],
        is_it: impl Fn(&[Difference]) -> bool,
    ) -> Result<Option<CommitId>> {
        let each = self
            .git
            .differences_of_each(commits, Some(&self.base), &self.pathspecs())?;
        let found = each.into_iter().find(|(_, changes)| is_it(changes));
        Ok(found.map(|(commit, _)| commit))
    }

    /// Whether this version of a file has the change, or came of one that had.
    fn is_in(&self, file: &Difference, version: &Option<Blob>) -> bool {
        let mut versions = vec![version];
        let mut next = 0;
        while let Some(version) = versions.get(next).copied() {
            if *version == file.new || self.has_change(file, version) {
                return true;
            }
            for step in self.later {
                let leads_here = step.path == file.path && step.new == *version;
                if leads_here && *version != file.old && !versions.contains(&&step.old) {
                    versions.push(&step.old);
                }
            }
            next += 1;
        }
        false
    }

    fn has_change(&self, file: &Difference, version: &Option<Blob>) -> bool {
        let Some(other) = version.as_ref().filter(|blob| blob.is_file()) else {
            return false;
        };
        let keeps_mode = |old: &Blob| file.new.as_ref().is_some_and(|new| new.mode == old.mode);
        let has_mode = file.old.as_ref().is_none_or(keeps_mode) || keeps_mode(other);
        let text = self.git.blobs([&other.id].into_iter());
        has_mode && text.is_ok_and(|text| self.text_has_change(file, &text[0]))
    }

    pub fn text_has_change(&self, file: &Difference, text: &[u8]) -> bool {
        let ids = [&file.new, &file.old].into_iter().flatten();
        let is_text = file.new.as_ref().is_some_and(Blob::is_file);
        is_text
            && self.git.blobs(ids.map(|blob| &blob.id)).is_ok_and(|texts| {
                let base = texts.get(1).map_or(&[][..], Vec::as_slice);
                landing::has_change(base, &texts[0], text)
            })
    }
}

/// What a file has become, if it is among the changes, which git lists in order.
fn version_in<'a>(changes: &'a [Difference], path: &str) -> Option<&'a Option<Blob>> {
    let found = changes.binary_search_by(|change| change.path.as_str().cmp(path));
    Some(&changes[found.ok()?].new)
}
