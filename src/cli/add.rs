//! `lessons add`

use super::settings::Settings;
use super::{By, Context, DryRun, Exit, phrases};
use crate::error::Result;
use crate::ops::add;

/// Add a rule of your own, in one commit
///
/// It goes into the rule file at once, with no need to recur first. If a rule there has these very words,
/// no second copy is added, and the flags apply to that rule. One in other words gets a warning.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lessons add \"Use pnpm, not npm\" --deny-command 'npm install'\n  lessons -g add \"Answer in short sentences\""
)]
pub struct Args {
    /// The rule, in a sentence
    text: String,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    by: By,
    #[command(flatten)]
    mode: DryRun,
}

pub fn run(args: Args, context: &mut Context<'_>) -> Result<Exit> {
    let workspace = context.workspace_for(args.mode)?;
    let edits = args.settings.edits(&workspace, None)?;
    context.emit(&add::run(&workspace, &args.text, &edits, args.by.by.as_deref())?, phrases::decided)
}
