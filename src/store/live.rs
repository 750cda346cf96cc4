//! How a run shows itself to other terminals, and how they ask it to stop.

use super::{
    disk::{self, At},
    lock::Lock,
    state,
};
use crate::{
    format::layout,
    model::{ReportId, Result, Time},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fs, path::Path, time::Duration};

const LOCK: &str = "run-lock";
const FILE: &str = "run.json";
const REQUESTS: &str = "stop";
const WHOLE_RUN: &str = "run";
const CALLS: &str = "calls";

/// A run that is under way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Live {
    pub since: Time,
    pub is_watching: bool,
    /// The host's reason, while the run waits for it.
    pub paused: Option<String>,
    pub merged: usize,
    pub calls: u64,
    pub tokens: Option<u64>,
    pub dollars: Option<f64>,
    /// By issue.
    pub agents: BTreeMap<String, AtWork>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AtWork {
    /// The run's present step, and when it began.
    pub doing: String,
    pub since: Time,
    /// The last thing that the agent said or did.
    pub activity: Option<String>,
    /// Of all calls on the issue, as far as they are known.
    pub tokens: Option<u64>,
    pub dollars: Option<f64>,
}

/// Makes this process the ledger's one run, and forgets what was asked of an earlier one.
pub fn begin(root: &Path) -> Result<Lock> {
    let alone = Lock::named(root, LOCK, Duration::from_millis(200))?;
    let _ = fs::remove_file(state::path(root, FILE));
    let _ = fs::remove_dir_all(state::path(root, REQUESTS));
    Ok(alone)
}

pub fn publish(root: &Path, live: &Live) {
    let staged = state::path(root, "run.new");
    let json = serde_json::to_vec(live).unwrap_or_default();
    let _ = fs::write(&staged, json).and_then(|()| fs::rename(&staged, state::path(root, FILE)));
}

/// `None` if no run is under way, whatever a killed one has left.
pub fn read(root: &Path) -> Option<Live> {
    let live = last_shown(root)?;
    Lock::is_held(root, LOCK).ok()?.then_some(live)
}

/// The issues that the last run was working on, if it was killed.
pub fn abandoned(root: &Path) -> Vec<String> {
    let is_over = |_: &Live| matches!(Lock::is_held(root, LOCK), Ok(false));
    let last = last_shown(root).filter(is_over).unwrap_or_default();
    last.agents.into_keys().collect()
}

fn last_shown(root: &Path) -> Option<Live> {
    serde_json::from_slice(&state::read(root, FILE)?).ok()
}

/// Leaves a mark until `end_call`, so that a call whose run is killed is not forgotten.
pub fn begin_call(root: &Path, id: &ReportId) -> Result<()> {
    let folder = state::path(root, CALLS);
    let mark = folder.join(&**id);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&mark, ""))
        .at(&mark)
}

/// Says whether a call on the issue had begun.
pub fn end_call(root: &Path, id: &ReportId) -> bool {
    fs::remove_file(state::path(root, CALLS).join(&**id)).is_ok()
}

/// Asks the run to stop work on one issue, or altogether.
pub fn ask_to_stop(root: &Path, id: Option<&ReportId>) -> Result<()> {
    let name = id.map_or(WHOLE_RUN, |id| id);
    disk::replace(root, &format!("{}/{REQUESTS}/{name}", layout::STATE), "")
}

/// What has been asked since the last look: `None` stands for the whole run.
pub fn take_requests(root: &Path) -> Vec<Option<ReportId>> {
    let take = |entry: fs::DirEntry| {
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|it| !it.starts_with('.'))?;
        fs::remove_file(entry.path()).ok()?;
        Some((name != WHOLE_RUN).then(|| ReportId::named_by(&name)))
    };
    let entries = fs::read_dir(state::path(root, REQUESTS));
    entries
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(take)
        .collect()
}

/// Changes with every write to the ledger.
pub fn last_write(root: &Path) -> Option<(u64, std::time::SystemTime)> {
    let journal = fs::metadata(state::path(root, state::JOURNAL)).ok()?;
    Some((journal.len(), journal.modified().ok()?))
}
