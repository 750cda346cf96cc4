//! The invariants, which are checked after each step.

use super::{
    INTEGRATION, Sequence, Stage,
    tokens::{self, Token, Tokens},
};
use serde_json::Value;
use std::{collections::BTreeSet, fs};

fn stage(report: &Value) -> Stage {
    match report["status"].as_str().unwrap() {
        "open" => Stage::Open,
        "assigned" => Stage::Held,
        "blocked" => Stage::Blocked,
        "resolved" if report["verified_by"].is_string() => Stage::Verified,
        "resolved" => Stage::Resolved,
        _ => Stage::Closed,
    }
}

fn repeated<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let mut seen = BTreeSet::new();
    let again = items.iter().filter(|item| !seen.insert(*item));
    again.cloned().collect()
}

impl Sequence {
    /// Reads where each issue stands. Work counts as verified as it was at that moment, so
    /// what is added to it later does not.
    pub(super) fn read_ledger(&mut self) {
        let listing = self.main.json("report list --all --type issue");
        for report in listing["reports"].as_array().unwrap() {
            let id = &report["report_id"].as_str().unwrap()["issue-".len()..];
            let calls = fs::read(self.main.root.join(format!("../stage/calls-{id}")));
            let calls = calls.map_or(0, |lines| lines.len());
            let commit = |key: &str| report[key].as_str().map(String::from);
            let issue = self.issues.get_mut(id).unwrap();
            let was_judged = issue.stage != Stage::Verified || issue.calls != calls;
            issue.stage = stage(report);
            issue.calls = calls;
            issue.commits = commit("base").zip(commit("work"));
            if issue.stage == Stage::Verified
                && was_judged
                && let Some((_, work)) = &issue.commits
            {
                let in_work = tokens::in_commit(&self.main, work).into_iter();
                let own = in_work.filter(|token| token.issue() == id);
                self.verified.extend(own);
            }
        }
    }

    pub(super) fn check(&mut self) {
        self.check_nothing_is_lost();
        self.check_main();
        self.check_work_is_kept();
    }

    fn check_main(&mut self) {
        let tip = self.main.read(".git/refs/heads/main");
        if std::mem::replace(&mut self.checked_tip, tip) == self.checked_tip {
            return;
        }
        let on_main = self.check_branch("main");
        self.check_nothing_returned("main", &on_main);
        let vanished = &(&self.on_main - &on_main) - &self.removed;
        assert!(vanished.is_empty(), "taken off main: {vanished:?}");
        for token in &on_main - &self.on_main {
            if self.verified.contains(&token) {
                self.issue(token.issue()).has_arrived = true;
                self.is_integration_current = false;
            }
        }
        self.on_main = on_main;
    }

    fn check_nothing_is_lost(&self) {
        let wanted = &(&tokens::written(&self.main) - &self.removed) - &self.discarded;
        let lost = tokens::missing(&self.main, &wanted);
        assert!(lost.is_empty(), "lost: {lost:?}");

        let in_place = tokens::in_folder(&self.main.root);
        let mut moved = wanted.difference(&in_place);
        let moved = moved.find(|token| token.kind() == "mine");
        assert!(moved.is_none(), "gone from the main checkout: {moved:?}");
    }

    /// Git would in time collect work that the ledger names and no ref reaches.
    fn check_work_is_kept(&self) {
        let is_done = |stage| [Stage::Resolved, Stage::Verified].contains(&stage);
        for id in self.ids(|issue| is_done(issue.stage) && !issue.has_arrived) {
            if let Some((_, work)) = &self.issues[id].commits {
                let refs = self.main.git(&format!("for-each-ref --contains {work}"));
                assert!(!refs.is_empty(), "no ref reaches the work of {id}");
            }
        }
    }

    pub(super) fn check_integration(&mut self) {
        if self
            .main
            .git(&format!("branch --list {INTEGRATION}"))
            .is_empty()
        {
            self.is_integration_current = false;
            return;
        }
        let present = self.check_branch(INTEGRATION);
        if self.is_integration_current {
            self.check_nothing_returned(INTEGRATION, &present);
        }
    }

    fn check_nothing_returned(&self, branch: &str, present: &Tokens) {
        let returned = present & &self.removed;
        assert!(returned.is_empty(), "back on {branch}: {returned:?}");
    }

    /// Gives what the branch holds now.
    fn check_branch(&self, branch: &str) -> Tokens {
        for token in tokens::in_history(&self.main, branch) {
            assert!(self.may_land(&token), "{token:?} is committed on {branch}");
        }
        let present = tokens::in_commit(&self.main, branch);
        let twice = repeated(&present);
        assert!(twice.is_empty(), "twice on {branch}: {twice:?}");

        let format = "--format=%(trailers:key=Issue)";
        let log = self.main.git(&format!("log {format} --name-only {branch}"));
        let trailers = Vec::from_iter(log.lines().filter(|line| line.starts_with("Issue:")));
        let twice = repeated(&trailers);
        assert!(twice.is_empty(), "landed twice on {branch}: {twice:?}");
        let broken = log.lines().find(|line| line.ends_with("/broken"));
        assert!(broken.is_none(), "{broken:?} fails its check on {branch}");
        present.into_iter().collect()
    }

    fn may_land(&self, token: &Token) -> bool {
        let is_work = match token.kind() {
            "work" | "shared" | "touch" => true,
            "stray" | "scribble" => !self.issues[token.issue()].has_scope,
            _ => false,
        };
        self.asked.contains(token) || (is_work && self.verified.contains(token))
    }

    /// After `land` has succeeded, all of the verified work is there, unless it was removed.
    pub(super) fn check_landed(&self, id: &str) {
        let Some((_, work)) = &self.issues[id].commits else {
            return;
        };
        let on_main = tokens::in_commit(&self.main, "main");
        for token in tokens::in_commit(&self.main, work) {
            let is_due = token.issue() == id && !self.removed.contains(&token);
            assert!(
                !is_due || on_main.contains(&token),
                "{token:?} did not land"
            );
        }
    }

    /// A commit of the submodule that only a worktree has would be of no use to anyone.
    pub(super) fn check_submodule(&self) {
        if self.has_submodule {
            let commit = self.main.git("rev-parse main:lib");
            self.main.git(&format!("-C lib cat-file -e {commit}"));
        }
    }
}
