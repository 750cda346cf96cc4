//! What a checkout's files hold that its commit does not. Git stands at the top of the checkout.

use super::{
    Git,
    trees::{Blob, Contents, quoted},
};
use crate::model::{CommitId, Result};
use std::{collections::BTreeMap, fs, path::Path};

#[derive(Debug, Default)]
pub struct Status {
    /// `None` before the first commit.
    pub commit: Option<CommitId>,
    /// `None` on a detached head.
    pub branch: Option<String>,
    /// A repository that is not tracked has a final `/`.
    pub dirty: BTreeMap<String, Dirty>,
    /// Files, and folders with a final `/`.
    pub ignored: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Dirty {
    /// What the commit has there.
    pub committed: Option<Blob>,
    pub staged: Option<Blob>,
    /// Git's word for the file's mode, where the index knows the file.
    pub mode: Option<String>,
    /// Whether it is a submodule with changes that are not committed in it.
    pub is_edited_submodule: bool,
}

/// Whether the hashed files go into the repository.
#[derive(Clone, Copy, PartialEq)]
pub enum Hashing {
    Store,
    OnlyIds,
}

impl Git {
    /// `more` are further options and pathspecs.
    pub fn status(&self, more: &[String]) -> Result<Status> {
        let mut args = vec!["status", "--porcelain=v2", "--branch", "--no-ahead-behind"];
        args.extend(["--no-renames", "--ignore-submodules=none", "-uall", "-z"]);
        args.extend(more.iter().map(String::as_str));
        let mut status = Status::default();
        for entry in self.entries(&args)? {
            let (kind, rest) = entry.split_once(' ').unwrap_or_default();
            let fields = |count: usize| rest.splitn(count, ' ').collect::<Vec<_>>();
            let tracked = |submodule: &str, committed: Option<Blob>, mode: &str| Dirty {
                committed,
                staged: None,
                mode: (mode != "000000").then(|| mode.into()),
                is_edited_submodule: submodule.contains(['M', 'U']),
            };
            match (kind, &fields(if kind == "u" { 10 } else { 8 })[..]) {
                ("#", ["branch.oid", commit]) => status.commit = CommitId::read(commit),
                ("#", ["branch.head", branch]) if *branch != "(detached)" => {
                    status.branch = Some((*branch).into());
                }
                ("1", [_, submodule, old_mode, staged_mode, mode, old, staged, path]) => {
                    let mut dirty = tracked(submodule, Blob::new(old_mode, old), mode);
                    dirty.staged = Blob::new(staged_mode, staged);
                    status.dirty.insert((*path).into(), dirty);
                }
                ("u", [_, submodule, _, old_mode, _, mode, _, old, _, path]) => {
                    let dirty = tracked(submodule, Blob::new(old_mode, old), mode);
                    status.dirty.insert((*path).into(), dirty);
                }
                ("?", _) => _ = status.dirty.entry(rest.into()).or_default(),
                ("!", _) => status.ignored.push(rest.into()),
                _ => {}
            }
        }
        Ok(status)
    }

    /// What a commit would hold for each of these files as it is now, given git's word for its mode.
    pub fn hash_files<'a>(
        &self,
        files: impl Iterator<Item = (&'a String, Option<&'a str>)>,
        hashing: Hashing,
    ) -> Result<Contents> {
        let hash = |source: &str, input: &[u8]| {
            let mut command = self.command(&["-c", "core.safecrlf=false", "hash-object", source]);
            command.args((hashing == Hashing::Store).then_some("-w"));
            Result::Ok(String::from_utf8_lossy(&Self::succeed(command, input)?).into_owned())
        };
        let mut contents = Contents::new();
        let mut regular = vec![];
        for (path, mode) in files {
            let file = self.folder.join(path);
            let blob = match fs::symlink_metadata(&file) {
                _ if self.is_beyond_link(path) => None,
                Ok(found) if found.is_file() => {
                    regular.push((path, mode.unwrap_or(mode_of(&found))));
                    continue;
                }
                Ok(found) if found.is_symlink() => {
                    let target = fs::read_link(&file).unwrap_or_default();
                    let id = hash("--stdin", target.as_os_str().as_encoded_bytes())?;
                    Blob::new(Blob::LINK, id.trim())
                }
                Ok(_) if mode == Some(Blob::SUBMODULE) => {
                    Blob::new(Blob::SUBMODULE, &Self::at(&file).head()?)
                }
                _ => None,
            };
            contents.insert(path.clone(), blob);
        }
        if !regular.is_empty() {
            let paths: String = regular
                .iter()
                .map(|(path, _)| quoted(path) + "\n")
                .collect();
            let ids = hash("--stdin-paths", paths.as_bytes())?;
            for ((path, mode), id) in regular.into_iter().zip(ids.lines()) {
                contents.insert(path.clone(), Blob::new(mode, id));
            }
        }
        Ok(contents)
    }

    /// The edited files that `status` overlooks, as `--assume-unchanged` and `--skip-worktree` ask.
    pub fn hidden_edits(&self) -> Result<Vec<String>> {
        let mut hidden = BTreeMap::new();
        for entry in self.entries(&["ls-files", "-z", "-v", "--stage"])? {
            let (facts, path) = entry.split_once('\t').unwrap_or_default();
            if let ["h" | "S" | "s", mode, id, _] = facts.split(' ').collect::<Vec<_>>()[..] {
                hidden.insert(path.to_owned(), Blob::new(mode, id));
            }
        }
        let files = hidden.iter();
        let files = files.map(|(path, blob)| (path, blob.as_ref().map(|blob| &*blob.mode)));
        let mut now = self.hash_files(files, Hashing::OnlyIds)?;
        now.retain(|path, blob| blob.is_some() && *blob != hidden[path]);
        Ok(now.into_keys().collect())
    }

    /// Whether a link has taken the place of one of the path's folders.
    fn is_beyond_link(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.any(|folder| self.folder.join(folder).is_symlink())
    }

    /// Those of `paths` that this checkout's rules ignore, whether or not they exist in it.
    pub fn ignored_among<'a>(
        &self,
        paths: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<String>> {
        let paths = paths.filter(|path| !self.is_beyond_link(path));
        let input: String = paths.flat_map(|path| ["./", path, "\0"]).collect();
        if input.is_empty() {
            return Ok(vec![]);
        }
        let command = self.command(&["check-ignore", "--no-index", "--stdin", "-z"]);
        let output = Self::attempt(command, input.as_bytes())?;
        Ok(String::from_utf8_lossy(&output.stdout)
            .split_terminator('\0')
            .filter_map(|path| Some(path.strip_prefix("./")?.into()))
            .collect())
    }

    /// The folders that `.gitmodules` names.
    pub fn submodules(&self) -> Vec<String> {
        let args = [
            "config",
            "-z",
            "-f",
            ".gitmodules",
            "--get-regexp",
            r"\.path$",
        ];
        let entries = self.entries(&args).unwrap_or_default();
        entries
            .iter()
            .filter_map(|entry| Some(entry.split_once('\n')?.1.into()))
            .collect()
    }

    /// The files of a repository inside this checkout that it does not ignore itself.
    pub fn files_of_nested(&self, folder: &str) -> Result<Vec<String>> {
        let nested = Self::at(&self.folder.join(folder)).without_hooks();
        let mut files = vec![];
        for name in nested.entries(&["ls-files", "-zco", "--exclude-standard"])? {
            let path = format!("{folder}/{}", name.trim_end_matches('/'));
            match fs::symlink_metadata(self.folder.join(&path)) {
                Ok(found) if !found.is_dir() => files.push(path),
                Ok(_) if is_repository(&self.folder.join(&path)) => {
                    files.extend(self.files_of_nested(&path)?);
                }
                _ => {}
            }
        }
        Ok(files)
    }
}

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

#[cfg(unix)]
fn mode_of(file: &fs::Metadata) -> &'static str {
    if std::os::unix::fs::MetadataExt::mode(file) & 0o100 == 0 {
        "100644"
    } else {
        "100755"
    }
}

#[cfg(not(unix))]
fn mode_of(_: &fs::Metadata) -> &'static str {
    "100644"
}
