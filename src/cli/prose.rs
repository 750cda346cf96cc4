//! Arguments that take prose. Each has a `-file` twin, which no request type needs to declare.

use crate::model::{Script, Text};
use clap::{Arg, Command, ValueHint};
use std::any::TypeId;

pub const TWIN: &str = "-file";

pub fn is_prose(arg: &Arg) -> bool {
    let kind = arg.get_value_parser().type_id();
    kind == TypeId::of::<Text>() || kind == TypeId::of::<Script>() || arg.get_id() == "title"
}

/// What an argument is called after `--`. A positional one answers to its field's name.
pub fn name(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

/// Adds the twins for help and completions. `words` has read their files before clap parses.
pub fn with_twins(command: Command) -> Command {
    let twin = |(place, arg): (usize, &Arg)| {
        let long = format!("{}{TWIN}", name(arg));
        Arg::new(&long)
            .long(long)
            .value_name("FILE")
            .value_hint(ValueHint::FilePath)
            .display_order(place)
            .help("The same from a file, or `-` for standard input")
    };
    let options = command.get_arguments().scan(0, |options, arg| {
        *options += usize::from(!arg.is_positional());
        Some((options.saturating_sub(1), arg))
    });
    let twins: Vec<Arg> = options.filter(|(_, arg)| is_prose(arg)).map(twin).collect();
    command.args(twins)
}
