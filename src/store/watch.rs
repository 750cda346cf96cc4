//! Sleeps until the ledger's files change.

use crate::{
    format::layout,
    model::{Code, Result, settings::SETTINGS_PATH},
};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::{
    path::Path,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

/// One commit is several events; this long without one ends the burst.
const QUIET: Duration = Duration::from_millis(15);

pub struct Watch {
    events: Receiver<()>,
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Start it before the first reading, so that no change falls between the two.
    pub fn start(root: &Path) -> Result<Self> {
        let (sender, events) = mpsc::sync_channel(1);
        let watched = [layout::REPORTS, layout::ROSTER, SETTINGS_PATH].map(|path| root.join(path));
        let handler = move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &Path| watched.iter().any(|watched| path.starts_with(watched));
            if event.map_or(true, |event| event.need_rescan() || event.paths.iter().any(|path| is_ours(path))) {
                let _ = sender.try_send(());
            }
        };
        let start = || {
            // Reads are events too, and would wake the reader.
            let mut watcher =
                RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE))?;
            watcher.watch(&root.join(layout::REPORTS), RecursiveMode::Recursive)?;
            for folder in [root, &root.join(".teamctl")].into_iter().filter(|folder| folder.is_dir()) {
                watcher.watch(folder, RecursiveMode::NonRecursive)?;
            }
            Ok(watcher)
        };
        let failed = |error: notify::Error| {
            Code::Io.error(format!("the ledger cannot be watched: {error}"), "raise the system's limit on file watches")
        };
        Ok(Self { events, _watcher: start().map_err(failed)? })
    }

    /// Whether something changed within `limit`.
    pub fn wait(&self, limit: Duration) -> bool {
        let changed = self.events.recv_timeout(limit).is_ok();
        // A ledger that never goes quiet must not keep its watcher waiting.
        (0..10).take_while(|_| changed && self.events.recv_timeout(QUIET).is_ok()).for_each(drop);
        changed
    }
}
