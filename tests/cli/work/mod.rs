//! Work is a commit: `start`, `resolve`, `verify` and `land`, by hand and under `run`.

mod confined;
mod integration;
mod landing;
mod layouts;
mod litter;
mod preparing;
mod presence;
mod recording;
mod running;
mod starting;
mod strays;
mod verifying;

use crate::support::*;
use serde_json::json;

/// Limits a git command to what is not the ledger.
const CODE: &str = "-- . :!agent-reports :!ROSTER.md";

/// A committed project with two source files, `app` and `other`.
pub fn project() -> Team {
    let team = Team::new();
    team.write("app", "old\n");
    team.write("other", "old\n");
    team.sh("git init -q; git add -A; git commit -qm first");
    team
}

/// A project with the submodule `lib`, which holds the file `code`.
fn project_with_submodule() -> Team {
    let team = project();
    team.sh("git config --global protocol.file.allow always
         git init -q ../lib; echo old > ../lib/code
         git -C ../lib add code; git -C ../lib commit -qm lib
         git submodule --quiet add ../lib lib; git commit -qm submodule");
    team
}

/// Starts an issue, and gives its worktree.
#[track_caller]
pub fn start(team: &Team, id: &str) -> Team {
    let started = team.json(&format!("start {id} --as dev --agent {id}"));
    let worktree = started["worktree"].as_str();
    team.at(worktree.unwrap_or_else(|| panic!("{started}")))
}

/// Where an issue's worktree is by default.
fn worktree_path(id: &str) -> String {
    format!("../项目 one-worktrees/issue-{id}")
}

#[track_caller]
pub fn claim(team: &Team, id: &str) {
    team.ok(&format!("claim {id} --as dev --agent {id}"));
}

fn resolving(id: &str) -> String {
    let proof = "--evidence seen --run-checks";
    format!("resolve {id}@latest --result done {proof} --as dev --agent {id}")
}

#[track_caller]
pub fn resolve(team: &Team, id: &str) -> String {
    said(team, &resolving(id))
}

#[track_caller]
pub fn pass(team: &Team, id: &str) -> String {
    said(
        team,
        &format!("verify {id}@latest --pass --evidence seen --run-checks --as test"),
    )
}

/// Starts an issue, runs `script` in its worktree and resolves it. Gives the worktree.
#[track_caller]
pub fn resolved(team: &Team, id: &str, script: &str) -> Team {
    let tree = start(team, id);
    tree.sh(script);
    resolve(&tree, id);
    tree
}

/// The same, verified from the main checkout.
#[track_caller]
pub fn verified(team: &Team, id: &str, script: &str) -> Team {
    let tree = resolved(team, id, script);
    pass(team, id);
    tree
}

/// Does an issue in the checkout itself, and verifies it.
#[track_caller]
pub fn verified_in_place(team: &Team, id: &str, script: &str) {
    claim(team, id);
    team.sh(script);
    resolve(team, id);
    pass(team, id);
}

/// Both output streams of a command that must succeed.
#[track_caller]
pub fn said(team: &Team, line: &str) -> String {
    exits(team, 0, line)
}

/// Both output streams of a command that must end with `code`.
#[track_caller]
pub fn exits(team: &Team, code: i32, line: &str) -> String {
    let ran = team.run(line);
    assert_eq!(ran.code, code, "{line}\n{}{}", ran.out, ran.err);
    ran.out + &ran.err
}

/// One of an issue's commit ids: `base`, `work` or `landed`.
#[track_caller]
fn commit_of(team: &Team, id: &str, key: &str) -> String {
    let report = team.report(id);
    let commit = report[key].as_str();
    commit
        .unwrap_or_else(|| panic!("no {key} in {report}"))
        .into()
}

/// The files of an issue's recorded work.
#[track_caller]
fn work_files(team: &Team, id: &str) -> Vec<String> {
    let (base, work) = (commit_of(team, id, "base"), commit_of(team, id, "work"));
    lines(&team.git(&format!("diff --no-renames --name-only {base} {work}")))
}

/// What a file holds in an issue's recorded work.
#[track_caller]
fn in_work(team: &Team, id: &str, path: &str) -> String {
    team.git(&format!("show {}:{path}", commit_of(team, id, "work")))
}

/// The source files that differ between two commits.
#[track_caller]
fn changed(team: &Team, range: &str) -> Vec<String> {
    lines(&team.git(&format!("diff --no-renames --name-only {range} {CODE}")))
}

/// The files that a run's result would bring to the user's branch.
#[track_caller]
pub fn integrated(team: &Team) -> Vec<String> {
    changed(team, "HEAD teamctl/integration")
}

/// The `Issue:` trailers of a range, oldest first.
#[track_caller]
fn trailers(team: &Team, range: &str) -> Vec<String> {
    let format = "--format=%(trailers:key=Issue,valueonly)";
    lines(&team.git(&format!("log --reverse {format} {range}")))
}

fn lines(text: &str) -> Vec<String> {
    let filled = text.lines().filter(|line| !line.is_empty());
    filled.map(String::from).collect()
}

/// The branch, index and source files of a checkout, for comparing before and after.
pub fn checkout_state(team: &Team) -> String {
    team.sh(&format!(
        "git rev-parse HEAD; git rev-parse --abbrev-ref HEAD; git stash list
         git status --porcelain {CODE}; git diff {CODE}; git diff --cached {CODE}"
    ))
}

pub fn is_verified(team: &Team, id: &str) -> bool {
    team.report(id)["verified_by"].is_string()
}

/// Whether some text is in a file of the scratch space, or in a commit that a ref keeps.
fn survives(team: &Team, text: &str) -> bool {
    let search = format!(
        "grep -rls --exclude=agent.sh '{text}' ~ || true; git log --all --format=%h -S'{text}'"
    );
    !team.sh(&search).is_empty()
}

/// Whether any commit that a branch keeps has this path.
fn was_committed(team: &Team, path: &str) -> bool {
    let commits = team.git(&format!("log --branches --format=%h -- '{path}'"));
    !commits.is_empty()
}

fn script(team: &Team, path: &str, body: &str) {
    team.write(path, format!("#!/bin/sh\n{body}\n"));
    team.sh(&format!("chmod +x '{path}'"));
}

/// Commits settings whose agent runs `body` and answers PASS. `$id` is the issue, `$call` counts
/// its calls, and `$main` is the main checkout.
pub fn agent(team: &Team, body: &str, settings: &str) {
    let program = team.scratch.path().join("agent.sh");
    let text = format!(
        "id=${{TEAMCTL_ISSUE#issue-}}; main='{}'
         echo >> ~/calls-$id; call=$(grep -c '' ~/calls-$id); cat > ~/brief-$id
         {body}
         printf 'STATUS: PASS\\nSUMMARY: done\\n'",
        team.root.display()
    );
    std::fs::write(&program, text).unwrap();
    let command = json!(["sh", program]);
    team.settings(&format!(
        "max_attempts = 2\n[agents.default]\ncommand = {command}\n{settings}"
    ));
    team.commit();
    team.unchecked();
}

pub fn calls(team: &Team, id: &str) -> usize {
    team.sh(&format!("cat ~/calls-{id} 2>/dev/null || true"))
        .lines()
        .count()
}

/// The brief of an issue's last call.
fn last_brief(team: &Team, id: &str) -> String {
    team.sh(&format!("cat ~/brief-{id}"))
}
