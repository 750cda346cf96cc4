//! The thread that a Claude Code session stands for. `/clear` gives the session a new id, but the
//! worker is the same, so its thread keeps the id that it began with.

use super::marks::Mark;
use crate::model::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// By session id. Most sessions are their own thread, and have none.
#[derive(PartialEq, Serialize, Deserialize)]
struct Session {
    thread: String,
    /// The id of an outer host's thread, which this session's commands find in their environment.
    inherited: Option<String>,
}

impl Mark for Session {
    const KIND: &str = "session";
}

/// By process id, which is all that a session shares with the one that it clears.
#[derive(Serialize, Deserialize)]
struct Process {
    thread: String,
}

impl Mark for Process {
    const KIND: &str = "process";
}

fn session(root: &Path, id: &str) -> Session {
    Session::read(root, id).unwrap_or_else(|| Session {
        thread: id.into(),
        inherited: None,
    })
}

/// The thread of a caller within session `id`, whose environment or flags name `given`.
pub fn thread(root: &Path, id: &str, given: &str) -> String {
    let session = session(root, id);
    if given == id || session.inherited.as_deref() == Some(given) {
        session.thread
    } else {
        given.into()
    }
}

/// What a hook sees of a session.
pub struct Sighting<'a> {
    pub id: &'a str,
    pub process: Option<&'a str>,
    pub inherited: Option<&'a str>,
    /// The session has just begun with `/clear`.
    pub follows_clear: bool,
}

impl Sighting<'_> {
    /// Writes only what is new.
    pub fn record(&self, root: &Path) -> Result<()> {
        let known = session(root, self.id);
        let running = self.process.and_then(|id| Process::read(root, id));
        let running = running.map(|process| process.thread);
        let cleared = running.clone().filter(|_| self.follows_clear);
        let seen = Session {
            thread: cleared.unwrap_or_else(|| known.thread.clone()),
            inherited: self.inherited.map(Into::into),
        };
        if seen != known {
            seen.write(root, self.id)?;
        }
        let Session { thread, .. } = seen;
        match self.process {
            Some(id) if running.as_ref() != Some(&thread) => Process { thread }.write(root, id),
            _ => Ok(()),
        }
    }
}
