//! `setup`: wires this project into agent hosts, or takes exactly that away again.

mod parts;

pub use crate::model::agent::Preset as Host;

use crate::{
    context::Context,
    format::layout,
    git::Git,
    model::{Result, Word, text::shell_word},
    store::disk,
    wording::hosts as say,
};
use parts::{Empties, Part};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Exists only if `setup` found something that `--remove` could take for its own: an empty file or
/// JSON container, or an entry just like ours.
const RECORD: &str = ".teamctl/setup.json";

#[derive(Serialize, JsonSchema)]
pub struct SetUp {
    pub changed: Vec<String>,
    pub removed: bool,
    /// The steps that remain for the user.
    pub approvals: Vec<String>,
}

/// The skill's folder stands for its files.
pub fn place_of(path: &str) -> &str {
    const SKILL: &str = "/teamctl/";
    path.find(SKILL)
        .map_or(path, |at| &path[..at + SKILL.len()])
}

/// Says which of these files would be missing from worktrees and clones.
pub fn name_ignored(context: &Context, paths: Vec<String>) {
    if context.ledger.checkout.is_none() {
        return;
    }
    let git = Git::at(context.root());
    let mut ignored = git.ignored_among(paths.iter()).unwrap_or_default();
    if ignored.is_empty() {
        return;
    }
    let mut list = vec!["ls-files", "-z", "--"];
    list.extend(ignored.iter().map(String::as_str));
    let tracked = git.entries(&list).unwrap_or_default();
    ignored.retain(|path| !tracked.contains(path));
    let places: BTreeSet<_> = ignored
        .iter()
        .map(|path| shell_word(place_of(path)))
        .collect();
    if !places.is_empty() {
        context.remark(say::git_ignores(Vec::from_iter(places).join(" ")));
    }
}

/// Claude Code reads every AGENTS.md by itself, nested ones too, unless it finds a file of its own.
/// `imports` is CLAUDE.md's path, and `text` what it holds apart from teamctl's import.
fn needs_import(context: &Context, imports: &str, text: Option<&str>) -> bool {
    let others = [".claude/CLAUDE.md", "CLAUDE.local.md"];
    let has_own = text.is_some() || others.iter().any(|it| context.root().join(it).exists());
    has_own && disk::follow(context.root(), layout::AGENTS).as_deref() != Some(imports)
}

/// Whether a host that is not among `hosts` has its hooks, and reads the file at `path` too.
fn serves_another(context: &Context, hosts: &[Host], path: &str) -> bool {
    let reads =
        |(own, _): &(String, Part)| disk::follow(context.root(), own).as_deref() == Some(path);
    let mut others = Host::ALL.iter().filter(|host| !hosts.contains(host));
    others.any(|host| {
        host.parts().iter().any(reads)
            && installed(context)[host.as_str()].contains(&"hooks".into())
    })
}

pub fn setup(context: &Context, hosts: &[Host], remove: bool) -> Result<SetUp> {
    let old_record = disk::read_file(context.root(), RECORD)?;
    let mut record: BTreeMap<String, Empties> = old_record
        .as_deref()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default();
    // Each file's text before and after. All is worked out first, so that a refusal changes nothing.
    let mut files: BTreeMap<String, [Option<String>; 2]> = BTreeMap::new();
    let installed = installed(context);
    let language = context.settings().language;
    for (host, (path, part)) in hosts
        .iter()
        .flat_map(|host| host.parts().into_iter().map(move |part| (host, part)))
    {
        let Some(path) = disk::follow(context.root(), &path) else {
            context.remark(say::behind_a_symlink(part.name(), place_of(&path)));
            continue;
        };
        if remove && serves_another(context, hosts, &path) {
            continue;
        }
        let old = disk::read_file(context.root(), &path)?;
        let [_, text] = files.entry(path.clone()).or_insert([old.clone(), old]);
        let empties = record.entry(path.clone()).or_default();
        if matches!(part, Part::Import) && !remove {
            let rest = part.without(text.as_deref(), empties);
            let rest = rest.map_err(|error| error.at(&path))?;
            if !needs_import(context, &path, rest.as_deref()) {
                *text = rest;
                continue;
            }
        }
        // A part that is there before the skill is the user's own, however like ours.
        let own = format!("own {}", part.label());
        let is_first = !installed[host.as_str()].iter().any(|name| name == "skill");
        if remove && empties.remove(&own).is_some() {
            continue;
        }
        let is_in_other_language = match (&part, &*text) {
            (Part::Skill(file), Some(text)) => file
                .language_of(text)
                .is_some_and(|found| found != language),
            _ => false,
        };
        let mut edit = || {
            match (remove, part.is_in(text.as_deref().unwrap_or_default())?) {
                (false, false) => *text = Some(part.add(text.as_deref(), empties, language)?),
                (false, true) if is_in_other_language => {
                    *text = Some(part.add(None, empties, language)?)
                }
                (true, true) => {
                    *text = part.remove(text.as_deref().unwrap_or_default(), empties)?
                }
                (false, true) if is_first && matches!(part, Part::Hook(_) | Part::JsonServer) => {
                    drop(empties.insert(own.clone(), String::new()))
                }
                (false, true) | (true, false) => {}
            }
            part.is_in(text.as_deref().unwrap_or_default())
        };
        if edit().map_err(|error| error.at(&path))? && remove {
            context.remark(say::part_stays(part.name(), &path));
        }
    }
    record.retain(|_, empties| !empties.is_empty());
    files.insert(
        RECORD.into(),
        [
            old_record,
            (!record.is_empty()).then(|| format!("{:#}\n", serde_json::json!(record))),
        ],
    );
    if !remove {
        let kept = files.iter().filter(|(_, [_, new])| new.is_some());
        name_ignored(context, kept.map(|(path, _)| path.clone()).collect());
    }
    files.retain(|_, [old, new]| old != new);
    for (path, [old, new]) in &files {
        context.put_file(path, old.as_deref(), new.as_deref())?;
    }
    let approvals = if remove {
        vec![]
    } else {
        hosts.iter().flat_map(|host| host.approvals()).collect()
    };
    Ok(SetUp {
        changed: files.into_keys().collect(),
        removed: remove,
        approvals,
    })
}

/// The parts that each host has whole.
pub fn installed(context: &Context) -> BTreeMap<String, Vec<String>> {
    let of_host = |host: &Host| {
        let mut whole: BTreeMap<&str, bool> = BTreeMap::new();
        for (path, part) in host.parts() {
            let text = disk::follow(context.root(), &path)
                .and_then(|path| disk::read_file(context.root(), &path).ok()?)
                .unwrap_or_default();
            *whole.entry(part.name()).or_insert(true) &= part.is_in(&text).unwrap_or(false);
        }
        (
            host.to_string(),
            whole
                .into_iter()
                .filter(|(_, is_whole)| *is_whole)
                .map(|(name, _)| name.into())
                .collect(),
        )
    };
    Host::ALL.iter().map(of_host).collect()
}
