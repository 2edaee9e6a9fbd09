//! `lessons install`

use super::{Context, DryRun, Exit, phrases};
use crate::agents::Agent;
use crate::error::{Error, Result};
use crate::install;
use crate::install::github::Source;

/// Connect this workspace to an agent or another program
///
/// Adds to the settings that are there, commits nothing, and can run twice. With -g, an agent is
/// connected for all of your projects.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lessons install claude\n  lessons install codex --remove")]
pub struct Args {
    /// What to connect
    #[arg(ignore_case = true)]
    target: Target,
    /// Take out what this command put in
    #[arg(long)]
    remove: bool,
    /// For git: also refuse a commit that closes an issue which has no prevention path
    #[arg(long)]
    closures: bool,
    /// For github: the Git address that the workflow builds lessons from
    #[arg(long, value_name = "URL", requires = "rev")]
    source: Option<String>,
    /// For github: the commit to build
    #[arg(long, value_name = "COMMIT", requires = "source")]
    rev: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// Claude Code: hooks, a skill, and leave to write notes
    Claude,
    /// Codex CLI: hooks and a skill
    Codex,
    /// Gemini CLI: hooks, a skill, and imports in GEMINI.md
    Gemini,
    /// Copilot CLI: hooks and a skill
    Copilot,
    /// OpenCode: a plugin and a skill
    Opencode,
    /// Cursor: a hook and a skill
    Cursor,
    /// OpenClaw: a bootstrap hook, a skill, and a line for the heartbeat
    Openclaw,
    /// Git: a pre-commit hook that runs `lessons check --staged`
    Git,
    /// GitHub: review as pull requests, and a workflow that runs `check` and `pr`
    Github,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    if args.closures && args.target != Target::Git {
        return Err(Error::usage("--closures belongs to `lessons install git`"));
    }
    let source = args.source.zip(args.rev).map(|(address, revision)| Source { address, revision });
    if source.is_some() && args.target != Target::Github {
        return Err(Error::usage("--source and --rev belong to `lessons install github`"));
    }
    let (workspace, remove) = (context.workspace_for(args.mode)?, args.remove);
    let connect = if context.is_global { install::agent::run_for_user } else { install::agent::run };
    let agent = |agent: Agent| (agent.name(), connect(&workspace, agent, remove));
    let (name, installed) = match args.target {
        Target::Claude => agent(Agent::Claude),
        Target::Codex => agent(Agent::Codex),
        Target::Gemini => agent(Agent::Gemini),
        Target::Copilot => agent(Agent::Copilot),
        Target::Opencode => agent(Agent::OpenCode),
        Target::Cursor => agent(Agent::Cursor),
        Target::Openclaw => agent(Agent::OpenClaw),
        Target::Git => return git(&install::git::run(&workspace, args.closures, remove)?, remove, context),
        Target::Github => ("GitHub", install::github::run(&workspace, source, remove)),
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
        phrases::steps_left(console, &installed.next);
    })
}

fn git(hooked: &install::git::Hooked, remove: bool, context: &mut Context<'_>) -> Result<Exit> {
    context.emit(hooked, |console, hooked| {
        let install::Installed { applied, next } = &hooked.installed;
        let manager = hooked.manager.filter(|_| !next.is_empty());
        console.line(match (manager, applied.files.is_empty(), remove, applied.dry_run) {
            (Some(name), true, ..) => format!("Nothing was changed: {name} manages the hooks here"),
            (_, true, true, _) => "Nothing to remove for Git".to_owned(),
            (_, true, false, _) => "Already installed for Git".to_owned(),
            (_, false, true, true) => "Would remove for Git:".to_owned(),
            (_, false, true, false) => "Removed for Git:".to_owned(),
            (_, false, false, true) => "Would install for Git:".to_owned(),
            (_, false, false, false) => "Installed for Git:".to_owned(),
        });
        applied.files.iter().for_each(|file| console.line(format!("  {file}")));
        phrases::applied(console, applied);
        next.iter().for_each(|step| console.line(format!("Next: {step}")));
    })
}
