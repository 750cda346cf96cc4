//! Standard output and standard error. A closed pipe ends the program quietly.

use crate::{
    check::{Finding, Severity},
    context::Context,
    model::{Error, text::visible},
    render::{self, Failure, Output},
};
use miette::{GraphicalReportHandler, LabeledSpan, MietteDiagnostic, NamedSource};
use std::io::{ErrorKind, IsTerminal, Write};

pub fn remark(remarks: &[String]) {
    for remark in remarks {
        let _ = writeln!(std::io::stderr(), "{}", visible(remark));
    }
}

pub fn say(text: &str) -> std::io::Result<()> {
    let mut stdout = std::io::stdout().lock();
    if !text.is_empty() {
        stdout.write_all(text.as_bytes())?;
        stdout.write_all(b"\n")?;
    }
    stdout.flush()
}

pub fn print(output: &Output) -> u8 {
    remark(&output.remarks);
    match say(&output.text) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            remark(&[crate::wording::cli::output_lost(error)]);
            crate::model::Code::Io.exit_code()
        }
        _ => output.exit_code,
    }
}

pub fn fail(error: Error, json: bool) -> u8 {
    let exit_code = error.code.exit_code();
    if json {
        let _ = say(&render::to_json(&Failure { error }));
    } else if std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
        let text = render::error_text(&error).replacen("error[", "\x1b[1;31merror\x1b[0m[", 1);
        let _ = writeln!(std::io::stderr(), "{text}");
    } else {
        remark(&[render::error_text(&error)]);
    }
    exit_code
}

/// A finding in colour, with the line that it is about.
pub fn excerpt(context: &Context, finding: &Finding) -> String {
    let severity = if finding.severity == Severity::Error {
        miette::Severity::Error
    } else {
        miette::Severity::Warning
    };
    let mut diagnostic = MietteDiagnostic::new(visible(&finding.message))
        .with_code(finding.rule)
        .with_severity(severity)
        .with_help(visible(&finding.hint));
    let source = crate::store::disk::read_file(context.root(), &finding.path)
        .ok()
        .flatten()
        .unwrap_or_default();
    let source = visible(&source.replace("\r\n", "\n")).into_owned();
    let path = visible(&context.shown(&finding.path)).into_owned();
    match crate::format::splice::lines(&source, 0..source.len()).nth(finding.line - 1) {
        Some(line) => {
            diagnostic = diagnostic.with_label(LabeledSpan::underline(line.start..line.end()))
        }
        None => diagnostic.message = format!("{path}: {}", diagnostic.message),
    }
    let report = miette::Report::new(diagnostic).with_source_code(NamedSource::new(path, source));
    let mut text = String::new();
    let _ = GraphicalReportHandler::new()
        .with_context_lines(0)
        .render_report(&mut text, report.as_ref());
    text
}
