//! `lessons retire`

use super::{By, Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::decide::{self, Answer, Which};
use crate::workspace::naming;

/// Withdraw a rule from its file and from packets
///
/// Its record stays as history. It returns only if a person approves it again.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lessons retire L-4d8hx0ta --reason \"We no longer export CSV\"")]
pub struct Args {
    /// The lessons; the start of an id is enough
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// Why it is no longer needed
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let answer = Answer::Retire { reason: naming::sentence(&args.reason, "the reason")? };
    let workspace = context.workspace_for(args.mode)?;
    let decided = decide::run(&workspace, Which::Named(&args.ids), &answer, args.by.by.as_deref())?;
    context.emit(&decided, phrases::decided)
}
