//! The commands that check and mend a ledger: `validate` and `migrate`.

use super::{
    call::{Call, Perform},
    terminal,
};
use crate::{
    commands::validate::{self, Validation},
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

#[derive(clap::Args)]
#[group(skip)]
pub struct Validate {
    #[command(flatten)]
    request: validate::Validate,
    /// Check again whenever the ledger changes
    #[arg(long)]
    watch: bool,
    /// How to print findings
    #[arg(long)]
    format: Option<Format>,
    /// Say what a rule means and how to satisfy it
    #[arg(long, value_name = "RULE")]
    explain: Option<String>,
}

#[derive(clap::Args)]
pub struct Migrate {
    /// The zone of local times, as a name or an offset; default: from git history
    #[arg(long, value_name = "TZ")]
    timezone: Option<String>,
}

impl Perform for Migrate {
    fn perform(self, call: &Call) -> Result<Output> {
        // It draws only on a terminal.
        let bar = indicatif::ProgressBar::no_length();
        let progress = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        let migrated =
            import::migrate::migrate(call.context()?, self.timezone.as_deref(), &progress);
        bar.finish_and_clear();
        call.show(migrated)
    }
}

impl Perform for Validate {
    fn perform(self, call: &Call) -> Result<Output> {
        let format = self.format.unwrap_or(if call.is_json() {
            Format::Json
        } else {
            Format::Text
        });
        if let Some(rule) = self.explain.as_deref().map(findings::rule).transpose()? {
            let described = json!({ "rule": rule.name, "severity": rule.severity, "summary": rule.summary, "fix": rule.remedy });
            return Ok(Output::plain(if format == Format::Json {
                render::to_json(&described)
            } else {
                findings::explain(rule)
            }));
        }
        let context = call.quiet_context()?;
        context.arrive(true);
        let request = self.request;
        if !self.watch {
            return once(context, &request, format).map(|(output, validation)| {
                std::mem::forget(validation);
                output
            });
        }
        let mut watch = Watch::start(context.root())?;
        loop {
            // The settings may have changed too.
            match Context::open(&call.options()?)
                .and_then(|context| once(&context, &request, format))
            {
                Ok((output, _)) if terminal::say(&output.text).is_err() => {
                    return Ok(Output::default());
                }
                Ok((output, _)) => terminal::remark(&output.remarks),
                Err(error) => _ = terminal::fail(error, format == Format::Json),
            }
            while !watch.wait(Duration::from_secs(3_600)) {}
        }
    }
}

fn once(
    context: &Context,
    request: &validate::Validate,
    format: Format,
) -> Result<(Output, Validation)> {
    let validation = validate::validate(context, request)?;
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
