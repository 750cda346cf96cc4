//! The result block that a worker ends with and a coordinator reads.

mod answer;
mod finding;

pub use answer::Answer;
pub use finding::{Finding, Severity};

use crate::model::{Word, text::gist, words::words};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

words!(Outcome, "result status" { Pass = "PASS", Fail = "FAIL", Blocked = "BLOCKED" });

/// Starts the line of a summary that names the cases that failed.
pub const FAILED_CASES: &str = "FAILED_CASES:";
const SUMMARY_BYTES: usize = 400;
const ARTIFACTS_SHOWN: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Verdict {
    pub status: Outcome,
    pub report: String,
    pub artifacts: Vec<String>,
    /// The summary, or for `FAIL` and `BLOCKED` the reason.
    pub summary: String,
    pub need_human_decision: Option<String>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// A reviewer's, on the acceptance criteria.
    #[serde(skip)]
    pub answers: Vec<Answer>,
}

impl fmt::Display for Verdict {
    /// Each value is cut to its first line, so that none can add a key.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut artifacts: Vec<String> = self
            .artifacts
            .iter()
            .take(ARTIFACTS_SHOWN)
            .map(|path| gist(path, 200))
            .collect();
        if self.artifacts.len() > ARTIFACTS_SHOWN {
            artifacts.push(format!(
                "and {} more",
                self.artifacts.len() - ARTIFACTS_SHOWN
            ));
        }
        let artifacts = if artifacts.is_empty() {
            "none".into()
        } else {
            artifacts.join(", ")
        };
        write!(
            f,
            "STATUS: {}\nREPORT: {}\nARTIFACTS: {artifacts}\n",
            self.status, self.report
        )?;
        let summary = gist(&self.summary, SUMMARY_BYTES);
        let question = gist(
            self.need_human_decision.as_deref().unwrap_or("no"),
            SUMMARY_BYTES,
        );
        match self.status {
            Outcome::Pass | Outcome::Fail => write!(f, "SUMMARY: {summary}"),
            Outcome::Blocked => write!(f, "REASON: {summary}\nNEED_HUMAN_DECISION: {question}"),
        }
    }
}

/// A line's key and value, without the Markdown that models put around them.
fn entry(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let key = key.trim_matches(|c: char| c.is_whitespace() || "*`>#-".contains(c));
    // Models number their findings.
    let key = key.trim_end_matches(|c: char| c.is_ascii_digit() || " #".contains(c));
    let is_capitals = key
        .bytes()
        .all(|it| it.is_ascii_uppercase() || b"_ ".contains(&it));
    (is_capitals || ["Status", "Finding", "Failed cases"].contains(&key)).then(|| {
        let key = key.to_ascii_uppercase().replace(' ', "_");
        (key, value.trim_start_matches('*').trim())
    })
}

/// Whether a line can be part of a result block by its own shape.
pub fn is_entry(line: &str) -> bool {
    entry(line).is_some()
}

fn is_given(value: &&str) -> bool {
    !["", "no", "none", "n/a", "null", "-", "[]", "无"].contains(&&*value.to_lowercase())
}

/// The keys with their values. A summary or a list of cases goes on until a blank line.
fn entries(lines: &[&str]) -> Vec<(String, String)> {
    const RUN_ON: [&str; 3] = ["SUMMARY", "REASON", "FAILED_CASES"];
    const ONE_LINE: [&str; 4] = ["REPORT", "ARTIFACTS", "NEED_HUMAN_DECISION", "FINDING"];
    let mut entries: Vec<(String, String)> = vec![];
    let mut runs_on = false;
    for line in lines {
        let (key, value) = entry(line).unwrap_or_default();
        if RUN_ON.contains(&&*key) || ONE_LINE.contains(&&*key) {
            let is_empty_list = key == "FAILED_CASES" && !value.is_empty() && !is_given(&value);
            runs_on = RUN_ON.contains(&&*key) && !is_empty_list;
            entries.push((key, value.into()));
        } else if let Some((_, value)) = entries.last_mut().filter(|_| runs_on) {
            let is_break = line.trim().is_empty() || line.starts_with("```");
            if Answer::parse(line).is_some() || (is_break && !value.is_empty()) {
                runs_on = false;
            } else if !is_break {
                value.extend(["\n", line]);
            }
        }
    }
    entries
}

impl Verdict {
    /// The end of the summary, from the line that names the failed cases.
    pub fn failed_cases(&self) -> Option<&str> {
        self.summary
            .find(FAILED_CASES)
            .map(|at| &self.summary[at..])
    }

    /// The last block in an agent's output. A line such as `STATUS: PASS|FAIL` is the instructions
    /// echoed back, and starts none. Verdicts on criteria, failed cases and findings with a
    /// severity may also stand before the block.
    pub fn parse(output: &str) -> Option<Self> {
        let status_in = |line| Some(entry(line).filter(|(key, _)| key == "STATUS")?.1);
        let lines: Vec<&str> = output.lines().collect();
        let (start, status) = lines.iter().enumerate().rev().find_map(|(index, line)| {
            let word = status_in(line)?.trim_matches(['*', '`', '.', ' ']);
            Some((index, Outcome::read(word)?))
        })?;
        let earlier = lines[..start]
            .iter()
            .rposition(|it| status_in(it).is_some());
        let before = &lines[earlier.map_or(0, |index| index + 1)..start];
        let after = &lines[start + 1..];
        let answers = before
            .iter()
            .chain(after)
            .copied()
            .filter_map(Answer::parse);
        let mut verdict = Self {
            status,
            report: String::new(),
            artifacts: vec![],
            summary: String::new(),
            need_human_decision: None,
            findings: vec![],
            answers: answers.collect(),
        };
        let mut early = entries(before);
        early.retain(|(key, value)| {
            key == "FAILED_CASES" || (key == "FINDING" && Finding::parse(value).severity.is_some())
        });
        let (mut summary, mut cases) = (vec![], vec![]);
        for (key, value) in early.into_iter().chain(entries(after)) {
            let given = Some(value.trim()).filter(is_given);
            match &*key {
                "REPORT" => verdict.report = value,
                "ARTIFACTS" => {
                    let paths = value.split(',').map(str::trim).filter(is_given);
                    verdict.artifacts = paths.map(Into::into).collect();
                }
                "NEED_HUMAN_DECISION" => verdict.need_human_decision = given.map(Into::into),
                "FINDING" => verdict.findings.extend(given.map(Finding::parse)),
                "FAILED_CASES" => cases.extend(given.map(|it| format!("{FAILED_CASES} {it}"))),
                _ => summary.push(value),
            }
        }
        verdict.summary = [summary, cases].concat().join("\n").trim().into();
        Some(verdict)
    }
}

#[cfg(test)]
mod tests;
