//! The teamctl commands of a sequence, which run in the linked worktrees.

use super::{Known, Sequence, WRITE_WHILE_BEHIND};
use serde_json::Value;

pub const VERBS: [&str; 11] = [
    "new", "claim", "note", "block", "unblock", "resolve", "verify", "archive", "undo", "restore",
    "show",
];
/// Each line of prose is added below a paragraph of its own, so that no two edits conflict.
pub const PARAGRAPHS: usize = 8;

/// What the protocol allows next, with the likelier steps repeated.
fn next_verbs(issue: &Known) -> &'static [&'static str] {
    match &*issue.status {
        "open" => &["claim"],
        "assigned" => &["resolve", "resolve", "block"],
        "blocked" => &["unblock"],
        "resolved" if issue.is_verified => &["archive"],
        "resolved" => &["verify"],
        _ => &["note"],
    }
}

impl Sequence {
    fn issues(&self) -> Vec<String> {
        let ids = self.known.keys().filter(|id| id.starts_with("issue-"));
        ids.cloned().collect()
    }

    pub(super) fn file_issue(&mut self) {
        let paragraphs = (0..PARAGRAPHS).map(|number| format!("Paragraph {number}.\n\n"));
        let body: String = paragraphs.collect();
        let title = format!("n{}", self.issues().len());
        let line = format!("report new {title} --body '{body}'");
        self.write("new", &line, "--as test");
    }

    pub(super) fn agent_step(&mut self) {
        let issues = self.issues();
        let id = &issues[self.dice.roll(issues.len())];
        match self.dice.roll(20) {
            0..2 => self.file_issue(),
            2..5 => self.take_step("note", id),
            5..7 => self.take_step("undo", id),
            7 => self.restore(),
            8 => {
                self.count("show");
                self.check_shown(id);
            }
            _ => {
                let verb = self.dice.pick(next_verbs(&self.known[id]));
                self.take_step(verb, id);
            }
        }
    }

    fn take_step(&mut self, verb: &'static str, id: &str) {
        let issue = &self.known[id];
        let anyone = self.dice.pick(&["w1", "w2"]);
        let worker = issue.holder.as_deref().unwrap_or(anyone);
        let actor = match verb {
            "verify" => "--as test".into(),
            "archive" => "--as main".into(),
            "undo" => issue.last_actor.clone(),
            _ => format!("--as dev --agent {worker}"),
        };
        let text = format!("text-{}-end", self.log.len());
        let version = issue.version.to_string();
        let line = match verb {
            "undo" => format!("undo {id}"),
            "verify" => crate::model::line("pass", id, &version, &text),
            _ => crate::model::line(verb, id, &version, &text),
        };
        self.write(verb, &line, &actor);
        if verb == "note" {
            self.known.get_mut(id).unwrap().notes.push(text);
        }
    }

    /// Only `undo` may be refused, since some steps cannot be taken back.
    fn write(&mut self, verb: &'static str, line: &str, actor: &str) {
        let files = self.report_files();
        let is_behind = self.is_behind(&files);
        let short = line.split(" --").next().unwrap();
        self.log.push(format!("teamctl {short} {actor}"));
        let ran = self.worktrees[self.dice.roll(2)].run(&format!("--json {line} {actor}"));
        if verb == "undo" && matches!(ran.code, 3..=5) {
            self.log.push("  (refused)".into());
            return;
        }
        assert_eq!(ran.code, 0, "{}{}", ran.out, ran.err);
        self.count(verb);
        if is_behind {
            self.count(WRITE_WHILE_BEHIND);
        }
        if let Some(way) = &mut self.way_back {
            way.has_write = true;
        }
        let after = self.report_files();
        if after != files {
            self.left = after;
            self.left_on = self.main.read(".git/HEAD");
        }
        let answer: Value = serde_json::from_str(&ran.out).unwrap();
        let written = self.written(&answer);
        for edit in &mut self.edits {
            let is_active = matches!(
                &*self.known[&edit.id].status,
                "open" | "assigned" | "blocked"
            );
            let is_written = written.iter().any(|report| report["report_id"] == *edit.id);
            edit.is_met |= (is_active || is_written) && edit.is_in(&files);
        }
        for report in &written {
            self.acknowledge(report, actor);
        }
    }

    /// The reports that an answer says were written. Of some it gives only the handle.
    fn written(&self, answer: &Value) -> Vec<Value> {
        let named = ["report", "solution"].map(|key| answer[key].clone());
        let mut written: Vec<Value> = named.into_iter().filter(Value::is_object).collect();
        let lists = ["archived", "also"].map(|key| answer[key].as_array());
        for handle in lists.into_iter().flatten().flatten() {
            let (id, version) = handle.as_str().unwrap().split_once('@').unwrap();
            let report = self.worktrees[0].report(id);
            assert_eq!(report["version"].to_string(), version, "{id}");
            written.push(report);
        }
        written
    }

    fn acknowledge(&mut self, report: &Value, actor: &str) {
        let id = report["report_id"].as_str().unwrap();
        let known = self.known.entry(id.into()).or_default();
        let version = report["version"].as_u64().unwrap();
        assert!(version > known.version, "{id}@{version} is used twice");
        known.version = version;
        known.status = report["status"].as_str().unwrap().into();
        known.holder = report["agent_id"].as_str().map(Into::into);
        known.is_verified = report["verified_by"].is_string();
        known.last_actor = actor.into();
    }

    pub(super) fn restore(&mut self) {
        self.log.push("teamctl restore".into());
        self.worktrees[self.dice.roll(2)].ok("restore");
        self.count("restore");
        self.left = self.report_files();
        self.left_on = self.main.read(".git/HEAD");
        self.way_back = None;
    }
}
