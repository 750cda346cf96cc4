//! Roles: the protocol's ten, and those a team adds in its settings.

use super::{Code, Result, words::alike};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, fmt, ops::Deref};

/// A role's full name, as files hold it.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[schemars(inline, description = "")]
pub struct Role(Cow<'static, str>);

impl Role {
    pub const MAIN: Self = Self(Cow::Borrowed("Main Thread"));
    pub const DEV: Self = Self(Cow::Borrowed("Development Agent"));
    pub const TEST: Self = Self(Cow::Borrowed("Test Supervisor Agent"));

    /// A name found in a file, kept as it is even when no such role is defined.
    pub fn as_typed(name: &str) -> Self {
        Self(Cow::Owned(name.to_owned()))
    }

    pub fn is_main(&self) -> bool {
        *self == Self::MAIN
    }
}

impl Deref for Role {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

const BUILT_IN: [(Role, &str, &str); 10] = [
    (Role::MAIN, "main", "triage, integration, delivery"),
    (
        Role(Cow::Borrowed("Product Agent")),
        "product",
        "scope and acceptance criteria",
    ),
    (
        Role(Cow::Borrowed("Design Agent")),
        "design",
        "interface and interaction",
    ),
    (
        Role(Cow::Borrowed("Design Standards Expert")),
        "design-standards",
        "the design system and its document",
    ),
    (Role::DEV, "dev", "implementation"),
    (
        Role(Cow::Borrowed("Development Standards Lead")),
        "dev-standards",
        "AGENTS.md and repository rules",
    ),
    (
        Role::TEST,
        "test",
        "reproduction, verification, remaining risk",
    ),
    (
        Role(Cow::Borrowed("Customer Support Agent")),
        "support",
        "README and user guidance",
    ),
    (
        Role(Cow::Borrowed("Project Management Agent")),
        "pm",
        "git scope, versions, releases",
    ),
    (
        Role(Cow::Borrowed("Skill Expert Agent")),
        "skill",
        "skill files",
    ),
];

/// One `[[roles]]` entry. Naming a built-in role changes its duty or gives it context files.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoleSetting {
    /// The full name that files hold, such as "Security Agent".
    pub name: String,
    /// The name for the command line, such as "security".
    pub short: Option<String>,
    /// What the role looks after.
    pub duty: Option<String>,
    /// Files that an agent in this role reads first.
    #[serde(default)]
    pub context: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub role: Role,
    pub short: String,
    pub duty: String,
    pub context: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<RoleSetting>")]
#[schemars(inline, with = "Vec<RoleSetting>")]
pub struct Roles(Vec<Definition>);

impl Default for Roles {
    fn default() -> Self {
        let define = |(role, short, duty): (Role, &str, &str)| Definition {
            role,
            short: short.into(),
            duty: duty.into(),
            context: vec![],
        };
        Self(BUILT_IN.map(define).into())
    }
}

impl TryFrom<Vec<RoleSetting>> for Roles {
    type Error = String;

    fn try_from(settings: Vec<RoleSetting>) -> std::result::Result<Self, String> {
        let mut roles = Self::default();
        for RoleSetting {
            name,
            short,
            duty,
            context,
        } in settings
        {
            if let Some(bad) = [Some(&name), short.as_ref()]
                .into_iter()
                .flatten()
                .find(|name| !is_role_name(name))
            {
                return Err(format!(
                    "`{bad}` cannot name a role: start with a letter, use letters, digits, hyphens and single spaces, and avoid words that YAML reads as true, false or null"
                ));
            }
            let index = roles
                .0
                .iter()
                .position(|known| alike(&known.role, &name))
                .unwrap_or(roles.0.len());
            for wanted in [Some(&name), short.as_ref()].into_iter().flatten() {
                if let Some(other) = roles.position(wanted).filter(|other| *other != index) {
                    return Err(format!("`{wanted}` already names {}", roles.0[other].role));
                }
            }
            if index == roles.0.len() {
                roles.0.push(Definition {
                    role: Role::as_typed(&name),
                    short: name,
                    duty: String::new(),
                    context: vec![],
                });
            } else if index < BUILT_IN.len()
                && short
                    .as_ref()
                    .is_some_and(|short| *short != roles.0[index].short)
            {
                return Err(format!(
                    "the short name of {} is fixed",
                    roles.0[index].role
                ));
            }
            let definition = &mut roles.0[index];
            definition.short = short
                .unwrap_or_else(|| definition.short.to_lowercase())
                .replace(' ', "-");
            definition.duty = duty.unwrap_or_else(|| definition.duty.clone());
            definition.context = context;
        }
        Ok(roles)
    }
}

/// Role names are written unquoted in YAML, table cells and history lines.
fn is_role_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.len() <= 80
        && name
            .split(' ')
            .all(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '-'))
        && !super::words::YAML_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(name))
}

impl Roles {
    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.0.iter()
    }

    fn position(&self, name: &str) -> Option<usize> {
        let exact = self.0.iter().position(|known| *known.role == *name);
        exact.or_else(|| {
            self.0
                .iter()
                .position(|known| alike(&known.role, name) || alike(&known.short, name))
        })
    }

    /// The role with this full or short name, ignoring case, spaces and hyphens.
    pub fn read(&self, name: &str) -> Option<Role> {
        self.position(name).map(|index| self.0[index].role.clone())
    }

    pub fn parse(&self, name: &str) -> Result<Role> {
        self.read(name).ok_or_else(|| {
            let known: Vec<&str> = self.iter().map(|known| known.short.as_str()).collect();
            let hint = format!(
                "use one of: {}; or add it under [[roles]] in .teamctl/config.toml",
                known.join(", ")
            );
            Code::BadInput.error(format!("`{name}` is not a role"), hint)
        })
    }

    pub fn definition(&self, role: &Role) -> Option<&Definition> {
        self.0.iter().find(|known| known.role == *role)
    }

    /// The name to type after `--as`.
    pub fn short(&self, role: &Role) -> String {
        self.definition(role).map_or_else(
            || super::text::shell_word(role),
            |known| known.short.clone(),
        )
    }
}
