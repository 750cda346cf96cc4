//! A report's front matter and title. Serialized, it gives the keys in the order files hold them.

use super::{
    CommitId, Gate, Identity, Kind, Priority, ReportId, Role, Status, Time, Verification, Work,
    proof::Grade,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;

pub const SCHEMA_VERSION: u64 = 1;

/// The front matter of a report, schema 1. Further keys are allowed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Report {
    #[schemars(range(min = 1, max = 1))]
    pub schema_version: u64,
    #[serde(rename = "report_id")]
    pub id: ReportId,
    #[serde(rename = "report_type")]
    pub kind: Kind,
    pub status: Status,
    pub owner: Role,
    pub created_by: Role,
    pub priority: Priority,
    /// Every write adds 1.
    #[schemars(range(min = 1))]
    pub version: u64,
    pub agent_id: Option<String>,
    pub thread_id: Option<String>,
    pub created_at: Time,
    pub updated_at: Time,
    pub depends_on: Vec<ReportId>,
    pub related_files: Vec<String>,
    #[serde(rename = "verification_status")]
    pub verification: Verification,
    #[serde(rename = "verification_evidence")]
    pub evidence: Vec<String>,

    /// The role that the finder thinks should take it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_owner: Option<Role>,
    /// When the holder claimed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claimed_at: Option<Time>,
    /// The report whose work turned this one up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_in: Option<ReportId>,
    /// Globs for the files that the holder may change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scope: Vec<String>,
    /// Commands that must pass; `@name` is an entry of `[checks]` in the settings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<String>,
    /// Digests of the settings that the checks rest on, from when the checks were set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub check_digests: Vec<String>,
    /// The role that is asked to check the work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verifier: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified_by: Option<Role>,
    /// The commit that the work starts from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<CommitId>,
    /// The commit that holds the work, which is whatever differs from `base`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work: Option<CommitId>,
    /// The commit that brought the work into the main checkout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landed: Option<CommitId>,
    /// How much the checks show about the work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Grade>,
    /// Failed verifications and hand-backs since a person last answered.
    #[serde(skip_serializing_if = "is_zero")]
    pub attempts: u64,
    /// While it is blocked: the dependency whose verification lifts the block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_on: Option<ReportId>,
    /// The question that waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_human: Option<String>,
    /// Only Main Thread may verify.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// Why the work was abandoned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<ReportId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    /// An id; hand-written reports may hold a path.
    #[schemars(with = "Option<String>")]
    pub solution_report: Option<ReportId>,
    /// The task of a plan that this issue was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_id: Option<String>,
    /// The kind of work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_type: Option<String>,
    /// The path that the file had before `migrate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub migrated_from: Option<String>,

    #[serde(skip)]
    pub title: String,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Report {
    /// An open report that has not been written yet, and so has version 0.
    pub fn new(id: ReportId, kind: Kind, title: String, created_by: Role) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            id,
            kind,
            status: Status::Open,
            owner: Role::MAIN,
            created_by,
            priority: Priority::Medium,
            version: 0,
            agent_id: None,
            thread_id: None,
            created_at: Time::default(),
            updated_at: Time::default(),
            depends_on: vec![],
            related_files: vec![],
            verification: Verification::NotStarted,
            evidence: vec![],
            suggested_owner: None,
            claimed_at: None,
            found_in: None,
            scope: vec![],
            checks: vec![],
            check_digests: vec![],
            verifier: None,
            verified_by: None,
            base: None,
            work: None,
            landed: None,
            proof: None,
            attempts: 0,
            blocked_on: None,
            needs_human: None,
            gate: None,
            dropped: None,
            superseded_by: None,
            solution_report: None,
            task_id: None,
            task_type: None,
            migrated_from: None,
            title,
        }
    }

    /// `id@version`, or the bare id of an older file, which has no version.
    pub fn handle(&self) -> String {
        if self.version == 0 {
            self.id.to_string()
        } else {
            format!("{}@{}", self.id, self.version)
        }
    }

    pub fn is_active_issue(&self) -> bool {
        self.kind == Kind::Issue && self.status.is_active()
    }

    /// The owning role with the recorded ids: the holder, or on closed work the last one.
    pub fn worker(&self) -> Identity {
        Identity {
            role: self.owner.clone(),
            agent_id: self.agent_id.clone(),
            thread_id: self.thread_id.clone(),
        }
    }

    /// A hand-written claim has ids but no `claimed_at`; an anonymous one has only `claimed_at`.
    pub fn is_claimed(&self) -> bool {
        matches!(self.status, Status::Assigned | Status::Blocked)
            && (self.claimed_at.is_some() || self.agent_id.is_some() || self.thread_id.is_some())
    }

    pub fn holder(&self) -> Option<Identity> {
        self.is_claimed().then(|| self.worker())
    }

    pub fn set_holder(&mut self, holder: &Identity, now: Time) {
        let Identity {
            role,
            agent_id,
            thread_id,
        } = holder.clone();
        self.owner = role;
        self.agent_id = agent_id;
        self.thread_id = thread_id;
        self.claimed_at = Some(now);
    }

    pub fn clear_holder(&mut self) {
        self.agent_id = None;
        self.thread_id = None;
        self.claimed_at = None;
    }

    pub fn awaits_verification(&self) -> bool {
        self.status == Status::Resolved && self.verifier.is_some() && self.verified_by.is_none()
    }

    pub fn is_verified(&self) -> bool {
        !self.status.is_active()
            && self.dropped.is_none()
            && (self.verifier.is_none() || self.verified_by.is_some())
    }

    pub fn recorded_work(&self) -> Option<Work> {
        Some(Work {
            base: self.base.clone()?,
            tip: self.work.clone()?,
        })
    }

    pub fn set_work(&mut self, work: Option<&Work>) {
        self.base = work.map(|work| work.base.clone());
        self.work = work.map(|work| work.tip.clone());
    }

    /// Whether it has verified work that nobody has seen committed in the main checkout.
    pub fn is_unlanded(&self) -> bool {
        self.is_verified() && self.base.is_some() && self.work.is_some() && self.landed.is_none()
    }

    /// Sorts the most urgent first, then the oldest.
    pub fn urgency(&self) -> (Reverse<Priority>, Time, &ReportId) {
        (Reverse(self.priority), self.created_at, &self.id)
    }

    /// Every link to another report, with the key that holds it. `blocked_on` only repeats a dependency.
    pub fn links(&self) -> impl Iterator<Item = (&'static str, &ReportId)> {
        let single = [
            ("found_in", &self.found_in),
            ("superseded_by", &self.superseded_by),
            ("solution_report", &self.solution_report),
        ];
        let single = single
            .into_iter()
            .filter_map(|(key, link)| Some((key, link.as_ref()?)));
        self.depends_on
            .iter()
            .map(|link| ("depends_on", link))
            .chain(single)
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut ReportId> {
        self.depends_on
            .iter_mut()
            .chain(&mut self.blocked_on)
            .chain(&mut self.found_in)
            .chain(&mut self.superseded_by)
            .chain(&mut self.solution_report)
    }
}
