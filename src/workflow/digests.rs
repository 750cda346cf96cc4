//! What an issue's checks stood for when they were set, so that a change of the settings shows.
//!
//! An entry of `check_digests` is `NAME=DIGEST`. The name is a check's `@name`, or `proof.tests`.

use crate::model::{Report, Settings};
use sha2::{Digest, Sha256};

const TESTS: &str = "proof.tests";
const DIGEST_BYTES: usize = 6;

/// The one way to give an issue its checks.
pub fn set_checks(issue: &mut Report, checks: Vec<String>, settings: &Settings) {
    issue.check_digests = names(&checks)
        .filter_map(|name| entry(name, settings))
        .collect();
    issue.checks = checks;
}

/// The names that these settings give another value than the issue recorded.
pub fn changed<'a>(issue: &'a Report, settings: &Settings) -> Vec<&'a str> {
    let recorded = &issue.check_digests;
    let has_changed = |name: &&str| {
        let is_its = |entry: &String| entry.rsplit_once('=').is_some_and(|it| it.0 == *name);
        let was_recorded = recorded.iter().any(is_its);
        match entry(name, settings) {
            Some(now) => (was_recorded || *name == TESTS) && !recorded.contains(&now),
            // A check that is no longer defined is refused where it is looked up.
            None => was_recorded && *name == TESTS,
        }
    };
    if recorded.is_empty() {
        return vec![];
    }
    names(&issue.checks).filter(has_changed).collect()
}

/// `None` for a check that is not defined, and for the default tests.
pub fn entry(name: &str, settings: &Settings) -> Option<String> {
    let value = match name {
        TESTS => settings.proof.tests.as_ref()?.join("\0"),
        check => settings.command(check).ok()?.into(),
    };
    let digest = Sha256::digest(value);
    let digits = digest[..DIGEST_BYTES].iter().map(|it| format!("{it:02x}"));
    Some(format!("{name}={}", digits.collect::<String>()))
}

fn names(checks: &[String]) -> impl Iterator<Item = &str> {
    let named = checks.iter().filter(|check| check.starts_with('@'));
    let tests = (!checks.is_empty()).then_some(TESTS);
    named.map(String::as_str).chain(tests)
}
