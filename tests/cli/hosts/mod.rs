//! The real agent hosts, against a scripted model on loopback.
#![cfg(unix)]

mod claude;
mod codex;
mod dialects;
mod installed;
mod model;
mod running;

use crate::support::{has, lacks};

/// The first sub-agent claimed `a`. The second claimed `b`, and tried to edit a file of `a`.
#[track_caller]
fn assert_each_is_reminded_of_its_own(model: &model::Model) {
    let [_, first, second] = model.threads().try_into().unwrap();
    has(&second.body, "is in the scope of issue-a@2");
    for (sub_agent, own, other) in [
        (first, "issue-a", "issue-b"),
        (second, "issue-b", "issue-a"),
    ] {
        let is_reminder = |text: &&str| text.contains("have written nothing back");
        let reminder = sub_agent
            .body
            .rsplit(['"', '\n'])
            .find(is_reminder)
            .unwrap();
        has(reminder, own);
        lacks(reminder, other);
    }
}
