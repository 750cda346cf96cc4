use super::*;
use crate::{
    format::{history, prose},
    model::{Action, Event, Identity, Object, Role, Time, text::gist},
};

const SECRET: &str = "open \"sesame\": a|b\\c\t密码\nsecond & <last>; line";

fn redact(secret: &str, text: &str) -> Option<String> {
    let redaction = Redaction::new(secret).unwrap();
    let redacted = redaction.apply(text)?;
    assert_eq!(redaction.apply(&redacted), None, "{redacted}");
    Some(redacted)
}

fn history_line(agent: &str, object: &str, text: &str) -> String {
    let actor = Identity {
        agent_id: Some(agent.into()),
        ..Identity::of(Role::DEV)
    };
    let at = Time::read("2027-01-02T09:00:00Z").unwrap();
    history::render(&Event {
        version: 2,
        at,
        actor,
        action: Action::Noted,
        object: Object::Other(object.into()),
        text: text.into(),
    })
    .0
}

#[test]
fn text_that_is_short_or_part_of_the_mark_is_refused() {
    for text in ["", " abc \n", "密码是", "redact", "ted]", MARK] {
        assert_eq!(
            Redaction::new(text).err().map(|error| error.code),
            Some(Code::BadInput),
            "{text}"
        );
    }
    assert_eq!(
        redact(" 我的密码\n", "是我的密码吗").unwrap(),
        "是[redacted]吗"
    );
}

#[test]
fn every_stored_form_is_replaced() {
    let forms: [fn(&str) -> String; 10] = [
        str::to_owned,
        |text| text.replace('\n', "\r\n"),
        scalar::quoted,
        |text| serde_json::json!(text).to_string(),
        |text| serde_json::json!(scalar::quoted(text)).to_string(),
        |text| prose::list(&[text]),
        |text| prose::list(&[text]).replace('\n', "\r\n"),
        |text| text.replace('\n', " ⏎ "),
        |text| history_line("w1", text, ""),
        |text| history_line(text, "", ""),
    ];
    for form in forms {
        let stored = form(&format!("a {SECRET} z"));
        assert_eq!(
            redact(SECRET, &stored),
            Some(form("a [redacted] z")),
            "{stored}"
        );
    }
    assert_eq!(
        redact("a|b&c<d", "| a&#124;b&#38;c&#60;d | a&#124;b&c&#60;d |").unwrap(),
        "| [redacted] | [redacted] |"
    );
    assert_eq!(
        redact("5%),thread x", &history_line("5%),thread x", "", "")),
        Some(history_line(MARK, "", ""))
    );
    assert_eq!(
        redact("ends in \\", &scalar::quoted("ends in \\")),
        Some(scalar::quoted(MARK))
    );
    assert_eq!(redact(SECRET, "open sesame"), None);
}

#[test]
fn a_start_that_was_cut_off_is_replaced_from_eight_bytes() {
    let secret = "correct horse battery staple";
    assert_eq!(redact(secret, &gist(secret, 11)).unwrap(), "[redacted]…");
    assert_eq!(redact(secret, &gist(secret, 10)), None);
    assert_eq!(redact(secret, "correct horse."), None);
    let line = redact(SECRET, &history_line("w1", "", SECRET)).unwrap();
    assert!(
        line.ends_with("noted: [redacted]… (more in the notes)"),
        "{line}"
    );
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    let redaction = Redaction::new("hunter2").unwrap();
    assert_eq!(
        redaction.apply_bytes(b"\xff hunter2\0hunter2").unwrap(),
        b"\xff [redacted]\0[redacted]"
    );
    assert_eq!(redaction.apply_bytes(b"\xff hunter"), None);
}

#[test]
fn text_that_overlaps_the_mark_is_gone_after_one_application() {
    assert_eq!(redact("]abc", "]abcabc").unwrap(), MARK);
    assert_eq!(redact("abc[", "abcabc[").unwrap(), MARK);
    assert_eq!(
        redact("[redacted] and more", "[redacted]… [redacted] and more").unwrap(),
        "[redacted]… [redacted]"
    );
}

#[test]
fn an_id_stays_whole() {
    let text = "report_id: issue-pw-hunter2\n# pw hunter2\n";
    assert_eq!(
        redact("hunter2", text).unwrap(),
        "report_id: issue-pw-hunter2\n# pw [redacted]\n"
    );
}

#[test]
fn what_a_mark_hides_is_learned_only_from_the_line_that_it_replaced() {
    let cases: [(&str, &str, &[&str]); 6] = [
        ("use @ now\n", "use hunter2 now\n", &["hunter2"]),
        ("- \"@ works\"\nv2\n", "- hunter2 works\n", &["hunter2"]),
        (
            "@ or @\n",
            "hunter2 or 密码密码\n",
            &["hunter2", "密码密码"],
        ),
        ("Findings\n@\n", "Findings\n", &[]),
        ("use @ now\n", "say hunter2\n", &[]),
        ("use @\nstaging\n", "use staging\nstaging\n", &[]),
    ];
    for (redacted, original, expected) in cases {
        let found = hidden(&redacted.replace('@', MARK), original);
        assert_eq!(
            found
                .iter()
                .map(|redaction| &*redaction.text)
                .collect::<Vec<_>>(),
            expected,
            "{redacted}"
        );
    }
}
