//! The commands that check and mend a ledger: `validate` and `migrate`.

use super::{
    Call, Spec,
    args::{flag, one_of, option},
    terminal,
};
use crate::{
    commands::{
        self,
        validate::{Validate, Validation},
    },
    context::Context,
    import,
    model::{Result, text::visible, words::words},
    render::{self, Look, Output, findings},
    store::watch::Watch,
};
use serde_json::json;
use std::{io::IsTerminal, time::Duration};

words!(Format, "format" { Text = "text", Json = "json", Github = "github", Sarif = "sarif" });

/// Past this many findings, one line each is easier to take in than excerpts.
const EXCERPTS: usize = 20;

pub(super) const COMMANDS: &[Spec] = &[
    Spec {
        name: "validate",
        about: "Check the reports, the roster and the queue",
        example: "teamctl validate --since origin/main --format github",
        args: |command| {
            command.args([
                flag("fix", "Repair what an authoritative file determines"),
                flag("strict", "Fail on warnings too"),
                option(
                    "since",
                    "REV",
                    "Also check how reports changed since this git revision",
                ),
                flag(
                    "staged",
                    "Check the files in git's index, as a pre-commit hook should",
                ),
                flag("watch", "Check again whenever the ledger changes"),
                one_of::<Format>(option("format", "FORMAT", "How to print findings")),
                option(
                    "explain",
                    "RULE",
                    "Say what a rule means and how to satisfy it",
                ),
            ])
        },
        run: validate,
    },
    Spec {
        name: "migrate",
        about: "Bring reports in older formats to schema 1",
        example: "teamctl migrate --timezone Asia/Shanghai --dry-run",
        args: |command| {
            command.arg(
                option(
                    "timezone",
                    "TZ",
                    "The zone of local times, as a name or an offset; default: from git history",
                )
                .allow_hyphen_values(true),
            )
        },
        run: |call| {
            // It draws only on a terminal.
            let bar = indicatif::ProgressBar::no_length();
            let migrated =
                import::migrate::migrate(call.context()?, call.word("timezone"), &|done, total| {
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                });
            bar.finish_and_clear();
            call.show(migrated)
        },
    },
];

fn validate(call: &Call<'_>) -> Result<Output> {
    let format = call.choice("format")?.unwrap_or(if call.is_json() {
        Format::Json
    } else {
        Format::Text
    });
    if let Some(rule) = call.word("explain").map(findings::rule).transpose()? {
        let described = json!({ "rule": rule.name, "severity": rule.severity, "summary": rule.summary, "fix": rule.remedy });
        return Ok(Output::plain(if format == Format::Json {
            render::to_json(&described)
        } else {
            findings::explain(rule)
        }));
    }
    let context = call.watchful_context()?;
    let request = Validate {
        fix: call.flag("fix"),
        strict: call.flag("strict"),
        since: call.word("since").map(Into::into),
        staged: call.flag("staged"),
    };
    if !call.flag("watch") {
        return once(context, &request, format).map(|(output, validation)| {
            std::mem::forget(validation);
            output
        });
    }
    let mut watch = Watch::start(context.root())?;
    loop {
        // The settings may have changed too.
        match Context::open(&call.options()?).and_then(|context| once(&context, &request, format)) {
            Ok((output, _)) if terminal::say(&output.text).is_err() => return Ok(Output::default()),
            Ok((output, _)) => terminal::remark(&output.remarks),
            Err(error) => _ = terminal::fail(error, format == Format::Json),
        }
        while !watch.wait(Duration::from_secs(3_600)) {}
    }
}

fn once(context: &Context, request: &Validate, format: Format) -> Result<(Output, Validation)> {
    let validation = commands::validate::validate(context, request)?;
    let terminal = std::io::stdout().is_terminal();
    let mut output = Output::of(
        &validation,
        &Look { context, terminal },
        format == Format::Json,
    );
    match format {
        Format::Github => {
            output.text =
                visible(&findings::github(&validation, &context.location.prefix())).into_owned()
        }
        Format::Sarif => {
            output.text = render::to_json(&findings::sarif(&validation, &context.location.prefix()))
        }
        Format::Text if terminal && !context.dry_run && validation.findings.len() <= EXCERPTS => {
            output.text = validation
                .findings
                .iter()
                .map(|finding| terminal::excerpt(context, finding) + "\n")
                .chain([validation.tally()])
                .collect();
        }
        Format::Text | Format::Json => {}
    }
    Ok((output, validation))
}
