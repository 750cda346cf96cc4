//! Report ids, and the handles by which people and agents name a report at a version.

use super::{Code, Error, Kind, Result, Status, Word, limits, text::require_no_credential};
use crate::wording::{Suggestion, model as say};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Deref};

const SLUG_BYTES: usize = 48;
/// Leaves room under the common 255-byte file name limit for the type, a suffix and `.md`.
const CHOSEN_SLUG_BYTES: usize = 200;

/// A report's file name without `.md`. Only older files have one that is not well formed.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[schemars(inline, description = "")]
pub struct ReportId(
    #[schemars(regex(pattern = r"^(issue|solution|integration-summary)(-[a-z0-9]+)+$"))] String,
);

impl ReportId {
    /// The id that a link or a path names, whether or not such a report exists.
    pub fn named_by(link: &str) -> Self {
        let link = link.trim();
        let name =
            &link[memchr::memrchr2(b'/', b'\\', link.as_bytes()).map_or(0, |slash| slash + 1)..];
        Self(name.strip_suffix(".md").unwrap_or(name).to_owned())
    }

    pub fn from_title(kind: Kind, title: &str) -> Self {
        let slug = slug(title, SLUG_BYTES);
        Self(format!(
            "{kind}-{}",
            if slug.is_empty() { "untitled" } else { &slug }
        ))
    }

    pub fn from_slug(kind: Kind, chosen: &str) -> Result<Self> {
        require_no_credential(chosen).map_err(|error| error.at(say::the_slug()))?;
        let id = Self(format!("{kind}-{chosen}"));
        if id.is_well_formed(kind) && chosen.len() <= CHOSEN_SLUG_BYTES {
            return Ok(id);
        }
        let hint = say::slug_rules(CHOSEN_SLUG_BYTES, Self::from_title(kind, chosen).slug());
        Code::BadInput.fail(say::not_a_slug(chosen), hint)
    }

    /// The id that `migrate` gives an older file. Deriving it lets old names work without an index.
    pub fn migrated(&self, kind: Kind) -> Self {
        if self.is_well_formed(kind) {
            return self.clone();
        }
        let rest = slug(&self.0.replacen(kind.as_str(), "", 1), CHOSEN_SLUG_BYTES);
        Self(format!(
            "{kind}-{}",
            if rest.is_empty() { "untitled" } else { &rest }
        ))
    }

    pub fn kind(&self) -> Option<Kind> {
        Kind::leading(&self.0)
    }

    /// The id without its type.
    pub fn slug(&self) -> &str {
        self.kind()
            .map_or(&self.0, |kind| &self.0[kind.as_str().len() + 1..])
    }

    pub fn with_kind(&self, kind: Kind) -> Self {
        Self(format!("{kind}-{}", self.slug()))
    }

    pub fn is_well_formed(&self, kind: Kind) -> bool {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
        };
        self.kind() == Some(kind) && self.slug().split('-').all(is_word)
    }

    /// This id, or the first of `id-2`, `id-3`… that is free.
    pub fn first_free(&self, is_free: impl FnMut(&Self) -> bool) -> Self {
        (1..)
            .map(|number| self.numbered(number))
            .find(is_free)
            .expect("some number is free")
    }

    /// The id that this name stands for if its `issue-` was left out.
    pub fn with_issue_prefix(&self) -> Self {
        Self::named_by(&format!("issue-{self}"))
    }

    /// This id, then the same with `-2`, `-3` and so on.
    pub fn numbered(&self, number: usize) -> Self {
        if number < 2 {
            self.clone()
        } else {
            Self(format!("{self}-{number}"))
        }
    }
}

impl Kind {
    /// The type that an id starts with.
    pub fn leading(id: &str) -> Option<Self> {
        let leads = |kind: &Self| {
            id.strip_prefix(kind.as_str())
                .is_some_and(|rest| rest.starts_with('-'))
        };
        Self::ALL.iter().copied().find(leads)
    }
}

/// Transliterates `text` to whole lower-case words that fit in `bytes`.
pub fn slug(text: &str, bytes: usize) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ")
        .replace('\'', "")
        .to_ascii_lowercase();
    let mut slug = String::new();
    for word in ascii
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        if slug.is_empty() {
            slug.push_str(&word[..word.len().min(bytes)]);
        } else if slug.len() + 1 + word.len() <= bytes {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    slug
}

impl Deref for ReportId {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ReportId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// What a caller said about the version it had read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Unstated,
    Latest,
    Version(u64),
}

/// A report as a caller names it: `issue-login-loop@3`, `login-loop`, a path, or its exact title.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String", description = "")]
pub struct Handle {
    pub name: ReportId,
    pub expected: Expected,
}

/// A name may become part of a path, so a title's slashes are held as characters that look like them.
const SLASHES: [(&str, &str); 2] = [("/", "\u{2215}"), ("\\", "\u{2216}")];

/// The id that a path to a report names, or else the whole of `text`, which may be a title.
fn name_in(text: &str) -> ReportId {
    let text = text.trim();
    let file = ReportId::named_by(text);
    let is_ledger_folder = |folder: &str| {
        folder == "agent-reports" || Status::ALL.iter().any(|status| status.folder() == folder)
    };
    let is_in_ledger = text.rsplit(['/', '\\']).skip(1).any(is_ledger_folder);
    let is_one_word = !text.contains(' ');
    let is_markdown = text.ends_with(".md");
    if (is_in_ledger && (is_one_word || is_markdown))
        || (is_one_word && (file.kind().is_some() || is_markdown))
    {
        return file;
    }
    let title = SLASHES.iter().fold(text.to_owned(), |text, (slash, held)| {
        text.replace(slash, held)
    });
    ReportId::named_by(&title)
}

/// Takes a final `@3` or `@latest` off `text`. Any other `@` is part of a title.
fn split_version(text: &str) -> (&str, Expected) {
    match text.trim().rsplit_once('@') {
        Some((name, "latest")) => (name, Expected::Latest),
        Some((name, version)) if let Ok(version) = version.parse() => {
            (name, Expected::Version(version))
        }
        _ => (text, Expected::Unstated),
    }
}

/// How a handle spells a title, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TitleMatch {
    /// What looked like a version is the end of the title, as in `Upgrade to react@18`.
    WithVersion,
    Name,
    /// The same title, after [`Handle::latest`] has replaced that end.
    VersionReplaced,
}

impl Handle {
    pub fn parse(text: &str) -> Result<Self> {
        let (name, expected) = split_version(text);
        let handle = Self {
            name: name_in(name),
            expected,
        };
        if handle.name.is_empty()
            || name.len() > limits::LINE_BYTES
            || handle.name.contains(char::is_control)
        {
            return Code::BadInput
                .fail(say::not_an_id(), say::list_the_ids(Suggestion::to("list")));
        }
        Ok(handle)
    }

    /// The name as it was typed, for messages.
    pub fn typed_name(&self) -> String {
        SLASHES
            .iter()
            .fold(self.name.to_string(), |name, (slash, held)| {
                name.replace(held, slash)
            })
    }

    /// Whether this is `title`, in any letter case.
    pub fn matches_title(&self, title: &str) -> Option<TitleMatch> {
        let folded = |text: &str| name_in(&text.to_lowercase());
        let name = folded(&self.typed_name());
        let is_name = |text: &str| folded(text) == name;
        let (start, end) = split_version(title);
        if is_name(title) {
            Some(TitleMatch::Name)
        } else if end == Expected::Unstated || !is_name(start) {
            None
        } else if end == self.expected {
            Some(TitleMatch::WithVersion)
        } else {
            (self.expected == Expected::Latest).then_some(TitleMatch::VersionReplaced)
        }
    }

    /// What the caller said about the version of the report with this title.
    pub fn expected_of(&self, title: &str) -> Expected {
        match self.matches_title(title) {
            Some(TitleMatch::WithVersion) => Expected::Unstated,
            _ => self.expected,
        }
    }

    pub fn latest(id: &ReportId) -> Self {
        Self {
            name: id.clone(),
            expected: Expected::Latest,
        }
    }
}

impl std::str::FromStr for Handle {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl TryFrom<String> for Handle {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}
