//! What a run has done and spent, and why it ends.

use crate::{
    model::{ReportId, agent::Cost},
    wording::runner as say,
    workflow::budget::Spent,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Ran {
    /// Verified, and merged into `branch`.
    pub merged: Vec<ReportId>,
    /// Finished, and waiting for a person to verify.
    pub waiting: Vec<ReportId>,
    /// If there are any, or the run was cut short, the exit status is 1.
    pub blocked: Vec<ReportId>,
    /// Not ready, held by someone else, or cut off.
    pub unfinished: Vec<ReportId>,
    /// Why the run ended early.
    #[schemars(with = "Option<String>")]
    pub stopped: Option<Stop>,
    /// What kept the run from going on with single issues. These too give exit status 1.
    pub errors: Vec<String>,
    pub calls: u64,
    /// Over the calls that reported any.
    pub tokens: Option<u64>,
    pub dollars: Option<f64>,
    pub branch: String,
    pub summary: Option<String>,
    /// The calls that count against the budget, begun and ended. One that a host turned away does not.
    #[serde(skip)]
    pub(super) charged: u64,
    #[serde(skip)]
    pub(super) costs: Vec<Cost>,
}

/// Why a run ends early. It is worded both for the reader and for the summary.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Asked,
    Interrupted,
    Budget(Spent),
    /// A limit, an outage or a missing sign-in, in the host's words.
    Unavailable(String),
    Failed(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Asked => say::was_asked_to_stop(),
            Self::Interrupted => say::was_interrupted(),
            Self::Budget(Spent::Wholly) => say::budget_is_spent(),
            Self::Budget(Spent::Perhaps) => say::cost_is_unknown(),
            Self::Unavailable(why) => say::host_is_unavailable(why),
            Self::Failed(why) => why.clone(),
        })
    }
}

impl Serialize for Stop {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl Ran {
    pub(super) fn add(&mut self, cost: &Cost) {
        self.costs.push(cost.clone());
        let total = Cost::total(&self.costs);
        self.tokens = total.tokens;
        self.dollars = total.dollars;
    }

    pub fn has_failed(&self) -> bool {
        let was_cut_short = self
            .stopped
            .as_ref()
            .is_some_and(|stop| *stop != Stop::Asked);
        was_cut_short || !self.blocked.is_empty() || !self.errors.is_empty()
    }

    pub fn tally(&self) -> String {
        let stopped = self.stopped.as_ref().map(say::stopped_early);
        say::tally(
            self.merged.len(),
            self.waiting.len(),
            self.blocked.len(),
            self.unfinished.len(),
            say::calls(self.calls as usize),
            say::spent(self.tokens, self.dollars),
            stopped.unwrap_or_default(),
        )
    }
}
