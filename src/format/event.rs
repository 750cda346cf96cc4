//! The one place that spells what a step did, and reads it back. These words are stored, so they
//! stay as they are, and in English.

use crate::model::{
    Action, Event, Identity, Object, Origin, ReportId, Role, Time, Word, agent::Cost,
    credentials::MARK, text::gist,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{borrow::Cow, fmt};

const EARLY: &str = "although not ready";
const BY_HAND: &str = "by hand";
const IS_NOW: &str = " is now ";

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Origin(origin) => f.write_str(&origin_words(origin).join(" ")),
            Self::EarlyOrigin(origin) => f.write_str(
                &[origin_words(origin), vec![EARLY.into()]]
                    .concat()
                    .join(" "),
            ),
            Self::Blocker(id) => write!(f, "on {id}"),
            Self::Owner(role) => write!(f, "to {role}"),
            Self::Question(question) => write!(f, "answering “{question}”"),
            Self::Undone(version) => write!(f, "v{version}"),
            Self::Cost(cost) => {
                let tokens = cost
                    .tokens
                    .map_or("unknown".into(), |tokens| tokens.to_string());
                write!(f, "for {:.1}s with {tokens} tokens", cost.seconds)?;
                cost.dollars
                    .iter()
                    .try_for_each(|dollars| write!(f, " and ${dollars:.6}"))?;
                cost.thread
                    .iter()
                    .try_for_each(|thread| write!(f, " in thread {thread}"))
            }
            Self::Plan(name) => write!(f, "from {name}"),
            Self::Fields(names) => f.write_str(&names.join(", ")),
            Self::HandEdit => f.write_str(BY_HAND),
            Self::Other(words) | Self::Unknown { words, .. } => f.write_str(words),
        }
    }
}

fn origin_words(Origin { branch, commit }: &Origin) -> Vec<String> {
    let branch = branch.iter().map(|branch| format!("on {branch}"));
    let commit = commit
        .iter()
        .map(|commit| format!("at {}", commit.get(..12).unwrap_or(commit)));
    branch.chain(commit).collect()
}

/// Reads an action and its object. Nothing is lost: what would be spelled otherwise stays as words.
pub fn read(what: &str) -> Option<(Action, Object)> {
    let (word, words) = what.split_once(' ').unwrap_or((what, ""));
    let Some(action) = Action::read(word).filter(|action| *action != Action::Unknown) else {
        let is_word = word.starts_with(|c: char| c.is_ascii_lowercase())
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || "-_".contains(c));
        let object = Object::Unknown {
            action: word.into(),
            words: words.into(),
        };
        return is_word.then_some((Action::Unknown, object));
    };
    let object = read_object(action, words).filter(|object| object.to_string() == words);
    Some((
        action,
        object.unwrap_or_else(|| Object::Other(words.into())),
    ))
}

fn read_object(action: Action, words: &str) -> Option<Object> {
    use Action::*;
    Some(match action {
        _ if words.is_empty() => Object::None,
        Created if words.starts_with("from ") => Object::Plan(words.strip_prefix("from ")?.into()),
        Created | Claimed | Recovered | Resolved => match words.strip_suffix(EARLY) {
            Some(origin) => Object::EarlyOrigin(read_origin(origin)),
            None => Object::Origin(read_origin(words)),
        },
        Blocked => Object::Blocker(ReportId::named_by(words.strip_prefix("on ")?)),
        Assigned | Reassigned => Object::Owner(Role::as_typed(words.strip_prefix("to ")?)),
        Unblocked => Object::Question(words.strip_prefix("answering “")?.strip_suffix('”')?.into()),
        Undid => Object::Undone(words.strip_prefix('v')?.parse().ok()?),
        Ran => Object::Cost(read_cost(words)?),
        Edited if words == BY_HAND => Object::HandEdit,
        Edited => Object::Fields(words.split(", ").map(Into::into).collect()),
        _ => return None,
    })
}

fn read_origin(words: &str) -> Origin {
    let words: Vec<&str> = words.split(' ').collect();
    let after = |word: &str| Some(words.chunks_exact(2).find(|pair| pair[0] == word)?[1].into());
    Origin {
        branch: after("on"),
        commit: after("at"),
    }
}

fn read_cost(words: &str) -> Option<Cost> {
    let words: Vec<&str> = words.split(' ').collect();
    let ["for", seconds, "with", tokens, "tokens", thread @ ..] = &words[..] else {
        return None;
    };
    let (dollars, thread) = match thread {
        ["and", dollars, thread @ ..] => (dollars.strip_prefix('$')?.parse::<f64>().ok(), thread),
        _ => (None, thread),
    };
    let seconds: f64 = seconds.strip_suffix('s')?.parse().ok()?;
    seconds.is_finite().then(|| Cost {
        seconds,
        tokens: tokens.parse().ok(),
        dollars: dollars.filter(|dollars| dollars.is_finite()),
        thread: thread.last().map(ToString::to_string),
    })
}

/// The text of a `merged` step that gave reports new ids.
pub fn renames_text(renames: impl IntoIterator<Item = [ReportId; 2]>) -> String {
    let mut each: Vec<_> = renames
        .into_iter()
        .map(|[old, new]| format!("{old}{IS_NOW}{new}"))
        .collect();
    each.sort();
    each.dedup();
    each.join("; ")
}

/// False only if the file records no rename. Much cheaper than parsing it.
pub fn may_record_rename(file: &str) -> bool {
    file.contains(IS_NOW)
}

/// The text of an `edited` step, from each field's name and what it said before.
pub fn replaced_text(fields: &[(&str, String)]) -> String {
    let earlier = fields.iter().filter(|(_, old)| !old.is_empty());
    earlier
        .map(|(name, old)| format!("{name} was “{old}”"))
        .collect::<Vec<_>>()
        .join("; ")
}

impl Event {
    /// The id that `new` had before this step.
    pub fn renamed_from(&self, new: &ReportId) -> Option<ReportId> {
        let mut renames = self
            .text
            .split("; ")
            .filter_map(|each| each.split_once(IS_NOW));
        let (old, _) = renames.find(|(_, to)| *to == &**new)?;
        (self.action == Action::Merged).then(|| ReportId::named_by(old))
    }

    /// Whether this step took `title` from its report.
    pub fn replaced_title(&self, title: &str) -> bool {
        self.action == Action::Edited
            && self
                .text
                .starts_with(&replaced_text(&[("title", title.into())]))
    }

    /// The action as the history spells it.
    pub fn word(&self) -> &str {
        match &self.object {
            Object::Unknown { action, .. } => action,
            _ => self.action.as_str(),
        }
    }

    /// The action and its object, such as `assigned to Development Agent`.
    pub fn what(&self) -> String {
        format!("{} {}", self.word(), self.object).trim_end().into()
    }

    /// The same with the start of the text, for messages.
    pub fn gist(&self, bytes: usize) -> String {
        if self.text.is_empty() {
            self.what()
        } else {
            format!("{}: {}", self.what(), gist(&self.text, bytes))
        }
    }

    /// Whether the two have one text, apart from what was redacted.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let is_redacted = |event: &Self| event.text.contains(MARK) || event.what().contains(MARK);
        (&self.object, &self.text) == (&other.object, &other.text)
            || is_redacted(self)
            || is_redacted(other)
    }
}

#[derive(Serialize, JsonSchema)]
struct Spelled<'a> {
    version: u64,
    at: Time,
    #[serde(flatten)]
    actor: &'a Identity,
    /// Such as `claimed`. A later version may add words.
    action: &'a str,
    /// What the action applied to, such as `to Development Agent`. May be empty.
    object: String,
    /// The note, reason or result. May be empty.
    text: &'a str,
}

impl Serialize for Event {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spelled = Spelled {
            version: self.version,
            at: self.at,
            actor: &self.actor,
            action: self.word(),
            object: self.object.to_string(),
            text: &self.text,
        };
        spelled.serialize(serializer)
    }
}

impl JsonSchema for Event {
    fn schema_name() -> Cow<'static, str> {
        "Event".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Spelled::json_schema(generator)
    }
}

#[cfg(test)]
mod tests;
