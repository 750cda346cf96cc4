//! Divides work into its code, and its tests with what steers them.

use crate::{
    git::trees::Difference,
    model::{Result, Work},
    store::repository::Repository,
    workflow::proof::{
        Purpose, Purposes,
        manifests::{self, Mixed},
    },
};

#[derive(Default)]
pub struct Parts {
    pub has_code: bool,
    /// Existing tests that it changes or deletes, and whatever steers tests, even if that is new.
    pub changed: Vec<Difference>,
    /// The manifests in which a runner's settings have changed.
    pub manifests: Vec<(Difference, Mixed)>,
    /// New tests.
    pub added: Vec<Difference>,
    /// New tests without which the checks cannot run: they name them, or there were no others.
    pub needed: Vec<Difference>,
}

impl Parts {
    pub fn of(repository: &Repository<'_>, work: &Work, commands: &[&str]) -> Result<Self> {
        let git = repository.git();
        let text = |object: &str| git.text(&["cat-file", "blob", object]).ok();
        let read = |path: &str| text(&format!("{}:{}{path}", work.base, repository.prefix));
        let purposes = Purposes::new(&repository.ledger.settings.proof, commands, &read);
        let purpose = |path: &str| purposes.of(&repository.project_path(path));
        let had_tests = std::cell::LazyCell::new(|| {
            let files = git.entries(&["ls-tree", "-rz", "--name-only", &work.base]);
            let is_test = |path: &String| purpose(path) == Purpose::Test;
            files.map_or(true, |files| files.iter().any(is_test))
        });
        let mut parts = Self::default();
        for file in git.differences(&work.base, &work.tip)? {
            match purpose(&file.path) {
                Purpose::Test if file.old.is_none() => {
                    if purposes.is_asked_for(&repository.project_path(&file.path)) || !*had_tests {
                        parts.needed.push(file);
                    } else {
                        parts.added.push(file);
                    }
                }
                Purpose::Test | Purpose::Steering => parts.changed.push(file),
                Purpose::Code if manifests::is_manifest(&file.path) => {
                    let [old, new] = [&file.old, &file.new].map(|blob| {
                        blob.as_ref()
                            .and_then(|it| text(&it.id))
                            .unwrap_or_default()
                    });
                    let mixed = manifests::mix(&file.path, &old, &new);
                    parts.has_code |= mixed.as_ref().is_none_or(|it| it.has_other_changes);
                    parts.manifests.extend(mixed.map(|mixed| (file, mixed)));
                }
                Purpose::Code => parts.has_code = true,
            }
        }
        Ok(parts)
    }

    /// The files by which the work could have weakened its checks, the likeliest first.
    pub fn suspects(&self) -> impl Iterator<Item = &Difference> {
        let manifests = self.manifests.iter().map(|(file, _)| file);
        self.changed.iter().chain(manifests).chain(&self.added)
    }
}
