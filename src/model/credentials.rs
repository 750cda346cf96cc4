//! Text in the shape of a well-known credential is refused before it is stored, and masked in
//! recorded commands. Every command's text comes through here, so this is one pass with no regex.

use crate::wording::model as say;
use std::{
    borrow::Cow,
    ops::{Range, RangeInclusive},
};

/// What stands where a secret was.
pub const MARK: &str = "[redacted]";

/// A longer run of characters that is not a token is passed over whole, which keeps the search linear.
const LONG_RUN: usize = 256;
/// How far after its first line a private key's data may start. Headers come between.
const KEY_HEADER_BYTES: usize = 256;
/// A line of a key's data has 64 characters or more.
const KEY_LINE_BYTES: usize = 60;
const KEY_BEGIN: &str = "-----BEGIN ";
pub const KEY_END: &str = "-----END ";
const DASHES: &str = "-----";

/// A token: one of the prefixes, then a body of ASCII letters, digits and `punctuation`.
struct Shape {
    kind: fn() -> String,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    length: RangeInclusive<usize>,
    /// Tells a body from words that are as long.
    fits: fn(&str) -> bool,
}

const fn shape(
    kind: fn() -> String,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    length: RangeInclusive<usize>,
    fits: fn(&str) -> bool,
) -> Shape {
    Shape {
        kind,
        prefixes,
        punctuation,
        length,
        fits,
    }
}

const ANY: usize = usize::MAX;

const SHAPES: &[Shape] = &[
    shape(
        say::github_token,
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"],
        "",
        36..=ANY,
        |_| true,
    ),
    shape(
        say::github_token,
        &["github_pat_"],
        "_",
        50..=ANY,
        has_both_cases,
    ),
    shape(
        say::gitlab_token,
        &["glpat-"],
        "-_.",
        20..=ANY,
        has_both_cases,
    ),
    shape(
        say::aws_access_key_id,
        &["AKIA", "ASIA"],
        "",
        16..=16,
        has_no_lower_case,
    ),
    shape(
        say::anthropic_api_key,
        &["sk-ant-"],
        "-_",
        32..=ANY,
        has_both_cases,
    ),
    shape(
        say::openai_api_key,
        &["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-None-"],
        "-_",
        32..=ANY,
        has_both_cases,
    ),
    shape(
        say::openai_style_api_key,
        &["sk-", "sk-or-v1-"],
        "",
        32..=ANY,
        |_| true,
    ),
    shape(
        say::slack_token,
        SLACK_PREFIXES,
        "-",
        24..=ANY,
        is_slack_token,
    ),
    shape(
        say::slack_webhook_url,
        &["hooks.slack.com/"],
        "/",
        40..=ANY,
        is_slack_webhook,
    ),
    shape(
        say::stripe_live_key,
        &["sk_live_", "rk_live_"],
        "",
        20..=ANY,
        |_| true,
    ),
    shape(
        say::google_api_key,
        &["AIza"],
        "-_",
        35..=35,
        has_both_cases,
    ),
    shape(say::npm_token, &["npm_"], "", 36..=48, has_both_cases),
    shape(
        say::pypi_token,
        &["pypi-AgE"],
        "-_",
        50..=ANY,
        has_both_cases,
    ),
    shape(
        say::hugging_face_token,
        &["hf_"],
        "",
        34..=40,
        has_both_cases,
    ),
    shape(
        say::aliyun_access_key_id,
        &["LTAI"],
        "",
        12..=22,
        has_both_cases,
    ),
    shape(
        say::tencent_cloud_secret_id,
        &["AKID"],
        "",
        32..=32,
        has_both_cases,
    ),
    shape(
        say::json_web_token,
        &["eyJ"],
        "-_.",
        40..=ANY,
        is_signed_web_token,
    ),
];

const SLACK_PREFIXES: &[&str] = &[
    "xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-",
];

/// For each byte, whether a prefix starts with it.
static STARTS_PREFIX: [bool; 256] = {
    let mut table = [false; 256];
    let mut shape = 0;
    while shape < SHAPES.len() {
        let mut prefix = 0;
        while prefix < SHAPES[shape].prefixes.len() {
            table[SHAPES[shape].prefixes[prefix].as_bytes()[0] as usize] = true;
            prefix += 1;
        }
        shape += 1;
    }
    table
};

fn has_no_lower_case(body: &str) -> bool {
    !body.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn has_both_cases(body: &str) -> bool {
    body.bytes().any(|byte| byte.is_ascii_lowercase())
        && body.bytes().any(|byte| byte.is_ascii_uppercase())
}

fn is_slack_token(body: &str) -> bool {
    body.starts_with(|c: char| c.is_ascii_digit()) && body.split('-').any(|part| part.len() >= 16)
}

fn is_slack_webhook(path: &str) -> bool {
    let is_hook = ["services/", "workflows/", "triggers/"]
        .iter()
        .any(|start| path.starts_with(start));
    is_hook && path.split('/').any(|part| part.len() >= 20)
}

/// A header, claims and a signature.
fn is_signed_web_token(body: &str) -> bool {
    let mut parts = body.split('.').skip(1);
    let has_claims = parts.next().is_some_and(|claims| claims.starts_with("ey"));
    has_claims && parts.next().is_some_and(|signature| signature.len() >= 20)
}

/// Such as `xxxxxx` or `000000`, where a real token is random.
fn is_filler(body: &str) -> bool {
    let is_one_character = body.bytes().all(|byte| byte == body.as_bytes()[0]);
    is_one_character || body.contains("xxxxxx") || body.contains("XXXXXX")
}

struct Found {
    kind: fn() -> String,
    range: Range<usize>,
}

/// Whether a word starts after `before`. One does after an escape such as `\n` or `%3D`.
fn is_word_boundary(before: &[u8]) -> bool {
    match before {
        [] | [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

impl Shape {
    /// Where the body is, if the text at `at` has one of the prefixes.
    fn body(&self, text: &str, at: usize) -> Option<Range<usize>> {
        let prefix = self
            .prefixes
            .iter()
            .rfind(|prefix| text[at..].starts_with(**prefix))?;
        let start = at + prefix.len();
        let rest = &text[start..];
        let is_outside = |c: char| !c.is_ascii_alphanumeric() && !self.punctuation.contains(c);
        let run = &rest[..rest.find(is_outside).unwrap_or(rest.len())];
        Some(start..start + run.trim_end_matches('.').len())
    }

    fn accepts(&self, body: &str) -> bool {
        self.length.contains(&body.len()) && (self.fits)(body) && !is_filler(body)
    }
}

fn tokens(text: &str) -> Vec<Found> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let mut next = at + 1;
        if STARTS_PREFIX[bytes[at] as usize] && is_word_boundary(&bytes[..at]) {
            for shape in SHAPES {
                let Some(body) = shape.body(text, at) else {
                    continue;
                };
                if shape.accepts(&text[body.clone()]) {
                    found.push(Found {
                        kind: shape.kind,
                        range: at..body.end,
                    });
                    next = body.end;
                    break;
                }
                if body.len() > LONG_RUN {
                    next = body.end;
                }
            }
        }
        at = next;
    }
    found
}

/// The private key whose first line starts at `at`. That line alone is only a mention.
fn private_key(text: &str, at: usize) -> Option<Found> {
    let (label, rest) = text[at + KEY_BEGIN.len()..].split_once(DASHES)?;
    if !label.contains("PRIVATE KEY") || label.contains('\n') {
        return None;
    }
    let (inside, after) = rest.split_at(rest.find(DASHES).unwrap_or(rest.len()));
    let opening = &inside[..inside.floor_char_boundary(KEY_HEADER_BYTES + KEY_LINE_BYTES)];
    let mut runs = opening.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c));
    let data =
        runs.find(|run| run.len() >= KEY_LINE_BYTES && has_both_cases(run) && !is_filler(run))?;
    let length = match after
        .strip_prefix(KEY_END)
        .and_then(|closing| closing.find(DASHES))
    {
        Some(closing) => inside.len() + KEY_END.len() + closing + DASHES.len(),
        // A key that was cut short ends with its paragraph.
        None => {
            let start = inside.find(data)?;
            start + inside[start..].split("\n\n").next()?.trim_end().len()
        }
    };
    Some(Found {
        kind: say::private_key,
        range: at..text.len() - rest.len() + length,
    })
}

/// The password of the URL whose `user:password@host` would start at `at`.
fn url_password(text: &str, at: usize) -> Option<Found> {
    let authority = text[at..]
        .split(|c: char| !c.is_ascii_graphic() || "/\\\"'`".contains(c))
        .next()?;
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    // In `host:8080?to=a@b` the colon starts a port, and in `host?at=9:30&to=a@b` it is in the query.
    let after_digits = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_digits.len() < password.len()
        && after_digits.starts_with(['?', '#', ',', ';', '|', ')']);
    if host.is_empty() || is_port || user.contains(['?', '#']) || is_sample_password(user, password)
    {
        return None;
    }
    let start = at + user.len() + 1;
    Some(Found {
        kind: say::password_in_url,
        range: start..start + password.len(),
    })
}

/// A variable, a blank to fill in, or a default that everyone knows.
fn is_sample_password(user: &str, password: &str) -> bool {
    const DEFAULTS: [&str; 10] = [
        "admin", "bar", "changeme", "example", "guest", "mysql", "postgres", "pwd", "root", "test",
    ];
    const NAMES: [&str; 5] = ["pass", "secret", "token", "key", "oauth"];
    let lower = password.to_ascii_lowercase();
    let is_variable =
        password.starts_with(['$', '<', '{', '[', '(']) || password.ends_with(['%', '}']);
    let is_blank = password.len() < 3 || lower.bytes().all(|byte| b"x*.".contains(&byte));
    let is_words = password
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte));
    let is_name = is_words && NAMES.iter().any(|name| lower.contains(name));
    is_variable || is_blank || is_name || password == user || DEFAULTS.contains(&&*lower)
}

/// Every credential, in the order of their starts. They may overlap.
fn find(text: &str) -> Vec<Found> {
    let bytes = text.as_bytes();
    let mut found = tokens(text);
    for at in memchr::memchr2_iter(b'-', b':', bytes) {
        if bytes[at..].starts_with(KEY_BEGIN.as_bytes()) {
            found.extend(private_key(text, at));
        } else if bytes[at..].starts_with(b"://") {
            found.extend(url_password(text, at + "://".len()));
        }
    }
    found.sort_by_key(|credential| credential.range.start);
    found
}

/// The kind of the first credential in `text`, and where it starts.
pub fn first(text: &str) -> Option<(String, usize)> {
    find(text)
        .first()
        .map(|found| ((found.kind)(), found.range.start))
}

/// `text` with [`MARK`] in place of each credential.
pub fn mask(text: &str) -> Cow<'_, str> {
    let found = find(text);
    if found.is_empty() {
        return text.into();
    }
    let mut masked = String::new();
    let mut done = 0;
    for Found { range, .. } in found {
        if range.start >= done {
            masked.extend([&text[done..range.start], MARK]);
        }
        done = done.max(range.end);
    }
    masked.push_str(&text[done..]);
    masked.into()
}

#[cfg(test)]
mod tests;
