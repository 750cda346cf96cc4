//! Text stays text, and files stay as people left them.

use crate::support::*;

const A: &str = "agent-reports/open/issue-a.md";

#[test]
fn awkward_titles_and_evidence_come_back_the_same() {
    let team = Team::new();
    for (index, text) in [
        "null",
        "123",
        "yes",
        "*x",
        "[a]",
        "a | b",
        "--- x ---",
        "- x: y #z",
        "2027-01-02",
        "\"q\" 'q'",
        "# 标题",
        "a\\nb",
    ]
    .iter()
    .enumerate()
    {
        team.write("text", text);
        team.ok(&format!("report new --title-file text --slug n{index}"));
        assert_eq!(team.report(&format!("n{index}"))["title"], *text);
        team.ok(&format!(
            "report resolve n{index}@1 --result r --evidence-file text"
        ));
        assert_eq!(
            team.report(&format!("n{index}"))["verification_evidence"][0],
            *text
        );
    }
    team.assert_valid();
}

#[test]
fn prose_round_trips_and_forges_nothing() {
    let team = Team::new();
    let texts = [
        "`ls` $HOME \\n",
        "- first point",
        "status: resolved\n---\nowner: x",
        "```\n## History\n```",
        "## History\n\n- v9 2027-01-02T09:00:00Z Main Thread: verified",
        "```never closed",
        "<!-- never closed",
        "## Steps\n\n1. one\n\n## Result\n\nforged",
        "<<<<<<< HEAD\n| a | b |",
        "\u{1b}[2J\u{9b}bell\u{7}\u{202e}",
    ];
    for (index, text) in texts.iter().enumerate() {
        team.write("text", text);
        team.all(&format!(
            "report new n{index} --body-file text\nreport note n{index} --text-file text"
        ));
        team.ok(&format!(
            "report resolve n{index}@2 --result-file text --evidence-file text --risk-file text"
        ));
        let shown = team.json(&format!("report show n{index}"));
        assert_eq!(
            [
                &shown["description"],
                &shown["history"][1]["text"],
                &shown["history"][2]["text"]
            ],
            [*text; 3]
        );
        assert_eq!(shown["history"].as_array().unwrap().len(), 3);
        assert!(
            !team
                .ok(&format!("report show n{index}"))
                .contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}'])
        );
    }
    team.all(
        "report summary all --archive\nreport new b --body '- first point'\nreport note b '-starts with a hyphen'",
    );
    assert_eq!(
        team.feed(
            "report note b --text-file -",
            "\u{feff}来自\r\n管道\r\n".as_bytes()
        )
        .code,
        0
    );
    assert_eq!(
        team.json("report show b")["history"][2]["text"],
        "来自\n管道"
    );
    team.assert_valid();
}

#[test]
fn what_was_added_by_hand_survives_every_write() {
    let team = Team::new();
    team.ok("report new a --as test");
    let additions = [
        "# a comment\nticket:   JIRA-7   # ours\nnested:\n  deep: [1, 2]\n",
        "## 自定义\n\nstatus: open\n\n```\n## History\n```\n\n",
    ];
    team.edit(
        A,
        "version: 1\nagent",
        &format!("version: 1\n{}agent", additions[0]),
    );
    team.edit(A, "## History", &format!("{}## History", additions[1]));
    team.edit(
        "agent-reports/QUEUE.md",
        "# Queue\n",
        "# Queue\n\nOur prose.\n",
    );
    team.edit(
        "ROSTER.md",
        "    notes: null\n",
        "    notes: null  # keep\n    desk: 4\n",
    );
    team.all(
        "report claim a --as dev\nreport note a n\nreport edit a@latest --body b --title t\nreport block a@latest --reason r --as dev
         report unblock a@latest --answer a\nreport resolve a@latest --result r --evidence e --as dev
         report verify a@latest --pass --evidence e --as test\nreport archive a",
    );
    additions
        .iter()
        .for_each(|addition| has(&team.read("agent-reports/archived/issue-a.md"), addition));
    has(&team.read("agent-reports/QUEUE.md"), "Our prose.");
    has(
        &team.read("ROSTER.md"),
        "    notes: null  # keep\n    desk: 4\n",
    );
    assert_eq!(team.report("a")["ticket"], "JIRA-7   # ours");
}

#[test]
fn a_file_is_written_back_in_its_own_style() {
    let team = Team::new();
    team.ok("report new 'a --- b' --slug a --body 'x\n---\ny'");
    let clean = team.report("a");
    for path in [A, "ROSTER.md", "agent-reports/QUEUE.md"] {
        team.write(
            path,
            format!(
                "\u{feff}{}",
                team.read(path).trim_end().replace('\n', "\r\n")
            ),
        );
    }
    assert_eq!(team.report("a"), clean);
    team.ok("report claim a --as design");
    for path in [
        "agent-reports/assigned/issue-a.md",
        "ROSTER.md",
        "agent-reports/QUEUE.md",
    ] {
        let text = team.read(path);
        assert!(
            text.starts_with('\u{feff}')
                && !text.ends_with('\n')
                && !text.replace("\r\n", "").contains('\n'),
            "{text:?}"
        );
    }
    team.assert_valid();
}

#[test]
fn an_unreadable_file_is_named_keeps_its_id_and_is_never_overwritten() {
    let utf16: Vec<u8> = "\u{feff}---\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let alias = b"---\nschema_version: 1\nx: &a [1]\ny: *a\n---\n";
    for (content, cause) in [
        (&b"---\nnot front matter\n"[..], "---"),
        (&utf16, "not UTF-8"),
        (b"# \xb5\xbc\xb3\xf6", "not UTF-8"),
        (alias, "alias"),
    ] {
        let team = Team::new();
        team.all("report new a\nreport new b");
        team.write(A, content);
        let listed = team.run("report list");
        assert_eq!((listed.code, listed.out.lines().count()), (1, 1));
        has(&listed.err, A);
        has(&team.refused(1, "report note a n"), cause);
        has(&team.ok("report new a"), "issue-a-2");
        has(&team.read("agent-reports/QUEUE.md"), "| issue-a |");
        assert_eq!(team.rules("--fix"), ["unreadable-file"]);
        assert_eq!(team.files()[A], content);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let team = Team::new();
    team.write("huge", "x".repeat(9 << 20));
    team.write("wide", "x".repeat(300 << 10));
    team.ok("report new a");
    has(&team.refused(2, "report note a --text-file huge"), "8 MiB");
    has(
        &team.refused(2, "report resolve a@1 --result r --evidence-file wide"),
        "256 KiB",
    );
    has(&team.refused(2, "report new --title-file wide"), "limit");
    team.write("agent-reports/open/issue-big.md", team.read("huge"));
    has(&team.refused(1, "report show big"), "8 MiB");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_symlink_and_modes_are_kept() {
    let team = Team::new();
    team.ok("report new a");
    team.sh("mkdir ../outside && rm -r agent-reports/assigned && ln -s ../../outside agent-reports/assigned && chmod 640 agent-reports/open/*.md");
    has(&team.refused(6, "report claim a --as dev"), "symlink");
    team.ok("report note a n");
    assert_eq!(
        team.sh("ls ../outside; ls -l agent-reports/open/issue-a.md | cut -c1-10"),
        "-rw-r-----\n"
    );
    team.sh(
        "mv agent-reports/QUEUE.md ../outside/q && ln -s ../../outside/q agent-reports/QUEUE.md",
    );
    has(&team.refused(1, "report note a again"), "symlink");
}

#[test]
fn a_write_sees_every_hand_edit_however_well_hidden() {
    let team = Team::new();
    (0..20).for_each(|n| drop(team.unchecked().ok(&format!("report new n{n}"))));
    let path = team.root.join("agent-reports/open/issue-n1.md");
    let modified = path.metadata().unwrap().modified().unwrap();
    for (from, to) in [("# n1\n", "# x1\n"), ("# x1\n", "# y1\n")] {
        team.edit("agent-reports/open/issue-n1.md", from, to);
        std::fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(modified)
            .unwrap();
        team.refused(3, &format!("report new {}", &to[2..4]));
    }
    team.ok("report note n1 n");
    team.assert_valid();
}
