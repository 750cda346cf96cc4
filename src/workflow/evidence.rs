//! What counts as proof, and the one gate through which anything becomes `passed`.

use crate::model::{Code, Report, Result, Text, Verification};

#[derive(Clone, Debug, Default)]
pub struct Proof {
    pub written: Vec<Text>,
}

impl Proof {
    /// The entries for `verification_evidence`.
    pub fn lines(&self) -> Result<Vec<String>> {
        Ok(self.written.iter().map(ToString::to_string).collect())
    }
}

pub fn lacks_evidence(report: &Report) -> bool {
    report.verification == Verification::Passed && report.evidence.iter().all(|entry| entry.trim().is_empty())
}

/// Every write passes through here, whichever operation made it.
pub fn gate(before: Option<&Report>, after: &Report) -> Result<()> {
    if lacks_evidence(after) && !before.is_some_and(lacks_evidence) {
        return Code::EvidenceRequired
            .fail(format!("{} cannot be marked as passed with no evidence", after.id), "add --evidence TEXT");
    }
    Ok(())
}
