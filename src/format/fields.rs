//! Reads scanned entries into typed values, noting each way in which they depart from the protocol.

use super::{
    mapping::{Entry, Fault, Scalar},
    scalar::yaml_would_misread,
    splice::line_number,
};
use crate::{
    model::{ReportId, Role, Roles, Time, Word, text::gist},
    wording::format as say,
};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    MissingKey,
    BadValue,
    UnknownRole,
    /// A key given twice with different values.
    Contradiction,
    /// Understood, but not as the protocol writes it.
    Spelling,
    /// Plain text that a YAML reader takes for something else.
    YamlAmbiguous,
}

#[derive(Clone, Debug)]
pub struct Flaw {
    pub kind: FlawKind,
    pub key: String,
    pub line: usize,
    pub message: String,
}

/// Values that the model does not hold: unknown keys, and known ones that were not understood.
pub type AsTyped = Vec<(String, Value)>;

/// Whether the key holds a word, number, time or id, after which `#` starts a comment.
pub fn is_typed(key: &str) -> bool {
    const PROSE: [&str; 11] = [
        "related_files",
        "verification_evidence",
        "scope",
        "checks",
        "needs_human",
        "dropped",
        "task_id",
        "task_type",
        "migrated_from",
        "notes",
        "replaced_by",
    ];
    !PROSE.contains(&key)
}

/// Takes keys one by one. What cannot be understood gives `None`, a flaw, and its value as typed.
pub struct Fields<'a, 'e> {
    text: &'a str,
    entries: &'e [Entry<'a>],
    taken: Vec<bool>,
    /// Keys are nearly always in order, so the search starts after the last one found.
    cursor: usize,
    /// Every entry before this one is taken.
    first_free: usize,
    /// Whether a key that is taken but absent is a flaw.
    pub required: bool,
    pub flaws: Vec<Flaw>,
    pub as_typed: AsTyped,
    fault: Option<Fault>,
}

impl<'a, 'e> Fields<'a, 'e> {
    pub fn new(text: &'a str, entries: &'e [Entry<'a>]) -> Self {
        let taken = vec![false; entries.len()];
        Self {
            text,
            entries,
            taken,
            cursor: 0,
            first_free: 0,
            required: true,
            flaws: vec![],
            as_typed: vec![],

            fault: None,
        }
    }

    pub fn flaw(&mut self, kind: FlawKind, key: &str, at: usize, message: String) {
        // One cause, one flaw: a second remark on the same spelling adds nothing.
        if !self
            .flaws
            .iter()
            .any(|flaw| flaw.key == key && flaw.kind == kind)
        {
            self.flaws.push(Flaw {
                kind,
                key: key.into(),
                line: line_number(self.text, at),
                message,
            });
        }
    }

    fn take(&mut self, key: &'static str) -> Option<&'e Entry<'a>> {
        // Most of teamctl's own keys are absent, and by then few entries are left to look through.
        let is_it = |index: &usize| !self.taken[*index] && self.entries[*index].key == key;
        let found = (self.cursor..self.entries.len())
            .find(is_it)
            .or_else(|| (self.first_free..self.cursor).find(is_it));
        let Some(index) = found else {
            if self.required {
                let at = self.entries.first().map_or(0, |entry| entry.span.start);
                self.flaw(FlawKind::MissingKey, key, at, say::key_missing(key));
                self.as_typed.push((key.into(), Value::Null));
            }
            return None;
        };
        (self.taken[index], self.cursor) = (true, index + 1);
        self.first_free += self.taken[self.first_free..]
            .iter()
            .take_while(|taken| **taken)
            .count();
        let entry = &self.entries[index];
        if !entry.tidy {
            self.flaw(
                FlawKind::Spelling,
                key,
                entry.span.start,
                say::key_spelling(key),
            );
        }
        Some(entry)
    }

    fn checked<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.fault.get_or_insert(fault)).ok()
    }

    /// Reads a typed value. `read` also says whether it was spelled as the protocol spells it.
    fn typed<T: ToString>(
        &mut self,
        key: &'static str,
        (kind, expected): (FlawKind, &dyn Fn() -> String),
        read: impl Fn(&str) -> Option<(T, bool)>,
    ) -> Option<T> {
        let entry = self.take(key)?;
        let scalar = self.checked(entry.scalar(true))?;
        if scalar.is_none() && !self.required {
            return None;
        }
        let Some((value, exact)) = scalar.as_ref().and_then(|scalar| read(&scalar.text)) else {
            let typed = scalar.map(|scalar| scalar.text.into_owned());
            let message = say::bad_value(
                key,
                gist(typed.as_deref().unwrap_or("null"), 60),
                expected(),
            );
            self.flaw(kind, key, entry.span.start, message);
            self.as_typed.push((key.into(), typed.into()));
            return None;
        };
        if !exact || scalar.is_some_and(|scalar| !scalar.plain) {
            self.flaw(
                FlawKind::Spelling,
                key,
                entry.span.start,
                say::value_spelling(key, value.to_string()),
            );
        }
        Some(value)
    }

    pub fn word<W: Word + ToString>(&mut self, key: &'static str) -> Option<W> {
        let expected = || say::one_of(W::choices());
        self.typed(key, (FlawKind::BadValue, &expected), |text| {
            W::read(text).map(|word| (word, word.as_str() == text))
        })
    }

    pub fn number(&mut self, key: &'static str, least: u64) -> Option<u64> {
        let read = |text: &str| {
            text.parse::<u32>()
                .ok()
                .map(u64::from)
                .filter(|number| *number >= least)
        };
        self.typed(
            key,
            (FlawKind::BadValue, &|| say::whole_number_from(least)),
            |text| Some((read(text)?, !text.starts_with('+'))),
        )
    }

    pub fn flag(&mut self, key: &'static str) -> Option<bool> {
        self.typed(
            key,
            (FlawKind::BadValue, &|| say::true_or_false()),
            |text| match text.to_ascii_lowercase().as_str() {
                "true" | "yes" => Some((true, text == "true")),
                "false" | "no" => Some((false, text == "false")),
                _ => None,
            },
        )
    }

    pub fn time(&mut self, key: &'static str) -> Option<Time> {
        let exact = |text: &str| {
            matches!(
                text.as_bytes(),
                [
                    _,
                    _,
                    _,
                    _,
                    b'-',
                    _,
                    _,
                    b'-',
                    _,
                    _,
                    b'T',
                    _,
                    _,
                    b':',
                    _,
                    _,
                    b':',
                    _,
                    _,
                    b'Z'
                ]
            )
        };
        let expected = || say::time_with_zone();
        self.typed(key, (FlawKind::BadValue, &expected), |text| {
            Some((Time::read(text)?, exact(text)))
        })
    }

    /// An undefined role is kept as typed, with a flaw.
    pub fn role(&mut self, key: &'static str, roles: &Roles) -> Option<Role> {
        let read = |text: &str| {
            roles
                .read(text)
                .map(|role| (*role == *text, role))
                .map(|(exact, role)| (role, exact))
        };
        let known = self.typed(key, (FlawKind::UnknownRole, &|| say::a_role()), read);
        known.or_else(|| {
            self.as_typed
                .last()
                .filter(|(last, _)| last == key)?
                .1
                .as_str()
                .map(Role::as_typed)
        })
    }

    /// A link, which may be written as a path.
    pub fn link(&mut self, key: &'static str) -> Option<ReportId> {
        let entry = self.take(key)?;
        self.checked(entry.scalar(true))?
            .map(|scalar| ReportId::named_by(&scalar.text))
            .filter(|id| !id.is_empty())
    }

    pub fn id(&mut self, key: &'static str) -> Option<String> {
        self.typed(key, (FlawKind::BadValue, &|| say::an_id()), |text| {
            Some((text.to_owned(), true))
        })
    }

    pub fn text(&mut self, key: &'static str) -> Option<String> {
        let entry = self.take(key)?;
        let scalar = self.checked(entry.scalar(is_typed(key)))??;
        self.note_ambiguity(key, &scalar);
        Some(scalar.text.into_owned()).filter(|text| !text.is_empty())
    }

    /// For a key that schema 1 leaves free. One that holds anything else stays the writer's own.
    pub fn if_ours<T>(&mut self, key: &'static str, read: fn(&str) -> Option<T>) -> Option<T> {
        let mut untaken = self.entries[self.first_free..].iter();
        let entry = untaken.find(|entry| entry.key == key)?;
        let value = read(&entry.scalar(true).ok()??.text)?;
        self.take(key).map(|_| value)
    }

    fn note_ambiguity(&mut self, key: &str, scalar: &Scalar<'_>) {
        if scalar.plain && yaml_would_misread(&scalar.text) {
            let message = say::yaml_would_misread(gist(&scalar.text, 60), key);
            self.flaw(FlawKind::YamlAmbiguous, key, scalar.at, message);
        }
    }

    fn items(&mut self, key: &'static str) -> Vec<Scalar<'a>> {
        let Some(entry) = self.take(key) else {
            return vec![];
        };
        let Some(list) = self.checked(entry.list(is_typed(key))) else {
            return vec![];
        };
        if !list.flat {
            self.flaw(
                FlawKind::Spelling,
                key,
                entry.span.start,
                say::list_spelling(key),
            );
        }
        list.items
    }

    pub fn list(&mut self, key: &'static str) -> Vec<String> {
        let items = self.items(key);
        items.iter().for_each(|item| self.note_ambiguity(key, item));
        items
            .into_iter()
            .map(|item| item.text.into_owned())
            .collect()
    }

    pub fn links(&mut self, key: &'static str) -> Vec<ReportId> {
        let items = self.items(key);
        let link = |item: Scalar<'_>| {
            let id = ReportId::named_by(&item.text);
            if !item.plain || *id != *item.text {
                self.flaw(FlawKind::Spelling, key, item.at, say::bare_ids(key, &id));
            }
            id
        };
        items.into_iter().map(link).collect()
    }

    /// Looks over the entries that nobody took: repeated keys, and keys that teamctl does not know.
    pub fn finish(mut self) -> Result<(Vec<Flaw>, AsTyped), Fault> {
        let entries = self.entries;
        let mut first_of = std::collections::BTreeMap::new();
        let taken: Vec<&Entry<'_>> = if self.first_free == entries.len() {
            vec![]
        } else {
            entries
                .iter()
                .zip(&self.taken)
                .filter(|(_, taken)| **taken)
                .map(|(entry, _)| entry)
                .collect()
        };
        for (index, entry) in entries.iter().enumerate() {
            if self.taken[index] {
                continue;
            }
            let key = &*entry.key;
            let at = entry.span.start;
            let value = entry.value()?;
            let known = taken.iter().copied().find(|other| other.key == key);
            let (is_known, first) = (
                known.is_some(),
                known.or_else(|| {
                    Some(*first_of.entry(key).or_insert(entry))
                        .filter(|first| first.span != entry.span)
                }),
            );
            match first {
                Some(first) if first.value()? != value || !is_known => {
                    let message =
                        say::key_given_twice(key, gist(first.inline, 40), gist(entry.inline, 40));
                    self.flaw(
                        FlawKind::Contradiction,
                        key,
                        at.max(first.span.start),
                        message,
                    );
                }
                Some(_) => self.flaw(FlawKind::Spelling, key, at, say::write_key_once(key)),
                None => self.as_typed.push((key.into(), value)),
            }
            if self.flaws.len() > 64 {
                break;
            }
        }
        self.fault.map_or(Ok((self.flaws, self.as_typed)), Err)
    }
}
