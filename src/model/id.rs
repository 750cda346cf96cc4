//! Report ids, and the handles by which people and agents name a report at a version.

use super::{Code, Error, Kind, Result, Word, credentials};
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
        credentials::require_none(chosen).map_err(|error| error.at("the slug"))?;
        let id = Self(format!("{kind}-{chosen}"));
        if id.is_well_formed(kind) && chosen.len() <= CHOSEN_SLUG_BYTES {
            return Ok(id);
        }
        let hint = format!(
            "use up to {CHOSEN_SLUG_BYTES} of a-z, 0-9 and single hyphens, as in `{}`",
            Self::from_title(kind, chosen).slug()
        );
        Code::BadInput.fail(format!("`{chosen}` is not a slug"), hint)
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

/// A report as a caller names it: `issue-login-loop@3`, `login-loop`, or a path.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String", description = "")]
pub struct Handle {
    pub name: ReportId,
    pub expected: Expected,
}

impl Handle {
    pub fn parse(text: &str) -> Result<Self> {
        let file = ReportId::named_by(text);
        let (name, expected) = match file.rsplit_once('@') {
            None => (&*file, Expected::Unstated),
            Some((name, "latest")) => (name, Expected::Latest),
            Some((name, version)) => match version.parse() {
                Ok(version) => (name, Expected::Version(version)),
                Err(_) => {
                    return Code::BadInput.fail(
                        format!("`{version}` is not a version"),
                        "write ID@3 or ID@latest",
                    );
                }
            },
        };
        let name = ReportId::named_by(name);
        if name.is_empty() || name.len() > 240 || name.contains(char::is_control) {
            return Code::BadInput.fail(
                "that is not a report id",
                "list the ids with `teamctl report list`",
            );
        }
        Ok(Self { name, expected })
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
