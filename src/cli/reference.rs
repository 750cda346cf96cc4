//! The page docs/commands.md, from the table of commands.

use clap::{Arg, Command};

fn row(arg: &Arg, command: &Command) -> Option<String> {
    let name = arg.get_id().as_str();
    let has = |id: &str| command.get_arguments().any(|other| other.get_id() == id);
    if matches!(name, "help" | "version") || name.strip_suffix("-file").is_some_and(has) {
        return None;
    }
    let value = arg
        .get_value_names()
        .filter(|_| arg.get_action().takes_values())
        .map(|names| names[0].to_string());
    let many = matches!(arg.get_action(), clap::ArgAction::Append).then(|| "…".to_owned());
    let shape = arg
        .get_long()
        .map(|long| format!("--{long}"))
        .into_iter()
        .chain(value)
        .chain(many)
        .collect::<Vec<_>>()
        .join(" ");
    let twin = if has(&format!("{name}-file")) {
        format!(", `--{name}-file`")
    } else {
        String::new()
    };
    let choices: Vec<String> = arg
        .get_possible_values()
        .iter()
        .filter(|_| arg.get_action().takes_values())
        .map(|value| value.get_name().into())
        .collect();
    let choices = if choices.is_empty() {
        String::new()
    } else {
        format!(" ({})", choices.join(", "))
    };
    Some(format!(
        "| `{shape}`{twin} | {}{choices} |\n",
        arg.get_help()?
    ))
}

fn table(command: &Command, global: bool) -> String {
    let rows: String = command
        .get_arguments()
        .filter(|arg| arg.is_global_set() == global)
        .filter_map(|arg| row(arg, command))
        .collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n| Argument | Meaning |\n|---|---|\n{rows}")
    }
}

fn section(prefix: &str, command: &Command) -> String {
    let name = format!("{prefix}{}", command.get_name());
    if command.has_subcommands() {
        return command
            .get_subcommands()
            .filter(|inner| inner.get_name() != "help")
            .map(|inner| section(&format!("{name} "), inner))
            .collect();
    }
    let example = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let about = command
        .get_about()
        .map(ToString::to_string)
        .unwrap_or_default();
    format!(
        "\n## {name}\n\n{about}.\n\n```sh\n{}\n```\n{}",
        example.trim_start_matches("Example:").trim(),
        table(command, false)
    )
}

pub fn page() -> String {
    let mut command = super::command();
    command.build();
    let sections: String = command
        .get_subcommands()
        .filter(|inner| inner.get_name() != "help")
        .map(|inner| section("", inner))
        .collect();
    format!(
        "# Commands\n\nGenerated from the command table, as `--help` is. [Conventions](conventions.md) covers handles, text,\n\
         JSON and exit status. Every command takes these:\n{}{sections}",
        table(&command, true)
    )
}
