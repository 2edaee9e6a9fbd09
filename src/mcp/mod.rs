//! The agent's commands as MCP tools, over the same operations as the command line.

mod inputs;
mod tools;

use std::path::{Path, PathBuf};

use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, tool_handler};
use serde::Serialize;
use serde_json::Value;

use crate::edge::env::Env;
use crate::edge::ledger;
use crate::error::{Error, Result};
use crate::workspace::Workspace;

const INSTRUCTIONS: &str = "This project keeps what its agents have learnt. Call `inject` before a task. When \
    you are corrected, or catch your own mistake, call `note` first. A person decides which notes become \
    rules, and no tool here can do that for them.";

/// Claude Code takes 25,000 tokens from a tool.
const MAX_RESULT_BYTES: usize = 50_000;

#[derive(Clone)]
struct Server {
    env: Env,
    dir: PathBuf,
    dry_run: bool,
    /// The run of a call that names none.
    run: String,
}

/// Serves one client, until it closes stdin.
pub fn serve(dir: &Path, dry_run: bool) -> Result<()> {
    Workspace::locate(dir)?;
    let env = Env::capture()?;
    // A client starts a server for each session.
    let run = env.run(None).unwrap_or_else(|| format!("mcp-{}", ledger::event(env.now(), None, ()).id));
    let server = Server { env, dir: dir.to_owned(), dry_run, run };
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("the MCP session failed: {cause}"));
    // On one thread, calls take turns, and none waits for a lock that another holds.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| failed(&cause))?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(session) => session.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    });
    // A read of stdin cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    served
}

#[tool_handler]
impl ServerHandler for Server {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        // Codex tells a server its session only with each call.
        let turn = context.meta.get("x-codex-turn-metadata").filter(|_| self.env.run(None).is_none());
        let session =
            turn.and_then(|turn| turn["session_id"].as_str()).and_then(|session| self.env.run(Some(session)));
        let server = Self { run: session.unwrap_or_else(|| self.run.clone()), ..self.clone() };
        Self::tool_router().call(ToolCallContext::new(&server, request, context)).await
    }

    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("lessons", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}

impl Server {
    /// Runs an operation in the workspace as it is now. Its result is that of `--json`.
    fn call<T: Serialize>(&self, operation: impl FnOnce(&Workspace) -> Result<T>) -> CallToolResult {
        let workspace = Workspace::open(self.env.clone(), &self.dir);
        result(workspace.and_then(|workspace| operation(&Workspace { dry_run: self.dry_run, ..workspace })))
    }

    fn run<'a>(&'a self, given: &'a Option<String>) -> Option<&'a str> {
        given.as_deref().filter(|run| !run.trim().is_empty()).or(Some(&self.run))
    }
}

/// A refusal is the tool's own error, which the model sees and can act on.
fn result(outcome: Result<impl Serialize>) -> CallToolResult {
    match outcome.and_then(|value| serde_json::to_value(value).map_err(|cause| Error::new(cause.to_string())))
    {
        Ok(value) => CallToolResult::structured(bounded(value)),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.in_one_line())]),
    }
}

/// Shortens the longest lists of a result until it fits. `left_out` counts what each one lost.
fn bounded(mut value: Value) -> Value {
    let size = |value: &Value| value.to_string().len();
    while size(&value) > MAX_RESULT_BYTES {
        let fields = value.as_object_mut().into_iter().flatten();
        let lists = fields.filter(|(_, field)| field.as_array().is_some_and(|list| !list.is_empty()));
        let Some((name, Value::Array(list))) = lists.max_by_key(|(_, list)| size(list)) else { break };
        let (name, cut) = (name.clone(), list.split_off(list.len() * 2 / 3).len() as u64);
        let count = &mut value["left_out"][name];
        *count = (count.as_u64().unwrap_or(0) + cut).into();
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_result_is_cut_and_says_by_how_much() {
        let value =
            bounded(serde_json::json!({ "lessons": vec!["x".repeat(100); 2_000], "warnings": ["one"] }));
        let kept = value["lessons"].as_array().unwrap().len();
        assert!(kept > 300 && value.to_string().len() <= MAX_RESULT_BYTES);
        assert_eq!(value["left_out"], serde_json::json!({ "lessons": 2_000 - kept }));
    }
}
