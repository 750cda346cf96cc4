//! The protocol's closed vocabularies, each with one spelling and a forgiving reader.

use super::{Code, Result};
use crate::wording::model as say;
use clap::builder::{PossibleValue, TypedValueParser};

pub trait Word: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    /// What to call the vocabulary in a message.
    const NOUN: &'static str;

    fn as_str(self) -> &'static str;

    /// Reads a word in any letter case, with spaces, hyphens and underscores alike.
    fn read(text: &str) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.clone()
            .find(|word| word.as_str() == text)
            .or_else(|| all.find(|word| alike(word.as_str(), text)))
    }

    /// Reads what people say in place of a word. Arguments may use that, and reports may not.
    fn read_synonym(_text: &str) -> Option<Self> {
        None
    }

    fn choices() -> String {
        Self::ALL
            .iter()
            .map(|word| word.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn parse(text: &str) -> Result<Self> {
        Self::read(text)
            .or_else(|| Self::read_synonym(text))
            .ok_or_else(|| {
                Code::BadInput.error(
                    say::not_a_word(text, Self::NOUN),
                    say::use_one_of(Self::choices()),
                )
            })
    }
}

/// Whether two names differ only in letter case and separators.
pub fn alike(left: &str, right: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars()
            .filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'))
            .flat_map(char::to_lowercase)
    }
    letters(left).eq(letters(right))
}

macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $noun:literal { $($(#[$attribute:meta])* $variant:ident = $text:literal),+ $(,)? } $(or $synonyms:path)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline)]
        pub enum $name { $($(#[$attribute])* #[serde(rename = $text)] $variant),+ }

        $crate::model::words::spellings!($name, $noun { $($variant = $text),+ } $(or $synonyms)?);
    };
}

/// Reading and writing a vocabulary that is declared elsewhere.
macro_rules! spellings {
    ($name:ident, $noun:literal { $($variant:ident = $text:literal),+ } $(or $synonyms:path)?) => {
        impl clap::builder::ValueParserFactory for $name {
            type Parser = $crate::model::words::WordParser<Self>;
            fn value_parser() -> Self::Parser {
                $crate::model::words::WordParser(std::marker::PhantomData)
            }
        }

        impl $crate::model::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NOUN: &'static str = $noun;
            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),+ }
            }
            $(fn read_synonym(text: &str) -> Option<Self> {
                $synonyms(text)
            })?
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::model::Word::as_str(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
                <Self as $crate::model::Word>::parse(&String::deserialize(input)?)
                    .map_err(|error| serde::de::Error::custom($crate::wording::model::with_hint(&error, &error.hint)))
            }
        }
    };
}
pub(crate) use {spellings, words};

/// Offers a vocabulary in help and completions, and leaves reading it to the vocabulary.
#[derive(Clone)]
pub struct WordParser<W>(pub std::marker::PhantomData<W>);

impl<W: Word + Send + Sync> TypedValueParser for WordParser<W> {
    type Value = W;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> std::result::Result<W, clap::Error> {
        W::parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            W::ALL.iter().map(|word| PossibleValue::new(word.as_str())),
        ))
    }
}

words!(Kind, "report type" { Issue = "issue", Solution = "solution", Summary = "integration-summary" });
words!(Status, "status" { Open = "open", Assigned = "assigned", Blocked = "blocked", Resolved = "resolved", Archived = "archived" } or Status::read_informal);
words!(Priority, "priority" { Low = "low", Medium = "medium", High = "high", Critical = "critical" } or Priority::read_typed);
words!(Verification, "verification status" {
    NotStarted = "not_started", Passed = "passed", Failed = "failed", NotApplicable = "not_applicable",
});
words!(SeatStatus, "seat status" {
    Active = "active", Inactive = "inactive", Blocked = "blocked",
    Rebuilding = "rebuilding", Replaced = "replaced", Missing = "missing",
});
words!(Gate, "gate" { Human = "human" });
pub use crate::wording::Language;
spellings!(Language, "language" { English = "en", Chinese = "zh" });

impl Priority {
    /// A bare number is on beads' scale. In a stored report it could be on any.
    fn read_typed(text: &str) -> Option<Self> {
        Self::read_informal(text).or_else(|| Self::read_informal(&format!("p{text}")))
    }
    /// Reads a priority as people write it outside the protocol. The first word decides, as in `P1 - high`.
    pub fn read_informal(text: &str) -> Option<Self> {
        let first = text
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| !word.is_empty())?;
        match first.to_lowercase().trim_end_matches("优先级") {
            "p0" | "critical" | "urgent" | "blocker" | "highest" | "紧急" | "严重" | "最高" => {
                Some(Self::Critical)
            }
            "p1" | "high" | "major" | "important" | "高" | "重要" => Some(Self::High),
            "p2" | "medium" | "med" | "normal" | "moderate" | "中" | "中等" | "普通" | "一般" => {
                Some(Self::Medium)
            }
            "p3" | "p4" | "low" | "minor" | "trivial" | "lowest" | "低" | "最低" => {
                Some(Self::Low)
            }
            _ => None,
        }
    }
}

impl Status {
    /// Reads a status as other trackers name it.
    fn read_informal(text: &str) -> Option<Self> {
        let synonyms = [
            (Self::Open, "todo new backlog pending 待办 待处理"),
            (
                Self::Assigned,
                "in-progress doing wip started claimed 进行中 已认领",
            ),
            (Self::Blocked, "stuck on-hold 阻塞 已阻塞"),
            (
                Self::Resolved,
                "closed done fixed complete completed finished 完成 已完成 已解决 已关闭",
            ),
            (Self::Archived, "archive 归档 已归档"),
        ];
        synonyms
            .into_iter()
            .find(|(_, words)| words.split(' ').any(|word| alike(word, text)))
            .map(|(status, _)| status)
    }

    pub fn is_active(self) -> bool {
        match self {
            Self::Open | Self::Assigned | Self::Blocked => true,
            Self::Resolved | Self::Archived => false,
        }
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Assigned | Self::Blocked => "assigned",
            Self::Resolved => "resolved",
            Self::Archived => "archived",
        }
    }

    /// The verification values that the protocol allows in this status; the first claims the least.
    pub fn verifications(self) -> &'static [Verification] {
        match self {
            Self::Open => &[Verification::NotStarted],
            Self::Assigned | Self::Blocked => &[Verification::NotStarted, Verification::Failed],
            Self::Resolved | Self::Archived => &[Verification::NotApplicable, Verification::Passed],
        }
    }
}

/// Plain words that YAML 1.1 or 1.2 reads, in some letter case, as something other than text.
pub const YAML_WORDS: [&str; 12] = [
    "null", "true", "false", "yes", "no", "on", "off", "y", "n", "~", "<<", "=",
];
