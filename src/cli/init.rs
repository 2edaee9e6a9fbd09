//! `lessons init`

use std::io::{self, IsTerminal};

use serde::Serialize;

use super::phrases::{self, count};
use super::{Console, Context, DryRun, Exit};
use crate::agents::Agent;
use crate::error::Result;
use crate::install::{self, Installed};
use crate::ops::init::{self, Initialised};
use crate::ops::status::{self, Status};
use crate::workspace::Workspace;

/// Begin: connect your agents, and teach them to write lessons down
///
/// Adds a few lines to the rule file, writes .lessons/config.yaml to suit this repository, and commits
/// them. At a terminal it then offers to connect each agent that it finds. It overwrites nothing, and
/// can run twice.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons init\n  lessons init --yes\n  lessons -C agents/support init --here"
)]
pub struct Args {
    /// Make this very folder a workspace, and not the Git root or the workspace above it
    #[arg(long)]
    here: bool,
    /// Connect each agent that is found, without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    mode: DryRun,
}

#[derive(Serialize)]
struct Begun {
    #[serde(flatten)]
    initialised: Initialised,
    connected: Vec<Connected>,
}

#[derive(Serialize)]
struct Connected {
    agent: Agent,
    #[serde(flatten)]
    installed: Installed,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let found = context.workspace_for(args.mode)?;
    let workspace = if context.is_global { found } else { init::choose(found, &context.dir, args.here) };
    let mut begun = Begun { initialised: init::run(&workspace)?, connected: Vec::new() };
    if !context.json {
        set_up(&mut context.console, &workspace, &begun.initialised);
    }
    let workspace =
        if workspace.dry_run { workspace } else { Workspace::open(workspace.env, &workspace.disk.root)? };
    let can_ask =
        io::stdin().is_terminal() && io::stdout().is_terminal() && !context.json && !workspace.dry_run;
    let connect = if context.is_global { install::agent::run_for_user } else { install::agent::run };
    for agent in std::mem::take(&mut begun.initialised.unconnected) {
        if args.yes || can_ask && agrees(&mut context.console, agent) {
            begun.connected.push(Connected { agent, installed: connect(&workspace, agent, false)? });
        } else {
            begun.initialised.unconnected.push(agent);
        }
    }
    let status = status::run(&workspace).ok();
    context.emit(&begun, |console, begun| summary(console, begun, status.as_ref()))
}

fn set_up(
    console: &mut Console<'_>,
    workspace: &Workspace,
    Initialised { applied, is_for_code, taught_in, lesson_files, .. }: &Initialised,
) {
    let place = workspace.disk.root.display();
    match (applied.files.is_empty(), applied.dry_run) {
        (true, _) => console.line(format!("Already set up in {place}")),
        (_, true) => console.line(format!("Would set up lessons in {place}")),
        _ => console.line(format!("Set up lessons in {place}: wrote {}", applied.files.join(", "))),
    }
    if let Some(file) = taught_in {
        console.paragraph(0, format!("A new section at the end of {file} tells the agent to write a lesson down when you correct it."));
        if !lesson_files.is_empty() {
            let named = lesson_files.iter().map(|path| &**path).collect::<Vec<_>>().join(" and ");
            console.paragraph(
                0,
                format!("{file} already names {named}. A lesson that is written there counts too."),
            );
        }
    }
    if *is_for_code {
        console.line(
            "This is a code repository, so your agents' notes go to .lessons/notes, which Git ignores.",
        );
    }
    phrases::applied(console, applied);
}

fn agrees(console: &mut Console<'_>, agent: Agent) -> bool {
    console.prompt(format!("Connect {}, so that it gets lessons with each task? [Y/n]", agent.name()));
    let mut typed = String::new();
    io::stdin().read_line(&mut typed).is_ok_and(|read| read > 0)
        && matches!(typed.trim().to_lowercase().as_str(), "" | "y" | "yes")
}

fn summary(console: &mut Console<'_>, begun: &Begun, status: Option<&Status>) {
    for Connected { agent, installed } in &begun.connected {
        console.line("");
        let verb = if installed.applied.dry_run { "Would connect" } else { "Connected" };
        let local_file = agent.client().hooks.and_then(|hooks| hooks.local_file);
        let (local, shared): (Vec<_>, Vec<_>) =
            installed.applied.files.iter().map(String::as_str).partition(|file| Some(*file) == local_file);
        console.paragraph(0, format!("{verb} {}, with no commit, in {}", agent.name(), shared.join(", ")));
        for file in local {
            console
                .paragraph(2, format!("{file} repeats that for sessions in a subfolder; it is yours alone."));
        }
        phrases::steps_left(console, &installed.next);
        console.warnings(&installed.applied.warnings);
    }
    if begun
        .connected
        .iter()
        .any(|it| !it.installed.applied.dry_run && !it.installed.applied.files.is_empty())
    {
        // A warning has said so where Git ignores them.
        let can_be_shared = begun.connected.iter().any(|it| it.installed.applied.warnings.is_empty());
        let share =
            if can_be_shared { " If your team has `lessons` too, commit the shared ones." } else { "" };
        console.paragraph(0, format!("Those files have the agent call `lessons` with each task, and let it run `lessons note` and the like without asking.{share}"));
    }
    for agent in &begun.initialised.unconnected {
        console.line(format!("{} is not connected; `lessons install {agent}` does that.", agent.name()));
    }
    if begun.initialised.finds_no_agent {
        console.paragraph(
            0,
            "No agent has left its files here, so none is connected. Name yours, as in `lessons install codex`.",
        );
    }
    let Some(status) = status else { return };
    console.line("");
    if status.notes > 0 {
        let ready = match status.agenda.requests.len() {
            0 => String::new(),
            ready => format!(", with {ready} seen often enough to become a rule"),
        };
        console.paragraph(
            0,
            format!(
                "Found {} in {}{ready}.",
                count(status.noted, "lesson"),
                count(status.notes, "note file")
            ),
        );
    }
    super::status::outlook(console, status);
}
