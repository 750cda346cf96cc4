//! The failed cases that test runners name in their output.

use regex::Regex;
use std::sync::LazyLock;

const PATTERNS: [&str; 9] = [
    // pytest's summary, and its verbose lines
    r"^(?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - .*)?$",
    r"^(\S+::.+?) (?:FAILED|ERROR)(?: +\[ *[0-9]+%\])?$",
    // unittest
    r"^(?:FAIL|ERROR): (\S+ \(\S+\).*)$",
    // TAP, where a directive marks a failure that is expected
    r"^not ok [0-9]+(?: -)? ((?:[^#\\]|\\.)+)$",
    // node --test, and jest's list and headings
    r"^✖ (.+) \([0-9.]+m?s\)$",
    r"^✕ (.+?)(?: \([0-9.]+ ?m?s\))?$",
    r"^● (.+)$",
    // cargo test
    r"^test (.+) \.\.\. FAILED$",
    r"^---- (.+) stdout ----$",
];

/// The case that this line says has failed.
pub fn failed_case(line: &str) -> Option<String> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| compile(r"\x1b\[[0-9;]*m"));
    static FAILURE: LazyLock<Regex> = LazyLock::new(|| compile(&PATTERNS.join("|")));
    let line = COLOUR.replace_all(line, "");
    let parts = FAILURE.captures(line.trim())?;
    let name = parts.iter().skip(1).flatten().next()?.as_str();
    // Under this heading jest prints what a test logged.
    (name != "Console").then(|| name.into())
}

fn compile(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_runners_failures_are_named() {
        for (line, case) in [
            (
                "FAILED t/a.py::test_x[1 2] - assert 1 == 2",
                "t/a.py::test_x[1 2]",
            ),
            ("t/a.py::T::test_x FAILED   [ 50%]", "t/a.py::T::test_x"),
            ("ERROR t/a.py", "t/a.py"),
            ("FAIL: test_x (a.T.test_x)", "test_x (a.T.test_x)"),
            ("    not ok 2 - adds up", "adds up"),
            ("\x1b[31m✖ adds up \x1b[90m(1.2ms)\x1b[39m", "adds up"),
            ("    ✕ adds up (3 ms)", "adds up"),
            ("  ● sum › adds up", "sum › adds up"),
            ("test a::b ... FAILED", "a::b"),
            ("---- a::b stdout ----", "a::b"),
            ("not ok 3 - later # TODO", ""),
            ("✖ failing tests:", ""),
            ("  ● Console", ""),
            ("FAILED (failures=1)", ""),
            ("test result: FAILED. 1 passed", ""),
        ] {
            assert_eq!(super::failed_case(line).unwrap_or_default(), case, "{line}");
        }
    }
}
