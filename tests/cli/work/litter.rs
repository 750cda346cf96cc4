//! Claude Code's own worktrees, and its sandbox's placeholders.

use super::*;
use crate::claude_sessions::Session;

const PLACEHOLDERS: &str =
    "mkdir -p .claude; touch .bashrc .idea .ripgreprc .zprofile .claude/hooks";
const WORKTREE: &str = "git worktree add -q .claude/worktrees/agent";

fn work_of(team: &Team) -> String {
    let report = team.report("a");
    let [base, work] = ["base", "work"].map(|key| report[key].as_str().unwrap());
    team.git(&format!("diff --name-only {base} {work}"))
}

#[test]
fn neither_is_work_or_out_of_scope_even_if_committed() {
    for (scope, commit) in [
        ("--scope app", ""),
        ("", ""),
        ("", "git add -A; git commit -qm all"),
    ] {
        let team = project();
        team.ok(&format!("new a {scope}"));
        claim(&team, "a");
        team.sh(&format!(
            "{PLACEHOLDERS}; {WORKTREE}; mkdir below; cd below; {PLACEHOLDERS}"
        ));
        team.sh(&format!("echo new > app; {commit}"));
        team.ok("scope a");
        lacks(&resolve(&team, "a"), ".claude");
        assert_eq!(work_of(&team), "app");
    }
}

#[test]
fn a_real_file_with_a_placeholders_name_is_work() {
    let team = project();
    team.sh("echo old > .zshrc; git add -A; git commit -qm zshrc");
    team.ok("new a");
    claim(&team, "a");
    team.sh("echo x > .bashrc; : > .zshrc; mkdir fixture; touch fixture/.profile");
    resolve(&team, "a");
    assert_eq!(work_of(&team), ".bashrc\n.zshrc\nfixture/.profile");
}

#[test]
fn a_lone_placeholder_that_is_committed_is_work() {
    let team = project();
    team.ok("new a");
    claim(&team, "a");
    team.sh("touch .bashrc; git add .bashrc; git commit -qm empty");
    resolve(&team, "a");
    assert_eq!(work_of(&team), ".bashrc");
}

#[test]
fn only_what_a_sub_agent_has_nowhere_else_keeps_a_worktree() {
    let detached = "cd .claude/worktrees/agent; git switch -qd; git commit -qm x --allow-empty";
    for (ignored, edit) in [
        ("", ""),
        (".claude/", ""),
        ("", "echo x > .claude/worktrees/agent/x"),
        (".env", "echo x > .claude/worktrees/agent/.env"),
        ("", "echo x > .claude/worktrees/notes"),
        ("", detached),
    ] {
        let team = project();
        team.sh(&format!("echo {ignored} >> .git/info/exclude"));
        team.ok("new a");
        let worktree = start(&team, "a");
        worktree.sh(&format!("{PLACEHOLDERS}; {WORKTREE}; {edit}"));
        team.ok("drop a@latest --reason unneeded --as main");
        team.ok("new next");
        start(&team, "next");
        assert_eq!(worktree.root.exists(), !edit.is_empty(), "{ignored}{edit}");
    }
}

#[test]
fn an_isolated_sub_agent_resolves_its_own_work_through_its_parents_server() {
    let team = project();
    team.ok("new a --scope app");
    team.sh(WORKTREE);
    let worktree = team.at(".claude/worktrees/agent");
    let mut child = Session::new(&team, "root").child("agent");
    child.team = &worktree;
    assert!(child.tool("claim", json!({ "id": "a", "role": "dev" })));
    assert!(child.may_edit("app"));
    worktree.write("app", "new\n");
    let resolve = json!({ "id": "a@2", "role": "dev", "result": "r", "evidence": ["e"] });
    assert!(child.tool("resolve", resolve));
    assert_eq!(work_of(&team), "app");
}
