//! `lessons dead-end`

use super::{Context, DryRun, Exit};
use crate::error::Result;
use crate::ops::dead_end;

/// Keep a failed approach in front of the rest of this run
///
/// The run's packets show its latest three, marked [UNREVIEWED]. No other run sees them, and they
/// never become lessons.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lessons dead-end \"Raising the timeout does not help: the lock is never freed\""
)]
pub struct Args {
    /// What failed, and why
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// The run that it belongs to [default: LESSONS_RUN, else the agent's session]
    #[arg(long)]
    run: Option<String>,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let kept = dead_end::run(&context.workspace_for(args.mode)?, &args.text, args.run.as_deref())?;
    context.emit(&kept, |console, kept| {
        let verb = if kept.dry_run { "Would keep" } else { "Kept" };
        console.line(format!("{verb} for run {}: {}", kept.run, kept.text));
    })
}
