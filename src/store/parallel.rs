//! Shares a list of files among threads. The caller is one of them and starts at once, which on
//! a few hundred files matters more than anything a pool could save.

use std::sync::{Mutex, PoisonError};

/// Calls `work` on each of `threads` threads, with an iterator that hands out runs of `items`.
pub fn share<I: Sync>(
    items: &[I],
    run: usize,
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = &[I]>) + Sync,
) {
    let runs = Mutex::new(items.chunks(run));
    let take_turns = || {
        work(&mut std::iter::from_fn(|| {
            runs.lock().unwrap_or_else(PoisonError::into_inner).next()
        }))
    };
    let step_aside = elsewhere();
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // Where no more threads are allowed, those that there are do it all.
            let _ = std::thread::Builder::new().spawn_scoped(scope, || {
                step_aside();
                take_turns();
            });
            std::thread::yield_now();
        }
        take_turns();
    });
}

/// A function that moves a helper off the caller's processor. Linux may start it there and not move
/// it for milliseconds, which is as long as the whole job.
#[cfg(target_os = "linux")]
fn elsewhere() -> impl Fn() + Sync {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};
    let home = sched_getcpu();
    move || {
        let _ = sched_getaffinity(None).and_then(|mut others| {
            others.unset(home);
            sched_setaffinity(None, &others)
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn elsewhere() -> impl Fn() + Sync {
    || {}
}
