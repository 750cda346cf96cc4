//! The result block that a worker ends with and a coordinator reads.

use crate::model::{Word, text::gist, words::words};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

words!(Outcome, "result status" { Pass = "PASS", Fail = "FAIL", Blocked = "BLOCKED" });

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
    /// Problems outside the worker's role, one title each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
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
    let is_key = key
        .bytes()
        .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        || key == "Status";
    is_key.then(|| {
        (
            key.to_ascii_uppercase(),
            value.trim_start_matches('*').trim(),
        )
    })
}

impl Verdict {
    /// The last block in an agent's output. A line such as `STATUS: PASS|FAIL` is the instructions
    /// echoed back, and starts none.
    pub fn parse(output: &str) -> Option<Self> {
        let status = |line: &str| {
            let (_, value) = entry(line).filter(|(key, _)| key == "STATUS")?;
            Outcome::read(value.trim_matches(['*', '`', '.', ' ']))
        };
        let lines: Vec<&str> = output.lines().collect();
        let (start, status) = lines
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, line)| Some((index, status(line)?)))?;
        let mut verdict = Self {
            status,
            report: String::new(),
            artifacts: vec![],
            summary: String::new(),
            need_human_decision: None,
            findings: vec![],
        };
        let is_given = |value: &&str| {
            !["", "no", "none", "n/a", "null", "-"].contains(&&*value.to_lowercase())
        };
        let mut in_summary = false;
        for line in &lines[start + 1..] {
            let (key, value) = entry(line).unwrap_or_default();
            match &*key {
                "REPORT" => verdict.report = value.into(),
                "ARTIFACTS" => {
                    verdict.artifacts = value
                        .split(',')
                        .map(str::trim)
                        .filter(is_given)
                        .map(Into::into)
                        .collect()
                }
                "SUMMARY" | "REASON" => verdict.summary = format!("{}\n{value}", verdict.summary),
                "NEED_HUMAN_DECISION" => {
                    verdict.need_human_decision = Some(value).filter(is_given).map(Into::into)
                }
                "FINDING" => verdict
                    .findings
                    .extend(Some(value).filter(is_given).map(Into::into)),
                _ => {
                    if in_summary && !line.starts_with("```") {
                        verdict.summary.extend(["\n", line]);
                    }
                    continue;
                }
            }
            in_summary = matches!(&*key, "SUMMARY" | "REASON");
        }
        verdict.summary = verdict.summary.trim().into();
        Some(verdict)
    }
}
