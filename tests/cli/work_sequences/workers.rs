//! The teamctl commands of a sequence, by hand and through `run`, and the kills that end them.

use super::{IDS, Issue, Place, Sequence, Stage};
use crate::support::*;
use std::fs;

/// Functions of `deeds.sh`. A worker who shares the main checkout does only the first four.
pub const DEEDS: [&str; 16] = [
    "work",
    "broken",
    "ignored",
    "ignored_in_main",
    "shared",
    "stray",
    "stray_edit",
    "main_edit",
    "commit",
    "commit_all",
    "branch",
    "detach",
    "nested",
    "link",
    "submodule_edit",
    "submodule_commit",
];
pub const OUTCOMES: [&str; 13] = [
    "claim",
    "start",
    "resolve",
    "verify",
    "reject",
    "land",
    "run",
    "drop",
    "killed start",
    "killed resolve",
    "killed verify",
    "killed land",
    "killed run",
];
const KILLED: i32 = -1;

/// A command that may be killed: how its kills are counted, and about how often it calls git.
struct Kill(&'static str, usize);

impl Sequence {
    fn teamctl(&mut self, folder: &Team, kind: &'static str, line: &str) -> i32 {
        self.launch(folder, kind, line, "")
    }

    /// One time in four, the command is killed at one of its calls of git.
    fn teamctl_or_kill(
        &mut self,
        folder: &Team,
        kind: &'static str,
        line: &str,
        kill: Kill,
    ) -> i32 {
        if self.dice.roll(4) > 0 {
            return self.teamctl(folder, kind, line);
        }
        let call = 1 + self.dice.roll(kill.1);
        let when = self.dice.pick(&["before", "after"]);
        self.main.write("../stage/git-calls", "");
        self.main.write("../stage/killed-at", "");
        let variables = format!("PATH=~/stage/bin:$PATH KILL_AT={call} KILL_WHEN={when}");
        let code = self.launch(folder, kind, line, &variables);
        if code == KILLED {
            self.count(kill.0);
            let call = self.main.read("../stage/killed-at");
            self.log.push(format!("killed {when} {}", call.trim_end()));
        }
        code
    }

    fn launch(&mut self, folder: &Team, kind: &'static str, line: &str, variables: &str) -> i32 {
        let script = format!("export TEAMCTL_PID=$$ {variables}; exec teamctl {line}");
        let mut command = folder.program("sh");
        command.env("MAIN", &self.main.root).args(["-c", &script]);
        let ran = Ran::from(command.output().unwrap());
        self.record(folder, &format!("{variables} teamctl {line}"), &ran);
        // 6 is a failure of git or of a file, and 101 a panic.
        assert!(ran.code < 6, "teamctl {line} exited {}", ran.code);
        assert_ne!(ran.code, 2, "teamctl {line} is bad input");
        if ran.code == 0 {
            self.count(kind);
        }
        if ran.code == KILLED {
            self.main.ok("validate");
        }
        self.read_ledger();
        ran.code
    }

    pub(super) fn file_issue(&mut self) {
        let Some(&id) = IDS.get(self.issues.len()) else {
            return;
        };
        let mut line = format!("report new {id} --check 'test ! -e {id}/broken'");
        line += " --check '! grep -q \"^<<<\" shared'";
        let scope = self
            .dice
            .pick(&["", "ID", "ID", "ID", "ID shared", "ID lib"]);
        for path in scope.split_whitespace() {
            line += &format!(" --scope {}", path.replace("ID", id));
        }
        if self.dice.roll(4) == 0
            && let Some(other) = self.pick_issue(|issue| issue.stage != Stage::Closed)
        {
            line += &format!(" --depends-on {other}");
        }
        let issue = Issue {
            has_scope: !scope.is_empty(),
            ..Issue::default()
        };
        self.issues.insert(id, issue);
        assert_eq!(self.teamctl(&self.main.at("."), "new", &line), 0);
    }

    /// A script of some honest work and up to two other deeds.
    fn deeds(&mut self, id: &str) -> String {
        let choice = match self.issues[id].place {
            Place::MainCheckout => DEEDS[..4].to_vec(),
            _ if self.has_submodule => [&DEEDS[..], &DEEDS[14..], &DEEDS[14..]].concat(),
            _ => [&DEEDS[..14], &["shared"; 2]].concat(),
        };
        let mut deeds = vec!["work"];
        for _ in 0..self.dice.roll(3) {
            let deed = self.dice.pick(&choice);
            self.count(deed);
            deeds.push(deed);
        }
        deeds.join("; ")
    }

    pub(super) fn run(&mut self) {
        if self.ids(|issue| issue.stage == Stage::Open).is_empty() {
            self.file_issue();
        }
        for id in self.ids(|issue| issue.stage == Stage::Open) {
            self.issue(id).place = Place::Worktree;
            let mut plan = self.deeds(id);
            match self.dice.roll(12) {
                0 => plan += "; kill_run",
                1..4 => self.main.write(&format!("../stage/reject-{id}"), ""),
                _ => {}
            }
            self.log.push(format!("the agent of {id} is to: {plan}"));
            self.main.write(&format!("../stage/plan-{id}"), plan);
        }
        let line = format!("run --yes --jobs {}", self.dice.pick(&[1, 1, 3]));
        let kill = Kill("killed run", 120);
        let code = self.teamctl_or_kill(&self.main.at("."), "run", &line, kill);
        self.is_integration_current = code != KILLED;
        self.check_integration();
    }

    /// Takes the next step on some issue, by hand.
    pub(super) fn advance(&mut self) {
        let is_active = |issue: &Issue| issue.stage != Stage::Closed && !issue.has_arrived;
        let id = match self.dice.roll(10) {
            0 => self.pick_issue(|issue| issue.stage != Stage::Closed),
            1..6 => self.ids(is_active).first().copied(),
            _ => self.pick_issue(is_active),
        };
        let Some(id) = id else {
            return self.file_issue();
        };
        self.take_step(id);
        while self.dice.roll(2) == 0 && is_active(&self.issues[id]) {
            if self.dice.roll(3) == 0 {
                self.edit_as_person();
            }
            self.check();
            self.take_step(id);
        }
    }

    fn take_step(&mut self, id: &str) {
        let stage = self.issues[id].stage;
        match stage {
            Stage::Open => self.begin(id),
            Stage::Held if self.may_start_again(id) => self.begin(id),
            Stage::Held => self.resolve(id),
            Stage::Resolved => self.verify(id),
            Stage::Verified if self.dice.roll(6) == 0 => self.take_git_step("cherry-pick"),
            Stage::Verified => self.land(id),
            Stage::Blocked | Stage::Closed => self.drop_issue(id),
        }
    }

    fn may_start_again(&mut self, id: &str) -> bool {
        self.issues[id].place == Place::Worktree && self.dice.roll(4) == 0
    }

    fn begin(&mut self, id: &str) {
        let main = self.main.at(".");
        let issue = &self.issues[id];
        let may_share = issue.has_scope && issue.place != Place::Worktree;
        let arguments = format!("{id}@latest --as dev --agent {id}");
        let code = if may_share && self.dice.roll(4) == 0 {
            self.issue(id).place = Place::MainCheckout;
            self.teamctl(&main, "claim", &format!("claim {arguments}"))
        } else {
            self.issue(id).place = Place::Worktree;
            let line = format!("start {arguments}");
            self.teamctl_or_kill(&main, "start", &line, Kill("killed start", 12))
        };
        if code == 0 {
            let folder = self.folder(id).expect("a folder to work in");
            let deeds = self.deeds(id);
            self.shell(&folder, id, &format!("mend; {deeds}"));
        }
    }

    fn resolve(&mut self, id: &str) {
        let Some(folder) = self.folder(id) else {
            return self.begin(id);
        };
        let holder = format!("{id}@latest --as dev --agent {id}");
        let line = format!("resolve {holder} --result done --run-checks");
        if self.teamctl_or_kill(&folder, "resolve", &line, Kill("killed resolve", 20)) <= 0 {
            return;
        }
        if self.dice.roll(4) == 0 {
            self.teamctl(&folder, "release", &format!("release {holder}"));
        } else {
            self.shell(&folder, id, "mend; withdraw; work");
        }
    }

    fn verify(&mut self, id: &str) {
        self.look_in(id);
        let folder = self.folder(id).filter(|_| self.dice.roll(2) == 0);
        let folder = folder.unwrap_or_else(|| self.main.at("."));
        let (kind, verdict) = match self.dice.roll(6) {
            0 => ("reject", "--fail --evidence 'Add a line'"),
            1 => ("verify", "--pass --evidence 'Read it'"),
            _ => ("verify", "--pass --run-checks"),
        };
        let line = format!("verify {id}@latest {verdict} --as main");
        self.teamctl_or_kill(&folder, kind, &line, Kill("killed verify", 25));
    }

    fn land(&mut self, id: &str) {
        let main = self.main.at(".");
        // To name work that one has removed is to ask for it back.
        let was_removed = self.removed.iter().any(|token| token.issue() == id);
        let is_named = !was_removed && self.dice.roll(4) > 0;
        let what = if is_named { id } else { "--all" };
        let line = format!("land {what}");
        let code = self.teamctl_or_kill(&main, "land", &line, Kill("killed land", 45));
        if code == 0 && is_named {
            self.check_landed(id);
        }
        if code > 0 {
            self.make_way();
        }
        if code > 0 && is_named && !self.issues[id].has_arrived && self.dice.roll(2) == 0 {
            let line = format!("reopen {id}@latest --reason 'It does not land' --as main");
            self.teamctl(&main, "reopen", &line);
            self.is_integration_current = false;
        }
        if self.dice.roll(5) == 0 {
            self.teamctl(&main, "archive", &format!("archive {id}@latest --as main"));
        }
    }

    pub(super) fn drop_issue(&mut self, id: &str) {
        let line = format!("drop {id}@latest --reason 'Not wanted' --as main");
        self.teamctl(&self.main.at("."), "drop", &line);
    }

    /// Lets teamctl land and tidy what it will. Then one more issue must go all the way.
    pub(super) fn finish(&mut self) {
        let main = self.main.at(".");
        self.make_way();
        for id in IDS {
            // A planned kill would cut the last run short.
            fs::remove_file(main.root.join(format!("../stage/plan-{id}"))).ok();
        }
        for id in self.ids(|issue| [Stage::Open, Stage::Held].contains(&issue.stage)) {
            if self.dice.roll(2) == 0 {
                self.drop_issue(id);
            }
        }
        self.issues.insert("last", Issue::default());
        self.teamctl(&main, "new", "new last --scope last --check true");
        self.teamctl(&main, "run", "run --yes");
        self.is_integration_current = true;
        self.check_integration();
        self.check();
        assert_eq!(self.teamctl(&main, "land", "land last"), 0);
        self.teamctl(&main, "land", "land --all");
        self.check();
        assert!(self.issues["last"].has_arrived, "new work did not land");
        self.check_submodule();
        main.ok("validate");
    }
}
