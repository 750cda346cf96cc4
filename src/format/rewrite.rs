//! Turns a decided change into a file's new text, and refuses a result that reads back differently.

use super::{
    fields::FlawKind,
    front, history, layout, prose,
    record::{Document, Record, Unreadable},
    sections::{self, Body, Section},
    splice::{self, Edit},
};
use crate::{
    model::{Code, Event, Language, Report, Result, Settings, limits},
    wording::{Suggestion, format as say},
};

#[derive(Clone, Debug)]
pub enum BodyEdit {
    Description(String),
    /// Replaces a section with a bullet list.
    List(Section, Vec<String>),
    /// Puts Markdown at the top of a section. What the section held stays below it.
    Conclude(Section, String),
    /// Adds Markdown to the end of a section.
    Append(Section, String),
}

/// What the protocol's templates put in a section before anyone has filled it in.
const PLACEHOLDERS: [&str; 5] = ["", "未处理", "待分析", "- 无", "- 未验证"];

impl BodyEdit {
    pub fn prose(section: Section, text: &str) -> Self {
        Self::Conclude(section, prose::guard(text))
    }

    fn edit(&self, body: &Body<'_>, language: Language) -> Edit {
        match self {
            Self::Description(text) => body.set_description(text),
            Self::List(section, items) => body.set(*section, &prose::list(items), language),
            Self::Append(section, markdown) => body.append(*section, "\n", markdown, language),
            Self::Conclude(section, markdown) => match body.part(*section) {
                Some(_) if body.lead(*section).as_ref() == Some(markdown) => Edit::insert(0, ""),
                Some(part) if !PLACEHOLDERS.contains(&body.content(part).trim()) => {
                    let earlier = match language {
                        Language::English => "Earlier",
                        Language::Chinese => "此前",
                    };
                    Edit::insert(
                        body.trimmed(part.content.clone()).start,
                        format!("{markdown}\n\n### {earlier}\n\n"),
                    )
                }
                _ => body.set(*section, markdown, language),
            },
        }
    }
}

/// A report's next state, with everything that is written to get there.
pub struct Revision<'a> {
    pub report: &'a Report,
    pub body: &'a [BodyEdit],
    pub event: &'a Event,
    /// Keys to write out again even if their value is the same.
    pub respell: &'a [String],
}

/// A new file: front matter, then `skeleton`, then the revision's sections and first history line.
pub fn create(skeleton: &str, revision: &Revision<'_>, settings: &Settings) -> Result<Document> {
    let front = format!(
        "---\n{}---\n",
        front::render(&front::values(revision.report), 0)
    );
    finish(
        format!("{front}\n{}\n", skeleton.trim_end()),
        front.len(),
        revision,
        settings,
    )
}

pub fn update(
    document: &Document,
    revision: &Revision<'_>,
    settings: &Settings,
) -> Result<Document> {
    let (text, body_start) = with_values(
        document,
        revision.report,
        &respelled(&document.record, revision),
    )?;
    finish(text, body_start, revision, settings)
}

/// The document with other values in its front matter, and no step in its history.
pub fn set_values(document: &Document, report: &Report, settings: &Settings) -> Result<Document> {
    let (text, _) = with_values(document, report, &[])?;
    let path = if report.status == document.report().status {
        document.record.path.clone()
    } else {
        layout::path_of(report)
    };
    Ok(Document::parse(&path, text, &settings.roles)?)
}

/// The new text, and where its body starts.
fn with_values(
    Document { record, text }: &Document,
    report: &Report,
    respell: &[String],
) -> Result<(String, usize)> {
    let unreadable = |fault| Unreadable::from_fault(&record.path, text, fault);
    if let Some(at) = sections::conflict_marker(text) {
        return Err(unreadable(super::mapping::Fault::conflict(at)).into());
    }
    let front = front::find(text)
        .map_err(unreadable)?
        .ok_or_else(|| Unreadable::new(&record.path, say::no_front_matter()))?;
    let values = (&front::values(&record.report), &front::values(report));
    let edited = splice::apply(
        text,
        front::edits(&front.entries, values, respell, front.inside.end, 0),
    );
    let body_start = record.body_start + edited.len() - text.len();
    Ok((edited, body_start))
}

/// A value that was not understood reads as a default, so setting that default must still write it.
fn respelled(record: &Record, revision: &Revision<'_>) -> Vec<String> {
    let moved = record.report.status != revision.report.status;
    let unread = |key: &str| {
        record.flaws.iter().any(|flaw| {
            flaw.key == key && matches!(flaw.kind, FlawKind::BadValue | FlawKind::MissingKey)
        })
    };
    let implied = [("verification_status", moved), ("updated_at", true)]
        .into_iter()
        .filter(|(key, wanted)| *wanted && unread(key));
    implied
        .map(|(key, _)| key.to_owned())
        .chain(revision.respell.iter().cloned())
        .collect()
}

/// Writes the body's part of a revision into `text`, whose front matter is already right.
pub fn finish(
    mut text: String,
    body_start: usize,
    revision: &Revision<'_>,
    settings: &Settings,
) -> Result<Document> {
    let report = revision.report;
    match sections::title(&text, body_start) {
        Some(old) if text[old.clone()] != report.title => {
            text = splice::apply(&text, vec![Edit::replace(old, &report.title)])
        }
        None if !report.title.is_empty() => {
            text = splice::apply(
                &text,
                vec![Edit::insert(body_start, format!("\n# {}\n", report.title))],
            )
        }
        _ => {}
    }
    for change in revision.body {
        let edit = change.edit(&Body::new(&text, body_start), settings.language);
        text = splice::apply(&text, vec![edit]);
    }
    let text = history::append(
        text,
        body_start,
        std::slice::from_ref(revision.event),
        settings.language,
    );
    if text.len() > limits::REPORT_BYTES || body_start > limits::FRONT_MATTER_BYTES {
        let message = if body_start > limits::FRONT_MATTER_BYTES {
            say::front_matter_would_be_too_large(&report.id)
        } else {
            say::report_would_be_too_large(&report.id)
        };
        return Code::TooLarge.fail(message, say::keep_long_text_in_a_file());
    }
    let document = Document::parse(&layout::path_of(report), text, &settings.roles)?;
    if document.report() != report {
        let message = say::would_not_read_back(&report.id);
        return Code::InvalidFile
            .fail(message, say::validate_that_file(Suggestion::to("validate")));
    }
    Ok(document)
}
