//! `validate`, with `--fix`, `--since` and `--staged`.

use crate::{
    check::{self, Finding, Pair, Severity},
    context::Context,
    format::{layout, record::Document},
    git::Git,
    import::repair::repair,
    model::{
        Code, ReportId, Result,
        settings::{Layout, SETTINGS_PATH},
    },
    query::inspect::{self, inspect},
    store::{
        Ledger, View,
        disk::{self, At},
        heartbeats,
        lock::Access,
    },
    wording::{Suggestion, commands as say},
    workflow::liveness::Liveness,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Default, clap::Args)]
pub struct Validate {
    /// Repair what an authoritative file determines
    #[arg(long)]
    pub fix: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Also check how reports changed since this git revision
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Check the files in git's index, as a pre-commit hook should
    #[arg(long)]
    pub staged: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Validation {
    /// Paths are from the ledger's root.
    pub findings: Vec<Finding>,
    /// What `--fix` mended.
    pub fixed: Vec<Finding>,
    pub reports: usize,
    pub errors: usize,
    pub warnings: usize,
    /// False gives exit status 1.
    pub ok: bool,
}

pub fn validate(context: &Context, request: &Validate) -> Result<Validation> {
    if request.fix && request.staged {
        return Code::Usage.fail(
            say::fix_with_staged(),
            say::fix_then_add(Suggestion::to("validate").flag("fix")),
        );
    }
    let git = if request.staged {
        context.git()
    } else {
        Git::at(context.root())
    };
    let earlier = request
        .since
        .as_deref()
        .map(|revision| Earlier::read(&git, revision, request.staged))
        .transpose()?;
    let liveness = Liveness {
        beats: heartbeats::read(context.root()),
        turn: context.turn(),
    };
    let look = |view: &View<'_>, fixed: Vec<Finding>| {
        let inspection = inspect(view, &liveness, true)?;
        let mut findings = inspection.findings;
        findings.extend(earlier.iter().flat_map(|earlier| earlier.compare(view)));
        inspect::locate(view, &mut findings);
        let errors = findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
        let ok = if request.strict {
            findings.is_empty()
        } else {
            errors == 0
        };
        let reports = inspection.records.len();
        Ok(Validation {
            reports,
            errors,
            warnings: findings.len() - errors,
            ok,
            findings,
            fixed,
        })
    };
    if request.staged {
        let copy = export_index(&git)?;
        if context.settings().ledger == Layout::Branch && !copy.path().join(layout::ROSTER).exists()
        {
            context.remark(say::nothing_staged());
            return Ok(Validation {
                ok: true,
                ..Validation::default()
            });
        }
        return look(
            &View::of_files(&Ledger::at(copy.path())?, Access::Read)?,
            vec![],
        );
    }
    let view = || {
        if earlier.is_some() {
            View::of_files(&context.ledger, Access::Read)
        } else {
            context.read()
        }
    };
    let found = look(&view()?, vec![])?;
    if !request.fix || !found.findings.iter().any(|finding| finding.fixable) {
        return Ok(found);
    }
    if context.dry_run {
        return context.write_here(|transaction| {
            repair(transaction).and_then(|fixed| look(transaction, fixed))
        });
    }
    let fixed = context.write_here(repair)?;
    look(&view()?, fixed)
}

/// A scratch ledger with the files of git's index.
fn export_index(git: &Git) -> Result<tempfile::TempDir> {
    let copy = tempfile::tempdir().at(&std::env::temp_dir())?;
    disk::make_folder(copy.path(), layout::REPORTS)?;
    let tree = git.index_tree(&[layout::REPORTS, layout::ROSTER, SETTINGS_PATH])?;
    for (path, bytes) in tree
        .keys()
        .zip(git.blobs(tree.values())?)
        .filter(|(path, _)| layout::is_contained(path))
    {
        disk::make_folder(copy.path(), disk::parent(path))?;
        std::fs::write(copy.path().join(path), bytes).at(copy.path())?;
    }
    Ok(copy)
}

/// The reports that this checkout has changed since it left a revision, as that revision has them.
/// What only the revision changed since is no fault of this checkout.
struct Earlier(Vec<(String, Vec<u8>)>);

impl Earlier {
    fn read(git: &Git, revision: &str, staged: bool) -> Result<Self> {
        let commit = git.commit(revision)?;
        let fork = git
            .text(&["merge-base", &commit, "HEAD"])
            .unwrap_or(commit.clone());
        let against = if staged { "--cached" } else { "--no-ext-diff" };
        let changed = git.entries(&[
            "diff",
            against,
            "--name-only",
            "--no-renames",
            "--relative",
            "-z",
            &fork,
            "--",
            layout::REPORTS,
        ])?;
        let changed: BTreeSet<ReportId> = changed
            .iter()
            .map(|path| ReportId::named_by(path))
            .collect();
        let mut tree = git.ledger_tree(&commit)?;
        tree.retain(|path, _| {
            layout::is_report(path) && changed.contains(&ReportId::named_by(path))
        });
        let blobs = git.blobs(tree.values())?;
        Ok(Self(tree.into_keys().zip(blobs).collect()))
    }

    fn compare(&self, view: &View<'_>) -> Vec<Finding> {
        let finding = |(path, bytes): &(String, Vec<u8>)| {
            let before = Document::parse(
                path,
                disk::decode(path, bytes).ok()?.into(),
                &view.ledger.settings.roles,
            )
            .ok()?;
            // A file that cannot be read now has a finding of its own.
            let after = view
                .document(path)
                .ok()?
                .or(view.follow(&before.report().id).ok()?);
            check::check_change(&Pair { before, after })
        };
        self.0.iter().filter_map(finding).collect()
    }
}
