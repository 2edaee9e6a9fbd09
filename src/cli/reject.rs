//! `lessons reject`

use super::{By, Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::decide::{self, Answer, Which};
use crate::workspace::naming;

/// Decline a proposal, for good
///
/// A repeat of a rejected lesson is never proposed again, and a likely repeat is held. Rejecting a
/// request to retire a lesson keeps it, and pins it.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lessons reject L-4d8hx0ta --reason \"The export job checks this itself\""
)]
pub struct Args {
    /// The lessons; the start of an id is enough
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// Why; shown whenever the lesson comes up again
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let answer = Answer::Reject { reason: naming::sentence(&args.reason, "the reason")? };
    let workspace = context.workspace_for(args.mode)?;
    let decided = decide::run(&workspace, Which::Named(&args.ids), &answer, args.by.by.as_deref())?;
    context.emit(&decided, phrases::decided)
}
