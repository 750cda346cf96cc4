//! The code that an issue's "done" refers to, and the settings for the worktrees in which it is made.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Deref};

/// A commit's full id. Nothing else may pass for one, since it becomes an argument of git.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, description = "")]
pub struct CommitId(String);

impl CommitId {
    pub fn read(text: &str) -> Option<Self> {
        let is_id = [40, 64].contains(&text.len()) && text.bytes().all(|b| b.is_ascii_hexdigit());
        is_id.then(|| Self(text.into()))
    }

    pub fn short(&self) -> &str {
        &self.0[..12]
    }
}

impl TryFrom<String> for CommitId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::read(&text).ok_or(text)
    }
}

impl Deref for CommitId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A change: whatever differs between two commits.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub base: CommitId,
    pub tip: CommitId,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Workspace {
    /// Where worktrees go, from the project's root. Default: NAME-worktrees, beside the repository.
    pub dir: Option<String>,
    /// Untracked files that each worktree gets from the main checkout, as paths or globs.
    pub copy: Vec<String>,
    /// A command that makes a worktree ready, after each checkout.
    pub setup: Option<String>,
}
