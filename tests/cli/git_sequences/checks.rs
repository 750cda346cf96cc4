//! What must hold after each step, and at the end.

use super::{HandEdit, Sequence};
use crate::support::*;
use serde_json::Value;
use std::{collections::BTreeSet, fs};

#[derive(PartialEq)]
pub struct ReportFile {
    pub id: String,
    pub path: String,
    pub text: String,
}

impl ReportFile {
    fn version(&self) -> u64 {
        let mut lines = self.text.lines();
        let number = lines.find_map(|line| line.strip_prefix("version: "));
        number.unwrap().parse().unwrap()
    }
}

fn has_version(files: &[ReportFile], id: &str, version: u64) -> bool {
    let mut copies = files.iter().filter(|file| file.id == id);
    copies.any(|file| file.version() >= version)
}

impl HandEdit {
    pub fn is_in(&self, files: &[ReportFile]) -> bool {
        files.iter().any(|file| file.text.contains(&self.line))
    }
}

fn answer(team: &Team, line: &str) -> Value {
    serde_json::from_str(&team.ok(&format!("--json {line}"))).unwrap()
}

/// A path is given from the caller's own folder, so it is left out.
fn without_path(mut report: Value) -> Value {
    report.as_object_mut().unwrap().remove("path");
    report
}

fn listing(team: &Team) -> Vec<Value> {
    let listed = answer(team, "report list --all");
    let reports = listed["reports"].as_array().unwrap();
    reports.iter().cloned().map(without_path).collect()
}

impl Sequence {
    /// The reports in the main checkout, in the order of their paths.
    pub(super) fn report_files(&self) -> Vec<ReportFile> {
        let mut files = Vec::new();
        for status in ["open", "assigned", "resolved", "archived"] {
            let folder = format!("agent-reports/{status}");
            let entries = fs::read_dir(self.main.root.join(&folder));
            for entry in entries.into_iter().flatten() {
                let name = entry.unwrap().file_name().into_string().unwrap();
                let path = format!("{folder}/{name}");
                files.extend(name.strip_suffix(".md").map(|id| ReportFile {
                    id: id.into(),
                    text: self.main.read(&path),
                    path,
                }));
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Whether the files lack a version that was acknowledged, or an edit that was met.
    pub(super) fn is_behind(&self, files: &[ReportFile]) -> bool {
        let mut known = self.known.iter();
        let mut met = self.edits.iter().filter(|edit| edit.is_met);
        known.any(|(id, known)| !has_version(files, id, known.version))
            || met.any(|edit| !edit.is_in(files))
    }

    /// Whether the files lack something that teamctl left in them. Otherwise the next write catches up.
    pub(super) fn is_taken_back(&self, files: &[ReportFile]) -> bool {
        let mut left = self.left.iter();
        let mut met = self.edits.iter().filter(|edit| edit.is_met);
        left.any(|file| !has_version(files, &file.id, file.version()))
            || met.any(|edit| edit.is_in(&self.left) && !edit.is_in(files))
    }

    pub(super) fn check_answers(&mut self) {
        let reports = listing(&self.worktrees[self.dice.roll(2)]);
        for (id, known) in &mut self.known {
            let found: Vec<&Value> = reports
                .iter()
                .filter(|report| report["report_id"] == **id)
                .collect();
            let [report] = found[..] else {
                panic!("{id} is listed {} times", found.len());
            };
            let version = report["version"].as_u64().unwrap();
            assert!(
                version >= known.version,
                "{id} went back from version {} to {version}",
                known.version
            );
            assert_eq!(
                (report["status"].as_str(), report["agent_id"].as_str()),
                (Some(&*known.status), known.holder.as_deref()),
                "{id} changed its status or holder"
            );
            known.version = version;
        }
    }

    /// Gives what `show` said.
    pub(super) fn check_shown(&self, id: &str) -> Value {
        let shown = answer(&self.worktrees[0], &format!("report show {id}"));
        for note in &self.known[id].notes {
            has(shown["body"].as_str().unwrap(), note);
        }
        let history = shown["history"].as_array().unwrap();
        let versions = history.iter().map(|step| step["version"].as_u64());
        assert_eq!(
            versions.collect::<BTreeSet<_>>().len(),
            history.len(),
            "{id} has a version twice: {}",
            shown["body"]
        );
        shown
    }

    pub(super) fn check_end(&mut self) {
        let before = self.report_files();
        self.restore();
        self.check_answers();
        let after = self.report_files();
        for edit in &self.edits {
            let is_owed = edit.is_met || edit.is_in(&before);
            assert!(!is_owed || edit.is_in(&after), "{:?} is lost", edit.line);
        }

        let copy = Team::empty();
        copy.set_time("09:30");
        for (path, bytes) in self.main.files() {
            copy.write(&path, bytes);
        }
        assert_eq!(listing(&copy), listing(&self.main), "the copy differs");
        for id in self.known.keys() {
            let shown = answer(&copy, &format!("report show {id}"));
            let own = self.check_shown(id);
            assert_eq!(shown["body"], own["body"], "the copy of {id} differs");
        }
        copy.ok("validate");
    }
}
