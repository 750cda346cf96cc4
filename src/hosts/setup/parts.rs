//! What each host needs, and how each part goes into a file's text and out again.

use super::Host;
use crate::{
    format::{
        block::{HASH, MARKDOWN},
        json::Container,
        splice::{self, Edit},
    },
    model::{Code, Error, Result},
    wording::{Language, hosts as say},
};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const EVENTS: [&str; 6] = [
    "SessionStart",
    "SubagentStart",
    "PreToolUse",
    "PostToolUse",
    "Stop",
    "SubagentStop",
];
const HOOK: &str = "teamctl hook";
const IMPORT: &str = "@AGENTS.md";
const SERVER: &str = "[mcp_servers.teamctl]\ncommand = \"teamctl\"\nargs = [\"mcp\"]\nenv_vars = [\"TEAMCTL_ROOT\", \"TEAMCTL_ROLE\", \"TEAMCTL_AGENT\"]";

/// One file of the skill. A file that a language lacks does not compile.
#[derive(Clone, Copy)]
pub struct SkillFile {
    name: &'static str,
    english: &'static str,
    chinese: &'static str,
}

macro_rules! skill {
    ($($name:literal),+) => {[$(SkillFile {
        name: $name,
        english: include_str!(concat!("../../../templates/en/skill/", $name)),
        chinese: include_str!(concat!("../../../templates/zh/skill/", $name)),
    }),+]};
}
const SKILL: [SkillFile; 5] = skill!(
    "SKILL.md",
    "references/triage.md",
    "references/briefs.md",
    "references/verification.md",
    "references/git-closure.md"
);

impl SkillFile {
    fn text(self, language: Language) -> &'static str {
        match language {
            Language::English => self.english,
            Language::Chinese => self.chinese,
        }
    }

    /// The language of `text`, if it is this file as `setup` writes it.
    pub fn language_of(self, text: &str) -> Option<Language> {
        let text = text.replace("\r\n", "\n");
        [Language::English, Language::Chinese]
            .into_iter()
            .find(|language| self.text(*language) == text)
    }
}

pub enum Part {
    Skill(SkillFile),
    Hook(&'static str),
    JsonServer,
    TomlServer,
    Import,
}

/// The text of each container that was there but empty, by its keys. Without this, taking its last
/// entry away could not tell it from one that `setup` made.
pub type Empties = BTreeMap<String, String>;

impl Host {
    pub fn parts(self) -> Vec<(String, Part)> {
        let (skills, hooks, others) = match self {
            Self::Codex => (
                ".agents/skills",
                ".codex/hooks.json",
                vec![(".codex/config.toml", Part::TomlServer)],
            ),
            Self::Claude => (
                ".claude/skills",
                ".claude/settings.json",
                vec![
                    (".claude/settings.json", Part::Hook("PostToolUseFailure")),
                    (".mcp.json", Part::JsonServer),
                    ("CLAUDE.md", Part::Import),
                ],
            ),
        };
        let skill =
            SKILL.map(|file| (format!("{skills}/teamctl/{}", file.name), Part::Skill(file)));
        let rest = EVENTS
            .map(|event| (hooks, Part::Hook(event)))
            .into_iter()
            .chain(others);
        skill
            .into_iter()
            .chain(rest.map(|(path, part)| (path.into(), part)))
            .collect()
    }

    /// What only the user may grant.
    pub fn approvals(self) -> Vec<String> {
        match self {
            Self::Codex => vec![say::trust_in_codex(), say::approve_hooks_in_codex()],
            Self::Claude => vec![say::trust_in_claude()],
        }
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Code::BadInput.error(say::cannot_merge_into(&cause), say::correct_the_file())
}

fn has_toml_server(text: &str) -> Result<bool> {
    let table: toml::Table = toml::from_str(text).map_err(|error| malformed(error.message()))?;
    Ok(table
        .get("mcp_servers")
        .is_some_and(|servers| servers.get("teamctl").is_some()))
}

impl Part {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Skill(_) => "skill",
            Self::Hook(_) => "hooks",
            Self::JsonServer | Self::TomlServer => "mcp",
            Self::Import => "import",
        }
    }

    /// Tells the parts of one file apart.
    pub fn label(&self) -> &'static str {
        if let Self::Hook(event) = self {
            event
        } else {
            self.name()
        }
    }

    /// The keys that lead to a JSON part's container, its own key there, and its value.
    fn entry(&self) -> (Vec<&'static str>, &'static str, Value) {
        match self {
            Self::Hook(event) => (
                vec!["hooks", event],
                "",
                json!({ "hooks": [{ "type": "command", "command": HOOK }] }),
            ),
            _ => (
                vec!["mcpServers"],
                "teamctl",
                json!({ "command": "teamctl", "args": ["mcp"] }),
            ),
        }
    }

    /// Whether the file has this part, or the user's own version of it.
    pub fn is_in(&self, text: &str) -> Result<bool> {
        Ok(match self {
            _ if splice::is_blank(text) => false,
            Self::Skill(_) => true,
            Self::Import => crate::format::sections::prose_lines(text, 0..text.len())
                .any(|line| line.text.trim() == IMPORT),
            Self::TomlServer => has_toml_server(text)?,
            Self::Hook(_) | Self::JsonServer => {
                let (keys, key, _) = self.entry();
                let is_it = |(known, span): &(String, std::ops::Range<usize>)| {
                    if key.is_empty() {
                        text[span.clone()].contains(HOOK)
                    } else {
                        known == key
                    }
                };
                Container::along(text, &keys)
                    .map_err(malformed)?
                    .get(keys.len())
                    .is_some_and(|parent| parent.children.iter().any(is_it))
            }
        })
    }

    pub fn add(
        &self,
        old: Option<&str>,
        empties: &mut Empties,
        language: Language,
    ) -> Result<String> {
        let text = old.unwrap_or_default();
        let is_blank = splice::is_blank(text);
        if is_blank && old.is_some() {
            empties.insert("file".into(), text.into());
        }
        match self {
            Self::Skill(file) => Ok(file.text(language).into()),
            Self::Import => MARKDOWN.put_last(text, IMPORT),
            Self::TomlServer => HASH.put_last(text, SERVER).and_then(|new| {
                let hint = say::use_server_tables();
                has_toml_server(&new)
                    .map(|_| new)
                    .map_err(|error| Error { hint, ..error })
            }),
            Self::Hook(_) | Self::JsonServer => {
                let (keys, key, value) = self.entry();
                let text = if is_blank { "{}\n" } else { text };
                let chain = Container::along(text, &keys).map_err(malformed)?;
                let depth = chain.len() - 1;
                let parent = &chain[depth];
                let names = [&keys[depth..], &[key]].concat();
                if parent.is_array != names[0].is_empty() {
                    return Err(malformed(say::wrong_kind(keys[..depth].join("/"))));
                }
                if parent.children.is_empty() && !is_blank {
                    empties.insert(
                        format!("/{}", keys[..depth].join("/")),
                        text[parent.span.clone()].into(),
                    );
                }
                let nested = names[1..].iter().rfold(value, |inner, name| {
                    if name.is_empty() {
                        json!([inner])
                    } else {
                        json!({ *name: inner })
                    }
                });
                Ok(splice::apply(
                    text,
                    vec![parent.push(text, names[0], &nested)],
                ))
            }
        }
    }

    /// The text without this part, if it is still as `setup` wrote it. `None` removes the file.
    pub fn remove(&self, text: &str, empties: &mut Empties) -> Result<Option<String>> {
        let rest = match self {
            Self::Skill(file) if file.language_of(text).is_some() => String::new(),
            Self::Skill(_) => text.into(),
            Self::Import => MARKDOWN.take(text, IMPORT)?,
            // Keys that the user added to our table would fall into the one above it.
            Self::TomlServer => HASH.take(text, SERVER)?,
            Self::Hook(_) | Self::JsonServer => self.remove_entry(text, empties)?,
        };
        let blank = splice::is_blank(&rest)
            .then(|| empties.remove("file"))
            .flatten();
        Ok(blank.or(Some(rest).filter(|rest| !rest.is_empty())))
    }

    /// What the file would hold had `setup` never added this part.
    pub fn without(&self, text: Option<&str>, empties: &Empties) -> Result<Option<String>> {
        match text {
            Some(text) if self.is_in(text)? => self.remove(text, &mut empties.clone()),
            _ => Ok(text.map(Into::into)),
        }
    }

    fn remove_entry(&self, text: &str, empties: &mut Empties) -> Result<String> {
        let (keys, key, value) = self.entry();
        let chain = Container::along(text, &keys).map_err(malformed)?;
        let is_ours = |parent: &Container, index: usize| {
            parent.children[index].0 == key && parent.value(text, index) == value
        };
        let Some(mut index) = chain
            .get(keys.len())
            .and_then(|parent| (0..parent.children.len()).rfind(|index| is_ours(parent, *index)))
        else {
            return Ok(text.into());
        };
        for (depth, container) in chain.iter().enumerate().rev() {
            if container.children.len() > 1 {
                return Ok(splice::apply(text, vec![container.remove(text, index)]));
            }
            if let Some(empty) = empties.remove(&format!("/{}", keys[..depth].join("/"))) {
                return Ok(splice::apply(
                    text,
                    vec![Edit::replace(
                        container.span.clone(),
                        empty.replace("\r\n", "\n"),
                    )],
                ));
            }
            index = depth
                .checked_sub(1)
                .and_then(|above| chain[above].position(keys[above]))
                .unwrap_or(0);
        }
        Ok(String::new())
    }
}
