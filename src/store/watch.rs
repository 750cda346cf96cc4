//! Sleeps until the ledger's files or its journal change.

use super::state;
use crate::{
    format::layout,
    model::{Code, Result, settings::SETTINGS_PATH},
    wording::store as say,
};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

/// One commit is several events; this long without one ends the burst.
const QUIET: Duration = Duration::from_millis(15);
/// Git may remove these and make them again, which ends their watches.
const FOLDERS: [(&str, RecursiveMode); 3] = [
    (layout::REPORTS, RecursiveMode::Recursive),
    (".teamctl", RecursiveMode::NonRecursive),
    (layout::STATE, RecursiveMode::NonRecursive),
];

pub struct Watch {
    root: PathBuf,
    events: Receiver<()>,
    has_new_folder: Arc<AtomicBool>,
    watcher: RecommendedWatcher,
}

impl Watch {
    /// Start it before the first reading, so that no change falls between the two.
    pub fn start(root: &Path) -> Result<Self> {
        let (sender, events) = mpsc::sync_channel(1);
        let folders = FOLDERS.map(|(folder, _)| root.join(folder));
        let watched = [
            root.join(layout::REPORTS),
            root.join(layout::ROSTER),
            root.join(SETTINGS_PATH),
            state::path(root, state::JOURNAL),
        ];
        let has_new_folder = Arc::new(AtomicBool::new(false));
        let flag = has_new_folder.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let paths = event
                .ok()
                .filter(|event| !event.need_rescan())
                .map(|event| event.paths);
            let is_folder = paths
                .as_ref()
                .is_none_or(|paths| paths.iter().any(|path| folders.contains(path)));
            flag.fetch_or(is_folder, Ordering::Relaxed);
            if is_folder
                || paths
                    .iter()
                    .flatten()
                    .any(|path| watched.iter().any(|watched| path.starts_with(watched)))
            {
                let _ = sender.try_send(());
            }
        };
        let start = || {
            // Reads are events too, and would wake the reader.
            let mut watcher = RecommendedWatcher::new(
                handler,
                Config::default().with_event_kinds(EventKindMask::CORE),
            )?;
            watcher.watch(root, RecursiveMode::NonRecursive)?;
            let mut watch = Self {
                root: root.into(),
                events,
                has_new_folder,
                watcher,
            };
            watch.watch_folders().map(|()| watch)
        };
        start().map_err(|error: notify::Error| {
            Code::Io.error(say::cannot_watch(error), say::raise_watch_limit())
        })
    }

    fn watch_folders(&mut self) -> notify::Result<()> {
        let folders = FOLDERS.map(|(folder, mode)| (self.root.join(folder), mode));
        folders
            .iter()
            .filter(|(folder, _)| folder.is_dir())
            .try_for_each(|(folder, mode)| self.watcher.watch(folder, *mode))
    }

    /// Whether something changed within `limit`.
    pub fn wait(&mut self, limit: Duration) -> bool {
        let changed = self.events.recv_timeout(limit).is_ok();
        // A ledger that never goes quiet must not keep its watcher waiting.
        (0..10)
            .take_while(|_| changed && self.events.recv_timeout(QUIET).is_ok())
            .for_each(drop);
        if self.has_new_folder.swap(false, Ordering::Relaxed) {
            // A folder that has gone again brings another event.
            let _ = self.watch_folders();
        }
        changed
    }
}
