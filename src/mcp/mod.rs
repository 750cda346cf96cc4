//! `mcp`: the same operations as tools over stdio. The server runs outside the host's sandbox, so no
//! tool runs a command or opens a path that its caller names.

mod schema;
mod tools;

use crate::{
    context::Options,
    model::{Code, Result, credentials::mask},
    render::{self, Failure},
    wording::{Suggestion, cli as say},
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
        ToolAnnotations,
    },
    service::RequestContext,
};
use tools::TOOLS;

const INSTRUCTIONS: &str = "Team ledger. Call resume first. Give `role` (main, dev, test, …) with each call, and `agent` if workers share a role. \
    An id is like issue-x, or issue-x@3 with the version you last saw. Capitals in a suggested call are yours to fill in.";

/// An agent of `teamctl run` is offered no tools, since its brief tells it to leave the ledger alone.
const MANAGED: &str = "The runner keeps the team ledger for you. Follow your brief.";

struct Server {
    options: Options,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let info = Implementation::new("teamctl", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(info)
            .with_instructions(match self.options.managed {
                Some(_) => MANAGED,
                None => INSTRUCTIONS,
            })
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        // Codex runs a tool unattended only if it says that it is neither destructive nor open-world.
        let annotations = |tool: &tools::Tool| {
            ToolAnnotations::new()
                .read_only(tool.only_reads)
                .destructive(false)
                .open_world(false)
        };
        let describe = |tool: &tools::Tool| {
            Tool::new(tool.name, tool.about, schema::input(tool))
                .with_annotations(annotations(tool))
        };
        let offered = TOOLS.iter().filter(|_| self.options.managed.is_none());
        Ok(ListToolsResult::with_all_items(
            offered.map(describe).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        call: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(say::no_tool(mask(&request.name)), None);
        let tool = TOOLS
            .iter()
            .find(|tool| tool.name == request.name)
            .ok_or_else(unknown)?;
        // This process outlives the session that started it, so each call names its own thread:
        // Codex does so itself, and for Claude Code the hook adds an argument.
        let mut arguments = request.arguments.unwrap_or_default();
        let added = arguments.remove("thread");
        let thread = call.meta.0.0.get("threadId").or(added.as_ref());
        let thread = thread.and_then(|id| id.as_str()).map(Into::into);
        let options = Options {
            thread: thread.or(self.options.thread.clone()),
            ..self.options.clone()
        };
        let called = tokio::task::spawn_blocking(move || tool.call(options, arguments)).await;
        let result =
            match called.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
                // Hosts show structured content in place of the text, which is the shorter.
                Ok(output) => CallToolResult::success(vec![ContentBlock::text(
                    [output.text]
                        .into_iter()
                        .chain(output.remarks)
                        .collect::<Vec<_>>()
                        .join("\n")
                        .trim(),
                )]),
                Err(error) => {
                    let mut result =
                        CallToolResult::error(vec![ContentBlock::text(render::error_text(&error))]);
                    result.structured_content = Some(serde_json::json!(Failure { error }));
                    result
                }
            };
        Ok(CallToolResponse::Complete(result))
    }
}

/// Serves until the client closes its end.
pub fn serve(options: Options) -> Result<()> {
    let failed = |error: &dyn std::fmt::Display| {
        Code::Io.error(
            say::session_failed(error),
            say::host_starts_mcp(Suggestion::to("setup")),
        )
    };
    Suggestion::show_with(schema::as_call);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|error| failed(&error))?;
    runtime.block_on(async {
        let running = Server { options }
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|error| failed(&error))?;
        running
            .waiting()
            .await
            .map(drop)
            .map_err(|error| failed(&error))
    })
}
