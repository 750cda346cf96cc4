//! Signs of life, one small git-ignored file for each worker. They are hints: a sandbox may not let
//! them be written, so no failure here fails a command.

use super::{disk, journal, state};
use crate::{
    format::layout,
    model::{Span, Time},
    workflow::liveness::Heartbeat,
};
use std::{fs, io::Write, path::Path};

fn folder() -> String {
    format!("{}/live", layout::STATE)
}

pub fn record(root: &Path, heartbeat: &Heartbeat) {
    let name = journal::hash(&format!(
        "{:?}",
        (&heartbeat.role, &heartbeat.agent_id, &heartbeat.thread_id)
    ));
    let path = root.join(folder()).join(format!("{name:016x}"));
    if state::make_private_folder(root, layout::STATE)
        .and_then(|()| disk::make_folder(root, &folder()))
        .is_ok()
    {
        // One worker's heartbeats all have the same length, so writing in place shows readers no gap.
        let text = serde_json::to_vec(heartbeat).unwrap_or_default();
        let _ = disk::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .and_then(|mut file| file.write_all(&text));
    }
}

fn all(root: &Path) -> impl Iterator<Item = (String, Heartbeat)> {
    let read = |path: String| {
        Some((
            serde_json::from_str(&disk::read_file(root, &path).ok()??).ok()?,
            path,
        ))
    };
    disk::list(root, &folder())
        .unwrap_or_default()
        .into_iter()
        .filter_map(read)
        .map(|(heartbeat, path)| (path, heartbeat))
}

pub fn read(root: &Path) -> Vec<Heartbeat> {
    all(root).map(|(_, heartbeat)| heartbeat).collect()
}

/// Removes heartbeats that are too old to show life, keeping a week so that messages can say how old.
pub fn prune(root: &Path, now: Time, stale_after: Span) {
    for (path, _) in all(root).filter(|(_, heartbeat)| {
        now.since(heartbeat.at) > stale_after.max(Span::seconds(7 * 86_400))
    }) {
        let _ = fs::remove_file(root.join(path));
    }
}
