//! One history line by itself: how it starts, and how it is read.

use super::event;
use crate::model::{Event, Identity, Role, Time, text::is_line_break};

/// Ids are free text, so the characters that delimit them are written as percent escapes.
const ID_ESCAPES: [(&str, &str); 4] = [
    ("%", "%25"),
    (")", "%29"),
    (",", "%2C"),
    ("thread ", "thread%20"),
];

/// The version, time and actor.
pub fn stamp(event: &Event) -> String {
    let escape = |id: &String| {
        ID_ESCAPES
            .iter()
            .fold(id.replace(is_line_break, " "), |id, (from, to)| {
                id.replace(from, to)
            })
    };
    let Identity {
        role,
        agent_id,
        thread_id,
    } = &event.actor;
    let actor = Identity {
        role: role.clone(),
        agent_id: agent_id.as_ref().map(escape),
        thread_id: thread_id.as_ref().map(escape),
    };
    format!("v{} {} {actor}", event.version, event.at)
}

pub fn parse_line(line: &str) -> Option<Event> {
    let (version, rest) = line.strip_prefix("- v")?.split_once(' ')?;
    let (at, rest) = rest.split_once(' ')?;
    let version = version.parse().ok()?;
    let at = Time::read(at)?;
    let (role, rest) = rest.split_at(rest.find([':', '('])?);
    let (ids, rest) = rest
        .strip_prefix('(')
        .map_or(Some(("", rest)), |rest| rest.split_once(')'))?;
    let what = rest.strip_prefix(": ")?.trim_end();
    let (what, text) = what.split_once(": ").unwrap_or((what, ""));
    let (action, object) = event::read(what)?;
    let mut actor = Identity::of(Role::as_typed(role.trim_end()));
    let unescape = |id: &str| {
        ID_ESCAPES
            .iter()
            .rev()
            .fold(id.to_owned(), |id, (to, from)| id.replace(from, to))
    };
    for id in ids.split(", ").filter(|id| !id.is_empty()) {
        match id.strip_prefix("thread ") {
            Some(thread) => actor.thread_id = Some(unescape(thread)),
            None => actor.agent_id = Some(unescape(id)),
        }
    }
    Some(Event {
        version,
        at,
        actor,
        action,
        object,
        text: text.into(),
    })
}
