//! One invocation: who calls, on which ledger, and how the outcome is shown.

use super::terminal;
use crate::{
    commands::Request,
    context::{Context, Options},
    model::{Code, Language, Result, Time, Word},
    render::{Look, Output, Present},
    store::disk::At,
    wording::cli as say,
};
use std::{
    cell::OnceCell,
    io::IsTerminal,
    path::{Path, PathBuf},
};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Globals {
    /// Act as this role; default: Main Thread [env: TEAMCTL_ROLE]
    #[arg(long = "as", value_name = "ROLE", global = true)]
    acting_as: Option<String>,
    /// Your agent id, which tells workers of one role apart [env: TEAMCTL_AGENT]
    #[arg(long, value_name = "ID", global = true)]
    agent: Option<String>,
    /// Your thread id; default: the host's [env: TEAMCTL_THREAD]
    #[arg(long, value_name = "ID", global = true)]
    thread: Option<String>,
    /// The folder that holds agent-reports/ [env: TEAMCTL_ROOT]
    #[arg(long, value_name = "DIR", global = true)]
    root: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Print a diff and write nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

/// What the command line does with a request. Only one that needs the terminal, a file or a ledger of
/// its own says so itself.
pub trait Perform {
    fn perform(self, call: &Call) -> Result<Output>;
}

impl<R: Request<Outcome: Present>> Perform for R {
    fn perform(self, call: &Call) -> Result<Output> {
        let context = call.quiet_context()?;
        self.arrive(context);
        call.show(self.run(context))
    }
}

pub struct Call {
    globals: Globals,
    context: OnceCell<Context>,
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

/// `TEAMCTL_LANG`, which may be written as a locale is: `zh_CN.UTF-8`.
pub fn language_asked_for() -> Option<Language> {
    Language::read(variable("TEAMCTL_LANG")?.split(['_', '-', '.']).next()?)
}

/// For what is said before a ledger is open, such as help.
pub fn ledger_language() -> Language {
    let root = std::env::args_os()
        .skip_while(|word| word != "--root")
        .nth(1)
        .map(PathBuf::from);
    let call = Call::new(Globals {
        root,
        ..Globals::default()
    });
    call.quiet_context().map_or_else(
        |_| Language::default(),
        |context| context.settings().language,
    )
}

impl Call {
    pub fn new(globals: Globals) -> Self {
        Self {
            globals,
            context: OnceCell::new(),
        }
    }

    pub fn options(&self) -> Result<Options> {
        let globals = &self.globals;
        let now = variable("TEAMCTL_NOW").map(|text| {
            Time::read(&text)
                .ok_or_else(|| Code::BadInput.error(say::now_is_no_time(), say::write_time_like()))
        });
        if globals
            .acting_as
            .as_ref()
            .is_some_and(|role| role.trim().is_empty())
        {
            return Code::BadInput.fail(say::role_is_empty(), say::name_a_role());
        }
        let root = std::env::var_os("TEAMCTL_ROOT").filter(|root| !root.is_empty());
        let threads = [
            "TEAMCTL_THREAD",
            "CODEX_THREAD_ID",
            "CLAUDE_CODE_SESSION_ID",
        ];
        Ok(Options {
            cwd: std::env::current_dir().at(Path::new("."))?,
            root: globals.root.clone().or(root.map(Into::into)),
            role: globals.acting_as.clone().or(variable("TEAMCTL_ROLE")),
            agent: globals.agent.clone().or(variable("TEAMCTL_AGENT")),
            thread: globals
                .thread
                .clone()
                .or(threads.into_iter().find_map(variable)),
            session: variable("CLAUDE_CODE_SESSION_ID"),
            managed: variable("TEAMCTL_ISSUE"),
            now: now.transpose()?,
            dry_run: globals.dry_run,
            runs_nothing: false,
        })
    }

    /// The ledger, without counting this call as a sign of life.
    pub fn quiet_context(&self) -> Result<&Context> {
        if let Some(context) = self.context.get() {
            return Ok(context);
        }
        let mut context = Context::open(&self.options()?)?;
        context.progress = |line| terminal::remark(&[line.into()]);
        Ok(self.context.get_or_init(|| context))
    }

    pub fn context(&self) -> Result<&Context> {
        self.quiet_context()
            .inspect(|context| context.arrive(false))
    }

    pub fn take_remarks(&self) -> Vec<String> {
        self.context
            .get()
            .map_or(vec![], |context| context.ledger.take_remarks())
    }

    pub fn is_json(&self) -> bool {
        self.globals.json
    }

    pub fn show_in(&self, context: &Context, outcome: impl Present) -> Output {
        let terminal = std::io::stdout().is_terminal();
        let output = Output::of(&outcome, &Look { context, terminal }, self.is_json());
        // The process is about to end, which frees thousands of reports at once.
        std::mem::forget(outcome);
        output
    }

    pub fn show(&self, outcome: Result<impl Present>) -> Result<Output> {
        Ok(self.show_in(self.quiet_context()?, outcome?))
    }

    /// An outcome of one value: `text` for a person, `value` under `key` for a program.
    pub fn show_value(&self, key: &str, value: &str, text: String) -> Output {
        Output::plain(if self.is_json() {
            crate::render::to_json(&serde_json::json!({ key: value }))
        } else {
            text
        })
    }
}
