//! `.teamctl/config.toml`.

use super::{Code, Language, Result, Roles, Span};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{collections::BTreeMap, num::NonZeroU64};

pub const SETTINGS_PATH: &str = ".teamctl/config.toml";

/// The settings in `.teamctl/config.toml`. Every key is optional.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The language of new reports and of the block in AGENTS.md.
    pub language: Language,
    /// Roles to add, or built-in ones to adjust.
    pub roles: Roles,
    /// Commands that an issue's checks can name as `@name`.
    pub checks: BTreeMap<String, String>,
    /// How long a holder may be silent before it is flagged. Default: 2h.
    pub stale_after: Span,
    /// How many failed attempts block an issue for a person.
    pub max_attempts: NonZeroU64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: Language::default(),
            roles: Roles::default(),
            checks: BTreeMap::new(),
            stale_after: Span::seconds(2 * 3_600),
            max_attempts: NonZeroU64::new(3).expect("3 is not zero"),
        }
    }
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self> {
        toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            Code::BadSettings.error(
                format!("{SETTINGS_PATH}:{line}: {}", error.message()),
                format!("correct that line of {SETTINGS_PATH}"),
            )
        })
    }

    /// The command that a check stands for.
    pub fn command<'a>(&'a self, check: &'a str) -> Result<&'a str> {
        let Some(name) = check.strip_prefix('@') else { return Ok(check) };
        self.checks.get(name).map(String::as_str).ok_or_else(|| {
            Code::BadInput.error(
                format!("the check `{check}` is not defined"),
                format!("add `{name} = \"COMMAND\"` under [checks] in {SETTINGS_PATH}"),
            )
        })
    }
}
