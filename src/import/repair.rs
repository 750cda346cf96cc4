//! Makes the repairs that the rule table offers, for `validate --fix` and `migrate`.

use crate::{
    check::{Finding, Repair},
    model::{Action, Result},
    query::inspect::{self, inspect},
    store::Transaction,
    workflow::Change,
};
use std::collections::{BTreeMap, BTreeSet};

/// One repair can bring the next to light, as a moved file does its queue row.
const FIX_ROUNDS: usize = 4;

/// Stages every repair that the rule table offers, and gives the findings that they mend.
pub(crate) fn repair(transaction: &mut Transaction<'_>) -> Result<Vec<Finding>> {
    let mut fixed = Vec::new();
    for _ in 0..FIX_ROUNDS {
        let mut findings = inspect(transaction, transaction.liveness(), true)?.findings;
        findings.retain(|finding| finding.fixable);
        inspect::locate(transaction, &mut findings);
        let mut by_report: BTreeMap<&str, (BTreeSet<&str>, Vec<String>)> = BTreeMap::new();
        for finding in &findings {
            match finding
                .repair
                .as_ref()
                .expect("a fixable finding has a repair")
            {
                Repair::Respell(_) | Repair::Move => {
                    let (rules, respell) = by_report.entry(&finding.path).or_default();
                    rules.insert(finding.rule);
                    if let Some(Repair::Respell(keys)) = &finding.repair {
                        respell.extend(keys.iter().cloned());
                    }
                }
                Repair::TidyRoster => transaction.tidy_roster = true,
                Repair::AddSeat(role) => _ = transaction.seat_of(role),
                Repair::FillSeat(holder, seen) => {
                    transaction.seat_of(&holder.role).bind(holder, *seen)
                }
                Repair::DeriveQueue => transaction.rebuild_queue = true,
                Repair::CatchUp => {}
            }
        }
        for (path, (rules, respell)) in by_report {
            let Some(document) = transaction.document(path)? else {
                continue;
            };
            let reason = rules.into_iter().collect::<Vec<_>>().join(", ");
            transaction.change(
                &document,
                Change {
                    respell,
                    ..Change::new(document.report(), Action::Repaired).because(&reason)
                },
            )?;
        }
        transaction.complete()?;
        if findings.is_empty() {
            break;
        }
        fixed.extend(findings);
    }
    Ok(fixed)
}
