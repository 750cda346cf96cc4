//! Seeded properties of the pure layers.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use teamctl::{
    format::{
        record::Document,
        rewrite::{self, BodyEdit, Revision},
    },
    model::{Action, Event, Identity, Kind, Priority, Report, ReportId, Role, Settings, Time},
    workflow::scope::Scope,
};

fn event(version: u64, text: &str) -> Event {
    Event {
        version,
        at: Time::default(),
        actor: Identity::of(Role::DEV),
        action: Action::Noted,
        object: Default::default(),
        text: text.into(),
    }
}

fn prose() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(
        &[
            "a",
            " ",
            "\n",
            "中文",
            "#",
            "## History",
            "## Notes",
            "```",
            "---",
            ": ",
            "- ",
            "\"",
            "'",
            "\\",
            "|",
            "null",
            "\t",
            "\r",
            "<!--",
            "=",
            "*",
            "&",
            "[",
            "\u{1b}",
        ][..],
    );
    prop::collection::vec(piece, 1..8)
        .prop_map(|pieces| pieces.concat())
        .prop_filter("not blank", |text| !text.trim().is_empty())
}

fn issue() -> Document {
    let report = Report {
        version: 1,
        ..Report::new(
            ReportId::named_by("issue-a"),
            Kind::Issue,
            "标题".into(),
            Role::MAIN,
        )
    };
    rewrite::create(
        "# 标题\n\nText.\n\n## Ours\n\nstatus: x",
        &Revision {
            report: &report,
            body: &[],
            event: &event(1, ""),
            respell: &[],
        },
        &Settings::default(),
    )
    .unwrap()
}

fn glob() -> impl Strategy<Value = String> {
    let name = prop::sample::select(
        &[
            "a", "b", "*", "**", "a*", "*b", "?", "[ab]", "{a,ab}", "*.x", "a.x",
        ][..],
    );
    prop::collection::vec(name, 1..4).prop_map(|names| names.join("/"))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_edit_changes_no_byte_outside_its_range(
        additions in prop::collection::vec((1..17usize, prop::sample::select(&["# 注释", "", "x_1:   'y'  # z", "x_2:\n    - a\n    - b: c"][..])), 0..3),
        (crlf, bom, final_newline) in any::<(bool, bool, bool)>(),
    ) {
        let mut lines: Vec<String> = issue().text.lines().map(Into::into).collect();
        for (number, (at, addition)) in additions.into_iter().enumerate() {
            lines[at] += &format!("\n{}", addition.replace("x_", &format!("x{number}_")));
        }
        let line_end = if crlf { "\r\n" } else { "\n" };
        let (start, end) = (if bom { "\u{feff}" } else { "" }, if final_newline { line_end } else { "" });
        let text = format!("{start}{}", lines.join("\n").replace('\n', line_end));
        let settings = Settings::default();
        let before = Document::parse("agent-reports/open/issue-a.md", format!("{text}{end}"), &settings.roles).unwrap();
        let report = Report { priority: Priority::High, ..before.report().clone() };
        let after = rewrite::update(&before, &Revision { report: &report, body: &[], event: &event(2, ""), respell: &[] }, &settings).unwrap();
        let added = "- v2 1970-01-01T00:00:00Z Development Agent: noted";
        prop_assert_eq!(after.text, format!("{}{line_end}{added}{end}", text.replace("priority: medium", "priority: high")));
    }

    #[test]
    fn any_text_reads_back_exactly(evidence in prose(), description in prose(), note in prose()) {
        let (before, description) = (issue(), description.trim().to_owned());
        let report = Report { evidence: vec![evidence.clone()], needs_human: Some(evidence), ..before.report().clone() };
        let body = [BodyEdit::Description(description.clone())];
        let after = rewrite::update(&before, &Revision { report: &report, body: &body, event: &event(2, &note), respell: &[] }, &Settings::default()).unwrap();
        prop_assert_eq!(after.report(), &report);
        prop_assert_eq!(after.body().description(), description);
        prop_assert_eq!(after.history(), [event(1, ""), event(2, &note)]);
    }

    #[test]
    fn scopes_that_share_a_file_overlap(left in glob(), right in glob()) {
        let names = ["a", "b", "ab", "a.x"];
        let deeper = |paths: &[String]| paths.iter().flat_map(|path| names.map(|name| format!("{path}/{name}"))).collect::<Vec<_>>();
        let one = names.map(String::from).to_vec();
        let paths = [deeper(&deeper(&one)), deeper(&one), one].concat();
        let matcher = |glob: &str| globset::GlobBuilder::new(glob).literal_separator(true).build().unwrap().compile_matcher();
        let (ours, theirs) = ([&left, &right].map(|glob| Scope::new(std::slice::from_ref(glob))), [&left, &right].map(|glob| matcher(glob)));
        prop_assert_eq!(ours[0].overlaps(&ours[1]), ours[1].overlaps(&ours[0]));
        for path in paths.iter().filter(|path| theirs[0].is_match(path)) {
            prop_assert!(ours[0].covers(path), "{} should cover {}", left, path);
            prop_assert!(!theirs[1].is_match(path) || ours[0].overlaps(&ours[1]), "both match {}", path);
        }
    }
}

#[test]
fn scopes_that_cannot_share_a_file_do_not_overlap() {
    for [left, right] in [
        ["src/a/**", "src/ab/**"],
        ["src/*.rs", "src/*.md"],
        ["src/*.rs", "src/a/b.rs"],
        ["docs", "src"],
        ["src/[ab].rs", "src/c.rs"],
    ] {
        assert!(
            !Scope::new(&[left.into()]).overlaps(&Scope::new(&[right.into()])),
            "{left} and {right}"
        );
    }
}
