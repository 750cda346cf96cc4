//! `setup`: wires this project into agent hosts, or takes exactly that away again.

mod parts;

pub use crate::model::agent::Preset as Host;

use crate::{
    context::Context,
    model::{Result, Word},
    store::disk,
    wording::hosts as say,
};
use parts::{Empties, Part};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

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

fn is_behind_symlink(context: &Context, path: &str) -> bool {
    context
        .root()
        .join(path)
        .ancestors()
        .take_while(|place| *place != context.root())
        .any(|place| place.is_symlink())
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
        if is_behind_symlink(context, &path) {
            context.remark(say::behind_a_symlink(
                part.name(),
                path.split("/teamctl/").next().unwrap_or(&path),
            ));
            continue;
        }
        let old = disk::read_file(context.root(), &path)?;
        let [_, text] = files.entry(path.clone()).or_insert([old.clone(), old]);
        let empties = record.entry(path.clone()).or_default();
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
            let text = disk::read_file(context.root(), &path)
                .ok()
                .flatten()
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
