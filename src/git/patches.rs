//! The difference between two commits, file by file.

use super::Git;
use crate::model::Result;

pub struct Patch {
    /// Two for a rename.
    pub paths: Vec<String>,
    pub text: String,
}

impl Git {
    pub fn patches(&self, from: &str, to: &str) -> Result<Vec<Patch>> {
        let names = self.entries(&["diff-tree", "-r", "-z", "-M", "--name-status", from, to])?;
        let mut names = names.into_iter();
        let git = self.clone().with_config("core.quotePath", false);
        let whole = Git::succeed(git.command(&["diff-tree", "-p", "-M", from, to]), &[])?;
        let whole = String::from_utf8_lossy(&whole);
        let mut patches: Vec<Patch> = vec![];
        let mut heading = "";
        for line in whole.split_inclusive('\n') {
            // A file that becomes a link is printed twice, under one heading.
            if line.starts_with("diff --git ") && line != heading {
                heading = line;
                let is_rename = names.next().is_some_and(|status| status.starts_with('R'));
                patches.push(Patch {
                    paths: names.by_ref().take(if is_rename { 2 } else { 1 }).collect(),
                    text: String::new(),
                });
            }
            if let Some(patch) = patches.last_mut() {
                patch.text += line;
            }
        }
        Ok(patches)
    }
}
