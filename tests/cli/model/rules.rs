//! The protocol again, small enough to check by eye, and sharing no code with teamctl.

pub type Actor = (&'static str, &'static str);

/// The first two overlap.
pub const SCOPES: [&str; 3] = ["src/**", "src/a.rs", "docs/**"];
pub const MAX_ATTEMPTS: u64 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub verb: &'static str,
    pub index: usize,
    /// The issue that `block-on` waits for.
    pub other: usize,
    pub actor: Actor,
}

/// Every issue was filed by `test`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Issue {
    pub status: &'static str,
    pub owner: &'static str,
    pub holder: Option<&'static str>,
    pub unverified: bool,
    pub dropped: bool,
    pub asks: bool,
    pub blocked_on: Option<usize>,
    pub depends_on: [bool; 3],
    pub attempts: u64,
    pub version: u64,
}

impl Issue {
    fn is_active(&self) -> bool {
        matches!(self.status, "open" | "assigned" | "blocked")
    }

    pub fn is_claimed(&self) -> bool {
        self.is_active() && self.holder.is_some()
    }

    fn is_verified(&self) -> bool {
        !self.is_active() && !self.unverified && !self.dropped
    }

    /// Counts a failed attempt, and says whether that was the last.
    fn reaches_cap(&mut self) -> bool {
        self.attempts += 1;
        if self.attempts >= MAX_ATTEMPTS {
            (self.status, self.asks) = ("blocked", true);
        }
        self.asks
    }
}

/// A command that has not been undone, with each issue that it changed as that was before.
#[derive(Clone, Debug)]
struct Write {
    actor: Actor,
    before: Vec<(usize, Issue)>,
}

impl Write {
    fn touches(&self, index: usize) -> bool {
        self.before.iter().any(|(changed, _)| *changed == index)
    }
}

/// The name of what a step did, or of why it is refused.
pub type Outcome = Result<&'static str, &'static str>;

#[derive(Clone, Debug)]
pub struct Ledger {
    pub issues: [Issue; 3],
    writes: Vec<Write>,
}

impl Ledger {
    pub fn new() -> Self {
        let filed = Issue {
            status: "open",
            owner: "main",
            version: 1,
            ..Issue::default()
        };
        Self {
            issues: [filed; 3],
            writes: vec![],
        }
    }

    /// A refused step changes nothing.
    pub fn take(&mut self, step: Step) -> Outcome {
        if step.verb == "undo" {
            return self.undo(step);
        }
        let mut issue = self.issues[step.index];
        let mut done = self.change(&mut issue, step)?;
        let mut changed = vec![(step.index, issue)];
        for (index, mut waiter) in self.issues.into_iter().enumerate() {
            if step.verb == "pass" && waiter.blocked_on == Some(step.index) {
                (waiter.status, waiter.blocked_on) = ("assigned", None);
                changed.push((index, waiter));
                done = "lift";
            }
        }
        let before = self.store(changed);
        self.writes.push(Write {
            actor: step.actor,
            before,
        });
        Ok(done)
    }

    /// Makes each issue the next version, and gives what they replace.
    fn store(&mut self, mut issues: Vec<(usize, Issue)>) -> Vec<(usize, Issue)> {
        for (index, issue) in &mut issues {
            issue.version = self.issues[*index].version + 1;
            std::mem::swap(issue, &mut self.issues[*index]);
        }
        issues
    }

    fn change(&self, issue: &mut Issue, step: Step) -> Outcome {
        let (role, agent) = step.actor;
        let holds = issue.is_claimed() && issue.holder == Some(agent);
        let works = holds && issue.status == "assigned";
        let waits_for_role = issue.holder.is_none() && issue.owner == role;
        let is_free = issue.status == "open" || (issue.status == "assigned" && waits_for_role);
        let may_judge = issue.unverified && role != "dev" && role != issue.owner;
        match step.verb {
            "note" => {}
            "assign" if issue.status == "open" => (issue.status, issue.owner) = ("assigned", "dev"),
            "claim" if is_free && self.lacks_dependency(issue) => return Err("claim too early"),
            "claim" if is_free && self.is_scope_held(step.index) => return Err("claim held scope"),
            "claim" | "claim-anyway" if is_free => {
                (issue.status, issue.owner, issue.holder) = ("assigned", role, Some(agent))
            }
            "release" if works => {
                (issue.status, issue.owner, issue.holder) = ("open", "main", None)
            }
            "release" if holds => issue.holder = None,
            "block" if works => issue.status = "blocked",
            "ask" if works => (issue.status, issue.asks) = ("blocked", true),
            "block-on" if works => {
                let other = self.issues[step.other];
                if other.dropped || other.is_verified() {
                    return Err("block for ever");
                }
                if !issue.depends_on[step.other] && self.leads_to(step.other, step.index, 3) {
                    return Err("block in a circle");
                }
                (issue.status, issue.blocked_on) = ("blocked", Some(step.other));
                issue.depends_on[step.other] = true;
            }
            "unblock" if issue.asks && role != "main" => return Err("answer for a person"),
            "unblock" if issue.asks => {
                (issue.status, issue.asks, issue.attempts) = ("assigned", false, 0);
                return Ok("answer");
            }
            "unblock"
                if issue.status == "blocked" && (role == "main" || holds || waits_for_role) =>
            {
                (issue.status, issue.blocked_on) = ("assigned", None)
            }
            "resolve" if works || (is_free && issue.owner == role) => {
                (issue.status, issue.holder, issue.unverified) = ("resolved", Some(agent), true)
            }
            "pass" if may_judge => issue.unverified = false,
            "fail" if may_judge => {
                (issue.status, issue.unverified) = ("assigned", false);
                if self.is_scope_held(step.index) {
                    issue.holder = None;
                }
                if issue.reaches_cap() {
                    return Ok("fail at the cap");
                }
                if issue.holder.is_none() {
                    return Ok("fail into a held scope");
                }
            }
            "archive" if issue.status == "resolved" && !issue.unverified => {
                issue.status = "archived"
            }
            "reopen" if !issue.is_active() => {
                (issue.status, issue.owner, issue.holder) = ("open", "main", None);
                issue.dropped = false;
                if std::mem::take(&mut issue.unverified) && issue.reaches_cap() {
                    return Ok("reopen at the cap");
                }
            }
            "drop" if role == "main" && (issue.is_active() || issue.unverified) => {
                (issue.status, issue.holder, issue.dropped) = ("archived", None, true);
                (issue.unverified, issue.asks, issue.blocked_on) = (false, false, None);
            }
            _ => return Err("not now, or not by this actor"),
        }
        Ok(step.verb)
    }

    fn undo(&mut self, step: Step) -> Outcome {
        let is_last = |write: &Write| write.actor == step.actor && write.touches(step.index);
        let position = self.writes.iter().rposition(is_last);
        let position = position.ok_or("undo nothing")?;
        let write = &self.writes[position];
        for &(index, before) in &write.before {
            let now = self.issues[index];
            let later = &self.writes[position + 1..];
            if later.iter().any(|later| later.touches(index)) {
                return Err("undo under a later step");
            }
            let builds_on_it = |(other, issue): (usize, &Issue)| {
                let has_begun = issue.holder.is_some() && issue.status != "archived";
                !write.touches(other) && has_begun && issue.depends_on[index]
            };
            let verified_it = now.is_verified() && !before.is_verified();
            if verified_it && self.issues.iter().enumerate().any(builds_on_it) {
                return Err("undo under other work");
            }
            if before.is_claimed() && !now.is_claimed() && self.is_scope_held(index) {
                return Err("undo into a held scope");
            }
        }
        let before = self.writes.remove(position).before;
        let done = ["undo", "undo a lift"][usize::from(before.len() > 1)];
        self.store(before);
        Ok(done)
    }

    fn is_scope_held(&self, index: usize) -> bool {
        index < 2 && self.issues[1 - index].is_claimed()
    }

    fn lacks_dependency(&self, issue: &Issue) -> bool {
        (0..3).any(|other| issue.depends_on[other] && !self.issues[other].is_verified())
    }

    /// Whether the dependencies of active issues lead from one to the other in so many steps.
    fn leads_to(&self, from: usize, to: usize, steps: usize) -> bool {
        let issue = self.issues[from];
        let goes_on = |next: usize| issue.depends_on[next] && self.leads_to(next, to, steps - 1);
        from == to || (steps > 0 && issue.is_active() && (0..3).any(goes_on))
    }
}
