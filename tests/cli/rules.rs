//! Every rule, tripped once and nearly tripped once. One cause must give one finding.

use crate::support::*;

const OPEN: &str = "agent-reports/open/issue-a.md";
const HELD: &str = "agent-reports/assigned/issue-b.md";
const DONE: &str = "agent-reports/archived/issue-c.md";
const SOLUTION: &str = "agent-reports/archived/solution-c.md";
const SUMMARY: &str = "agent-reports/archived/integration-summary-s.md";
const QUEUE: &str = "agent-reports/QUEUE.md";
const ROSTER: &str = "ROSTER.md";
const EARLY: &str = "---\nstatus: open\nreport_type: issue\n---\n# Old\n";

enum Change {
    Edit(&'static str, &'static str, &'static str),
    Write(&'static str, &'static str),
    Shell(&'static str),
    /// A change that is judged against the last commit.
    Since(&'static str),
    At(&'static str),
}
use Change::*;

#[rustfmt::skip]
const CASES: &[(&str, Change, Change)] = &[
    ("unreadable-file", Edit(OPEN, "priority: medium", "priority medium"), Edit(OPEN, "priority: medium", "priority: medium # ours\n")),
    ("conflict-markers", Edit(OPEN, "# a\n", "# a\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> b\n"), Edit(OPEN, "# a\n", "# a\n```\n<<<<<<< HEAD\n```\n")),
    ("credential", Edit(OPEN, "# a\n", concat!("# a\nAKIA", "Q7ZW3RT5YUP2MN6B\n")), Edit(OPEN, "# a\n", "# a\nKeys start with AKIA.\n")),
    ("files-behind", Shell("rm agent-reports/open/issue-a.md"), Shell("rm agent-reports/open/issue-a.md; teamctl restore --forget")),
    ("journal-conflict", Shell("cp agent-reports/open/issue-a.md old; teamctl report edit a@1 --priority high; sed 's/^priority: medium/priority: low/' old > agent-reports/open/issue-a.md"), Shell("cp agent-reports/open/issue-a.md old; teamctl report edit a@1 --priority high; sed 's/^priority: medium/priority: high/' old > agent-reports/open/issue-a.md; teamctl restore")),
    ("older-active-file", Write("agent-reports/open/20260710-1905-issue-x.md", EARLY), Write("agent-reports/open/notes.txt", EARLY)),
    ("older-closed-files", Shell("echo '# x' | tee agent-reports/one.md > agent-reports/two.md"), Write("notes.md", "# x")),
    ("stray-file", Write("agent-reports/_templates/issue.md", EARLY), Write(".teamctl/legacy/issue.md", EARLY)),
    ("missing-key", Edit(OPEN, "created_by: Main Thread\npriority: medium\n", ""), Edit(HELD, "claimed_at: 2027-01-02T09:00:00Z\n", "")),
    ("bad-value", Edit(OPEN, "priority: medium", "priority: urgent"), Edit(DONE, "priority: medium", "priority: low")),
    ("unknown-role", Edit(HELD, "owner: Development Agent", "owner: Wizard"), Edit(DONE, "owner: Main Thread", "owner: Skill Expert Agent")),
    ("two-owners", Edit(HELD, "created_by", "owner: Design Agent\ncreated_by"), Edit(HELD, "created_by", "suggested_owner: Design Agent\ncreated_by")),
    ("two-owners", Edit(HELD, "owner: Development Agent", "owner: Development Agent, Design Agent"), Edit(HELD, "# b\n", "# b\nowner: Design Agent\n")),
    ("duplicate-key", Edit(OPEN, "version: 1\nagent", "version: 1\npriority: low\nagent"), Edit(OPEN, "version: 1\nagent", "version: 1\nold_priority: low\nagent")),
    ("bad-id", Shell("cd agent-reports/archived; sed 's/solution-c/fix_c/' solution-c.md > fix_c.md"), Shell("cd agent-reports/archived; sed 's/solution-c/solution-c-2/' solution-c.md > solution-c-2.md")),
    ("missing-title", Edit(OPEN, "# a\n", "## a\n"), Edit(OPEN, "# a\n", "Before.\n\n# a\n")),
    ("status-for-type", Edit(SOLUTION, "status: archived", "status: assigned"), Shell("cd agent-reports; sed 's/^status: archived/status: resolved/' archived/solution-c.md > resolved/solution-c.md; rm archived/solution-c.md")),
    ("verification-for-status", Edit(OPEN, "not_started", "failed"), Edit(HELD, "not_started", "failed")),
    ("missing-evidence", Edit(DONE, "evidence:\n  - e\n", "evidence: []\n"), Edit(DONE, "passed\nverification_evidence:\n  - e\n", "not_applicable\nverification_evidence: []\n")),
    ("open-with-owner", Edit(OPEN, "owner: Main Thread", "owner: Design Agent"), Edit(OPEN, "created_by: Main Thread", "created_by: Design Agent")),
    ("wrong-folder", Shell("mv agent-reports/open/issue-a.md agent-reports/resolved/"), Shell("teamctl report block b@2 --reason r --as dev --agent w1")),
    ("undefined-check", Edit(OPEN, "depends_on", "checks:\n  - \"@test\"\ndepends_on"), Edit(DONE, "depends_on", "checks:\n  - \"@test\"\ndepends_on")),
    ("bad-scope", Edit(OPEN, "depends_on", "scope:\n  - ../x\ndepends_on"), Edit(OPEN, "depends_on", "scope:\n  - src/..x\ndepends_on")),
    ("spelling", Edit(OPEN, "status: open", "Status: Open"), Edit(OPEN, "status: open", "status:   open  ")),
    ("yaml-ambiguous", Edit(DONE, "  - e\n", "  - Ticket #7 is still open\n"), Edit(DONE, "  - e\n", "  - Ticket#7 at 10:30\n")),
    ("template-text", Edit(SOLUTION, "- v1 2027-01-02T09:00:00Z Main Thread: created", "一句话说明问题。"), Edit(SOLUTION, "- v1 2027-01-02T09:00:00Z Main Thread: created", "请用一句话说明问题。")),
    ("duplicate-id", Shell("cp agent-reports/open/issue-a.md agent-reports/resolved/"), Shell("cp agent-reports/open/issue-a.md agent-reports/resolved/issue-a.md.orig")),
    ("dangling-link", Edit(OPEN, "depends_on: []", "depends_on:\n  - issue-gone"), Edit(DONE, "depends_on: []", "depends_on:\n  - solution-c\n  - issue-a")),
    ("dependency-cycle", Shell("sed -i.bak 's/depends_on: .*/depends_on:\\\n  - issue-b/' agent-reports/open/*.md; sed -i.bak 's/depends_on: .*/depends_on:\\\n  - issue-a/' agent-reports/assigned/*.md"), Edit(OPEN, "depends_on: []", "depends_on:\n  - issue-b")),
    ("uncovered-archive", Edit(SUMMARY, "depends_on:\n  - issue-c\n  - solution-c", "depends_on: []"), Edit(SUMMARY, "  - solution-c\n", "")),
    ("empty-roster", Shell("rm ROSTER.md; teamctl restore --forget"), Edit(ROSTER, "# Roster\n", "# Roster\n\n```text\nnot it\n```\n")),
    ("bad-seat", Edit(ROSTER, "status: missing", "status: asleep"), Edit(ROSTER, "status: missing", "status: inactive")),
    ("bad-seat", Edit(ROSTER, "role: Test Supervisor Agent", "role: Main Thread"), Edit(ROSTER, "role: Test Supervisor Agent", "role: Design Agent")),
    ("seat-spelling", Edit(ROSTER, "role: Development Agent", "role: development-agent"), Edit(ROSTER, "notes: null", "notes: development-agent")),
    ("duplicate-seat", Edit(ROSTER, "role: Test Supervisor Agent", "role: Development Agent"), Edit(ROSTER, "role: Test Supervisor Agent", "role: Development Standards Lead")),
    ("owner-without-seat", Edit(ROSTER, "role: Development Agent", "role: Design Agent"), Edit(DONE, "owner: Main Thread", "owner: Design Agent")),
    ("claim-without-seat", Edit(ROSTER, "status: active", "status: missing"), Edit(ROSTER, "status: active", "status: rebuilding")),
    ("seat-dangling", Edit(ROSTER, "last_report: issue-b", "last_report: issue-gone"), Edit(ROSTER, "last_report: issue-b", "last_report: agent-reports/open/issue-b.md")),
    ("stale-claim", At("11:00"), At("10:59")),
    ("queue-table", Write(QUEUE, "- issue-a\n- issue-b\n"), Edit(QUEUE, "# Queue\n", "# Queue\n\nProse with a | in it.\n")),
    ("queue-row", Shell("grep -v issue-a agent-reports/QUEUE.md > q; mv q agent-reports/QUEUE.md"), Edit(QUEUE, "| issue-a |", "|   issue-a   |")),
    ("queue-row", Edit(QUEUE, "| issue-a |", "| issue-c | open | low | x | x | x | 1 | x |\n| issue-a |"), Edit(QUEUE, "| --- |", "|:---:|")),
    ("queue-cell", Edit(QUEUE, "| Development Agent |", "| Design Agent |"), Edit(QUEUE, "agent-reports/open/issue-a.md", "`agent-reports/open/issue-a.md`")),
    ("deleted-report", Since("rm agent-reports/open/issue-a.md; teamctl restore --forget"), Since("teamctl report drop a@1 --reason r")),
    ("rolled-back", Since("sed -i.bak 's/^version: 3/version: 2/' agent-reports/archived/issue-c.md"), Since("teamctl report note c n")),
    ("version-not-raised", Since("echo more >> agent-reports/open/issue-a.md"), Since("echo more >> agent-reports/open/issue-a.md; teamctl report note a edited")),
    ("closed-without-proof", Since("teamctl report resolve b@2 --result r --evidence e --as dev --agent w1; sed -i.bak 's/^depends_on/checks:\\\n  - make\\\ndepends_on/' agent-reports/resolved/issue-b.md"), Since("teamctl report edit b@2 --check true --as main; teamctl report resolve b@3 --result r --run-checks --as dev --agent w1")),
    ("forbidden-transition", Since("cd agent-reports; sed 's/^status: archived/status: resolved/; s/^version: 3/version: 4/' archived/issue-c.md > resolved/issue-c.md; rm archived/issue-c.md"), Since("teamctl report reopen c@3 --reason r")),
];

fn after(change: &Change) -> (Team, &'static str) {
    let team = Team::new();
    team.unchecked().all("report new a\nreport new b\nreport claim b --as dev --agent w1\nreport new c\nreport resolve c@1 --result r --evidence e\nreport summary s --archive");
    match change {
        Edit(path, from, to) => team.edit(path, from, to),
        Write(path, text) => team.write(path, text),
        Shell(script) => drop(team.sh(script)),
        Since(script) => drop(team.sh(&format!(
            "git init -q; git add -A; git commit -qm base; {script}"
        ))),
        At(time) => team.set_time(time),
    }
    (
        team,
        if matches!(change, Since(_)) {
            "--since HEAD"
        } else {
            ""
        },
    )
}

#[test]
fn every_rule_has_a_case() {
    for rule in teamctl::check::RULES {
        assert!(
            CASES.iter().any(|(name, ..)| *name == rule.name),
            "{}",
            rule.name
        );
    }
}

#[test]
fn each_cause_gives_exactly_its_finding_and_a_fix_mends_it_once() {
    for (rule, trip, _) in CASES {
        let (team, flags) = after(trip);
        assert_eq!(team.rules(flags), [*rule]);
        let (before, finding) = (
            team.files(),
            team.json(&format!("validate {flags}"))["findings"][0].clone(),
        );
        assert_eq!(
            team.run(&format!("validate {flags}")).code,
            i32::from(finding["severity"] == "error"),
            "{rule}"
        );
        assert_eq!(
            team.run(&format!("validate --strict {flags}")).code,
            1,
            "{rule}"
        );
        let left = team.rules(&format!("--fix {flags}"));
        if finding["fixable"] == true {
            assert!(
                left.is_empty() && team.rules(flags).is_empty(),
                "{rule}: {left:?}"
            );
            let fixed = team.files();
            team.ok("validate --fix");
            assert_eq!(team.files(), fixed, "{rule}");
        } else {
            assert_eq!(team.files(), before, "{rule}");
        }
    }
}

#[test]
fn a_near_miss_gives_none() {
    for (rule, _, near) in CASES {
        let (team, flags) = after(near);
        assert_eq!(team.rules(flags), [""; 0], "near {rule}");
    }
}
