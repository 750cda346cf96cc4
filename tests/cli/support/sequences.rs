//! Plays seeded sequences side by side, and shows the steps of those that fail.
//!
//! `TEAMCTL_SEQUENCES` chooses what runs: a count (`300`), a range (`300..600`) or one seed
//! (`seed=17`).

use super::Dice;
use std::{
    collections::BTreeMap,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Mutex,
};

const THREADS: usize = 3;

/// How often each kind of step ran.
pub type Counts = BTreeMap<&'static str, usize>;

pub struct Played {
    pub log: Vec<String>,
    pub counts: Counts,
    pub failure: Option<String>,
}

pub fn seeds(usual_count: usize) -> Range<usize> {
    let Ok(choice) = std::env::var("TEAMCTL_SEQUENCES") else {
        return 0..usual_count;
    };
    let number = |text: &str| -> usize { text.parse().expect("a number in TEAMCTL_SEQUENCES") };
    if let Some(seed) = choice.strip_prefix("seed=") {
        return number(seed)..number(seed) + 1;
    }
    let (start, end) = choice.split_once("..").unwrap_or(("0", &choice));
    number(start)..number(end)
}

/// Spreads the seeds, since neighbours would begin with related rolls.
pub fn dice(seed: usize) -> Dice {
    Dice((seed as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

pub fn failure_of(play: impl FnOnce()) -> Option<String> {
    let panic = catch_unwind(AssertUnwindSafe(play)).err()?;
    Some(panic.downcast_ref::<String>().cloned().unwrap_or_default())
}

/// Fails if any sequence does, once all have run.
pub fn play_all(seeds: Range<usize>, play: impl Fn(usize) -> Played + Sync) -> Counts {
    let waiting = Mutex::new(seeds);
    let next = || waiting.lock().unwrap().next();
    let results: Vec<_> = std::thread::scope(|scope| {
        let work = || Vec::from_iter(std::iter::from_fn(next).map(|seed| (seed, play(seed))));
        let threads = [(); THREADS].map(|()| scope.spawn(work));
        let finished = threads.map(|thread| thread.join().unwrap());
        finished.into_iter().flatten().collect()
    });
    let mut counts = Counts::new();
    let mut failures = Vec::new();
    for (seed, played) in results {
        for (kind, count) in played.counts {
            *counts.entry(kind).or_default() += count;
        }
        if let Some(why) = played.failure {
            let steps = played.log.join("\n  ");
            failures.push(format!("TEAMCTL_SEQUENCES=seed={seed}\n  {steps}\n{why}\n"));
        }
    }
    for (kind, count) in &counts {
        println!("{count:6} {kind}");
    }
    assert!(
        failures.is_empty(),
        "{} sequences failed:\n\n{}",
        failures.len(),
        failures.join("\n")
    );
    counts
}
