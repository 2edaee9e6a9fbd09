//! `lessons sync`

use std::io::{self, IsTerminal};

use super::{By, Console, Context, DryRun, Exit, Style, phrases};
use crate::error::{Error, Result};
use crate::ops::sync::{self, Consent, Synced};
use crate::sync::{Effect, Taken};

/// Take hand edits of the queue, the rule lines and the records in, and settle their conflicts
///
/// A handwritten queue entry or a new line in the lessons block becomes a proposal. A changed
/// `Status:` is a decision and a reworded line a modification: both need a confirmation at the
/// terminal, or --by. In the middle of a merge it stages, and leaves the commit to you.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons sync\n  lessons sync --by \"Your Name\"\n  lessons sync --restore --dry-run"
)]
pub struct Args {
    /// Rewrite the queue and the rule lines from the records instead, and show what goes
    #[arg(long)]
    restore: bool,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    let mut was_shown = false;
    let mut ask = |taken: &[Taken]| {
        taken.iter().for_each(|taken| context.console.say(describe(taken)));
        was_shown = true;
        let prompt = dialoguer::Confirm::new()
            .with_prompt("Are these your decisions?")
            .default(false)
            .wait_for_newline(true);
        prompt.interact().map_err(|cause| Error::new(format!("cannot ask: {cause}")).hint("add --by NAME"))
    };
    let consent = match &args.by.by {
        Some(name) => Consent::By(name),
        None if io::stdin().is_terminal() && io::stderr().is_terminal() => Consent::Ask(&mut ask),
        None => Consent::Absent,
    };
    let synced = sync::run(&workspace, args.restore, consent)?;
    context.emit(&synced, |console, synced| {
        synced.edits.iter().filter(|_| !was_shown).for_each(|taken| console.line(describe(taken)));
        if args.restore && !synced.applied.dry_run {
            console.diff(&synced.applied.diff);
        }
        conclude(console, synced);
    })?;
    Ok(if synced.left.is_empty() { Exit::Done } else { Exit::Problems })
}

fn describe(taken: &Taken) -> String {
    let style = match taken.effect {
        Effect::Approved | Effect::Proposed => Style::Good,
        Effect::Rejected | Effect::Deleted | Effect::Dropped => Style::Bad,
        _ => Style::Caution,
    };
    let id = taken.id.map(|id| format!("{}  ", Style::Id.paint(id))).unwrap_or_default();
    let detail = if taken.detail.is_empty() { String::new() } else { format!(": {}", taken.detail) };
    let origin = Style::Faint.paint(format!("{}{detail}", taken.place()));
    format!("{}  {id}{}\n          {origin}", style.paint(format!("{:8}", taken.effect)), taken.text)
}

fn conclude(console: &mut Console<'_>, synced: &Synced) {
    let Synced { applied, staged, left, .. } = synced;
    phrases::applied(console, applied);
    if !staged.is_empty() {
        console.line(format!(
            "{} {}",
            if applied.dry_run { "Would stage" } else { "Staged" },
            staged.join(", ")
        ));
    } else if applied.subject.is_none() && applied.files.is_empty() && left.is_empty() {
        console.line("Nothing to sync: the queue and the rule files show the records.");
    }
    console.warnings(left);
    if let Some(name) = synced.unfinished.filter(|_| !applied.dry_run) {
        console.hint(format!("finish the {name} with `git {name} --continue`"));
    }
}
