//! Having a reviewer judge the work, and filing what agents find.

use super::{Job, OrSetback, Setback, text};
use crate::{
    commands::{Request, new::New},
    context::Context,
    format::verdict::{Answer, Finding, Outcome, Severity, Verdict},
    model::{Line, Priority, Report, Text, agent::Agent, proof::Grade, text::gist},
    query::review,
    wording::{self, runner as say},
};

const FINDINGS_FILED: usize = 10;
const TITLE_BYTES: usize = 200;
/// A reviewer that skips a criterion is asked once more.
const ASKS: usize = 2;

pub(super) enum Review {
    /// With its evidence.
    Passed(Vec<Text>),
    /// Why a person must judge. A reviewer's own trouble is no fault of the worker's.
    Undecided(String),
}

impl Job<'_> {
    /// Work that the reviewer fails is a setback.
    pub(super) fn review(
        &self,
        reviewer: &Agent,
        issue: &Report,
        grade: Option<Grade>,
    ) -> OrSetback<Review> {
        let criteria = review::criteria(&self.read()?).len();
        let work = issue.recorded_work();
        let mut addition = work.map_or(String::new(), |it| say::see_the_work(it.base, it.tip));
        if grade != issue.proof {
            let now = grade.map_or_else(say::has_no_grade, Grade::explained);
            addition += &wording::review::regraded(now);
        }
        let mut answers: Vec<Answer> = vec![];
        let mut missing = String::new();
        for _ in 0..ASKS {
            let verdict = match self.ask(&self.task.judge, reviewer, &addition) {
                Ok(verdict) if verdict.status != Outcome::Blocked => verdict,
                Ok(Verdict { summary: why, .. })
                | Err(Setback::Failed(why) | Setback::Blocked(why, _)) => {
                    return Ok(Review::Undecided(gist(&why, 200)));
                }
                Err(stopped) => return Err(stopped),
            };
            answers.retain(|old| verdict.answers.iter().all(|new| new.number != old.number));
            answers.extend(verdict.answers.iter().cloned());
            answers.sort_by_key(|answer| answer.number);
            let skipped = review::skipped(criteria, answers.iter().map(|answer| answer.number));
            if let Some(objection) = objection(&verdict, &answers, &skipped) {
                return Err(Setback::Failed(objection));
            }
            // Only a pass on each criterion outweighs the word FAIL, and never for changed tests.
            if verdict.status == Outcome::Fail
                && (criteria == 0 || grade == Some(Grade::TestsChanged))
            {
                return Ok(Review::Undecided(
                    self.run.reader.speak(wording::proof::fails_on_remarks),
                ));
            }
            if skipped.is_empty() {
                let evidence = [say::review(&verdict.summary)].into_iter();
                let evidence = evidence.chain(answers.iter().map(ToString::to_string));
                return Ok(Review::Passed(evidence.map(|line| text(&line)).collect()));
            }
            missing = review::numbers(&skipped);
            addition += &wording::review::answer_these(&missing);
        }
        let why = || wording::review::reviewer_skipped(missing);
        Ok(Review::Undecided(self.run.reader.speak(why)))
    }

    /// Files each as an issue, but for a reviewer's major ones, which go to the worker.
    pub(super) fn file_findings(&self, context: &Context, findings: &[Finding]) {
        let is_reviewer = *context.actor.role() == self.task.judge;
        findings
            .iter()
            .filter(|finding| !(is_reviewer && is_major(finding)))
            .take(FINDINGS_FILED)
            .for_each(|finding| self.file(context, finding));
    }

    fn file(&self, context: &Context, finding: &Finding) {
        let says_more = finding.title.len() > TITLE_BYTES || finding.place.is_some();
        let files = finding.file().and_then(|file| Line::new(file).ok());
        let new = |title: Line| New {
            found_in: Some(self.handle.clone()),
            body: says_more.then(|| text(&finding.to_string())),
            priority: is_minor(finding).then_some(Priority::Low),
            files: files.into_iter().collect(),
            ..New::titled(title)
        };
        // A finding that is already filed is refused as a twin, which is as it should be.
        let title = Line::new(gist(&finding.title, TITLE_BYTES));
        if let Ok(filed) = title.and_then(|title| new(title).run(context)) {
            self.tell(|| say::filed(&filed.report.id));
        }
    }
}

fn is_major(finding: &Finding) -> bool {
    finding.severity == Some(Severity::Major)
}

fn is_minor(finding: &Finding) -> bool {
    finding.severity == Some(Severity::Minor)
}

/// What the worker is told, if the review fails the work. The gravest comes first.
fn objection(verdict: &Verdict, answers: &[Answer], skipped: &[usize]) -> Option<String> {
    let (met, unmet): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer.is_met);
    let major = verdict.findings.iter().filter(|finding| is_major(finding));
    let mut lines: Vec<String> = unmet.iter().map(wording::review::criterion).collect();
    lines.extend(major.map(ToString::to_string));
    let has_only_remarks = !verdict.findings.is_empty()
        && verdict.findings.iter().all(is_minor)
        && skipped.is_empty()
        && verdict.failed_cases().is_none();
    if lines.is_empty() && (verdict.status == Outcome::Pass || has_only_remarks) {
        return None;
    }
    lines.push(verdict.summary.clone());
    lines.extend(met.iter().map(wording::review::criterion));
    lines.retain(|line| !line.is_empty());
    Some(lines.join("\n"))
}
