//! The `report` commands.

use super::{
    Call, Spec,
    args::{Prose, flag, id, one_of, option, positional, repeated, versioned},
};
use crate::{
    commands::{self, summary::Closing},
    model::{Code, Handle, Kind, Priority, Result, Status, Word, words::words},
    query,
    render::{Output, mermaid::Mermaid},
    workspace::capture::Offer,
};
use clap::{ArgAction, ArgGroup, Command};

words!(List, "list" { File = "file", Accept = "accept", DependsOn = "depends-on", Scope = "scope", Check = "check" });

words!(Format, "format" { Text = "text", Mermaid = "mermaid" });

/// What `new` and `edit` both take.
fn details(command: Command) -> Command {
    command
        .prose(option(
            "body",
            "TEXT",
            "What happens, how to reproduce it and what it affects",
        ))
        .arg(one_of::<Priority>(option(
            "priority",
            "PRIORITY",
            "How urgent it is; a new issue is medium",
        )))
        .arg(repeated("file", "PATH", "A file that it concerns"))
        .prose(repeated("accept", "TEXT", "An acceptance criterion"))
        .arg(repeated(
            "depends-on",
            "ID",
            "An issue that must be verified first",
        ))
        .arg(repeated(
            "scope",
            "GLOB",
            "Files that the holder may change; overlapping claims are refused",
        ))
        .prose(repeated(
            "check",
            "CMD",
            "A command that must pass, or @name from [checks] in the settings",
        ))
}

fn evidence(command: Command) -> Command {
    command
        .prose(repeated("evidence", "TEXT", "What you checked and saw"))
        .prose(repeated(
            "run",
            "CMD",
            "Run this command and record the outcome",
        ))
        .arg(flag(
            "run-checks",
            "Run the issue's own checks and record the outcomes",
        ))
        .arg(option(
            "timeout",
            "DURATION",
            "How long each command may run; default: check_timeout in the settings",
        ))
}

fn offer(call: &Call<'_>) -> Result<Offer> {
    let written = call.texts("evidence")?;
    let run = call.scripts("run")?;
    Ok(Offer {
        written,
        run,
        run_checks: call.flag("run-checks"),
        timeout: call.span("timeout")?,
        captured: vec![],
    })
}

fn reason(command: Command, help: &'static str) -> Command {
    command
        .arg(versioned())
        .prose(option("reason", "TEXT", help).required(true))
}

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "new",
        about: "File an issue",
        example: "teamctl report new \"Login loops after logout\" --priority high --suggest dev --as test",
        args: |command| {
            details(command.prose(positional("title", "TITLE", "One line; enough by itself")))
                .arg(option("suggest", "ROLE", "The role that should take it"))
                .arg(option(
                    "slug",
                    "SLUG",
                    "The id after `issue-`; default: from the title",
                ))
                .arg(option(
                    "found-in",
                    "ID",
                    "The report that you were working on",
                ))
        },
        run: new,
    },
    Spec {
        name: "list",
        about: "List active issues, the most urgent first",
        example: "teamctl report list --all --grep 'login|logout'",
        args: |command| {
            command.args([
                one_of::<Status>(repeated("status", "STATUS", "Only this status")),
                option("owner", "ROLE", "Only this role's"),
                one_of::<Kind>(option("type", "TYPE", "Only this type")),
                flag("ready", "Only issues that can be claimed now"),
                flag(
                    "to-verify",
                    "Only resolved issues that wait for their verifier",
                ),
                flag("all", "Closed reports too"),
                option(
                    "grep",
                    "REGEX",
                    "Only reports whose text matches; without capitals, in any case",
                )
                .allow_hyphen_values(true),
                option(
                    "file",
                    "PATH",
                    "Only reports that name this file or have it in scope",
                ),
                one_of::<Format>(
                    option("format", "FORMAT", "With mermaid, their dependency graph")
                        .conflicts_with("json"),
                ),
            ])
        },
        run: list,
    },
    Spec {
        name: "show",
        about: "Print one report",
        example: "teamctl report show login-loop",
        args: |command| command.arg(id()),
        run: |call| call.show(commands::show::show(call.context()?, &call.handle()?)),
    },
    Spec {
        name: "assign",
        about: "Give an open issue to a role; with ID@V and --reason, hand off or reassign",
        example: "teamctl report assign login-loop --to dev",
        args: |command| {
            command
                .args([id(), option("to", "ROLE", "The new owner").required(true)])
                .prose(option("reason", "TEXT", "Why it moves"))
        },
        run: |call| {
            call.show(commands::assign::assign(
                call.context()?,
                &call.handle()?,
                call.required("to"),
                call.text("reason")?.as_ref(),
            ))
        },
    },
    Spec {
        name: "claim",
        about: "Become the one holder of an issue",
        example: "teamctl report claim --next --as dev --agent dev-1",
        args: |command| {
            command
                .args([
                    id().required(false),
                    flag("next", "The most urgent ready issue for your role"),
                ])
                .group(ArgGroup::new("which").args(["id", "next"]).required(true))
                .prose(
                    option("anyway", "REASON", "Claim it although it is not ready")
                        .conflicts_with("next"),
                )
        },
        run: |call| {
            call.show(commands::claim::claim(
                call.context()?,
                call.one("id", Handle::parse)?.as_ref(),
                call.text("anyway")?.as_ref(),
            ))
        },
    },
    Spec {
        name: "release",
        about: "Give up your claim",
        example: "teamctl report release login-loop@2 --as dev",
        args: |command| command.arg(versioned()),
        run: |call| call.show(commands::claim::release(call.context()?, &call.handle()?)),
    },
    Spec {
        name: "note",
        about: "Add to a report's history; anyone may",
        example: "teamctl report note login-loop \"Only with an expired cookie\" --as test",
        args: |command| {
            let usage = "teamctl report note [OPTIONS] <ID> <TEXT|--text-file <FILE>>";
            command
                .arg(id())
                .prose(positional("text", "TEXT", "What you learned"))
                .override_usage(usage)
        },
        run: |call| {
            call.show(commands::note::note(
                call.context()?,
                &call.handle()?,
                &call.required_text("text")?,
            ))
        },
    },
    Spec {
        name: "edit",
        about: "Change title, body, priority or lists; a list that is given replaces the old one",
        example: "teamctl report edit login-loop@1 --priority critical --scope 'src/auth/**'",
        args: |command| {
            details(command.arg(versioned()).prose(option(
                "title",
                "TEXT",
                "The new title; the id stays",
            )))
            .arg(one_of::<List>(repeated("clear", "LIST", "Empty this list")))
        },
        run: edit,
    },
    Spec {
        name: "block",
        about: "Say that your issue cannot go on",
        example: "teamctl report block login-loop@2 --reason \"Two designs fit\" --ask \"Keep the old cookie?\" --as dev",
        args: |command| {
            reason(command, "What stops it")
                .arg(option(
                    "on",
                    "ID",
                    "The issue that it waits for; the block lifts when that is verified",
                ))
                .prose(option(
                    "ask",
                    "QUESTION",
                    "A question that only a person may answer",
                ))
        },
        run: |call| {
            let (reason, on, ask) = (
                call.required_text("reason")?,
                call.one("on", Handle::parse)?,
                call.text("ask")?,
            );
            call.show(commands::block::block(
                call.context()?,
                &call.handle()?,
                &reason,
                on.as_ref(),
                ask.as_ref(),
            ))
        },
    },
    Spec {
        name: "unblock",
        about: "Let a blocked issue go on",
        example: "teamctl report unblock login-loop@3 --answer \"Drop the old cookie\" --as main",
        args: |command| {
            command
                .arg(versioned())
                .prose(option("answer", "TEXT", "The answer, or what changed").required(true))
        },
        run: |call| {
            call.show(commands::block::unblock(
                call.context()?,
                &call.handle()?,
                &call.required_text("answer")?,
            ))
        },
    },
    Spec {
        name: "resolve",
        about: "Finish an issue with evidence, and write its solution",
        example: "teamctl report resolve login-loop@2 --result \"Logout clears the cookie\" --run \"cargo test\" --as dev",
        args: |command| {
            evidence(
                command
                    .arg(versioned())
                    .prose(option("result", "TEXT", "What changed").required(true)),
            )
            .prose(option(
                "unverifiable",
                "WHY",
                "Why there can be no evidence",
            ))
            .prose(option("cause", "TEXT", "The root cause"))
            .arg(repeated(
                "changed",
                "PATH",
                "A changed file; default: what git shows, within the scope",
            ))
            .prose(option("risk", "TEXT", "What could still go wrong"))
        },
        run: resolve,
    },
    Spec {
        name: "verify",
        about: "Pass or fail another role's work",
        example: "teamctl report verify login-loop@3 --pass --evidence \"Logged out and in five times\" --as test",
        args: |command| {
            evidence(command.args([
                versioned(),
                flag("pass", "The work is right"),
                flag("fail", "Return it; give each finding as --evidence"),
            ]))
            .group(
                ArgGroup::new("verdict")
                    .args(["pass", "fail"])
                    .required(true),
            )
        },
        run: |call| {
            call.show(commands::verify::verify(
                call.context()?,
                &call.handle()?,
                call.flag("pass"),
                &offer(call)?,
            ))
        },
    },
    Spec {
        name: "reopen",
        about: "Make a closed issue open again",
        example: "teamctl report reopen login-loop@4 --reason \"It is back on Safari\"",
        args: |command| reason(command, "Why it is not done after all"),
        run: |call| {
            call.show(commands::reopen::reopen(
                call.context()?,
                &call.handle()?,
                &call.required_text("reason")?,
            ))
        },
    },
    Spec {
        name: "drop",
        about: "Archive an unfinished issue that is no longer wanted",
        example: "teamctl report drop login-loop@1 --reason \"Login is being replaced\" --as main",
        args: |command| {
            reason(command, "Why it is not wanted").arg(option(
                "superseded-by",
                "ID",
                "The issue that replaces it",
            ))
        },
        run: |call| {
            let (reason, successor) = (
                call.required_text("reason")?,
                call.one("superseded-by", Handle::parse)?,
            );
            call.show(commands::reopen::drop(
                call.context()?,
                &call.handle()?,
                &reason,
                successor.as_ref(),
            ))
        },
    },
    Spec {
        name: "summary",
        about: "Close a round: verified issues, seats, what is open, risks and git state",
        example: "teamctl report summary \"Login fixes\" --archive",
        args: |command| {
            command
                .prose(positional("title", "TITLE", "What the round was about"))
                .prose(option(
                    "body",
                    "TEXT",
                    "Anything that the gathered sections do not say",
                ))
                .arg(flag("archive", "Then archive all verified work"))
        },
        run: |call| {
            let title = call.title()?.expect("clap requires it or its twin");
            call.show(commands::summary::summary(
                call.context()?,
                &title,
                call.text("body")?.as_ref(),
                if call.flag("archive") {
                    Closing::Archiving
                } else {
                    Closing::Plain
                },
            ))
        },
    },
    Spec {
        name: "archive",
        about: "Archive verified work, writing a summary if none covers it",
        example: "teamctl report archive --all",
        args: |command| {
            command
                .args([
                    id().required(false).action(ArgAction::Append),
                    flag("all", "All verified work"),
                ])
                .group(ArgGroup::new("which").args(["id", "all"]).required(true))
        },
        run: |call| {
            call.show(commands::archive::archive(
                call.context()?,
                &call.all("id", Handle::parse)?,
            ))
        },
    },
    super::recovering::RESTORE,
];

fn new(call: &Call<'_>) -> Result<Output> {
    let details = commands::new::Details {
        body: call.text("body")?,
        priority: call.choice("priority")?,
        suggest: call.word("suggest").map(Into::into),
        slug: call.word("slug").map(Into::into),
        found_in: call.one("found-in", Handle::parse)?,
        files: call.lines("file")?,
        accept: call.texts("accept")?,
        depends_on: call.all("depends-on", Handle::parse)?,
        scope: call.lines("scope")?,
        checks: call.texts("check")?,
    };
    call.show(commands::new::new(
        call.context()?,
        &call.title()?.expect("clap requires it or its twin"),
        &details,
    ))
}

fn list(call: &Call<'_>) -> Result<Output> {
    let filter = query::list::Filter {
        status: call.all("status", Status::parse)?,
        owner: call.word("owner").map(Into::into),
        kind: call.choice("type")?,
        ready: call.flag("ready"),
        to_verify: call.flag("to-verify"),
        all: call.flag("all"),
        grep: call.word("grep").map(Into::into),
        file: call.lines("file")?.pop(),
        ..Default::default()
    };
    let listing = query::list::list(call.context()?, &filter);
    match call.choice("format")? {
        Some(Format::Mermaid) => call.show(listing.map(Mermaid)),
        Some(Format::Text) | None => call.show(listing),
    }
}

fn edit(call: &Call<'_>) -> Result<Output> {
    fn replacing<T>(cleared: &[List], list: List, items: Vec<T>) -> Result<Option<Vec<T>>> {
        match (cleared.contains(&list), items.is_empty()) {
            (true, false) => Code::Usage.fail(
                format!("--{list} already replaces that list"),
                format!("leave out --clear {list}"),
            ),
            (false, true) => Ok(None),
            _ => Ok(Some(items)),
        }
    }
    let cleared = call.all("clear", List::parse)?;
    let edit = commands::edit::Edit {
        title: call.title()?,
        body: call.text("body")?,
        priority: call.choice("priority")?,
        files: replacing(&cleared, List::File, call.lines("file")?)?,
        accept: replacing(&cleared, List::Accept, call.texts("accept")?)?,
        depends_on: replacing(
            &cleared,
            List::DependsOn,
            call.all("depends-on", Handle::parse)?,
        )?,
        scope: replacing(&cleared, List::Scope, call.lines("scope")?)?,
        checks: replacing(&cleared, List::Check, call.texts("check")?)?,
    };
    call.show(commands::edit::edit(
        call.context()?,
        &call.handle()?,
        &edit,
    ))
}

fn resolve(call: &Call<'_>) -> Result<Output> {
    let request = commands::resolve::Resolve {
        handle: call.handle()?,
        result: call.required_text("result")?,
        offer: offer(call)?,
        unverifiable: call.text("unverifiable")?,
        cause: call.text("cause")?,
        changed: Some(call.lines("changed")?).filter(|paths| !paths.is_empty()),
        risk: call.text("risk")?,
    };
    call.show(commands::resolve::resolve(call.context()?, &request))
}
