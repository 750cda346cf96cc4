//! What clap refuses, as teamctl's errors.

use super::table::Spec;
use crate::{
    model::{Code, Error},
    wording::cli as say,
};
use clap::error::{ContextKind, ErrorKind};

pub fn no_command(typed: &str, instead: Option<String>) -> Error {
    Code::Usage.error(
        say::no_command(typed),
        instead.map_or_else(say::see_help, say::use_command),
    )
}

pub fn explain(error: &clap::Error, spec: Option<&Spec>) -> Error {
    let part = |kind: ContextKind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let argument = part(ContextKind::InvalidArg);
    // `--body <TEXT>` is `--body`, and `<TITLE>` is `TITLE`.
    let label = argument
        .split(' ')
        .next()
        .unwrap_or_default()
        .trim_matches(['<', '>', '[', ']', '.']);
    let value = part(ContextKind::InvalidValue);
    let hint = spec.map_or_else(say::see_help, |spec| say::as_in(spec.example, spec.name));
    let (other, near) = (part(ContextKind::PriorArg), part(ContextKind::SuggestedArg));
    let message = match error.kind() {
        ErrorKind::ValueValidation => {
            let ours =
                std::error::Error::source(error).and_then(|source| source.downcast_ref::<Error>());
            let number = || Code::BadInput.error(say::no_number(&value), say::give_whole_number());
            return ours.cloned().unwrap_or_else(number).at(label);
        }
        ErrorKind::MissingRequiredArgument => say::missing(&argument),
        ErrorKind::MissingSubcommand => say::missing("<COMMAND>"),
        ErrorKind::ArgumentConflict if other == argument => say::given_twice(label),
        ErrorKind::ArgumentConflict => say::not_together(&argument, other),
        ErrorKind::InvalidValue if value.is_empty() => say::needs_value(&argument),
        ErrorKind::InvalidValue => say::not_one_of(value, label, part(ContextKind::ValidValue)),
        ErrorKind::UnknownArgument if !near.is_empty() => say::no_option_but(&argument, near),
        ErrorKind::UnknownArgument if argument.starts_with('-') => say::no_option(&argument),
        ErrorKind::UnknownArgument | ErrorKind::TooManyValues => {
            say::one_too_many(if value.is_empty() { &argument } else { &value })
        }
        kind => say::unreadable_arguments(kind),
    };
    Code::Usage.error(message, hint)
}
