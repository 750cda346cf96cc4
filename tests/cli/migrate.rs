//! Older formats: readable before `migrate`, and whole after it.

use crate::support::*;

const EARLY: &str = "20260710-1905-development-issue-loop";
const PLAIN: &str = "20260701-0800-test-solution-旧";
const BODY: &str = "\n# 登录循环\n\n## History\n\nby hand\n\n## 备注\n\nno final newline";

fn old_ledger() -> Team {
    let team = Team::new();
    team.all("report new current\nreport resolve current@1 --result r --evidence e");
    let front = format!(
        "---\nstatus: assigned\nreport_type: issue\nowner: development-agent\ncreated_by: user\ncreated_at: 2026-07-10 19:05\n\
         # a comment\nverification_status: partial\nsolution_report: agent-reports/{PLAIN}.md\nticket: 7\n---\n"
    );
    team.write(&format!("agent-reports/assigned/{EARLY}.md"), front + BODY);
    team.write(
        &format!("agent-reports/{PLAIN}.md"),
        "\u{feff}Only text\r\n```\r\nnever closed\r\n",
    );
    team.write("agent-reports/_templates/issue.md", "# 问题标题\n");
    team.write(
        "agent-reports/QUEUE.md",
        "# Our queue\n\n- the loop is urgent\n",
    );
    team.edit(
        "agent-reports/resolved/issue-current.md",
        "depends_on: []",
        &format!("depends_on:\n  - {EARLY}\nrelated_issue: {EARLY}"),
    );
    team.edit(
        "agent-reports/resolved/solution-current.md",
        "status: passed",
        "status: failed",
    );
    team
}

#[test]
fn older_files_are_readable_but_not_writable() {
    let team = old_ledger();
    assert_eq!(team.report(EARLY)["owner"], "Development Agent");
    assert_eq!(team.ids("report list --all").len(), 4);
    has(
        &team.refused(4, &format!("report note {EARLY} n")),
        "teamctl migrate",
    );
}

#[test]
fn migrate_invents_nothing_and_loses_nothing() {
    let team = old_ledger();
    has(&team.refused(2, "migrate"), "--timezone");
    team.refused(2, "migrate --timezone Mars/Olympus");
    let before = team.files();
    has(
        &team.ok("migrate --timezone Asia/Shanghai --dry-run"),
        "+schema_version: 1",
    );
    assert_eq!(team.files(), before);

    let output = team.ok("migrate --timezone Asia/Shanghai");
    has(
        &output,
        "review issue-20260710-1905-development-loop: verification was `partial`",
    );
    has(
        &output,
        "review solution-current: verification was `failed`",
    );
    let (issue, plain, current) = (
        team.report(EARLY),
        team.report(PLAIN),
        team.report("current"),
    );
    assert_eq!(
        [
            &issue["created_at"],
            &issue["created_by"],
            &issue["verification_status"]
        ],
        ["2026-07-10T11:05:00Z", "Main Thread", "not_started"]
    );
    assert_eq!(
        [&plain["status"], &plain["verification_status"]],
        ["archived", "not_applicable"]
    );
    assert_eq!(
        [
            &issue["solution_report"],
            &current["depends_on"][0],
            &current["related_issue"]
        ],
        [
            &plain["report_id"],
            &issue["report_id"],
            &issue["report_id"]
        ]
    );
    let text = team.read(issue["path"].as_str().unwrap());
    [
        BODY,
        "created_by: user",
        "2026-07-10 19:05",
        "# a comment",
        "verification_status: partial",
        "\nticket: 7\n",
    ]
    .iter()
    .for_each(|kept| has(&text, kept));
    has(
        &team.read(plain["path"].as_str().unwrap()),
        "Only text\r\n```\r\nnever closed\r\n",
    );
    has(
        &team.ok("report show integration-summary-before-migration"),
        "- the loop is urgent",
    );
    assert!(
        team.exists(".teamctl/legacy/_templates/issue.md") && !team.exists(".teamctl/templates")
    );
    team.assert_valid();
    protocol::assert_sound(&team);

    let migrated = team.files();
    has(&team.ok("migrate"), "nothing to migrate");
    assert_eq!(team.files(), migrated);
    team.ok(&format!("report claim {EARLY} --as dev"));
}

#[test]
fn the_zone_comes_from_git_history() {
    let team = old_ledger();
    team.sh("git init -q; git add -A; git commit -qm old --date 2026-07-11T08:00:00-05:00");
    team.ok("migrate");
    assert_eq!(team.report(EARLY)["created_at"], "2026-07-11T00:05:00Z");
    team.ok("validate --since HEAD");
}

#[test]
fn an_older_file_in_an_active_folder_stays_an_active_issue_with_its_title() {
    let team = Team::new();
    team.write("agent-reports/open/summary-page-blank.md", "# Blank\n");
    team.write(
        "agent-reports/open/issue-named.md",
        "---\nreport_id: issue-named\ntitle: From a key\n---\nText\n",
    );
    team.write("agent-reports/resolved/solution-orphan.md", "# Orphan\n");
    team.all("migrate\nreport summary Round --archive");
    assert_eq!(
        team.ids("report list"),
        ["issue-named", "issue-summary-page-blank"]
    );
    assert_eq!(team.report("named")["title"], "From a key");
    team.assert_valid();
}

const QUEUE: &str = "agent-reports/QUEUE.md";
const KEPT_QUEUE: &str = "agent-reports/archived/integration-summary-before-migration.md";

/// Writes a file with early front matter, titled with its own path.
fn write_early(team: &Team, path: &str, front: &str) {
    team.write(
        &format!("agent-reports/{path}.md"),
        format!("---\n{front}\n---\n# {path}\n"),
    );
}

/// Migrates, expects a valid ledger that a second run leaves alone, and gives the first run's output.
#[track_caller]
fn migrate(team: &Team) -> String {
    let output = team.ok("migrate --timezone UTC");
    team.assert_valid();
    protocol::assert_sound(team);
    let migrated = team.files();
    assert_eq!(team.ok("migrate").trim(), "nothing to migrate");
    assert_eq!(team.files(), migrated);
    output
}

#[test]
fn the_whole_old_queue_is_kept_and_its_rows_fill_in_priorities() {
    let queue = "# Ours\n\nAsk before reordering.\n\n\
                 | report_id | note | Priority | report |\n|---|---|---|---|\n\
                 | unstated | see the pager log | P0 | - |\n\
                 | `unreadable` | | low | - |\n\
                 | stated | | low | - |\n\
                 | twin | | **high** | [twin](open/b/twin.md) |\n\
                 | no-file | renew the certificate | high | - |\n\nBelow the table.\n";
    for queue in [queue.to_owned(), queue.replace('\n', "\r\n")] {
        let team = Team::new();
        team.write(QUEUE, &queue);
        team.write("agent-reports/open/unstated.md", "# Unstated\n");
        write_early(&team, "open/unreadable", "priority: soonish");
        write_early(&team, "open/stated", "priority: high");
        write_early(&team, "open/a/twin", "status: open");
        write_early(&team, "open/b/twin", "status: open");
        let output = migrate(&team);
        has(
            &output,
            "the old queue is kept whole in integration-summary-before-migration",
        );
        has(
            &output,
            "priority was `soonish`, which cannot be read, so it is low, as in its queue row",
        );
        has(&team.read(KEPT_QUEUE), &queue);
        for gone in ["Ours", "pager", "no-file", "Below"] {
            lacks(&team.read(QUEUE), gone);
        }
        let priorities = [
            ("unstated", "critical"),
            ("unreadable", "low"),
            ("stated", "high"),
            ("twin", "medium"),
            ("twin-2", "high"),
        ];
        for (id, priority) in priorities {
            assert_eq!(team.report(id)["priority"], priority, "{id}");
        }
    }
}

#[test]
fn mending_alone_keeps_the_old_queue_and_an_unreadable_file_keeps_its_row() {
    let team = Team::new();
    team.all("report new mended\nreport new broken");
    team.edit(
        "agent-reports/open/issue-mended.md",
        "priority: medium",
        "priority: P1",
    );
    team.edit(
        "agent-reports/open/issue-broken.md",
        "priority: medium",
        "priority medium",
    );
    team.edit(QUEUE, "| mended |", "| mended, says support |");
    let queue = team.read(QUEUE);
    team.ok("migrate");
    has(&team.read(KEPT_QUEUE), &queue);
    has(&team.read(QUEUE), "| issue-broken |");
    lacks(&team.read(QUEUE), "says support");
}

#[test]
fn a_row_with_no_id_is_kept() {
    let team = Team::new();
    let queue = "| report_id | summary |\n|---|---|\n| - | renew the certificate |\n";
    team.write(QUEUE, queue);
    team.write("agent-reports/open/old.md", "# Old\n");
    migrate(&team);
    has(&team.read(KEPT_QUEUE), queue);
}

#[test]
fn an_empty_queue_is_not_said_to_be_kept() {
    let team = Team::new();
    team.write("agent-reports/issue-old.md", "# Old\n");
    lacks(&migrate(&team), "queue");
}

#[test]
fn older_priorities_are_read_as_people_write_them() {
    let priorities = [
        ("p0", "critical"),
        ("Urgent", "critical"),
        ("BLOCKER", "critical"),
        ("紧急", "critical"),
        ("P1 - high", "high"),
        ("major", "high"),
        ("高优先级", "high"),
        ("P2", "medium"),
        ("中", "medium"),
        ("not urgent", "medium"),
        ("P10", "medium"),
        ("P3", "low"),
        ("P4 (some day)", "low"),
        ("trivial", "low"),
        ("低", "low"),
    ];
    let team = Team::new();
    // The names sort against the priorities, so that only a priority that was read puts the list in order.
    let id = |index: usize| format!("issue-{}", 99 - index);
    for (index, (written, _)) in priorities.iter().enumerate() {
        write_early(
            &team,
            &format!("open/{}", id(index)),
            &format!("priority: {written}"),
        );
    }
    let listed = team.ids("report list");
    let output = migrate(&team);
    assert_eq!(team.ids("report list"), listed);
    for (index, (written, priority)) in priorities.into_iter().enumerate() {
        assert_eq!(team.report(&id(index))["priority"], priority, "{written}");
        has(
            &team.read(&format!("agent-reports/open/{}.md", id(index))),
            &format!("priority: {written}"),
        );
    }
    assert_eq!(output.matches("review ").count(), 2, "{output}");
    has(&output, "priority was `not urgent`, which cannot be read");
}

#[test]
fn a_schema_1_priority_is_a_bad_value_until_it_is_mended() {
    for (written, priority) in [
        ("urgent", "critical"),
        ("normal", "medium"),
        ("whenever", "medium"),
    ] {
        let team = Team::new();
        let path = "agent-reports/open/issue-a.md";
        team.ok("report new a");
        team.edit(path, "priority: medium", &format!("priority: {written}"));
        assert_eq!(team.rules(""), ["bad-value"]);
        let output = migrate(&team);
        assert_eq!(
            output.contains("review issue-a"),
            written == "whenever",
            "{output}"
        );
        assert_eq!(team.report("a")["priority"], priority);
        has(&team.read(path), &format!("priority was `{written}`"));
    }
}

#[test]
fn files_with_one_name_get_their_own_ids_and_links_tell_them_apart() {
    let team = Team::new();
    for path in ["open/login", "resolved/login", "resolved/2025/login"] {
        write_early(&team, path, "priority: low");
    }
    let links = [
        ("agent-reports/resolved/login.md", "resolved/login"),
        ("../resolved/login.md", "resolved/login"),
        ("resolved\\2025\\login.md", "resolved/2025/login"),
        ("2025/login", "resolved/2025/login"),
        ("./login.md", "open/login"),
        ("login", "open/login"),
        ("assigned/login.md", "open/login"),
    ];
    for (index, (link, _)) in links.iter().enumerate() {
        let front = format!("depends_on:\n  - {link}\nfound_in: {link}\nrelated_issue: {link}");
        write_early(&team, &format!("open/issue-{index}"), &front);
    }
    let output = migrate(&team);
    assert_eq!(team.report("issue-login")["title"], "open/login");
    for (index, (link, title)) in links.into_iter().enumerate() {
        let report = team.report(&format!("issue-{index}"));
        let target = &report["depends_on"][0];
        assert_eq!(
            team.report(target.as_str().unwrap())["title"],
            title,
            "{link}"
        );
        assert_eq!(
            [&report["found_in"], &report["related_issue"]],
            [target, target]
        );
        let is_named = output.contains(&format!(
            "review issue-{index}: `{link}` in depends_on is ambiguous"
        ));
        assert_eq!(
            is_named,
            ["login", "assigned/login.md"].contains(&link),
            "{output}"
        );
    }
}

#[test]
fn a_schema_1_report_keeps_its_id_from_an_older_namesake() {
    let team = Team::new();
    team.all("report new a\nreport new by-path\nreport new by-id");
    write_early(&team, "resolved/issue-a", "priority: low");
    write_early(&team, "open/issue-a-2", "priority: low");
    let by_path = "depends_on:\n  - agent-reports/resolved/issue-a.md";
    team.edit(
        "agent-reports/open/issue-by-path.md",
        "depends_on: []",
        by_path,
    );
    team.edit(
        "agent-reports/open/issue-by-id.md",
        "depends_on: []",
        "depends_on:\n  - issue-a",
    );
    has(
        &migrate(&team),
        "review issue-by-id: `issue-a` in depends_on is ambiguous",
    );
    assert_eq!(team.report("a")["title"], "a");
    assert_eq!(team.report("a-3")["title"], "resolved/issue-a");
    assert_eq!(team.report("by-path")["depends_on"][0], "issue-a-3");
    assert_eq!(team.report("by-id")["version"], 1);

    team.write(
        "agent-reports/open/copies/issue-a.md",
        team.read("agent-reports/open/issue-a.md"),
    );
    has(&team.refused(3, "migrate"), "same id");
}

#[test]
fn namesakes_in_each_others_folders_both_survive() {
    let team = Team::new();
    team.ok("report new b");
    team.sh(
        "mkdir -p agent-reports/resolved; mv agent-reports/open/issue-b.md agent-reports/resolved/",
    );
    write_early(&team, "open/issue-b", "status: open");
    write_early(&team, "open/issue-a", "status: resolved");
    write_early(&team, "resolved/issue-a", "status: open");
    migrate(&team);
    has(
        &team.read("agent-reports/open/issue-a.md"),
        "# resolved/issue-a",
    );
    has(
        &team.read("agent-reports/resolved/issue-a-2.md"),
        "# open/issue-a",
    );
    assert_eq!(
        [&team.report("b")["title"], &team.report("b-2")["title"]],
        ["b", "open/issue-b"]
    );
}

#[test]
fn namesakes_take_their_times_from_their_own_commits() {
    let team = Team::new();
    write_early(&team, "resolved/login", "priority: low");
    team.sh("git init -q; git add -A; git commit -qm one --date 2025-01-01T00:00:00Z");
    write_early(&team, "open/login", "priority: low");
    team.sh("git add -A; git commit -qm two --date 2026-01-01T00:00:00Z");
    migrate(&team);
    assert_eq!(
        team.report("issue-login")["created_at"],
        "2026-01-01T00:00:00Z"
    );
    assert_eq!(
        team.report("issue-login-2")["created_at"],
        "2025-01-01T00:00:00Z"
    );
    team.ok("validate --since HEAD");
}

#[test]
fn a_closed_issue_whose_verification_did_not_pass_waits_for_main_thread() {
    let cases = [
        ("resolved", "owner: dev\nverification_status: failed"),
        ("resolved", "verification_status: pending"),
        (
            "resolved",
            "owner: nobody\nverification_status: in progress\nverified_by: test",
        ),
        ("archived", "owner: dev\nverification_status: not_started"),
        (
            "archived",
            "verification_status: passed\nverification_status: failed",
        ),
    ];
    for (folder, front) in cases {
        for verdict in ["pass", "fail"] {
            let team = Team::new();
            write_early(&team, &format!("{folder}/issue-fix"), front);
            write_early(&team, "open/issue-next", "depends_on: [issue-fix]");
            has(&migrate(&team), "waits for Main Thread");
            assert_eq!(
                team.ids("report list --to-verify"),
                ["issue-fix"],
                "{front}"
            );
            assert!(team.ids("report list --ready").is_empty(), "{front}");
            team.ok(&format!(
                "report verify fix@1 --{verdict} --evidence looked --as main"
            ));
            assert_eq!(
                team.ids("report list --ready")
                    .contains(&"issue-next".into()),
                verdict == "pass"
            );
            team.ok("validate");
        }
    }
}

#[test]
fn a_schema_1_issue_whose_verification_did_not_pass_waits_too() {
    let team = Team::new();
    team.all(
        "report new fix\nreport claim fix --as dev\nreport resolve fix@2 --result r --evidence e --as dev
         report verify fix@3 --pass --evidence e --as test\nreport archive --all
         report new given-up\nreport drop given-up@1 --reason r",
    );
    team.edit(
        "agent-reports/archived/issue-fix.md",
        "status: passed",
        "status: partial",
    );
    team.edit(
        "agent-reports/archived/issue-given-up.md",
        "status: not_applicable",
        "status: failed",
    );
    migrate(&team);
    assert_eq!(team.ids("report list --to-verify"), ["issue-fix"]);
    has(
        &team.read("agent-reports/resolved/issue-fix.md"),
        "verified_by was Test Supervisor Agent",
    );
    assert_eq!(team.report("given-up")["status"], "archived");
    team.all("report verify fix@latest --pass --evidence looked --as main\nreport archive --all");
    team.assert_valid();
}

#[test]
fn silence_or_a_bare_pass_still_satisfies_a_dependency() {
    let team = Team::new();
    write_early(&team, "resolved/issue-silent", "owner: dev");
    write_early(&team, "resolved/issue-blank", "verification_status: ''");
    write_early(&team, "resolved/issue-bare", "verification_status: Passed");
    write_early(
        &team,
        "resolved/solution-bare",
        "verification_status: failed",
    );
    write_early(
        &team,
        "open/issue-next",
        "depends_on: [issue-silent, issue-blank, issue-bare]",
    );
    migrate(&team);
    assert!(team.ids("report list --to-verify").is_empty());
    assert_eq!(team.ids("report list --ready"), ["issue-next"]);
}
