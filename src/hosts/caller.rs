//! The worker behind a hook's event, and which claims are its own.

use super::sub_agents;
use crate::{
    context::Context,
    model::{Identity, Report, Result, Status},
    query::snapshot::Snapshot,
};

/// Who caused an event, as far as the host can tell.
pub struct Caller<'a> {
    pub context: &'a Context,
    /// Each thread id that its own claims could have recorded.
    pub threads: Vec<String>,
    /// Set for a sub-agent that shares its parent's thread, as Claude Code's do.
    pub sub_agent: Option<String>,
}

impl Caller<'_> {
    fn agent(&self) -> &Option<String> {
        &self.context.actor.identity.agent_id
    }

    /// Whether the claim may be the caller's. What a thread holds, its sub-agents may work on.
    pub fn may_hold(&self, issue: &Report) -> bool {
        let has_agent = self.agent().is_some() && issue.agent_id == *self.agent();
        let has_thread = issue.thread_id.iter().any(|it| self.threads.contains(it));
        issue.is_claimed() && (has_agent || has_thread) && !self.is_provably_not(issue)
    }

    pub fn is_provably_not(&self, issue: &Report) -> bool {
        let is_others = match (&issue.agent_id, self.agent(), &issue.thread_id) {
            (Some(holder), Some(own), _) => holder != own,
            (.., Some(thread)) => !self.threads.is_empty() && !self.threads.contains(thread),
            (.., None) => false,
        };
        let is_siblings = |own: &String| {
            sub_agents::of(self.context, issue).is_some_and(|holder| holder.id != *own)
        };
        is_others || self.sub_agent.as_ref().is_some_and(is_siblings)
    }

    /// The claims that may be the caller's, the most urgent first.
    pub fn possible_claims(&self) -> Result<Vec<Report>> {
        let active = Snapshot::active(&self.context.read()?)?.records;
        let mut claims: Vec<Report> = active.into_iter().map(|record| record.report).collect();
        claims.retain(|issue| self.may_hold(issue));
        claims.sort_by(|a, b| a.urgency().cmp(&b.urgency()));
        Ok(claims)
    }

    /// Of its possible claims, a sub-agent answers for what it claimed, and its parent for the rest.
    pub fn answers_for(&self, issue: &Report) -> bool {
        let holder = sub_agents::of(self.context, issue);
        match self.sub_agent {
            Some(_) => holder.is_some(),
            None => holder.is_none_or(|holder| holder.has_stopped),
        }
    }

    /// Whether a possible claim bounds what the caller changes now.
    pub fn is_working_in_scope(&self, issue: &Report) -> bool {
        let is_bound = self.sub_agent.is_some() || sub_agents::of(self.context, issue).is_none();
        is_bound && issue.status == Status::Assigned && !issue.scope.is_empty()
    }

    /// The claims that it answers for.
    pub fn claims(&self) -> Result<Vec<Report>> {
        let mut claims = self.possible_claims()?;
        claims.retain(|issue| self.answers_for(issue));
        Ok(claims)
    }

    /// The one worker that the caller is, by its `claims` or else by its seat.
    pub fn worker(&self, claims: &[Report]) -> Result<Option<Identity>> {
        let mut workers: Vec<Identity> = claims.iter().map(Report::worker).collect();
        if workers.is_empty() && self.sub_agent.is_none() {
            let roster = self.context.read()?.roster();
            let seats = roster.map_or(vec![], |roster| roster.seats());
            workers.extend(seats.iter().filter_map(|seat| seat.holder()));
            workers.retain(|holder| holder.thread_id.iter().any(|it| self.threads.contains(it)));
        }
        workers.dedup();
        Ok(workers.pop().filter(|_| workers.is_empty()))
    }
}
