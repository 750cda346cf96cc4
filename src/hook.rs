//! `hook`: one handler for the events of Codex and Claude Code. Whatever goes wrong, it says nothing,
//! so that it never breaks the user's work.

use crate::{
    commands::resume::{self, Resume},
    context::{Context, Options},
    hosts::{
        caller::Caller,
        edits, guard, news, strays,
        sub_agents::{self, Claiming},
    },
    model::{Actor, Result, Role},
    store::{
        marks,
        sessions::{self, Sighting},
    },
    wording::{Suggestion, briefing as say},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

const CLAIMS_SHOWN: usize = 5;
/// What both hosts call their shell tool in events.
const SHELL: &str = "Bash";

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
    #[serde(alias = "error")]
    tool_response: Value,
    source: String,
    stop_hook_active: bool,
}

/// What the hook's environment says of the hosts above it.
pub struct Environment {
    pub claude_process: Option<String>,
    pub codex_thread: Option<String>,
}

impl Event {
    fn answer(&self, mut fields: Value) -> Value {
        fields["hookEventName"] = self.hook_event_name.clone().into();
        json!({ "hookSpecificOutput": fields })
    }
}

/// What to print for one event.
pub fn hook(options: Options, environment: &Environment, input: &str) -> Option<Value> {
    let event: Event = serde_json::from_str(input).ok()?;
    let options = Options {
        cwd: event.cwd.clone().unwrap_or(options.cwd),
        ..options
    };
    let context = Context::open(&options).ok()?;
    // Codex can inherit the variable from an outer Claude Code, but its events have another id.
    let claude = options.session.as_deref();
    let claude = claude.filter(|id| event.session_id.as_deref() == Some(id));
    let (thread, sub_agent) = match claude {
        Some(id) => {
            let sighting = Sighting {
                id,
                process: environment.claude_process.as_deref(),
                inherited: environment.codex_thread.as_deref(),
                follows_clear: event.source == "clear",
            };
            let _ = sighting.record(context.root());
            let thread = sessions::thread(context.root(), id, id);
            (Some(thread), event.agent_id.clone())
        }
        None => (event.agent_id.clone().or(event.session_id.clone()), None),
    };
    let threads: Vec<String> = options.thread.into_iter().chain(thread).collect();
    // A hook knows the thread and no more, so that is all that its signs of life say.
    let parent = event.session_id.iter().filter(|id| !threads.contains(id));
    for thread in threads.iter().chain(parent) {
        let actor = Actor::new(None, None, Some(thread)).ok()?;
        context.acting_as(actor).beat();
    }
    let mut actor = context.actor.clone();
    actor.identity.thread_id = threads.first().cloned();
    let caller = Caller {
        context: &context.acting_as(actor),
        threads,
        sub_agent,
    };
    let answer = match &*event.hook_event_name {
        "SessionStart" | "SubagentStart" => at_start(&caller, &event),
        "Stop" | "SubagentStop" => at_stop(&caller, &event),
        "PreToolUse" if event.tool_name.starts_with(sub_agents::TOOL_PREFIX) => {
            Ok(claude.and_then(|_| with_caller(&caller, &event)))
        }
        "PreToolUse" => before_tool(&caller, &event),
        "PostToolUse" | "PostToolUseFailure" => after_tool(&caller, &event),
        _ => Ok(None),
    };
    answer.ok()?
}

fn at_start(caller: &Caller<'_>, event: &Event) -> Result<Option<Value>> {
    marks::prune(caller.context.root());
    // `teamctl run` has briefed the agents that it starts.
    if caller.context.managed.is_some() {
        return Ok(None);
    }
    let briefing = briefing(caller, event)?;
    Ok(Some(event.answer(json!({ "additionalContext": briefing }))))
}

fn at_stop(caller: &Caller<'_>, event: &Event) -> Result<Option<Value>> {
    // The runner writes back for its agents, and gives them any note that they have missed.
    let may_remind = !event.stop_hook_active && caller.context.managed.is_none();
    let claims = caller.claims()?;
    if may_remind {
        let mut lines = news::on(caller, &claims)?;
        lines.extend(guard::reminder(caller.context, &claims)?);
        if !lines.is_empty() {
            return Ok(Some(
                json!({ "decision": "block", "reason": lines.join("\n") }),
            ));
        }
    }
    if caller.sub_agent.is_some() {
        sub_agents::stop(caller.context, &claims)?;
    }
    Ok(None)
}

/// Tells the MCP server who calls, and from where. The answer decides no permission.
fn with_caller(caller: &Caller<'_>, event: &Event) -> Option<Value> {
    let mut input = event.tool_input.as_object()?.clone();
    input.insert("thread".into(), json!(caller.threads.first()?));
    let checkout = caller.context.location.checkout.as_ref();
    let top = checkout.and_then(|checkout| checkout.top.to_str());
    input.insert("checkout".into(), json!(top));
    Some(event.answer(json!({ "updatedInput": input })))
}

fn before_tool(caller: &Caller<'_>, event: &Event) -> Result<Option<Value>> {
    if event.tool_name == SHELL {
        let _ = strays::before_command(caller);
    }
    let edits = edits::of(&event.tool_name, &event.tool_input);
    if edits.is_empty() {
        return Ok(None);
    }
    let deny = |reason| json!({ "permissionDecision": "deny", "permissionDecisionReason": reason });
    Ok(guard::objection(caller, &edits)?.map(|reason| event.answer(deny(reason))))
}

fn after_tool(caller: &Caller<'_>, event: &Event) -> Result<Option<Value>> {
    if let Some(id) = &caller.sub_agent
        && let Some(call) = Claiming::of(&event.tool_name, &event.tool_input, &event.tool_response)
    {
        let session = Caller {
            context: caller.context,
            threads: caller.threads.clone(),
            sub_agent: None,
        };
        call.credit(caller.context, id, &session.possible_claims()?)?;
    }
    let mut claims = caller.possible_claims()?;
    let mut lines = vec![];
    if event.tool_name == SHELL {
        let command = event.tool_input["command"].as_str().unwrap_or_default();
        lines = strays::after_command(caller, &claims, command).unwrap_or_default();
    }
    claims.retain(|issue| caller.answers_for(issue));
    lines.extend(news::on(caller, &claims)?);
    let told = json!({ "additionalContext": lines.join("\n") });
    Ok((!lines.is_empty()).then(|| event.answer(told)))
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

fn briefing(caller: &Caller<'_>, event: &Event) -> Result<String> {
    let context = caller.context;
    let roles = &context.settings().roles;
    let is_sub_agent = event.hook_event_name == "SubagentStart";
    let given = if is_sub_agent {
        // Sub-agents that share a thread are different workers only by their agent ids.
        let thread = event.agent_id.as_ref().and(caller.threads.first());
        let thread = thread.map(String::as_str);
        role_of(context, event)
            .map(|role| Actor::new(Some(role), caller.sub_agent.as_deref(), thread))
            .transpose()?
    } else {
        context.actor.stated.then(|| context.actor.clone())
    };
    // A sub-agent without an id has only its parent's thread, whose claims are not its own.
    let has_thread = !is_sub_agent || event.agent_id.is_some();
    let claims = if has_thread { caller.claims()? } else { vec![] };
    let known = if has_thread {
        caller.worker(&claims)?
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
                .option("agent", caller.sub_agent.as_deref().unwrap_or("NAME"));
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
