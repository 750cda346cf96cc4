//! A worker cannot weaken its checks by changing the settings that they rest on.

use crate::{
    context::Context,
    format::record::Document,
    model::{Action, Code, Object, Result, Settings, credentials::mask, settings::SETTINGS_PATH},
    store::repository::Repository,
    wording::{Suggestion, proof as say},
    workflow::digests,
};
use std::path::Path;

/// `top` is that of the checkout that has the work, if it is not where the issue was last seen.
pub fn require_same_checks(
    context: &Context,
    document: &Document,
    top: Option<&Path>,
) -> Result<()> {
    let issue = document.report();
    let now = context.settings();
    let mut changed = digests::changed(issue, now);
    if changed.is_empty() || (context.actor.stated && context.actor.is_main()) {
        return Ok(());
    }
    let repository = context.repository();
    if let Some(trusted) = repository.and_then(|it| out_of_reach(&it, document, top)) {
        changed.retain(|name| digests::entry(name, &trusted) != digests::entry(name, now));
    }
    if changed.is_empty() {
        return Ok(());
    }
    let mut accept = Suggestion::to("edit").id(issue.handle());
    for check in &issue.checks {
        accept = accept.option("check", mask(check));
    }
    Code::Forbidden.fail(
        say::settings_changed(changed.join(", "), SETTINGS_PATH, &issue.id),
        say::restore_or_accept(accept.option("as", "main")),
    )
}

/// The settings of the latest commit that the worker cannot have made during its claim.
fn out_of_reach(
    repository: &Repository<'_>,
    document: &Document,
    top: Option<&Path>,
) -> Option<Settings> {
    let workplace = repository.workplace(&document.report().id);
    let top = top.or(workplace.as_ref().map(|it| &*it.top));
    let commit = if top.is_some_and(|top| top != repository.main.top) {
        repository.main.head()?.to_string()
    } else {
        let began_at = workplace.as_ref().and_then(|it| it.bases.first());
        let began_at = began_at.map(ToString::to_string);
        began_at.or_else(|| claimed_at(document))?
    };
    let git = repository.git();
    let file = format!(
        "{}:{}{SETTINGS_PATH}",
        git.commit(&commit).ok()?,
        repository.prefix
    );
    Settings::parse(&git.text(&["cat-file", "blob", &file]).ok()?).ok()
}

/// For a claim that was made in another clone.
fn claimed_at(document: &Document) -> Option<String> {
    let mut steps = document.steps_in_force().into_iter();
    match steps.rfind(|step| step.action == Action::Claimed)?.object {
        Object::Origin(origin) | Object::EarlyOrigin(origin) => origin.commit,
        _ => None,
    }
}
