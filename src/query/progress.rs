//! Where a claim stands, for a holder that remembers nothing of it.

use crate::{
    model::{Action, Event, Object, Origin, text::gist},
    wording::briefing as say,
};

const FINDING_BYTES: usize = 600;
const NOTE_BYTES: usize = 240;
/// Of answers and of notes, so that one long history leaves room for other work.
const MOST_LINES: usize = 8;

pub struct Progress<'a> {
    history: &'a [Event],
    /// The latest rejection or reopening, unless the issue has been resolved since.
    rejection: Option<&'a Event>,
    /// The latest first, as are the notes.
    answers: Vec<&'a Event>,
    /// Those since the issue was last resolved.
    notes: Vec<&'a Event>,
}

impl<'a> Progress<'a> {
    pub fn of(history: &'a [Event]) -> Self {
        let said = || history.iter().rev().filter(|event| !event.text.is_empty());
        let unresolved = || said().take_while(|event| event.action != Action::Resolved);
        Self {
            history,
            rejection: unresolved()
                .find(|event| matches!(event.action, Action::Rejected | Action::Reopened)),
            answers: said()
                .filter(|event| event.action == Action::Unblocked)
                .collect(),
            notes: unresolved()
                .filter(|event| event.action == Action::Noted)
                .collect(),
        }
    }

    /// Whether the issue was handed back to its holder, who has not handed it on again.
    pub fn has_come_back(&self) -> bool {
        let direction = |event: &Event| match event.action {
            Action::Rejected | Action::Unblocked => Some(true),
            Action::Claimed | Action::Resolved | Action::Blocked => Some(false),
            _ => None,
        };
        self.history.iter().rev().find_map(direction) == Some(true)
    }

    /// The last thing that was said, unless `lines` has it.
    pub fn last_word(&self) -> Option<&'a Event> {
        use Action::*;
        self.history
            .iter()
            .rfind(|event| !event.text.is_empty())
            .filter(|event| !matches!(event.action, Rejected | Reopened | Unblocked | Noted))
    }

    /// The most important first.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.rejection.map(line));
        lines.extend(self.answers.iter().copied().take(MOST_LINES).map(line));
        lines.extend(Origin::of(self.history).branch.map(say::claimed_on));
        lines.extend(self.notes.iter().copied().take(MOST_LINES).map(line));
        let more = self.answers.len().saturating_sub(MOST_LINES)
            + self.notes.len().saturating_sub(MOST_LINES);
        if more > 0 {
            lines.push(say::more_in_brief(more));
        }
        lines
    }
}

/// A note or an answer for a worker that is under way, and so will not read it in a brief.
pub fn news(event: &Event) -> String {
    const BYTES: usize = 2_000;
    match event.action {
        Action::Noted => say::noted(event.version, &event.actor.role, gist(&event.text, BYTES)),
        _ => line(event),
    }
}

fn line(event: &Event) -> String {
    let text = |bytes| gist(&event.text.replace('\n', " "), bytes);
    let role = &event.actor.role;
    match event.action {
        Action::Rejected => say::rejected(event.version, role, text(FINDING_BYTES)),
        Action::Reopened => say::reopened(event.version, role, text(FINDING_BYTES)),
        Action::Unblocked => {
            // The object holds the question, without which "yes" says nothing.
            let mut answer = text(FINDING_BYTES);
            if event.object != Object::None {
                answer += &format!(" ({})", gist(&event.object.to_string(), NOTE_BYTES));
            }
            say::answered(event.version, role, answer)
        }
        _ => say::noted(event.version, role, text(NOTE_BYTES)),
    }
}
