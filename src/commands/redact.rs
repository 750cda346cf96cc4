//! `redact`: removes a text from the ledger, the journal and the local logs, and finds where git has it.

use crate::{
    context::Context,
    format::{
        fields::FlawKind,
        layout,
        record::{Document, Generation},
        redaction::Redaction,
        rewrite,
    },
    git::Git,
    model::{Action, Code, ReportId, Result, id::slug},
    store::{Filing, Transaction, disk, state},
    wording::commands as say,
    workflow::Change,
};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub struct Redacted {
    /// The handles of the reports that held it, and the paths of the ledger's other files.
    pub redacted: Vec<String>,
    /// The git-ignored files that held it, apart from the journal.
    pub logs: Vec<String>,
    /// Ids that were made from it, and files that still hold it and that someone has to change by hand.
    pub left: Vec<String>,
    /// Where git still has it: commits, the refs that lead to those, and `the index`.
    pub in_git: Vec<String>,
}

pub fn redact(context: &Context, text: &str) -> Result<Redacted> {
    let redaction = Redaction::new(text)?;
    let mut outcome = context.write(|transaction| redact_ledger(transaction, &redaction, text))?;
    // A diff would show the text.
    context.take_diff();
    if !context.dry_run {
        context
            .begin()?
            .commit_redacting(&|text| redaction.apply(text))?;
    }
    for path in state::logs(context.root())? {
        let Ok(bytes) = std::fs::read(context.root().join(&path)) else {
            continue;
        };
        let Some(bytes) = redaction.apply_bytes(&bytes) else {
            continue;
        };
        if !context.dry_run {
            disk::overwrite(context.root(), &path, &bytes)?;
        }
        outcome.logs.push(path);
    }
    if !context.dry_run {
        outcome.left.extend(copies_holding(context, &redaction)?);
    }
    if let Some(checkout) = &context.ledger.checkout {
        let holds = |bytes: &[u8]| redaction.apply_bytes(bytes).is_some();
        outcome.in_git =
            Git::at(context.root()).places_holding(&checkout.prefix(context.root()), &holds)?;
    }
    Ok(outcome)
}

/// The files that teamctl may not change: those that are not Markdown or not text, one side of a
/// conflict, and each worktree's own copy of the ledger.
fn copies_holding(context: &Context, redaction: &Redaction) -> Result<Vec<String>> {
    let mut roots = vec![context.root().to_owned()];
    if let Some(checkout) = &context.ledger.checkout {
        let others = Git::at(context.root())
            .worktrees()?
            .into_iter()
            .filter(|top| *top != checkout.top);
        roots.extend(others.map(|top| top.join(checkout.prefix(context.root()))));
    }
    let mut holding = Vec::new();
    for root in roots {
        let paths = [
            disk::list(&root, layout::REPORTS)?,
            disk::list(&root, layout::LEGACY)?,
            vec![layout::ROSTER.into()],
        ];
        for path in paths
            .concat()
            .into_iter()
            .map(|path| root.join(path))
            .filter(|path| path.is_file())
        {
            if std::fs::read(&path).is_ok_and(|bytes| redaction.apply_bytes(&bytes).is_some()) {
                holding.push(
                    path.strip_prefix(&context.cwd)
                        .unwrap_or(&path)
                        .display()
                        .to_string(),
                );
            }
        }
    }
    Ok(holding)
}

fn redact_ledger(
    transaction: &mut Transaction<'_>,
    redaction: &Redaction,
    secret: &str,
) -> Result<Redacted> {
    transaction.set_filing(Filing::Now);
    let root = &transaction.ledger.root;
    let mut paths = [
        transaction.files(layout::REPORTS)?,
        disk::list(root, layout::LEGACY)?,
        vec![layout::ROSTER.into()],
    ]
    .concat();
    // The roster goes first, since each step is then recorded in it.
    paths.sort_unstable();
    let in_name = slug(secret, 24);
    let mut outcome = Redacted::default();
    for path in paths {
        if !in_name.is_empty()
            && ReportId::named_by(&path).contains(&in_name)
            && layout::is_report(&path)
        {
            outcome.left.push(ReportId::named_by(&path).to_string());
        }
        let Ok(Some(text)) = transaction.text(&path) else {
            continue;
        };
        let Some(clean) = redaction
            .apply(&text)
            .filter(|_| layout::is_ledger_file(&path))
        else {
            continue;
        };
        let document = if layout::is_report(&path) {
            transaction.document(&path).ok().flatten()
        } else {
            None
        };
        match document.filter(|document| document.record.require_writable().is_ok()) {
            Some(document) => outcome
                .redacted
                .push(redact_report(transaction, &document, clean)?),
            None => {
                transaction.redact_file(&path, redaction)?;
                outcome.redacted.push(path.clone());
            }
        }
        if path == layout::ROSTER {
            transaction.roster().map_err(|_| too_common(&path))?;
            transaction.tidy_roster = true;
        }
    }
    Ok(outcome)
}

fn too_common(path: &str) -> crate::model::Error {
    Code::BadInput.error(say::too_common(path), say::give_longer_text())
}

/// Gives the report's new handle.
fn redact_report(
    transaction: &mut Transaction<'_>,
    document: &Document,
    clean: String,
) -> Result<String> {
    let path = &document.record.path;
    let clean = Document::parse(path, clean, &transaction.turn.settings.roles)
        .map_err(|_| too_common(path))?;
    let structure = |document: &Document| {
        let report = document.report();
        let links: Vec<ReportId> = report.links().map(|(_, id)| id.clone()).collect();
        let flaws = document
            .record
            .flaws
            .iter()
            .filter(|flaw| flaw.kind != FlawKind::YamlAmbiguous)
            .count();
        let is_current = document.record.generation == Generation::Current;
        (
            is_current,
            report.status,
            report.owner.clone(),
            links,
            flaws,
            document.record.as_typed.len(),
            document.history().len(),
        )
    };
    if structure(&clean) != structure(document) {
        return Err(too_common(path));
    }
    // A value that now starts with the mark needs quotes.
    let ambiguous = clean
        .record
        .flaws
        .iter()
        .filter(|flaw| flaw.kind == FlawKind::YamlAmbiguous);
    let change = Change {
        respell: ambiguous.map(|flaw| flaw.key.clone()).collect(),
        ..Change::new(clean.report(), Action::Redacted)
    };
    let written = transaction.stage(Some(document), change, |revision, settings| {
        rewrite::update(&clean, revision, settings)
    })?;
    Ok(written.report().handle())
}
