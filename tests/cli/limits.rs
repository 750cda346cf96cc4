//! Each stated limit, and input built to be slow, under a cap on memory and processor time.
#![cfg(target_os = "linux")]

use crate::support::*;

/// The exit status and the end of the output, with 512 MiB of data and a minute of a debug build.
fn capped(team: &Team, line: &str) -> String {
    team.sh(&format!(
        "ulimit -d 524288; ulimit -t 60; (code=0; teamctl {line} || code=$?; echo exit $code) 2>&1 | tail -c 600"
    ))
}

#[test]
fn endless_and_oversized_input_is_refused() {
    let team = Team::new();
    team.ok("report new a");
    let before = team.files();
    for (line, limit) in [
        ("report note a --text-file /dev/zero", "8 MiB"),
        ("report new --title-file - < /dev/zero", "8 MiB"),
        ("plan /dev/zero", "64 MiB"),
    ] {
        let output = capped(&team, line);
        assert!(
            output.contains(limit) && output.ends_with("exit 2\n"),
            "{output}"
        );
    }
    assert_eq!(
        (capped(&team, "hook < /dev/zero"), team.files()),
        ("exit 0\n".into(), before)
    );
    team.write("../plan.json", format!("[{}0]", "0,".repeat(10_000)));
    has(&capped(&team, "plan ../plan.json"), "the limit is 10000");
    team.write("../plan.json", "[".repeat(1 << 20));
    has(&capped(&team, "plan ../plan.json"), "exit 2");
    has(
        &capped(
            &team,
            &format!("report new b --scope '{}'", "{a,b}".repeat(150)),
        ),
        "256 alternatives",
    );
    team.sh("truncate -s 20G agent-reports/open/issue-huge.md agent-reports/QUEUE.md; mkfifo agent-reports/open/issue-pipe.md");
    ["8 MiB", "64 MiB", "issue-pipe.md", "exit 1"]
        .iter()
        .for_each(|part| has(&capped(&team, "validate"), part));
}

#[test]
fn front_matter_built_to_be_slow_is_a_finding() {
    let team = Team::new();
    let laughs: String = (1..30)
        .map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}, *k{0}]\n", n - 1))
        .collect();
    for (front, cause) in [
        (format!("k0: &k0 [x]\n{laughs}"), "aliases"),
        (
            format!("depends_on: {}\n", "[".repeat(200_000)),
            "not valid YAML",
        ),
        ("key: value\n".repeat(30_000), "256 KiB"),
        ("owner: x\n".repeat(25_000), "exit 1"),
        (
            (0..25_000).map(|n| format!("k{n}: 1\n")).collect(),
            "exit 1",
        ),
    ] {
        team.write(
            "agent-reports/open/issue-a.md",
            format!("---\nschema_version: 1\n{front}---\n# a\n"),
        );
        let output = capped(&team, "validate");
        assert!(
            output.contains(cause) && output.ends_with("exit 1\n"),
            "{output}"
        );
    }
}

#[test]
fn a_large_report_of_any_shape_can_be_written_and_read() {
    for (number, piece) in [
        "## h\n",
        "`",
        "&",
        "> ",
        "[a](",
        "- v1 2027-01-02T09:00:00Z Main Thread: noted\n",
    ]
    .iter()
    .enumerate()
    {
        let team = Team::new();
        team.write(
            "../text",
            piece.repeat(crate::support::rounds(100_000, 1_000_000) / piece.len()),
        );
        for line in [
            "report new a --body-file ../text",
            "report note a --text-file ../text",
            "brief a",
            "validate",
            "board --export ../board.html",
        ] {
            assert!(
                capped(&team, line).ends_with("exit 0\n"),
                "{line} with shape {number}"
            );
        }
    }
}

#[test]
fn control_characters_in_every_text_field_stay_text() {
    let team = Team::new();
    let odd = "a\u{1b}[2J\u{7}\u{8}\u{7f}\u{9b}\u{202e}\t|z";
    let script = "report new 'X' --slug a --body 'X' --accept 'X' --file 'X' --scope 'aX]' --check 'true \"X\"' --as test
        report claim a --anyway 'X' --as dev --thread '\u{202e}|'\nreport note a 'X'\nreport block a@3 --reason 'X' --ask 'X' --as dev --thread '\u{202e}|'
        resume\nreport list\nreport unblock a@4 --answer 'X' --as main\nbrief a\nreport list --format mermaid
        report resolve a@5 --result 'X' --evidence 'X' --cause 'X' --risk 'X' --changed 'X' --run-checks --as dev --thread '\u{202e}|'
        report verify a@6 --fail --evidence 'X' --as test\nreport assign a@7 --to pm --reason 'X' --as main\nreport drop a@8 --reason 'X' --as main
        seat set pm --notes 'X' --replaced-by 'X'\nseat list\nreport summary 'X' --body 'X'\nreport show a\nreport show a --json\nreport show 'z\u{202e}'\nvalidate --strict";
    for line in script.replace('X', odd).lines() {
        let ran = team.run(line.trim());
        assert!(ran.code == 0 || line.contains("show 'z"), "{line}: {ran:?}");
        assert!(
            !(ran.out + &ran.err)
                .contains(['\u{1b}', '\u{7}', '\u{8}', '\u{7f}', '\u{9b}', '\u{202e}']),
            "{line}"
        );
    }
    assert_eq!(
        [&team.report("a")["title"], &team.report("a")["dropped"]],
        [odd; 2]
    );
}

#[test]
fn a_forged_journal_reaches_nothing_outside_the_ledger() {
    let team = Team::new();
    team.sh("mkdir -p ../outside .teamctl/state; echo mine > ../outside/a.md; ln -s ../../outside agent-reports/link");
    for path in [
        "../outside/b.md",
        "agent-reports/link/b.md",
        "AGENTS.md",
        ".git/hooks/b.md",
    ] {
        team.write(".teamctl/state/staged-0", "forged");
        team.write(
            ".teamctl/state/journal.json",
            serde_json::json!([{ "from": null, "to": [path, 1] }]).to_string(),
        );
        let before = team.files();
        team.run("report list");
        team.run("seat set dev --notes n --dry-run");
        assert_eq!(
            (team.files(), team.sh("ls ../outside")),
            (before, "a.md\n".into()),
            "{path}"
        );
    }
}
