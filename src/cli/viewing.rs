//! The commands that show the ledger in more than one form: `list` and `board`.

use super::{
    call::{Call, Perform},
    terminal,
};
use crate::{
    board::{self, Server},
    commands::Request,
    context::{Context, Options},
    model::{Code, Result, words::words},
    query::list::Filter,
    render::{Output, mermaid::Mermaid},
    wording::cli as say,
};

words!(Format, "format" { Text = "text", Mermaid = "mermaid" });

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    filter: Filter,
    /// With mermaid, their dependency graph
    #[arg(long)]
    format: Option<Format>,
}

impl Perform for List {
    fn perform(self, call: &Call) -> Result<Output> {
        if self.format.is_some() && call.is_json() {
            return Code::Usage.fail(
                say::not_together("--format", "--json"),
                crate::wording::briefing::leave_one_out(),
            );
        }
        let listing = self.filter.run(call.context()?);
        match self.format {
            Some(Format::Mermaid) => call.show(listing.map(Mermaid)),
            Some(Format::Text) | None => call.show(listing),
        }
    }
}

#[derive(clap::Args)]
pub struct Board {
    /// The port on 127.0.0.1; default: any free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Write one self-contained HTML file instead
    #[arg(long, value_name = "FILE", conflicts_with = "port")]
    export: Option<String>,
}

impl Perform for Board {
    fn perform(self, call: &Call) -> Result<Output> {
        // The board is the person's view, whoever starts it.
        let options = Options {
            role: None,
            agent: None,
            thread: None,
            ..call.options()?
        };
        if let Some(file) = &self.export {
            let context = Context::open(&options)?;
            if context.dry_run {
                return Ok(call.show_value("would_export", file, say::would_write(file)));
            }
            board::export(&context, file.as_ref())?;
            return Ok(call.show_value("exported", file, say::wrote(file)));
        }
        let server = Server::bind(options, self.port.unwrap_or(0))?;
        terminal::print(&call.show_value("url", &server.url(), server.url()));
        terminal::remark(&[say::open_in_browser()]);
        server.serve().map(|()| Output::default())
    }
}
