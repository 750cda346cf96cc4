//! What the person does meanwhile: edits, deleted worktrees, and git commands on their branch.

use super::{INTEGRATION, Place, Sequence, Stage, tokens};

pub const EDITS: [&str; 8] = [
    "edit in main",
    "staged edit in main",
    "new file in main",
    "file in the way",
    "file in a worktree",
    "touch-up in place",
    "touch-up in a worktree",
    "ignored file in a worktree",
];
pub const GIT_STEPS: [&str; 9] = [
    "own commit",
    "merge",
    "squash",
    "cherry-pick",
    "remove",
    "amend away",
    "fold commits",
    "rebase",
    "rebase away",
];
const TOUCH_UP: &str = "[ -e $id/code ] && put touch $id/code";
/// git merges and rebases only from a clean index, and with no untracked ledger file in the way.
const PREPARE: &str = "git reset -q
    git check-ignore -q ROSTER.md || git add -A agent-reports ROSTER.md
    git diff --cached --quiet || git commit -qm Ledger";

impl Sequence {
    fn in_main(&mut self, script: &str) -> bool {
        self.shell(&self.main.at("."), "me", script)
    }

    pub(super) fn edit_as_person(&mut self) {
        let kind = self.dice.pick(&EDITS);
        let id = self.pick_issue(|issue| match kind {
            "touch-up in place" => issue.place == Place::MainCheckout && !issue.has_arrived,
            _ => issue.place == Place::Worktree && !issue.has_arrived,
        });
        let worktree = id.and_then(|id| self.folder(id));
        let id = id.unwrap_or("me");
        let main = Some(self.main.at("."));
        let (folder, script) = match kind {
            "edit in main" => (main, "put mine notes"),
            "staged edit in main" => (main, "put mine notes; git add notes; put mine notes"),
            "new file in main" => (main, "put mine draft; put mine .env"),
            "file in the way" => (main, "[ ! -e $id/code ] && put obstacle $id/code"),
            "file in a worktree" => (worktree, "put scribble scribble-$id"),
            "touch-up in place" | "touch-up in a worktree" => (worktree, TOUCH_UP),
            _ => (worktree, "put ignored $id/mine.log"),
        };
        if folder.is_some_and(|folder| self.shell(&folder, id, script)) {
            self.count(kind);
        }
    }

    /// What a verifier may do in the issue's worktree first.
    pub(super) fn look_in(&mut self, id: &str) {
        let script = self.dice.pick(&["visit", TOUCH_UP, "", ""]);
        let has_worktree = self.issues[id].place == Place::Worktree;
        if let Some(folder) = self
            .folder(id)
            .filter(|_| has_worktree && !script.is_empty())
        {
            self.shell(&folder, id, script);
        }
    }

    /// Moves the person's files out of the way of work that is to land.
    pub(super) fn make_way(&mut self) {
        self.in_main("put_aside $(grep -ls tk-obstacle */code)");
    }

    /// Drops an issue, or deletes its worktree. What was only in that folder goes with it.
    pub(super) fn abandon(&mut self) {
        let Some(id) = self.pick_issue(|issue| issue.place == Place::Worktree) else {
            return;
        };
        if self.dice.roll(2) == 0 {
            return self.drop_issue(id);
        }
        if let Some(folder) = self.folder(id) {
            self.count("deleted worktree");
            self.shell(&folder, id, "rm -rf \"$PWD\"");
            let written = tokens::written(&self.main);
            self.discarded.extend(tokens::missing(&self.main, &written));
        }
    }

    pub(super) fn git_step(&mut self) {
        let kind = match self.dice.roll(3) {
            0 | 1 if self.is_integration_current => self.dice.pick(&["merge", "squash"]),
            _ => self.dice.pick(&GIT_STEPS),
        };
        self.take_git_step(kind);
    }

    pub(super) fn take_git_step(&mut self, kind: &'static str) {
        let Some(script) = self.git_script(kind) else {
            return;
        };
        if self.in_main(&script) {
            self.count(kind);
        }
        let now = tokens::in_commit(&self.main, "main").into_iter().collect();
        let removed = &self.on_main - &now;
        if !removed.is_empty() || kind.contains("rebase") || kind == "fold commits" {
            self.is_integration_current = false;
        }
        self.removed.extend(removed);
        let own = now.into_iter().filter(|token| token.kind() == "own");
        self.asked.extend(own);
    }

    /// The person takes only work that is verified and that their branch has never had.
    fn git_script(&mut self, kind: &str) -> Option<String> {
        let rebase = |arguments: &str| {
            format!("{PREPARE}; git rebase -q --autostash {arguments} || ! git rebase --abort")
        };
        let or_give_up = "|| ! git reset -q --merge";
        Some(match kind {
            "own commit" => "put own own; git add own; git commit -qm Mine own".into(),
            "merge" | "squash" if !self.is_integration_current => return None,
            "merge" => format!("git reset -q; git merge -q --no-edit {INTEGRATION} {or_give_up}"),
            "squash" => format!(
                "git reset -q; git merge -q --squash {INTEGRATION} && git commit -qm Squash {or_give_up}"
            ),
            "cherry-pick" => {
                let id =
                    self.pick_issue(|issue| issue.stage == Stage::Verified && !issue.has_arrived)?;
                let (base, work) = self.issues[id].commits.as_ref()?;
                format!(
                    "git reset -q; git diff {base} {work} | git apply --index && git commit -qm Copy"
                )
            }
            "remove" => {
                let id = self.pick_issue(|issue| issue.has_arrived)?;
                format!("git reset -q; git rm -q {id}/code && git commit -qm Remove")
            }
            "amend away" => {
                let id = self.pick_issue(|issue| issue.has_arrived)?;
                let message = self.dice.pick(&["--no-edit", "-m Amended"]);
                format!(
                    "git reset -q; git rm -q {id}/code && git commit -q --amend --allow-empty {message}"
                )
            }
            "fold commits" => {
                "git reset -q; git reset -q --soft start && git commit -qm Folded".into()
            }
            "rebase" => rebase("--force-rebase --signoff start"),
            _ => {
                let id = self.pick_issue(|issue| issue.has_arrived)?;
                let commit = self.main.git(&format!("log -1 --format=%H -- {id}/code"));
                // A worker who meets such a line in a conflict would keep it, and so bring it back.
                let shared = format!("log --format=%H {commit}^! -- shared");
                // To drop a removal is to ask for the file back.
                let removal = format!("log --format=%H --diff-filter=D {commit}^! -- */code");
                let is_found = |log: &String| !self.main.git(log).is_empty();
                if commit.is_empty() || [shared, removal].iter().any(is_found) {
                    return None;
                }
                rebase(&format!("--onto {commit}~ {commit}"))
            }
        })
    }
}
