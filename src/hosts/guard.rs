//! What a host's hooks ask: may this file be edited, and has this thread left a claim unanswered.

use super::caller::Caller;
use crate::{
    context::Context,
    format::{layout, queue, splice},
    git::head::Checkout,
    model::{Action, Report, Result, Status, Time},
    query::snapshot::Snapshot,
    store::marks::Mark,
    wording::{Suggestion, briefing as say},
    workflow::{readiness::Claims, scope::Scope},
};

/// An edit that an agent is about to make.
#[derive(Debug, Default)]
pub struct FileEdit {
    pub path: String,
    /// The whole new text, if the file is replaced or removed.
    pub whole: Option<String>,
    /// Otherwise the pieces that go, and those that come.
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl FileEdit {
    fn changes_table(&self, text: &str) -> bool {
        let table = |text: &str| queue::find(text).map(|table| splice::plain(text, table));
        let Some(old) = table(text) else { return false };
        let around = text.replace("\r\n", "\n").replacen(&old, "", 1);
        let has_row = |piece: &String| piece.lines().any(queue::is_row);
        let is_within = |piece: &String| {
            !piece.trim().is_empty() && old.contains(&**piece) && !around.contains(&**piece)
        };
        match &self.whole {
            Some(new) => table(new) != Some(old),
            None => {
                self.removed.iter().any(is_within)
                    || self.removed.iter().chain(&self.added).any(has_row)
            }
        }
    }
}

/// Why these edits must not be made, if there is a reason.
pub fn objection(editor: &Caller<'_>, edits: &[FileEdit]) -> Result<Option<String>> {
    let context = editor.context;
    let view = context.read()?;
    let active = Snapshot::active(&view)?;
    let claims = Claims::new(active.reports());
    let own = active.reports().filter(|issue| editor.may_hold(issue));
    let own: Vec<_> = own.map(|issue| (issue, Scope::new(&issue.scope))).collect();
    // An agent of `teamctl run` is told not to run teamctl, so it gets no command.
    let advice = |command: String| match context.managed {
        Some(_) => say::add_findings(),
        None => command,
    };
    for edit in edits {
        let place = context.cwd.join(&edit.path);
        let is_related = |other: &Checkout| {
            context
                .location
                .checkout
                .as_ref()
                .is_some_and(|own| own.common_dir == other.common_dir)
        };
        let seen_from = Checkout::containing(&place)
            .filter(is_related)
            .map_or(context.clone(), |checkout| {
                context.clone().in_checkout(checkout)
            });
        let path = seen_from.project_path(&place.to_string_lossy());
        if path == layout::QUEUE
            && edit.changes_table(&view.text(layout::QUEUE)?.unwrap_or_default())
        {
            let advice = advice(say::rebuild_queue(Suggestion::to("validate").flag("fix")));
            return Ok(Some(say::queue_is_derived(advice)));
        }
        // Sub-agents can share a thread, so any of its claims may allow the file.
        if layout::is_contained(&path)
            && let Some((issue, _)) = own.iter().find(|(_, scope)| scope.excludes(&path))
            && !own.iter().any(|(_, scope)| scope.allows(&path))
        {
            let note = Suggestion::to("note")
                .id(&issue.id)
                .positional("text", "TEXT");
            let advice = advice(say::say_if_wrong(note));
            return Ok(Some(say::is_excluded(&path, issue.handle(), advice)));
        }
        let holders = if layout::is_contained(&path) {
            claims.holding(&path)
        } else {
            vec![]
        };
        if let Some(issue) = holders.first()
            && holders.iter().all(|issue| editor.is_provably_not(issue))
        {
            let new = Suggestion::to("new")
                .positional("title", "TITLE")
                .option("file", &path)
                .option("as", "ROLE");
            return Ok(Some(say::in_other_scope(
                &path,
                issue.handle(),
                issue.worker(),
                advice(say::file_instead(new)),
            )));
        }
    }
    Ok(None)
}

/// The claim of an issue of which its holder has been reminded.
#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
struct Reminded(u64, Time);

impl Mark for Reminded {
    const KIND: &str = "reminded";
}

/// A reminder of the `claims` that their holder has written nothing to. Each is mentioned once, and
/// not at all where that cannot be remembered.
pub fn reminder(context: &Context, claims: &[Report]) -> Result<Option<String>> {
    let mut lines = Vec::new();
    for issue in claims.iter().filter(|it| it.status == Status::Assigned) {
        let history = context
            .read()?
            .get(&issue.id)?
            .map_or(vec![], |document| document.steps_in_force());
        let last = history
            .iter()
            .rfind(|event| issue.worker().is_held_by(&event.actor));
        let Some(claim) =
            last.filter(|event| matches!(event.action, Action::Claimed | Action::Recovered))
        else {
            continue;
        };
        let reminded = Reminded(claim.version, claim.at);
        if Reminded::read(context.root(), &issue.id).as_ref() != Some(&reminded) {
            reminded.write(context.root(), &issue.id)?;
            lines.push(format!(
                "{} ({})",
                issue.handle(),
                issue.worker().flags(&context.settings().roles)
            ));
        }
    }
    let note = Suggestion::to("note").id("ID").positional("text", "TEXT");
    Ok((!lines.is_empty()).then(|| say::nothing_written_back(lines.join(", "), note)))
}
