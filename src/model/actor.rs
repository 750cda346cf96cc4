//! Who is acting, and when two identities are the same worker.

use super::{
    Code, Result, Role,
    text::{require_no_credential, shell_word},
};
use crate::wording::{Suggestion, model as say};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A role with whichever ids are known.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    pub role: Role,
    pub agent_id: Option<String>,
    pub thread_id: Option<String>,
}

impl Identity {
    pub fn of(role: Role) -> Self {
        Self {
            role,
            agent_id: None,
            thread_id: None,
        }
    }

    /// Whether `other` is this recorded holder: the role and each recorded id match, or the agent
    /// id matches and `other` gives no thread.
    pub fn is_held_by(&self, other: &Self) -> bool {
        let agent = self.agent_id.is_none() || self.agent_id == other.agent_id;
        let thread = self.thread_id.is_none() || self.thread_id == other.thread_id;
        self.role == other.role
            && agent
            && (thread || (self.agent_id.is_some() && other.thread_id.is_none()))
    }

    /// The id that best names this worker.
    pub fn name(&self) -> Option<&str> {
        self.agent_id.as_deref().or(self.thread_id.as_deref())
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.agent_id.as_deref() == Some(name) || self.thread_id.as_deref() == Some(name)
    }

    /// The flags that make a command act as this worker.
    pub fn flags(&self, roles: &super::Roles) -> String {
        let agent = self
            .agent_id
            .as_deref()
            .map(|id| format!(" --agent {}", shell_word(id)));
        format!(
            "--as {}{}",
            roles.short(&self.role),
            agent.unwrap_or_default()
        )
    }
}

impl Suggestion {
    /// The same command, given by this role.
    pub fn by_role(self, role: &Role, roles: &super::Roles) -> Self {
        self.option(
            "as",
            roles.definition(role).map_or(&**role, |known| &known.short),
        )
    }

    /// The same command, given by this worker.
    pub fn by(self, worker: &Identity, roles: &super::Roles) -> Self {
        let suggestion = self.by_role(&worker.role, roles);
        worker
            .agent_id
            .iter()
            .fold(suggestion, |suggestion, agent| {
                suggestion.option("agent", agent)
            })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.agent_id, &self.thread_id) {
            (None, None) => write!(f, "{}", self.role),
            (Some(agent), None) => write!(f, "{} ({agent})", self.role),
            (None, Some(thread)) => write!(f, "{} (thread {thread})", self.role),
            (Some(agent), Some(thread)) => write!(f, "{} ({agent}, thread {thread})", self.role),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub identity: Identity,
    /// False when the role is only the default, Main Thread.
    pub stated: bool,
}

impl Actor {
    /// Blank ids count as absent, as an exported but empty variable is.
    pub fn new(role: Option<Role>, agent: Option<&str>, thread: Option<&str>) -> Result<Self> {
        let id = |text: Option<&str>| match text.map(str::trim) {
            None | Some("") => Ok(None),
            Some(id)
                if id.len() > 200
                    || id.contains(|c: char| c.is_control() || super::text::is_line_break(c)) =>
            {
                Code::BadInput.fail(say::bad_agent_id(), say::check_agent_and_thread())
            }
            Some(id) => {
                require_no_credential(id).map_err(|error| error.at(say::the_agent_id()))?;
                Ok(Some(id.to_owned()))
            }
        };
        if agent.map(str::trim) == Some("NAME") {
            return Code::BadInput.fail(say::placeholder("NAME"), say::name_your_agent());
        }
        let stated = role.is_some();
        Ok(Self {
            identity: Identity {
                role: role.unwrap_or(Role::MAIN),
                agent_id: id(agent)?,
                thread_id: id(thread)?,
            },
            stated,
        })
    }

    pub fn stated(identity: Identity) -> Self {
        Self {
            identity,
            stated: true,
        }
    }

    pub fn role(&self) -> &Role {
        &self.identity.role
    }

    pub fn is_main(&self) -> bool {
        self.role().is_main()
    }

    /// Guards the steps that an agent who forgot `--as` must not take as Main Thread by accident.
    pub fn require_stated(&self, step: &str) -> Result<()> {
        if self.stated {
            return Ok(());
        }
        Code::RoleRequired.fail(say::role_required(step), say::repeat_with_role())
    }
}
