//! `lessons install`

use super::{Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::install::{self, Agent};

/// Connect this workspace to an agent or another program
///
/// Adds to the settings that are there, commits nothing, and can run twice.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons install claude\n  lessons install codex --remove")]
pub struct Args {
    /// What to connect
    #[arg(ignore_case = true)]
    target: Target,
    /// Take out what this command put in
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    mode: DryRun,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// Claude Code: hooks, a skill, and imports in CLAUDE.md
    Claude,
    /// Codex CLI: hooks and a skill
    Codex,
    /// Gemini CLI: hooks, a skill, and imports in GEMINI.md
    Gemini,
    /// Cursor: a hook and a skill
    Cursor,
    /// OpenClaw: a bootstrap hook, a skill, and a line for the heartbeat
    Openclaw,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let (workspace, remove) = (context.workspace_for(args.mode)?, args.remove);
    let agent = |agent: Agent| (agent.name(), install::agent::run(&workspace, agent, remove));
    let (name, installed) = match args.target {
        Target::Claude => agent(Agent::Claude),
        Target::Codex => agent(Agent::Codex),
        Target::Gemini => agent(Agent::Gemini),
        Target::Cursor => agent(Agent::Cursor),
        Target::Openclaw => agent(Agent::OpenClaw),
    };
    context.emit(&installed?, |console, installed| {
        let applied = &installed.applied;
        console.line(match (applied.files.is_empty(), remove, applied.dry_run) {
            (true, true, _) => format!("Nothing to remove for {name}"),
            (true, false, _) => format!("Already installed for {name}"),
            (false, true, true) => format!("Would remove for {name}:"),
            (false, true, false) => format!("Removed for {name}, and not committed:"),
            (false, false, true) => format!("Would install for {name}:"),
            (false, false, false) => format!("Installed for {name}, and not committed:"),
        });
        applied.files.iter().for_each(|file| console.line(format!("  {file}")));
        phrases::applied(console, applied);
        installed.next.iter().for_each(|step| console.line(format!("Next: {step}")));
    })
}
