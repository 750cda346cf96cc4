//! What an issue's calls have cost, and its own budget.

use super::{Job, OrSetback, Setback};
use crate::{
    commands,
    model::{Action, Event, Role, agent::Cost},
    store::live,
    wording::runner as say,
    workflow::budget::{Budget, Spent},
};

impl Job<'_> {
    pub(super) fn record_cost(&self, role: &Role, cost: &Cost) -> OrSetback<()> {
        self.run.tally().add(cost);
        commands::attempt::record_call(&self.acting(role), &self.handle, cost)?;
        Ok(())
    }

    /// A call whose run was killed has cost the issue something that nobody knows.
    pub(super) fn record_killed_call(&self, role: &Role) -> OrSetback<()> {
        if live::end_call(self.run.context.root(), self.id()) {
            commands::attempt::record_call(&self.acting(role), &self.handle, &Cost::default())?;
        }
        Ok(())
    }

    pub(super) fn issue_budget(&self) -> Budget {
        Budget {
            tokens: self.run.limits.max_issue_tokens,
            dollars: self.run.limits.max_issue_cost,
        }
    }

    /// The calls since a person last answered, which gives the issue its budget anew.
    fn counted_calls(&self) -> OrSetback<Vec<Cost>> {
        let history = self.read()?.history();
        let mut stretches = history.rsplit(|event| event.action == Action::Unblocked);
        let since = stretches.next().unwrap_or_default();
        Ok(since.iter().filter_map(Event::cost).collect())
    }

    /// Gives what counts against the budget so far.
    pub(super) fn require_own_budget(&self) -> OrSetback<Cost> {
        let calls = self.counted_calls()?;
        let total = Cost::total(&calls);
        let why = match self.issue_budget().spent_by(&calls) {
            _ if self.is_cancelled() => return Ok(total),
            None => return Ok(total),
            Some(Spent::Wholly) => say::issue_budget_is_spent(),
            Some(Spent::Perhaps) => say::cost_is_unknown(),
        };
        let question = say::spend_more(&why, say::spent(total.tokens, total.dollars));
        Err(Setback::Blocked(why, question))
    }
}
