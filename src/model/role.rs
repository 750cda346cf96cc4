//! Roles: the protocol's ten, and those a team adds in its settings.

use super::{Code, Result, words::alike};
use crate::wording::model as say;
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

struct BuiltIn {
    role: Role,
    short: &'static str,
    duty: fn() -> String,
    /// Other names that an argument may use, with spaces between them.
    synonyms: &'static str,
}

static BUILT_IN: [BuiltIn; 10] = [
    BuiltIn {
        role: Role::MAIN,
        short: "main",
        duty: say::duty_of_main,
        synonyms: "human user person lead coordinator orchestrator 主线程 主控 用户 人工",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Product Agent")),
        short: "product",
        duty: say::duty_of_product,
        synonyms: "product-manager product-owner po 产品 产品经理",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Design Agent")),
        short: "design",
        duty: say::duty_of_design,
        synonyms: "designer ui ux 设计 设计师",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Design Standards Expert")),
        short: "design-standards",
        duty: say::duty_of_design_standards,
        synonyms: "design-system 设计规范",
    },
    BuiltIn {
        role: Role::DEV,
        short: "dev",
        duty: say::duty_of_dev,
        synonyms: "developer development engineer coder programmer implementer 开发 开发者 研发 工程师",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Development Standards Lead")),
        short: "dev-standards",
        duty: say::duty_of_dev_standards,
        synonyms: "development-standards 开发规范",
    },
    BuiltIn {
        role: Role::TEST,
        short: "test",
        duty: say::duty_of_test,
        synonyms: "tester testing tests qa reviewer review verifier 测试 测试员 评审 审查",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Customer Support Agent")),
        short: "support",
        duty: say::duty_of_support,
        synonyms: "docs doc documentation writer customer-support 客服 文档",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Project Management Agent")),
        short: "pm",
        duty: say::duty_of_pm,
        synonyms: "project-manager project-management 项目管理 项目经理",
    },
    BuiltIn {
        role: Role(Cow::Borrowed("Skill Expert Agent")),
        short: "skill",
        duty: say::duty_of_skill,
        synonyms: "skills skill-expert 技能",
    },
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
    /// The duty that the settings give.
    duty: Option<String>,
    pub context: Vec<String>,
}

impl Definition {
    /// What the role looks after. A built-in duty is in the current language. May be empty.
    pub fn duty(&self) -> String {
        let built_in = BUILT_IN.iter().find(|known| known.role == self.role);
        self.duty
            .clone()
            .or_else(|| built_in.map(|known| (known.duty)()))
            .unwrap_or_default()
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<RoleSetting>")]
#[schemars(inline, with = "Vec<RoleSetting>")]
pub struct Roles(Vec<Definition>);

impl Default for Roles {
    fn default() -> Self {
        let define = |known: &BuiltIn| Definition {
            role: known.role.clone(),
            short: known.short.into(),
            duty: None,
            context: vec![],
        };
        Self(BUILT_IN.iter().map(define).collect())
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
                return Err(say::bad_role_name(bad));
            }
            let index = roles
                .0
                .iter()
                .position(|known| alike(&known.role, &name))
                .unwrap_or(roles.0.len());
            for wanted in [Some(&name), short.as_ref()].into_iter().flatten() {
                if let Some(other) = roles.position(wanted).filter(|other| *other != index) {
                    return Err(say::role_name_taken(wanted, &roles.0[other].role));
                }
            }
            if index == roles.0.len() {
                roles.0.push(Definition {
                    role: Role::as_typed(&name),
                    short: name,
                    duty: None,
                    context: vec![],
                });
            } else if index < BUILT_IN.len()
                && short
                    .as_ref()
                    .is_some_and(|short| *short != roles.0[index].short)
            {
                return Err(say::short_name_fixed(&roles.0[index].role));
            }
            let definition = &mut roles.0[index];
            definition.short = short
                .unwrap_or_else(|| definition.short.to_lowercase())
                .replace(' ', "-");
            definition.duty = duty.or(definition.duty.take());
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

    /// Reads an argument, which unlike a file may use a common synonym.
    pub fn parse(&self, name: &str) -> Result<Role> {
        let is_meant = |known: &&BuiltIn| known.synonyms.split(' ').any(|word| alike(word, name));
        let by_synonym = || Some(BUILT_IN.iter().find(is_meant)?.role.clone());
        self.read(name).or_else(by_synonym).ok_or_else(|| {
            let known: Vec<&str> = self.iter().map(|known| known.short.as_str()).collect();
            let choices = say::choose_a_role(known.join(", "));
            let hint = match self.nearest(name) {
                Some(nearest) => say::did_you_mean_or(nearest, choices),
                None => choices,
            };
            Code::BadInput.error(say::not_a_role(name), hint)
        })
    }

    /// The short name of the role that `name` is most likely a misspelling of.
    fn nearest(&self, name: &str) -> Option<&str> {
        let defined = self
            .iter()
            .flat_map(|known| [&*known.short, &*known.role].map(|word| (word, &*known.short)));
        let synonyms = BUILT_IN
            .iter()
            .flat_map(|known| known.synonyms.split(' ').map(|word| (word, known.short)));
        let name = name.to_lowercase();
        defined
            .chain(synonyms)
            .map(|(word, short)| {
                (
                    strsim::normalized_damerau_levenshtein(&word.to_lowercase(), &name),
                    short,
                )
            })
            .filter(|(likeness, _)| *likeness >= 0.5)
            .min_by(|a, b| b.0.total_cmp(&a.0))
            .map(|(_, short)| short)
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
