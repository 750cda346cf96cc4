//! Renders a report's text, which is untrusted: raw HTML shows as text, only plain web and mail
//! links survive, and no image is fetched.

use crate::{format::sections::END_OF_DESCRIPTION, model::ReportId};
use pulldown_cmark::{CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd, html};

/// Where a link may lead. One to another report leads to its page.
fn target(url: &str) -> Option<CowStr<'static>> {
    if ["https://", "http://", "mailto:"].iter().any(|scheme| {
        url.get(..scheme.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    }) {
        return Some(url.to_owned().into());
    }
    let id = ReportId::named_by(url);
    (url.ends_with(".md")
        && !url.contains(':')
        && (id.kind().is_some() || url.contains("agent-reports/")))
    .then(|| format!("#/{id}").into())
}

pub fn render(markdown: &str) -> String {
    let (markdown, mut kept) = (markdown.replace(END_OF_DESCRIPTION, ""), Vec::new());
    let events = Parser::new_ext(
        &markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS,
    )
    .filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        // An alignment would be an inline style, which the content security policy forbids.
        Event::Start(Tag::Table(columns)) => Some(Event::Start(Tag::Table(
            vec![pulldown_cmark::Alignment::None; columns.len()],
        ))),
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            },
        ) => {
            let dest_url = if link_type == pulldown_cmark::LinkType::Email {
                Some(dest_url)
            } else {
                target(&dest_url)
            };
            kept.push(dest_url.is_some());
            Some(Event::Start(Tag::Link {
                link_type,
                dest_url: dest_url?,
                title,
                id,
            }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => kept.pop()?.then_some(Event::End(TagEnd::Link)),
        other => Some(other),
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
