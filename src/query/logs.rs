//! What the logs of checks say. They can hold secrets, so none of this goes into a report.

use crate::{
    context::Context,
    format::{layout, record::Document, test_output},
    model::{Action, credentials::mask, text::gist},
    wording::{self, review as say},
    workflow::evidence,
};
use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

const TAIL_BYTES: u64 = 2_000;
const TAIL_LINES: usize = 20;
const CASES_NAMED: usize = 20;
const CASE_BYTES: usize = 160;
/// A longer line is read in pieces.
const LINE_BYTES: u64 = 64 << 10;

/// The last `bytes` of a file, or nothing if it cannot be read.
pub fn tail(path: &Path, bytes: u64) -> String {
    let read = || {
        let mut file = File::open(path)?;
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(
            file.metadata()?.len().saturating_sub(bytes),
        ))?;
        file.take(bytes).read_to_end(&mut tail).map(|_| tail)
    };
    String::from_utf8_lossy(&read().unwrap_or_default()).into_owned()
}

/// The last lines of a log, each quoted on a line of its own.
pub fn excerpt(context: &Context, log: &str) -> String {
    let tail = tail(&context.root().join(log), TAIL_BYTES);
    let tail = mask(&tail);
    let lines: Vec<&str> = tail.lines().collect();
    lines[lines.len().saturating_sub(TAIL_LINES)..]
        .iter()
        .map(|line| format!("\n  | {line}"))
        .collect()
}

/// The failing log that the latest finding names, if it has not been resolved since.
pub fn last_log_in(document: &Document) -> Option<String> {
    let verdicts = [Action::Rejected, Action::Reopened, Action::Resolved];
    let steps = document.steps_in_force();
    let finding = steps
        .iter()
        .rfind(|step| verdicts.contains(&step.action))
        .filter(|step| step.action != Action::Resolved)?;
    let folder = format!("{}/{}/", layout::RUNS, document.report().id);
    let log_in = |line: &str| {
        let (_, rest) = line.split_once(&folder)?;
        let (name, _) = rest.split_once(".log")?;
        (!name.contains(['/', '\\'])).then(|| format!("{folder}{name}.log"))
    };
    let lines = finding.text.lines();
    lines
        .filter(|line| !evidence::is_of_passing_run(line))
        .find_map(log_in)
}

/// For a retry's brief: the cases that failed in that log, and its end.
pub fn last_failure(context: &Context, document: &Document) -> Vec<String> {
    let is_here = |log: &String| {
        let metadata = context.root().join(log).symlink_metadata();
        metadata.is_ok_and(|it| it.is_file())
    };
    let Some(log) = last_log_in(document).filter(is_here) else {
        return vec![];
    };
    let mut lines = Vec::from_iter(failed_cases(&context.root().join(&log)));
    let end = Some(excerpt(context, &log)).filter(|end| !end.is_empty());
    lines.extend(end.map(|end| say::end_of_log(&log, end)));
    lines
}

fn failed_cases(log: &Path) -> Option<String> {
    let mut reader = BufReader::new(File::open(log).ok()?);
    let mut seen = std::collections::HashSet::new();
    let mut named = vec![];
    let mut line = vec![];
    while (&mut reader)
        .take(LINE_BYTES)
        .read_until(b'\n', &mut line)
        .ok()?
        > 0
    {
        if let Some(case) = test_output::failed_case(&String::from_utf8_lossy(&line))
            && seen.insert(case.clone())
            && named.len() < CASES_NAMED
        {
            named.push(gist(&mask(&case), CASE_BYTES));
        }
        line.clear();
    }
    let shown = named.join("\n  - ");
    (!named.is_empty()).then(|| match seen.len() - named.len() {
        0 => say::failed_cases(shown),
        more => say::failed_cases(wording::output::and_more(shown, more)),
    })
}
