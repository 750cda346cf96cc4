//! `.teamctl/config.toml`.

use super::{
    Code, Language, Result, Role, Roles, Span,
    agent::{Agent, RunLimits},
    proof::ProofSettings,
    words::words,
    work::Workspace,
};
use crate::wording::model as say;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, num::NonZeroU64};

pub const SETTINGS_PATH: &str = ".teamctl/config.toml";

pub const LEDGER_BRANCH: &str = "teamctl-ledger";

words!(Worktrees, "worktree mode" { Shared = "shared", Separate = "separate" });

words!(Layout, "ledger layout" { Tracked = "tracked", Branch = "branch" });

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
    /// How long one check may run. Default: 30m.
    pub check_timeout: Span,
    /// How long a holder may be silent before it is flagged. Default: 2h.
    pub stale_after: Span,
    /// How many failed attempts block an issue for a person. Default: 3.
    pub max_attempts: NonZeroU64,
    /// Whether linked worktrees use the main checkout's ledger or their own. Default: shared.
    pub worktrees: Worktrees,
    /// Whether the ledger's files are tracked with the code, or versioned on a branch of their own. Default: tracked.
    pub ledger: Layout,
    /// Shares the ledger with other clones. Without it nothing touches the network.
    pub sync: Option<Sync>,
    /// The programs that `run` calls: `default`, or a role's name. The test role's also reviews.
    pub agents: BTreeMap<String, Agent>,
    pub run: RunLimits,
    /// How the worktrees of `start`, `land` and `run` are made.
    pub workspace: Workspace,
    pub proof: ProofSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sync {
    /// The name of a git remote, such as "origin".
    pub remote: String,
    /// The branch there that holds the ledger and nothing else.
    #[serde(default = "ledger_branch")]
    pub branch: String,
}

fn ledger_branch() -> String {
    LEDGER_BRANCH.into()
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: Language::default(),
            roles: Roles::default(),
            checks: BTreeMap::new(),
            check_timeout: Span::seconds(30 * 60),
            stale_after: Span::seconds(2 * 3_600),
            max_attempts: NonZeroU64::new(3).expect("3 is not zero"),
            worktrees: Worktrees::Shared,
            ledger: Layout::Tracked,
            sync: None,
            agents: BTreeMap::new(),
            run: RunLimits::default(),
            workspace: Workspace::default(),
            proof: ProofSettings::default(),
        }
    }
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self> {
        let settings: Self = toml::from_str(text).map_err(|error| {
            let line = error
                .span()
                .map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            Code::BadSettings.error(
                format!("{SETTINGS_PATH}:{line}: {}", error.message()),
                say::correct_that_line(SETTINGS_PATH),
            )
        })?;
        for (name, agent) in &settings.agents {
            let fault = if name != "default" && settings.roles.read(name).is_none() {
                say::agent_is_not_a_role(SETTINGS_PATH, name)
            } else if agent.command.is_empty() && agent.preset.is_none() {
                say::agent_needs_a_command(SETTINGS_PATH, name)
            } else {
                continue;
            };
            return Code::BadSettings.fail(fault, say::name_agent_after_role());
        }
        Ok(settings)
    }

    /// The agent that is set for this role in particular.
    pub fn agent(&self, role: &Role) -> Option<&Agent> {
        self.agents
            .iter()
            .find(|(name, _)| self.roles.read(name).as_ref() == Some(role))
            .map(|(_, agent)| agent)
    }

    /// Signs of life stay on the machine that made them.
    pub fn sees_liveness(&self) -> bool {
        self.sync.is_none()
    }

    /// The command that a check stands for.
    pub fn command<'a>(&'a self, check: &'a str) -> Result<&'a str> {
        let Some(name) = check.strip_prefix('@') else {
            return Ok(check);
        };
        self.checks.get(name).map(String::as_str).ok_or_else(|| {
            Code::BadInput.error(
                say::check_not_defined(check),
                say::define_the_check(name, SETTINGS_PATH),
            )
        })
    }
}

/// The text of the settings with another word under a top-level key, and everything else as it was.
pub fn with_word(text: &str, key: &str, word: impl std::fmt::Display) -> Result<String> {
    let stated: BTreeMap<String, toml::Spanned<toml::Value>> = toml::from_str(text)
        .map_err(|error| Code::BadSettings.error(error.message(), say::correct_the_file()))?;
    Ok(match stated.get(key).map(|value| value.span()) {
        Some(span) => format!("{}\"{word}\"{}", &text[..span.start], &text[span.end..]),
        None => format!(
            "{key} = \"{word}\"\n{}",
            text.trim_start_matches('\u{feff}')
        ),
    })
}
