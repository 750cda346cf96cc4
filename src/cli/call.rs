//! One invocation: its arguments and environment as typed values.

use super::{args::file_twin, terminal};
use crate::{
    context::{Context, Options},
    model::{Code, Handle, Line, Result, Script, Span, Text, Time, Word, limits},
    render::{Look, Output, Present},
    store::disk::At,
};
use clap::{ArgMatches, Command};
use std::{
    cell::{Cell, OnceCell},
    io::{IsTerminal, Read},
    path::{Path, PathBuf},
};

pub struct Call<'a> {
    command: &'a Command,
    matches: &'a ArgMatches,
    context: OnceCell<Context>,
    has_read_stdin: Cell<bool>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

impl<'a> Call<'a> {
    pub fn new(command: &'a Command, matches: &'a ArgMatches) -> Self {
        Self {
            command,
            matches,
            context: OnceCell::new(),
            has_read_stdin: Cell::new(false),
        }
    }

    pub fn options(&self) -> Result<Options> {
        let given = |name: &str, fallback: &str| {
            self.word(name)
                .map(String::from)
                .or_else(|| variable(fallback))
        };
        let now = variable("TEAMCTL_NOW").map(|text| {
            Time::read(&text).ok_or_else(|| {
                Code::BadInput.error(
                    "TEAMCTL_NOW is not a time",
                    "write it like 2027-01-02T09:00:00Z",
                )
            })
        });
        if self.word("as").is_some_and(|role| role.trim().is_empty()) {
            return Code::BadInput.fail("--as is empty", "name a role, such as main, dev or test");
        }
        Ok(Options {
            cwd: std::env::current_dir().at(Path::new("."))?,
            root: self
                .matches
                .get_one::<PathBuf>("root")
                .cloned()
                .or_else(|| {
                    std::env::var_os("TEAMCTL_ROOT")
                        .filter(|root| !root.is_empty())
                        .map(Into::into)
                }),
            role: given("as", "TEAMCTL_ROLE"),
            agent: given("agent", "TEAMCTL_AGENT"),
            thread: given("thread", "TEAMCTL_THREAD")
                .or_else(|| variable("CODEX_THREAD_ID"))
                .or_else(|| variable("CLAUDE_CODE_SESSION_ID")),
            managed: variable("TEAMCTL_ISSUE"),
            now: now.transpose()?,
            dry_run: self.flag("dry-run"),
        })
    }

    /// The ledger, without counting this call as a sign of life.
    pub fn quiet_context(&self) -> Result<&Context> {
        if self.context.get().is_none() {
            let mut context = Context::open(&self.options()?)?;
            context.progress = |line| terminal::remark(&[line.into()]);
            let _ = self.context.set(context);
        }
        Ok(self.context.get().expect("it was just set"))
    }

    pub fn context(&self) -> Result<&Context> {
        let is_first = self.context.get().is_none();
        let context = self.quiet_context()?;
        if is_first {
            context.arrive(false);
        }
        Ok(context)
    }

    /// The same, for a command that is asked how things stand and can afford a closer look.
    pub fn watchful_context(&self) -> Result<&Context> {
        self.quiet_context().inspect(|context| context.arrive(true))
    }

    pub fn take_remarks(&self) -> Vec<String> {
        self.context
            .get()
            .map_or(vec![], |context| context.ledger.take_remarks())
    }

    pub fn is_json(&self) -> bool {
        self.flag("json")
    }

    pub fn show_in(&self, context: &Context, outcome: impl Present) -> Output {
        let output = Output::of(
            &outcome,
            &Look {
                context,
                terminal: std::io::stdout().is_terminal(),
            },
            self.is_json(),
        );
        // The process is about to end, which frees thousands of reports at once.
        std::mem::forget(outcome);
        output
    }

    pub fn show(&self, outcome: Result<impl Present>) -> Result<Output> {
        Ok(self.show_in(self.quiet_context()?, outcome?))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.matches.get_flag(name)
    }

    pub fn words(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.matches
            .get_many::<String>(name)
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    pub fn word(&self, name: &str) -> Option<&'a str> {
        self.words(name).next()
    }

    pub fn required(&self, name: &str) -> &'a str {
        self.word(name).expect("clap requires it")
    }

    fn label(&self, name: &str) -> String {
        let arg = self
            .command
            .get_arguments()
            .find(|arg| arg.get_id() == name);
        if arg.is_some_and(|arg| arg.is_positional()) {
            name.to_uppercase()
        } else {
            format!("--{name}")
        }
    }

    pub fn all<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        self.words(name)
            .map(|word| parse(word).map_err(|error| error.at(self.label(name))))
            .collect()
    }

    pub fn one<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        Ok(self.all(name, parse)?.pop())
    }

    pub fn choice<W: Word>(&self, name: &str) -> Result<Option<W>> {
        self.one(name, W::parse)
    }

    pub fn span(&self, name: &str) -> Result<Option<Span>> {
        self.one(name, Span::parse)
    }

    pub fn number<N: std::str::FromStr>(&self, name: &str) -> Result<Option<N>> {
        self.one(name, |word| {
            word.parse().map_err(|_| {
                Code::BadInput.error(
                    format!("`{word}` is not a number that it takes"),
                    "give a positive whole number",
                )
            })
        })
    }

    pub fn handle(&self) -> Result<Handle> {
        Handle::parse(self.required("id"))
    }

    pub fn lines(&self, name: &str) -> Result<Vec<Line>> {
        self.all(name, |word| Line::new(word))
    }

    /// A file that the caller names, or standard input, as people save them.
    pub fn read(&self, path: &str, limit: usize) -> Result<String> {
        let bad = |why: String| {
            Code::BadInput.error(
                format!("{path}: {why}"),
                "name a UTF-8 text file, or `-` for standard input",
            )
        };
        if path == "-" && self.has_read_stdin.replace(true) {
            return Code::Usage.fail(
                "standard input can feed only one flag",
                "put the other text in a file",
            );
        }
        let source: Box<dyn Read> = if path == "-" {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::fs::File::open(path).map_err(|error| bad(error.to_string()))?)
        };
        let mut bytes = Vec::new();
        source
            .take(limit as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| bad(error.to_string()))?;
        if bytes.len() > limit {
            return Code::TooLarge.fail(
                format!("{path} is over the limit of {} MiB", limit >> 20),
                "keep long text in a file and name its path instead",
            );
        }
        let text = String::from_utf8(bytes).map_err(|_| bad("the file is not UTF-8".into()))?;
        Ok(text
            .trim_start_matches(crate::format::splice::BOM)
            .replace("\r\n", "\n"))
    }

    pub fn texts(&self, name: &str) -> Result<Vec<Text>> {
        self.prose(name, Text::new)
    }

    pub fn scripts(&self, name: &str) -> Result<Vec<Script>> {
        self.prose(name, Script::new)
    }

    /// The values of a prose argument and of its `-file` twin, in the order that they were given.
    fn prose<T>(&self, name: &str, parse: fn(String) -> Result<T>) -> Result<Vec<T>> {
        let (twin, mut texts) = (file_twin(name), Vec::new());
        let indexes = |name: &str| self.matches.indices_of(name).into_iter().flatten();
        for (index, word) in indexes(name).zip(self.words(name)) {
            // An unset shell variable makes the next flag the text.
            let is_flag = word.strip_prefix("--").is_some_and(|long| {
                self.command
                    .get_arguments()
                    .any(|arg| arg.get_long() == Some(long))
            });
            if is_flag && std::env::args_os().any(|given| given == word) {
                return Code::Usage.fail(
                    format!("{} has no text before {word}", self.label(name)),
                    format!("give the text; if that is it, use --{twin}"),
                );
            }
            let is_mistyped = word.strip_prefix("--").is_some_and(|long| {
                long.starts_with(char::is_alphabetic)
                    && long.chars().all(|c| c.is_ascii_lowercase() || c == '-')
            });
            if is_mistyped
                && !self.label(name).starts_with('-')
                && !std::env::args_os().any(|given| given == "--")
            {
                return Code::Usage.fail(
                    format!("there is no option {word}"),
                    "see --help; if that is the text, put `--` before it",
                );
            }
            texts.push((index, word.to_owned()));
        }
        for (index, path) in indexes(&twin).zip(self.words(&twin)) {
            texts.push((
                index,
                self.read(path, limits::REPORT_BYTES)?
                    .trim_end_matches('\n')
                    .to_owned(),
            ));
        }
        texts.sort_unstable();
        texts
            .into_iter()
            .map(|(_, text)| parse(text).map_err(|error| error.at(self.label(name))))
            .collect()
    }

    pub fn text(&self, name: &str) -> Result<Option<Text>> {
        Ok(self.texts(name)?.pop())
    }

    pub fn required_text(&self, name: &str) -> Result<Text> {
        Ok(self.text(name)?.expect("clap requires it or its twin"))
    }

    pub fn title(&self) -> Result<Option<Line>> {
        self.text("title")?
            .map(|text| Line::new(text).map_err(|error| error.at("the title")))
            .transpose()
    }
}
