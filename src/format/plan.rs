//! A plan: a JSON array of tasks, each remembered with its place in the file.

use super::splice;
use crate::{
    model::{Code, Error, Gate, Line, Priority, Result, Text, limits},
    wording::{Suggestion, format as say},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

/// One task of a plan. It becomes one issue.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// Unique in the plan. The id is made from it.
    pub task_id: Line,
    /// The kind of work, such as "implement" or "test".
    #[serde(rename = "type")]
    pub kind: Line,
    /// Task ids of this plan, or ids of issues that exist.
    pub depends_on: Vec<Line>,
    /// Files to read first.
    pub input_context: Vec<Text>,
    /// The requirement.
    pub expected_output: Text,
    pub acceptance_criteria: Vec<Text>,
    pub constraints: Vec<Text>,
    /// Default: the start of `expected_output`.
    pub title: Option<Line>,
    /// The role that should take it.
    pub role: Option<Line>,
    pub priority: Option<Priority>,
    /// Globs for the files that it may change.
    #[serde(default)]
    pub scope: Vec<Line>,
    /// Commands that must pass; `@name` is an entry of `[checks]` in the settings.
    #[serde(default)]
    pub checks: Vec<Text>,
    /// With "human", only Main Thread may verify it.
    pub gate: Option<Gate>,
}

pub struct Plan<'a> {
    pub name: &'a str,
    pub tasks: Vec<Task>,
    text: &'a str,
    sources: Vec<&'a str>,
}

fn hint() -> String {
    say::correct_the_plan(Suggestion::to("plan").flag("help"))
}

/// serde_json's message without the position, which counts from the task and not the file.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause)
        .to_owned()
}

impl<'a> Plan<'a> {
    pub fn parse(name: &'a str, text: &'a str) -> Result<Self> {
        let raw: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
            Code::BadInput.error(
                format!(
                    "{name}:{}:{}: {}",
                    error.line(),
                    error.column(),
                    cause(&error)
                ),
                say::plan_is_an_array(),
            )
        })?;
        if raw.len() > limits::PLAN_TASKS {
            return Code::TooLarge.fail(
                say::too_many_tasks(name, raw.len(), limits::PLAN_TASKS),
                say::split_the_plan(),
            );
        }
        if raw.is_empty() {
            return Code::BadInput.fail(say::no_task(name), hint());
        }
        let mut plan = Self {
            name,
            tasks: vec![],
            text,
            sources: raw.into_iter().map(RawValue::get).collect(),
        };
        for (index, source) in plan.sources.iter().enumerate() {
            let task =
                serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(source))
                    .map_err(|error| {
                    let (line, field) = (
                        plan.line(index, 0) + error.inner().line().saturating_sub(1),
                        error.path().to_string(),
                    );
                    let field = if field == "." {
                        String::new()
                    } else {
                        format!(", `{field}`")
                    };
                    Code::BadInput.error(
                        say::fault_in_task(name, line, index + 1, field, cause(error.inner())),
                        hint(),
                    )
                })?;
            plan.tasks.push(task);
        }
        Ok(plan)
    }

    fn line(&self, index: usize, offset: usize) -> usize {
        splice::line_number(
            self.text,
            self.sources[index].as_ptr() as usize - self.text.as_ptr() as usize + offset,
        )
    }

    /// Says which field of which task an error is about.
    pub fn blame(&self, index: usize, field: &str, error: Error) -> Error {
        let line = self.line(
            index,
            self.sources[index]
                .find(&format!("\"{field}\""))
                .unwrap_or(0),
        );
        error.at(say::field_of_task(
            self.name,
            line,
            &self.tasks[index].task_id,
            field,
        ))
    }
}
