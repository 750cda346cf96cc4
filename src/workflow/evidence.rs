//! What counts as proof, and the one gate through which anything becomes `passed`.

use super::{Refusal, Result, Turn, advice};
use crate::model::{Report, Role, Text, Verification, credentials::mask, proof::Grade};

/// Starts every entry that teamctl captured itself, and no other.
const CAPTURED: &str = "[teamctl ran]";
/// Starts every entry for a file that teamctl has copied, and no other.
const ATTACHED: &str = "[teamctl kept]";

#[derive(Clone, Debug)]
pub struct Attachment {
    pub name: String,
    pub bytes: u64,
    /// From the root.
    pub copy: String,
    pub sha256: String,
}

/// One command that teamctl ran.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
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
    pub attached: Vec<Attachment>,
    /// What the issue's checks show, if that could be worked out.
    pub grade: Option<Grade>,
}

impl Run {
    /// Whether the shell found no such program, or could not execute it.
    pub fn could_not_start(&self) -> bool {
        ["exit 126", "exit 127"].contains(&&*self.ending)
    }
}

pub fn is_captured(entry: &str) -> bool {
    entry.starts_with(CAPTURED)
}

pub fn is_of_passing_run(line: &str) -> bool {
    line.contains(" => exit 0 in ")
}

/// Refuses text that a reader could take for captured evidence.
pub fn require_written(text: &str) -> Result<()> {
    let squeezed: String = text
        .chars()
        .filter(|c| c.is_alphanumeric() || "[]".contains(*c))
        .collect();
    let squeezed = squeezed.to_lowercase();
    let is_imitated = |mark: &&str| squeezed.contains(&mark.replace(' ', ""));
    match [CAPTURED, ATTACHED].into_iter().find(is_imitated) {
        Some(mark) => Err(Refusal::PosesAsCaptured { mark }),
        None => Ok(()),
    }
}

impl Proof {
    /// A command that the worker chose is no check, so it does not raise the grade.
    pub fn grade_of(&self, issue: &Report) -> Option<Grade> {
        if issue.checks.is_empty() {
            return Some(Grade::Written);
        }
        self.grade
    }

    /// The entries for `verification_evidence`.
    pub fn lines(&self) -> Result<Vec<String>> {
        self.written
            .iter()
            .try_for_each(|text| require_written(text))?;
        let captured = self.captured.iter().map(|Run { command, ending, seconds, checkout, log, sha256, .. }| {
            let command = mask(command);
            format!("{CAPTURED} {command} => {ending} in {seconds:.2}s, {checkout}, log {log} sha256:{sha256}")
        });
        let attached = self.attached.iter().map(|file| {
            let Attachment {
                name,
                bytes,
                copy,
                sha256,
            } = file;
            format!("{ATTACHED} {name}, {bytes} bytes, copy {copy} sha256:{sha256}")
        });
        Ok(self
            .written
            .iter()
            .map(ToString::to_string)
            .chain(captured)
            .chain(attached)
            .collect())
    }

    /// Refuses to call work done while a run failed, or one of the issue's checks was not run.
    pub fn require_checks(&self, issue: &Report, turn: Turn<'_>) -> Result<()> {
        if let Some(run) = self.captured.iter().find(|run| !run.succeeded) {
            return Err(Refusal::RunFailed {
                command: run.command.clone(),
                ending: run.ending.clone(),
                log: run.log.clone(),
            });
        }
        let ran: Vec<&str> = self.captured.iter().map(|run| &*run.command).collect();
        require_checks_among(issue, &ran, turn)
    }
}

pub fn require_checks_among(issue: &Report, commands: &[&str], turn: Turn<'_>) -> Result<()> {
    for check in &issue.checks {
        if !commands.contains(&turn.settings.command(check)?) {
            let roles = &turn.settings.roles;
            let can_hand_over = issue.status.is_active() && !turn.actor.is_main();
            let handover = can_hand_over
                .then(|| advice::assign(issue, &Role::MAIN, roles).by(&turn.actor.identity, roles));
            return Err(Refusal::CheckNotRun {
                id: issue.id.clone(),
                check: check.clone(),
                handover,
            });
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
        return Err(Refusal::NoEvidence {
            id: after.id.clone(),
        });
    }
    Ok(())
}
