use super::*;

#[test]
fn a_verdict_on_a_criterion_is_read_leniently() {
    for (line, read) in [
        ("CRITERION 1: PASS it logs in", "1: PASS it logs in"),
        ("CRITERION_2: FAIL - no test", "2: FAIL no test"),
        ("CRITERION: 1 PASS", "1: PASS"),
        ("AC12: met, `a` ran", "12: PASS `a` ran"),
        ("- **Criterion 3:** **Not met**: slow", "3: FAIL slow"),
        ("1. Criterion #1 (is fast): passed", "1: PASS"),
        ("| AC 2 | unmet | slow |", "2: FAIL slow"),
        ("| AC 2 | met | fails safely |", "2: PASS fails safely"),
        ("CRITERION 1：通过，已运行", "1: PASS 已运行"),
        ("验收标准2：未满足", "2: FAIL"),
        ("CRITERION 1: PASS|FAIL what you saw", ""),
        ("CRITERION 1: passwords are hashed", ""),
        ("CRITERION 1: partly met", ""),
        ("CRITERION N: PASS", ""),
    ] {
        let answer = Answer::parse(line).map(|answer| answer.to_string());
        assert_eq!(answer.unwrap_or_default(), read, "{line}");
    }
}

#[test]
fn evidence_names_the_criterion_that_it_answers() {
    for (line, number) in [
        ("1: it logs in", Some(1)),
        ("- 2：已运行", Some(2)),
        ("AC3 met", Some(3)),
        ("10:30 it ran", None),
        ("1:", None),
        ("3 tests pass", None),
    ] {
        assert_eq!(Answer::number_in(line), number, "{line}");
    }
}

#[test]
fn a_finding_has_a_severity_and_a_place() {
    use Severity::*;
    for (text, severity, file, title) in [
        (
            "minor src/a.rs:3 bad name",
            Some(Minor),
            Some("src/a.rs"),
            "bad name",
        ),
        (
            "[MAJOR] `a.py:3-9` - `f` leaks",
            Some(Major),
            Some("a.py"),
            "`f` leaks",
        ),
        (
            "a:1, major, add a line",
            Some(Major),
            Some("a"),
            "add a line",
        ),
        ("**nit**: a typo", Some(Minor), None, "a typo"),
        (
            "次要：a.rs:3，命名不清",
            Some(Minor),
            Some("a.rs"),
            "命名不清",
        ),
        ("high: it leaks", Some(Major), None, "it leaks"),
        ("High memory use", None, None, "High memory use"),
        ("README.md is wrong", None, None, "README.md is wrong"),
    ] {
        let found = Finding::parse(text);
        let read = (found.severity, found.file(), &*found.title);
        assert_eq!(read, (severity, file, title), "{text}");
    }
}

#[test]
fn only_the_block_is_kept_and_failed_cases_count_wherever_they_stand() {
    let with_cases = "no\nFAILED_CASES: a\n- b";
    for (output, summary) in [
        ("STATUS: PASS\nSUMMARY: one\ntwo\n\nKEY=1", "one\ntwo"),
        ("```\nSTATUS: PASS\nSUMMARY: one\n```\nKEY=1", "one"),
        ("STATUS: PASS\n**SUMMARY:**\n\none\n\nKEY=1", "one"),
        (
            "STATUS: PASS\nSUMMARY: one\nFAILED_CASES: none\nKEY=1",
            "one",
        ),
        ("STATUS: FAIL\nFAILED_CASES: a\n- b\nREASON: no", with_cases),
        (
            "STATUS: FAIL\nREASON: no\n\nFAILED_CASES: a\n- b\n\nKEY=1",
            with_cases,
        ),
        (
            "SUMMARY: old\nFAILED_CASES: a\n- b\nSTATUS: FAIL\nREASON: no",
            with_cases,
        ),
    ] {
        assert_eq!(Verdict::parse(output).unwrap().summary, summary, "{output}");
    }
}

#[test]
fn verdicts_stand_on_either_side_of_the_status_but_not_in_echoed_instructions() {
    let output = "AC3: PASS\nSTATUS: PASS|FAIL\nAC1: PASS\nFINDING: chatter\nFINDING 1: minor a\n\
                  STATUS: PASS\nSUMMARY: fine\nAC2: FAIL\nFINDING: b";
    let verdict = Verdict::parse(output).unwrap();
    let answers: Vec<_> = verdict.answers.iter().map(ToString::to_string).collect();
    let findings: Vec<_> = verdict.findings.iter().map(ToString::to_string).collect();
    assert_eq!(answers, ["1: PASS", "2: FAIL"]);
    assert_eq!(findings, ["minor a", "b"]);
    assert_eq!(verdict.summary, "fine");
}
