//! `init`: adds whatever part of a ledger is missing, and loses nothing that is there.

use crate::{
    context::{Context, Options},
    format::{
        block::{HASH, MARKDOWN},
        layout, queue,
        roster::Roster,
        template::Template,
    },
    git::Git,
    hosts::setup::name_ignored,
    model::{
        Code, Language, Result, Role, Seat,
        settings::{self, Layout, SETTINGS_PATH},
    },
    sharing::sync,
    store::{Filing, disk, root, transaction::diff},
    wording::{Suggestion, commands as say},
    workflow::merging::{Picks, versions},
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

/// GitHub folds such files in a pull request's diff.
const DERIVED: &str =
    "/agent-reports/QUEUE.md linguist-generated=true\n/ROSTER.md linguist-generated=true";

/// Leaves room for the markers within 2 KB.
const BLOCK_BYTES: usize = 1_940;

#[derive(Serialize, JsonSchema)]
pub struct Initialized {
    pub root: String,
    /// The files that were made or changed.
    pub changed: Vec<String>,
    /// With `--branch`: what makes the move known to other clones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

#[derive(clap::Args)]
pub struct Init {
    /// Version the ledger on the branch teamctl-ledger, and ignore it on all others
    #[arg(long)]
    pub branch: bool,
    /// The language of messages, of reports and of the block in AGENTS.md
    #[arg(long)]
    pub lang: Option<Language>,
}

/// There may be no ledger yet, so this makes its own context.
pub fn init(options: &Options, request: &Init) -> Result<(Context, Initialized)> {
    let language = request.lang;
    language.iter().for_each(|language| language.choose());
    let layout = request.branch.then_some(Layout::Branch);
    let location = root::for_init(&options.cwd, options.root.as_deref())?;
    let mut context = Context::at(location.clone(), options)?;
    // Everything is worked out first, so that a refusal changes nothing.
    if layout.is_some() {
        require_movable(&context)?;
    }
    match context.take_in_branch() {
        Err(error) if error.code != Code::NoLedger => return Err(error),
        _ => {}
    }
    let files = own_files(
        &context,
        language,
        layout.unwrap_or(context.settings().ledger),
    )?;
    let (roster, queue) = (
        disk::read_file(context.root(), layout::ROSTER)?,
        disk::read_file(context.root(), layout::QUEUE)?,
    );
    let parsed = Roster::parse(
        roster.clone().unwrap_or_default(),
        &context.settings().roles,
    )?;
    let mut changed: Vec<String> = files.iter().map(|(path, ..)| path.clone()).collect();
    changed.extend(parsed.records.is_empty().then(|| layout::ROSTER.into()));
    changed.extend(
        queue
            .as_deref()
            .and_then(queue::find)
            .is_none()
            .then(|| layout::QUEUE.into()),
    );

    if !context.dry_run {
        disk::At::at(std::fs::create_dir_all(context.root()), context.root())?;
    }
    for (path, old, new) in &files {
        context.put_file(path, old.as_deref(), new.as_deref())?;
    }
    let moves = layout.is_some() && !context.dry_run;
    if moves {
        let remarks = context.ledger.take_remarks();
        context = Context::at(location, options)?;
        remarks
            .into_iter()
            .for_each(|remark| context.remark(remark));
    }
    if context.root().join(layout::REPORTS).is_dir() {
        context.write_here(|transaction| {
            if moves {
                transaction.set_filing(Filing::Now);
            }
            if transaction.seats().is_empty() {
                FIRST_SEATS
                    .iter()
                    .for_each(|role| _ = transaction.seat_of(role));
            }
            transaction.rebuild_queue = transaction
                .text(layout::QUEUE)?
                .as_deref()
                .and_then(queue::find)
                .is_none();
            Ok(())
        })?;
    } else {
        let seats = FIRST_SEATS.map(|role| Seat::missing(role, context.now()));
        let old_roster = roster.as_deref().map(|text| (layout::ROSTER, text));
        context.add_diff(&diff(
            old_roster,
            Some((layout::ROSTER, &parsed.with_seats(&seats, false))),
        ));
        context.add_diff(&diff(None, Some((layout::QUEUE, &queue::without_rows("")))));
    }
    let next = if moves {
        Some(move_to_branch(&context)?)
    } else {
        None
    };
    let mut shared = vec![layout::AGENTS.to_owned(), SETTINGS_PATH.into()];
    shared.extend(disk::follow(context.root(), layout::AGENTS));
    if layout.unwrap_or(context.settings().ledger) == Layout::Tracked {
        shared.extend([layout::QUEUE, layout::ROSTER].map(Into::into));
    }
    shared.retain(|path| context.root().join(path).exists());
    name_ignored(&context, shared);
    let outcome = Initialized {
        root: context.root().display().to_string(),
        changed,
        next,
    };
    Ok((context, outcome))
}

/// The branch holds only sound schema 1 reports in their folders, and no other may be left unversioned.
fn require_movable(context: &Context) -> Result<()> {
    if context.ledger.checkout.is_none() {
        return Code::Git.fail(say::branch_needs_git(), say::git_init_first());
    }
    if !root::has_ledger(context.root()) {
        return Ok(());
    }
    let view = context.read()?;
    let scan = view.scan_texts(&view.all_reports()?, |path, text| {
        let is_fit = layout::is_shared(path)
            && versions::is_sound(&(path.into(), text.into()), context.settings());
        Ok((!is_fit).then(|| path.to_owned()))
    });
    match scan
        .items
        .iter()
        .chain(scan.unreadable.iter().map(|file| &file.path))
        .min()
    {
        None => Ok(()),
        Some(path) => Code::InvalidFile.fail(
            say::not_movable(path),
            say::migrate_first(Suggestion::to("migrate"), Suggestion::to("validate")),
        ),
    }
}

/// Puts the files on the branch, and only then stops tracking them. Gives the user's next step.
fn move_to_branch(context: &Context) -> Result<String> {
    let git = Git::at(context.root());
    let mut next = String::from("git add -A && git commit -m 'Keep the ledger on its own branch'");
    let synced = sync::sync(context, &Picks::default()).or_else(|error| {
        if error.code != Code::RemoteUnreachable {
            return Err(error);
        }
        context.remark(say::branch_only_here(Suggestion::to("sync"), &error));
        context.save_to_branch().map(|()| sync::Synced::default())
    })?;
    next.extend(synced.next.map(|push| format!(" && {push}")));
    context.ledger.remember_sharing();
    // Branches from before the move do not ignore the files yet.
    if let Some(checkout) = &context.ledger.checkout {
        let escape =
            |prefix: String, special: &str| prefix.replace(special, &format!("\\{special}"));
        let prefix = ["\\", "*", "?", "["]
            .into_iter()
            .fold(checkout.prefix(context.root()), escape);
        for path in [layout::REPORTS, layout::ROSTER] {
            disk::At::at(
                checkout.exclude(&format!("/{prefix}{path}")),
                &checkout.common_dir,
            )?;
        }
    }
    let tracked = git.entries(&["ls-files", "-z", "--", layout::REPORTS, layout::ROSTER])?;
    let is_moved = |path: &&String| {
        layout::is_shared(path) || *path == layout::QUEUE || path.ends_with("/.gitkeep")
    };
    let paths: String = tracked
        .iter()
        .filter(is_moved)
        .flat_map(|path| [path, "\0"])
        .collect();
    Git::succeed(
        git.command(&["update-index", "--force-remove", "-z", "--stdin"]),
        paths.as_bytes(),
    )?;
    Ok(next)
}

/// Small teams work best.
const FIRST_SEATS: [Role; 2] = [Role::DEV, Role::TEST];

/// A file outside the transaction's reach that has to change: its path, old text and new text.
type OwnFile = (String, Option<String>, Option<String>);
fn own_files(context: &Context, language: Option<Language>, place: Layout) -> Result<Vec<OwnFile>> {
    let mut files = Vec::new();
    let mut plan = |path: &str, edit: &dyn Fn(&str) -> Result<String>| {
        if context.root().join(path).is_symlink() {
            context.remark(say::symlink_left(path, edit("")?));
            return Ok(());
        }
        let old = disk::read_file(context.root(), path)?;
        let new = edit(old.as_deref().unwrap_or_default()).map_err(|error| error.at(path))?;
        // Only a `.gitkeep` is worth having empty.
        let new = Some(new).filter(|new| !new.is_empty() || path.ends_with(".gitkeep"));
        files.extend((old != new).then(|| (path.to_owned(), old, new)));
        Result::Ok(())
    };
    for status in layout::FOLDERS {
        plan(&format!("{}/.gitkeep", layout::folder(status)), &|old| {
            Ok(old.into())
        })?;
    }
    let language_word = language
        .filter(|language| *language != context.settings().language)
        .map(|language| ("language", language.to_string()));
    let layout_word = (place != context.settings().ledger).then(|| ("ledger", place.to_string()));
    let words: Vec<(&str, String)> = language_word.into_iter().chain(layout_word).collect();
    if !words.is_empty() {
        plan(SETTINGS_PATH, &|old| {
            words.iter().try_fold(old.to_owned(), |text, (key, word)| {
                settings::with_word(&text, key, word)
            })
        })?;
    }
    let mut ignored = format!("/{}/\n/{}/", layout::STATE, layout::RUNS);
    if place == Layout::Branch {
        ignored += &format!("\n/{}/\n/{}", layout::REPORTS, layout::ROSTER);
    }
    plan(".gitignore", &|old| HASH.put_last(old, &ignored))?;
    plan(".gitattributes", &|old| match place {
        Layout::Tracked => HASH.put_last(old, DERIVED),
        Layout::Branch => HASH.take(old, DERIVED),
    })?;
    let block = agents_block(context, language.unwrap_or(context.settings().language))?;
    // Hosts read this file through a link, as git does not its own.
    let agents = disk::follow(context.root(), layout::AGENTS);
    plan(agents.as_deref().unwrap_or(layout::AGENTS), &|old| {
        MARKDOWN.put_first(old, &block)
    })?;
    Ok(files)
}

/// With many roles the duties give way, and then the list, so that the block stays small.
fn agents_block(context: &Context, language: Language) -> Result<String> {
    let source = context.ledger.template_in(Template::Agents, language)?;
    let all = &context.settings().roles;
    let render = |duties: bool, most: usize| {
        let roles = all.iter().take(most).map(
            |role| json!({ "short": role.short, "duty": if duties { language.speak(|| role.duty()) } else { String::new() } }),
        );
        Template::Agents.render(&source, &json!({ "roles": roles.collect::<Vec<_>>() }))
    };
    for duties in [true, false] {
        let block = render(duties, usize::MAX)?;
        if block.len() <= BLOCK_BYTES {
            return Ok(block);
        }
    }
    render(false, 12)
}
