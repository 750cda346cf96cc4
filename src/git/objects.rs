//! The ledger's files as a commit or the index holds them.

use super::Git;
use crate::{
    format::layout,
    model::{Code, Result},
    wording::git as say,
};
use sha1::{Digest, Sha1};
use sha2::Sha256;
use std::collections::BTreeMap;

/// Object ids by path, from the folder that git is run in.
pub type Tree = BTreeMap<String, String>;

/// The id that git gives `text`, in a repository whose ids are as long as `like`.
pub fn blob_id(text: &str, like: &str) -> String {
    fn hash<D: Digest>(text: &str) -> String {
        let hash = D::new()
            .chain_update(format!("blob {}\0", text.len()))
            .chain_update(text)
            .finalize();
        hash.iter().map(|byte| format!("{byte:02x}")).collect()
    }
    if like.len() == 64 {
        hash::<Sha256>(text)
    } else {
        hash::<Sha1>(text)
    }
}

impl Git {
    /// The commit that a user's revision names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        self.text(&["rev-parse", "--git-dir"])?;
        self.text(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
        .map_err(|_| Code::Git.error(say::not_a_commit(revision), say::name_a_commit()))
    }

    /// The regular files of the ledger in a commit.
    pub fn ledger_tree(&self, commit: &str) -> Result<Tree> {
        self.tree(&[
            "ls-tree",
            "-r",
            "-z",
            commit,
            "--",
            layout::REPORTS,
            layout::ROSTER,
        ])
    }

    /// The regular files below these paths in the index.
    pub fn index_tree(&self, paths: &[&str]) -> Result<Tree> {
        self.tree(
            &[
                &[
                    "ls-files",
                    "-z",
                    "--format=%(objectmode) %(objectname)%x09%(path)",
                    "--",
                ],
                paths,
            ]
            .concat(),
        )
    }

    /// The regular files that an `ls-tree -z` command lists.
    pub fn tree(&self, args: &[&str]) -> Result<Tree> {
        let file = |entry: &String| {
            let (about, path) = entry.split_once('\t')?;
            Some((
                path.to_owned(),
                about.strip_prefix("100")?.rsplit(' ').next()?.to_owned(),
            ))
        };
        Ok(self.entries(args)?.iter().filter_map(file).collect())
    }

    /// Whether the repository has a file with each of these texts.
    pub fn has_blobs(&self, texts: &[String]) -> Result<bool> {
        let like = self.text(&["hash-object", "--stdin"])?;
        let ids: String = texts
            .iter()
            .map(|text| blob_id(text, &like) + "\n")
            .collect();
        let found = Self::succeed(self.command(&["cat-file", "--batch-check"]), ids.as_bytes())?;
        Ok(!String::from_utf8_lossy(&found).contains(" missing"))
    }

    /// The contents of these objects, in order.
    pub fn blobs<'a>(&self, ids: impl Iterator<Item = &'a String>) -> Result<Vec<Vec<u8>>> {
        let input: String = ids.flat_map(|id| [id, "\n"]).collect();
        if input.is_empty() {
            return Ok(vec![]);
        }
        let output = Self::succeed(self.command(&["cat-file", "--batch"]), input.as_bytes())?;
        let mut blobs = Vec::new();
        let mut rest = &output[..];
        while let Some(end) = memchr::memchr(b'\n', rest) {
            let header = String::from_utf8_lossy(&rest[..end]);
            let content = header
                .rsplit(' ')
                .next()
                .and_then(|size| rest[end + 1..].get(..size.parse().ok()?));
            let content = content
                .ok_or_else(|| Code::Git.error(say::cannot_read(header), say::fsck_or_fetch()))?;
            blobs.push(content.to_vec());
            rest = rest.get(end + content.len() + 2..).unwrap_or_default();
        }
        Ok(blobs)
    }
}
