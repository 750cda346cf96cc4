use super::*;
use crate::{
    format::{history, prose},
    model::{Action, Event, Identity, Role, Time, text::gist},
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
        object: object.into(),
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

const V2: &str = "- v2 2027-01-02T09:00:00Z Main Thread: noted";
const V3: &str = "- v3 2027-01-02T09:05:00Z Main Thread: noted";

/// Spells out `@` as the mark, and `V2` and `V3` as the starts of history lines.
fn file(sketch: &str) -> String {
    sketch
        .replace('@', MARK)
        .replace("V2", V2)
        .replace("V3", V3)
}

#[test]
fn a_redaction_spreads_to_the_corresponding_lines() {
    let cases = [
        (
            "a\nuse @ now\nz\n",
            "a\nuse hunter2 now\nz\n",
            "a\nuse @ now\nz\n",
        ),
        (
            "是@和@。\n",
            "新\r\n是甲乙和丙丁。\r\n尾",
            "新\r\n是@和@。\r\n尾",
        ),
        ("a @ b @\n", "a @ b hunter2", "a @ b @"),
        // One side's value is quoted.
        (
            "v: 3\nask: \"@ \\\"ok\\\"\"\n",
            "v: 4\nask: hunter2 \"ok\"\n",
            "v: 4\nask: \"@ \\\"ok\\\"\"\n",
        ),
        (
            "  - use @ now\n",
            "  - \"use a: b now\"\n",
            "  - use @ now\n",
        ),
        // Both sides gained lines.
        (
            "V2: @\nV3: ours\n",
            "V2: hunter2\nV3: theirs\n",
            "V2: @\nV3: theirs\n",
        ),
        (
            "ours\nkey @ here\n",
            "new\nkey hunter2 here\nnewer\n",
            "new\nkey @ here\nnewer\n",
        ),
        (
            "# a @\n- @\n",
            "# a hunter2\n- new\n- hunter2\n- newer\n",
            "# a @\n- new\n- @\n- newer\n",
        ),
        ("- @\n- @\n", "- hunter2\n- hunter3\n", "- @\n- @\n"),
        ("@\n", "hunter2\n\n## New\n", "@\n\n## New\n"),
        // The secret had several lines.
        (
            "use @ now\n\nz\n",
            "use one\n\ntwo now\nnew\n\nz\n",
            "use @ now\nnew\n\nz\n",
        ),
        (
            "- key @\n",
            "- key one\n    two\n- new\n",
            "- key @\n- new\n",
        ),
        (
            "e: \"@\"\n---\n@\n",
            "e: \"one\\ntwo\"\n---\none\ntwo\nnew\n",
            "e: \"@\"\n---\n@\nnew\n",
        ),
        (
            "V2: @…\n### v2\n\n@\n",
            "V2: line one…\n### v2\n\nline one\ntwo\n\nnew\n",
            "V2: @…\n### v2\n\n@\n\nnew\n",
        ),
    ];
    for (redacted, other, expected) in cases {
        assert_eq!(
            spread(&file(redacted), &file(other)),
            file(expected),
            "{other}"
        );
        assert_eq!(
            spread(&file(redacted), &file(expected)),
            file(expected),
            "{other}"
        );
    }
}

#[test]
fn a_private_key_on_lines_of_its_own_becomes_one_mark() {
    let edge = |word: &str| format!("-----{word} PRIVATE KEY-----");
    let other = format!(
        "a\nnew\n{}\n{}\n{}\nnewer\nz\n",
        edge("BEGIN"),
        "aB3d".repeat(16),
        edge("END")
    );
    assert_eq!(
        spread(&file("a\n@\nz\n"), &other),
        file("a\nnew\n@\nnewer\nz\n")
    );
}

#[test]
fn lines_that_may_be_new_are_left_alone() {
    let cases = [
        ("no mark\n", "hunter2\r\nno end"),
        ("use @ now\n", ""),
        ("use @ now\n", "use @ now\nuse that now\n"),
        ("use @\n", "use @ from the vault\n"),
        ("V2: @\n", "V3: theirs\n"),
        ("- @\n", "V3: theirs\n"),
        ("use @ now\nmiddle\nend\n", "middle\nend\nuse that now\n"),
        ("a\n- @\nz\n", "a\n- one\n- two\nz\n"),
        ("a\n@\nz\n", "a\none\ntwo\nz\n"),
    ];
    for (redacted, other) in cases {
        assert_eq!(
            spread(&file(redacted), &file(other)),
            file(other),
            "{redacted}"
        );
    }
}
