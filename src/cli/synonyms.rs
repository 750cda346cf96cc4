//! What people who know gh, beads or Backlog.md type for teamctl's commands and flags.

use crate::wording::Suggestion;

/// Words that may stand where `report` does.
pub const NOUNS: [&str; 6] = ["report", "reports", "issue", "issues", "task", "tasks"];

/// The command that a verb stands for, and the flags that it implies.
pub fn verb(word: &str) -> Option<(&'static str, &'static [&'static str])> {
    Some(match word {
        "create" | "add" | "file" => ("report new", &[]),
        "ls" => ("report list", &[]),
        "ready" => ("report list", &["--ready"]),
        "blocked" => ("report list", &["--status=blocked"]),
        "search" | "find" | "grep" => ("report list", &["--all", "--grep"]),
        "view" | "get" | "info" => ("report show", &[]),
        "take" => ("report claim", &[]),
        "unclaim" => ("report release", &[]),
        "reassign" | "handoff" => ("report assign", &[]),
        "comment" => ("report note", &[]),
        "update" | "modify" => ("report edit", &[]),
        "close" | "done" | "finish" | "complete" => ("report resolve", &[]),
        "approve" => ("report verify", &["--pass"]),
        "reject" => ("report verify", &["--fail"]),
        "review" => ("report verify", &[]),
        "history" => ("log", &[]),
        "check" | "lint" | "doctor" => ("validate", &[]),
        "seats" => ("seat list", &[]),
        _ => return None,
    })
}

/// The one right command for a verb that would do more than its typist may think, or needs other words.
pub fn instead_of_verb(word: &str) -> Option<Suggestion> {
    Some(match word {
        "next" => Suggestion::to("claim").flag("next").option("as", "ROLE"),
        "develop" => Suggestion::to("start").id("ID").option("as", "ROLE"),
        "comments" => Suggestion::to("note").id("ID").positional("text", "TEXT"),
        "unassign" => Suggestion::to("release").id("ID@V"),
        "delete" | "remove" | "rm" | "cancel" => {
            Suggestion::to("drop").id("ID@V").option("reason", "TEXT")
        }
        "dep" | "deps" | "depend" | "link" => {
            Suggestion::to("edit").id("ID@V").option("depends-on", "ID")
        }
        "open" => Suggestion::to("reopen").id("ID@V").option("reason", "TEXT"),
        "prime" | "onboard" => Suggestion::to("resume").option("as", "ROLE"),
        "revert" | "rollback" => Suggestion::to("undo"),
        "pull" | "push" => Suggestion::to("sync"),
        "import" => Suggestion::to("plan").positional("file", "FILE"),
        "browser" | "web" => Suggestion::to("board"),
        _ => return None,
    })
}

/// What a flag may stand for. The first that the command has is meant.
pub fn flag(name: &str) -> &'static [&'static str] {
    match name {
        "m" | "message" | "c" | "comment" => {
            &["text", "reason", "result", "answer", "evidence", "body"]
        }
        "r" | "reason" => &["reason", "result", "answer", "anyway"],
        "b" | "body" | "d" | "desc" | "description" => &["body", "text"],
        "F" => &["body-file", "text-file"],
        "t" => &["title"],
        "p" => &["priority"],
        "a" | "assignee" | "assign" | "owner" => &["suggest", "to", "owner"],
        "s" | "state" => &["status"],
        "S" | "search" | "query" => &["grep"],
        "n" | "L" => &["limit"],
        "dep" | "deps" | "depends" | "blocked-by" => &["depends-on", "on"],
        "ac" | "acceptance" | "criteria" => &["accept"],
        "question" => &["ask"],
        "approve" => &["pass"],
        "reject" | "request-changes" => &["fail"],
        "role" => &["as"],
        "y" => &["yes"],
        _ => &[],
    }
}

/// Whether a flag sets what teamctl does not keep. `-t` is gh's title, and beads' type.
pub fn is_foreign(flag: &str, value: &str) -> bool {
    match flag {
        "l" | "label" | "labels" | "add-label" | "milestone" => true,
        "t" | "type" => ["bug", "feature", "task", "epic", "chore"].contains(&value),
        _ => false,
    }
}

/// The one right command for what other trackers do by editing a field.
pub fn instead_of_edit(flag: &str, value: &str) -> Option<Suggestion> {
    let value = value.to_lowercase();
    Some(match (flag, value.as_str()) {
        ("status" | "state" | "s", "done" | "closed" | "resolved") => Suggestion::to("resolve")
            .id("ID@V")
            .option("result", "TEXT")
            .option("evidence", "TEXT"),
        ("status" | "state" | "s", "blocked") => {
            Suggestion::to("block").id("ID@V").option("reason", "TEXT")
        }
        ("status" | "state" | "s", "open" | "todo" | "to do") => {
            Suggestion::to("reopen").id("ID@V").option("reason", "TEXT")
        }
        ("status" | "state" | "s" | "claim", _) => {
            Suggestion::to("claim").id("ID").option("as", "ROLE")
        }
        ("assignee" | "add-assignee" | "a" | "owner", _) => {
            Suggestion::to("assign").id("ID").option("to", "ROLE")
        }
        ("notes" | "note" | "append-notes", _) => {
            Suggestion::to("note").id("ID").positional("text", "TEXT")
        }
        _ => return None,
    })
}
