//! The table of tools: each turns JSON arguments into one operation's request.

use crate::{
    commands,
    context::{Context, Options},
    model::{Code, Handle, Line, Priority, Result, Text, words::words},
    query::{self, brief::Mode},
    render::{Look, Output, Present},
    workspace::capture::Offer,
};
use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

type Arguments = Map<String, Value>;

pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub only_reads: bool,
    schema: fn() -> Schema,
    run: fn(&Context, Arguments) -> Result<Output>,
}

fn schema<T: JsonSchema>() -> Schema {
    SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .root_schema_for::<T>()
}

fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| Code::BadInput.error(error.to_string(), "see the tool's input schema"))
}

fn show(context: &Context, outcome: Result<impl Present>) -> Result<Output> {
    Ok(Output::of(
        &outcome?,
        &Look {
            context,
            terminal: false,
        },
        false,
    ))
}

/// Drops what a model does not need from a property's schema, since it pays for each byte.
fn lean(schema: &Value) -> Value {
    let first = |value: &Value| {
        value
            .as_array()
            .map_or(value.clone(), |choices| choices[0].clone())
    };
    let mut lean = schema
        .get("anyOf")
        .map_or(json!({}), |choices| self::lean(&choices[0]));
    for (key, value) in schema.as_object().into_iter().flatten() {
        lean[key] = match key.as_str() {
            "type" => first(value),
            "items" => self::lean(value),
            "enum" => value
                .as_array()
                .into_iter()
                .flatten()
                .filter(|choice| !choice.is_null())
                .cloned()
                .collect(),
            "description" if value != "" => value.clone(),
            _ => continue,
        };
    }
    lean
}

impl Tool {
    pub fn input_schema(&self) -> Arguments {
        let full = (self.schema)().to_value();
        let mut properties: Arguments = full["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.clone(), lean(value)))
            .collect();
        properties
            .extend(["role", "agent"].map(|key| (key.to_owned(), json!({ "type": "string" }))));
        let required = full
            .get("required")
            .map(|required| ("required".to_owned(), required.clone()));
        [
            ("type".to_owned(), "object".into()),
            ("properties".to_owned(), properties.into()),
        ]
        .into_iter()
        .chain(required)
        .collect()
    }

    pub fn call(&self, options: Options, mut arguments: Arguments) -> Result<Output> {
        #[derive(Deserialize)]
        struct Caller {
            role: Option<String>,
            agent: Option<String>,
        }
        arguments.retain(|_, value| !value.is_null());
        let Caller { role, agent } = parse(
            ["role", "agent"]
                .into_iter()
                .filter_map(|key| arguments.remove_entry(key))
                .collect(),
        )?;
        let known = self.input_schema();
        if let Some(key) = arguments
            .keys()
            .find(|key| known["properties"].get(key).is_none())
        {
            return Code::BadInput.fail(
                format!("`{key}` is not an argument of {}", self.name),
                "see the tool's input schema; commands and files are for the CLI only",
            );
        }
        let context = Context::open(&Options {
            role: role.or(options.role),
            agent: agent.or(options.agent),
            ..options
        })?;
        context.arrive(false);
        (self.run)(&context, arguments)
    }
}

/// Declares a tool whose arguments are the fields given, each in scope for its body.
macro_rules! tool {
    ($name:literal, $only_reads:literal, $about:literal, |$context:ident, {$($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)?}| $body:expr) => {{
        #[derive(Deserialize, JsonSchema)]
        struct Fields { $($(#[$attribute])* $field: $type),* }
        Tool {
            name: $name,
            about: $about,
            only_reads: $only_reads,
            schema: schema::<Fields>,
            run: |$context, arguments| {
                let Fields { $($field),* } = parse(arguments)?;
                show($context, $body)
            },
        }
    }};
}

words!(Step, "action" {
    Assign = "assign", Release = "release", Block = "block", Unblock = "unblock", Edit = "edit",
    Reopen = "reopen", Drop = "drop",
});

fn needed<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| {
        Code::Usage.error(
            format!("this action needs `{name}`"),
            format!("add `{name}`"),
        )
    })
}

#[rustfmt::skip]
pub static TOOLS: [Tool; 10] = [
    tool!("resume", false, "Take your role's seat and get a briefing. Call it first in a new thread.", |context, {
        /// An agent id, thread id or issue to take over
        takeover: Option<String>,
        budget: Option<usize>,
        #[serde(default)] peek: bool,
    }| commands::resume::resume(context, &commands::resume::Resume { takeover, budget, peek })),
    tool!("list", true, "List active issues, the most urgent first.", |context, {
        #[serde(flatten)] filter: query::list::Filter,
    }| query::list::list(context, &filter)),
    tool!("show", true, "Read one report.", |context, { id: Handle }| commands::show::show(context, &id)),
    tool!("brief", true, "The brief to give a sub-agent for an issue.", |context, {
        id: Handle,
        budget: Option<usize>,
    }| query::brief::brief(context, &id, budget, Mode::Direct)),
    tool!("new", false, "File an issue, such as a finding outside your role. A title is enough.", |context, {
        title: Line,
        #[serde(flatten)] details: commands::new::Details,
    }| commands::new::new(context, &title, &details)),
    tool!("claim", false, "Become the one holder of an issue; with no id, of the next that is ready for your role.", |context, {
        id: Option<Handle>,
        /// Why to claim it although it is not ready
        anyway: Option<Text>,
    }| commands::claim::claim(context, id.as_ref(), anyway.as_ref())),
    tool!("note", false, "Add to a report's history.", |context, { id: Handle, text: Text }| commands::note::note(context, &id, &text)),
    tool!("resolve", false, "Finish ID@V with evidence. Checks cannot run here: assign an issue that has them to main, saying where the work is.", |context, {
        id: Handle,
        result: Text,
        #[serde(default)] evidence: Vec<Text>,
        /// Why there can be no evidence
        unverifiable: Option<Text>,
        cause: Option<Text>,
        /// The files you changed
        #[serde(default)] changed: Vec<Line>,
        risk: Option<Text>,
    }| {
        let offer = Offer { written: evidence, ..Offer::default() };
        commands::resolve::resolve(context, &commands::resolve::Resolve { handle: id, result, offer, unverifiable, cause, changed: Some(changed), risk })
    }),
    tool!("verify", false, "Pass or fail another role's work on ID@V. Give each finding a place, a severity and a suggestion.", |context, {
        id: Handle,
        pass: bool,
        evidence: Vec<Text>,
    }| commands::verify::verify(context, &id, pass, &Offer { written: evidence, ..Offer::default() })),
    tool!("update", false, "Another step on ID@V. assign takes `to`; block `on` or `ask`; edit title, body, priority or scope. All but release and edit take `reason`.", |context, {
        id: Handle,
        action: Step,
        /// For unblock, the answer
        reason: Option<Text>,
        to: Option<String>,
        on: Option<Handle>,
        /// A question for a person
        ask: Option<Text>,
        title: Option<Line>,
        body: Option<Text>,
        priority: Option<Priority>,
        scope: Option<Vec<Line>>,
    }| match action {
        Step::Assign => commands::assign::assign(context, &id, &needed(to, "to")?, reason.as_ref()),
        Step::Release => commands::claim::release(context, &id),
        Step::Block => commands::block::block(context, &id, &needed(reason, "reason")?, on.as_ref(), ask.as_ref()),
        Step::Unblock => commands::block::unblock(context, &id, &needed(reason, "reason")?),
        Step::Edit => commands::edit::edit(context, &id, &commands::edit::Edit { title, body, priority, scope, ..Default::default() }),
        Step::Reopen => commands::reopen::reopen(context, &id, &needed(reason, "reason")?),
        Step::Drop => commands::reopen::drop(context, &id, &needed(reason, "reason")?, None),
    }),
];
