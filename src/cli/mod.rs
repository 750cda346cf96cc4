//! The command line: turns words into a request, and prints its outcome.

mod approval;
mod auditing;
mod call;
mod checking;
mod hosting;
mod input;
mod logs;
mod prose;
mod running;
pub mod schemas;
mod sharing;
mod synonyms;
mod table;
mod terminal;
mod usage;
mod viewing;
mod words;

use crate::{
    model::{Language, Result},
    render::Output,
    wording::help,
};
use call::{Call, Globals};
use clap::{Command, FromArgMatches, error::ErrorKind};
use std::ffi::OsString;

pub fn command() -> Command {
    table::tree(table::COMMANDS)
}

/// The page docs/commands.md.
pub fn reference() -> String {
    let options = clap_markdown::MarkdownOptions::new()
        .title("Commands".into())
        .show_footer(false)
        .show_table_of_contents(false);
    let page = clap_markdown::help_markdown_command_custom(&command(), &options);
    let preface = "Generated from the request types, as `--help` is. [Conventions](conventions.md) covers handles, text,\nJSON and exit status.";
    let page = page.replace(
        "This document contains the help content for the `teamctl` command-line program.",
        preface,
    );
    page.replace("###### ", "")
        .replace("\nExample:\n  ", "\nExample:\n\n    ")
        .replace("\n\n\n\n", "\n\n")
        .trim_end()
        .to_owned()
        + "\n"
}

/// Runs the command line and gives the exit status.
pub fn main() -> u8 {
    call::language_asked_for()
        .into_iter()
        .for_each(Language::choose);
    Language::find_with(call::ledger_language);
    let typed: Vec<OsString> = std::env::args_os().skip(1).collect();
    let looks_like_json = typed.iter().any(|word| word == "--json");
    run(typed).unwrap_or_else(|error| terminal::fail(error, looks_like_json))
}

fn run(typed: Vec<OsString>) -> Result<u8> {
    let (spec, words) = words::arrange(typed)?;
    // Building the arguments of every command would take longer than most of them run.
    let tree = table::tree(spec.map_or(table::COMMANDS, std::slice::from_ref));
    let matches = match tree.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(error)
            if error.exit_code() == 0
                || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            return Ok(print_help(&error));
        }
        Err(error) => return Err(usage::explain(&error, spec)),
    };
    let spec = spec.ok_or_else(|| usage::no_command("", None))?;
    let mut matches = &matches;
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    let call = Call::new(Globals::from_arg_matches(matches).expect("every command takes them"));
    Ok(match (spec.run)(matches, &call) {
        Ok(output) => terminal::print(&output),
        Err(error) => {
            terminal::remark(&call.take_remarks());
            terminal::fail(error, call.is_json())
        }
    })
}

fn print_help(help: &clap::Error) -> u8 {
    let translated = || help::in_chinese(help.to_string().trim_end());
    match Language::current() {
        Language::English => _ = help.print(),
        Language::Chinese if help.use_stderr() => terminal::remark(&[translated()]),
        Language::Chinese => _ = terminal::print(&Output::plain(translated())),
    }
    help.exit_code() as u8
}
