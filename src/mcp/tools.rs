//! The tools. Each is a request type, with the list of its fields that a model may give: none of them
//! runs a command, stores one or opens a path.

use crate::{
    commands::*,
    context::{Context, Options},
    model::{Code, Result},
    query::list::Filter,
    render::{Look, Output, Present},
    wording::cli as say,
};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use std::path::PathBuf;

pub type Arguments = Map<String, Value>;

/// The arguments that every tool takes.
pub const CALLER: [&str; 2] = ["role", "agent"];

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().root_schema_for::<T>().to_value()
}

pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub only_reads: bool,
    /// With more than one, the argument `action` chooses.
    pub actions: &'static [Action],
}

pub struct Action {
    pub verb: &'static str,
    /// Separated by spaces.
    fields: &'static str,
    pub schema: fn() -> Value,
    run: fn(&Context, Arguments) -> Result<Output>,
}

const fn action<R: Request<Outcome: Present> + DeserializeOwned + JsonSchema>(
    verb: &'static str,
    fields: &'static str,
) -> Action {
    Action {
        verb,
        fields,
        schema: schema_of::<R>,
        run: run::<R>,
    }
}

const fn tool(only_reads: bool, about: &'static str, actions: &'static [Action]) -> Tool {
    Tool {
        name: actions[0].verb,
        about,
        only_reads,
        actions,
    }
}

const READS: bool = true;
const WRITES: bool = false;

pub static TOOLS: [Tool; 10] = [
    tool(
        WRITES,
        "Take your role's seat and get a briefing. Call it first in a new thread.",
        &[action::<resume::Resume>("resume", "takeover budget peek")],
    ),
    tool(
        READS,
        "List active issues, the most urgent first.",
        &[action::<Filter>(
            "list",
            "status owner type priority ready to_verify all grep file limit",
        )],
    ),
    tool(
        READS,
        "Read one report.",
        &[action::<show::Show>("show", "id")],
    ),
    tool(
        READS,
        "The brief to give a sub-agent for an issue.",
        &[action::<brief::Brief>("brief", "id budget")],
    ),
    tool(
        WRITES,
        "File an issue, such as a finding outside your role. A title is enough.",
        &[action::<new::New>(
            "new",
            "title body priority files accept depends_on scope suggest verifier slug found_in",
        )],
    ),
    tool(
        WRITES,
        "Become the one holder of an issue; with no id, of the next that is ready for your role.",
        &[action::<claim::Claim>("claim", "id anyway brief")],
    ),
    tool(
        WRITES,
        "Add to a report's history.",
        &[action::<note::Note>("note", "id text")],
    ),
    tool(
        WRITES,
        "Finish ID@V with evidence. Checks cannot run here: assign an issue that has them to main, saying where the work is.",
        &[action::<resolve::Resolve>(
            "resolve",
            "id result evidence unverifiable cause changed risk worktree",
        )],
    ),
    tool(
        WRITES,
        "Pass or fail another role's work on ID@V. Give each finding a place, a severity and a suggestion.",
        &[action::<verify::Verify>("verify", "id pass evidence")],
    ),
    Tool {
        name: "update",
        about: "Another step on ID@V. assign takes to, reason; block reason, on, ask; unblock answer; edit title, body, priority, scope, verifier; reopen and drop reason.",
        only_reads: WRITES,
        actions: &[
            action::<assign::Assign>("assign", "id to reason"),
            action::<release::Release>("release", "id"),
            action::<block::Block>("block", "id reason on ask"),
            action::<unblock::Unblock>("unblock", "id answer reason"),
            action::<edit::Edit>("edit", "id title body priority scope verifier"),
            action::<reopen::Reopen>("reopen", "id reason"),
            action::<drop::Drop>("drop", "id reason"),
        ],
    },
];

fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| Code::BadInput.error(error.to_string(), say::see_schema()))
}

fn run<R: Request<Outcome: Present> + DeserializeOwned>(
    context: &Context,
    arguments: Arguments,
) -> Result<Output> {
    let outcome = parse::<R>(arguments)?.run(context)?;
    Ok(Output::of(
        &outcome,
        &Look {
            context,
            terminal: false,
        },
        false,
    ))
}

impl Action {
    pub fn takes(&self, field: &str) -> bool {
        self.fields.split(' ').any(|allowed| allowed == field)
    }
}

impl Tool {
    /// The action that `arguments` choose, which then no longer hold the choice.
    fn action(&self, arguments: &mut Arguments) -> Result<&Action> {
        if let [only] = self.actions {
            return Ok(only);
        }
        let verb = arguments.remove("action").unwrap_or_default();
        let chosen = self.actions.iter().find(|action| {
            verb.as_str()
                .is_some_and(|verb| action.verb.eq_ignore_ascii_case(verb))
        });
        let action = chosen
            .ok_or_else(|| Code::BadInput.error(say::action_needs("action"), say::see_schema()))?;
        let schema = (action.schema)();
        let is_given = |field: &str| {
            arguments.contains_key(field) || (field == "answer" && arguments.contains_key("reason"))
        };
        match required(&schema).find(|field| !is_given(field)) {
            Some(field) => Code::Usage.fail(say::action_needs(field), say::see_schema()),
            None => Ok(action),
        }
    }

    pub fn call(&self, options: Options, mut arguments: Arguments) -> Result<Output> {
        #[derive(Deserialize)]
        struct Caller {
            role: Option<String>,
            agent: Option<String>,
            checkout: Option<PathBuf>,
        }
        arguments.retain(|_, value| !value.is_null());
        let Caller {
            role,
            agent,
            checkout,
        } = parse(
            CALLER
                .into_iter()
                .chain(["checkout"])
                .filter_map(|key| arguments.remove_entry(key))
                .collect(),
        )?;
        let action = self.action(&mut arguments)?;
        if let Some(key) = arguments.keys().find(|key| !action.takes(key)) {
            return Code::BadInput.fail(
                say::no_argument(key, action.verb),
                say::tool_takes(action.fields.replace(' ', ", ")),
            );
        }
        let mut context = Context::open(&Options {
            role: role.or(options.role),
            agent: agent.or(options.agent),
            runs_nothing: true,
            ..options
        })?;
        // The hook names the caller's checkout, since a sub-agent in a worktree has its parent's server.
        let own = context.location.checkout.as_ref();
        if let Some(other) =
            checkout.and_then(|top| own.filter(|own| own.top != top)?.worktree_at(&top))
        {
            context = context.in_checkout(other);
        }
        context.arrive(false);
        (action.run)(&context, arguments)
    }
}
