//! `lessons init`

use super::{Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::init;

/// Teach this folder's agents to write lessons down
///
/// Adds a few lines to AGENTS.md and a commented .lessons/config.yaml, and commits them. It
/// overwrites nothing, and can run twice.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons init\n  lessons -C agents/support init --here")]
pub struct Args {
    /// Make this very folder a workspace, and not the Git root or the workspace above it
    #[arg(long)]
    here: bool,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = init::choose(context.workspace_for(args.mode)?, &context.dir, args.here);
    context.emit(&init::run(&workspace)?, |console, applied| {
        let place = workspace.disk.root.display();
        match (applied.files.is_empty(), applied.dry_run) {
            (true, _) => console.line(format!("Already set up in {place}")),
            (_, true) => console.line(format!("Would set up lessons in {place}")),
            _ => console.line(format!("Set up lessons in {place}: wrote {}", applied.files.join(" and "))),
        }
        phrases::applied(console, applied);
        console.hint("`lessons scan` shows the lessons that are already in your notes");
    })
}
