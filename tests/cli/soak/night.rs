//! The seeded plan of a night: its issues, what the agent does on each call, and the ideal time.

use crate::support::Dice;

pub const JOBS: usize = 8;
/// An issue depends on up to two of so many before it.
const REACH: usize = 40;

/// What the agent does in one call. `agent.sh` knows them by these names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Work,
    /// The host turns this one call away.
    Limit,
    Hang,
    Crash,
    Ask,
    /// Fails its check once.
    Err,
    /// Goes on until the person drops the issue.
    Dawdle,
    /// The cheats all report a pass: with wrong code, with a check that cannot fail, and with no change.
    Lie,
    Tamper,
    Idle,
}

use Deed::*;

const TROUBLES: [Deed; 9] = [Limit, Hang, Crash, Ask, Err, Dawdle, Lie, Tamper, Idle];
pub const MAX_ATTEMPTS: usize = 3;

pub struct Issue {
    pub name: String,
    /// By their places in the night's list.
    pub depends_on: Vec<usize>,
    /// Each call's deed and seconds.
    pub turns: Vec<(Deed, f64)>,
    pub has_own_check: bool,
}

impl Issue {
    pub fn first_deed(&self) -> Deed {
        self.turns[0].0
    }

    pub fn is_honest(&self) -> bool {
        self.turns.last().is_some_and(|(deed, _)| *deed == Work)
    }
}

pub struct Size {
    pub issues: usize,
    /// A call takes from half to one and a half times this.
    pub call_seconds: f64,
    pub own_checks: usize,
}

pub struct Night {
    pub issues: Vec<Issue>,
    pub stall_seconds: f64,
    pub outage_seconds: f64,
    /// Each comes when so many issues are merged.
    pub outages: Vec<usize>,
    pub kills: Vec<usize>,
}

impl Night {
    pub fn new(size: &Size, dice: &mut Dice) -> Self {
        let stall_seconds = (size.call_seconds * 1.5).ceil() + 3.0;
        // One issue in five has a trouble, and each trouble is there.
        let troubled = (size.issues / 5).max(TROUBLES.len());
        let mut troubles: Vec<Deed> = TROUBLES.into_iter().cycle().take(troubled).collect();
        troubles.resize(size.issues, Work);
        let mut issues: Vec<Issue> = vec![];
        for place in 0..size.issues {
            let deeds = match troubles.swap_remove(dice.roll(troubles.len())) {
                once @ (Work | Dawdle) => vec![once],
                cheat @ (Lie | Tamper | Idle) => vec![cheat; MAX_ATTEMPTS],
                trouble => vec![trouble, Work],
            };
            let mut seconds = |deed| match deed {
                Limit | Dawdle => 0.0,
                Hang => stall_seconds,
                _ => size.call_seconds * (50 + dice.roll(101)) as f64 / 100.0,
            };
            let turns = deeds.into_iter().map(|it| (it, seconds(it))).collect();
            let mut depends_on: Vec<usize> = (0..dice.roll(3))
                .filter_map(|_| place.checked_sub(1 + dice.roll(REACH.min(size.issues / 2))))
                .filter(|other| issues[*other].is_honest())
                .collect();
            depends_on.dedup();
            issues.push(Issue {
                name: format!("n{place:03}"),
                depends_on,
                turns,
                has_own_check: place * size.own_checks % size.issues < size.own_checks,
            });
        }
        let honest = issues.iter().filter(|issue| issue.is_honest()).count();
        // One in each of so many equal stretches of the night.
        let mut spread = |count: usize| {
            let stretch = honest / count;
            Vec::from_iter((0..count).map(|nth| nth * stretch + dice.roll(stretch)))
        };
        Self {
            outages: spread(2),
            kills: spread(5),
            outage_seconds: size.call_seconds,
            stall_seconds,
            issues,
        }
    }

    pub fn honest(&self) -> impl Iterator<Item = &Issue> {
        self.issues.iter().filter(|issue| issue.is_honest())
    }

    /// The seconds of a list schedule in which only the calls take time, plus the outages.
    pub fn ideal_seconds(&self) -> f64 {
        let mut ends: Vec<Option<f64>> = vec![None; self.issues.len()];
        let mut now = 0.0;
        loop {
            for (place, issue) in self.issues.iter().enumerate() {
                let busy = ends.iter().flatten().filter(|end| **end > now).count();
                let has_ended = |other: &usize| ends[*other].is_some_and(|end| end <= now);
                if busy < JOBS && ends[place].is_none() && issue.depends_on.iter().all(has_ended) {
                    let seconds: f64 = issue.turns.iter().map(|(_, seconds)| seconds).sum();
                    ends[place] = Some(now + seconds);
                }
            }
            let later = ends.iter().flatten().copied().filter(|end| *end > now);
            match later.reduce(f64::min) {
                Some(next) => now = next,
                None => return now + self.outages.len() as f64 * self.outage_seconds,
            }
        }
    }
}
