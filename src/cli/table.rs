//! The commands, and the tree that clap makes of them. Each one's arguments are its request type's.

use super::{
    auditing::Audit,
    call::{Call, Globals, Perform},
    checking::{Migrate, Validate},
    hosting::{Completions, Hook, Mcp},
    input::{Plan, Redact},
    prose,
    running::Run,
    sharing::{Merge, Sync},
    viewing::{Board, List},
};
use crate::{commands::*, model::Result, render::Output};
use clap::{ArgMatches, Args, Command};

pub struct Spec {
    /// With its group, as in `report new`.
    pub name: &'static str,
    about: &'static str,
    pub example: &'static str,
    arguments: fn(Command) -> Command,
    pub run: fn(&ArgMatches, &Call) -> Result<Output>,
}

const fn spec<R: Args + Perform>(
    name: &'static str,
    about: &'static str,
    example: &'static str,
) -> Spec {
    Spec {
        name,
        about,
        example,
        arguments: R::augment_args,
        run: |matches, call| {
            R::from_arg_matches(matches)
                .expect("its own arguments matched")
                .perform(call)
        },
    }
}

const GROUPS: [(&str, &str); 2] = [
    (
        "report",
        "File, find and move reports; each of these also works without `report`",
    ),
    ("seat", "See and change the seats in ROSTER.md"),
];

pub const COMMANDS: &[Spec] = &[
    spec::<new::New>(
        "report new",
        "File an issue",
        "teamctl report new \"Login loops after logout\" --priority high --suggest dev --as test",
    ),
    spec::<List>(
        "report list",
        "List active issues, the most urgent first",
        "teamctl report list --all --grep 'login|logout'",
    ),
    spec::<show::Show>(
        "report show",
        "Print one report",
        "teamctl report show login-loop",
    ),
    spec::<assign::Assign>(
        "report assign",
        "Give an open issue to a role; with ID@V and --reason, hand off or reassign",
        "teamctl report assign login-loop --to dev",
    ),
    spec::<claim::Claim>(
        "report claim",
        "Become the one holder of an issue",
        "teamctl report claim --next --as dev --agent dev-1",
    ),
    spec::<release::Release>(
        "report release",
        "Give up your claim",
        "teamctl report release login-loop@2 --as dev",
    ),
    spec::<note::Note>(
        "report note",
        "Add to a report's history; anyone may",
        "teamctl report note login-loop \"Only with an expired cookie\" --as test",
    ),
    spec::<edit::Edit>(
        "report edit",
        "Change title, body, priority or lists; a list that is given replaces the old one",
        "teamctl report edit login-loop@1 --priority critical --scope 'src/auth/**'",
    ),
    spec::<block::Block>(
        "report block",
        "Say that your issue cannot go on",
        "teamctl report block login-loop@2 --reason \"Two designs fit\" --ask \"Keep the old cookie?\" --as dev",
    ),
    spec::<unblock::Unblock>(
        "report unblock",
        "Let a blocked issue go on",
        "teamctl report unblock login-loop@3 --answer \"Drop the old cookie\" --as main",
    ),
    spec::<resolve::Resolve>(
        "report resolve",
        "Finish an issue with evidence, and write its solution",
        "teamctl report resolve login-loop@2 --result \"Logout clears the cookie\" --run \"cargo test\" --as dev",
    ),
    spec::<verify::Verify>(
        "report verify",
        "Pass or fail another role's work",
        "teamctl report verify login-loop@3 --pass --evidence \"Logged out and in five times\" --as test",
    ),
    spec::<reopen::Reopen>(
        "report reopen",
        "Make a closed issue open again",
        "teamctl report reopen login-loop@4 --reason \"It is back on Safari\"",
    ),
    spec::<drop::Drop>(
        "report drop",
        "Archive an unfinished issue that is no longer wanted",
        "teamctl report drop login-loop@1 --reason \"Login is being replaced\" --as main",
    ),
    spec::<summary::Summary>(
        "report summary",
        "Close a round: verified issues, seats, what is open, risks and git state",
        "teamctl report summary \"Login fixes\" --archive",
    ),
    spec::<archive::Archive>(
        "report archive",
        "Archive verified work, writing a summary if none covers it",
        "teamctl report archive --all",
    ),
    spec::<restore::Restore>(
        "report restore",
        "Write the files that git or a crash took back, from the journal",
        "teamctl restore",
    ),
    spec::<seat::ListSeats>(
        "seat list",
        "List the seats, with holder and liveness",
        "teamctl seat list",
    ),
    spec::<seat::SetSeat>(
        "seat set",
        "Add a role's seat or change it",
        "teamctl seat set design --status inactive --notes \"No UI work this round\"",
    ),
    spec::<init::Init>(
        "init",
        "Set up the ledger in this project; safe to repeat",
        "teamctl init --lang zh",
    ),
    spec::<resume::Resume>(
        "resume",
        "Recover your seat in a new thread, and get a briefing",
        "teamctl resume --as dev --agent dev-1",
    ),
    spec::<wait::Wait>(
        "wait",
        "Sleep until an issue changes or, with no id, until something needs you",
        "teamctl wait login-loop@3 --timeout 10m",
    ),
    spec::<Completions>(
        "completions",
        "Print a shell's completion script",
        "teamctl completions bash",
    ),
    spec::<Validate>(
        "validate",
        "Check the reports, the roster and the queue",
        "teamctl validate --since origin/main --format github",
    ),
    spec::<Migrate>(
        "migrate",
        "Bring reports in older formats to schema 1",
        "teamctl migrate --timezone Asia/Shanghai --dry-run",
    ),
    spec::<Plan>(
        "plan",
        "Import a task list as issues, whole or not at all",
        "teamctl plan examples/plans/feature.json",
    ),
    spec::<brief::Brief>(
        "brief",
        "Print what a sub-agent needs to do or to review an issue",
        "teamctl brief login-loop --budget 6000",
    ),
    spec::<start::Start>(
        "start",
        "Claim an issue, and get a worktree and a brief for it",
        "teamctl start --next --as dev --agent dev-1",
    ),
    spec::<diff::Diff>("diff", "Print an issue's work", "teamctl diff login-loop"),
    spec::<land::Land>(
        "land",
        "Put verified work on your branch, one checked commit an issue",
        "teamctl land --all",
    ),
    spec::<Audit>(
        "audit",
        "Run finished issues' checks on your commit, and find the commit that broke each",
        "teamctl audit --reopen",
    ),
    spec::<scope::Scope>(
        "scope",
        "Compare what git shows as changed with an issue's scope",
        "teamctl scope login-loop",
    ),
    spec::<log::Log>(
        "log",
        "List the latest steps, on one report or on all",
        "teamctl log --limit 50",
    ),
    spec::<undo::Undo>(
        "undo",
        "Take back your last step, as a new version",
        "teamctl undo --as dev --agent dev-1",
    ),
    spec::<restore::Restore>(
        "restore",
        "Write the files that git or a crash took back, from the journal",
        "teamctl restore",
    ),
    spec::<Redact>(
        "redact",
        "Remove a text from every report, the journal and the logs",
        "teamctl redact --text-file leaked.txt",
    ),
    spec::<locate::Where>(
        "where",
        "Say which ledger is in use, and why",
        "teamctl where",
    ),
    spec::<Merge>(
        "merge",
        "Settle the ledger's conflicts after git has stopped in a merge, squash, rebase, cherry-pick or stash pop",
        "teamctl merge --theirs login-loop",
    ),
    spec::<Sync>(
        "sync",
        "Exchange the ledger with other clones, through the remote in the settings or the ledger's own branch",
        "teamctl sync",
    ),
    spec::<setup::Setup>(
        "setup",
        "Install the skill, hooks and MCP server for this project",
        "teamctl setup codex claude",
    ),
    spec::<Hook>(
        "hook",
        "Answer one hook event of Codex or Claude Code, read from standard input",
        "teamctl hook",
    ),
    spec::<Mcp>(
        "mcp",
        "Serve the ledger as MCP tools over standard input and output",
        "teamctl mcp",
    ),
    spec::<Run>(
        "run",
        "Drive issues through agents to verified work on an integration branch",
        "teamctl run --jobs 2 --max-tokens 500000",
    ),
    spec::<status::Status>(
        "status",
        "Show what the run's agents are doing, and what waits for whom",
        "teamctl status",
    ),
    spec::<super::logs::ShowLogs>(
        "logs",
        "Print what an issue's agent and checks have printed",
        "teamctl logs login-loop -f",
    ),
    spec::<stop::Stop>(
        "stop",
        "End the run, or its work on one issue",
        "teamctl stop login-loop",
    ),
    spec::<stats::Stats>(
        "stats",
        "Lead time, waiting, first-pass rate, handoffs and cost, by role and by period",
        "teamctl stats --by month",
    ),
    spec::<Board>(
        "board",
        "Serve a live, read-only page of the ledger to this machine",
        "teamctl board --export board.html",
    ),
];

impl Spec {
    pub fn named(name: &str) -> Option<&'static Self> {
        COMMANDS.iter().find(|spec| spec.name == name)
    }

    pub fn verb(&self) -> &'static str {
        self.name.rsplit(' ').next().unwrap_or(self.name)
    }

    fn group(&self) -> Option<&'static str> {
        Some(self.name.split_once(' ')?.0)
    }

    /// Its own arguments, without those of every command.
    pub fn bare(&self) -> Command {
        (self.arguments)(Command::new(self.verb()))
    }

    fn command(&self) -> Command {
        prose::with_twins(self.bare())
            .about(self.about)
            .long_about(None)
            .after_help(example(self.example))
    }
}

fn example(line: &str) -> String {
    format!("Example:\n  {line}")
}

const FIRST_STEPS: &str =
    "teamctl init && teamctl report new \"Login loops after logout\" && teamctl resume";
const EXIT_STATUS: &str = "Exit status: 0 done, 1 validation or a check failed, 2 bad input, 3 conflict, 4 forbidden by the protocol,\n\
    5 not found or nothing ready, 6 I/O, lock or git failure.";

/// The tree of these commands alone.
pub fn tree(specs: &[Spec]) -> Command {
    let members =
        |group: Option<&'static str>| specs.iter().filter(move |spec| spec.group() == group);
    let parent = |command: Command, group: Option<&'static str>| {
        command
            .subcommand_required(true)
            .arg_required_else_help(true)
            .subcommands(members(group).map(Spec::command))
    };
    let groups = GROUPS.into_iter().filter_map(|(name, about)| {
        let first = members(Some(name)).next()?;
        Some(parent(
            Command::new(name)
                .about(about)
                .after_help(example(first.example)),
            Some(name),
        ))
    });
    let root = Globals::augment_args(Command::new("teamctl"))
        .next_help_heading(None)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Lets a team of coding agents hand work to each other through Markdown files")
        .after_help(format!("{}\n\n{EXIT_STATUS}", example(FIRST_STEPS)))
        .subcommands(groups);
    parent(root, None)
}
