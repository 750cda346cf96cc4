//! Files that the caller names, and the commands that take one whole: `plan` and `redact`.

use super::call::{Call, Perform};
use crate::{
    commands,
    format::splice::BOM,
    import,
    model::{Code, Result, limits},
    render::Output,
    wording::cli as say,
};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub const STDIN: &str = "-";

/// A file, or standard input, as people save them.
pub fn read(path: &Path, limit: usize) -> Result<String> {
    let bad = |why: String| {
        Code::BadInput
            .error(why, say::name_a_text_file())
            .at(path.display())
    };
    let source: Box<dyn Read> = if path == STDIN {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| bad(error.to_string()))?)
    };
    let mut bytes = Vec::new();
    source
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| bad(error.to_string()))?;
    if bytes.len() > limit {
        return Code::TooLarge.fail(
            say::file_over_limit(path.display(), limit >> 20),
            say::name_its_path(),
        );
    }
    let text = String::from_utf8(bytes).map_err(|_| bad(say::not_utf8()))?;
    Ok(text.trim_start_matches(BOM).replace("\r\n", "\n"))
}

#[derive(clap::Args)]
pub struct Plan {
    /// The plan: a JSON array of tasks, or `-` for standard input. A task has task_id, type, depends_on,
    /// input_context, expected_output, acceptance_criteria and constraints, and may have title, role,
    /// priority, scope, checks and gate
    file: PathBuf,
}

impl Perform for Plan {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.context()?;
        let text = read(&self.file, limits::FILE_BYTES)?;
        call.show(import::plan::plan(
            context,
            &self.file.to_string_lossy(),
            &text,
        ))
    }
}

#[derive(clap::Args)]
pub struct Redact {
    /// The file that holds the text, or `-` for standard input
    #[arg(long, value_name = "FILE")]
    text_file: PathBuf,
}

impl Perform for Redact {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.context()?;
        let text = read(&self.text_file, limits::REPORT_BYTES)?;
        call.show(commands::redact::redact(context, &text))
    }
}
