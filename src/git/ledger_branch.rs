//! The branch that holds a ledger and no code: on a remote, or only in this clone. Its commits are made
//! without the user's index. Each ledger's files have their paths from the top of the repository, so
//! two ledgers never meet there.

use super::{Git, history::History, objects::Tree};
use crate::{
    exec::{self, Ending},
    format::layout,
    model::{Code, Result, settings::SETTINGS_PATH, text::gist},
    wording::{Suggestion, git as say},
};
use std::{
    collections::BTreeMap,
    io::{Read, Seek},
    process::Stdio,
    sync::atomic::AtomicBool,
    time::Duration,
};

const NETWORK_TIMEOUT: Duration = Duration::from_secs(30);

pub struct LedgerBranch<'a> {
    pub git: Git,
    /// The way from the top of the repository to the ledger.
    pub prefix: String,
    pub name: &'a str,
    /// `None` for the branch in this clone.
    pub remote: Option<&'a str>,
    /// Whether this clone has a branch of that name even if it pushes to a remote.
    pub is_kept_here: bool,
}

/// A folder of a commit that holds a ledger.
pub struct Source {
    pub commit: String,
    prefix: String,
}

impl LedgerBranch<'_> {
    fn branch(&self) -> String {
        format!("refs/heads/{}", self.name)
    }

    fn own_ref(&self, purpose: &str) -> String {
        let ledger = if self.prefix.is_empty() {
            String::new()
        } else {
            format!("-{:x}", xxhash_rust::xxh3::xxh3_64(self.prefix.as_bytes()))
        };
        format!("refs/teamctl/{}/{purpose}{ledger}", self.name)
    }

    /// Whether git succeeded, and what it said.
    fn over_network(&self, args: &[&str]) -> Result<(bool, String)> {
        let run = || {
            let (mut command, mut log, mut said) =
                (self.git.command(args), tempfile::tempfile()?, Vec::new());
            command
                .stdin(Stdio::null())
                .stdout(log.try_clone()?)
                .stderr(log.try_clone()?);
            let ending = exec::run(command, NETWORK_TIMEOUT, &AtomicBool::new(false))?;
            log.rewind().and_then(|()| log.read_to_end(&mut said))?;
            let said = if ending == Ending::TimedOut {
                say::no_answer()
            } else {
                String::from_utf8_lossy(&said).into_owned()
            };
            std::io::Result::Ok((ending == Ending::Exited(0), said))
        };
        run().map_err(|error| self.unreachable(&error.to_string()))
    }

    fn unreachable(&self, said: &str) -> crate::model::Error {
        let cause = said
            .lines()
            .find(|line| line.contains("rejected]"))
            .unwrap_or(said);
        Code::RemoteUnreachable.error(
            say::remote_unusable(self.remote.unwrap_or_default(), gist(cause, 300)),
            say::restore_connection(),
        )
    }

    /// The branch's latest commits, none of which has all that another has. There is none if nobody has made it yet.
    pub fn fetch(&self) -> Result<Vec<Source>> {
        let commits = match self.remote {
            Some(remote) => self.fetch_from(remote)?.into_iter().collect(),
            None => self.local_heads()?,
        };
        if commits
            .iter()
            .any(|commit| self.git.text(&["merge-base", "HEAD", commit]).is_ok())
        {
            let message = say::branch_holds_project(self.name);
            return Code::BadSettings.fail(message, say::name_another_branch());
        }
        Ok(commits
            .into_iter()
            .map(|commit| Source {
                commit,
                prefix: self.prefix.clone(),
            })
            .collect())
    }

    /// The branch here, and what git has fetched of it.
    fn local_heads(&self) -> Result<Vec<String>> {
        let fetched = format!("refs/remotes/*/{}", self.name);
        let heads = self.git.text(&[
            "for-each-ref",
            "--format=%(objectname)",
            &self.branch(),
            &fetched,
        ])?;
        if heads.is_empty() {
            return Ok(vec![]);
        }
        let args: Vec<&str> = ["merge-base", "--independent"]
            .into_iter()
            .chain(heads.lines())
            .collect();
        Ok(self.git.text(&args)?.lines().map(Into::into).collect())
    }

    fn fetch_from(&self, name: &str) -> Result<Option<String>> {
        let fetched = self.own_ref("fetched");
        // The settings come from the repository, and may not choose a URL or an option.
        if !self
            .git
            .text(&["remote"])?
            .lines()
            .any(|known| known == name)
        {
            return Code::RemoteUnreachable.fail(say::no_such_remote(name), say::add_the_remote());
        }
        let quiet = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--no-auto-maintenance",
            "--refmap=",
        ];
        match self.over_network(
            &[
                &quiet[..],
                &["--", name, &format!("+{}:{fetched}", self.branch())],
            ]
            .concat(),
        )? {
            (true, _) => self
                .git
                .text(&["rev-parse", "--verify", &fetched])
                .map(Some),
            (false, said) if said.contains("couldn't find remote ref") => Ok(None),
            (false, said) => Err(self.unreachable(&said)),
        }
    }

    pub fn tree(&self, source: &Source) -> Result<Tree> {
        let tree = self
            .git
            .tree(&["ls-tree", "-r", "-z", "--full-tree", &source.commit])?;
        Ok(tree
            .into_iter()
            .filter_map(|(path, blob)| Some((path.strip_prefix(&source.prefix)?.into(), blob)))
            .collect())
    }

    pub fn history(&self, source: Option<&Source>) -> History {
        History::behind(
            &self.git,
            source.map(|source| &*source.commit),
            source.map_or("", |source| &source.prefix),
        )
    }

    /// teamctl 0.1 put every ledger at the top of the branch. Until a ledger in a folder has files at its
    /// own paths, those are its own if it `has_synced` before, or if the repository has no other.
    pub fn released_place(
        &self,
        source: &Source,
        has_synced: impl FnOnce() -> bool,
    ) -> Option<Source> {
        let has_ledger = |prefix: &str| {
            self.git
                .text(&[
                    "cat-file",
                    "-e",
                    &format!("{}:{prefix}{}", source.commit, layout::REPORTS),
                ])
                .is_ok()
        };
        if self.prefix.is_empty() || !has_ledger("") || has_ledger(&self.prefix) {
            return None;
        }
        let everywhere = format!(":(top,glob)**/{SETTINGS_PATH}");
        let settings = self
            .git
            .entries(&[
                "ls-files",
                "-z",
                "--full-name",
                "--cached",
                "--others",
                "--exclude-standard",
                "--",
                &everywhere,
            ])
            .ok()?;
        let is_taken = settings.iter().any(|path| path == SETTINGS_PATH);
        let is_own = !is_taken && (settings.len() < 2 || has_synced());
        is_own.then(|| Source {
            commit: source.commit.clone(),
            prefix: String::new(),
        })
    }

    /// A commit that writes or, with `None`, removes these files of its first parent.
    pub fn commit(
        &self,
        parents: &[String],
        subject: &str,
        files: &BTreeMap<String, Option<String>>,
    ) -> Result<String> {
        // Were two identical claims one commit, both pushes would succeed.
        let nonce = [0, 1].map(|_| getrandom::u64().unwrap_or_else(|_| fastrand::u64(..)));
        let message = format!("{subject}\n\nNonce: {:016x}{:016x}\n", nonce[0], nonce[1]);
        let outgoing = self.own_ref("outgoing");
        let mut script = format!(
            "reset {outgoing}\ncommit {outgoing}\ncommitter teamctl <teamctl@localhost> now\ndata {}\n{message}",
            message.len()
        );
        for (index, parent) in parents.iter().enumerate() {
            script += &format!("{} {parent}\n", if index == 0 { "from" } else { "merge" });
        }
        for (path, text) in files {
            let path = format!("{}{path}", self.prefix)
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('\n', "\\n");
            script += &match text {
                Some(text) => format!("M 100644 inline \"{path}\"\ndata {}\n{text}\n", text.len()),
                None => format!("D \"{path}\"\n"),
            };
        }
        Git::succeed(
            self.git
                .command(&["fast-import", "--quiet", "--force", "--date-format=now"]),
            script.as_bytes(),
        )?;
        self.git.text(&["rev-parse", "--verify", &outgoing])
    }

    /// Moves this clone's branch to a commit that has all its files, unless someone has it checked out.
    pub fn follow(&self, commit: &str) {
        if self.is_kept_here {
            let _ = self
                .git
                .text(&["branch", "--force", "--no-track", "--", self.name, commit]);
        }
    }

    /// What publishes the branch, where teamctl does not and there is a remote.
    pub fn push_command(&self) -> Option<String> {
        let remotes = if self.remote.is_none() {
            self.git.text(&["remote"]).ok()?
        } else {
            return None;
        };
        let remote = remotes
            .lines()
            .find(|name| *name == "origin")
            .or(remotes.lines().next())?;
        Some(format!("git push {remote} {}", self.name))
    }

    /// False if another writer moved the branch first.
    pub fn push(&self, commit: &str) -> Result<bool> {
        let Some(remote) = self.remote else {
            return self.move_here(commit);
        };
        let is_accepted = self.push_to(remote, commit)?;
        if is_accepted {
            self.follow(commit);
        }
        Ok(is_accepted)
    }

    fn move_here(&self, commit: &str) -> Result<bool> {
        if let Some(folder) = self.git.worktree_of(&self.branch())? {
            let message = say::branch_checked_out(self.name, folder.display());
            return Code::Git.fail(message, say::switch_and_sync(Suggestion::to("sync")));
        }
        let old = self.git.commit(&self.branch()).unwrap_or_default();
        let follows = old.is_empty() || self.git.is_ancestor(&old, commit);
        Ok(follows
            && self
                .git
                .text(&["update-ref", &self.branch(), commit, &old])
                .is_ok())
    }

    fn push_to(&self, remote: &str, commit: &str) -> Result<bool> {
        let plain = [
            "push",
            "--porcelain",
            "--no-verify",
            "--no-follow-tags",
            "--no-signed",
            "--recurse-submodules=no",
        ];
        let (accepted, said) = self.over_network(
            &[
                &plain[..],
                &["--", remote, &format!("{commit}:{}", self.branch())],
            ]
            .concat(),
        )?;
        let lost_race = [
            "fetch first",
            "non-fast-forward",
            "cannot lock ref",
            "failed to update ref",
            "incorrect old value",
            "already exists",
        ];
        if accepted || lost_race.iter().any(|sign| said.contains(sign)) {
            Ok(accepted)
        } else {
            Err(self.unreachable(&said))
        }
    }
}
