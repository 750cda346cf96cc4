use super::*;
use crate::workflow::testing::{self, SETTINGS, table};

fn file(priority: &str, steps: &[&str]) -> Option<File> {
    let Document { record, text } = testing::document(priority, steps);
    Some((record.path, text))
}

#[test]
fn a_later_state_stands_and_a_clash_needs_a_pick() {
    let base = file("low", &["created"]);
    let high = file("high", &["created", "edited priority: high"]);
    let critical = file("critical", &["created", "edited priority: critical"]);
    let other = file("low", &["migrated"]);
    let merge = |base: &Option<File>, sides: [&Option<File>; 2], pick| {
        let versions = Versions {
            base: base.clone(),
            sides: sides.map(Clone::clone),
        };
        decide("issue-a", versions, pick, Incoming::Everything, &SETTINGS)
    };
    let priority = Part::Key("priority".into());
    table! {
        merge(&base, [&base, &high], None) => Ok(file) if file == high,
        merge(&base, [&None, &high], None) => Ok(file) if file == high,
        merge(&base, [&base, &None], None) => Ok(None),
        merge(&high, [&high, &base], None) => Ok(file) if file == high,
        merge(&base, [&high, &critical], None) => Err(Refusal::Conflicts(all)) if all[0].part == priority,
        merge(&base, [&high, &critical], Some(Side::Theirs)) => Ok(Some((_, text))) if text.contains("\npriority: critical"),
        merge(&None, [&base, &other], None) => Err(Refusal::Namesakes { .. }),
    }
}
