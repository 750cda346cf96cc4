//! Files outside a worker's scope that its shell command has changed. No hook can see those coming,
//! so git is asked afterwards, and both the worker and the file's holder are told once.

use super::{caller::Caller, sub_agents::claim_key};
use crate::{
    context::Context,
    model::{Report, ReportId, Result},
    store::{disk::Reader, marks::Mark},
    wording::briefing as say,
    workflow::scope::Scope,
    workspace::{
        bounds::Left,
        changes::{self, Changes},
        some_of,
    },
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::Path, time::SystemTime};

/// Written as a worker's command starts, so that its time comes from the same clock as any file's.
#[derive(Serialize, Deserialize)]
struct Started;

impl Mark for Started {
    const KIND: &str = "command";
}

/// The files of which a claim's holder has been warned.
#[derive(Default, Serialize, Deserialize)]
struct Warned(BTreeSet<String>);

impl Mark for Warned {
    const KIND: &str = "warned";
}

/// Files in an issue's scope, each with the issue whose worker changed it, that wait to be told.
#[derive(Default, Serialize, Deserialize)]
struct Intrusions(Vec<(String, ReportId)>);

impl Mark for Intrusions {
    const KIND: &str = "intrusions";
}

fn caller_key(caller: &Caller<'_>) -> String {
    format!("{:?} {:?}", caller.threads, caller.sub_agent)
}

pub fn before_command(caller: &Caller<'_>) -> Result<()> {
    Started.write(caller.context.root(), &caller_key(caller))
}

/// The warnings for a worker that has just run `command`, and that may hold `claims`.
pub fn after_command(caller: &Caller<'_>, claims: &[Report], command: &str) -> Result<Vec<String>> {
    // Hooks run outside the host's sandbox, so git's filters stay off.
    let mut context = caller.context.clone();
    context.runs_nothing = true;
    let root = context.root();
    let command = Command {
        text: command,
        started: Started::written_at(root, &caller_key(caller)),
    };
    let scopes: Vec<Scope> = claims.iter().map(|it| Scope::new(&it.scope)).collect();
    let mut seen = BTreeSet::new();
    let mut lines = vec![];
    for issue in claims
        .iter()
        .filter(|issue| caller.is_working_in_scope(issue))
    {
        let mut warned = Warned::read(root, &claim_key(issue)).unwrap_or_default();
        let mut strays = command.strays(&context, issue)?;
        strays.retain(|(path, _)| !scopes.iter().any(|scope| scope.allows(path)));
        strays.retain(|(path, _)| warned.0.insert(path.clone()));
        if strays.is_empty() {
            continue;
        }
        warned.write(root, &claim_key(issue))?;
        strays.retain(|(path, _)| seen.insert(path.clone()));
        for (path, left) in &strays {
            if let Left::Outside(Some(holder)) = left {
                let mut waiting = Intrusions::read(root, holder).unwrap_or_default();
                waiting.0.push((path.clone(), issue.id.clone()));
                waiting.write(root, holder)?;
            }
        }
        if !strays.is_empty() {
            let files: Vec<_> = strays
                .iter()
                .map(|(path, left)| left.describe(path))
                .collect();
            lines.push(say::strayed(some_of(files), issue.handle()));
        }
    }
    Ok(lines)
}

/// What the holder of `issue` has yet to hear of others' commands.
pub fn into_scope_of(context: &Context, issue: &Report) -> Result<Option<String>> {
    let Intrusions(files) = Intrusions::read(context.root(), &issue.id).unwrap_or_default();
    if files.is_empty() {
        return Ok(None);
    }
    Intrusions::default().write(context.root(), &issue.id)?;
    let files: Vec<_> = files
        .iter()
        .map(|(path, by)| format!("{path} ({by})"))
        .collect();
    Ok(Some(say::intruded(some_of(files), issue.handle())))
}

struct Command<'a> {
    text: &'a str,
    started: Option<SystemTime>,
}

impl Command<'_> {
    /// Paths are from the project's root.
    fn strays(&self, context: &Context, issue: &Report) -> Result<Vec<(String, Left)>> {
        let Some(repository) = context.repository() else {
            return Ok(vec![]);
        };
        // Only where the claim was made is it known which files were dirty before.
        let checkout = changes::checkout_of(context, &repository, &issue.id).filter(|checkout| {
            repository
                .workplace(&issue.id)
                .is_some_and(|it| it.top == checkout.top)
        });
        let document = context.read()?.get(&issue.id)?;
        let (Some(checkout), Some(document)) = (checkout, document) else {
            return Ok(vec![]);
        };
        let changes = Changes::find(context, &repository, checkout, &document, None)?;
        let has_changed = |path| self.was_running_at_change(&changes.checkout.top, path);
        // In a shared checkout, a holder changes its own files while others' commands run.
        let strays = changes.left().filter(|(path, left)| match left {
            Left::Outside(_) | Left::Excluded if changes.is_own => true,
            Left::Outside(Some(_)) => self.names(path) && has_changed(path),
            Left::Outside(None) | Left::Excluded => has_changed(path),
            _ => false,
        });
        Ok(strays
            .map(|(path, left)| (repository.project_path(path), left.clone()))
            .collect())
    }

    fn names(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_in_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
        self.text.match_indices(name).any(|(at, _)| {
            !self.text[..at].ends_with(is_in_name)
                && !self.text[at + name.len()..].starts_with(is_in_name)
        })
    }

    /// A file that is gone changed the folder that it was in.
    fn was_running_at_change(&self, top: &Path, path: &str) -> bool {
        let mut reader = Reader::new(top);
        let places = Path::new(path).ancestors().filter_map(Path::to_str);
        let mut places = places.map(|place| if place.is_empty() { "." } else { place });
        places.find_map(|place| reader.changed_at(place)) >= self.started
    }
}
