use super::*;
use crate::model::Priority;
use crate::workflow::testing::*;
use Refusal::*;

#[test]
fn only_the_last_step_in_force_is_undone() {
    let filed = document("low", &["created"]);
    let edited = document("high", &["created", "edited priority"]);
    let by_hand = document("critical", &["created", "edited priority"]);
    let noted = document("high", &["created", "edited priority", "noted"]);
    let repaired = document("low", &["created", "repaired"]);
    let take_back = |before, after: &Document, now| {
        let step = after.history().pop().unwrap();
        undo(&step, before, after, now, &SETTINGS).map(|(change, _)| change.report)
    };
    table! {
        take_back(Some(&filed), &edited, &edited) => Ok(report) if report.priority == Priority::Low,
        take_back(None, &filed, &filed) => Ok(report) if report.dropped.is_some(),
        take_back(Some(&filed), &edited, &noted) => Err(BuiltOn { by: Later::Step(_), .. }),
        take_back(Some(&filed), &edited, &by_hand) => Err(BuiltOn { by: Later::HandEdit, .. }),
        take_back(Some(&filed), &repaired, &repaired) => Err(Irreversible { .. }),
    }
}
