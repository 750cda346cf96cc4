//! `board`.

use super::{Call, Spec, args::option, terminal};
use crate::{
    board::{self, Server},
    context::{Context, Options},
    model::Result,
    render::{self, Output},
};
use serde_json::json;

pub(super) const COMMANDS: &[Spec] = &[Spec {
    name: "board",
    about: "Serve a live, read-only page of the ledger to this machine",
    example: "teamctl board --export board.html",
    args: |command| {
        command.args([
            option("port", "N", "The port on 127.0.0.1; default: any free one"),
            option(
                "export",
                "FILE",
                "Write one self-contained HTML file instead",
            )
            .conflicts_with("port"),
        ])
    },
    run,
}];

fn run(call: &Call<'_>) -> Result<Output> {
    // The board is the person's view, whoever starts it.
    let options = Options {
        role: None,
        agent: None,
        thread: None,
        ..call.options()?
    };
    let said = |key: &str, value: &str, text: String| {
        if call.is_json() {
            render::to_json(&json!({ key: value }))
        } else {
            text
        }
    };
    if let Some(file) = call.word("export") {
        let context = Context::open(&options)?;
        if context.dry_run {
            return Ok(Output::plain(said(
                "would_export",
                file,
                format!("would write {file}"),
            )));
        }
        board::export(&context, file.as_ref())?;
        return Ok(Output::plain(said(
            "exported",
            file,
            format!("wrote {file}"),
        )));
    }
    let server = Server::bind(options, call.number("port")?.unwrap_or(0))?;
    terminal::print(&Output::plain(said("url", &server.url(), server.url())));
    terminal::remark(&["open that address in a browser; Ctrl-C stops the board".into()]);
    server.serve().map(|()| Output::default())
}
