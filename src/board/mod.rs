//! `board`: a read-only page for the person in charge, served on loopback or exported as one file.

mod markdown;
mod page;
mod server;

pub use server::Server;

use crate::{
    context::Context,
    format::record::Document,
    model::{Code, Result},
    query::{list::Filter, overview},
    store::disk::At,
    wording::output as say,
};
use std::{
    fs::File,
    io::{BufWriter, Read, Write},
    path::Path,
};

/// Reports are rendered this many at a time, so that an export's size does not become its memory.
const BATCH: usize = 256;

pub fn export(context: &Context, path: &Path) -> Result<()> {
    let mut old = Vec::new();
    let is_other = |file: File| {
        file.take(2_000).read_to_end(&mut old).is_err()
            || !(old.is_empty()
                || String::from_utf8_lossy(&old).contains("<title>teamctl board</title>"))
    };
    if path.is_file() && File::open(path).is_ok_and(is_other) {
        return Code::Duplicate.fail(say::not_an_export(path.display()), say::name_another_file());
    }
    let (start, end) = page::around(&page::secret()?);
    let present = overview::present(context)?;
    let everything = Filter {
        all: true,
        ..Filter::default()
    };
    let past = overview::past(context, &everything, 0..usize::MAX)?;
    let mut file = BufWriter::new(File::create(path).at(path)?);
    let mut write = |text: &str| file.write_all(text.as_bytes()).at(path);
    [
        start,
        page::data("present", &present),
        page::data("past", &past),
    ]
    .iter()
    .try_for_each(|part| write(part))?;
    let view = context.read()?;
    let roles = &context.settings().roles;
    let mut paths = view.all_reports()?;
    paths.sort_unstable();
    for batch in paths.chunks(BATCH) {
        let pages = view.scan(batch, |record, text| {
            Some(page::data(
                &format!("report/{}", record.report.id),
                &page::report(
                    &Document {
                        record,
                        text: text.into(),
                    },
                    roles,
                ),
            ))
        });
        pages.items.iter().try_for_each(|part| write(part))?;
    }
    write(&end)?;
    file.flush().at(path)
}
