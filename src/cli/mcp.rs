//! `lessons mcp`

use super::{Context, DryRun, Exit};
use crate::error::Result;

/// Serve the agent's commands as MCP tools, on stdin and stdout
///
/// No tool approves, rejects, edits or retires a lesson. It ends when stdin closes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claude mcp add lessons -- lessons mcp")]
pub struct Args {
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let dir =
        if context.is_global { context.workspace_for(args.mode)?.disk.root } else { context.dir.clone() };
    crate::mcp::serve(&dir, args.mode.dry_run).map(|()| Exit::Done)
}
