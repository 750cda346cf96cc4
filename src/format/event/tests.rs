use super::*;
use crate::format::history::{parse_line, render};

const STAMP: &str = "- v2 2027-01-02T09:00:00Z Main Thread: ";

fn event(what: &str) -> Option<Event> {
    parse_line(&format!("{STAMP}{what}"))
}

#[test]
fn each_object_reads_back_and_keeps_its_spelling() {
    use Object::*;
    let origin = |branch: &str, commit: &str| super::Origin {
        branch: (!branch.is_empty()).then(|| branch.into()),
        commit: (!commit.is_empty()).then(|| commit.into()),
    };
    let cost = |tokens, thread: Option<&str>| super::Cost {
        seconds: 12.5,
        dollars: Option::None,
        tokens,
        thread: thread.map(Into::into),
    };
    let unknown = |action: &str, words: &str| Unknown {
        action: action.into(),
        words: words.into(),
    };
    for (what, object) in [
        ("noted: to do: this", None),
        ("created on at", Origin(origin("at", ""))),
        ("created from my plan.json", Plan("my plan.json".into())),
        (
            "claimed on a/b at 0123abc",
            Origin(origin("a/b", "0123abc")),
        ),
        ("recovered at 0123abc", Origin(origin("", "0123abc"))),
        (
            "claimed although not ready: why",
            EarlyOrigin(origin("", "")),
        ),
        (
            "claimed on b although not ready",
            EarlyOrigin(origin("b", "")),
        ),
        (
            "blocked on issue-b: why",
            Blocker(ReportId::named_by("issue-b")),
        ),
        ("reassigned to Development Agent", Owner(Role::DEV)),
        (
            "unblocked answering “Is “a” ok?”: yes",
            Question("Is “a” ok?".into()),
        ),
        ("undid v3: claimed", Undone(3)),
        (
            "ran for 12.5s with 34 tokens in thread t",
            Cost(cost(Some(34), Some("t"))),
        ),
        (
            "ran for 12.5s with unknown tokens",
            Cost(cost(Option::None, Option::None)),
        ),
        (
            "edited title, body",
            Fields(vec!["title".into(), "body".into()]),
        ),
        ("edited by hand", HandEdit),
        (
            "ran for infs with 1 tokens",
            Other("for infs with 1 tokens".into()),
        ),
        ("claimed in a hurry", Other("in a hurry".into())),
        (
            "signed-off until May: why",
            unknown("signed-off", "until May"),
        ),
        ("unknown", unknown("unknown", "")),
    ] {
        let event = event(what).unwrap();
        assert_eq!(event.object, object, "{what}");
        assert_eq!(render(&event).0, format!("{STAMP}{what}"));
    }
    assert_eq!(event("Some prose"), Option::None);
}

#[test]
fn renames_and_replaced_titles_read_back() {
    let [a, b] = ["issue-a", "issue-a-2"].map(ReportId::named_by);
    let text = renames_text([[a.clone(), b.clone()]]);
    assert_eq!(text, "issue-a is now issue-a-2");
    let merged = event(&format!("merged: {text}")).unwrap();
    assert_eq!(merged.renamed_from(&a), None);
    assert_eq!(merged.renamed_from(&b), Some(a));

    let text = replaced_text(&[("title", "Old".into()), ("priority", "low".into())]);
    assert_eq!(text, "title was “Old”; priority was “low”");
    let edited = event(&format!("edited title, priority: {text}")).unwrap();
    assert!(edited.replaced_title("Old") && !edited.replaced_title("Ol"));
    assert!(
        !event(&format!("noted: {text}"))
            .unwrap()
            .replaced_title("Old")
    );
}
