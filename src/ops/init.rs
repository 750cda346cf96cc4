//! `init`: adds whatever part of a ledger is missing, and loses nothing that is there.

use super::{Context, Options};
use crate::{
    format::{
        block::{HASH, MARKDOWN},
        layout, queue,
        roster::Roster,
        template::Template,
    },
    model::{
        Language, Result, Role, Seat,
        settings::{self, SETTINGS_PATH},
    },
    store::{disk, root, transaction::diff},
    workflow::seats,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

/// Leaves room for the markers within 2 KB.
const BLOCK_BYTES: usize = 1_940;

#[derive(Serialize, JsonSchema)]
pub struct Initialized {
    pub root: String,
    /// The files that were made or changed.
    pub changed: Vec<String>,
}

pub fn init(options: &Options, language: Option<Language>) -> Result<(Context, Initialized)> {
    let location = root::for_init(&options.cwd, options.root.as_deref())?;
    let context = Context::at(location, options)?;
    // Everything is worked out first, so that a refusal changes nothing.
    let files = own_files(&context, language)?;
    let (roster, queue) =
        (disk::read_file(context.root(), layout::ROSTER)?, disk::read_file(context.root(), layout::QUEUE)?);
    let parsed = Roster::parse(roster.clone().unwrap_or_default(), &context.settings().roles)?;
    let mut changed: Vec<String> = files.iter().map(|(path, ..)| path.clone()).collect();
    changed.extend(parsed.records.is_empty().then(|| layout::ROSTER.into()));
    changed.extend(queue.as_deref().and_then(queue::find).is_none().then(|| layout::QUEUE.into()));

    if !context.dry_run {
        disk::At::at(std::fs::create_dir_all(context.root()), context.root())?;
    }
    for (path, old, new) in &files {
        context.put_file(path, old.as_deref(), Some(new))?;
    }
    if context.root().join(layout::REPORTS).is_dir() {
        context.write_here(|transaction| {
            if transaction.seats.is_empty() {
                let now = transaction.turn.now;
                FIRST_SEATS.iter().for_each(|role| _ = seats::seat_of(&mut transaction.seats, role, now));
            }
            transaction.refresh_queue = changed.iter().any(|path| path == layout::QUEUE);
            Ok(())
        })?;
    } else {
        let seats = FIRST_SEATS.map(|role| Seat::missing(role, context.now()));
        let old_roster = roster.as_deref().map(|text| (layout::ROSTER, text));
        context.add_diff(&diff(old_roster, Some((layout::ROSTER, &parsed.with_seats(&seats, false)))));
        context.add_diff(&diff(None, Some((layout::QUEUE, &queue::derive("", std::iter::empty(), &[])))));
    }
    let outcome = Initialized { root: context.root().display().to_string(), changed };
    Ok((context, outcome))
}

/// Small teams work best.
const FIRST_SEATS: [Role; 2] = [Role::DEV, Role::TEST];

/// Each file outside the transaction's reach that has to change: its path, old text and new text.
fn own_files(context: &Context, language: Option<Language>) -> Result<Vec<(String, Option<String>, String)>> {
    let mut files = Vec::new();
    let mut plan = |path: &str, edit: &dyn Fn(&str) -> Result<String>| {
        if context.root().join(path).is_symlink() {
            context.remark(format!(
                "{path} is a symlink, and was left alone; add this to the file it points at:\n{}",
                edit("")?
            ));
            return Ok(());
        }
        let old = disk::read_file(context.root(), path)?;
        let new = edit(old.as_deref().unwrap_or_default()).map_err(|error| error.at(path))?;
        files.extend((old.as_ref() != Some(&new)).then(|| (path.to_owned(), old, new)));
        Result::Ok(())
    };
    for status in layout::FOLDERS {
        plan(&format!("{}/.gitkeep", layout::folder(status)), &|old| Ok(old.into()))?;
    }
    if let Some(language) = language.filter(|language| *language != context.settings().language) {
        plan(SETTINGS_PATH, &|old| settings::with_language(old, language))?;
    }
    plan(".gitignore", &|old| HASH.put_last(old, &format!("/{}/\n/{}/", layout::STATE, layout::RUNS)))?;
    let block = agents_block(context, language.unwrap_or(context.settings().language))?;
    plan(layout::AGENTS, &|old| MARKDOWN.put_first(old, &block))?;
    Ok(files)
}

/// With many roles the duties give way, and then the list, so that the block stays small.
fn agents_block(context: &Context, language: Language) -> Result<String> {
    let source = context.ledger.template_in(Template::Agents, language)?;
    let all = &context.settings().roles;
    let render = |duties: bool, most: usize| {
        let roles = all
            .iter()
            .take(most)
            .map(|role| json!({ "short": role.short, "duty": if duties { &*role.duty } else { "" } }));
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
