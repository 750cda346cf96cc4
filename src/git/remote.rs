//! The branch through which clones share a ledger. Its commits are made without the user's index,
//! and its only local trace is a ref under `refs/teamctl/`.

use super::{Git, objects::Tree};
use crate::{
    exec::{self, Ending},
    model::{Code, Result, settings::Sync, text::gist},
};
use std::{
    hash::{BuildHasher, RandomState},
    io::{Read, Seek},
    process::Stdio,
    sync::atomic::AtomicBool,
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Remote<'a> {
    pub git: Git,
    pub settings: &'a Sync,
}

impl Remote<'_> {
    fn branch(&self) -> String {
        format!("refs/heads/{}", self.settings.branch)
    }

    fn own_ref(&self, name: &str) -> String {
        format!("refs/teamctl/{}/{name}", self.settings.branch)
    }

    /// Whether git succeeded, and what it said.
    fn over_network(&self, args: &[&str]) -> Result<(bool, String)> {
        let run = || {
            let (mut command, mut log, mut said) = (self.git.command(args), tempfile::tempfile()?, Vec::new());
            command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
            let ending = exec::run(command, PATIENCE, &AtomicBool::new(false))?;
            log.rewind().and_then(|()| log.read_to_end(&mut said))?;
            let said = if ending == Ending::TimedOut {
                "it did not answer".into()
            } else {
                String::from_utf8_lossy(&said).into_owned()
            };
            std::io::Result::Ok((ending == Ending::Exited(0), said))
        };
        run().map_err(|error| self.unreachable(&error.to_string()))
    }

    fn unreachable(&self, said: &str) -> crate::model::Error {
        let cause = said.lines().find(|line| line.contains("rejected]")).unwrap_or(said);
        Code::RemoteUnreachable.error(
            format!("the remote `{}` cannot be used: {}", self.settings.remote, gist(cause, 300)),
            "a change of owner needs it; restore the connection, then repeat the command",
        )
    }

    /// The branch's latest commit, or `None` if nobody has made the branch yet.
    pub fn fetch(&self) -> Result<Option<String>> {
        let (name, fetched) = (&self.settings.remote, self.own_ref("fetched"));
        // The settings come from the repository, and may not choose a URL or an option.
        if !self.git.text(&["remote"])?.lines().any(|known| known == name) {
            return Code::RemoteUnreachable.fail(
                format!("git has no remote called `{name}`"),
                "add it with `git remote add`, or correct [sync] in the settings",
            );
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
        match self.over_network(&[&quiet[..], &["--", name, &format!("+{}:{fetched}", self.branch())]].concat())? {
            (true, _) if self.git.text(&["merge-base", "HEAD", &fetched]).is_ok() => {
                let message = format!(
                    "{} holds the project's own history, so the ledger cannot be shared through it",
                    self.settings.branch
                );
                Code::BadSettings.fail(message, "leave `branch` out of [sync], or name a new one")
            }
            (true, _) => self.git.text(&["rev-parse", "--verify", &fetched]).map(Some),
            (false, said) if said.contains("couldn't find remote ref") => Ok(None),
            (false, said) => Err(self.unreachable(&said)),
        }
    }

    pub fn tree(&self, commit: &str) -> Result<Tree> {
        self.git.tree(&["ls-tree", "-r", "-z", "--full-tree", commit])
    }

    /// Every version that the branch has held of any file, oldest first: its path and its object.
    pub fn versions(&self, commit: &str) -> Result<Vec<(String, String)>> {
        let log = [
            "log",
            "--reverse",
            "--root",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--no-relative",
            "--diff-filter=AM",
            "--format=",
            "-z",
            commit,
            "--",
        ];
        let version = |pair: &[String]| Some((pair[1].clone(), pair[0].split(' ').nth(3)?.to_owned()));
        Ok(self.git.entries(&log)?.chunks_exact(2).filter_map(version).collect())
    }

    /// A commit on `parent` that writes or, with `None`, removes these files.
    pub fn commit<'f>(
        &self,
        parent: Option<&str>,
        subject: &str,
        files: impl Iterator<Item = (&'f String, &'f Option<String>)>,
    ) -> Result<String> {
        // Were two identical claims one commit, both pushes would succeed.
        let nonce = [0, 1].map(|half| RandomState::new().hash_one((half, std::process::id())));
        let (message, outgoing) =
            (format!("{subject}\n\nNonce: {:016x}{:016x}\n", nonce[0], nonce[1]), self.own_ref("outgoing"));
        let mut script = format!(
            "reset {outgoing}\ncommit {outgoing}\ncommitter teamctl <teamctl@localhost> now\ndata {}\n{message}",
            message.len()
        );
        script.extend(parent.map(|parent| format!("from {parent}\n")));
        for (path, text) in files {
            script += &text
                .as_ref()
                .map_or(format!("D {path}\n"), |text| format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len()));
        }
        Git::succeed(self.git.command(&["fast-import", "--quiet", "--force", "--date-format=now"]), script.as_bytes())?;
        self.git.text(&["rev-parse", "--verify", &outgoing])
    }

    /// False if another clone moved the branch first.
    pub fn push(&self, commit: &str) -> Result<bool> {
        let plain =
            ["push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
        let (accepted, said) = self.over_network(
            &[&plain[..], &["--", &self.settings.remote, &format!("{commit}:{}", self.branch())]].concat(),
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
