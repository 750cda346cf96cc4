//! The one HTML document, served or exported, and the data of a report's page.

use super::markdown;
use crate::{
    format::{
        prose,
        record::Document,
        sections::{self, Section},
        splice,
    },
    model::{Code, Result, Roles},
    query::overview::Card,
    wording::output as say,
    workflow::{advice, evidence},
};
use serde::Serialize;
use serde_json::{Value, json};

const SHELL: &str = include_str!("assets/page.html");
const STYLE: &str = include_str!("assets/board.css");
/// Joined into one script, in this order.
const SCRIPTS: [&str; 4] = [
    include_str!("assets/dom.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/views.js"),
    include_str!("assets/board.js"),
];

/// 128 random bits, in hexadecimal.
pub fn secret() -> Result<String> {
    let half = || {
        getrandom::u64()
            .map_err(|error| Code::Io.error(say::no_random_bytes(error), say::repeat_it()))
    };
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

/// Only the page's own script and style run, and nothing is loaded but its own data.
pub fn policy(nonce: &str) -> String {
    format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

/// An element that holds JSON. With no `<` in it, nothing can end it early.
pub fn data(name: &str, value: &impl Serialize) -> String {
    let name: String = name.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!(
        "<script type=\"application/json\" id=\"data-{name}\">{}</script>\n",
        crate::render::to_json(value).replace('<', "\\u003c")
    )
}

/// The document up to where its data goes, and the rest of it.
pub fn around(nonce: &str) -> (String, String) {
    let page = SHELL
        .replace("POLICY", &policy(nonce))
        .replace("NONCE", nonce)
        .replace("/*STYLE*/", STYLE)
        .replace("/*SCRIPT*/", &SCRIPTS.concat());
    let (start, end) = page
        .split_once("<!--DATA-->")
        .expect("the shell has a place for data");
    (start.into(), end.into())
}

pub fn report(document: &Document, roles: &Roles) -> Value {
    let report = document.report();
    let text = &document.text;
    let history = document.history();
    // The title and the history are shown from their own fields.
    let body = document.body();
    let is_listed =
        |part: &&sections::Part<'_>| body.content(part).lines().count() == history.len();
    let title = sections::title(text, document.record.body_start)
        .map(|title| text[..title.start].rfind('\n').map_or(0, |end| end + 1)..title.end);
    let logged = body
        .part(Section::History)
        .filter(is_listed)
        .map(|part| part.start..part.content.end);
    let cuts = std::iter::once(0..document.record.body_start)
        .chain(title)
        .chain(logged)
        .map(|range| splice::Edit::replace(range, ""));
    // Paths and evidence are not Markdown, although they stand in a Markdown list.
    let lists = [Section::Changed, Section::Verification]
        .into_iter()
        .filter_map(|section| body.part(section))
        .filter(|_| !history.is_empty());
    let cuts = cuts.chain(lists.map(|part| {
        splice::Edit::replace(
            part.content.clone(),
            format!("\n{}\n", prose::fenced(&body.content(part))),
        )
    }));
    let entry = |entry: &String| json!({ "text": entry, "captured": evidence::is_captured(entry) });
    json!({
        "card": Card { title: report.title.clone(), ..Card::of(report, roles) },
        "handle": report.handle(),
        "path": document.record.path,
        "question": report.needs_human,
        "verification": report.verification,
        "evidence": report.evidence.iter().map(entry).collect::<Vec<_>>(),
        "links": report.links().collect::<Vec<_>>(),
        "lists": [("scope", &report.scope), ("checks", &report.checks), ("files", &report.related_files)],
        "html": markdown::render(splice::apply(text, cuts.collect()).trim_start_matches(splice::BOM)),
        "history": history,
        "next": advice::next_step(report, roles),
    })
}
