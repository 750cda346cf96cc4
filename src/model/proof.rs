//! How much an issue's checks show about its work.

use super::words::words;
use crate::wording::proof as say;
use schemars::JsonSchema;
use serde::Deserialize;

words!(Grade, "proof" {
    Proven = "proven", Passing = "passing", TestsChanged = "tests-changed", Written = "written",
});

impl Grade {
    /// In plain words.
    pub fn meaning(self) -> String {
        match self {
            Self::Proven => say::proven(),
            Self::Passing => say::passing(),
            Self::TestsChanged => say::tests_changed(),
            Self::Written => say::written(),
        }
    }

    /// Such as `proof: proven (a check fails without …)`.
    pub fn explained(self) -> String {
        say::explained(self, self.meaning())
    }
}

words!(Required, "required proof" { Passing = "passing", Proven = "proven" });

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProofSettings {
    /// Globs for the files that are tests. Default: each language's usual names.
    pub tests: Option<Vec<String>>,
    /// The least grade that `run` verifies without a reviewer or a person. Default: passing.
    pub require: Required,
}

impl Default for ProofSettings {
    fn default() -> Self {
        Self {
            tests: None,
            require: Required::Passing,
        }
    }
}
