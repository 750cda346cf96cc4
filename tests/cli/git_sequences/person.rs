//! What a person does in the main checkout: git commands and hand edits.

use super::{HandEdit, Sequence, WAY_BACK, WayBack, agents::PARAGRAPHS};
use crate::support::*;

/// The likelier steps are repeated.
pub const GIT_STEPS: [&str; 26] = [
    "stash",
    "stash -u",
    "stash -a",
    "stash pop",
    "reset --hard",
    "reset --hard HEAD~1",
    "restore .",
    "clean -fd",
    "clean -fdx",
    "switch -c",
    "switch to older",
    "switch -",
    "commit -a",
    "add -A, commit",
    "add -A, commit",
    "add -A, commit",
    "rebase",
    "rebase",
    "revert",
    "revert",
    "stash -u",
    "switch to older",
    "bisect start",
    "bisect reset",
    "sparse-checkout set",
    "sparse-checkout disable",
];

fn return_step(kind: &str) -> Option<&'static str> {
    match kind {
        "stash" | "stash -u" | "stash -a" => Some("stash pop"),
        "switch -c" | "switch to older" | "switch -" => Some("switch -"),
        "bisect start" => Some("bisect reset"),
        "sparse-checkout set" => Some("sparse-checkout disable"),
        _ => None,
    }
}

impl Sequence {
    pub(super) fn git(&mut self, line: &str) -> Ran {
        let mut git = self.main.program("git");
        git.env("GIT_EDITOR", "true").args(line.split(' '));
        // Fixed dates give a seed the same commit ids each time.
        let date = format!("{} +0000", 1_800_000_000 + self.log.len());
        git.env("GIT_AUTHOR_DATE", &date);
        git.env("GIT_COMMITTER_DATE", &date);
        let ran = Ran::from(git.output().unwrap());
        let outcome = if ran.code == 0 { "" } else { " (failed)" };
        self.log.push(format!("git {line}{outcome}"));
        ran
    }

    pub(super) fn commit_ledger(&mut self) {
        self.git("add -A");
        self.git(&format!("commit -qm ledger-{}", self.log.len()));
    }

    /// Makes ready for a step, and gives its arguments. `None` if it makes no sense now.
    fn prepare(&mut self, kind: &str) -> Option<String> {
        let number = self.log.len();
        let is_bisecting = self.main.exists(".git/BISECT_LOG");
        // Git refuses most of these while the files have changes.
        let needs_commit = matches!(
            kind,
            "switch to older" | "rebase" | "revert" | "bisect start"
        );
        if needs_commit && self.dice.roll(4) > 0 {
            self.commit_ledger();
            self.way_back = None;
        }
        Some(match kind {
            "switch -c" => format!("switch -c new-{number}"),
            "switch to older" => {
                let branch = self.dice.pick(&["older", "before", "main", "side"]);
                format!("switch {branch}")
            }
            "commit -a" | "add -A, commit" => {
                self.main.write("src/code", format!("{number}\n"));
                if kind == "add -A, commit" {
                    self.git("add -A");
                }
                format!("commit -qam change-{number}")
            }
            "rebase" => {
                let onto = if self.main.exists(".git/refs/heads/side") {
                    self.dice.pick(&["side", "side", "main"])
                } else {
                    self.dice.pick(&["main", "older", "--force-rebase older"])
                };
                format!("rebase {}{onto}", self.dice.pick(&["", "--autostash "]))
            }
            "revert" => format!("revert --no-edit {}", self.dice.pick(&["HEAD", "HEAD~1"])),
            "bisect start" if is_bisecting => return None,
            "bisect start" => "bisect start HEAD before".into(),
            "bisect reset" if !is_bisecting => return None,
            "sparse-checkout set" => "sparse-checkout set --cone src".into(),
            _ => kind.into(),
        })
    }

    pub(super) fn git_step(&mut self, kind: &'static str) {
        let Some(line) = self.prepare(kind) else {
            return;
        };
        let before = self.report_files();
        let mut ran = self.git(&line);
        if kind == "switch -" && ran.err.contains("a branch is expected") {
            ran = self.git("switch --detach -");
        }
        let way_back = self.way_back.take();
        if way_back.is_some_and(|way| way.kind == kind && way.has_write) {
            assert_eq!(ran.code, 0, "no way back:\n{}{}", ran.out, ran.err);
            self.count(WAY_BACK);
        }
        let is_stopped = ran.out.contains("CONFLICT") || ran.err.contains("resulted in conflicts");
        if is_stopped || self.main.exists(".git/rebase-merge") {
            self.settle();
        } else if ran.code != 0 {
            return;
        }
        self.count(kind);
        self.return_step = return_step(kind);
        let after = self.report_files();
        // This switch is itself the way back, and the branch that it leaves lacks the files too.
        let has_come_home = self.return_step == Some("switch -")
            && self.main.read(".git/HEAD") == self.left_on
            && self.is_taken_back(&before);
        let took_files_back = after != before && self.is_taken_back(&after) && !has_come_home;
        self.way_back = self
            .return_step
            .filter(|_| took_files_back)
            .map(|kind| WayBack {
                kind,
                has_write: false,
            });
    }

    /// Ends a command that has stopped in a conflict: with `teamctl merge`, or else by giving up.
    fn settle(&mut self) {
        let stopped = [("rebase", "rebase-merge"), ("revert", "REVERT_HEAD")]
            .into_iter()
            .find(|(_, name)| self.main.exists(&format!(".git/{name}")));
        let is_merged = self.dice.roll(3) > 0 && self.merge();
        let Some((command, _)) = stopped else {
            if !is_merged {
                self.git("reset --hard");
            }
            return;
        };
        if !is_merged || self.git(&format!("{command} --continue")).code != 0 {
            self.git(&format!("{command} --abort"));
        }
    }

    fn merge(&mut self) -> bool {
        let code = self.main.run("merge").code;
        self.log.push(format!("teamctl merge (exit {code})"));
        let is_settled = code == 0 && self.main.git("ls-files --unmerged").is_empty();
        if is_settled {
            self.count("conflict settled by merge");
        }
        is_settled
    }

    /// Adds a line of prose or an unknown key to any report's file, even one that is behind.
    pub(super) fn edit_by_hand(&mut self) {
        let files = self.report_files();
        let number = self.edits.len();
        if files.is_empty() || number == PARAGRAPHS {
            return;
        }
        let file = &files[self.dice.roll(files.len())];
        let paragraph = format!("Paragraph {number}.");
        let (above, line) = if file.text.contains(&paragraph) && self.dice.roll(2) == 0 {
            (&*paragraph, format!("Typed by hand, {number}."))
        } else {
            ("schema_version: 1", format!("hand_key_{number}: typed"))
        };
        self.main
            .edit(&file.path, above, &format!("{above}\n{line}"));
        self.log.push(format!("add {line:?} to {}", file.path));
        self.count("hand edit");
        self.edits.push(HandEdit {
            id: file.id.clone(),
            line,
            is_met: false,
        });
        self.way_back = None;
    }
}
