//! The real agent hosts, against a scripted model on loopback.
#![cfg(unix)]

mod claude;
mod codex;
mod dialects;
mod installed;
mod model;
mod running;

use crate::support::{Team, has, lacks};
use model::{Model, say, shell};

/// The first sub-agent claimed `a`. The second claimed `b`, and tried to edit a file of `a`.
#[track_caller]
fn assert_each_is_reminded_of_its_own(model: &Model) {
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

/// The host claims `a`, and leaves its scope while a person adds a note.
#[track_caller]
fn assert_news_arrives(team: &Team, run_host: impl FnOnce(&Model)) {
    let person = team.at(".");
    let model = Model::start(move |request| match request.turn {
        0 => shell("teamctl report claim a --as dev"),
        1 => {
            person.ok("report note a 'Use the cache'");
            shell("touch stray")
        }
        2 => shell("echo more > stray"),
        _ => say("done"),
    });
    run_host(&model);
    assert_eq!(team.read("stray"), "more\n");
    let requests = model.requests();
    for news in ["Use the cache", "outside the scope of issue-a@3: stray"] {
        has(&requests[2].body, news);
        assert_eq!(requests[3].body.matches(news).count(), 1);
    }
}
