//! One writer among many readers and waiters.

use crate::{
    ledger,
    measure::{Site, TEAMCTL, figure, header, median, row},
};
use std::{
    process::{Child, Stdio},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

const ACTIVE: usize = 5_000;
const READERS: usize = 8;
const WAITERS: usize = 50;
const WRITES: usize = 200;
/// Time for every waiter to take its first look.
const SETTLING: Duration = Duration::from_secs(5);

/// A `wait` that ends when it is dropped.
struct Waiter(Child);

impl Waiter {
    /// Every write wakes it, and it sleeps again, since its role has no work.
    fn start(site: &Site, number: usize) -> Self {
        let line = format!("wait --as design --agent w{number} --timeout 1h");
        let mut command = site.command(TEAMCTL, &line);
        Self(command.stdout(Stdio::null()).spawn().unwrap())
    }

    fn is_waiting(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The milliseconds of each run of a command, and how many runs failed.
#[derive(Default)]
struct Runs {
    times: Vec<f64>,
    failures: usize,
}

impl Runs {
    fn add(&mut self, site: &Site, line: &str) {
        let mut command = site.command(TEAMCTL, line);
        let started = Instant::now();
        let has_passed = command.output().is_ok_and(|output| output.status.success());
        self.times.push(started.elapsed().as_secs_f64() * 1e3);
        self.failures += usize::from(!has_passed);
    }

    fn print(mut self, name: &str) {
        self.times.sort_by(f64::total_cmp);
        let count = self.times.len();
        row(&[
            name.into(),
            count.to_string(),
            self.failures.to_string(),
            figure(median(self.times.clone())),
            figure(self.times[(count * 99).div_ceil(100) - 1]),
        ]);
    }
}

fn notes(site: &Site) -> Runs {
    let mut runs = Runs::default();
    for number in 0..WRITES {
        runs.add(site, &format!("report note n{number} Text"));
    }
    runs
}

/// Times the notes while the readers loop. Gives the notes' runs, and the readers'.
fn notes_among_readers(site: &Site) -> (Runs, Runs) {
    let is_done = AtomicBool::new(false);
    let read = || {
        let mut runs = Runs::default();
        while !is_done.load(Ordering::Relaxed) {
            runs.add(site, "report list --ready");
        }
        runs
    };
    thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(read)).collect();
        let writes = notes(site);
        is_done.store(true, Ordering::Relaxed);
        let mut reads = Runs::default();
        for reader in readers {
            let runs = reader.join().unwrap();
            reads.times.extend(runs.times);
            reads.failures += runs.failures;
        }
        (writes, reads)
    })
}

pub fn table() {
    // An open issue that names no role would be ready for the waiters.
    let site = ledger::seed_with(ACTIVE, ACTIVE, false, "--suggest dev");
    header(&["", "runs", "failures", "median ms", "99th percentile ms"]);
    notes(&site).print("`report note`, idle");
    let mut waiters: Vec<_> = (0..WAITERS)
        .map(|number| Waiter::start(&site, number))
        .collect();
    thread::sleep(SETTLING);
    let (writes, reads) = notes_among_readers(&site);
    writes.print(&format!(
        "`report note`, with {READERS} readers and {WAITERS} waiters"
    ));
    reads.print("`report list --ready`, meanwhile");
    waiters.retain_mut(Waiter::is_waiting);
    println!(
        "\n{} of {WAITERS} waiters waited to the end.",
        waiters.len()
    );
}
