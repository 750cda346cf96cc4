//! A watching run's wait for a host that turns calls away. Each wait is twice the last, and one call
//! then goes ahead of the others, so that a limit that still holds wastes only one.

use std::time::{Duration, Instant};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(5 * 60);
/// A host that still refuses does so within this time.
const PROBE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Pause {
    /// The host's reason, from its first refusal until calls go on.
    pub reason: Option<String>,
    until: Option<Instant>,
    last_refusal: Option<Instant>,
    refusals: u32,
    /// Whether one call has been let in, and the others wait to see how it fares.
    is_probing: bool,
    /// How many calls have got through.
    pub answers: u64,
}

impl Pause {
    /// Gives the new wait, unless the call had begun before the last one did.
    pub fn refused(&mut self, reason: &str, call_began: Instant) -> Option<Duration> {
        if self.last_refusal.is_some_and(|last| call_began < last) {
            return None;
        }
        let wait = (FIRST_WAIT * (1 << self.refusals.min(10))).min(LONGEST_WAIT);
        self.reason = Some(reason.into());
        self.refusals += 1;
        self.is_probing = false;
        self.last_refusal = Some(Instant::now());
        self.until = Some(Instant::now() + wait);
        Some(wait)
    }

    pub fn answered(&mut self, call_began: Instant) {
        self.answers += 1;
        if self.last_refusal.is_none_or(|last| call_began >= last) {
            self.reason = None;
            self.until = None;
            self.refusals = 0;
            self.is_probing = false;
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() < until)
    }

    /// Whether a call may begin now.
    pub fn admits(&mut self) -> bool {
        if self.is_waiting() {
            return false;
        }
        self.is_probing = self.until.is_some() && !self.is_probing;
        self.until = self.is_probing.then(|| Instant::now() + PROBE);
        if !self.is_probing {
            self.reason = None;
        }
        true
    }
}
