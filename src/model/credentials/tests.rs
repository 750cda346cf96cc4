//! Samples are put together at run time, so that no secret scanner finds one in this file.

use super::*;
use crate::model::{Code, text::require_no_credential};

fn mixed(length: usize) -> String {
    "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7"
        .chars()
        .cycle()
        .take(length)
        .collect()
}

fn hex(length: usize) -> String {
    "9f86d081884c7d65".chars().cycle().take(length).collect()
}

fn key_line(word: &str, label: &str) -> String {
    format!("{DASHES}{word} {label}{DASHES}")
}

fn key(label: &str, inside: &str) -> String {
    format!(
        "{}{inside}{}",
        key_line("BEGIN", label),
        key_line("END", label)
    )
}

fn url(login: &str) -> String {
    format!("postgres://{login}{}db.example.invalid/app", '@')
}

fn samples() -> Vec<(&'static str, String)> {
    let token = |prefix: &str, length| format!("{prefix}{}", mixed(length));
    let data = mixed(64);
    vec![
        ("GitHub", token("ghp_", 36)),
        ("GitHub", token("gho_", 36)),
        ("GitHub", token("ghu_", 36)),
        ("GitHub", token("ghs_", 36)),
        ("GitHub", token("ghr_", 76)),
        ("GitHub", token("github_pat_", 22) + &token("_", 59)),
        ("GitLab", token("glpat-", 20)),
        ("GitLab", token("glpat-", 27) + ".01.1a2b3c4d5"),
        ("AWS", ["AKIA", "IOSFODNN7", "EXAMPLE"].concat()),
        ("AWS", token("ASIA", 16).to_uppercase()),
        ("Anthropic", token("sk-ant-api03-", 40) + &token("_-", 53)),
        ("OpenAI", token("sk-proj-", 20) + &token("-", 100)),
        ("OpenAI", token("sk-", 48)),
        ("OpenAI", format!("sk-{}", hex(32))),
        ("OpenAI", format!("sk-or-v1-{}", hex(64))),
        (
            "Slack token",
            "xoxb-".to_owned() + &token("1234567890-1234567890-", 24),
        ),
        (
            "Slack webhook",
            "hooks.slack.com/".to_owned() + &token("services/T01234567/B01234567/", 24),
        ),
        ("Stripe", token("sk_live_", 24)),
        ("Stripe", token("rk_live_", 99)),
        ("Google", token("AIza", 35)),
        ("npm", token("npm_", 36)),
        ("PyPI", token("pypi-AgE", 150)),
        ("Hugging Face", token("hf_", 34)),
        ("Aliyun", token("LTAI", 20)),
        ("Tencent", token("AKID", 32)),
        (
            "JSON Web Token",
            [token("eyJ", 17), token("eyJ", 400), mixed(43)].join("."),
        ),
        ("private key", key("PRIVATE KEY", &format!("\n{data}\n"))),
        (
            "private key",
            key(
                "OPENSSH PRIVATE KEY",
                &format!("\\n{data}\\n{data}\\nAB==\\n"),
            ),
        ),
        (
            "private key",
            key(
                "RSA PRIVATE KEY",
                &format!("\r\nProc-Type: 4,ENCRYPTED\r\n\r\n{data}\r\n"),
            ),
        ),
        (
            "private key",
            key("PGP PRIVATE KEY BLOCK", &format!("\n\n{data}\n")),
        ),
    ]
}

#[test]
fn each_shape_is_refused_by_kind_and_masked_wherever_it_stands() {
    let surroundings = [
        ("", ""),
        ("use ", "."),
        ("密钥是", "请保密"),
        ("TOKEN=\"", "\""),
        ("line\\n", "\\n"),
        ("?t%3D", "&a=1"),
    ];
    for (kind, sample) in samples() {
        for (before, after) in surroundings {
            let text = format!("{before}{sample}{after}");
            let error = require_no_credential(&text).expect_err(&text);
            assert_eq!(error.code, Code::BadInput);
            assert!(error.message.contains(kind), "{text}: {error}");
            assert_eq!(mask(&text), format!("{before}{MARK}{after}"));
        }
    }
}

#[test]
fn only_the_password_of_a_url_is_masked() {
    for (user, password) in [
        ("app", "hunter2"),
        ("", "s3cr3t"),
        ("app", "p@ss#w0rd"),
        ("app", "%40b1c2"),
    ] {
        let text = format!("连接{}失败", url(&format!("{user}:{password}")));
        assert!(
            require_no_credential(&text)
                .unwrap_err()
                .message
                .contains("password in a URL")
        );
        assert_eq!(mask(&text), text.replace(password, MARK));
    }
}

#[test]
fn several_and_overlapping_credentials_leave_text_that_is_accepted() {
    let token = format!("ghp_{}", mixed(36));
    let cut_key = format!("{}\n{}\nAB", key_line("BEGIN", "PRIVATE KEY"), mixed(64));
    let cases = [
        (format!("{token} {token}"), format!("{MARK} {MARK}")),
        (url(&format!("git:{token}")), url(&format!("git:{MARK}"))),
        (
            url(&format!("{token}:hunter2")),
            url(&format!("{MARK}:{MARK}")),
        ),
        (
            format!("{cut_key}\n\nthe rest"),
            format!("{MARK}\n\nthe rest"),
        ),
    ];
    for (text, masked) in cases {
        assert_eq!(mask(&text), masked);
        require_no_credential(&masked).unwrap();
    }
}

#[test]
fn mentions_placeholders_and_ordinary_ids_pass() {
    let plain = [
        "tokens start with ghp_, github_pat_, glpat-, sk-, xoxb-, AKIA, AIza or eyJ",
        "ghp_xxxx… and $TOKEN and sk-ant-... and glpat-your-token-goes-right-here",
        "sk-learn-pipeline-fails-on-inputs-over-2048-rows-when-cached",
        "sk-admin-page-shows-the-wrong-total-after-a-refund",
        "xoxo-2027-conference-notes-for-the-whole-team",
        "npm_config_registry, hf_hub_download, pypi-publish and ASIA-PACIFIC",
        "123e4567-e89b-12d3-a456-426614174000",
        "postgres://postgres:postgres@localhost:5432/app",
        "ssh://git@example.invalid:22/a and git@example.invalid:a/b.git",
        "http://localhost:8080?to=a@example.invalid and http://localhost:4873/@scope/name",
        "http://localhost?at=09:30pm&to=a@example.invalid",
    ];
    let logins = [
        "user:password",
        "user:$PASSWORD",
        "u:${PW}",
        "u:<pw>",
        "u:%PW%",
        "u:***",
        "u:YOUR_TOKEN",
        "user:",
    ];
    let built = [
        format!("ghp_{}", "x".repeat(36)),
        format!("ghp_{}", "0".repeat(36)),
        format!("AKIA{}", "X".repeat(16)),
        format!("sk_test_{}", mixed(24)),
        format!(
            "hooks.slack.com/services/T00000000/B00000000/{}",
            "X".repeat(24)
        ),
        format!("commit {} sha256:{}", hex(40), hex(64)),
        format!("task-{} risk-{}", hex(32), mixed(48)),
        format!("eyJ{}", mixed(80)),
        format!(
            "it starts with {} since {}",
            key_line("BEGIN", "PRIVATE KEY"),
            hex(64)
        ),
        key("PRIVATE KEY", "\n...\n"),
        key("PUBLIC KEY", &format!("\n{}\n", mixed(64))),
    ];
    for text in plain
        .map(String::from)
        .into_iter()
        .chain(logins.map(url))
        .chain(built)
    {
        assert_eq!(mask(&text), text);
        require_no_credential(&text).unwrap();
    }
}

#[test]
fn a_text_of_nothing_but_prefixes_is_searched_in_linear_time() {
    for prefix in ["eyJ-", "sk-ant-", "a://b:", KEY_BEGIN] {
        require_no_credential(&prefix.repeat(50_000)).unwrap();
    }
}
