//! Instants in the protocol's spelling (UTC, whole seconds) and lengths of time such as `2h`.

use super::{Code, Result};
use crate::wording::model as say;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(inline)]
pub struct Time(
    #[schemars(with = "String", regex(pattern = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$"))]
    jiff::Timestamp,
);

impl Time {
    pub fn new(instant: jiff::Timestamp) -> Self {
        Self(jiff::Timestamp::from_second(instant.as_second()).unwrap_or(instant))
    }

    /// Reads a time that states its offset. A local time is not an instant, so it gives `None`.
    pub fn read(text: &str) -> Option<Self> {
        text.parse().ok().map(Self::new)
    }

    pub fn read_local(text: &str, zone: &jiff::tz::TimeZone) -> Option<Self> {
        zone.to_timestamp(text.parse().ok()?).ok().map(Self::new)
    }

    /// Zero when `earlier` is in fact later, as it can be between machines.
    pub fn since(self, earlier: Self) -> Span {
        Span(Duration::from_secs(
            self.0
                .as_second()
                .saturating_sub(earlier.0.as_second())
                .max(0) as u64,
        ))
    }

    pub fn instant(self) -> jiff::Timestamp {
        self.0
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: serde::Serializer>(&self, output: S) -> std::result::Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        Self::read(&String::deserialize(input)?)
            .ok_or_else(|| serde::de::Error::custom(say::not_a_time()))
    }
}

/// A length of time such as `90s`, `15m`, `2h` or `1d`. A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String")]
pub struct Span(pub Duration);

impl Span {
    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let with_unit = if text.ends_with(|c: char| c.is_ascii_digit()) {
            format!("{text}s")
        } else {
            text.to_owned()
        };
        with_unit
            .parse::<jiff::Span>()
            .and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()))
            .ok()
            .and_then(|duration| Duration::try_from(duration).ok())
            .map(Self)
            .ok_or_else(|| Code::BadInput.error(say::not_a_span(text), say::write_a_span()))
    }
}

impl std::str::FromStr for Span {
    type Err = super::Error;
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl TryFrom<String> for Span {
    type Error = super::Error;
    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}

impl fmt::Display for Span {
    /// Rounded down to the largest unit that leaves two of it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_secs() {
            0 if !self.0.is_zero() => write!(f, "{}ms", self.0.as_millis()),
            seconds @ 0..120 => write!(f, "{seconds}s"),
            seconds @ 120..7_200 => write!(f, "{}m", seconds / 60),
            seconds @ 7_200..172_800 => write!(f, "{}h", seconds / 3_600),
            seconds => write!(f, "{}d", seconds / 86_400),
        }
    }
}
