//! `hook`: one handler for the events of Codex and Claude Code. Whatever goes wrong, it says nothing,
//! so that it never breaks the user's work.

use crate::{
    commands::resume::{self, Resume},
    context::{Context, Options},
    hosts::edits,
    hosts::guard::{self, Editor},
    model::{Actor, Result, Role},
    wording::{Suggestion, briefing as say},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

const CLAIMS_SHOWN: usize = 5;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Event {
    hook_event_name: String,
    /// Always the root thread's.
    session_id: Option<String>,
    /// Set inside a sub-agent.
    agent_id: Option<String>,
    agent_type: Option<String>,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    tool_name: String,
    tool_input: Value,
    stop_hook_active: bool,
}

/// What to print for one event.
pub fn hook(options: Options, input: &str) -> Option<Value> {
    let event: Event = serde_json::from_str(input).ok()?;
    let own_thread = options.thread.clone();
    let thread = event.agent_id.clone().or(event.session_id.clone());
    let context = Context::open(&Options {
        cwd: event.cwd.clone().unwrap_or(options.cwd),
        thread,
        ..options
    })
    .ok()?;
    // A hook knows the thread and no more, so that is all that its signs of life say.
    for thread in event
        .agent_id
        .iter()
        .chain(&event.session_id)
        .chain(&own_thread)
    {
        context
            .acting_as(Actor::new(None, None, Some(thread)).ok()?)
            .beat();
    }
    let specific = |mut fields: Value| {
        fields["hookEventName"] = event.hook_event_name.clone().into();
        json!({ "hookSpecificOutput": fields })
    };
    match &*event.hook_event_name {
        // `teamctl run` has briefed the agents that it starts.
        "SessionStart" | "SubagentStart" if context.managed.is_none() => Some(specific(
            json!({ "additionalContext": briefing(&context, &event).ok()? }),
        )),
        "Stop" | "SubagentStop" if !event.stop_hook_active => {
            Some(json!({ "decision": "block", "reason": guard::reminder(&context).ok()?? }))
        }
        "PreToolUse" => {
            let edits = Some(edits::of(&event.tool_name, &event.tool_input))
                .filter(|edits| !edits.is_empty())?;
            // A Codex sub-agent has a thread of its own. Claude Code's claim under the session's.
            let has_own_thread =
                event.agent_id.is_some() && event.tool_input.get("command").is_some();
            let shared = if has_own_thread {
                None
            } else {
                event.session_id.clone()
            };
            let threads = event
                .agent_id
                .iter()
                .cloned()
                .chain(shared)
                .chain(own_thread)
                .collect();
            let reason = guard::objection(
                &context,
                &Editor {
                    threads,
                    agent: context.actor.identity.agent_id.clone(),
                },
                &edits,
            )
            .ok()??;
            Some(specific(
                json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
            ))
        }
        _ => None,
    }
}

/// A sub-agent's role, from its type or else from the name that Codex gave its task.
fn role_of(context: &Context, event: &Event) -> Option<Role> {
    let by_task = || {
        let mut first = String::new();
        BufReader::new(
            std::fs::File::open(event.transcript_path.as_ref()?)
                .ok()?
                .take(1 << 20),
        )
        .read_line(&mut first)
        .ok()?;
        let meta: Value = serde_json::from_str(&first).ok()?;
        context
            .role(meta["payload"]["agent_path"].as_str()?.rsplit('/').next()?)
            .ok()
    };
    event
        .agent_type
        .as_deref()
        .and_then(|name| context.role(name).ok())
        .or_else(by_task)
}

fn briefing(context: &Context, event: &Event) -> Result<String> {
    let roles = &context.settings().roles;
    let is_sub_agent = event.hook_event_name == "SubagentStart";
    let given = if is_sub_agent {
        role_of(context, event)
            .map(|role| Actor::new(Some(role), None, event.agent_id.as_deref()))
            .transpose()?
    } else {
        context.actor.stated.then(|| context.actor.clone())
    };
    // A sub-agent without an id has only its parent's thread, whose claims are not its own.
    let has_thread = !is_sub_agent || event.agent_id.is_some();
    let claims = if has_thread {
        guard::thread_claims(context)?
    } else {
        vec![]
    };
    let known = if has_thread {
        guard::thread_worker(context, &claims)?
    } else {
        None
    };
    let mut lines = vec![say::hook_heading()];
    lines.extend(claims.iter().take(CLAIMS_SHOWN).map(|issue| {
        say::thread_holds(
            issue.handle(),
            Suggestion::to("resume").by(&issue.worker(), roles),
        )
    }));
    let actor = match (given, known) {
        (Some(given), Some(known))
            if known.role == *given.role() && given.identity.agent_id.is_none() =>
        {
            Actor::stated(known)
        }
        (Some(given), _) => given,
        (None, Some(known)) => {
            // Claude Code's sub-agents claim under the thread of their parent.
            if !is_sub_agent && !known.role.is_main() {
                lines.push(say::if_main_thread(
                    Suggestion::to("resume").by_role(&Role::MAIN, roles),
                ));
            }
            Actor::stated(known)
        }
        (None, None) if is_sub_agent => {
            let resume = Suggestion::to("resume")
                .option("as", "ROLE")
                .option("agent", "NAME");
            return Ok(say::if_given_a_role(resume));
        }
        (None, None) => context.actor.clone(),
    };
    let peek = Resume {
        peek: true,
        ..Resume::default()
    };
    lines.push(resume::resume(&context.acting_as(actor), &peek)?.briefing);
    Ok(lines.join("\n"))
}
