//! A verdict on one acceptance criterion.

use regex::Regex;
use std::{fmt, sync::LazyLock};

const LABEL: &str = r"(?:(?:acceptance[ _])?criteri(?:on|a)|ac|(?:验收)?标准)[\s_:：#*`-]*";
const MARKUP: &str = r"[\s*_`>#|\[(+-]*";
const GAP: &str = r"[\s*_`:：.,，。|\[\]()（）=✅❌✓✗—–-]*";
const MET: &str = r"(?:pass(?:e[ds])?|met|satisfied)(?-u:\b)|已?通过|已?满足";
const UNMET: &str =
    r"(?:fail(?:ed|s)?|(?:not[ _-]|un)(?:met|satisfied|passed))(?-u:\b)|[不未](?:通过|满足)|失败";

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){source}")).expect("the pattern is valid")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// From 1, in the order of the issue's criteria.
    pub number: usize,
    pub is_met: bool,
    pub seen: String,
}

impl Answer {
    /// Reads `CRITERION 1: PASS what was seen`, and what models make of that.
    pub fn parse(line: &str) -> Option<Self> {
        static LINE: LazyLock<Regex> = LazyLock::new(|| {
            let start = format!(r"^{MARKUP}(?:[0-9]+[.)]{MARKUP})?{LABEL}([0-9]+)");
            let restated = r"(?:[\s*]*[(（][^()（）]*[)）])??";
            pattern(&format!("{start}{restated}{GAP}(?:({UNMET})|{MET})(.*)"))
        });
        static CHOICE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^\s*(?:[|/]|or)\s*fail(?-u:\b)"));
        let parts = LINE.captures(line)?;
        // `PASS|FAIL` is the instructions echoed back.
        if CHOICE.is_match(&parts[3]) {
            return None;
        }
        let is_gap = |c: char| c.is_whitespace() || "*:：,，.。|])—–-".contains(c);
        let seen = parts[3].strip_prefix('`').unwrap_or(&parts[3]);
        Some(Self {
            number: parts[1].parse().ok()?,
            is_met: parts.get(2).is_none(),
            seen: seen
                .trim_start_matches(is_gap)
                .trim_end_matches([' ', '*', '|'])
                .into(),
        })
    }

    /// The same for a line of evidence, such as `1: FAIL it subtracts`. Only capitals make that a verdict.
    pub fn in_evidence(line: &str) -> Option<Self> {
        let is_verdict = line.contains("FAIL") || line.contains("PASS");
        Self::parse(line)
            .or_else(|| Self::parse(&format!("CRITERION {line}")).filter(|_| is_verdict))
    }

    /// The criterion that a line of evidence speaks of, as `1: …` does.
    pub fn number_in(evidence: &str) -> Option<usize> {
        static START: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!(
                r"^{MARKUP}(?:{LABEL})?([0-9]+)[*`]*[:：](?:\s+\S|[^0-9\s])"
            ))
        });
        match START.captures(evidence) {
            Some(parts) => parts[1].parse().ok(),
            None => Self::parse(evidence).map(|answer| answer.number),
        }
    }
}

impl fmt::Display for Answer {
    /// As evidence.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_met { "PASS" } else { "FAIL" };
        f.write_str(format!("{}: {verdict} {}", self.number, self.seen).trim_end())
    }
}
