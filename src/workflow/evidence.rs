//! What counts as proof, and the one gate through which anything becomes `passed`.

use super::Turn;
use crate::model::{Code, Report, Result, Text, Verification, credentials::mask};

/// Starts every entry that teamctl captured itself, and no other.
const CAPTURED: &str = "[teamctl ran]";

/// One command that teamctl ran.
#[derive(Clone, Debug)]
pub struct Run {
    /// As it was run, to compare with the checks. It is masked wherever it is recorded.
    pub command: String,
    pub succeeded: bool,
    /// Such as `exit 0` or `timed out`.
    pub ending: String,
    pub seconds: f64,
    /// The commit and whether the tree was dirty, in words.
    pub checkout: String,
    pub log: String,
    pub sha256: String,
}

#[derive(Clone, Debug, Default)]
pub struct Proof {
    pub written: Vec<Text>,
    pub captured: Vec<Run>,
}

pub fn is_captured(entry: &str) -> bool {
    entry.starts_with(CAPTURED)
}

/// Refuses text that a reader could take for captured evidence.
pub fn require_written(text: &str) -> Result<()> {
    let squeezed: String = text
        .chars()
        .filter(|c| c.is_alphanumeric() || "[]".contains(*c))
        .collect();
    if !squeezed.to_lowercase().contains(&CAPTURED.replace(' ', "")) {
        return Ok(());
    }
    let hint = "reword it, or have teamctl run the command with --run CMD";
    Code::BadInput.fail(
        format!("only evidence that teamctl captured may say `{CAPTURED}`"),
        hint,
    )
}

impl Proof {
    /// The entries for `verification_evidence`.
    pub fn lines(&self) -> Result<Vec<String>> {
        self.written
            .iter()
            .try_for_each(|text| require_written(text))?;
        let captured = self.captured.iter().map(|Run { command, ending, seconds, checkout, log, sha256, .. }| {
            let command = mask(command);
            format!("{CAPTURED} {command} => {ending} in {seconds:.2}s, {checkout}, log {log} sha256:{sha256}")
        });
        Ok(self
            .written
            .iter()
            .map(ToString::to_string)
            .chain(captured)
            .collect())
    }

    /// Refuses to call work done while a run failed, or one of the issue's checks was not run.
    pub fn require_checks(&self, issue: &Report, turn: Turn<'_>) -> Result<()> {
        if let Some(run) = self.captured.iter().find(|run| !run.succeeded) {
            return Code::CheckFailed.fail(
                format!("`{}` failed: {}", run.command, run.ending),
                format!("see {}", run.log),
            );
        }
        let ran: Vec<&str> = self.captured.iter().map(|run| &*run.command).collect();
        require_checks_among(issue, &ran, turn)
    }
}

pub fn require_checks_among(issue: &Report, commands: &[&str], turn: Turn<'_>) -> Result<()> {
    for check in &issue.checks {
        if !commands.contains(&turn.settings.command(check)?) {
            let hint = format!(
                "add --run-checks; if you cannot run commands here, say where the work is and hand it over: \
                 teamctl report assign {} --to main --reason TEXT",
                issue.handle()
            );
            return Code::EvidenceRequired.fail(
                format!("{} has a check that was not run: {check}", issue.id),
                hint,
            );
        }
    }
    Ok(())
}

pub fn lacks_evidence(report: &Report) -> bool {
    report.verification == Verification::Passed
        && report.evidence.iter().all(|entry| entry.trim().is_empty())
}

/// Every write passes through here, whichever operation made it.
pub fn gate(before: Option<&Report>, after: &Report) -> Result<()> {
    if lacks_evidence(after) && !before.is_some_and(lacks_evidence) {
        let hint = "add --evidence TEXT or --run CMD; to resolve what cannot be checked, --unverifiable WHY";
        return Code::EvidenceRequired.fail(
            format!("{} cannot be marked as passed with no evidence", after.id),
            hint,
        );
    }
    Ok(())
}
