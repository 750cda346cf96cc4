//! The shapes of argument that commands are declared with.

use crate::model::Word;
use clap::{
    Arg, ArgAction, ArgGroup, Command,
    builder::{PossibleValue, TypedValueParser},
};

pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .action(ArgAction::SetTrue)
        .help(help)
}

pub fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

pub fn repeated(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    option(name, value, help).action(ArgAction::Append)
}

pub fn positional(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name(value).help(help).required(true)
}

pub fn id() -> Arg {
    positional(
        "id",
        "ID",
        "The report: its id, with or without `issue-`, or its path",
    )
}

pub fn versioned() -> Arg {
    positional(
        "id",
        "ID@V",
        "The report at the version that you read; @latest waives the check",
    )
}

/// Offers a vocabulary in help and completions, and leaves reading it to the vocabulary.
#[derive(Clone)]
struct Offered(Vec<&'static str>);

impl TypedValueParser for Offered {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        clap::builder::StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}

pub fn one_of<W: Word>(arg: Arg) -> Arg {
    arg.value_parser(Offered(W::ALL.iter().map(|word| word.as_str()).collect()))
}

pub fn file_twin(name: &str) -> String {
    format!("{name}-file")
}

pub trait Prose {
    /// Adds an argument that takes prose, and its `-file` twin.
    fn prose(self, arg: Arg) -> Self;
}

impl Prose for Command {
    fn prose(self, arg: Arg) -> Self {
        let name = arg.get_id().to_string();
        let (twin, is_list) = (
            file_twin(&name),
            matches!(arg.get_action(), ArgAction::Append),
        );
        let file = Arg::new(&twin)
            .long(&twin)
            .value_name("FILE")
            .help("The same from a file, or `-` for standard input");
        let group = ArgGroup::new(format!("{name}-either"))
            .args([&name, &twin])
            .multiple(is_list)
            .required(arg.is_required_set());
        let file = file
            .action(arg.get_action().clone())
            .value_hint(clap::ValueHint::FilePath);
        self.arg(arg.required(false).allow_hyphen_values(true))
            .arg(file)
            .group(group)
    }
}
