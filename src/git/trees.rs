//! Comparing commits and making new ones, without touching any index, branch or file. Paths are from
//! the top of the repository.

use super::Git;
use crate::{
    model::{Code, CommitId, Result, Time, Work, text::gist},
    wording::git as say,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt::Write};

/// More paths than this are not given as arguments, and git looks at all files instead.
const MOST_PATHS: usize = 200;
pub const AUTHOR: [&str; 2] = ["teamctl", "teamctl@localhost"];

/// What a tree holds at one path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blob {
    pub mode: String,
    pub id: String,
}

impl Blob {
    pub const LINK: &str = "120000";
    pub const SUBMODULE: &str = "160000";

    /// `None` for the mode of a file that is absent.
    pub(super) fn new(mode: &str, id: &str) -> Option<Self> {
        (mode != "000000").then(|| Self {
            mode: mode.into(),
            id: id.into(),
        })
    }

    pub fn is_file(&self) -> bool {
        self.mode.starts_with("100")
    }
}

/// What each path is to hold, or `None` where it is to be absent.
pub type Contents = BTreeMap<String, Option<Blob>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: String,
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}

/// The outcome of applying work to another commit.
pub struct Picked {
    pub tree: String,
    /// In `tree` these hold conflict markers.
    pub conflicts: Vec<String>,
}

const RAW: [&str; 5] = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames"];

/// Reads git's raw diffs, each under the commit that heads it, if one does.
fn read_raw(output: &[u8]) -> Vec<(Option<CommitId>, Vec<Difference>)> {
    let text = String::from_utf8_lossy(output);
    let mut entries = text.split_terminator('\0');
    let mut commits = vec![(None, vec![])];
    while let Some(entry) = entries.next() {
        let words: Vec<&str> = entry.trim_start_matches(['\n', ':']).split(' ').collect();
        let [old_mode, new_mode, old, new, _] = words[..] else {
            commits.push((CommitId::read(words[0]), vec![]));
            continue;
        };
        let difference = Difference {
            path: entries.next().unwrap_or_default().into(),
            old: Blob::new(old_mode, old),
            new: Blob::new(new_mode, new),
        };
        if let Some((_, differences)) = commits.last_mut() {
            differences.push(difference);
        }
    }
    commits
}

/// A path as git reads it from a line of input.
pub(super) fn quoted(path: &str) -> String {
    let escaped = path.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n"))
}

/// The arguments that limit a command to these paths, or to none if there are too many.
pub fn pathspecs<'a>(paths: impl ExactSizeIterator<Item = &'a String>) -> Vec<String> {
    let mut arguments = vec!["--".into()];
    if paths.len() <= MOST_PATHS {
        arguments.extend(paths.map(|path| format!(":(literal){path}")));
    }
    arguments
}

impl Git {
    /// The commit whose id a command prints.
    pub fn id(&self, args: &[&str]) -> Result<CommitId> {
        commit_in(self.text(args)?.as_bytes())
    }

    pub fn head(&self) -> Result<CommitId> {
        self.id(&["rev-parse", "--verify", "HEAD"])
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        let object = format!("{commit}^{{commit}}");
        self.text(&["cat-file", "-e", &object]).is_ok()
    }

    pub fn differences(&self, from: &str, to: &str) -> Result<Vec<Difference>> {
        if from == to {
            return Ok(vec![]);
        }
        let args = [&["diff-tree"], &RAW[..], &[from, to]].concat();
        Ok(read_raw(&Self::succeed(self.command(&args), &[])?)
            .remove(0)
            .1)
    }

    /// How each of `commits` differs from `base`, or else from its parent. Those that do not are left out.
    pub fn differences_of_each(
        &self,
        commits: &[String],
        base: Option<&str>,
        pathspecs: &[String],
    ) -> Result<Vec<(CommitId, Vec<Difference>)>> {
        if commits.is_empty() {
            return Ok(vec![]);
        }
        let parent = base.map(|base| format!(" {base}")).unwrap_or_default();
        let input: String = commits.iter().flat_map(|id| [id, &parent, "\n"]).collect();
        let mut command = self.command(&["diff-tree", "--stdin", "--root"]);
        command.args(RAW).args(pathspecs);
        let commits = read_raw(&Self::succeed(command, input.as_bytes())?);
        Ok(commits
            .into_iter()
            .filter_map(|(commit, differences)| Some((commit?, differences)))
            .collect())
    }

    /// The ids that `rev-list` gives for these arguments.
    pub fn commits(&self, args: &[&str], pathspecs: &[String]) -> Result<Vec<String>> {
        let mut command = self.command(&["rev-list"]);
        command.args(args).args(pathspecs);
        let output = Self::succeed(command, &[])?;
        let ids = String::from_utf8_lossy(&output);
        Ok(ids.lines().map(Into::into).collect())
    }

    /// A commit that is `parent` with these contents. Unlike an index, this costs nothing for the
    /// files that stay.
    pub fn commit_contents(
        &self,
        parent: &CommitId,
        contents: &Contents,
        message: &str,
        at: Time,
    ) -> Result<CommitId> {
        if contents.is_empty() {
            return Ok(parent.clone());
        }
        let [name, email] = AUTHOR;
        let seconds = at.instant().as_second().max(0);
        let mut script = format!(
            "commit refs/teamctl/unused\nmark :1\ncommitter {name} <{email}> {seconds} +0000\n\
             data {}\n{message}\nfrom {parent}\n",
            message.len()
        );
        // A file may take the place of a folder, so what goes comes first.
        for (path, _) in contents.iter().filter(|(_, blob)| blob.is_none()) {
            let _ = writeln!(script, "D {}", quoted(path));
        }
        for (path, blob) in contents {
            if let Some(Blob { mode, id }) = blob {
                let _ = writeln!(script, "M {mode} {id} {}", quoted(path));
            }
        }
        script += "\nget-mark :1\nreset refs/teamctl/unused\n\n";
        let import = self.command(&["fast-import", "--quiet"]);
        commit_in(&Self::succeed(import, script.as_bytes())?)
    }

    /// A commit of teamctl's own, for which no hook runs and nothing is signed.
    pub fn commit_tree(&self, tree: &str, parents: &[&str], message: &str) -> Result<CommitId> {
        let mut args = vec!["commit-tree", tree, "-m", message];
        args.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.clone().as_teamctl().id(&args)
    }

    pub fn merge_trees(&self, ours: &str, theirs: &str) -> Result<Picked> {
        let args = ["--write-tree", "--name-only", "--no-messages", "-z"];
        let mut command = self.command(&["merge-tree"]);
        command.args(args).args([ours, theirs]);
        let output = Self::attempt(command, &[])?;
        let text = String::from_utf8_lossy(&output.stdout);
        let mut entries = text.split_terminator('\0').map(String::from);
        let Some(tree) = entries.next() else {
            let cause = gist(&String::from_utf8_lossy(&output.stderr), 300);
            return Code::Git.fail(say::failed("merge-tree", cause), say::correct_and_repeat());
        };
        let mut conflicts: Vec<String> = entries.filter(|path| !path.is_empty()).collect();
        if conflicts.is_empty() && !output.status.success() {
            conflicts.push(".".into());
        }
        Ok(Picked { tree, conflicts })
    }

    /// Applies only the work's own change to `onto`, whatever else its history holds.
    pub fn pick(&self, work: &Work, onto: &CommitId) -> Result<Picked> {
        let tree_of = |commit: &str| format!("{commit}^{{tree}}");
        if work.base == *onto {
            return Ok(Picked {
                tree: tree_of(&work.tip),
                conflicts: vec![],
            });
        }
        // `merge-tree --merge-base` would need git 2.40.
        let ours = self.commit_tree(&tree_of(onto), &[&work.base], "The base")?;
        let theirs = self.commit_tree(&tree_of(&work.tip), &[&work.base], "The work")?;
        self.merge_trees(&ours, &theirs)
    }
}

fn commit_in(output: &[u8]) -> Result<CommitId> {
    let text = String::from_utf8_lossy(output);
    CommitId::read(text.trim())
        .ok_or_else(|| Code::Git.error(say::not_a_commit(text.trim()), say::name_a_commit()))
}
