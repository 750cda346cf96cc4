//! The command line: a table of commands that turn arguments into requests and print outcomes.

mod args;
mod call;
mod checking;
mod hosting;
mod planning;
mod recovering;
pub mod reference;
mod report;
mod running;
pub mod schemas;
mod sharing;
mod team;
mod terminal;
mod viewing;

use crate::{
    model::{Code, Result},
    render::Output,
};
use args::{flag, option};
use call::Call;
use clap::{Command, error::ErrorKind};

struct Spec {
    name: &'static str,
    about: &'static str,
    example: &'static str,
    /// Built only for the command that is used.
    args: fn(Command) -> Command,
    run: fn(&Call<'_>) -> Result<Output>,
}

const GROUPS: [(&str, &str, &[Spec]); 2] = [
    ("report", "File, find and move reports", report::COMMANDS),
    ("seat", "See and change the seats in ROSTER.md", team::SEAT),
];

fn singles() -> impl Iterator<Item = &'static Spec> {
    [
        team::COMMANDS,
        checking::COMMANDS,
        planning::COMMANDS,
        recovering::COMMANDS,
        sharing::COMMANDS,
        hosting::COMMANDS,
        running::COMMANDS,
        viewing::COMMANDS,
    ]
    .into_iter()
    .flatten()
}

impl Spec {
    fn command(&self) -> Command {
        Command::new(self.name)
            .about(self.about)
            .after_help(format!("Example:\n  {}", self.example))
            .defer(self.args)
    }
}

pub fn command() -> Command {
    let globals = [
        option(
            "as",
            "ROLE",
            "Act as this role; default: Main Thread [env: TEAMCTL_ROLE]",
        ),
        option(
            "agent",
            "ID",
            "Your agent id, which tells workers of one role apart [env: TEAMCTL_AGENT]",
        ),
        option(
            "thread",
            "ID",
            "Your thread id; default: the host's [env: TEAMCTL_THREAD]",
        ),
        option(
            "root",
            "DIR",
            "The folder that holds agent-reports/ [env: TEAMCTL_ROOT]",
        )
        .value_parser(clap::value_parser!(std::path::PathBuf)),
        flag("json", "Print one JSON object"),
        flag("dry-run", "Print a diff and write nothing"),
    ];
    let group = |(name, about, specs): (&'static str, &'static str, &[Spec])| {
        let example = format!("Example:\n  {}", specs[0].example);
        Command::new(name)
            .about(about)
            .after_help(example)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .subcommands(specs.iter().map(Spec::command))
    };
    Command::new("teamctl")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Lets a team of coding agents hand work to each other through Markdown files")
        .after_help(
            "Example:\n  teamctl init && teamctl report new \"Login loops after logout\" && teamctl resume\n\n\
             Exit status: 0 done, 1 validation or a check failed, 2 bad input, 3 conflict, 4 forbidden by the protocol,\n\
             5 not found or nothing ready, 6 I/O, lock or git failure.",
        )
        .args(globals.map(|arg| arg.global(true).help_heading("Options of every command")))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(GROUPS.map(group))
        .subcommands(singles().map(Spec::command))
}

fn usage(error: &clap::Error) -> crate::model::Error {
    let text = error.to_string();
    let said: Vec<&str> = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let words: Vec<String> = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let named = |specs: &mut dyn Iterator<Item = &'static Spec>| {
        specs
            .filter_map(|spec| Some((words.iter().position(|word| word == spec.name)?, spec)))
            .min_by_key(|(at, _)| *at)
    };
    let group = GROUPS
        .iter()
        .find(|(name, ..)| words.iter().any(|word| word == name));
    let (prefix, spec) = group.map_or_else(
        || (String::new(), named(&mut singles())),
        |(name, _, specs)| (format!("{name} "), named(&mut specs.iter())),
    );
    let hint = spec.map_or(format!("see `teamctl {prefix}--help`"), |(_, spec)| {
        format!(
            "as in: {}; see `teamctl {prefix}{} --help`",
            spec.example, spec.name
        )
    });
    Code::Usage.error(said.join(" ").trim_start_matches("error: "), hint)
}

/// Runs the command line and gives the exit status.
pub fn main() -> u8 {
    let chosen = std::env::var("TEAMCTL_LANG").ok();
    if let Some(language) = chosen
        .as_deref()
        .and_then(<crate::model::Language as crate::model::Word>::read)
    {
        language.choose();
    }
    let mut command = command();
    let matches = match command.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(error)
            if error.exit_code() == 0
                || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            let _ = error.print();
            return error.exit_code() as u8;
        }
        Err(error) => {
            return terminal::fail(
                usage(&error),
                std::env::args_os().any(|word| word == "--json"),
            );
        }
    };
    let (name, mut matches) = matches.subcommand().expect("a command is required");
    let mut command = command.find_subcommand(name).expect("clap matched it");
    let mut spec = singles().find(|spec| spec.name == name);
    if let Some((inner, inner_matches)) = matches.subcommand() {
        spec = GROUPS
            .iter()
            .filter(|(group, ..)| *group == name)
            .flat_map(|(.., specs)| *specs)
            .find(|spec| spec.name == inner);
        (matches, command) = (
            inner_matches,
            command.find_subcommand(inner).expect("clap matched it"),
        );
    }
    let call = Call::new(command, matches);
    match (spec.expect("every command has a spec").run)(&call) {
        Ok(output) => terminal::print(&output),
        Err(error) => {
            terminal::remark(&call.take_remarks());
            terminal::fail(error, call.is_json())
        }
    }
}
