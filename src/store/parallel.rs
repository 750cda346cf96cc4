//! Shares a list of files among threads. The caller is one of them and starts at once, which on
//! a few hundred files matters more than anything a pool could save.

use std::sync::{Mutex, PoisonError};

/// Calls `work` on each of `threads` threads, with an iterator that hands out runs of `items`.
pub fn share<I: Sync>(items: &[I], run: usize, threads: usize, work: impl Fn(&mut dyn Iterator<Item = &[I]>) + Sync) {
    let runs = Mutex::new(items.chunks(run));
    let take_turns = || work(&mut std::iter::from_fn(|| runs.lock().unwrap_or_else(PoisonError::into_inner).next()));
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // Where no more threads are allowed, those that there are do it all.
            let _ = std::thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
}
